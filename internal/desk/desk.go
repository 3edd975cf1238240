// Package desk is where docket's parts meet. It opens a source of issues,
// keeps its mirror and indexes current, runs the pipeline, and holds drafts
// until the outbox sends them. The console, the commands and the bot all work
// through it. A Desk is safe for concurrent use.
package desk

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/internal/tracing"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// ErrRebuilt reports that the cache was found damaged, and emptied. Open the desk again.
var ErrRebuilt = mirror.ErrRebuilt

// Options say what to open. Only Paths and one source are required.
type Options struct {
	Paths  config.Paths
	Config config.File
	Env    config.Env
	Getenv func(string) string // for the model's variables; nil for no model

	Demo     bool
	Fixtures string           // a file or folder
	GitHub   ghclient.Options // the source, if neither of those is

	CodeDir, Ref string
	// Checkout returns the working tree that the user is in, if it is of this repository.
	Checkout func(thread.Repo) (dir string)
	Model    string // instead of the configured one

	BrokenPackOK bool              // open even so, in order to check the pack
	RedactMirror bool              // keep secrets out of the mirror, which is about to be shared
	Settle       time.Duration     // see outbox.Outbox; 0 for the default
	Tracer       *tracing.Exporter // may be nil
}

// Desk is one open source of issues.
type Desk struct {
	Drafts Drafts
	Outbox Outbox

	opts   Options
	key    string // names the source in the state file
	cache  string // the source's folder in the cache
	mirror *mirror.Mirror
	store  *store.Store

	fixtures *fixtures.Source // nil for a live source
	client   *ghclient.Client // nil for an offline one

	setup     atomic.Pointer[setup]
	reloading sync.Mutex
	noRoles   atomic.Bool // the token may not look up roles
	evidence  evidence
	glances   sync.Map // issue number → glance
	board     board

	// life ends when the desk closes, and with it the work that no one caller owns.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
}

// Open opens a source. It never waits for the network.
func Open(ctx context.Context, opts Options) (*Desk, error) {
	d := &Desk{opts: opts, board: board{changed: make(chan struct{}, 1)}}
	d.Drafts = Drafts{d}
	d.Outbox = Outbox{d}
	d.life, d.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := d.open(ctx); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Desk) open(ctx context.Context) (err error) {
	if err := d.openSource(); err != nil {
		return err
	}
	d.cache = filepath.Join(d.opts.Paths.Cache, folderFor(d.key))
	if d.store, err = store.Open(ctx, d.opts.Paths.State, d.key); err != nil {
		return err
	}
	if d.mirror, err = mirror.Open(d.cache); err != nil {
		return err
	}
	if err = d.load(ctx); errors.Is(err, ErrRebuilt) {
		err = d.load(ctx)
	}
	if err != nil {
		return err
	}
	// A pack that came from GitHub may have been mended since; one on disk has not.
	if s := d.current(); s.packErr != nil && !s.packFetched && !d.opts.BrokenPackOK {
		return s.packErr
	}
	model, err := d.model(d.opts.Model)
	if model != nil {
		d.board.update(func(s *Status) { s.Model = model.Name() })
	}
	return err
}

func (d *Desk) load(ctx context.Context) (err error) {
	if d.fixtures != nil {
		err = d.importFixtures(ctx, d.fixtures)
	} else {
		err = d.noteRedaction(ctx)
	}
	if err != nil {
		return err
	}
	return d.reload(ctx)
}

// Close stops the desk's background work and releases its files.
func (d *Desk) Close() error {
	d.end()
	d.workers.Wait()
	errs := []error{d.evidence.close()}
	if d.mirror != nil {
		errs = append(errs, d.mirror.Close())
	}
	if d.store != nil {
		errs = append(errs, d.store.Close())
	}
	if d.fixtures != nil {
		errs = append(errs, d.fixtures.Close())
	}
	return errors.Join(errs...)
}

// folderFor is a file name for a key, with enough of it left to recognise.
func folderFor(key string) string {
	return fmt.Sprintf("%s-%.6x", specpack.Key(filepath.Base(key)), sha256.Sum256([]byte(key)))
}
