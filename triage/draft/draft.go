// Package draft holds a proposal on its way to approval, and every change that
// anyone can make to one. A Draft is a value: each method returns a new one,
// and leaves the old one and its card as they were.
package draft

import (
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Draft is a proposal with the card that it came from. Read its fields freely,
// and change them only through its methods.
type Draft struct {
	Card      card.Card       `json:"card"`
	Proposal  card.Proposal   `json:"proposal"`           // with the person's edits; Outgoing is what it would send
	Taken     *card.Move      `json:"taken,omitempty"`    // what the person took in place of the card's draft
	NoComment bool            `json:"no_comment"`         // send it without its body, which is kept
	Question  bool            `json:"question,omitempty"` // the person says that the comment waits for an answer
	Edited    bool            `json:"edited"`             // no run may replace it unasked
	Single    bool            `json:"single"`             // it was asked for by itself, so no batch may replace it
	Finding   card.Finding    `json:"finding,omitzero"`   // why a sweep proposed it, if one did
	Origin    Origin          `json:"origin,omitzero"`
	Basis     thread.Snapshot `json:"basis"`
	Inputs    int64           `json:"inputs,omitzero"`   // stands for all that the rules read, if a batch may reuse the draft
	SavedAt   time.Time       `json:"saved_at,omitzero"` // zero until it is stored

	// NeedsInfo is the label that goes out only with a question, unless the person chose it themselves.
	NeedsInfo       string `json:"needs_info,omitempty"`
	NeedsInfoChosen bool   `json:"needs_info_chosen,omitempty"`
}

// New returns the draft that a card proposes for the thread in basis.
func New(c card.Card, basis thread.Snapshot, needsInfo string) Draft {
	d := Draft{Card: c, Basis: basis, NeedsInfo: needsInfo}
	d.Proposal = d.offer().Draft
	d.Question = d.labelMakesAQuestion()
	return d
}

// offer is what docket proposed, before any edit.
func (d Draft) offer() card.Move {
	switch {
	case d.Taken != nil:
		return *d.Taken
	case d.Card.Draft != nil:
		return card.Move{Draft: *d.Card.Draft, Asked: d.Card.Turn.Asked}
	}
	return card.Move{}
}

// labelMakesAQuestion reports whether a comment comes with the needs-info label, and is not docket's round of questions.
func (d Draft) labelMakesAQuestion() bool {
	return d.Proposal.Body != "" && thread.Has(d.Proposal.AddLabels, d.NeedsInfo) && d.OfferedDecision() != card.Ask
}

// Generated reports whether the draft has a comment that is still word for word docket's.
func (d Draft) Generated() bool {
	return d.Proposal.Body != "" && sameWords(d.Proposal.Body, d.offer().Draft.Body)
}

// Comments reports whether approving would post a comment.
func (d Draft) Comments() bool { return !d.NoComment && strings.TrimSpace(d.Proposal.Body) != "" }

// Outgoing returns what approving the draft would send.
func (d Draft) Outgoing() card.Proposal {
	p := d.Proposal
	p.Purpose = d.purpose()
	if !d.Comments() {
		p.Body = ""
	}
	if !d.Asks() && !d.NeedsInfoChosen {
		p.AddLabels = without(p.AddLabels, d.NeedsInfo)
	}
	p.AddLabels = card.List(p.AddLabels)
	p.RemoveLabels = card.List(p.RemoveLabels)
	p.Assignees = card.List(p.Assignees)
	return p
}

// SendsSameAs reports whether two drafts would post the same words and make the same changes.
func (d Draft) SendsSameAs(other Draft) bool {
	p, q := d.Outgoing(), other.Outgoing()
	return p.Body == q.Body && d.Asks() == other.Asks() && slices.Equal(p.Changes(), q.Changes())
}

// Rebased moves the draft onto the thread that fresh was written for.
func (d Draft) Rebased(fresh Draft) Draft {
	d.Basis = fresh.Basis
	if d.Card.Decision.Proposes() && fresh.Card.Decision.Proposes() {
		// The text still asks what it asked, and its marker must say so. It only answers a later turn.
		d.Card.Turn.Participant = fresh.Card.Turn.Participant
		d.Card.Turn.Comment = fresh.Card.Turn.Comment
		d.Card.Turn.Digest = fresh.Card.Turn.Digest
		d.Card.Round = max(d.Card.Round, fresh.Card.Round)
		return d
	}
	if d.Taken == nil { // the new card did not propose these words
		d.Question = d.Asks()
		d.Proposal.Purpose = card.Own
	}
	d.Card = fresh.Card
	return d
}

// without returns a new list of the labels or logins that are not unwanted.
func without(names []string, unwanted ...string) []string {
	_, rest := thread.Split(names, unwanted)
	return rest
}
