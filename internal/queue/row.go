// Package queue sorts open issues by whose turn it is, and filters and orders
// them. Queues are saved filters over one list of rows.
package queue

import (
	"time"

	"github.com/docket/docket/triage/card"
)

// Place is whose turn it is on an issue. Each is also a filter: "is:waiting".
type Place string

// The places. An open issue is in exactly one.
const (
	Triage    Place = "triage"    // unhandled and recently active
	Backlog   Place = "backlog"   // unhandled and older
	Answered  Place = "answered"  // a participant replied to us
	Waiting   Place = "waiting"   // we asked, and the reporter has not replied
	Escalated Place = "escalated" // handed to the maintainers
	Snoozed   Place = "snoozed"
	Handled   Place = "handled"
)

// DraftState is how far the user has taken an issue's draft.
type DraftState string

// The draft states. "is:draft" matches all but NoDraft.
const (
	NoDraft DraftState = ""
	Drafted DraftState = "drafted" // asked for singly
	Edited  DraftState = "edited"
	Unsent  DraftState = "unsent" // approved, and waiting in the outbox
)

// Row is an open issue in a list.
type Row struct {
	Number     int        `json:"number"`
	Title      string     `json:"title"`
	Author     string     `json:"author"`
	Labels     []string   `json:"labels"`
	Assignees  []string   `json:"assignees"`
	Replies    int        `json:"comments"`
	Reactions  int        `json:"reactions"`
	CreatedAt  time.Time  `json:"created_at"`
	UpdatedAt  time.Time  `json:"updated_at"`
	Place      Place      `json:"queue"`
	Unread     bool       `json:"unread,omitempty"` // its comments are not fetched yet, so its place may change
	Since      time.Time  `json:"since,omitzero"`   // when we last posted, if we did
	Until      time.Time  `json:"until,omitzero"`   // when a snooze ends; zero for "on new activity"
	Draft      DraftState `json:"draft,omitempty"`
	Assessment Assessment `json:"glance,omitzero"`
}

// Assessment is what the rules make of an issue. It is zero until they have run.
type Assessment struct {
	Decision  card.Decision `json:"decision"`
	Category  string        `json:"category"`
	Unsure    bool          `json:"unsure,omitempty"` // of the category
	Scored    bool          `json:"scored"`           // the category has a checklist
	Score     int           `json:"score"`
	Duplicate int           `json:"duplicate_of,omitempty"`
	Secret    bool          `json:"secret,omitempty"`
	Purpose   card.Purpose  `json:"purpose,omitempty"` // of the proposed comment
	Changes   string        `json:"changes,omitempty"` // the rest of the proposal, in a few words
}

// Queue is a named filter.
type Queue struct {
	Name   string `yaml:"name"`
	Filter string `yaml:"filter"`
}

// Builtin returns the queues that every user has, in order.
func Builtin() []Queue {
	return []Queue{
		{"To triage", "is:triage"}, {"Answered", "is:answered"}, {"Drafts", "is:draft"},
		{"Waiting", "is:waiting"}, {"Escalated", "is:escalated"}, {"Snoozed", "is:snoozed"},
		{"Backlog", "is:backlog"}, {"All", ""},
	}
}
