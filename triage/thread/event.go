package thread

import (
	"slices"
	"strings"
	"time"
)

// EventKind is what was done to an issue, in GitHub's words.
type EventKind string

// The kinds of event that docket keeps.
const (
	Labeled         EventKind = "labeled"
	Unlabeled       EventKind = "unlabeled"
	Assigned        EventKind = "assigned"
	Unassigned      EventKind = "unassigned"
	Milestoned      EventKind = "milestoned"
	Demilestoned    EventKind = "demilestoned"
	Closed          EventKind = "closed"
	Reopened        EventKind = "reopened"
	Renamed         EventKind = "renamed"
	Typed           EventKind = "issue_type_changed" // also a type that was added or removed
	Referenced      EventKind = "referenced"         // by a commit
	CrossReferenced EventKind = "cross-referenced"   // by an issue or a pull request of the same repository
)

// Event is one thing that somebody did to an issue, other than commenting.
type Event struct {
	Kind  EventKind
	Actor Author // events have no association, so Maintainer is set only where the role is known
	At    time.Time
	// Name is the label, the assignee's login, the milestone, or the new title or type.
	Name   string `json:",omitempty"`
	Was    string `json:",omitempty"` // the former title or type
	Commit string `json:",omitempty"` // of Referenced, and of Closed if a commit did it
	Source int    `json:",omitempty"` // of CrossReferenced: the number that names this issue
}

// LastEvent returns the latest event of any of the kinds.
func (t Thread) LastEvent(kinds ...EventKind) (Event, bool) {
	for _, e := range slices.Backward(t.Events) {
		if slices.Contains(kinds, e.Kind) {
			return e, true
		}
	}
	return Event{}, false
}

// LastLabelEvent returns the latest event that added or removed a label.
func (t Thread) LastLabelEvent(label string) (Event, bool) {
	for _, e := range slices.Backward(t.Events) {
		if (e.Kind == Labeled || e.Kind == Unlabeled) && strings.EqualFold(e.Name, label) {
			return e, true
		}
	}
	return Event{}, false
}

// Closer returns the login of whoever closed the issue, or "" if it is open or that is not known.
func (t Thread) Closer() string {
	e, ok := t.LastEvent(Closed)
	if ok && t.Closed && t.ClosedBy == "" {
		return e.Actor.Login
	}
	return t.ClosedBy
}

// AsOpened returns the issue as it stood when it was filed, with its first title.
func (t Thread) AsOpened() Issue {
	issue := t.Issue.AsOpened()
	i := slices.IndexFunc(t.Events, func(e Event) bool { return e.Kind == Renamed })
	if i >= 0 {
		issue.Title = t.Events[i].Was
	}
	return issue
}

// AsOf returns the thread as it stood just before a time. A label, assignee,
// type or milestone that no event dates stays.
func (t Thread) AsOf(when time.Time) Thread {
	earlier := len(t.Events)
	for ; earlier > 0 && !t.Events[earlier-1].At.Before(when); earlier-- {
		t.undo(t.Events[earlier-1])
	}
	t.Events = t.Events[:earlier:earlier]
	if !t.ClosedAt.IsZero() && !t.ClosedAt.Before(when) {
		t.Closed, t.Reason, t.ClosedAt, t.ClosedBy = false, "", time.Time{}, ""
	}
	e, ok := t.LastEvent(Closed, Reopened)
	if ok && e.Kind == Closed && !t.Closed {
		t.Closed, t.ClosedAt, t.ClosedBy = true, e.At, e.Actor.Login
	}

	later := func(c Comment) bool { return !c.CreatedAt.Before(when) }
	t.Comments = slices.DeleteFunc(slices.Clone(t.Comments), later)
	t.Hidden = slices.DeleteFunc(slices.Clone(t.Hidden), later)
	t.Replies = len(t.Comments) + len(t.Hidden)

	var pulls []Pull
	for _, p := range t.Pulls {
		// An older pull request can name the issue only through an edit after its filing.
		if p.CreatedAt.Before(when) && t.CreatedAt.Before(when) {
			pulls = append(pulls, p.AsOf(when))
		}
	}
	t.Pulls = pulls
	return t
}

// undo takes back what an event did, apart from closing and reopening.
func (i *Issue) undo(e Event) {
	switch e.Kind {
	case Labeled:
		_, i.Labels = Split(i.Labels, []string{e.Name})
	case Unlabeled:
		i.Labels = Union(i.Labels, e.Name)
	case Assigned:
		_, i.Assignees = Split(i.Assignees, []string{e.Name})
	case Unassigned:
		i.Assignees = Union(i.Assignees, e.Name)
	case Milestoned:
		if i.Milestone == e.Name { // else it replaced one whose removal is listed after it
			i.Milestone = ""
		}
	case Demilestoned:
		i.Milestone = e.Name
	case Renamed:
		i.Title = e.Was
	case Typed:
		i.Type = e.Was
	}
}
