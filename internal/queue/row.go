// Package queue sorts issues by whose turn it is, and filters and orders
// them. Queues are saved filters over one list of rows.
package queue

import (
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/turn"
)

// Place is whose turn it is on an issue. Each is also a filter: "is:waiting".
type Place string

// The places. An issue is in exactly one. The Inbox cuts across them: it holds each row with a Why.
const (
	Triage    Place = "triage"    // unhandled and recently active
	Backlog   Place = "backlog"   // unhandled and older
	Answered  Place = "answered"  // a participant replied to us, or the author wrote after the closing
	Waiting   Place = "waiting"   // we asked, and the reporter has not replied
	Escalated Place = "escalated" // handed to the maintainers
	Mentioned Place = "mentioned" // handled, but for a mention of the viewer
	Snoozed   Place = "snoozed"
	Handled   Place = "handled"
)

// DraftState is how far the user has taken an issue's draft.
type DraftState string

// The draft states. "is:draft" matches all but NoDraft.
const (
	NoDraft  DraftState = ""
	Drafted  DraftState = "drafted"  // asked for singly
	Proposed DraftState = "proposed" // by an outside agent
	Edited   DraftState = "edited"
	Unsent   DraftState = "unsent" // approved, and waiting in the outbox
)

// Row is an issue in a list.
type Row struct {
	Repo       string    `json:"repo"`
	Number     int       `json:"number"`
	Title      string    `json:"title"`
	State      string    `json:"state"`
	Author     string    `json:"author"`
	Labels     []string  `json:"labels"`
	Assignees  []string  `json:"assignees"`
	Milestone  string    `json:"milestone,omitempty"`
	Type       string    `json:"type,omitempty"`
	Replies    int       `json:"comments"`
	Reactions  int       `json:"reactions"`
	LinkedPull bool      `json:"linked_pr,omitempty"` // an open or merged pull request says that it fixes the issue
	Mentions   []string  `json:"-"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
	turn.Urgency

	Place       Place        `json:"queue"`
	Why         string       `json:"why,omitempty"`          // it is in the Inbox
	FirstUnread int64        `json:"first_unread,omitempty"` // a comment's id
	FirstCall   int64        `json:"-"`                      // the first comment that waits for the viewer
	Unread      bool         `json:"unread,omitempty"`       // its comments are not fetched yet, so its place may change
	Since       time.Time    `json:"since,omitzero"`         // the time of its Why, or else of the open question
	Until       time.Time    `json:"until,omitzero"`         // when a snooze ends; zero for "on new activity"
	Draft       DraftState   `json:"draft,omitempty"`
	Sweep       card.Finding `json:"sweep,omitzero"` // why the last sweep proposed something, if it did
	Assessment  Assessment   `json:"glance,omitzero"`

	// What "@me" and "@today" stand for in a filter.
	Viewer string    `json:"-"`
	Now    time.Time `json:"-"`
}

// Closed reports whether the issue is closed.
func (r *Row) Closed() bool { return r.State == "closed" }

// Assessment is what the rules make of an issue. It is zero until they have run.
type Assessment struct {
	Decision  card.Decision `json:"decision"`
	Category  string        `json:"category"`
	Unsure    bool          `json:"unsure,omitempty"` // of the category
	Scored    bool          `json:"scored"`           // the category has a checklist
	Score     int           `json:"score"`
	Severity  card.Severity `json:"severity,omitempty"`
	Duplicate int           `json:"duplicate_of,omitempty"`
	Secret    bool          `json:"secret,omitempty"`
	Purpose   card.Purpose  `json:"purpose,omitempty"` // of the proposed comment
	Changes   string        `json:"changes,omitempty"` // the rest of the proposal, in a few words
}

// Queue is a named filter.
type Queue struct {
	Name   string `yaml:"name"`
	Filter string `yaml:"filter"`
	Order  Order  `yaml:"-"` // empty for the default
}

// Builtin returns the queues that every user has, in order.
func Builtin() []Queue {
	return []Queue{
		{Name: "Inbox", Filter: "is:inbox", Order: ByReply},
		{Name: "To triage", Filter: "is:triage", Order: ByPriority},
		{Name: "Drafts", Filter: "is:draft"},
		{Name: "Waiting", Filter: "is:waiting"},
		{Name: "Snoozed", Filter: "is:snoozed"},
		{Name: "Sweep", Filter: "is:sweep"},
		{Name: "Backlog", Filter: "is:backlog"},
		{Name: "All"},
	}
}
