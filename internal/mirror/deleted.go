package mirror

import (
	"context"
	"slices"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// No list shows that an issue was deleted or transferred. There are two signs:
// it is missing from a stretch of the feed where it belongs, or GitHub counts
// fewer open issues than we do. Either way, only a read of the issue decides.

// relisting lists the open issues again, to find those that are no longer there.
type relisting struct {
	At     ghclient.Cursor
	Unseen []int // open in the mirror, and not listed so far
}

func (w relisting) running() bool { return w.At != "" || len(w.Unseen) > 0 }

// noticeMissing checks a few issues that the feed's first page should have had.
// If there are more, the count finds the open ones.
func (s *Syncer) noticeMissing(ctx context.Context, page ghclient.IssuePage) error {
	const most = 10
	from := page.Oldest
	if page.Next == "" {
		from = time.Time{}
	}
	var held []int
	err := s.mirror.view(ctx, func(t *txn) (err error) {
		held, err = t.numbers("SELECT number FROM issues WHERE closed IN (0, 1) AND updated_at > ?", from.UnixMicro())
		return err
	})
	if err != nil {
		return err
	}
	missing := unlisted(held, page)
	for _, number := range missing[:min(len(missing), most)] {
		if _, err := s.check(ctx, number); err != nil {
			return err
		}
	}
	return nil
}

func unlisted(numbers []int, page ghclient.IssuePage) []int {
	return slices.DeleteFunc(numbers, func(n int) bool {
		return slices.ContainsFunc(page.Issues, func(i thread.Issue) bool { return i.Number == n })
	})
}

// check reads an issue that a list lacked, and forgets it if that finds it gone too.
func (s *Syncer) check(ctx context.Context, number int) (held bool, err error) {
	asked := time.Now()
	issue, err := s.client.Issue(ctx, number)
	if ghclient.Gone(err) {
		return false, s.store(ctx, asked, PhaseChanges, func(t *txn) error { return t.remove(number) }, nil)
	}
	if err != nil {
		return false, err
	}
	return true, s.store(ctx, asked, PhaseChanges, func(t *txn) error { return t.putIssues(filtered(s, issue)) }, nil)
}

// surplus is how many more issues and pull requests are open here than on
// GitHub, by a count of GitHub's that is no older than maxAge.
func (s *Syncer) surplus(ctx context.Context, maxAge time.Duration) (n int, st state, err error) {
	if err := s.refreshRepo(ctx, maxAge); err != nil {
		return 0, st, err
	}
	err = s.mirror.view(ctx, func(t *txn) (err error) {
		st, err = load[state](t, stateKey)
		if err != nil {
			return err
		}
		return t.get([]any{&n}, "SELECT (SELECT count(*) FROM issues WHERE closed = 0) + (SELECT count(*) FROM open_pulls) - ?", st.OpenCount)
	})
	return n, st, err
}

// recount starts a relisting if the counts differ, and no change in between explains it.
func (s *Syncer) recount(ctx context.Context, _ state) error {
	surplus, st, err := s.surplus(ctx, identityLife)
	if err == nil && surplus != st.Uncounted {
		surplus, st, err = s.surplus(ctx, 0)
	}
	if err != nil {
		return err
	}
	if surplus == st.Uncounted {
		return s.store(ctx, time.Now(), "", nil, func(now *state) { now.Recount = false })
	}
	if page, err := s.pollIssues(ctx, st); err != nil || !page.Unchanged && page.Newest.After(st.Issues.Mark) {
		return err // and count again
	}
	var open []int
	return s.store(ctx, time.Now(), "", func(t *txn) (err error) {
		open, err = t.numbers("SELECT number FROM issues WHERE closed = 0")
		if err != nil {
			return err
		}
		return t.exec("DELETE FROM open_pulls")
	}, func(now *state) { now.Recount, now.Relisting = false, relisting{ghclient.OpenIssues, open} })
}

// relist takes one step: a page of the list, and after the last, one issue that it lacked.
func (s *Syncer) relist(ctx context.Context, st state) error {
	left, err := s.relistOnce(ctx, st.Relisting)
	if err != nil || left.running() {
		return err
	}
	// Whatever difference is left is GitHub's own, such as spam that it counts but hides.
	surplus, _, err := s.surplus(ctx, 0)
	if err != nil {
		return err
	}
	return s.store(ctx, time.Now(), "", nil, func(now *state) { now.Uncounted, now.Recount = surplus, false })
}

func (s *Syncer) relistOnce(ctx context.Context, w relisting) (left relisting, err error) {
	if w.At != "" {
		err := s.walk(ctx, w.At, PhaseChanges,
			func(now *state, page ghclient.IssuePage) {
				left = relisting{page.Next, unlisted(now.Relisting.Unseen, page)}
				now.Relisting = left
			},
			func(now *state) { now.Relisting.At = ghclient.OpenIssues })
		return left, err
	}
	if _, err := s.check(ctx, w.Unseen[0]); err != nil {
		return w, err
	}
	w.Unseen = w.Unseen[1:]
	return w, s.store(ctx, time.Now(), "", nil, func(now *state) { now.Relisting = w })
}
