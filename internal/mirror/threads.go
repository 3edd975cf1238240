package mirror

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
)

const (
	// activeFor is how long after its last activity an open issue's comments are always fetched.
	activeFor = 90 * day
	// closedFor is how long the same goes for a closed issue that has had activity since it was closed.
	closedFor = 30 * day
	// precedentFor is how far back closed issues' comments are fetched while the day's budget lasts.
	precedentFor = 365 * day

	// earlyRequests is how many requests for comments come before the closed issues.
	earlyRequests = 50
	// A day's budget for comments that no queue needs is dailyRequests less a
	// request for each page of issues and pull requests, and at least minDailyRequests.
	dailyRequests, minDailyRequests = 500, 100

	// maxCredit is how many pages of the repository's comments may be read in vain in a row.
	maxCredit = 3
	// threadsAtOnce stays under GitHub's 900 reads a minute at its usual latency.
	threadsAtOnce = 3
)

// commentWalk is how far the backfill of comments has come.
type commentWalk struct {
	At     ghclient.Cursor // in the list of all the repository's comments; empty at its end
	Credit float64         // requests that reading that list may yet spend in vain
	Tier   string          // the name of the tier that Credit was earned on
	Spent  int             // requests for comments since Since
	Since  time.Time
}

// spentToday is Spent, unless its day is over.
func (w commentWalk) spentToday() int {
	if time.Since(w.Since).Abs() > day {
		return 0
	}
	return w.Spent
}

func (w *commentWalk) spend(requests int) {
	if w.spentToday() == 0 {
		w.Spent, w.Since = 0, time.Now()
	}
	w.Spent += requests
}

func (w commentWalk) creditFor(tier threadTier) float64 {
	if w.Tier != tier.name {
		return maxCredit
	}
	return w.Credit
}

// threadTier is a set of issues whose comments are about equally useful.
type threadTier struct {
	name      string
	condition string // in SQL
}

// activeTier is what the queues need. Ages count from the repository's latest activity.
func activeTier(latest time.Time) threadTier {
	return threadTier{"active", fmt.Sprintf(
		"NOT whole AND updated_at > %d AND (NOT closed OR updated_at > %d AND (updated_at > closed_at OR held > 0))",
		latest.Add(-activeFor).UnixMicro(), latest.Add(-closedFor).UnixMicro())}
}

var openTier = threadTier{"open", "NOT whole AND NOT closed"}

func precedentTier(latest time.Time) threadTier {
	return threadTier{"precedent", fmt.Sprintf("NOT whole AND updated_at > %d", latest.Add(-precedentFor).UnixMicro())}
}

// optionalTiers returns the tiers after the active one that a sync can afford, most useful first.
func optionalTiers(t *txn, st state, sc Scope) ([]threadTier, error) {
	if sc.allThreads {
		return []threadTier{openTier}, nil
	}
	var listed, open int
	err := t.get([]any{&listed, &open}, `SELECT (SELECT count(*) FROM issues) + (SELECT count(*) FROM pulls),
		(SELECT count(*) FROM issues INDEXED BY issues_lacking_comments WHERE `+openTier.condition+")")
	budget := max(dailyRequests-listed/100, minDailyRequests)
	switch {
	case st.Walk.spentToday() >= budget:
		return nil, err
	case !sc.closed:
		return []threadTier{openTier}, err
	case open <= budget*10: // few enough that the list of all comments may well finish them
		return []threadTier{openTier, precedentTier(st.Issues.Mark)}, err
	}
	return []threadTier{precedentTier(st.Issues.Mark), openTier}, err
}

// threadStep returns the next step for the first of the tiers that lacks comments, if one does.
func (s *Syncer) threadStep(t *txn, st state, tiers ...threadTier) (step, error) {
	for _, tier := range tiers {
		lacking, err := t.numbers("SELECT number FROM issues INDEXED BY issues_lacking_comments WHERE "+tier.condition+
			" ORDER BY updated_at DESC LIMIT ?", maxCredit+threadsAtOnce)
		switch {
		case err != nil:
			return step{}, err
		case len(lacking) > maxCredit && st.Walk.At != "" && st.Walk.creditFor(tier) > 0:
			return step{comments: true, do: func(ctx context.Context, st state) error { return s.walkComments(ctx, st, tier) }}, nil
		case len(lacking) > 0:
			lacking = lacking[:min(len(lacking), threadsAtOnce)]
			return step{comments: true, do: func(ctx context.Context, _ state) error { return s.fetchComments(ctx, lacking) }}, nil
		}
	}
	return step{}, nil
}

// walkComments reads a page of the whole repository's comments, which goes on
// for as long as it is cheaper than a request an issue. A page costs one, and
// earns the share that it brings of each thread in the tier.
func (s *Syncer) walkComments(ctx context.Context, st state, tier threadTier) error {
	asked := time.Now()
	comments, page, err := s.client.ListComments(ctx, st.Walk.At, "")
	if err != nil && !tooDeep(err) {
		return err
	}
	var earned float64
	return s.store(ctx, asked, PhaseComments, func(t *txn) error {
		for number, list := range byIssue(comments) {
			var share float64
			err := t.get([]any{&share}, "SELECT ? * 1.0 / max(replies, 1) FROM issues WHERE number = ? AND "+tier.condition, len(list), number)
			if err != nil {
				return err
			}
			earned += share
		}
		return s.putComments(t, comments)
	}, func(now *state) {
		w := &now.Walk
		w.At, w.Credit, w.Tier = page.Next, min(w.creditFor(tier)+earned-1, maxCredit), tier.name
		w.spend(1)
	})
}

// fetchComments reads all the comments of a few issues, which also finds those that were deleted.
func (s *Syncer) fetchComments(ctx context.Context, numbers []int) error {
	var group errgroup.Group
	for _, number := range numbers {
		group.Go(func() error {
			asked := time.Now()
			comments, err := s.client.Comments(ctx, number)
			if ghclient.Gone(err) {
				if held, err := s.check(ctx, number); err != nil || !held {
					return err
				}
			}
			if err != nil {
				return err
			}
			return s.store(ctx, asked, PhaseComments,
				func(t *txn) error { return t.setComments(number, filtered(s, comments...)) },
				func(now *state) { now.Walk.spend(1 + len(comments)/100) })
		})
	}
	return group.Wait()
}
