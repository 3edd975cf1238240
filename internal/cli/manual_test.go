package cli_test

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const root = "../.."

// files returns the text of each file of the project that a test picks, by path.
func files(t *testing.T, pick func(path string) bool) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && pick(path) {
			var data []byte
			data, err = os.ReadFile(filepath.Join(root, path))
			texts[path] = string(data)
		}
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d files: %v", len(texts), err)
	}
	return texts
}

func manual(t *testing.T) map[string]string {
	return files(t, func(path string) bool {
		return path == "README.md" || (strings.HasPrefix(path, "docs/") && strings.HasSuffix(path, ".md"))
	})
}

func matches(pattern, text string) (found []string) {
	for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

// TestTheManualsCommandsRun runs each example that needs only the demo. For
// the others, it checks that the command and its flags exist.
func TestTheManualsCommandsRun(t *testing.T) {
	dir := t.TempDir()
	for page, text := range manual(t) {
		var script strings.Builder
		for _, block := range matches("(?s)```sh\n(.*?)```", text) {
			for _, args := range matches(`(?m)^(?:docket|go run \.) ((?:'[^']*'|[^#>|\n])*)`, strings.ReplaceAll(block, "\\\n", "")) {
				if !strings.Contains(args, "--demo") || strings.TrimSpace(args) == "--demo" || strings.Contains(args, "--model") {
					args += " --help"
				}
				script.WriteString("exec docket " + args + "\n")
			}
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(page)+".txtar"), []byte(script.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{Dir: dir, Setup: isolate})
}

func TestTheManualListsEachCommandAndFlag(t *testing.T) {
	help, err := exec.Command("docket", "--help").Output()
	page := manual(t)["docs/commands.md"]
	commands, flags := matches(`(?m)^  ([a-z]+)  +[A-Z]`, string(help)), matches(`(?m)^ +(?:-\w, )?(--[a-z-]+) `, string(help))
	if err != nil || len(commands) < 10 || len(flags) < 10 {
		t.Fatalf("%v:\n%s", err, help)
	}
	for _, name := range append(commands, flags...) {
		if !strings.Contains(page, "`docket "+name) && !strings.Contains(page, "`"+name) && name != "help" {
			t.Errorf("docs/commands.md lacks %s", name)
		}
	}
}

func TestTheManualAndTheCodeAgreeOnVariables(t *testing.T) {
	var code, prose string
	for _, text := range files(t, func(path string) bool {
		return strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") && !strings.HasPrefix(path, "internal/dev")
	}) {
		code += text
	}
	for _, text := range manual(t) {
		prose += text
	}
	for _, name := range matches(`(?:[gG]etenv|\bon)\("([A-Z_]+)"\)`, code) {
		if !strings.Contains(prose, name) {
			t.Errorf("no page mentions %s", name)
		}
	}
	for _, name := range matches("`((?:SUPPORTBOT|OPENAI|AZURE|LANGFUSE|GITHUB|GH|DOCKET)_[A-Z_]+)`", prose) {
		readByGh := strings.HasSuffix(name, "ENTERPRISE_TOKEN")
		if !strings.Contains(code, `"`+name+`"`) && !readByGh && !strings.HasPrefix(name, "DOCKET_TEST") {
			t.Errorf("the code never reads %s", name)
		}
	}
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range matches(`(?m)^#+ (.*)`, strings.ToLower(page)) {
		names = append(names, strings.ReplaceAll(strings.Join(matches(`([\w -]+)`, heading), ""), " ", "-"))
	}
	return names
}

func TestTheManualsLinksAndTestsExist(t *testing.T) {
	var tests string
	for _, text := range files(t, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		tests += text
	}
	pages := manual(t)
	for page, text := range pages {
		for _, link := range matches(`\]\(([\w./-]+)[#)]`, text) {
			if _, err := os.Stat(filepath.Join(root, filepath.Dir(page), link)); err != nil {
				t.Errorf("%s links to %s", page, link)
			}
		}
		for _, link := range matches(`\]\(([\w./-]*#[\w-]+)\)`, text) {
			target, anchor, _ := strings.Cut(link, "#")
			target = path.Join(path.Dir(page), cmp.Or(target, path.Base(page)))
			if !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, link)
			}
		}
		for _, name := range matches("`((?:Test|Fuzz|Benchmark)[A-Z]\\w+)`", text) {
			if !strings.Contains(tests, "func "+name+"(") {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
		if page != "README.md" && !strings.Contains(pages["README.md"], "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}
