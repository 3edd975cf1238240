package suspect

import (
	"strings"
	"testing"
)

func TestCodeowners(t *testing.T) {
	tree := kiln(t)
	tree.files["CODEOWNERS"] = "* @ignored"
	tree.files[".github/CODEOWNERS"] = "\ufeff" + strings.Join([]string{
		"*                   @all",
		"*.py                @py someone@example.com # and a comment",
		"/relay/             @acme/power @bo",
		"/relay/duty.go",
		"docs/*              @docs",
		"***                 @invalid",
		"/révisé/            @accents",
		"logs                @logs",
		"web/**/page.tsx     @pages",
		"/app/[id]/          @brackets",
		`/My\ Files/         @spaces`,
		strings.Repeat("**/", 50) + "never @slow",
	}, "\r\n")
	ix := tree.open(t)
	for paths, want := range map[string]string{
		"main.go":                        "all",
		"tools/glaze.py":                 "py",
		"relay/relay.go":                 "acme/power bo",
		"a/relay/relay.go":               "all",
		"relay/duty.go":                  "",
		"docs/a.md":                      "docs",
		"docs/deep/a.md":                 "all",
		"a/logs/b/c.go":                  "logs",
		"web/page.tsx":                   "pages",
		"web/app/[...slug]/page.tsx":     "pages",
		"app/[id]/a.ts":                  "brackets",
		"app/i/a.ts":                     "all",
		"révisé/a.go":                    "accents",
		"My Files/a":                     "spaces",
		strings.Repeat("a/", 50) + "b":   "all",
		"a.py,relay/relay.go,b.py,c.txt": "py acme/power bo",
	} {
		if got := strings.Join(ix.Owners(t.Context(), strings.Split(paths, ",")), " "); got != want {
			t.Errorf("%s: got %q, want %q", paths, got, want)
		}
	}
}

func TestOwnersFromHistory(t *testing.T) {
	tree := kiln(t)
	tree.commit("ada", "Add the relay", "old/relay.go") // since moved
	tree.commit("ada", "Debounce", "relay/relay.go")
	tree.commit("bo", "Rename", "relay/relay.go")
	tree.commit("updater[bot]", "Update", "relay/relay.go")
	tree.commit("cy", "Merge pull request #4", "relay/relay.go")
	tree.commit("di", "Elsewhere", "sensor/probe.go")
	if got := strings.Join(tree.open(t).Owners(t.Context(), []string{"absent.go", "relay/relay.go"}), " "); got != "ada bo" {
		t.Errorf("got %q", got)
	}
}
