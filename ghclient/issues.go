package ghclient

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// The calls in this file are raw: go-github v66 has no cursor for these lists, and
// drops an issue's type, a comment's being hidden and a pull request's merge time.

// Thread reads an issue and all its comments, side by side.
func (c *Client) Thread(ctx context.Context, number int) (thread.Thread, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		issue            thread.Issue
		comments         []thread.Comment
		err, commentsErr error
		wg               sync.WaitGroup
	)
	wg.Go(func() { comments, commentsErr = c.Comments(ctx, number) })
	issue, err = c.Issue(ctx, number)
	if err != nil {
		cancel()
	}
	wg.Wait()
	if err := cmp.Or(err, commentsErr); err != nil {
		return thread.Thread{}, err
	}
	return thread.New(issue, comments), nil
}

// Issue reads an issue without its comments.
func (c *Client) Issue(ctx context.Context, number int) (thread.Issue, error) {
	var wire rest.Issue
	err := c.get(ctx, issueRequest(number, ""), &wire)
	switch {
	case err != nil:
		return thread.Issue{}, err
	case wire.PullRequest != nil:
		return thread.Issue{}, failure(thread.ErrNotFound, "#%d is a pull request, not an issue", number)
	case wire.Number != number: // a proxy followed the redirect for us
		return thread.Issue{}, c.refusal(issueRequest(number, ""), http.StatusMovedPermanently, nil)
	}
	return wire.Issue(), nil
}

// Comments reads all of an issue's comments, in order of id.
func (c *Client) Comments(ctx context.Context, number int) ([]thread.Comment, error) {
	wire, err := wholeList[rest.Comment](ctx, c, issueRequest(number, "/comments"))
	comments := convert(wire, func(w rest.Comment) thread.Comment {
		comment := w.Comment()
		comment.Issue = number
		return comment
	})
	slices.SortFunc(comments, func(a, b thread.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(comments, func(a, b thread.Comment) bool { return a.ID == b.ID }), err
}

// Timeline is what was done to an issue, apart from its comments.
type Timeline struct {
	Events []thread.Event // not nil once read
	Pulls  []thread.Pull  // those of this repository that refer to the issue
}

// Timeline reads an issue's timeline.
func (c *Client) Timeline(ctx context.Context, number int) (Timeline, error) {
	wire, err := wholeList[rest.Event](ctx, c, issueRequest(number, "/timeline"))
	if err != nil {
		return Timeline{}, err
	}
	timeline := Timeline{Events: append([]thread.Event{}, rest.Events(wire, c.Repo())...)}
	for _, w := range wire {
		if w.Source != nil && w.Source.Issue.PullRequest != nil && w.Source.Issue.In(c.Repo()) {
			timeline.Pulls = append(timeline.Pulls, w.Source.Issue.Pull())
		}
	}
	return timeline, nil
}

// EventPage is a page of the repository's events.
type EventPage struct {
	Page
	Events         map[int][]thread.Event // by issue or pull request
	Newest, Oldest time.Time
}

// ListEvents reads the page at a cursor.
func (c *Client) ListEvents(ctx context.Context, at Cursor) (EventPage, error) {
	wire, p, err := page[rest.Event](ctx, c, request{path: string(at), deep: true})
	result := EventPage{Page: p, Events: map[int][]thread.Event{}}
	for _, w := range slices.Backward(wire) {
		result.Events[w.Issue.Number] = append(result.Events[w.Issue.Number], rest.Events([]rest.Event{w}, c.Repo())...)
	}
	if len(wire) > 0 {
		result.Newest, result.Oldest = wire[0].CreatedAt, wire[len(wire)-1].CreatedAt
	}
	return result, err
}

// IssuePage is a page of issues. GitHub mixes pull requests into these lists.
type IssuePage struct {
	Page
	Issues         []thread.Issue
	Pulls          []thread.Pull
	Newest, Oldest time.Time // the range of their UpdatedAt
}

// ListIssues reads the page at a cursor. An etag, if given, is that of an earlier answer.
func (c *Client) ListIssues(ctx context.Context, at Cursor, etag string) (IssuePage, error) {
	wire, p, err := page[rest.Issue](ctx, c, request{path: string(at), etag: etag})
	result := IssuePage{Page: p}
	for _, w := range wire {
		if w.PullRequest != nil {
			result.Pulls = append(result.Pulls, w.Pull())
		} else {
			result.Issues = append(result.Issues, w.Issue())
		}
	}
	if len(wire) > 0 {
		result.Newest, result.Oldest = wire[0].UpdatedAt, wire[len(wire)-1].UpdatedAt
	}
	return result, err
}

// ListComments reads the page at a cursor. An etag, if given, is that of an earlier answer.
func (c *Client) ListComments(ctx context.Context, at Cursor, etag string) ([]thread.Comment, Page, error) {
	wire, p, err := page[rest.Comment](ctx, c, request{path: string(at), etag: etag, deep: true})
	return convert(wire, rest.Comment.Comment), p, err
}

func convert[From, To any](items []From, one func(From) To) (all []To) {
	for _, item := range items {
		all = append(all, one(item))
	}
	return all
}

func labelName(label rest.Named) string { return label.Name }
