package ghclient

import (
	"context"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

// MaxComment is the most characters that GitHub documents for a comment.
const MaxComment = 65536

// AddLabels adds labels and returns all that the issue now has. Compare the two:
// GitHub may drop a label in silence. It also creates any that the repository lacks.
func (c *Client) AddLabels(ctx context.Context, number int, labels []string) (now []string, err error) {
	var all []rest.Named
	err = c.write(ctx, http.MethodPost, issueRequest(number, "/labels"), github.IssueRequest{Labels: &labels}, &all)
	return convert(all, labelName), err
}

// RemoveLabel takes a label off an issue, if it is on it.
func (c *Client) RemoveLabel(ctx context.Context, number int, label string) error {
	if label == "" {
		return nil // the bare path would remove them all
	}
	return absentIsFine(c.write(ctx, http.MethodDelete, issueRequest(number, "/labels/"+escape(label)), nil, nil))
}

// AddAssignees assigns people and returns all who now are. Compare the two:
// GitHub drops in silence anyone whom it will not assign.
func (c *Client) AddAssignees(ctx context.Context, number int, logins []string) (now []string, err error) {
	var issue rest.Issue
	err = c.write(ctx, http.MethodPost, issueRequest(number, "/assignees"), github.IssueRequest{Assignees: &logins}, &issue)
	return convert(issue.Assignees, userLogin), err
}

// RemoveAssignees unassigns people.
func (c *Client) RemoveAssignees(ctx context.Context, number int, logins []string) error {
	return c.write(ctx, http.MethodDelete, issueRequest(number, "/assignees"), github.IssueRequest{Assignees: &logins}, nil)
}

// Comment posts a comment, at most once. After ErrUnclear, read the thread before trying again.
func (c *Client) Comment(ctx context.Context, number int, body string) (thread.Comment, error) {
	if n := utf8.RuneCountInString(body); n > MaxComment {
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
	return absentIsFine(c.write(ctx, http.MethodDelete, request{path: fmt.Sprintf("/issues/comments/%d", id)}, nil, nil))
}

func absentIsFine(err error) error {
	if statusOf(err) == http.StatusNotFound {
		return nil
	}
	return err
}

// stateChange is the body of a PATCH. go-github's lacks the duplicate's id.
type stateChange struct {
	State       string        `json:"state"`
	Reason      thread.Reason `json:"state_reason,omitempty"`
	DuplicateOf int64         `json:"duplicate_issue_id,omitempty"`
}

// Close closes an issue; GitHub keeps the old reason if it is closed already.
// duplicateOfID is the other issue's ID, not its number, and counts only with thread.Duplicate.
func (c *Client) Close(ctx context.Context, number int, reason thread.Reason, duplicateOfID int64) error {
	change := stateChange{State: "closed", Reason: reason}
	if reason == thread.Duplicate {
		change.DuplicateOf = duplicateOfID
	}
	return c.setState(ctx, number, change)
}

// Reopen opens an issue again.
func (c *Client) Reopen(ctx context.Context, number int) error {
	return c.setState(ctx, number, stateChange{State: "open", Reason: "reopened"})
}

func (c *Client) setState(ctx context.Context, number int, change stateChange) error {
	var issue rest.Issue
	if err := c.write(ctx, http.MethodPatch, issueRequest(number, ""), change, &issue); err != nil {
		return err
	}
	if issue.State != change.State {
		return failure(ErrForbidden, "GitHub left #%d %s: check that you have the triage role in %s", number, issue.State, c.Repo())
	}
	return nil
}
