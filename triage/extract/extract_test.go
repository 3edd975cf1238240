package extract

import (
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
)

// All reports in these tests are invented.

func defaultPack(t testing.TB) *specpack.Pack {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{})
	if err != nil {
		t.Fatal(err)
	}
	return pack
}

func checklist(names ...string) specpack.Checklist {
	list := specpack.Checklist{Threshold: 80}
	for _, name := range names {
		list.Fields = append(list.Fields, specpack.Field{Name: name, Weight: 10})
	}
	return list
}

// values returns each field's value, and checks that its quote is in the report.
func values(t *testing.T, r Report, list specpack.Checklist, pack *specpack.Pack) map[string]string {
	t.Helper()
	got := map[string]string{}
	for name, f := range Fields(r, list, pack) {
		got[name] = f.Value
		quoted := strings.Contains(r.Title, f.Quote) || strings.Contains(r.Body, f.Quote)
		for _, reply := range r.Replies {
			quoted = quoted || strings.Contains(reply.Text, f.Quote)
		}
		if !quoted || f.Quote == "" || len(f.Quote) > maxQuote || strings.TrimSpace(f.Value) == "" {
			t.Errorf("%s = %q has the quote %q", name, f.Value, f.Quote)
		}
	}
	return got
}

// bodies maps a body to the value that it gives a field; "" is none.
type bodies map[string]string

func (b bodies) check(t *testing.T, field string) {
	t.Helper()
	pack := defaultPack(t)
	for body, want := range b {
		for _, newline := range []string{"\n", "\r\n"} {
			r := Report{Body: strings.ReplaceAll(body, "\n", newline), Product: "widget"}
			if got := values(t, r, checklist(field), pack)[field]; got != want {
				t.Errorf("%s of %q\n got %q\nwant %q", field, r.Body, got, want)
			}
		}
	}
}

func TestLabels(t *testing.T) {
	bodies{
		"### Operating system\n\nHaiku R1\n\n### Other\n\nx":         "Haiku R1",
		"###### OS ######\nHaiku R1":                                 "Haiku R1",
		"## OS: Haiku R1":                                            "Haiku R1",
		"Platform\n--------\nHaiku R1":                               "Haiku R1",
		"**OS**\nHaiku R1":                                           "Haiku R1",
		"**OS:** Haiku R1\n**Shell:** fish":                          "Haiku R1",
		"- __Operating System__: `Haiku R1`":                         "Haiku R1",
		"OS (please be exact): Haiku R1":                             "Haiku R1",
		"* Platform => Haiku R1":                                     "Haiku R1",
		"| Item | Value |\n|---|---|\n| OS | Haiku R1 |":             "Haiku R1",
		"| OS | Browser |\n|---|---|\n| Haiku R1 | Links |":          "Haiku R1",
		"<details><summary>OS</summary>\n\nHaiku R1\n</details>":     "Haiku R1",
		"Which operating system are you using? Haiku R1":             "Haiku R1",
		"### OS\n- [ ] Windows\n- [x] Haiku R1":                      "Haiku R1",
		"### OS\n<!-- such as\nWindows 11 -->Haiku R1":               "Haiku R1",
		"### Betriebssystem\nHaiku R1":                               "Haiku R1",
		"Système d'exploitation : Haiku R1":                          "Haiku R1",
		"**Sistema operativo:** Haiku R1":                            "Haiku R1",
		"操作系统：Haiku R1":                                              "Haiku R1",
		"Операционная система: Haiku R1":                             "Haiku R1",
		"### System\n```\nCPU: 8 cores\nOS: macOS 14.2\nRAM: 8\n```": "macOS 14.2",
		"### OS\n\n_No response_":                                    "",
		"### OS\n\nN/A":                                              "",
		"### OS\n\nnot sure, sorry":                                  "",
		"### OS\n```text\n\n```":                                     "",
		"- OS: [e.g. iOS 17]":                                        "",
		"It broke <!-- say\nOS: Windows 11\n--> today":               "",
		"```md\n### OS\nHaiku R1\n```":                               "",
	}.check(t, "operating_system")
}

func TestSystemInProse(t *testing.T) {
	bodies{
		"It crashes on Windows 11 with 2.4.1.":               "Windows 11",
		"this is on windows btw":                             "windows",
		"I use Ubuntu 24.04 LTS at work.":                    "Ubuntu 24.04 LTS",
		"Seen under Mac OS X 10.15 only.":                    "Mac OS X 10.15",
		"It works on Linux, but fails on macOS Sonoma.":      "macOS Sonoma",
		"I open two browser windows and both freeze.":        "",
		"Windows are drawn in the wrong order after that.":   "",
		"The text in windows and dialogs is too small.":      "",
		"I haven't tried on Fedora.":                         "",
		"See /usr/lib/x86_64-linux-gnu/libz.so for details.": "",
		"```yaml\nos: windows\n```":                          "",
	}.check(t, "operating_system")
}

func TestVersion(t *testing.T) {
	bodies{
		"It crashes on Windows 11 with 2.4.1.":              "2.4.1",
		"### My setup\nWindows 11, version 3.0.0":           "3.0.0",
		"Since I upgraded from 2.3.0 to 2.4.0 it hangs.":    "2.4.0",
		"It worked in 2.3.0, but v2.4.1-rc.1 fails.":        "v2.4.1-rc.1",
		"Node version: 20.1.0\nWidget version: 2.4":         "2.4",
		"I run Widget CLI 2.4.1 on Python 3.12.":            "Widget CLI 2.4.1",
		"```\n$ widget --version\nwidget 2.4.1\n```":        "widget 2.4.1",
		"It happens at commit 1a2b3c4d.":                    "1a2b3c4d",
		"It also fails on master.":                          "master",
		"I have the latest version and it fails.":           "latest version",
		"```\n$ widget version\nv2.4.1 (stable)\n```":       "widget v2.4.1",
		"- Version [e.g. 22]: 2.4.1":                        "2.4.1",
		"- Version: [e.g. 1.0.0] 2.4.1":                     "2.4.1",
		"- Browser [e.g. chrome]\n- Version [e.g. 2.2]":     "",
		"### Node version\n\nv20.1.0":                       "",
		"### 版本\n2.4.1":                                     "2.4.1",
		"It fails on Ubuntu 22.04 with Python 3.12.1.":      "",
		"OS version: 14.2.1":                                "",
		"It fails in 2.5 seconds on 192.168.1.4.":           "",
		"As in section 4.2, the value 1.5 is rounded down.": "",
		"```\nversion: 3.8\nservices: {}\n```":              "",
		"It hangs in Widget 18.":                            "Widget 18",
		"A bug in Widget Core v23":                          "Widget v23",
		"Widget 2 times out.":                               "",
		"```\nerror: Widget(4.5.5) cannot open it\n```":     "Widget 4.5.5",
		"### Inspector version\n\n4.25.0":                   "4.25.0",
		"Mit Version 1.4.1 geht es nicht.":                  "1.4.1",
		"### Version\n```\nrustc 1.2.0-nightly\n```":        "rustc 1.2.0-nightly",
		"Widget version: 4.x":                               "4.x",
		"As of 0.12.1, the legend is wrong.":                "0.12.1",
		"It fails with HEAD requests.":                      "",
		"I think that commit 1a2b3c4d broke it.":            "",
	}.check(t, "version")
}

func TestToolVersions(t *testing.T) {
	const body = "With widget 2.4.1, Node.js v20.11.0, npm 10.2.4 and Docker version 25.0.3 it fails."
	for field, want := range map[string]string{
		"node_version": "Node.js v20.11.0", "runtime_version": "Node.js v20.11.0", "build_tool_version": "npm 10.2.4",
		"docker_version": "Docker 25.0.3", "widget_version": "widget 2.4.1", "python_version": "", "gadget_version": "",
	} {
		bodies{body: want}.check(t, field)
	}
	bodies{"go version go1.22.1 linux/amd64": "go 1.22.1", "Windows 11, version 3.0.0": ""}.check(t, "runtime_version")
}

func TestAToolsVersionIsNotTheProducts(t *testing.T) {
	list := checklist("build_tool_version", "project_version")
	for _, product := range []string{"", "widget"} {
		r := Report{Product: product, Body: "### Build tool version\n\nnpm 9.6.7\n\n### Runtime version\n\nv18.1.0"}
		if got := values(t, r, list, defaultPack(t)); len(got) != 1 || got["build_tool_version"] != "npm 9.6.7" {
			t.Errorf("for the product %q, got %q", product, got)
		}
	}
}

func TestSteps(t *testing.T) {
	bodies{
		"Steps:\n1. Open it\n2. Run this:\n```\nwidget sync\n```\nExpected: no crash":     "1. Open it\n2. Run this:\n```\nwidget sync\n```",
		"It is odd.\n\n1. Open a file\n2. Press save\n\nThat is all.":                     "1. Open a file\n2. Press save",
		"I opened a large file and then pressed save. When I close it, it hangs.":         "I opened a large file and then pressed save. When I close it, it hangs.",
		"This is wrong.\n```python\nimport widget\nwidget.load(None)\n```":                "import widget\nwidget.load(None)",
		"```\n$ widget sync --all\nnothing to do\n```":                                    "$ widget sync --all\nnothing to do",
		"See https://stackblitz.com/edit/invented.":                                       "https://stackblitz.com/edit/invented",
		"### 再現手順\n保存する":                                                                  "保存する",
		"Can't reproduce, sorry to say.":                                                  "Can't reproduce, sorry to say.",
		"```\nx = load(1)\nx.save()\n```\n```\nKeyError: 1\n```":                          "x = load(1)\nx.save()",
		"### Command used\n```\nwidget sync -v\n```":                                      "widget sync -v",
		"### Steps to reproduce\nasdf":                                                    "",
		"Wenn ich speichere, hängt es. Dann öffne ich es neu. Ich habe es neu gestartet.": "Wenn ich speichere, hängt es. Dann öffne ich es neu. Ich habe es neu gestartet.",
		"It crashes with an error when I run it.":                                         "",
		"Every time I open the app, it crashes.":                                          "",
		"It crashes when I run it with an empty file.":                                    "It crashes when I run it with an empty file.",
		"It happens randomly.":                                                            "It happens randomly.",
		"When I try to start the app, it immediately crashes.":                            "",
		"```\n$ widget --version\n2.4.1\n```":                                             "",
		"### Steps to reproduce\n1.\n2.\n3.":                                              "",
		"**To Reproduce**\n1. Go to '...'\n2. Click on '....'\n3. See error":              "",
	}.check(t, "steps_to_reproduce")
}

func TestExpected(t *testing.T) {
	bodies{
		"It hangs. I expected it to exit. Thanks.":   "I expected it to exit.",
		"The list should be\nsorted by name.":        "The list should be sorted by name.",
		"It returns 3 instead of 4.":                 "It returns 3 instead of 4.",
		"Expected: 4\nActual: 3":                     "4",
		"It should print:\n\n```\n4\n```\n\nThanks":  "It should print:\n\n```\n4\n```",
		"Ich hätte erwartet, dass es geht.":          "Ich hätte erwartet, dass es geht.",
		"La liste devrait être triée.":               "La liste devrait être triée.",
		"列表应该排序":                                     "列表应该排序",
		"Should I open another issue?":               "",
		"It doesn't work as expected.":               "",
		"```\nerror: expected `;`, should stop\n```": "",
		"**Expected behavior**\nA clear and concise description of what you expected to happen.": "",
	}.check(t, "expected_behavior")
	bodies{"The export hangs at 90%.": "The export hangs at 90%.", "It doesn't work. Please fix!": ""}.check(t, "actual_behavior")
}

func TestOutput(t *testing.T) {
	const python = "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n    main()\nKeyError: 'db'"
	bodies{
		"It dies.\n\n" + python:                               "KeyError: 'db'",
		"### Error\n```\n" + python + "\n```":                 "KeyError: 'db'",
		"> panic: nil map":                                    "panic: nil map",
		"It fails with \"no such table. Try again\" now.":     "no such table. Try again",
		"I get this error:\n\n    lock is held":               "lock is held",
		"It exits, and there is no error message.":            "It exits, and there is no error message.",
		"```\nload.go:6:2: package x is not in GOROOT\n```":   "load.go:6:2: package x is not in GOROOT",
		"`app: a.c:9: Assertion p failed.`":                   "app: a.c:9: Assertion p failed.",
		"I got this error:\n``lock is held``":                 "lock is held",
		"Errors:\n```go\nx := f();\n```\n```\npanic: no\n```": "panic: no",
		"The error handling is poor.":                         "",
		"I get an error.":                                     "",
	}.check(t, "error_message")
	bodies{"It dies.\n\n" + python + "\n\nIs it a known bug?": python, "```\nerror: no\n```": ""}.check(t, "stack_trace")
	bodies{"I ran `make all -j4` twice.": "make all -j4", "```\nann@box:~$ cd x\nann@box:~/x$ npm run build\n```": "npm run build"}.check(t, "build_command")
	bodies{"```\nINFO start\nWARN slow\n```": "INFO start\nWARN slow", "```go\nx := 1\n```": ""}.check(t, "server_logs")
	bodies{"![bug](https://example.com/a.png)": "https://example.com/a.png", "### Screenshots\nNo": ""}.check(t, "screenshots")
	bodies{"The sample in docs/setup.md is wrong.": "docs/setup.md"}.check(t, "doc_location")
	bodies{"It takes 40s for 2 files.": "It takes 40s for 2 files.", "It is slow.": ""}.check(t, "timings")
	const table = "| Rows | Time |\n|---|---|\n| 10 | 0.3 s |"
	bodies{"It grows.\n\n" + table + "\n\nWhy?": table}.check(t, "timings")
	bodies{"Here is the output from `make`:": "make"}.check(t, "build_command")
	bodies{"I installed it with brew.": "installed it with brew"}.check(t, "installation_method")
}

func TestPackFields(t *testing.T) {
	list := specpack.Checklist{Fields: []specpack.Field{{Name: "dag_name", Label: "Failing DAG", Aliases: []string{"pipeline_name"}}}}
	for body, want := range (bodies{
		"### DAG name\nnightly_load":       "nightly_load",
		"**Failing DAG:** nightly_load":    "nightly_load",
		"Pipeline name: nightly_load\nBye": "nightly_load",
		"The DAG name is `nightly_load`.":  "nightly_load",
		"What the DAG name is?":            "",
	}) {
		if got := values(t, Report{Body: body}, list, defaultPack(t))["dag_name"]; got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestOneLogFillsOneField(t *testing.T) {
	r := Report{Body: "### Client log\n_No response_\n### Server log\n```\nINFO start\nWARN slow\n```"}
	if got := values(t, r, checklist("client_log", "server_log"), defaultPack(t)); len(got) != 1 || got["server_log"] == "" {
		t.Errorf("got %q", got)
	}
}

func TestTitle(t *testing.T) {
	got := values(t, Report{Title: "Sync hangs on Windows 11 since 2.4.1"}, checklist("os", "version", "steps"), defaultPack(t))
	if len(got) != 2 || got["os"] != "Windows 11" || got["version"] != "2.4.1" {
		t.Errorf("got %q", got)
	}
}

func TestATitleSaysBestWhatHappens(t *testing.T) {
	r := Report{Title: "Export drops rows and fails", Body: "However, it cannot be done on the other one."}
	if got := values(t, r, checklist("actual"), defaultPack(t))["actual"]; got != r.Title {
		t.Errorf("got %q", got)
	}
}

func TestAQuoteHoldsNoOtherNumber(t *testing.T) {
	r := Report{Body: "I'm on macOS 15.2 with widget 1.4.1.", Product: "widget"}
	if got := Fields(r, checklist("version"), defaultPack(t))["version"].Quote; got != "with widget 1.4.1" {
		t.Errorf("got %q", got)
	}
}

func TestTemplateTextCountsForNothing(t *testing.T) {
	pack := defaultPack(t)
	pack.Templates = []specpack.Template{{Boilerplate: []string{"## Expected", "Say what should happen.", "OS: Windows 11"}}}
	body := "## Expected\nSay what should happen.\n\nOS: Windows 11\n"
	if got := values(t, Report{Body: body}, checklist("expected", "os"), pack); len(got) > 0 {
		t.Errorf("got %q", got)
	}
	if got := values(t, Report{Body: body + "A tidy list"}, checklist("expected"), pack); got["expected"] != "A tidy list" {
		t.Errorf("got %q", got)
	}
	if got := OwnWords(body+"Mine <!-- hint -->\n> Theirs\n\n-- \nAnn Example\nAcme", pack); got != "Mine" {
		t.Errorf("OwnWords = %q", got)
	}
}

func TestKindOf(t *testing.T) {
	for name, want := range map[string]field.Kind{
		"os": field.OS, "os_version": field.OS, "project_version": field.Version, "node_version": field.ToolVersion, "build_tool_version": field.ToolVersion,
		"what_did_you_do": field.Steps, "what_happened": field.Actual, "what_did_you_expect_to_see": field.Expected, "airflow_logs": field.Log,
		"stack_trace": field.Trace, "build_command": field.Command, "system_info": field.Environment, "input_data": field.Sample,
		"error_type": field.Other, "log_rotation": field.Other, "input_size": field.Other, "last_working_version": field.Other, "dag_name": field.Other,
	} {
		if got := KindOf(specpack.Field{Name: name}); got != want {
			t.Errorf("KindOf(%s) = %q, want %q", name, got, want)
		}
	}
}

func TestSections(t *testing.T) {
	got := Sections("Hello\n### Issue type\n\nbuild <!-- pick -->\n**Log**\n```\n# not one\n```")
	want := []Section{{"", "Hello"}, {"Issue type", "build"}, {"Log", "```\n# not one\n```"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestVerbatim(t *testing.T) {
	for value, want := range map[string]bool{
		"KeyError: 'db'": true, "import widget\nwidget.load(None)": true, "npm run build": true, "$ widget sync\nok": true,
		"Windows 11": false, "1. Open it\n2. Save\n3. Wait": false, "It should print:\n```\n4\n```": false,
	} {
		if Verbatim(value) != want {
			t.Errorf("Verbatim(%q) = %t", value, !want)
		}
	}
}

func TestDenies(t *testing.T) {
	for value, want := range map[string]bool{
		"There is no error message.": true, "It happens randomly.": true, "error: no errors allowed": false, "lock is held": false,
	} {
		if Denies(value) != want {
			t.Errorf("Denies(%q) = %t", value, !want)
		}
	}
}

func TestReproducers(t *testing.T) {
	bodies{
		"`parse(\"\")` throws.": "`parse(\"\")` throws.",
		"When I try to start the app, it crashes.\n```\nError: no table\n```": "",
		"`parse(input)` throws.":                        "",
		"```\n/tmp % widget a.db\nerror: no table\n```": "/tmp % widget a.db\nerror: no table",
		"```\nwidget --sync\nerror: no table\n```":      "widget --sync\nerror: no table",
		"```\nwidget sync a.db\nerror: no table\n```":   "widget sync a.db\nerror: no table",
		"```\nwidget version 2.4.1\nos linux\n```":      "",
		"```\ndiff --git a/a b/a\nindex 1..2\n```":      "",
	}.check(t, steps)
}

func TestVersionsInOddPlaces(t *testing.T) {
	bodies{
		"It fails since I built Widget3.4.1.":  "widget 3.4.1",
		"It fails when compiling from `main`.": "main",
		"```\n\"zlib\": {\n  \"version\": \"1.3.1\"\n},\n\"widget\": {\n  \"version\": \"2.4.1\"\n}\n```": "widget 2.4.1",
	}.check(t, version)
}

func TestWorksIn(t *testing.T) {
	for body, want := range map[string]string{
		"It worked in 2.3.0, but 2.4.1 hangs.": "2.3.0",
		"Everything is fine with widget 2.3.":  "widget 2.3",
		"It is not working in 2.4.1.":          "",
		"It works with Node 18.1.0.":           "",
		"It should work in 2.4.1.":             "",
	} {
		if got := WorksIn(Report{Body: body, Product: "widget"}); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestErrorsAfterAProgramsName(t *testing.T) {
	bodies{
		"It stops.\n\nwidget: could not open a.db":       "widget: could not open a.db",
		"```\nstep 3\nLLVM ERROR: out of registers\n```": "LLVM ERROR: out of registers",
		"note: cannot say how often":                     "",
	}.check(t, message)
}

func TestAQuestionAboutSeveralThings(t *testing.T) {
	bodies{"**Which versions of Widget, and which browser / OS are affected?**\n\n2.4.1": "2.4.1"}.check(t, version)
}
