package mirror

import (
	"cmp"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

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
	Changed     bool // what was just stored differs from what was held
}

// SyncOptions say what a Syncer stores, and whom it tells. All may be zero.
type SyncOptions struct {
	// Paths are the repository's files and folders to keep in Facts.Files.
	Paths []string
	// InheritedPaths returns those of the owner's ".github" repository to keep in Facts.Inherited.
	InheritedPaths func(Facts) []string
	// Filter is applied to titles and bodies before they are stored.
	Filter func(string) string
	// OnProgress is called after each stored page, from any goroutine.
	OnProgress func(Progress)
	// OnRefreshed is called when a sync knows what has changed, before its long backfill.
	OnRefreshed func(context.Context) error
	// OnProblem is told of a failure to store that did not stop the caller.
	OnProblem func(error)
}

// Syncer brings a mirror up to date with GitHub. Its progress is kept in the
// mirror, so any call may be interrupted, and any number may run at once.
type Syncer struct {
	SyncOptions
	mirror *Mirror
	client *ghclient.Client
	// repoTurn is taken while the repository's record is read. It holds when that was last done.
	repoTurn chan time.Time
}

// NewSyncer returns a syncer of a client's repository into a mirror.
func NewSyncer(m *Mirror, client *ghclient.Client, options SyncOptions) *Syncer {
	s := &Syncer{SyncOptions: options, mirror: m, client: client, repoTurn: make(chan time.Time, 1)}
	s.repoTurn <- time.Time{}
	return s
}

// state is how far syncing has come. It is written with the page that it describes.
type state struct {
	Started          bool // the feeds' marks are set, and the walks below have begun
	Issues, Comments feed

	// The walks of the backfill. An empty cursor is one that has ended.
	Open, Closed ghclient.Cursor
	ClosedDone   int // issues that Closed has passed
	Walk         commentWalk
	Events       eventWalk

	Recount   bool // compare the number of open issues with GitHub's
	OpenCount int  // GitHub's
	Uncounted int  // by how many ours was greater just after the last relisting
	Relisting relisting

	RepoETag  string
	Head      ghclient.Head
	Objects   map[string]string // of Facts.Files
	Paths     int               // how many Facts.Files was fetched for
	TokenID   string            // of the token that the facts were read with
	FactsAt   time.Time
	NoPickers bool // the facts were read without those of Scope.pickers
	NewLabel  bool // an issue has a label that Facts.Labels lacks

	InheritedAt    time.Time
	InheritedPaths []string // that Facts.Inherited was fetched for
}

// Sync fetches what changed, then whatever the mirror lacks within the scope, the most
// useful first. If it stops to save quota it reports PhasePaused and returns nil.
func (s *Syncer) Sync(ctx context.Context, scope Scope) error {
	resets := s.mirror.resets.Load()
	err := s.run(ctx, scope)
	if !errors.Is(err, ErrRebuilt) && s.mirror.resets.Load() == resets {
		return err
	}
	// The mirror was emptied meanwhile. Some facts may have gone with it, and their date been stored after.
	if err := s.store(ctx, time.Now(), "", nil, func(now *state) { now.FactsAt, now.InheritedAt = time.Time{}, time.Time{} }); err != nil {
		return err
	}
	return s.run(ctx, scope)
}

func (s *Syncer) run(ctx context.Context, sc Scope) error {
	if sc.factsOnly {
		return s.refreshFacts(ctx, sc.pickers)
	}
	if err := s.refresh(ctx, sc); err != nil {
		return err
	}
	if s.OnRefreshed != nil {
		if err := s.OnRefreshed(ctx); err != nil {
			return err
		}
	}
	return s.backfill(ctx, sc)
}

// Identify finds out which repository has the name now, unless it did so a moment ago.
func (s *Syncer) Identify(ctx context.Context) error { return s.refreshRepo(ctx, identityLife) }

// refresh asks what is new: about issues, about comments and about the code,
// side by side. When nothing is, that is three answers of "not modified".
func (s *Syncer) refresh(ctx context.Context, sc Scope) error {
	st, _, err := s.progress(ctx)
	if err != nil {
		return err
	}
	var (
		group   errgroup.Group
		changed ghclient.IssuePage
		began   = time.Now()
		due     = st.TokenID != s.client.TokenID() || time.Since(st.FactsAt).Abs() > factsLife || st.NoPickers && sc.pickers
	)
	group.Go(func() error {
		if due {
			return s.refreshFacts(ctx, sc.pickers)
		}
		return s.pollCode(ctx, st)
	})
	group.Go(func() (err error) {
		if !st.Started {
			return s.start(ctx, sc)
		}
		changed, err = s.poll(ctx, st, sc)
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := s.followUp(ctx, began); err != nil {
		return err
	}
	if st.Started && !changed.Unchanged && !sc.quick {
		if err := s.noticeMissing(ctx, changed); err != nil {
			return err
		}
	}
	return s.mirror.update(ctx, func(t *txn) error {
		return edit(t, factsKey, func(f *Facts) { f.SyncedAt = t.readAt.UTC() })
	})
}

// followUp reads the facts that a change to the issues has put in doubt. One of
// them is whether the name is still the same repository's.
func (s *Syncer) followUp(ctx context.Context, began time.Time) error {
	st, _, err := s.progress(ctx)
	if err != nil {
		return err
	}
	var group errgroup.Group
	if st.Recount {
		group.Go(func() error { return s.refreshRepo(ctx, time.Since(began)) })
	}
	if st.NewLabel {
		group.Go(func() error { return s.refreshLabels(ctx) })
	}
	return group.Wait()
}

// start fills an empty mirror with the first page of open issues, and notes
// where the feeds stand, so that nothing that changes from now on is missed.
func (s *Syncer) start(ctx context.Context, sc Scope) error {
	var (
		open, latest ghclient.IssuePage
		group        errgroup.Group
		asked        = time.Now()
	)
	group.Go(func() (err error) {
		open, err = s.client.ListIssues(ctx, ghclient.OpenIssues, "")
		if err != nil {
			return err
		}
		return s.store(ctx, asked, PhaseOpen, func(t *txn) error { return s.putPage(t, open) }, nil)
	})
	group.Go(func() (err error) {
		latest, err = s.client.ListIssues(ctx, ghclient.AllIssues, "")
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	var st state
	err := s.store(ctx, asked, "", func(t *txn) error { return s.putPage(t, latest) }, func(now *state) {
		if !now.Started { // else another process was first
			now.Started, now.Open, now.Walk.At, now.Events.Due = true, open.Next, ghclient.AllComments, true
			if latest.Next != "" {
				now.Closed = ghclient.ClosedIssues
			}
			now.Issues, now.Comments = feed{ETag: latest.ETag, Mark: latest.Newest}, feed{Mark: latest.Newest}
		}
		st = *now
	})
	if err != nil || sc.threadSteps < unlimited {
		return err
	}
	return s.pollComments(ctx, st, sc, func() {}) // for its ETag, which makes the next refresh free
}

// progress returns how far syncing has come, and the facts as of then.
func (s *Syncer) progress(ctx context.Context) (st state, facts Facts, err error) {
	err = s.mirror.view(ctx, func(t *txn) (err error) {
		st, err = load[state](t, stateKey)
		if err == nil {
			facts, err = load[Facts](t, factsKey)
		}
		return err
	})
	return st, facts, err
}

// store writes what was asked of GitHub at some time together with the advance
// that it makes, and reports the phase. Any of the last three may be zero.
func (s *Syncer) store(ctx context.Context, asked time.Time, phase string, write func(*txn) error, advance func(*state)) error {
	progress := Progress{Phase: phase}
	err := s.mirror.update(ctx, func(t *txn) error {
		t.readAt = asked
		if write != nil {
			if err := write(t); err != nil {
				return err
			}
		}
		progress.Changed = t.revision != 0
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
			f.NoEvents = !st.Events.Ended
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
		return t.get(counts, `SELECT max(0, count(*) - (SELECT count(*) FROM issues WHERE `+openTier.condition+`)), count(*)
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
	return cmp.Or(t.putIssues(filtered(s, page.Issues...)), t.putPulls(filtered(s, page.Pulls...)))
}

func (s *Syncer) putComments(t *txn, comments []thread.Comment) error {
	for number, list := range byIssue(filtered(s, comments...)) {
		if err := t.addComments(number, list, false); err != nil {
			return err
		}
	}
	return nil
}
