package card

import "github.com/docket/docket/triage/thread"

// Proposal is a comment and changes to an issue that await approval.
type Proposal struct {
	Body         string   `json:"body"` // without the state marker; empty for no comment
	Purpose      Purpose  `json:"purpose"`
	AddLabels    []string `json:"add_labels"`
	RemoveLabels []string `json:"remove_labels"`
	Assignees    []string `json:"assignees"`
	Milestone    string   `json:"milestone,omitempty"` // its title
	Type         string   `json:"type,omitempty"`
	Title        string   `json:"title,omitempty"`
	Close        *Close   `json:"close,omitempty"`
	Reopen       bool     `json:"reopen,omitempty"`
	Lock         string   `json:"lock,omitempty"` // one of LockReasons
}

// Close is the closing of an issue.
type Close struct {
	Reason      thread.Reason `json:"reason"`
	DuplicateOf int           `json:"duplicate_of,omitempty"` // an issue number
}

// LockReasons are the reasons that GitHub takes for locking an issue.
var LockReasons = []string{"off-topic", "too heated", "resolved", "spam"}

// Changes lists all that the proposal does besides its comment, in the order of doing it.
func (p Proposal) Changes() []Change {
	var changes []Change
	set := func(attribute Attribute, values ...string) {
		for _, value := range values {
			if value != "" {
				changes = append(changes, Change{Attribute: attribute, To: value})
			}
		}
	}
	if p.Reopen {
		changes = append(changes, Change{Attribute: Closing, From: string(thread.Completed)})
	}
	set(Title, p.Title)
	set(Label, p.AddLabels...)
	for _, label := range p.RemoveLabels {
		changes = append(changes, Change{Attribute: Label, From: label})
	}
	set(Assignee, p.Assignees...)
	set(Milestone, p.Milestone)
	set(Type, p.Type)
	if p.Close != nil {
		changes = append(changes, Change{Attribute: Closing, To: string(p.Close.Reason), DuplicateOf: p.Close.DuplicateOf})
	}
	set(Lock, p.Lock)
	return changes
}

// IsEmpty reports whether approving would change nothing.
func (p Proposal) IsEmpty() bool { return p.Body == "" && len(p.Changes()) == 0 }

// Summary lists what the proposal does, in a few words.
func (p Proposal) Summary() string { return Summarise(p.Body != "", p.Changes()) }
