package index

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/evidence/history"
)

const (
	headFile   = "history.head"
	lockFile   = "history.lock"
	basePrefix = "history.base."
)

// Issues is the index of one repository's issues, kept in a folder that several
// processes may share. It is safe for concurrent use.
//
// Most issues are in the base, which is mapped from a file that never changes.
// The recent changes are few, and each update rewrites them in the head file.
type Issues struct {
	History *history.Index

	dir      string
	revision atomic.Int64
	mu       sync.Mutex // held for a whole update
	base     baseFile
}

// baseFile is the file of the base in use. It is zero until the base is saved.
type baseFile struct {
	name    string
	mapping *mapping
}

// head is what the head file holds.
type head struct {
	revision int64
	base     string // the name of its file
	recent   history.Recent
}

// OpenIssues loads the index in dir. A missing or unusable one comes back empty,
// for Apply to fill.
func OpenIssues(dir string) *Issues {
	x := &Issues{History: history.NewWithModels(models{dir}), dir: dir}
	var h head
	if err := read(filepath.Join(dir, headFile), history.Version, &h); err != nil {
		return x
	}
	contents := history.Contents{Recent: h.recent}
	mapping, err := mapFile(filepath.Join(dir, h.base), history.Version, &contents.Base)
	if err == nil {
		x.History.Replace(contents)
		x.base = baseFile{h.base, mapping}
		x.revision.Store(h.revision)
	}
	return x
}

// Revision is the mirror's revision at the last Apply, or 0 if there was none.
func (x *Issues) Revision() int64 { return x.revision.Load() }

// Apply takes in what changed in the mirror since Revision. If the changes
// cannot be read, the index stays as it was. If only saving fails, the update
// holds until the process ends.
func (x *Issues) Apply(changes mirror.Changes) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if changes.Reset { // what is held is of another mirror, and must not be shown
		_ = x.replace(history.Contents{}, baseFile{}, 0)
	}
	next, rebased, err := x.History.Contents().With(changes.Threads, changes.Removed)
	if err != nil {
		return fmt.Errorf("index the issues: %w", err)
	}
	base := x.base
	if rebased {
		base = baseFile{}
	}
	err = x.save(&next, &base, changes.Revision)
	if err != nil {
		err = fmt.Errorf("save the issue index: %w", err)
	}
	return errors.Join(err, x.replace(next, base, changes.Revision))
}

// Close empties the index and releases its files, which stay on disk.
func (x *Issues) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.replace(history.Contents{}, baseFile{}, 0)
}

// replace puts contents in use, and releases the old base once nothing reads it.
func (x *Issues) replace(contents history.Contents, base baseFile, revision int64) error {
	old := x.base.mapping
	x.History.Replace(contents)
	x.base = base
	x.revision.Store(revision)
	if old == base.mapping {
		return nil
	}
	return old.close()
}

// save replaces whatever another process has stored, which at worst gives that
// process more changes to apply. If the base has no file, save writes one and
// points the contents into it, to free the memory that it was built in.
func (x *Issues) save(contents *history.Contents, base *baseFile, revision int64) error {
	if err := os.MkdirAll(x.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(x.dir, lockFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	if _, err := os.Stat(filepath.Join(x.dir, base.name)); base.name == "" || err != nil {
		name := basePrefix + rand.Text()
		if err := save(filepath.Join(x.dir, name), history.Version, &contents.Base); err != nil {
			return err
		}
		mapping, err := mapFile(filepath.Join(x.dir, name), history.Version, &contents.Base)
		if err != nil {
			return err
		}
		*base = baseFile{name, mapping}
	}
	if err := save(filepath.Join(x.dir, headFile), history.Version, &head{revision, base.name, contents.Recent}); err != nil {
		return err
	}
	// Windows refuses to remove a base that is still mapped. A later save will.
	files, _ := os.ReadDir(x.dir)
	for _, file := range files {
		if strings.HasPrefix(file.Name(), basePrefix) && file.Name() != base.name {
			_ = os.Remove(filepath.Join(x.dir, file.Name()))
		}
	}
	return nil
}

// models keeps each learned model in a file of its name.
type models struct{ dir string }

func (m models) path(name string) string { return filepath.Join(m.dir, name+".model") }

func (m models) Load(name, key string, model any) bool { return read(m.path(name), key, model) == nil }

func (m models) Save(name, key string, model any) {
	_ = save(m.path(name), key, model) // failing only costs the next process some time
}
