package desk_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// filesHolding lists the files under dir that hold text.
func filesHolding(dir, text string) (names []string) {
	must(0, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			names = append(names, entry.Name())
		}
		return err
	}))
	return names
}

func TestANewPatternCleansARedactedCache(t *testing.T) {
	t.Parallel()
	const secret = "zqxlicenc"
	pack := func(validators string) fstest.MapFS {
		return fstest.MapFS{".supportbot/validators.yaml": {Data: []byte(validators)}}
	}
	for _, onDisk := range []bool{true, false} {
		seed := fakegithub.Seed{Threads: []thread.Thread{report(1, "Rejects "+secret, "It rejects "+secret+" at login.")}, Code: pack("junk_patterns: []")}
		server := fakegithub.Start(t, seed)
		opts := options(t, server, fakegithub.Token)
		opts.RedactMirror = true
		sync := func() {
			d := must(desk.Open(t.Context(), opts))
			defer d.Close()
			must(0, d.Sync(t.Context(), desk.Everything))
			must(d.Search(t.Context(), "login", 0)) // which builds the search index
			if held := must(d.Holdings(t.Context())); held.Issues != 1 || !d.Redacted(t.Context()) {
				t.Errorf("the cache holds %+v", held)
			}
		}
		sync()
		if !slices.Contains(filesHolding(opts.Paths.Cache, secret), "search.db") {
			t.Fatalf("before the pattern, the word is only in %q", filesHolding(opts.Paths.Cache, secret))
		}

		stricter := pack(`secret_patterns: ['zqx\w+']`)
		if onDisk {
			dir := t.TempDir()
			must(0, os.CopyFS(dir, stricter))
			opts.Checkout = func(thread.Repo) string { return dir }
		} else {
			server.Push(stricter)
		}
		sync()
		if files := filesHolding(opts.Paths.Cache, secret); len(files) > 0 {
			t.Errorf("with the pack on disk %v, the secret is still in %q", onDisk, files)
		}
	}
}
