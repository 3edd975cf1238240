// Package thread holds an issue and its comments as the rest of docket sees
// them. It is a leaf: it knows neither GitHub's wire format nor storage.
package thread

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
)

// ErrNotFound reports an issue that the source does not have.
var ErrNotFound = errors.New("no such issue")

// Ghost is the login that GitHub shows for a deleted account.
const Ghost = "ghost"

// Author is the writer of an issue or a comment.
type Author struct {
	Login string
	Bot   bool
	// Maintainer starts as what the author association suggests. The desk
	// corrects it where it can look up the real role.
	Maintainer bool
	// Contributor says that they have had a commit merged, and are no maintainer.
	Contributor bool
}

// Is reports whether the author has this login, which GitHub compares without case.
func (a Author) Is(login string) bool { return strings.EqualFold(a.Login, login) }

// Reason is why an issue was closed, in GitHub's words.
type Reason string

// The reasons for closing.
const (
	Completed  Reason = "completed"
	NotPlanned Reason = "not_planned"
	Duplicate  Reason = "duplicate"
)

// Issue is a report without its comments. Its text has "\n" line ends.
type Issue struct {
	ID         int64
	Number     int
	Title      string
	Body       string
	Author     Author
	Closed     bool
	Reason     Reason // empty when open or unknown
	Reopened   bool   // it is open, and was closed before
	Locked     bool
	LockReason string // such as "spam"; may be empty
	Labels     []string
	Assignees  []string
	Type       string // GitHub's issue type
	Milestone  string // its title
	ClosedBy   string // a login; see Thread.Closer
	Replies    int    // the number of comments that GitHub counts
	Reactions  int
	URL        string
	CreatedAt  time.Time
	UpdatedAt  time.Time
	ClosedAt   time.Time
}

// State is "open" or "closed".
func (i Issue) State() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

// HasLabel reports whether the issue has any of the labels.
func (i Issue) HasLabel(labels ...string) bool {
	return slices.ContainsFunc(labels, func(label string) bool { return Has(i.Labels, label) })
}

// AsOpened returns the issue as it stood when it was filed, as far as that is known.
func (i Issue) AsOpened() Issue {
	return Issue{
		ID: i.ID, Number: i.Number, Title: i.Title, Body: i.Body, Author: i.Author,
		URL: i.URL, CreatedAt: i.CreatedAt, UpdatedAt: i.CreatedAt,
	}
}

// Comment is one comment on an issue. Its text has "\n" line ends.
type Comment struct {
	ID        int64
	Issue     int // the issue's number
	Author    Author
	Body      string
	Hidden    string // why moderators hid it, such as "spam"; it then has no Body
	URL       string
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Thread is an issue with all that is known about it.
type Thread struct {
	Issue
	Comments []Comment // in order of id
	// Hidden are the comments that moderators hid. They are kept apart, so that
	// they take no turn and only a display of the thread has to know of them.
	Hidden []Comment
	Events []Event // in order of time; nil if none were read, and only the latest until its timeline is
	Pulls  []Pull  // those that name the issue, in order of number
	// NewAuthor says that this is the author's first issue or pull request here.
	NewAuthor bool
}

// New returns a thread of comments in order of id, of which some may be hidden.
func New(issue Issue, comments []Comment) Thread {
	t := Thread{Issue: issue}
	for _, c := range comments {
		if c.Hidden != "" {
			t.Hidden = append(t.Hidden, c)
		} else {
			t.Comments = append(t.Comments, c)
		}
	}
	return t
}

// AllComments returns the comments with the hidden ones, in order of id.
func (t Thread) AllComments() []Comment {
	all := slices.Concat(t.Comments, t.Hidden)
	slices.SortStableFunc(all, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// Label is one of a repository's labels.
type Label struct {
	Name        string
	Description string
	Archived    bool // GitHub refuses to add it
}

// LabelNames returns the names of labels.
func LabelNames(labels []Label) (names []string) {
	for _, label := range labels {
		names = append(names, label.Name)
	}
	return names
}

// Has reports whether names holds name. GitHub compares labels and logins without case.
func Has(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// Union returns a new list of names, followed by those of more that it lacks.
func Union(names []string, more ...string) []string {
	_, others := Split(more, names)
	return slices.Concat(names, others)
}

// Split divides names into those that set has and those that it lacks.
func Split(names, set []string) (in, out []string) {
	for _, name := range names {
		if Has(set, name) {
			in = append(in, name)
		} else {
			out = append(out, name)
		}
	}
	return in, out
}
