package desk

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/queue"
)

// Rows returns the rows of every desk. Of a guest it returns those with a draft,
// so that no work drops out of sight.
func (w *Workspace) Rows(ctx context.Context) ([]queue.Row, []Failure) {
	w.rest.Do(w.openRest)
	return Gather(ctx, w.OpenDesks(), func(ctx context.Context, d *Desk) ([]queue.Row, error) {
		rows, err := d.Rows(ctx, 0)
		if d.guest {
			rows = slices.DeleteFunc(rows, func(row queue.Row) bool { return row.Draft == queue.NoDraft })
		}
		return rows, err
	})
}

// Assess fills in the Assessment of rows, in place. It loads nothing for a repository that has none among them.
func (w *Workspace) Assess(ctx context.Context, rows []queue.Row) []Failure {
	places := map[string][]int{}
	for i := range rows {
		places[rows[i].Repo] = append(places[rows[i].Repo], i)
	}
	return w.Each(ctx, func(ctx context.Context, d *Desk) error {
		var own []queue.Row
		at := places[d.Repo().String()]
		for _, i := range at {
			own = append(own, rows[i])
		}
		if len(own) == 0 {
			return nil
		}
		own, err := d.Assess(ctx, own)
		for j, row := range own {
			rows[at[j]] = row
		}
		return err
	})
}

// Changed receives after each change of any desk's Status. Changes that come quickly are merged.
func (w *Workspace) Changed() <-chan struct{} { return w.changed }

// Status is the desks' statuses as one. It does no I/O.
func (w *Workspace) Status() Status {
	all := w.Home().Status()
	if !w.Several() {
		return all
	}
	all = Status{Name: all.Name, DryRun: all.DryRun, Model: all.Model, AheadCap: all.AheadCap, AllOpen: true, Unreachable: true}
	if w.size > 1 {
		all.Name = fmt.Sprintf("%d repositories", w.size)
	}
	w.mu.Lock()
	unopened := w.unopened
	w.mu.Unlock()
	var problems []string
	for _, f := range unopened {
		all.Failing, problems = append(all.Failing, f.Repo.String()), append(problems, f.Error())
	}
	for _, d := range w.OpenDesks() {
		s := d.Status()
		all.add(s)
		if !d.guest {
			all.addSync(s)
		}
		if s.Problem != "" {
			all.Failing, problems = append(all.Failing, s.Name), append(problems, s.Name+": "+s.Problem)
		}
	}
	all.Problem = strings.Join(problems, "\n")
	return all
}

// add takes in what another desk is doing, and has spent.
func (s *Status) add(other Status) {
	s.Revision += other.Revision
	s.Spent, s.SpentAhead = s.Spent.Plus(other.Spent), s.SpentAhead.Plus(other.SpentAhead)
	s.Progress = cmp.Or(s.Progress, other.Progress)
	if other.WaitUntil.After(s.WaitUntil) {
		s.WaitUntil, s.WaitReason = other.WaitUntil, other.WaitReason
	}
	if s.Quota.Limit == 0 || other.Quota.Limit > 0 && other.Quota.Remaining < s.Quota.Remaining {
		s.Quota = other.Quota
	}
}

// addSync takes in how current another desk is. One with a problem does not make the others look stale.
func (s *Status) addSync(other Status) {
	s.ReadOnly = s.ReadOnly || other.ReadOnly
	s.AllOpen = s.AllOpen && other.AllOpen
	s.Unreachable = s.Unreachable && other.Unreachable
	if other.Problem == "" && !other.SyncedAt.IsZero() && (s.SyncedAt.IsZero() || other.SyncedAt.Before(s.SyncedAt)) {
		s.SyncedAt = other.SyncedAt
	}
}

// defaultPatience is how long a silent repository is waited for, after the last of the others has finished.
const defaultPatience = 3 * time.Second

// Update is Each for a sync that somebody waits for. It gives up on a repository
// that has sent nothing while others have finished, which then counts as unreachable.
func (w *Workspace) Update(ctx context.Context, sync func(context.Context, *Desk) error) []Failure {
	impatient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	timer := time.AfterFunc(forever, giveUp)
	defer timer.Stop()
	return w.Each(ctx, func(ctx context.Context, d *Desk) error {
		own, cancel := context.WithCancel(ctx)
		defer cancel()
		before := d.source.Info().Answers
		defer context.AfterFunc(impatient, func() {
			if d.source.Info().Answers == before && time.Now().After(w.Status().WaitUntil) {
				cancel()
			}
		})()
		err := sync(own, d)
		if err == nil {
			timer.Reset(cmp.Or(w.opts.Patience, defaultPatience))
		} else if own.Err() != nil && ctx.Err() == nil {
			err = fmt.Errorf("%w: it has not answered", ghclient.ErrUnreachable)
			d.status.update(func(s *Status) { s.Unreachable, s.Problem = true, err.Error() })
		}
		return err
	})
}

// About puts the repository's name before a message, if the workspace has several.
func (d *Desk) About(message string) string {
	if d.workspace.Several() {
		return d.Repo().String() + ": " + message
	}
	return message
}
