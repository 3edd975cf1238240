package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage/thread"
)

// atOnce is how many repositories fetch their history, or build their indexes, at a
// time. Many more would pass GitHub's 900 requests a minute, and multiply the memory.
const atOnce = 4

// Workspace is the desks of the repositories that are worked as one queue. They
// share a connection to each host, and nothing else. It is safe for concurrent use.
type Workspace struct {
	opts      Options
	hosts     source.Hosts
	changed   chan struct{}
	backfills *semaphore.Weighted
	builds    *semaphore.Weighted // of indexes

	size int // how many repositories were asked for
	home *Desk
	// rest opens the repositories after home's, when they are first needed.
	rest     sync.Once
	openRest func()

	mu       sync.Mutex
	desks    []*Desk // the workspace's own, and then the guests
	unopened []Failure
}

// Failure is why one repository's part of some work failed.
type Failure struct {
	Repo thread.Repo
	Desk *Desk // nil if it could not be opened
	Err  error
}

func (f Failure) Error() string { return fmt.Sprintf("%s: %v", f.Repo, f.Err) }
func (f Failure) Unwrap() error { return f.Err }

// OpenWorkspace opens repositories through opts.Locate or, if none is given, the
// source in opts. It fails only if none opens. It waits only for the first, and never for the network.
func OpenWorkspace(ctx context.Context, opts Options, repos ...thread.Repo) (*Workspace, error) {
	if len(repos) > 1 && (opts.CodeDir != "" || opts.Ref != "") {
		return nil, errors.New("--code and --ref are about one repository: name it with -R")
	}
	if len(repos) == 0 {
		repos = []thread.Repo{{}}
	}
	w := &Workspace{opts: opts, size: len(repos), changed: make(chan struct{}, 1)}
	w.backfills, w.builds = semaphore.NewWeighted(atOnce), semaphore.NewWeighted(atOnce)
	for i := range repos {
		w.add(ctx, repos[i:i+1])
		if len(w.desks) > 0 {
			w.home = w.desks[0]
			w.openRest = func() { w.add(ctx, repos[i+1:]) }
			return w, nil
		}
	}
	return nil, w.Join(w.unopened)
}

// add opens repositories side by side.
func (w *Workspace) add(ctx context.Context, repos []thread.Repo) {
	desks, errs := make([]*Desk, len(repos)), make([]error, len(repos))
	var wg sync.WaitGroup
	for i, repo := range repos {
		wg.Go(func() { desks[i], errs[i] = w.open(ctx, w.opts, repo) })
	}
	wg.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, repo := range repos {
		if errs[i] == nil {
			w.desks = append(w.desks, desks[i])
		} else {
			w.unopened = append(w.unopened, Failure{Repo: repo, Err: errs[i]})
		}
	}
}

// Open opens the source in opts, as a workspace of one.
func Open(ctx context.Context, opts Options) (*Desk, error) {
	w, err := OpenWorkspace(ctx, opts)
	if err != nil {
		return nil, err
	}
	return w.Home(), nil
}

// Workspace returns the workspace that the desk is in.
func (d *Desk) Workspace() *Workspace { return d.workspace }

// Size is how many repositories were asked for. With one, a bare number means an issue of it.
func (w *Workspace) Size() int { return w.size }

// Several reports whether there is more than one repository, guests included.
func (w *Workspace) Several() bool { return w.size > 1 || len(w.OpenDesks()) > 1 }

// Home returns the first desk. The user's own settings, such as queues and models, are the same on each.
func (w *Workspace) Home() *Desk { return w.home }

// Desks returns the desks of the workspace's own repositories, in the order given.
func (w *Workspace) Desks() []*Desk {
	own := w.size - len(w.Unopened())
	return w.OpenDesks()[:own:own]
}

// Unopened returns the repositories that were asked for and could not be opened.
func (w *Workspace) Unopened() []Failure {
	w.rest.Do(w.openRest)
	return w.unopened
}

// OpenDesks returns the desks that are open so far, and then the guests. It does no I/O.
func (w *Workspace) OpenDesks() []*Desk {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clip(w.desks)
}

// Desk returns a repository's among OpenDesks, or nil. A zero repository is Home's.
func (w *Workspace) Desk(repo thread.Repo) *Desk {
	if repo.IsZero() {
		return w.home
	}
	return deskOf(w.OpenDesks(), repo)
}

func deskOf(desks []*Desk, repo thread.Repo) *Desk {
	i := slices.IndexFunc(desks, func(d *Desk) bool { return d.id.Is(repo) })
	if i >= 0 {
		return desks[i]
	}
	return nil
}

// Visit returns an issue of any repository. One that is not in the workspace is
// opened as a guest, with just enough fetched to work on that issue.
func (w *Workspace) Visit(ctx context.Context, ref thread.Ref) (Issue, error) {
	w.rest.Do(w.openRest)
	if w.Desk(ref.Repo) != nil || w.Home().source.Info().Local || w.opts.Locate == nil {
		return w.Find(ctx, ref)
	}
	opts := w.opts
	opts.CodeDir, opts.Ref, opts.Env.SpecDir = "", "", "" // they were given for other repositories
	d, err := w.open(ctx, opts, ref.Repo)
	if err != nil {
		return Issue{}, err
	}
	if err := d.Prefetch(ctx, []int{ref.Number}); err != nil {
		return Issue{}, errors.Join(err, d.Close())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	first := deskOf(w.desks, ref.Repo)
	if first != nil { // another visit was quicker
		return Issue{first, ref.Number}, d.Close()
	}
	d.guest = true
	w.desks = append(w.desks, d)
	return Issue{d, ref.Number}, nil
}

// Each does a job on all of Desks side by side, and returns the failures in their order.
func (w *Workspace) Each(ctx context.Context, job func(context.Context, *Desk) error) []Failure {
	_, failed := Gather(ctx, w.Desks(), func(ctx context.Context, d *Desk) ([]struct{}, error) { return nil, job(ctx, d) })
	return failed
}

// Gather reads from desks side by side, and returns what they gave in their order.
func Gather[T any](ctx context.Context, desks []*Desk, read func(context.Context, *Desk) ([]T, error)) (all []T, failed []Failure) {
	parts, errs := make([][]T, len(desks)), make([]error, len(desks))
	var wg sync.WaitGroup
	for i, d := range desks {
		wg.Go(func() { parts[i], errs[i] = read(ctx, d) })
	}
	wg.Wait()
	for i, err := range errs {
		if err != nil {
			failed = append(failed, Failure{desks[i].id, desks[i], err})
		}
	}
	return slices.Concat(parts...), failed
}

// Join makes one error of failures, or nil. It names their repositories, unless they all say the same.
func (w *Workspace) Join(failed []Failure) error {
	differs := func(f Failure) bool { return f.Err.Error() != failed[0].Err.Error() }
	if len(failed) > 0 && (!w.Several() || len(failed) > 1 && !slices.ContainsFunc(failed, differs)) {
		return failed[0].Err
	}
	errs := make([]error, len(failed))
	for i, f := range failed {
		errs[i] = f
	}
	return errors.Join(errs...)
}

// Close closes every desk.
func (w *Workspace) Close() error {
	_, failed := Gather(context.Background(), w.OpenDesks(), func(_ context.Context, d *Desk) ([]struct{}, error) { return nil, d.Close() })
	return w.Join(failed)
}
