// Package desk is where docket's parts meet. It opens a source of issues,
// keeps its mirror and indexes current, runs the pipeline, and holds drafts
// until the outbox sends them. The console, the commands and the bot all work
// through it. A Desk is safe for concurrent use.
package desk

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/internal/tracing"
	"github.com/docket/docket/triage/thread"
)

var (
	// ErrRebuilt reports that the cache was found damaged, and emptied. Open the desk again.
	ErrRebuilt = mirror.ErrRebuilt
	// ErrReplaced reports that the name has passed to another repository, which the desk now shows.
	ErrReplaced = source.ErrReplaced
)

// Options say what to open. Only Paths and one source are required.
type Options struct {
	Paths  config.Paths
	Config config.File
	Env    config.Env
	Getenv func(string) string // for the model's variables; nil for no model

	Demo     bool
	Fixtures string           // a file or folder
	GitHub   ghclient.Options // the source, if neither of those is

	// Locate says how to reach any other repository. Without it, none can be opened.
	Locate func(thread.Repo) (ghclient.Options, error)

	CodeDir, Ref string
	// Checkout returns the working tree that the user is in, if it is of this repository.
	Checkout func(thread.Repo) (dir string)
	Model    string // instead of the configured one

	BrokenPackOK bool              // open even so, in order to check the pack
	RedactMirror bool              // keep secrets out of the mirror, which is about to be shared
	FewRequests  bool              // leave out what a job that handles one event can do without
	Settle       time.Duration     // see outbox.Outbox; 0 for the default
	Patience     time.Duration     // see Workspace.Update; 0 for the default
	Tracer       *tracing.Exporter // may be nil
}

// Desk is one open source of issues.
type Desk struct {
	Drafts Drafts
	Outbox Outbox
	Notes  Notes
	Bot    Bot

	workspace *Workspace
	id        thread.Repo // its name on opening, by which the workspace knows it
	guest     bool

	opts   Options
	source source.Source
	cache  string // the source's folder in the cache
	mirror *mirror.Mirror
	store  *store.Store

	setup       atomic.Pointer[setup]
	reloading   sync.Mutex
	runner      runner
	evidence    *evidence
	assessments sync.Map // issue number → assessment
	status      statusFeed
}

// open opens a repository or, if that is zero, the source in opts. It never waits for the network.
func (w *Workspace) open(ctx context.Context, opts Options, repo thread.Repo) (*Desk, error) {
	if !repo.IsZero() {
		var err error
		opts.GitHub, err = opts.Locate(repo)
		if err != nil {
			return nil, err
		}
	}
	d := &Desk{workspace: w, opts: opts, status: statusFeed{changed: w.changed}}
	src, err := source.Open(ctx, d.sourceOptions(ctx))
	if err != nil {
		return nil, err
	}
	d.id = src.Info().Repo
	storage := src.Storage()
	d.source, d.cache, d.mirror, d.store = src, storage.Dir, storage.Mirror, storage.Store
	d.Drafts, d.Outbox, d.Notes, d.Bot = Drafts{d}, Outbox{d}, Notes{d}, Bot{d}
	d.runner, d.evidence = runner{d}, newEvidence(ctx, d)
	if err := d.load(ctx); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Desk) sourceOptions(ctx context.Context) source.Options {
	o := d.opts
	opts := source.Options{
		Paths: o.Paths, Demo: o.Demo, Fixtures: o.Fixtures, GitHub: o.GitHub, Hosts: &d.workspace.hosts,
		CodeDir: o.CodeDir, Ref: o.Ref, Checkout: o.Checkout, OwnPack: o.Env.SpecDir != "", FewRequests: o.FewRequests,
		OnIdentified: func(ctx context.Context) error {
			defer d.status.touch()
			return d.reload(ctx)
		},
		OnProgress: d.status.report,
		OnProblem:  func(err error) { d.status.update(func(s *Status) { s.Problem = err.Error() }) },
	}
	opts.GitHub.OnWait = func(until time.Time, why string) {
		d.status.update(func(s *Status) { s.WaitUntil, s.WaitReason = until, why })
	}
	if o.RedactMirror {
		opts.Filter = func(text string) string { return d.current().redactor().WithContext(ctx).Text(text) }
	}
	return opts
}

func (d *Desk) load(ctx context.Context) error {
	if err := d.reload(ctx); err != nil {
		return err
	}
	if _, err := d.keepRedacted(ctx); err != nil {
		return err
	}
	// A pack that came from GitHub may have been mended since; one on disk has not.
	if s := d.current(); s.packErr != nil && !s.packFetched && !d.opts.BrokenPackOK {
		return s.packErr
	}
	model, err := d.opts.Client(d.opts.Model)
	if model != nil {
		d.status.update(func(s *Status) { s.Model = model.Name() })
	}
	return err
}

// Close stops the desk's background work and releases its files.
func (d *Desk) Close() error { return errors.Join(d.evidence.close(), d.source.Close()) }
