package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// The most characters that GitHub takes.
const (
	MaxComment = 65536
	MaxTitle   = 256
)

// ErrNoWriteAccess is a 404 in answer to a write, which is how GitHub refuses a token that lacks a scope.
var ErrNoWriteAccess = fmt.Errorf("%w: the token may not write", ErrUnauthorized)

// Hidden reports whether err is a 404, which cannot tell a missing issue from one that the token may not see.
func Hidden(err error) bool { return statusOf(err) == http.StatusNotFound }

// Apply makes one change to an issue, or several that all add a label, or all
// an assignee. It returns the issue, of which at least that attribute is filled
// in. Compare the two: GitHub drops in silence what the token may not set.
func (c *Client) Apply(ctx context.Context, number int, changes ...card.Change) (thread.Issue, error) {
	first := changes[0]
	names := convert(changes, func(each card.Change) string { return cmp.Or(each.To, each.From) })
	switch {
	case first.Attribute == card.Label && first.Adds():
		return c.addLabels(ctx, number, names)
	case first.Attribute == card.Label:
		return c.removeLabel(ctx, number, first.From)
	case first.Attribute == card.Assignee:
		return c.setAssigned(ctx, number, names, first.Adds())
	case first.Attribute == card.Lock:
		return c.setLock(ctx, number, first.To)
	}
	patch, err := c.patchFor(ctx, first)
	if err != nil {
		return thread.Issue{}, err
	}
	var wire rest.Issue
	err = c.write(ctx, http.MethodPatch, issueRequest(number, ""), patch, &wire)
	return wire.Issue(), err
}

// act writes with one of go-github's methods that return nothing.
func (c *Client) act(ctx context.Context, r request, try attempt) error {
	r.method = http.MethodPost // it marks a write; go-github chooses the real one
	return c.paced(ctx, func() error { return c.retry(ctx, r, try) })
}

// addLabels also creates those that the repository lacks. It is a raw call:
// go-github sends a bare list, which GitHub's description no longer has.
func (c *Client) addLabels(ctx context.Context, number int, labels []string) (thread.Issue, error) {
	var all []rest.Named
	err := c.write(ctx, http.MethodPost, issueRequest(number, "/labels"), map[string][]string{"labels": labels}, &all)
	return thread.Issue{Labels: convert(all, labelName)}, err
}

func (c *Client) removeLabel(ctx context.Context, number int, label string) (thread.Issue, error) {
	if label == "" {
		return thread.Issue{}, nil // the bare path would remove them all
	}
	err := c.act(ctx, aboutIssue(number), func(ctx context.Context, owner, name string) (*github.Response, error) {
		return c.api.Issues.RemoveLabelForIssue(ctx, owner, name, number, escape(label))
	})
	if errors.Is(err, ErrNoWriteAccess) { // a label that is off already gets the same answer
		now, readErr := c.Issue(ctx, number)
		if readErr != nil || !now.HasLabel(label) {
			return now, readErr
		}
	}
	return thread.Issue{}, err
}

func (c *Client) setAssigned(ctx context.Context, number int, logins []string, assigned bool) (thread.Issue, error) {
	method := c.api.Issues.RemoveAssignees
	if assigned {
		method = c.api.Issues.AddAssignees
	}
	now, err := change(ctx, c, aboutIssue(number), func(ctx context.Context, owner, name string) (*github.Issue, *github.Response, error) {
		return method(ctx, owner, name, number, logins)
	})
	if err != nil {
		return thread.Issue{}, err
	}
	return thread.Issue{Assignees: convert(now.Assignees, (*github.User).GetLogin)}, nil
}

func (c *Client) setLock(ctx context.Context, number int, reason string) (thread.Issue, error) {
	return thread.Issue{Locked: reason != ""}, c.act(ctx, aboutIssue(number), func(ctx context.Context, owner, name string) (*github.Response, error) {
		if reason == "" {
			return c.api.Issues.Unlock(ctx, owner, name, number)
		}
		return c.api.Issues.Lock(ctx, owner, name, number, &github.LockIssueOptions{LockReason: reason})
	})
}

// issuePatch is the body of a PATCH. go-github's lacks the type and the
// duplicate's id, and cannot send the null that clears a value.
type issuePatch struct {
	Title       string   `json:"title,omitempty"`
	Milestone   **int    `json:"milestone,omitempty"`
	Type        **string `json:"type,omitempty"`
	State       string   `json:"state,omitempty"`
	Reason      string   `json:"state_reason,omitempty"`
	DuplicateOf int64    `json:"duplicate_issue_id,omitempty"` // an id, not a number
}

func (c *Client) patchFor(ctx context.Context, change card.Change) (issuePatch, error) {
	switch {
	case change.Attribute == card.Title:
		return issuePatch{Title: change.To}, nil
	case change.Attribute == card.Type:
		return issuePatch{Type: orNull(change.To)}, nil
	case change.Attribute == card.Milestone:
		number, err := c.milestoneNumber(ctx, change.To)
		return issuePatch{Milestone: orNull(number)}, err
	case change.To == "":
		return issuePatch{State: "open", Reason: "reopened"}, nil
	case change.DuplicateOf != 0:
		original, err := c.Issue(ctx, change.DuplicateOf)
		return issuePatch{State: "closed", Reason: change.To, DuplicateOf: original.ID}, err
	}
	return issuePatch{State: "closed", Reason: change.To}, nil
}

// orNull encodes a zero value as null.
func orNull[T comparable](value T) **T {
	var zero T
	if value == zero {
		return new(*T)
	}
	return new(&value)
}

func (c *Client) milestones(ctx context.Context) ([]*github.Milestone, error) {
	return firstPages(ctx, c, request{}, maxPages, func(ctx context.Context, owner, name string, at *github.ListOptions) ([]*github.Milestone, *github.Response, error) {
		return c.api.Issues.ListMilestones(ctx, owner, name, &github.MilestoneListOptions{State: "all", ListOptions: *at})
	})
}

// milestoneNumber is 0 for no title.
func (c *Client) milestoneNumber(ctx context.Context, title string) (int, error) {
	if title == "" {
		return 0, nil
	}
	all, err := c.milestones(ctx)
	i := slices.IndexFunc(all, func(m *github.Milestone) bool { return strings.EqualFold(m.GetTitle(), title) })
	if err != nil || i < 0 {
		return 0, cmp.Or[error](err, failure(ErrRejected, "%s has no milestone %q", c.Repo(), title))
	}
	return all[i].GetNumber(), nil
}

// Milestones lists the titles of the repository's milestones, the open ones first.
func (c *Client) Milestones(ctx context.Context) ([]string, error) {
	all, err := c.milestones(ctx)
	slices.SortStableFunc(all, func(a, b *github.Milestone) int { return cmp.Compare(b.GetState(), a.GetState()) })
	return convert(all, (*github.Milestone).GetTitle), err
}

// IssueTypes lists the types that the repository's issues can have.
func (c *Client) IssueTypes(ctx context.Context) ([]string, error) {
	type issueType struct {
		Name    string
		Enabled *bool `json:"is_enabled"`
	}
	var types []issueType
	err := c.get(ctx, request{path: "/issue-types"}, &types)
	types = slices.DeleteFunc(types, func(t issueType) bool { return t.Enabled != nil && !*t.Enabled })
	return convert(types, func(t issueType) string { return t.Name }), err
}

// Comment posts a comment, at most once. After ErrUnclear, read the thread before trying again.
func (c *Client) Comment(ctx context.Context, number int, body string) (thread.Comment, error) {
	n := utf8.RuneCountInString(body)
	if n > MaxComment {
		return thread.Comment{}, failure(ErrRejected, "the comment has %d characters and GitHub takes %d: shorten it", n, MaxComment)
	}
	var wire rest.Comment
	if err := c.write(ctx, http.MethodPost, issueRequest(number, "/comments"), github.IssueComment{Body: &body}, &wire); err != nil {
		return thread.Comment{}, err
	}
	comment := wire.Comment()
	comment.Issue = number
	return comment, nil
}

// DeleteComment deletes a comment, if it is still there.
func (c *Client) DeleteComment(ctx context.Context, id int64) error {
	err := c.act(ctx, request{}, func(ctx context.Context, owner, name string) (*github.Response, error) {
		return c.api.Issues.DeleteComment(ctx, owner, name, id)
	})
	if !errors.Is(err, ErrNoWriteAccess) {
		return err
	}
	// One that is gone already gets the same answer.
	_, readErr := read(ctx, c, request{}, func(ctx context.Context, owner, name string) (*github.IssueComment, *github.Response, error) {
		return c.api.Issues.GetComment(ctx, owner, name, id)
	})
	return absentIsFine(cmp.Or(readErr, err))
}

func absentIsFine(err error) error {
	if Hidden(err) {
		return nil
	}
	return err
}
