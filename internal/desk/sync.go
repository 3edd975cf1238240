package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/internal/search"
)

// watchEvery is how often an open console asks GitHub for changes. A 304 costs no quota.
const watchEvery = time.Minute

// How far a sync can go.
var (
	RepoFacts   = mirror.RepoFacts   // the labels, the people and the pack
	OpenThreads = mirror.OpenThreads // the open issues, with all of their comments
	Everything  = mirror.Everything  // the whole history, and both indexes
)

// Identify finds the drafts and approvals that were saved under another name of
// the repository. It asks GitHub only about a name that it has not met.
func (d *Desk) Identify(ctx context.Context) error { return d.source.Identify(ctx) }

// Refresh fetches the open issues and what has changed, and reads the pack again.
func (d *Desk) Refresh(ctx context.Context) error {
	defer d.status.touch()
	before := d.current()
	if err := d.Sync(ctx, mirror.OpenIssues); err != nil || d.current() != before {
		return err
	}
	return d.reload(ctx) // a pack on disk may have changed although the issues have not
}

// Sync brings the mirror up to date as far as a scope, and takes in what that brought.
func (d *Desk) Sync(ctx context.Context, scope mirror.Scope) error {
	if scope != Everything {
		return d.syncMirror(ctx, scope)
	}
	if err := d.SyncHistory(ctx); err != nil {
		return err
	}
	if err := d.workspace.builds.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.workspace.builds.Release(1)
	if err := d.evidence.catchUp(ctx); err != nil {
		return err
	}
	_, err := d.Rows(ctx, 0) // so that the next list finds whose turn each is
	return err
}

func (d *Desk) syncMirror(ctx context.Context, scope mirror.Scope) error {
	if scope == Everything && d.opts.RedactMirror { // the pack's own patterns must be known before any text is stored
		if _, err := d.ready(ctx); err != nil {
			return err
		}
	}
	before, _ := d.mirror.Revision(ctx) // a damaged mirror is the sync's to report
	old := d.current()
	err := d.source.Sync(ctx, scope)
	if ctx.Err() != nil {
		d.status.progress("", 0, 0)
		return ctx.Err()
	}
	if d.source.Facts() != old.facts {
		err = cmp.Or(err, d.reload(ctx))
	}
	if d.opts.RedactMirror && d.current().pack != old.pack {
		emptied, cleanErr := d.keepRedacted(ctx)
		if emptied && cleanErr == nil {
			return d.syncMirror(ctx, scope)
		}
		err = cmp.Or(cleanErr, err)
	}
	after, _ := d.mirror.Revision(ctx)
	d.status.update(func(s *Status) {
		s.Progress, s.Unreachable, s.Problem = Progress{}, errors.Is(err, ghclient.ErrUnreachable), ""
		problem := cmp.Or(err, d.current().packErr)
		if problem != nil {
			s.Problem = problem.Error()
		}
		if after != before || d.current().pack.Hash != old.pack.Hash {
			s.Revision++
		}
	})
	return err
}

// SyncHistory fetches the closed issues and the pull requests if the mirror
// lacks any, and else what has changed. Unlike Sync, it builds no index.
func (d *Desk) SyncHistory(ctx context.Context) error { return d.syncHistory(ctx, forever) }

// syncHistory takes turns with other repositories whose history is partial. If it
// has to wait, it fetches the open issues first, and gives up when patience runs out.
func (d *Desk) syncHistory(ctx context.Context, patience time.Duration) error {
	if d.Facts().Complete {
		return d.syncMirror(ctx, Everything)
	}
	turns := d.workspace.backfills
	if !turns.TryAcquire(1) {
		if err := d.syncMirror(ctx, mirror.OpenIssues); err != nil {
			return err
		}
		wait, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if turns.Acquire(wait, 1) != nil {
			return ctx.Err()
		}
	}
	defer turns.Release(1)
	return d.syncMirror(ctx, Everything)
}

// Watch does the background work of an open console until ctx ends: it syncs,
// and sends what waits in the outbox. Failures show in Status. It builds indexes
// ahead of need only for a lone repository, where they are sure to be needed.
func (d *Desk) Watch(ctx context.Context) {
	_ = d.Identify(ctx) // so that approvals from before a rename go out at once; a sync does it too
	alone := d.workspace.size == 1 && !d.guest
	for {
		if alone && d.current().facts.Known() {
			_, _ = d.evidence.pipeline(ctx, 0, asHeld) // starts the indexing
		}
		_, unsent := d.Outbox.Flush(ctx)
		var err error
		if !d.guest {
			err = d.syncHistory(ctx, watchEvery)
		}
		if err == nil && unsent != nil {
			d.status.update(func(s *Status) { s.Problem = unsent.Error() })
		}
		if alone && err == nil {
			_ = d.evidence.catchUp(ctx) // a card says what it lacks
		}
		if alone {
			_ = d.withSearchIndex(ctx, func(search.Index) error { return nil }) // a search reports any failure
		}
		info := d.source.Info()
		if info.Local {
			return
		}
		wait := watchEvery
		if errors.Is(err, ghclient.ErrUnreachable) {
			wait /= 4
		} else if info.ReadOnly {
			wait *= 15 // without a token even a 304 counts, and there are 60 an hour
		}
		if pause.For(ctx, wait) != nil {
			return
		}
	}
}

// Holdings is how much of a repository the mirror has.
type Holdings struct {
	Repo     string `json:"repo"`
	Name     string `json:"repository"`
	Issues   int    `json:"issues"`
	Open     int    `json:"open"`
	Complete bool   `json:"complete"`
}

// Holdings counts what the mirror has.
func (d *Desk) Holdings(ctx context.Context) (Holdings, error) {
	open, all, err := d.mirror.Counts(ctx)
	s := d.current()
	return Holdings{s.repo.String(), s.name, all, open, s.facts.Complete}, err
}
