package index

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/evidence/learn"
)

// Learned is what was learned from one repository's past, kept in one file that
// several processes may share. It is safe for concurrent use.
type Learned struct {
	path string
	mu   sync.Mutex // held for a whole update
	held atomic.Pointer[learnedFile]
}

type learnedFile struct {
	revision int64
	model    learn.Model
}

// OpenLearned loads the model in dir. A missing or unusable one comes back empty, for Apply to fill.
func OpenLearned(dir string) *Learned {
	x := &Learned{path: filepath.Join(dir, "learned")}
	var file learnedFile
	_ = read(x.path, learn.Version, &file)
	x.held.Store(&file)
	return x
}

// Model returns the model as it now is. Later updates do not change it.
func (x *Learned) Model() *learn.Model { return &x.held.Load().model }

// Revision is the mirror's revision at the last Apply, or 0 if there was none.
func (x *Learned) Revision() int64 { return x.held.Load().revision }

// Apply learns what changed in the mirror since Revision, apart from the bot's
// labels. If only saving fails, the update holds until the process ends.
func (x *Learned) Apply(ctx context.Context, changes mirror.Changes, bot learn.Bot) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if changes.Reset { // what is held is of another mirror
		x.held.Store(&learnedFile{})
	}
	model, err := x.Model().With(ctx, learn.Changes{Threads: changes.Threads, Pulls: changes.Pulls, Removed: changes.Removed, Bot: bot})
	if err != nil {
		return fmt.Errorf("learn from the issues: %w", err)
	}
	file := &learnedFile{changes.Revision, *model}
	x.held.Store(file)
	if err := save(x.path, learn.Version, file); err != nil {
		return fmt.Errorf("save what was learned: %w", err)
	}
	return nil
}
