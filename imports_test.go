package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/docket/docket/"

// mayImport lists, for a package and those under it, the packages of ours that
// it may import. The first match applies, and a package with none is free.
var mayImport = []struct {
	from  string
	allow []string
}{
	{"triage/thread", nil},
	{"triage/markdown", nil},
	{"triage/snip", nil},
	{"triage/lazy", nil},
	{"triage/phrase", []string{"triage/phrase"}},
	{"triage/field", []string{"triage/phrase"}},
	{"triage/card", []string{"triage/thread"}},
	{"triage/agent", []string{"triage", "specpack", "llm"}},
	{"triage", []string{"triage", "specpack"}},
	{"specpack", []string{"triage/field", "triage/lazy", "triage/markdown", "triage/phrase", "triage/snip"}},
	{"llm", nil},
	{"ghclient", []string{"triage/thread", "triage/card", "internal/rest", "internal/pause"}},
	{"fixtures", []string{"triage/thread", "internal/rest"}},
	{"ui", []string{"ui", "internal/config", "internal/desk", "internal/queue", "internal/termsafe", "triage/card", "triage/conversation", "triage/lazy", "triage/thread", "triage/markdown", "triage/turn", "specpack"}},
}

// onlyImporter gives the one package, with those under it, that may import each of these.
var onlyImporter = map[string]string{
	"github.com/google/go-github":        "ghclient",
	"github.com/sashabaranov/go-openai":  "llm",
	"github.com/charmbracelet/bubbletea": "ui",
	module + "internal/outbox":           "internal/desk",
	"github.com/edsrzf/mmap-go":          "internal/index",
	module + "internal/dev":              "internal/dev",
	module + "internal/cli":              ".",
}

// layers orders the packages of internal. Each may import only those of earlier layers.
var layers = [][]string{
	{"pause", "rest", "sqlite", "termsafe"},
	{"code", "event", "locate", "mirror", "queue", "store", "tracing"},
	{"config", "index", "search"},
	{"outbox", "source"},
	{"desk"},
	{"eval"},
	{"cli"},
	{"dev"},
}

// diskAndNetwork is what triage may not import, with the packages under each.
var diskAndNetwork = []string{"os", "syscall", "path/filepath", "io/ioutil", "net/http", "database", "github.com/gofrs/flock"}

// layerOf returns the package of internal that a path is in, and its layer. That is -1 if it has none.
func layerOf(path string) (name string, layer int) {
	name, _, _ = strings.Cut(strings.TrimPrefix(path, "internal/"), "/")
	return name, slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
}

func checkLayers(t *testing.T, from, imported string) {
	importer, above := layerOf(from)
	name, below := layerOf(imported)
	switch {
	case above < 0 || below < 0:
		t.Errorf("%s imports %s: add the new one of them to layers", from, imported)
	case name != importer && below >= above:
		t.Errorf("%s imports %s, which is not in an earlier layer", from, imported)
	}
}

func under(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

func TestImportsPointOneWay(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" {
			return filepath.SkipDir
		}
		if pkg, err := build.ImportDir(dir, 0); err == nil {
			checked++
			for _, imported := range pkg.Imports {
				checkImport(t, filepath.ToSlash(dir), imported)
			}
		}
		return nil
	})
	if err != nil || checked < len(mayImport) {
		t.Fatalf("checked %d packages: %v", checked, err)
	}
}

func checkImport(t *testing.T, from, imported string) {
	for library, owner := range onlyImporter {
		if under(imported, library) && !under(from, owner) {
			t.Errorf("%s imports %s, which only %s may", from, imported, owner)
		}
	}
	if under(from, "triage") && slices.ContainsFunc(diskAndNetwork, func(root string) bool { return under(imported, root) }) {
		t.Errorf("%s imports %s, but triage does no I/O", from, imported)
	}
	ours, ok := strings.CutPrefix(imported, module)
	if ok && under(from, "internal") && under(ours, "internal") {
		checkLayers(t, from, ours)
	}
	for _, rule := range mayImport {
		if ok && under(from, rule.from) {
			if !slices.ContainsFunc(rule.allow, func(root string) bool { return under(ours, root) }) {
				t.Errorf("%s may not import %s", from, ours)
			}
			return
		}
	}
}
