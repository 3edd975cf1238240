// Package thread holds an issue and its comments as the rest of docket sees
// them. It is a leaf: it knows neither GitHub's wire format nor storage.
package thread

import (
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
	ID        int64
	Number    int
	Title     string
	Body      string
	Author    Author
	Closed    bool
	Reason    Reason // empty when open or unknown
	Locked    bool
	Labels    []string
	Assignees []string
	Type      string // GitHub's issue type
	Milestone string // its title
	Replies   int    // the number of comments that GitHub counts
	Reactions int
	URL       string
	CreatedAt time.Time
	UpdatedAt time.Time
	ClosedAt  time.Time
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
	URL       string
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Thread is an issue with its comments, in order of id.
type Thread struct {
	Issue
	Comments []Comment
}

// AsOf returns the thread as it stood at a time. Labels carry no dates, so they stay.
func (t Thread) AsOf(when time.Time) Thread {
	if !t.ClosedAt.IsZero() && !t.ClosedAt.Before(when) {
		t.Closed, t.Reason, t.ClosedAt = false, "", time.Time{}
	}
	t.Comments = slices.DeleteFunc(slices.Clone(t.Comments), func(c Comment) bool { return !c.CreatedAt.Before(when) })
	t.Replies = len(t.Comments)
	return t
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
