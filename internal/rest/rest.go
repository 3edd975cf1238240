// Package rest is the JSON shape of issues, comments and events in GitHub's REST API.
// The client, fixture files, event payloads and exports all use it.
package rest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/thread"
)

// User is an account. A deleted one arrives as null, which leaves it zero.
type User struct {
	Login string `json:"login"`
	Type  string `json:"type,omitempty"`
}

// Named is a label or an issue type.
type Named struct {
	Name string `json:"name"`
}

// Label is one of the repository's labels.
type Label struct {
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	ArchivedAt  time.Time `json:"archived_at,omitzero"`
}

// Milestone is an issue's milestone.
type Milestone struct {
	Title string `json:"title"`
}

// Minimized marks a comment that moderators hid.
type Minimized struct {
	Reason string `json:"reason"`
}

// Reactions counts the reactions to an issue.
type Reactions struct {
	Total int `json:"total_count"`
}

// Issue is an issue, or a pull request if PullRequest is set.
type Issue struct {
	ID          int64     `json:"id,omitempty"`
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	User        User      `json:"user,omitzero"`
	Association string    `json:"author_association,omitempty"`
	State       string    `json:"state"`
	StateReason string    `json:"state_reason,omitempty"`
	Locked      bool      `json:"locked"`
	LockReason  string    `json:"active_lock_reason,omitempty"`
	Labels      []Named   `json:"labels"`
	Assignees   []User    `json:"assignees"`
	Type        Named     `json:"type,omitzero"`
	Comments    int       `json:"comments"`
	Reactions   Reactions `json:"reactions,omitzero"`
	URL         string    `json:"html_url,omitempty"`
	CreatedAt   time.Time `json:"created_at,omitzero"`
	UpdatedAt   time.Time `json:"updated_at,omitzero"`
	ClosedAt    time.Time `json:"closed_at,omitzero"`
	ClosedBy    User      `json:"closed_by,omitzero"`
	Milestone   Milestone `json:"milestone,omitzero"`

	RepositoryURL string       `json:"repository_url,omitempty"`
	Draft         bool         `json:"draft,omitempty"`
	PullRequest   *PullRequest `json:"pull_request,omitempty"`
}

// Comment is a comment. Only IssueURL says which issue it is on.
type Comment struct {
	ID          int64      `json:"id"`
	IssueURL    string     `json:"issue_url"`
	Body        string     `json:"body"`
	User        User       `json:"user,omitzero"`
	Association string     `json:"author_association,omitempty"`
	URL         string     `json:"html_url,omitempty"`
	CreatedAt   time.Time  `json:"created_at,omitzero"`
	UpdatedAt   time.Time  `json:"updated_at,omitzero"`
	Minimized   *Minimized `json:"minimized,omitempty"`
}

func withNewlines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Issue converts from the wire.
func (w Issue) Issue() thread.Issue {
	issue := thread.Issue{
		ID: w.ID, Number: w.Number, Title: w.Title, Body: withNewlines(w.Body),
		Author: author(w.User, w.Association), Closed: strings.EqualFold(w.State, "closed"),
		Locked: w.Locked, LockReason: w.LockReason, Type: w.Type.Name, Milestone: w.Milestone.Title, Replies: w.Comments, Reactions: w.Reactions.Total,
		URL: w.URL, CreatedAt: w.CreatedAt, UpdatedAt: cmp.Or(w.UpdatedAt, w.ClosedAt, w.CreatedAt),
	}
	if issue.Closed {
		issue.Reason, issue.ClosedAt, issue.ClosedBy = thread.Reason(strings.ToLower(w.StateReason)), w.ClosedAt, w.ClosedBy.Login
	}
	issue.Reopened = !issue.Closed && strings.EqualFold(w.StateReason, reopened)
	for _, label := range w.Labels {
		issue.Labels = append(issue.Labels, label.Name)
	}
	for _, user := range w.Assignees {
		issue.Assignees = append(issue.Assignees, user.Login)
	}
	return issue
}

// Comment converts from the wire. Issue is 0 if IssueURL names none.
//
// A hidden comment loses its text here, so that nothing can quote it or send
// it to a model. Docket's own comments are the exception: they hold the
// conversation's state, and hiding a question must not get it asked again.
func (w Comment) Comment() thread.Comment {
	number, _ := strconv.Atoi(path.Base(w.IssueURL))
	c := thread.Comment{
		ID: w.ID, Issue: number, Author: author(w.User, w.Association), Body: withNewlines(w.Body),
		URL: w.URL, CreatedAt: w.CreatedAt, UpdatedAt: cmp.Or(w.UpdatedAt, w.CreatedAt),
	}
	holdsState := (c.Author.Bot || c.Author.Maintainer) && HasMarker(c.Body)
	if w.Minimized != nil && !holdsState {
		c.Body, c.Hidden = "", cmp.Or(strings.ToLower(w.Minimized.Reason), "hidden")
	}
	return c
}

// HasMarker reports whether a comment may hold a state marker, of any generation.
func HasMarker(body string) bool {
	return strings.Contains(body, "<!-- ") && strings.Contains(strings.ToLower(body), "<!-- support")
}

// Label converts from the wire.
func (w Label) Label() thread.Label {
	return thread.Label{Name: w.Name, Description: w.Description, Archived: !w.ArchivedAt.IsZero()}
}

// FromLabel converts to the wire. When a label was archived is not kept, so that becomes the epoch.
func FromLabel(l thread.Label) Label {
	w := Label{Name: l.Name, Description: l.Description}
	if l.Archived {
		w.ArchivedAt = time.Unix(0, 0).UTC()
	}
	return w
}

func author(user User, association string) thread.Author {
	return thread.Author{
		Login:       cmp.Or(user.Login, thread.Ghost),
		Bot:         user.Type == "Bot" || strings.HasSuffix(user.Login, "[bot]"),
		Maintainer:  slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, association),
		Contributor: association == "CONTRIBUTOR",
	}
}

// FromIssue converts to the wire.
func FromIssue(i thread.Issue) Issue {
	w := Issue{
		ID: i.ID, Number: i.Number, Title: i.Title, Body: i.Body, State: i.State(), StateReason: string(i.Reason),
		Locked: i.Locked, Labels: []Named{}, Assignees: []User{}, Type: Named{i.Type}, Comments: i.Replies,
		Reactions: Reactions{i.Reactions}, URL: i.URL, CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt, ClosedAt: i.ClosedAt,
		ClosedBy: User{Login: i.ClosedBy}, Milestone: Milestone{i.Milestone}, LockReason: i.LockReason,
	}
	w.User, w.Association = fromAuthor(i.Author)
	if i.Reopened && !i.Closed {
		w.StateReason = reopened
	}
	for _, label := range i.Labels {
		w.Labels = append(w.Labels, Named{label})
	}
	for _, login := range i.Assignees {
		w.Assignees = append(w.Assignees, User{Login: login})
	}
	return w
}

// FromComment converts to the wire.
func FromComment(c thread.Comment) Comment {
	w := Comment{
		ID: c.ID, IssueURL: "issues/" + strconv.Itoa(c.Issue), Body: c.Body,
		URL: c.URL, CreatedAt: c.CreatedAt, UpdatedAt: c.UpdatedAt,
	}
	w.User, w.Association = fromAuthor(c.Author)
	if c.Hidden != "" {
		w.Minimized = &Minimized{c.Hidden}
	}
	return w
}

func fromAuthor(a thread.Author) (user User, association string) {
	user, association = User{Login: a.Login, Type: "User"}, "NONE"
	if a.Bot {
		user.Type = "Bot"
	}
	if a.Contributor {
		association = "CONTRIBUTOR"
	}
	if a.Maintainer {
		association = "COLLABORATOR"
	}
	return user, association
}

// reopened is the state_reason of an open issue that was closed before.
const reopened = "reopened"
