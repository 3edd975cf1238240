package mirror

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// The phases that a sync reports.
const (
	PhaseChanges  = "changes"
	PhaseOpen     = "open issues"
	PhaseComments = "comments"
	PhaseClosed   = "closed issues"
	// PhasePaused is the last report of a sync that stopped to save quota. The next one resumes.
	PhasePaused = "paused to save quota"
)

// Progress is how far a phase has come. Total is an estimate, and 0 if there is none.
type Progress struct {
	Phase       string
	Done, Total int
}

// Syncer brings a mirror up to date with GitHub. All its state is in the
// mirror, so any call may be interrupted, and any number may run at once.
type Syncer struct {
	Mirror *Mirror
	Client *ghclient.Client
	// Paths are the repository's files and folders to keep in Facts.Files.
	Paths []string
	// Filter, if set, is applied to titles and bodies before they are stored.
	Filter func(string) string
	// OnProgress, if set, is called after each stored page, from any goroutine.
	OnProgress func(Progress)
}

// state is how far syncing has come. It is written with the page that it describes.
type state struct {
	Started          bool // the feeds' marks are set, and the walks below have begun
	Issues, Comments feed

	// The walks of the backfill. An empty cursor is one that has ended.
	Open, Closed, AllComments ghclient.Cursor
	ClosedDone                int     // issues that Closed has passed
	Credit                    float64 // requests that AllComments may yet spend in vain

	Recount   bool // compare the number of open issues with GitHub's
	OpenCount int  // GitHub's
	Uncounted int  // by how many ours was greater just after the last sweep
	Sweep     sweep

	RepoETag string
	Head     ghclient.Head
	Objects  map[string]string // of Facts.Files
	Paths    int               // how many Facts.Files was fetched for
	Identity string            // of the token that the facts were read with
	FactsAt  time.Time
	NoPeople bool // the facts were read without Assignable
}

// Sync fetches what changed, then whatever the mirror lacks: open issues, their
// comments, closed issues. If it stops to save quota it reports PhasePaused and returns nil.
func (s *Syncer) Sync(ctx context.Context) error {
	return s.run(ctx, scope{steps: all, people: true, comments: all, closed: true})
}

// Open is Sync as far as the open issues, and the latest few hundred comments
// that they lack. On a warm mirror that is what changed.
func (s *Syncer) Open(ctx context.Context) error {
	return s.run(ctx, scope{steps: all, people: true, comments: 3})
}

// Threads is Sync as far as the open issues' comments.
func (s *Syncer) Threads(ctx context.Context) error {
	return s.run(ctx, scope{steps: all, people: true, comments: all})
}

// Recent fetches what changed lately, and stops after about that many pages of issues.
func (s *Syncer) Recent(ctx context.Context, pages int) error {
	return s.run(ctx, scope{steps: pages - 1, closed: true, brief: true})
}

const all = math.MaxInt

// scope is how far one call goes.
type scope struct {
	steps    int  // of backfill
	comments int  // of those steps, for the comments of open issues
	people   bool // Facts.Assignable
	closed   bool
	brief    bool // do not look for deleted issues
}

func (s *Syncer) run(ctx context.Context, sc scope) error {
	return s.again(ctx, func() error {
		if err := s.refresh(ctx, sc); err != nil {
			return err
		}
		return s.backfill(ctx, sc)
	})
}

// again repeats a job that found the cache damaged, and so now has an empty one.
func (s *Syncer) again(ctx context.Context, job func() error) error {
	if err := job(); !errors.Is(err, ErrRebuilt) {
		return err
	}
	// Some facts may have gone with the old file after their date was put in the new one.
	if err := s.store(ctx, time.Now(), "", nil, func(now *state) { now.FactsAt = time.Time{} }); err != nil {
		return err
	}
	return job()
}

// refresh asks what is new: about issues, about comments and about the code,
// side by side. When nothing is, that is three answers of "not modified".
func (s *Syncer) refresh(ctx context.Context, sc scope) error {
	st, err := s.state(ctx)
	if err != nil {
		return err
	}
	stale := st.Identity != s.Client.TokenID() || time.Since(st.FactsAt).Abs() > factsLife || st.NoPeople && sc.people
	facts := func() error {
		if stale {
			return s.refreshFacts(ctx, sc.people)
		}
		return s.pollCode(ctx, st)
	}
	news := func() error { return s.start(ctx, sc) }
	if st.Started {
		news = func() error { return s.poll(ctx, st, sc) }
	}
	if err := together(facts, news); err != nil {
		return err
	}
	return s.Mirror.update(ctx, func(t *txn) error {
		return edit(t, factsKey, func(f *Facts) { f.SyncedAt = t.readAt.UTC() })
	})
}

// start fills an empty mirror with the first page of open issues, and notes
// where the feeds stand, so that nothing that changes from now on is missed.
func (s *Syncer) start(ctx context.Context, sc scope) error {
	var open, latest ghclient.IssuePage
	asked := time.Now()
	err := together(func() (err error) {
		if open, err = s.Client.ListIssues(ctx, ghclient.OpenIssues, ""); err != nil {
			return err
		}
		return s.store(ctx, asked, PhaseOpen, func(t *txn) error { return s.putPage(t, open) }, nil)
	}, func() (err error) {
		latest, err = s.Client.ListIssues(ctx, ghclient.AllIssues, "")
		return err
	})
	if err != nil {
		return err
	}
	var st state
	err = s.store(ctx, asked, "", func(t *txn) error { return s.putPage(t, latest) }, func(now *state) {
		if !now.Started { // else another process was first
			now.Started, now.Open, now.AllComments, now.Credit = true, open.Next, ghclient.AllComments, maxCredit
			if latest.Next != "" {
				now.Closed = ghclient.ClosedIssues
			}
			now.Issues, now.Comments = feed{ETag: latest.ETag, Mark: latest.Newest}, feed{Mark: latest.Newest}
		}
		st = *now
	})
	if err != nil || sc.comments < all {
		return err
	}
	return s.pollComments(ctx, st, func() {}) // for its ETag, which makes the next refresh free
}

func (s *Syncer) state(ctx context.Context) (st state, err error) {
	err = s.Mirror.view(ctx, func(t *txn) (err error) {
		st, err = load[state](t, stateKey)
		return err
	})
	return st, err
}

// store writes what was asked of GitHub at some time together with the advance
// that it makes, and reports the phase. Any of the last three may be zero.
func (s *Syncer) store(ctx context.Context, asked time.Time, phase string, write func(*txn) error, advance func(*state)) error {
	progress := Progress{Phase: phase}
	err := s.Mirror.update(ctx, func(t *txn) error {
		t.readAt = asked
		if write != nil {
			if err := write(t); err != nil {
				return err
			}
		}
		var st state
		err := edit(t, stateKey, func(now *state) {
			if advance != nil {
				advance(now)
			}
			st = *now
		})
		if err != nil {
			return err
		}
		return cmp.Or(t.measure(&progress, st), edit(t, factsKey, func(f *Facts) {
			f.AllOpen = st.Started && st.Open == "" && st.Issues.Gap == ""
			f.Complete = f.AllOpen && st.Closed == ""
		}))
	})
	if err == nil && phase != "" {
		s.report(progress)
	}
	return err
}

func (s *Syncer) report(p Progress) {
	if s.OnProgress != nil {
		s.OnProgress(p)
	}
}

// measure fills in the numbers of a phase.
func (t *txn) measure(p *Progress, st state) error {
	counts := []any{&p.Done, &p.Total}
	switch p.Phase {
	case PhaseOpen:
		return t.get(counts, `SELECT count(*), iif(?1, max(count(*), ?1 - (SELECT count(*) FROM open_pulls)), 0)
			FROM issues WHERE closed = 0`, st.OpenCount)
	case PhaseComments:
		return t.get(counts, `SELECT max(0, count(*) - (SELECT count(*) FROM issues WHERE `+lackingComments+`)), count(*)
			FROM issues WHERE closed = 0`)
	case PhaseClosed:
		p.Done = st.ClosedDone // counting rows after each page would take quadratic time
	}
	return nil
}

// putPage stores a page of issues, and keeps track of which pull requests are open.
func (s *Syncer) putPage(t *txn, page ghclient.IssuePage) error {
	for _, pull := range page.Pulls {
		query := "INSERT OR IGNORE INTO open_pulls VALUES (?)"
		if pull.Closed {
			query = "DELETE FROM open_pulls WHERE number = ?"
		}
		if err := t.exec(query, pull.Number); err != nil {
			return err
		}
	}
	for _, issue := range page.Issues {
		if _, err := t.putIssue(s.filterIssue(issue)); err != nil {
			return err
		}
	}
	return t.putPulls(s.filterPulls(page.Pulls))
}

func (s *Syncer) filterPulls(pulls []thread.Pull) []thread.Pull {
	if s.Filter != nil {
		pulls = slices.Clone(pulls)
		for i, p := range pulls {
			pulls[i].Title, pulls[i].Body = s.Filter(p.Title), s.Filter(p.Body)
		}
	}
	return pulls
}

func (s *Syncer) putComments(t *txn, comments []thread.Comment) error {
	for number, list := range byIssue(s.filterComments(comments)) {
		if err := t.addComments(number, list, false); err != nil {
			return err
		}
	}
	return nil
}

func (s *Syncer) filterIssue(issue thread.Issue) thread.Issue {
	if s.Filter != nil {
		issue.Title, issue.Body = s.Filter(issue.Title), s.Filter(issue.Body)
	}
	return issue
}

func (s *Syncer) filterComments(comments []thread.Comment) []thread.Comment {
	if s.Filter != nil {
		comments = slices.Clone(comments)
		for i := range comments {
			comments[i].Body = s.Filter(comments[i].Body)
		}
	}
	return comments
}

// together runs jobs side by side, each to its end, and returns the first one's error that has one.
func together(jobs ...func() error) error {
	errs := make([]error, len(jobs))
	var wg sync.WaitGroup
	for i, job := range jobs {
		wg.Go(func() { errs[i] = job() })
	}
	wg.Wait()
	return cmp.Or(errs...)
}
