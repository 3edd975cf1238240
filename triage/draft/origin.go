package draft

import (
	"cmp"

	"github.com/docket/docket/triage/card"
)

// Origin is the outside agent or command that proposed a draft. It is zero for docket's and the person's own.
type Origin struct {
	Name    string   `json:"name"`
	Note    string   `json:"note,omitempty"`    // for the maintainer; never posted
	Flagged []string `json:"flagged,omitempty"` // the checks that its comment failed
	// Untouched is set until a person changes the draft.
	Untouched bool `json:"untouched,omitempty"`
}

// From returns a draft on the same thread that holds what an outside agent
// proposes. Like an edit, no run replaces it. A flagged comment is held back
// until a person puts it back, and the closing that it would explain is dropped.
func (d Draft) From(origin Origin, p card.Proposal, question bool) Draft {
	flagged := len(origin.Flagged) > 0
	if flagged {
		p.Close = nil
	}
	if p.Body != "" {
		p.Purpose = card.Own
	}
	d = d.WithMove(card.Move{Draft: p}).Kept()
	d.Question = cmp.Or(question, d.Question)
	d.NoComment = flagged
	d.Origin = origin
	d.Origin.Untouched = true
	return d
}

// EditedByPerson reports whether the draft holds a person's work, and not only an agent's.
func (d Draft) EditedByPerson() bool { return d.Edited && !d.Origin.Untouched }
