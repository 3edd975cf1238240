package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// ErrTimeline reports a fetch that failed only for the issue's timeline.
var ErrTimeline = errors.New("the issue's timeline could not be read")

// identityLife is how long one process believes that a name is still the same repository's.
const identityLife = time.Minute

// Fetch reads one thread from GitHub, with its timeline if that is asked for,
// and stores it. It returns the text unfiltered. A failure to store it goes to
// OnProblem: a cache that cannot be written must not stand in an approval's way.
func (s *Syncer) Fetch(ctx context.Context, number int, withTimeline bool) (thread.Thread, error) {
	held, _, _ := s.mirror.Thread(ctx, number) // zero if it is not held
	var (
		asked    = time.Now()
		group    errgroup.Group
		timeline ghclient.Timeline
	)
	confirm := func() error { return s.refreshRepo(ctx, identityLife) }
	if held.ID == 0 { // else the issue's own id will show whether this is the same repository
		group.Go(confirm)
	}
	if withTimeline {
		group.Go(func() (err error) {
			timeline, err = s.timeline(ctx, number)
			if err != nil {
				return fmt.Errorf("%w: %w", ErrTimeline, err)
			}
			return nil
		})
	}
	th, err := s.client.Thread(ctx, number)
	besideErr := group.Wait()
	if held.ID != 0 && (err == nil && th.ID != held.ID || ghclient.Gone(err)) {
		besideErr = confirm()
	}
	_, cacheOnly := errors.AsType[*cacheError](besideErr)
	if cacheOnly || errors.Is(besideErr, ErrRebuilt) {
		besideErr = nil
	}
	if ghclient.Hidden(err) && errors.Is(besideErr, ghclient.ErrNoRepo) {
		err = besideErr
	}
	if ghclient.Gone(err) && !ghclient.Hidden(err) { // a 404 may be the token's fault; a sync settles that
		s.problem(s.mirror.update(ctx, func(t *txn) error { return t.remove(number) }))
	}
	err = cmp.Or(err, besideErr)
	if err != nil {
		return thread.Thread{}, err
	}

	th.Events = timeline.Events
	s.problem(s.store(ctx, asked, "", func(t *txn) error {
		if err := s.putThread(t, th, timeline); err != nil {
			return err
		}
		stored, _, err := t.thread(number)
		th.Events, th.Pulls, th.NewAuthor = stored.Events, stored.Pulls, stored.NewAuthor
		return err
	}, nil))
	return th, nil
}

func (s *Syncer) problem(err error) {
	if err != nil && s.OnProblem != nil {
		s.OnProblem(err)
	}
}

func (s *Syncer) putThread(t *txn, th thread.Thread, timeline ghclient.Timeline) error {
	current, err := t.putIssue(filtered(s, th.Issue)[0])
	if err != nil || !current {
		return err
	}
	return cmp.Or(
		t.setComments(th.Number, filtered(s, th.AllComments()...)),
		s.putTimeline(t, th.Number, timeline),
		t.noticeLabels(th.Issue),
	)
}

// timeline reads an issue's timeline. One that the token or the server does not offer is left unread.
func (s *Syncer) timeline(ctx context.Context, number int) (ghclient.Timeline, error) {
	timeline, err := s.client.Timeline(ctx, number)
	if ghclient.Gone(err) || errors.Is(err, ghclient.ErrForbidden) || errors.Is(err, ghclient.ErrRejected) {
		return ghclient.Timeline{}, nil
	}
	return timeline, err
}

func (s *Syncer) putTimeline(t *txn, number int, timeline ghclient.Timeline) error {
	if timeline.Events == nil {
		return nil
	}
	return cmp.Or(
		t.putPulls(filtered(s, timeline.Pulls...)),
		t.setEvents(number, filtered(s, timeline.Events...)),
		t.exec("UPDATE timelines SET read_for = (SELECT updated_at FROM issues WHERE number = ?1) WHERE number = ?1", number),
	)
}

// FetchTimeline reads and stores the timeline of an issue that is held, unless
// the issue has not changed since that was last done.
func (s *Syncer) FetchTimeline(ctx context.Context, number int) error {
	var due bool
	err := s.mirror.view(ctx, func(t *txn) error {
		return t.get([]any{&due}, "SELECT read_for IS NOT updated_at FROM issues LEFT JOIN timelines USING (number) WHERE number = ?", number)
	})
	if err != nil || !due {
		return err
	}
	asked := time.Now()
	timeline, err := s.timeline(ctx, number)
	if err != nil {
		return err
	}
	return s.store(ctx, asked, "", func(t *txn) error { return s.putTimeline(t, number, timeline) }, nil)
}

// FetchReverts stores the pull requests that name an issue's merged fixes. A revert
// changes nothing on the issue, so only the fix's own timeline shows it.
func (s *Syncer) FetchReverts(ctx context.Context, number int) error {
	held, _, _ := s.mirror.Thread(ctx, number) // zero if it is not held
	for _, fix := range held.Pulls {
		if !fix.Merged() || !fix.Fixes(number) {
			continue
		}
		asked := time.Now()
		timeline, err := s.timeline(ctx, fix.Number)
		if err != nil {
			return err
		}
		s.problem(s.store(ctx, asked, "", func(t *txn) error { return t.putPulls(filtered(s, timeline.Pulls...)) }, nil))
	}
	return nil
}

// PutFound stores issues that a search found. It skips those of which the mirror has a newer copy.
func (s *Syncer) PutFound(ctx context.Context, issues []thread.Issue) error {
	return s.mirror.update(ctx, func(t *txn) error { return t.putIssues(filtered(s, issues...)) })
}
