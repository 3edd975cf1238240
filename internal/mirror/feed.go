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

const (
	// overlap allows for GitHub's one-second timestamps, and for changes that it shows late.
	overlap = time.Minute
	day     = 24 * time.Hour
)

// feed follows a list that has the latest change first. Any change alters its
// first page, so that page's ETag speaks for the whole list. All times are GitHub's.
type feed struct {
	ETag string
	Mark time.Time // the latest change seen
	// Gap is where to go on when more changed than one page holds, as far back as Until.
	Gap   ghclient.Cursor
	Until time.Time
}

// took records a first page. A new gap swallows an old one, which lies behind it.
func (f *feed) took(page ghclient.Page, newest, oldest time.Time) {
	since := f.Mark.Add(-overlap)
	if page.Next != "" && !oldest.Before(since) {
		if f.Gap == "" {
			f.Until = since
		}
		f.Gap = page.Next
	}
	f.ETag = page.ETag
	if newest.After(f.Mark) {
		f.Mark = newest
	}
}

// filled records the page of the gap at a cursor.
func (f *feed) filled(at, next ghclient.Cursor, oldest time.Time) {
	if f.Gap != at {
		return // a refresh has opened a new gap meanwhile
	}
	f.Gap = next
	if oldest.Before(f.Until) {
		f.Gap = ""
	}
}

// poll reads both feeds side by side, but stores the issues first, since a comment needs its issue.
func (s *Syncer) poll(ctx context.Context, st state, sc Scope) (ghclient.IssuePage, error) {
	var group errgroup.Group
	stored := make(chan struct{})
	group.Go(func() error { return s.pollComments(ctx, st, sc, func() { <-stored }) })
	page, err := s.pollIssues(ctx, st)
	close(stored)
	return page, cmp.Or(err, group.Wait())
}

func (s *Syncer) pollIssues(ctx context.Context, st state) (ghclient.IssuePage, error) {
	asked := time.Now()
	page, err := s.client.ListIssues(ctx, ghclient.AllIssues, st.Issues.ETag)
	if err != nil || page.Unchanged {
		return page, err
	}
	return page, s.store(ctx, asked, PhaseChanges, func(t *txn) error {
		return cmp.Or(s.putPage(t, page), t.noticeLabels(page.Issues...))
	}, func(now *state) {
		now.Issues.took(page.Page, page.Newest, page.Oldest)
		now.Recount, now.Events.Due = true, true
	})
}

// commentFeed has a bound, because the unbounded list is too slow on a large
// repository. It moves once a day, so that the ETag stays good in between.
func commentFeed(f feed) ghclient.Cursor {
	return ghclient.CommentsSince(f.Mark.Add(-overlap).Truncate(day))
}

// pollComments finds new and edited comments, and calls ready before it stores any.
func (s *Syncer) pollComments(ctx context.Context, st state, sc Scope, ready func()) error {
	for at := ghclient.Cursor(""); at != commentFeed(st.Comments); { // again if the bound has moved, for its ETag
		at = commentFeed(st.Comments)
		asked := time.Now()
		comments, page, err := s.client.ListComments(ctx, at, st.Comments.ETag)
		ready()
		if tooDeep(err) {
			now, _, _ := s.progress(ctx)
			if now.Issues.Mark.Sub(st.Comments.Mark) > day {
				return s.skipComments(ctx, st.Comments.Mark)
			}
			// Over a short stretch it may pass, and skipping would lose edits. Meanwhile
			// each issue's count still shows a new comment.
			return nil
		}
		if err != nil || page.Unchanged {
			return err
		}
		newest, oldest := span(comments)
		err = s.store(ctx, asked, PhaseChanges, func(t *txn) error { return s.putComments(t, comments) }, func(now *state) {
			now.Comments.took(page, newest, oldest)
			if at != commentFeed(now.Comments) {
				now.Comments.ETag = ""
			}
			st = *now
		})
		if err != nil || sc.quick {
			return err
		}
	}
	return nil
}

func span(comments []thread.Comment) (newest, oldest time.Time) {
	if len(comments) == 0 {
		return newest, oldest
	}
	return comments[0].UpdatedAt, comments[len(comments)-1].UpdatedAt
}

// tooDeep recognises GitHub's ways of refusing to list far back.
func tooDeep(err error) bool {
	return errors.Is(err, ghclient.ErrRejected) || errors.Is(err, ghclient.ErrServer)
}

// skipComments gives up on the feed's past. The threads active since then are read one by one instead.
func (s *Syncer) skipComments(ctx context.Context, since time.Time) error {
	return s.store(ctx, time.Now(), "", func(t *txn) error {
		return t.exec("UPDATE issues SET doubted = 1 WHERE held > 0 AND updated_at >= ?", since.UnixMicro())
	}, func(now *state) { now.Comments = feed{Mark: now.Issues.Mark} })
}

func (s *Syncer) fillIssueGap(ctx context.Context, st state) error {
	return s.walk(ctx, st.Issues.Gap, PhaseChanges,
		func(now *state, page ghclient.IssuePage) { now.Issues.filled(st.Issues.Gap, page.Next, page.Oldest) },
		func(now *state) { now.Issues.Gap = ghclient.AllIssues })
}

func (s *Syncer) fillCommentGap(ctx context.Context, st state) error {
	asked := time.Now()
	comments, page, err := s.client.ListComments(ctx, st.Comments.Gap, "")
	if tooDeep(err) {
		return s.skipComments(ctx, st.Comments.Until)
	}
	if err != nil {
		return err
	}
	_, oldest := span(comments)
	return s.store(ctx, asked, PhaseChanges, func(t *txn) error { return s.putComments(t, comments) },
		func(now *state) { now.Comments.filled(st.Comments.Gap, page.Next, oldest) })
}
