package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/specpack"
)

// watchEvery is how often an open console asks GitHub for changes. A 304 costs no quota.
const watchEvery = time.Minute

// Sync brings the whole mirror and both indexes up to date.
func (d *Desk) Sync(ctx context.Context) error {
	if d.opts.RedactMirror { // the pack's own patterns must be known before any text is stored
		if _, err := d.ready(ctx); err != nil {
			return err
		}
	}
	if err := d.syncing(ctx, (*mirror.Syncer).Sync); err != nil {
		return err
	}
	_, err := d.pipeline(ctx, forever)
	return err
}

// Refresh asks GitHub for the open issues and what has changed, or reads
// changed fixture files again.
func (d *Desk) Refresh(ctx context.Context) error {
	if d.client != nil {
		return d.syncing(ctx, (*mirror.Syncer).Open)
	}
	source, err := d.openFixtures()
	if err != nil {
		return err
	}
	defer source.Close()
	defer d.board.touch()
	return errors.Join(d.importFixtures(ctx, source), d.reload(ctx))
}

// SyncOpen is Sync as far as the open issues and their comments.
func (d *Desk) SyncOpen(ctx context.Context) error { return d.syncing(ctx, (*mirror.Syncer).Threads) }

// RefreshFacts asks GitHub for the repository's labels, people and pack.
func (d *Desk) RefreshFacts(ctx context.Context) error {
	return d.syncing(ctx, (*mirror.Syncer).RefreshFacts)
}

// syncing runs one of the syncer's jobs, and takes in what it brought.
func (d *Desk) syncing(ctx context.Context, job func(*mirror.Syncer, context.Context) error) error {
	if d.client == nil {
		return nil
	}
	before, _ := d.mirror.Revision(ctx) // a damaged mirror is the job's to report
	syncer := &mirror.Syncer{Mirror: d.mirror, Client: d.client, Paths: specpack.RepoPaths}
	if d.opts.RedactMirror {
		if !d.current().packFetched {
			syncer.Paths = nil // a job has its pack on disk, and few requests to spend
		}
		syncer.Filter = func(text string) string { return d.current().redactor().Text(text) }
	}
	syncer.OnProgress = func(p mirror.Progress) {
		now, _ := d.mirror.Revision(ctx)
		d.board.update(func(s *Status) {
			s.Progress = Progress{p.Phase, p.Done, p.Total}
			if now != before && p.Phase != mirror.PhaseClosed { // closed issues are in no queue
				s.Revision++
			}
		})
	}
	old := d.current()
	err := job(syncer, ctx)
	if ctx.Err() != nil {
		d.board.progress("", 0, 0)
		return ctx.Err()
	}
	err = cmp.Or(err, d.reload(ctx))
	after, _ := d.mirror.Revision(ctx)
	d.board.update(func(s *Status) {
		s.Progress, s.Unreachable, s.Problem = Progress{}, errors.Is(err, ghclient.ErrUnreachable), ""
		if problem := cmp.Or(err, d.current().packErr); problem != nil {
			s.Problem = problem.Error()
		}
		if after != before || d.current().pack.Hash != old.pack.Hash {
			s.Revision++
		}
	})
	return err
}

// Watch does the background work of an open console until ctx ends: it syncs,
// indexes, and sends what waits in the outbox. Failures show in Status.
func (d *Desk) Watch(ctx context.Context) {
	for {
		if !d.current().facts.Repo.IsZero() || d.client == nil {
			_, _ = d.pipeline(ctx, 0) // starts the indexing
		}
		_, unsent := d.Outbox.Flush(ctx)
		err := d.Sync(ctx)
		if err == nil && unsent != nil {
			d.board.update(func(s *Status) { s.Problem = unsent.Error() })
		}
		if d.client == nil {
			return
		}
		wait := watchEvery
		if errors.Is(err, ghclient.ErrUnreachable) {
			wait /= 4
		} else if d.opts.GitHub.Token == "" {
			wait *= 15 // without a token even a 304 counts, and there are 60 an hour
		}
		if pause.For(ctx, wait) != nil {
			return
		}
	}
}

// Holdings is how much of a repository the mirror has.
type Holdings struct {
	Name     string `json:"repository"`
	Issues   int    `json:"issues"`
	Open     int    `json:"open"`
	Complete bool   `json:"complete"`
}

// Holdings counts what the mirror has.
func (d *Desk) Holdings(ctx context.Context) (Holdings, error) {
	open, all, err := d.mirror.Counts(ctx)
	s := d.current()
	return Holdings{s.name, all, open, s.facts.Complete}, err
}
