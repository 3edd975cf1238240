package suspect

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/docket/docket/triage/card"
)

// fakeTree is a Tree in memory that notes what is read.
type fakeTree struct {
	files   map[string]string
	commits []commit // newest first
	fail    error    // of each ReadFile

	mu   sync.Mutex
	read []string // paths, and the subjects of commits
}

func kiln(t testing.TB) *fakeTree {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/kiln.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tree := &fakeTree{files: map[string]string{}}
	for _, file := range archive.Files {
		tree.files[file.Name] = string(file.Data)
	}
	return tree
}

func hash(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, values...)))[:40]
}

// commit adds a commit, a day after the last, and returns its id.
func (f *fakeTree) commit(author, subject string, paths ...string) string {
	date := time.Date(2020, 1, 1+len(f.commits), 0, 0, 0, 0, time.UTC)
	c := card.Commit{SHA: hash(subject, date), Author: author, Subject: subject, Date: date}
	f.commits = slices.Insert(f.commits, 0, commit{Commit: c, paths: paths})
	return c.SHA
}

func (f *fakeTree) open(t testing.TB) *Index { return f.update(t, &Snapshot{}) }

func (f *fakeTree) update(t testing.TB, old *Snapshot) *Index {
	t.Helper()
	s, err := Build(t.Context(), f, old, nil)
	if err != nil {
		t.Fatal(err)
	}
	return New(s, f)
}

func (f *fakeTree) note(what string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.read = append(f.read, what)
}

func (f *fakeTree) Blobs(context.Context) (map[string]string, error) {
	blobs := map[string]string{}
	for path, content := range f.files {
		blobs[path] = hash(content)
	}
	return blobs, nil
}

func (f *fakeTree) ReadFile(path string) ([]byte, error) {
	content, ok := f.files[path]
	if !ok {
		return nil, fs.ErrNotExist
	}
	f.note(path)
	return []byte(content), f.fail
}

func (f *fakeTree) Ancestors(context.Context, int) ([]string, error) {
	var ids []string
	for _, c := range f.commits {
		ids = append(ids, c.SHA)
	}
	return ids, nil
}

func (f *fakeTree) Log(_ context.Context, ids []string, visit func(card.Commit, string, []string)) error {
	for _, c := range f.commits {
		if slices.Contains(ids, c.SHA) {
			f.note(c.Subject)
			visit(c.Commit, c.body, c.paths)
		}
	}
	return nil
}
