package rest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Event is an issue event, or an entry of an issue's timeline.
type Event struct {
	Event     string    `json:"event"`
	Actor     User      `json:"actor,omitzero"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	Issue     IssueRef  `json:"issue,omitzero"` // absent in a timeline
	Label     Named     `json:"label,omitzero"`
	Assignee  User      `json:"assignee,omitzero"`
	Milestone Milestone `json:"milestone,omitzero"`
	Rename    Rename    `json:"rename,omitzero"`
	Type      Named     `json:"issue_type,omitzero"`
	PrevType  Named     `json:"prev_issue_type,omitzero"`
	CommitID  string    `json:"commit_id,omitempty"`
	CommitURL string    `json:"commit_url,omitempty"`
	Source    *Source   `json:"source,omitempty"`
}

// IssueRef names the issue that an event is about.
type IssueRef struct {
	Number int `json:"number"`
}

// Rename is a change of title.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Source is the issue or pull request that made a cross-reference.
type Source struct {
	Issue Issue `json:"issue"`
}

// Events converts the events that docket keeps, in order of time. References
// from a repository other than repo are left out.
func Events(wire []Event, repo thread.Repo) []thread.Event {
	var events []thread.Event
	for _, w := range wire {
		if e, kept := w.event(repo); kept {
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b thread.Event) int { return a.At.Compare(b.At) })
	return events
}

func (w Event) event(repo thread.Repo) (e thread.Event, kept bool) {
	e = thread.Event{Kind: thread.EventKind(w.Event), Actor: author(w.Actor, ""), At: w.CreatedAt.UTC()}
	switch e.Kind {
	case thread.Labeled, thread.Unlabeled:
		e.Name = w.Label.Name
	case thread.Assigned, thread.Unassigned:
		e.Name = cmp.Or(w.Assignee.Login, thread.Ghost)
	case thread.Milestoned, thread.Demilestoned:
		e.Name = w.Milestone.Title
	case thread.Renamed:
		e.Name, e.Was = w.Rename.To, w.Rename.From
	case thread.Typed, "issue_type_added", "issue_type_removed":
		e.Kind, e.Name, e.Was = thread.Typed, w.Type.Name, w.PrevType.Name
	case thread.Closed:
		if inRepo(w.CommitURL, repo) {
			e.Commit = w.CommitID
		}
	case thread.Referenced:
		e.Commit = w.CommitID
		return e, inRepo(w.CommitURL, repo)
	case thread.CrossReferenced:
		if w.Source == nil || !w.Source.Issue.In(repo) {
			return e, false
		}
		e.Source = w.Source.Issue.Number
	case thread.Reopened:
	default:
		return e, false
	}
	return e, true
}

// In reports whether an issue is in a repository. One that does not say is taken to be.
func (w Issue) In(repo thread.Repo) bool {
	page, _ := SplitURL(w.URL)
	if w.RepositoryURL == "" && !page.IsZero() && !repo.IsZero() {
		return strings.EqualFold(page.String(), repo.String())
	}
	return inRepo(w.RepositoryURL, repo)
}

// inRepo reports whether an API address lies in a repository. If either is unknown, it is taken to.
func inRepo(address string, repo thread.Repo) bool {
	return address == "" || repo.IsZero() || strings.Contains(strings.ToLower(address)+"/", strings.ToLower("/repos/"+repo.String()+"/"))
}

// FromEvent converts an issue's event to the wire.
func FromEvent(issue int, e thread.Event) Event {
	w := Event{Event: string(e.Kind), CreatedAt: e.At, Issue: IssueRef{issue}, CommitID: e.Commit}
	w.Actor, _ = fromAuthor(e.Actor)
	switch e.Kind {
	case thread.Labeled, thread.Unlabeled:
		w.Label.Name = e.Name
	case thread.Assigned, thread.Unassigned:
		w.Assignee.Login = e.Name
	case thread.Milestoned, thread.Demilestoned:
		w.Milestone.Title = e.Name
	case thread.Renamed:
		w.Rename = Rename{From: e.Was, To: e.Name}
	case thread.Typed:
		w.Type.Name, w.PrevType.Name = e.Name, e.Was
	case thread.CrossReferenced:
		w.Source = &Source{Issue{Number: e.Source}}
	}
	return w
}
