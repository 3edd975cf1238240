package desk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage"
)

// How long a caller waits for the indexes.
const (
	forever = time.Duration(math.MaxInt64)
	briefly = 300 * time.Millisecond
)

// reindexEvery is how often issues are indexed while closed ones are being fetched.
const reindexEvery = 15 * time.Second

// evidence holds the indexes, which are built in the background on first use.
type evidence struct {
	code atomic.Pointer[indexedCode]

	mu        sync.Mutex
	issues    *index.Issues // opened once, before indexing starts
	indexing  *task         // the latest update of the history
	indexedAt time.Time     // when that began
	loading   *task         // the latest try at the code
	head      string
}

// task is background work that several callers may wait for.
type task struct {
	done chan struct{}
	err  error // set before done closes
}

func (t *task) wait(ctx context.Context) {
	select {
	case <-t.done:
	case <-ctx.Done():
	}
}

func (t *task) finished() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

func (d *Desk) start(work func(context.Context) error) *task {
	t := &task{done: make(chan struct{})}
	d.workers.Go(func() {
		started := time.Now()
		t.err = work(d.life)
		close(t.done)
		if time.Since(started) >= briefly { // somebody may have gone on without it
			d.board.touch()
		}
	})
	return t
}

// failure is why the latest update of the history failed, if it did.
func (e *evidence) failure() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.indexing.finished() {
		return e.indexing.err
	}
	return nil
}

func (e *evidence) close() error {
	if e.issues != nil {
		_ = e.issues.Close() // it only unmaps
	}
	if code := e.code.Load(); code != nil {
		return code.Close()
	}
	return nil
}

// pipeline returns a pipeline with no model. It waits for the indexes as long
// as patience allows, and its warnings say what it had to do without.
func (d *Desk) pipeline(ctx context.Context, patience time.Duration) (triage.Pipeline, error) {
	s, err := d.ready(ctx)
	if err != nil {
		return triage.Pipeline{}, err
	}
	deadline, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	loading := d.startCode(s)
	p := d.withoutCode(deadline, s)
	loading.wait(deadline)

	if errors.Is(d.evidence.failure(), ErrRebuilt) {
		return p, ErrRebuilt
	}
	warning := ""
	switch code := d.evidence.code.Load(); {
	case code != nil:
		p.Code = code
	case !loading.finished():
		warning = "The code is still being indexed, so no files are suspected yet."
	case d.opts.CodeDir != "" || d.opts.Ref != "": // code that was asked for by name is not optional
		return p, loading.err
	case errors.Is(loading.err, errNoCode):
		warning = "There is no code to search, so no files are suspected; --code gives it."
	default:
		warning = fmt.Sprintf("The code could not be read, so no files are suspected: %v.", loading.err)
	}
	if s.facts.CodeDenied && s.packFetched {
		warning = "The token may not read this repository's files, so its code and any pack of its own were not used."
	}
	if warning != "" {
		p.Warnings = append(p.Warnings, warning)
	}
	return p, ctx.Err()
}

// withoutCode returns a pipeline that has only the issues for evidence. It
// waits for their index until ctx ends.
func (d *Desk) withoutCode(ctx context.Context, s *setup) triage.Pipeline {
	indexing := d.startHistory()
	indexing.wait(ctx)
	p := triage.Pipeline{Repo: s.repo, Pack: s.pack, Trust: s.trust, History: d.evidence.issues.History, Threads: d}
	switch {
	case !indexing.finished():
		p.Warnings = []string{"Issues are still being indexed, so a similar one may be missing."}
	case indexing.err != nil:
		p.Warnings = []string{fmt.Sprintf("Issues could not be indexed, so a similar one may be missing: %v.", indexing.err)}
	case !s.facts.Complete:
		p.Warnings = []string{"The history is partial, so a similar issue may be missing; `docket sync` fetches the rest."}
	}
	return p
}

// startHistory brings the index of issues up to the mirror, unless that is under way.
func (d *Desk) startHistory() *task {
	e := &d.evidence
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.issues == nil {
		e.issues = index.OpenIssues(filepath.Join(d.cache, "history"))
	}
	// Pages pour in during a first sync, and indexing after each would starve the screen.
	backfilling := d.Status().Progress.Phase == mirror.PhaseClosed && time.Since(e.indexedAt) < reindexEvery
	if e.indexing == nil || (e.indexing.finished() && !backfilling) {
		e.indexedAt = time.Now()
		e.indexing = d.start(d.updateHistory)
	}
	return e.indexing
}

// startCode loads the code once, and after a failure tries again when the branch has moved.
func (d *Desk) startCode(s *setup) *task {
	e := &d.evidence
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.loading == nil || (e.loading.finished() && e.loading.err != nil && e.head != s.facts.Head) {
		e.head = s.facts.Head
		e.loading = d.start(func(ctx context.Context) error { return d.loadCode(ctx, s) })
	}
	return e.loading
}

func (d *Desk) updateHistory(ctx context.Context) error {
	issues := d.evidence.issues
	changes, err := d.mirror.Changes(ctx, issues.Revision())
	if err != nil || changes.Revision == issues.Revision() {
		return err
	}
	const phase = "indexing issues"
	if changes.Reset || issues.Revision() == 0 {
		d.board.progress(phase, 0, 0)
		defer d.board.finish(phase)
	}
	return issues.Apply(changes)
}
