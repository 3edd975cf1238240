package mirror

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/pause"
)

const (
	// lackingComments is the condition of the index issues_lacking_comments.
	lackingComments = "NOT whole AND (NOT closed OR held > 0)"
	// maxCredit is how many pages of the repository's comments may be read in vain in a row.
	maxCredit = 3
	// threadsAtOnce stays under GitHub's 900 reads a minute at its usual latency.
	threadsAtOnce = 3
)

// step is the next piece of backfill: about one round trip, stored as one write.
type step struct {
	do       func(context.Context, state) error
	need     ghclient.Need // Urgent if the queue is wrong without it
	comments bool
}

// backfill takes steps until none is left. Each is taken under a file lock and
// from the stored state, so processes share the work and never repeat it.
func (s *Syncer) backfill(ctx context.Context, sc scope) error {
	lock := flock.New(s.Mirror.path + ".backfill")
	defer lock.Close()
	for sc.steps > 0 {
		mine, err := lock.TryLock()
		if err != nil {
			return s.Mirror.explain(err)
		}
		next, st, err := s.nextStep(ctx, sc)
		switch {
		case err != nil || next.do == nil:
			return err
		case !s.Client.Affords(next.need):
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
		if sc.steps--; next.comments {
			sc.comments--
		}
	}
	return nil
}

func (s *Syncer) nextStep(ctx context.Context, sc scope) (next step, st state, err error) {
	var lacking []int
	err = s.Mirror.view(ctx, func(t *txn) (err error) {
		if st, err = load[state](t, stateKey); err != nil || sc.comments == 0 {
			return err
		}
		lacking, err = t.numbers("SELECT number FROM issues WHERE "+lackingComments+" ORDER BY updated_at DESC LIMIT ?", maxCredit+threadsAtOnce)
		return err
	})
	switch {
	case err != nil:
	case !st.Started:
		err = ErrRebuilt // by another call, since this one began
	case st.Issues.Gap != "":
		next = step{do: s.fillIssueGap, need: ghclient.Urgent}
	case st.Open != "":
		next = step{do: s.walkOpen, need: ghclient.Urgent}
	case st.Comments.Gap != "" && !sc.brief:
		next.do = s.fillCommentGap
	case st.Sweep.running() && !sc.brief:
		next.do = s.sweep
	case st.Recount && !sc.brief:
		next.do = s.recount
	case len(lacking) > maxCredit && st.AllComments != "":
		next = step{do: s.walkComments, comments: true}
	case len(lacking) > 0:
		next = step{comments: true, do: func(ctx context.Context, _ state) error {
			return s.fetchComments(ctx, lacking[:min(len(lacking), threadsAtOnce)])
		}}
	case st.Closed != "" && sc.closed:
		next.do = s.walkClosed
	}
	return next, st, err
}

// walk stores the page of issues at a cursor. If GitHub rejects the cursor,
// which may be days old, the next sync starts that list again.
func (s *Syncer) walk(ctx context.Context, at ghclient.Cursor, phase string, advance func(*state, ghclient.IssuePage), restart func(*state)) error {
	asked := time.Now()
	page, err := s.Client.ListIssues(ctx, at, "")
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
		},
		func(now *state) { now.Closed, now.ClosedDone = ghclient.ClosedIssues, 0 })
}

// walkComments reads a page of the whole repository's comments, which goes on
// for as long as it is cheaper than a request an issue. A page costs one, and
// earns the share of each lacking thread that it brings.
func (s *Syncer) walkComments(ctx context.Context, st state) error {
	asked := time.Now()
	comments, page, err := s.Client.ListComments(ctx, st.AllComments, "")
	if err != nil && !tooDeep(err) {
		return err
	}
	var earned float64
	return s.store(ctx, asked, PhaseComments, func(t *txn) error {
		for number, list := range byIssue(comments) {
			var share float64
			err := t.get([]any{&share}, "SELECT ? * 1.0 / max(replies, 1) FROM issues WHERE number = ? AND "+lackingComments, len(list), number)
			if err != nil {
				return err
			}
			earned += share
		}
		return s.putComments(t, comments)
	}, func(now *state) {
		if now.AllComments, now.Credit = page.Next, min(now.Credit+earned-1, maxCredit); now.Credit <= 0 {
			now.AllComments = ""
		}
	})
}

// fetchComments reads all the comments of a few issues, which also finds those that were deleted.
func (s *Syncer) fetchComments(ctx context.Context, numbers []int) error {
	var jobs []func() error
	for _, number := range numbers {
		jobs = append(jobs, func() error {
			asked := time.Now()
			comments, err := s.Client.Comments(ctx, number)
			return s.storeOrRemove(ctx, asked, PhaseComments, number, err, func(t *txn) error {
				return t.setComments(number, s.filterComments(comments))
			})
		})
	}
	return together(jobs...)
}

// storeOrRemove writes what a read of one issue brought, or forgets the issue if the read found it gone.
func (s *Syncer) storeOrRemove(ctx context.Context, asked time.Time, phase string, number int, readErr error, write func(*txn) error) error {
	if ghclient.Gone(readErr) {
		write = func(t *txn) error { return t.remove(number) }
	} else if readErr != nil {
		return readErr
	}
	return s.store(ctx, asked, phase, write, nil)
}
