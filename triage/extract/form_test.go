package extract

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/specpack"
)

const (
	formTitle = "Sync skips hidden folders"
	symptom   = "Folders with a leading dot never reach the server."
	recipe    = "1. Create .notes\n2. Run the sync"
)

// form is a bug form, and a report filed with it.
type form struct {
	labels []string
	extra  map[string]string // by label, more of an input's attributes
	lax    bool              // it requires nothing
}

var plainForm = form{labels: []string{"What happened?", "Steps to reproduce", "Expected result", "Widget version"}}

// missing files a report with these answers, and returns what docket finds missing.
func (f form) missing(t *testing.T, answers ...string) []string {
	t.Helper()
	yaml, body := "name: Bug report\nbody:\n", ""
	for i, label := range f.labels {
		yaml += fmt.Sprintf("- {type: textarea, attributes: {label: %q, %s}, validations: {required: %t}}\n", label, f.extra[label], !f.lax)
		body += "### " + label + "\n\n" + answers[i] + "\n\n"
	}
	pack, err := specpack.Load(specpack.Sources{Repo: fstest.MapFS{".github/ISSUE_TEMPLATE/bug.yml": {Data: []byte(yaml)}}})
	if err != nil {
		t.Fatal(err)
	}
	bug, _ := pack.Category("bug")
	r := Report{Title: formTitle, Body: body, Product: "widget"}
	done, _ := Score(r, bug.Checklist, pack, Fields(r, bug.Checklist, pack), nil)
	if (len(done.Missing) == 0) != (done.Score == 100) {
		t.Errorf("%q scores %d, and lacks %q", answers, done.Score, done.Missing)
	}
	return done.Missing
}

func TestAFormsHeadingsBoundItsAnswers(t *testing.T) {
	for _, odd := range []string{
		"It stops:\n```\nskipped 3", "It stops:\n```\nskipped 3```", "````\nskipped 3\n```", "~~~\nskipped 3\n```", "skipped 3\n```",
		"It stops <!-- at dots", "<!-- at dots\n-->It stops at dots\n<!-- and", "<pre>skipped 3", "<details><summary>Log</summary>\n\n```\nskipped 3\n</details>",
		"## Background\n\nIt stops at dots.", "### Background\n\nIt stops at dots.", "# It stops at dots", "**It stops at dots**", "Dots\n---\nIt stops at them.",
		"- [ ] create a hidden folder\n- [ ] sync it", "- [ ] mkdir\n- [ ] sync", "# make it\nmkdir .a\n# trigger\nwidget sync", "**Actual:**\nIt stops at dots.",
		"### First\n\nCreate a folder\n\n### Second\n\nSync it", "> It stops at dots", "| Folder | Sent |\n|---|---|\n| .a | no |", "Sync output:", "## One dot\n## Two dots",
		"```sh\n### Widget version\nwidget sync\n```",
	} {
		for at := range 3 {
			answers := []string{symptom, recipe, "They are sent.", "2.4.1"}
			answers[at] = odd
			if got := plainForm.missing(t, answers...); len(got) > 0 {
				t.Errorf("with %q under %q, %q are missing", odd, plainForm.labels[at], got)
			}
		}
	}
}

func TestAnAnswerMustSaySomething(t *testing.T) {
	for _, filler := range []string{
		formTitle, "sync skips the hidden folders!", symptom, "See title", "as above", "self-explanatory", "Please refer to the description above.",
		"I'll write these up tomorrow", "to be added", "TBD later", "...", "1.\n2.\n3.", "asdf asdf", "test", "No idea, it just happens", "just use the app",
		"It's obvious", "see attached video", "does not work", "don't have time to write this", "same as the title", "not needed", "you know what to do",
		"无", "见标题", "暂时没有", "特にありません", "上記の通りです", "없음", "siehe oben", "keine Ahnung", "voir le titre", "no sé", "não sei", "см. заголовок",
		"http://localhost:3000/sync", "localhost:8080", "https://example.org/repro", "https://github.com/", "https://stackblitz.com", "https://github.com/your-name/your-repo",
		"https://github.com/acme/widget", "[repro](http://127.0.0.1:5173)", "Describe how we can make it happen, step by step.", "```js\n// your code here\n```",
		"kommt noch", "никак", "Just try it", "file:///C:/a.html", "http://10.0.0.5:3000", "https://github.com/acme/widget/issues/new",
		"sdfsdf dfg", "Ja, immer.", "private repo, can't share", "https://snack.expo.dev/", "> Give us enough detail that we can see it.",
	} {
		if got := plainForm.missing(t, symptom, filler, "They are sent.", "2.4.1"); !slices.Equal(got, []string{steps}) {
			t.Errorf("with the steps %q, %q are missing", filler, got)
		}
	}
	for _, terse := range []string{
		"run the sync", "`widget`", "Start it", "保存する", "点击同步", "Open http://localhost:3000 and press Sync", "https://codeberg.org/ann/dots",
		"https://dots.vercel.app", "It is random, I cannot trigger it", "Add a description to any folder", "Please create .notes, then sync",
	} {
		if got := plainForm.missing(t, symptom, terse, "No error", "2.4.1"); len(got) > 0 {
			t.Errorf("with the steps %q, %q are missing", terse, got)
		}
	}
	if got := plainForm.missing(t, "dots are skipped", "dots are skipped", "dots are skipped", "2.4.1"); !slices.Contains(got, steps) || !slices.Contains(got, "expected_result") {
		t.Errorf("with one text everywhere, %q are missing", got)
	}
}

func TestALinkMustLeadSomewhere(t *testing.T) {
	for _, label := range []string{"Link to repo", "Sandbox", "Example project", "Live demo", "Reproducible example URL", "CodePen", "Link to the code that reproduces this issue"} {
		f := form{labels: []string{"What happened?", label}}
		if len(f.missing(t, symptom, "http://localhost:3000")) == 0 || len(f.missing(t, symptom, "https://gitlab.com/ann/dots")) > 0 {
			t.Errorf("%q does not tell a link to a project from one to nowhere", label)
		}
	}
	linked := form{labels: []string{"What happened?", "Link to a minimal reproduction"}}
	if len(linked.missing(t, symptom, "private repo, sorry")) == 0 {
		t.Error("an excuse was taken for a link")
	}
	server := form{labels: []string{"What happened?", "Server URL"}}
	if got := server.missing(t, symptom, "http://localhost:3000"); len(got) > 0 {
		t.Errorf("with a server on the reporter's own machine, %q are missing", got)
	}
	const recording = "See https://asciinema.org/a/invented"
	if got := plainForm.missing(t, symptom, recording, recording, "2.4.1"); len(got) > 0 {
		t.Errorf("with one recording for two fields, %q are missing", got)
	}
}

func TestAVersionNeedsANumberOrABranch(t *testing.T) {
	for answer, given := range map[string]bool{
		"latest": false, "the most recent one": false, "current stable": false, "whatever brew installs": false, "最新": false, "x.y.z": false,
		"latest on Windows 11": false,
		"latest (2.4.1)":       true, "main": true, "nightly": true, "a1b2c3d": true, "7": true,
	} {
		if got := plainForm.missing(t, symptom, recipe, "They are sent.", answer); (len(got) == 0) != given {
			t.Errorf("with the version %q, %q are missing", answer, got)
		}
	}
}

func TestWhatAFormInvitesIsAnAnswer(t *testing.T) {
	for _, tt := range []struct {
		label, attributes, answer string
		given                     bool
	}{
		{"Sample project", `description: 'Type "N/A" if you need none.'`, "n/a", true},
		{"Sample project", `description: "Put NA when there is none"`, "None.", true},
		{"Crash log (or N/A)", "", "N/A", true},
		{"Crash log", `placeholder: "None"`, "None", true},
		{"Crash log", `description: "If it did not crash, just write none."`, "```shell\nnone\n```", true},
		{"Last good version", `description: "Say unknown if you don't know."`, "Unknown", true},
		{"Installed with", "options: [Source, Package manager, Other]", "Package manager", true},
		{"Proxy", "options: [None, Squid]", "None", true},
		{"Channel version", "options: [Stable, Beta]", "Stable", true},
		{"Does it happen in safe mode?", "", "No, it does not", true},
		{"Sample project", "", "N/A", false},
		{"Sample project", `description: 'Do not write "N/A".'`, "N/A", false},
		{"Sample project", `description: "Reports that say N/A will be closed."`, "N/A", false},
		{"Sample project", `description: "Or write N/A."`, "will add later", false},
	} {
		f := form{labels: []string{"What happened?", tt.label}, extra: map[string]string{tt.label: tt.attributes}}
		if got := f.missing(t, symptom, tt.answer); (len(got) == 0) != tt.given {
			t.Errorf("%q to %q {%s}: %q are missing", tt.answer, tt.label, tt.attributes, got)
		}
	}
}

func TestAFormThatRequiresNothing(t *testing.T) {
	lax := form{labels: plainForm.labels, lax: true}
	if got := lax.missing(t, noResponse, "1.\n2.", noResponse, "2.4.1"); !slices.Contains(got, steps) {
		t.Errorf("an empty report lacks only %q", got)
	}
	if got := lax.missing(t, symptom, noResponse, noResponse, noResponse); len(got) > 0 {
		t.Errorf("a report that says what happens lacks %q", got)
	}
}

func TestAnUnseenTemplatesWordsAreNoAnswer(t *testing.T) {
	for _, hint := range []string{
		"List the steps needed to trigger the bug.", "Tell us how to reproduce it, with as little code as possible.", "What did you do when the problem occurred?",
		"_Please provide a minimal example._", "[Write the steps here]", "<steps go here>", "Steps to reproduce the behavior:\n1. Step one\n2. Step two",
		"A minimal list of actions that lead to the problem", "1. Do this\n2. Do that\n3. ...", "```python\nimport widget\n# Add your code here\n```",
		"```go\npackage main\n\nfunc main() {\n\t// your code here\n}\n```",
		"Include a link to a repository, or the commands you ran.", "How can we make it happen on our machines?", "请描述复现步骤",
		"If possible, provide a recipe for reproducing the error.", "(Write your steps here:)\n1.\n2.", "Detailed steps to reproduce the issue. Screenshots help too.",
		"1. Run '...'", "Add a link to a repo so that we can reproduce it.", "```\npaste your commands here\n```",
		"Please provide a recipe. A runnable program is best.", "Paste the output of `widget sync` here", "Bitte beschreibe, was du getan hast.",
	} {
		bodies{"**Steps to reproduce**\n" + hint + "\n\n**Version**\n2.4.1": ""}.check(t, steps)
	}
	bodies{"## Expected\nTell us what you thought would happen.": "", "## Expected\nExplain why the file was rejected.": "Explain why the file was rejected."}.check(t, expected)
}

func TestYesIsNotTheSteps(t *testing.T) {
	for _, question := range []string{
		"### Does it reproduce on main?", "### Can you reproduce this without plugins?", "### Is it reproducible?", "**Reproducible in a clean profile**",
		"### Were you able to reproduce it on 2.5?", "### Have you tried reproducing it in Chrome?", "### Do the steps reproduce it every time?", "Reproduces on nightly?",
	} {
		bodies{question + "\n\nYes, with a fresh install too.": ""}.check(t, steps)
	}
	bodies{"### Can you provide steps to reproduce it?\n\nSync a dot folder": "Sync a dot folder"}.check(t, steps)
}

func TestLinksToCodeAreReproductions(t *testing.T) {
	for _, url := range []string{"https://gitlab.com/ann/dots", "https://git.sr.ht/~ann/dots", "https://bitbucket.org/ann/dots/src/main", "https://go.dev/play/p/abc"} {
		bodies{"It skips them.\n\nHere is a small project that shows it: " + url: url}.check(t, steps)
	}
	bodies{"It looks a lot like https://github.com/ann/dots/issues/4": "", "Demo: https://example.com/play/1": ""}.check(t, steps)
}

func TestARaceHasNoSteps(t *testing.T) {
	const trace = "\n\n```\npanic: send on closed channel\n\ngoroutine 7 [running]:\nmain.run()\n\t/src/run.go:9\n```"
	for _, said := range []string{
		"This looks like a data race.", "We see it every few days in production.", "About 1 in 50 runs dies.", "It is flaky.", "I have no reproducer.",
		"It only happens under heavy load.", "I couldn't find a way to trigger it.", "Seen twice so far, with no pattern.", "Roughly 2% of our jobs hit this.",
	} {
		bodies{said + trace: said}.check(t, steps)
		if !Denies(said) {
			t.Errorf("%q passes for evidence", said)
		}
	}
	bodies{"It is flaky.": "", "It dies." + trace: ""}.check(t, steps)
}

func TestABareVersionAnswersTheProductsField(t *testing.T) {
	bodies{"Type: <b>Bug</b>\n\nIt hangs.\n\nVersion: 1.80\nOS version: Darwin 22": "1.80"}.check(t, "vs_code_version")
}
