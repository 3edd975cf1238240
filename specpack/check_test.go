package specpack

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

// verdicts lists a pack's problems, each after its gravity.
func verdicts(src Sources) string {
	var lines []string
	for _, p := range Check(src) {
		level := "warning"
		if p.Fatal {
			level = "fatal"
		} else if p.Ignored {
			level = "ignored"
		}
		lines = append(lines, level+" "+p.Error())
	}
	return strings.Join(lines, "\n")
}

func wantProblem(t *testing.T, src Sources, want string) {
	t.Helper()
	if got := verdicts(src); !strings.HasPrefix(got, want) || strings.Contains(got, "\n") {
		t.Errorf("\n got %s\nwant %s…, alone", got, want)
	}
}

func TestCheck(t *testing.T) {
	const field = "checklists:\n  - category: bug\n    required_fields:\n      - name: a\n        "
	for _, tt := range []struct{ file, text, level, want string }{
		{"checklists.yaml", field + "weight: heavy", "fatal", "5: weight must be a number"},
		{"checklists.yaml", field + "weight: 1.9", "fatal", "5: weight must be a whole number"},
		{"checklists.yaml", field + "weight: -1", "fatal", "5: weight must be a whole number"},
		{"checklists.yaml", field + "weight: NaN", "fatal", "5: weight must be a whole number"},
		{"checklists.yaml", field + "optional: maybe", "fatal", "5: optional must be true or false"},
		{"checklists.yaml", field + "wieght: 5", "fatal", `5: unknown key "wieght"; did you mean "weight"?`},
		{"checklists.yaml", field + "hue: red", "ignored", `5: unknown key "hue"`},
		{"checklists.yaml", field + "name: b", "fatal", `5: "name" is already set on line 4`},
		{"checklists.yaml", "checklists:\n  bug:\n    - field: My OS\n    - field: my_os", "fatal", `4: duplicate field "my_os"; the first is on line 3`},
		{"checklists.yaml", "checklists: [{category: bug, threshold: 5}]", "fatal", `1: unknown key "threshold"; did you mean "completeness_threshold"?`},
		{"checklists.yaml", "checklists: [{category: bug, completeness_threshold: 101}]", "fatal", "1: completeness_threshold must be a whole number from 0 to 100"},
		{"checklists.yaml", "checklists:\n  runtmie: [a]", "fatal", `2: unknown category "runtmie"; did you mean "runtime"?`},
		{"checklists.yaml", "bug: [a]", "fatal", `1: unknown key "bug"; expected one of: checklists`},
		{"checklists.yaml", "# nothing yet", "warning", " is empty"},
		{"categories.yaml", "categories: []", "fatal", "1: there are no categories"},
		{"categories.yaml", "categories:\n  - description: x", "fatal", "2: the category's name is missing"},
		{"categories.yaml", "categories: [a]\n---\ncategories: [b]", "fatal", "2: a second YAML document"},
		{"categories.yaml", "categories:\n\t- a", "fatal", "2: not valid YAML: found character that cannot start any token; indent with spaces, not tabs"},
		{"categories.yaml", "categories:\n  - caf\xe9", "fatal", "2: is not UTF-8 text"},
		{"categories.yaml", "```yaml\ncategories: [a]\n```", "fatal", "1: this is a Markdown code fence"},
		{"categories.yaml", "categories:\n\u00a0 - a", "fatal", "2: this line has a no-break space"},
		{"validators.yaml", "secret_patterns:\n  - ‘key’", "fatal", "2: the pattern is in curly quotes"},
		{"routing.yaml", "skip_labels: [“mine”]", "fatal", "1: an entry of skip_labels is in curly quotes"},
		{"categories.yaml", "- bug", "fatal", `1: the file must hold "key: value" pairs`},
		{"routing.yaml", "routes:\n  - category: bug\n    labels: [type: bug]", "fatal", "3: an entry of labels must be text; put it in quotes"},
		{"routing.yaml", "skip_labels:\n  - #mine", "ignored", "2: an entry of skip_labels is empty"},
		{"routing.yaml", "escalation_mentions: ['the team']", "ignored", `1: "the team" is not a GitHub login`},
		{"routing.yaml", "escalation_label: [a, b]", "fatal", "1: escalation_label takes one label"},
		{"validators.yaml", "junk_patterns:\n  - '(a'", "fatal", "2: bad pattern: missing closing )"},
		{"validators.yaml", `secret_patterns: ["\bkey\b"]`, "fatal", `1: in double quotes \b is a backspace`},
		{"validators.yaml", `secret_patterns: ["\d+"]`, "fatal", "1: not valid YAML: found unknown escape character; put patterns in single quotes"},
		{"validators.yaml", "junk_patterns: []\nsecrets: [a]", "fatal", `2: unknown key "secrets"; did you mean "secret_patterns"?`},
		{"validators.yaml", "format_validators: {version: [0-9]}", "fatal", "1: version must be a pattern"},
		{"validators.yaml", "validators: [{name: a}]", "fatal", "1: the validator has no pattern"},
		{"validators.yaml", "contradiction_rules: [{field1: version, field2: version, condition: odd}]", "ignored", `1: unknown condition "odd"`},
		{"validators.yaml", "contradiction_rules: [{field1: version, field2: moon, condition: version_mismatch}]", "ignored", `1: no checklist has the field "moon"`},
		{"routing.yaml", "routes:\n  - category: bug\n    labels: #bug\n    assignees: # none yet", "ignored", "3: labels is empty; put #bug in quotes"},
		{"playbooks/billing.md", "Text", "ignored", ` unknown category "billing"`},
		{"playbooks/bug.txt", "Text", "warning", " is not read"},
		{"checklist.yaml", "", "fatal", " is not read; did you mean checklists.yaml?"},
		{"routing.yaml.txt", "", "fatal", " is not read; did you mean routing.yaml?"},
	} {
		wantProblem(t, Sources{Pack: files(tt.file, tt.text)}, tt.level+" "+tt.file+":"+tt.want)
	}
	wantProblem(t, Sources{Pack: files("main.go", "", "go.mod", ""), Name: "src"}, "fatal src: holds no categories.yaml")
	wantProblem(t, Sources{Pack: files("routing.yaml", "routes: []", "routing.yml", "routes: []")}, "fatal routing.yml: routing.yaml is there too")
	wantProblem(t, Sources{Pack: files("playbooks/Bug.md", "a", "playbooks/bug.md", "b")}, "fatal playbooks/bug.md: playbooks/Bug.md is for the same category")
	wantProblem(t, Sources{Pack: files("routing.yaml", "routes: []", "LICENSE", "", ".DS_Store", "", "routing.yaml.bak", "")}, "warning routing.yaml.bak: is not a pack file")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const categories, playbook = "categories:\n  - name: café\n    description: |\n      Two\n      lines\n", "# Café\n\nText\n"
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}
	}
	want := mustLoad(t, Sources{Pack: files("categories.yaml", categories, "playbooks/café.md", playbook)})
	for name, save := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\ufeff" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		equal(t, name, mustLoad(t, Sources{Pack: files("Categories.YML", save(categories), "Playbooks/CAFÉ.MD", save(playbook))}), want)
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for text, want := range map[string]string{
		bomb:                               " holds more than 100000 values",
		"categories: &loop [*loop]":        " holds more than 100000 values",
		strings.Repeat("#", maxFileSize+1): " is larger than the limit of 1 MiB",
		"categories: [" + strings.Repeat("a,", maxNames+1) + "]":                          "1: this category is past the limit",
		"categories: [{name: a, keywords: [" + strings.Repeat("a,", maxEntries+1) + "]}]": "1: keywords has more than 2000 entries",
	} {
		wantProblem(t, Sources{Pack: files("categories.yaml", text)}, "fatal categories.yaml:"+want)
	}
}

func TestLinksStayInThePack(t *testing.T) {
	linked := func(name, target string) Sources {
		repo := files("private/bug.md", "private", Dir+"/playbooks/runtime.md", "shared")
		repo[Dir+"/"+name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
		repo[Dir+"/.door"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../private")}
		return Sources{Repo: repo}
	}
	equal(t, "a link within the pack", category(t, mustLoad(t, linked("playbooks/bug.md", "runtime.md")), "bug").Playbook, "shared")
	for _, target := range []string{"../../private/bug.md", "/private/bug.md", "../.door/bug.md"} {
		wantProblem(t, linked("playbooks/bug.md", target), "fatal .supportbot/playbooks/bug.md: is a symbolic link that leaves")
	}
	wantProblem(t, linked("routing.yaml", "routing.yaml"), "fatal .supportbot/routing.yaml: is a loop")
}

func FuzzCheck(f *testing.F) {
	for part := range readers {
		data, _ := embedded.ReadFile("default/" + part + ".yaml")
		f.Add(part, string(data))
	}
	f.Fuzz(func(t *testing.T, part, text string) {
		if readers[part] == nil {
			return
		}
		for _, p := range Check(Sources{Pack: files(part+".yaml", text)}) {
			equal(t, p.Message, p.File, part+".yaml")
		}
	})
}
