package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/pause"
)

// step is the next piece of backfill: about one round trip, stored as one write.
type step struct {
	do       func(context.Context, state) error
	need     ghclient.Need // Urgent if the queue is wrong without it
	comments bool
}

// backfill takes steps until none is left. Each is taken under a file lock and
// from the stored state, so processes share the work and never repeat it.
func (s *Syncer) backfill(ctx context.Context, sc Scope) error {
	lock := flock.New(s.mirror.path + ".backfill")
	defer lock.Close()
	for sc.steps > 0 {
		mine, err := lock.TryLock()
		if err != nil {
			return s.mirror.explain(err)
		}
		next, st, err := s.nextStep(ctx, sc)
		switch {
		case err != nil || next.do == nil:
			return err
		case !s.client.Affords(next.need):
			s.report(Progress{Phase: PhasePaused})
			return nil
		case !mine:
			if err := pause.For(ctx, 50*time.Millisecond); err != nil {
				return err
			}
			continue
		}
		if err := errors.Join(next.do(ctx, st), lock.Unlock()); err != nil {
			return err
		}
		sc.steps--
		if next.comments {
			sc.threadSteps--
		}
	}
	return nil
}

// nextStep chooses the most useful step that is left. It has no do if there is none.
func (s *Syncer) nextStep(ctx context.Context, sc Scope) (next step, st state, err error) {
	err = s.mirror.view(ctx, func(t *txn) (err error) {
		st, err = load[state](t, stateKey)
		if err == nil && st.Started {
			next, err = s.chooseStep(t, st, sc)
		}
		return err
	})
	if err == nil && !st.Started {
		err = ErrRebuilt // by another call, since this one began
	}
	return next, st, err
}

func (s *Syncer) chooseStep(t *txn, st state, sc Scope) (step, error) {
	switch {
	case st.Issues.Gap != "":
		return step{do: s.fillIssueGap, need: ghclient.Urgent}, nil
	case st.Open != "":
		return step{do: s.walkOpen, need: ghclient.Urgent}, nil
	case sc.quick:
	case st.Comments.Gap != "":
		return step{do: s.fillCommentGap}, nil
	case st.Relisting.running():
		return step{do: s.relist}, nil
	case st.Recount:
		return step{do: s.recount}, nil
	}
	closedLeft := st.Closed != "" && sc.closed
	// Duplicates and labels are learned from the closed issues, so those wait for few comments.
	if sc.threadSteps > 0 && (!closedLeft || st.Walk.spentToday() < earlyRequests) {
		if next, err := s.threadStep(t, st, activeTier(st.Issues.Mark)); err != nil || next.do != nil {
			return next, err
		}
	}
	switch {
	case closedLeft:
		return step{do: s.walkClosed}, nil
	case st.Events.wanted(sc):
		return step{do: s.walkEvents}, nil
	case sc.threadSteps <= 0:
		return step{}, nil
	}
	tiers, err := optionalTiers(t, st, sc)
	if err != nil {
		return step{}, err
	}
	return s.threadStep(t, st, tiers...)
}

// walk stores the page of issues at a cursor. If GitHub rejects the cursor,
// which may be days old, the next sync starts that list again.
func (s *Syncer) walk(ctx context.Context, at ghclient.Cursor, phase string, advance func(*state, ghclient.IssuePage), restart func(*state)) error {
	asked := time.Now()
	page, err := s.client.ListIssues(ctx, at, "")
	if errors.Is(err, ghclient.ErrRejected) {
		return errors.Join(err, s.store(ctx, asked, "", nil, restart))
	}
	if err != nil {
		return err
	}
	return s.store(ctx, asked, phase, func(t *txn) error { return s.putPage(t, page) }, func(now *state) { advance(now, page) })
}

func (s *Syncer) walkOpen(ctx context.Context, st state) error {
	return s.walk(ctx, st.Open, PhaseOpen,
		func(now *state, page ghclient.IssuePage) { now.Open = page.Next },
		func(now *state) { now.Open = ghclient.OpenIssues })
}

func (s *Syncer) walkClosed(ctx context.Context, st state) error {
	return s.walk(ctx, st.Closed, PhaseClosed,
		func(now *state, page ghclient.IssuePage) {
			now.Closed, now.ClosedDone = page.Next, now.ClosedDone+len(page.Issues)
			if now.Closed == "" { // the comments read so far were kept only for the issues then held
				now.Walk.At, now.Walk.Tier = ghclient.AllComments, ""
			}
		},
		func(now *state) { now.Closed, now.ClosedDone = ghclient.ClosedIssues, 0 })
}
