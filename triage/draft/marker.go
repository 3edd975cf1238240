package draft

import (
	"slices"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/turn"
)

// Marker returns the state to post with the comment. The bot and the queues
// act on it, so it claims only what the words still do. Edited words keep
// docket's purpose while they serve it, and are otherwise the person's own.
func (d Draft) Marker(postID string) conversation.Marker {
	m := conversation.MarkerOf(d.Card, postID)
	m.Purpose = d.purpose()
	m.Decision = d.Decision()
	m.Strike = m.Strike && m.Decision == card.Redirect && d.Taken == nil
	m.Question = d.Question && m.Decision != card.Ask
	m.Asked = nil
	if m.Decision == card.Ask {
		m.Asked = d.stillAsked()
	}
	// The card's round counts the card's own questions.
	switch {
	case m.Decision == card.Ask && d.Card.Decision != card.Ask:
		m.Round = min(m.Round+1, conversation.MaxRounds)
	case m.Decision != card.Ask && d.Card.Decision == card.Ask:
		m.Round = max(m.Round-1, 0)
	}
	return m
}

// Asks reports whether approving would post a comment that waits for an answer.
func (d Draft) Asks() bool { return d.Comments() && (d.Question || d.Decision() == card.Ask) }

// Decision is the step of the conversation that the comment takes. It is None for a person's own words.
func (d Draft) Decision() card.Decision {
	if !d.servesTheOffer() {
		return card.None
	}
	return d.OfferedDecision()
}

// OfferedDecision is the step that docket's words took, before any edit.
func (d Draft) OfferedDecision() card.Decision {
	if d.Taken == nil {
		return d.Card.Decision
	}
	switch d.Taken.Draft.Purpose {
	case card.ToAsk:
		return card.Ask
	case card.ToBrief:
		return card.Brief
	case card.ToRedirect:
		return card.Redirect
	case card.ToEscalate:
		return card.Escalate
	case card.ToRemind:
		return card.Wait
	case card.Own, "":
		return card.None
	}
	if !d.Card.Decision.Proposes() {
		return card.None
	}
	return card.Route // it ends the conversation
}

// purpose is what the comment is for, as it now reads.
func (d Draft) purpose() card.Purpose {
	switch {
	case !d.Comments():
		return ""
	case !d.servesTheOffer():
		return card.Own
	case d.OfferedDecision() == card.Ask:
		return card.ToAsk
	}
	return d.offer().Draft.Purpose
}

// servesTheOffer reports whether the comment still does what docket's words did.
// Questions may be put in any words. Any other comment must be mostly docket's.
func (d Draft) servesTheOffer() bool {
	text, offer := d.Proposal.Body, d.offer()
	switch {
	case !d.Comments() || d.Proposal.Purpose == card.Own:
		return false
	case d.Generated():
		return true
	case d.OfferedDecision() == card.Ask:
		return turn.AsksNow(text, d.Card.Turn.Participant) || keepsALineNaming(offer.Asked, offer.Draft.Body, markdown.Only(text, markdown.Prose))
	}
	return mostlyShared(offer.Draft.Body, text)
}

// stillAsked returns the fields that the comment asks for, of those that docket's words did.
func (d Draft) stillAsked() []string {
	text, offer := d.Proposal.Body, d.offer()
	lightlyEdited := mostlyShared(offer.Draft.Body, text)
	return slices.DeleteFunc(slices.Clone(offer.Asked), func(field string) bool {
		// Docket's words may ask for a field without naming it, and then only a rewriting shows that it is gone.
		return !names(text, field) && (!lightlyEdited || names(offer.Draft.Body, field))
	})
}
