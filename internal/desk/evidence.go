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

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/evidence/history"
)

// NoCodeWarning is on every card of a repository whose code is not at hand.
const NoCodeWarning = "There is no code to search, so no files are suspected; --code gives it."

// How long a caller waits for the indexes.
const (
	forever = time.Duration(math.MaxInt64)
	briefly = 300 * time.Millisecond
)

// reindexEvery is how often issues are indexed while closed ones are being fetched.
const reindexEvery = 15 * time.Second

// evidence holds the indexes, which are built in the background on first use.
type evidence struct {
	desk    *Desk
	learner *learner
	code    atomic.Pointer[indexedCode]

	// ctx ends when the desk closes, and with it the work that no one caller owns.
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	updating sync.Mutex // held while issues takes in changes

	mu        sync.Mutex
	issues    *index.Issues // opened once, before indexing starts
	indexing  *task         // the latest update of the history
	indexedAt time.Time     // when that began
	loading   *task         // the latest try at the code
	head      string        // the commit that it was tried at
	repoID    int64         // and the repository
}

func newEvidence(ctx context.Context, d *Desk) *evidence {
	e := &evidence{desk: d, learner: newLearner(d)}
	e.ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return e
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

func (e *evidence) start(work func(context.Context) error) *task {
	t := &task{done: make(chan struct{})}
	e.workers.Go(func() {
		started := time.Now()
		t.err = work(e.ctx)
		close(t.done)
		if time.Since(started) >= briefly { // somebody may have gone on without it
			e.desk.status.touch()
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
	e.cancel()
	e.workers.Wait()
	if e.issues != nil {
		_ = e.issues.Close() // it only unmaps
	}
	code := e.code.Load()
	if code != nil {
		return code.Close()
	}
	return nil
}

// pipeline returns a pipeline with no model. It waits for the indexes as long
// as patience allows, and its warnings say what it had to do without. Other
// threads are read with the given freshness, and with asHeld a run makes no request.
func (e *evidence) pipeline(ctx context.Context, patience time.Duration, others freshness) (triage.Pipeline, error) {
	s, err := e.desk.ready(ctx)
	if err != nil {
		return triage.Pipeline{}, err
	}
	deadline, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	loading := e.startCode(s)
	p := e.withoutCode(deadline)
	p.Threads = threadReader{e.desk, others}
	loading.wait(deadline)

	if errors.Is(e.failure(), ErrRebuilt) {
		return p, ErrRebuilt
	}
	warning := ""
	code := e.code.Load()
	switch {
	case code != nil:
		p.Code = code.forPipeline(others != asHeld)
		if code.Shallow() {
			warning = "The clone is shallow, so files are ranked without their full history; `git fetch --unshallow` or `fetch-depth: 0` gives it."
		}
	case !loading.finished():
		warning = "The code is still being indexed, so no files are suspected yet."
	case e.desk.opts.CodeDir != "" || e.desk.opts.Ref != "": // code that was asked for by name is not optional
		return p, loading.err
	case errors.Is(loading.err, source.ErrNoCode):
		warning = NoCodeWarning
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
func (e *evidence) withoutCode(ctx context.Context) triage.Pipeline {
	indexing := e.startHistory()
	indexing.wait(ctx)
	s := e.desk.current() // learning may have changed the pack
	p := triage.Pipeline{
		Repo: s.repo, Pack: s.pack, Trust: s.trust, Labels: s.facts.LabelDetails, Types: s.facts.Types, NoEvents: s.facts.NoEvents,
		History: e.issues.History, Learned: e.learner.learned().Model(), Threads: threadReader{e.desk, asHeld},
	}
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
func (e *evidence) startHistory() *task {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.openIssues()
	// Pages pour in during a first sync, and indexing after each would starve the screen.
	backfilling := e.desk.Status().Progress.Phase == mirror.PhaseClosed && time.Since(e.indexedAt) < reindexEvery
	if e.indexing == nil || (e.indexing.finished() && !backfilling) {
		e.indexedAt = time.Now()
		e.indexing = e.start(e.updateHistory)
	}
	return e.indexing
}

// openIssues needs mu held.
func (e *evidence) openIssues() {
	if e.issues == nil {
		e.issues = index.OpenIssues(filepath.Join(e.desk.cache, "history"))
	}
}

// preload reads the index files, for a caller that has to wait for GitHub anyway.
func (e *evidence) preload() {
	e.workers.Go(func() {
		e.learner.learned()
		e.mu.Lock()
		defer e.mu.Unlock()
		e.openIssues()
	})
}

// catchUp brings all the evidence up to the mirror, for the work that nobody is waiting on.
func (e *evidence) catchUp(ctx context.Context) error {
	_, err := e.pipeline(ctx, forever, asHeld)
	if err == nil {
		_ = e.learner.update(ctx) // a run that needs it tries again, and warns
	}
	return err
}

// issuesAlone returns the index of issues, up to date, and loads nothing else.
func (e *evidence) issuesAlone(ctx context.Context) (*history.Index, error) {
	e.mu.Lock()
	e.openIssues()
	e.mu.Unlock()
	return e.issues.History, e.updateIssues(ctx)
}

// startCode loads the code once. It tries again after a failure if the branch
// has moved, and when the name has passed to another repository.
func (e *evidence) startCode(s *setup) *task {
	e.mu.Lock()
	defer e.mu.Unlock()
	idle := e.loading != nil && e.loading.finished()
	if e.loading == nil || idle && (e.repoID != s.facts.RepoID || e.loading.err != nil && e.head != s.facts.Head) {
		e.code.Store(nil) // a run may still be using it, so it is not closed
		e.head, e.repoID = s.facts.Head, s.facts.RepoID
		e.loading = e.start(e.loadCode)
	}
	return e.loading
}

func (e *evidence) loadCode(ctx context.Context) error {
	code, err := e.desk.source.Code(ctx)
	e.desk.status.finish(source.PhaseDownload)
	if err != nil {
		return err
	}
	// One git directory has one index, whichever issues it is searched for.
	cache := filepath.Join(e.desk.cache, "code")
	if dir, err := filepath.Abs(code.GitDir); err == nil && code.GitDir != "" {
		cache = filepath.Join(e.desk.opts.Paths.Cache, "code", source.FolderFor(dir))
	}
	indexed, err := e.index(ctx, code, cache)
	e.code.Store(indexed)
	return err
}

func (e *evidence) index(ctx context.Context, code source.Code, cache string) (*indexedCode, error) {
	const phase = "indexing code"
	defer e.desk.status.finish(phase)
	return indexCode(ctx, code, cache, func(done, total int) { e.desk.status.progress(phase, done, total) })
}

func (e *evidence) updateHistory(ctx context.Context) error {
	var group errgroup.Group
	group.Go(func() error { return e.updateIssues(ctx) })
	group.Go(func() error { return e.learner.updateIfFarBehind(ctx) })
	return group.Wait()
}

func (e *evidence) updateIssues(ctx context.Context) error {
	e.updating.Lock()
	defer e.updating.Unlock()
	issues := e.issues
	changes, err := e.desk.mirror.Changes(ctx, issues.Revision())
	if err != nil || changes.Revision == issues.Revision() {
		return err
	}
	const phase = "indexing issues"
	if changes.Reset || issues.Revision() == 0 {
		e.desk.status.progress(phase, 0, 0)
		defer e.desk.status.finish(phase)
	}
	return issues.Apply(changes)
}
