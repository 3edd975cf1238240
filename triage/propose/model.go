package propose

import (
	"slices"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/conversation"
)

// Occasion is what gives a model more to say than the rules have.
type Occasion struct {
	Passage    bool // it has read documentation that answers the reporter
	Instructed bool // a maintainer has told it what to write
}

// Choices lists the moves that a model may choose from, one for each purpose, with the
// rules' own first. The card must hold the rules' proposals. What a maintainer
// or their pack has decided is not on offer.
func Choices(c Case, occasion Occasion) []card.Move {
	drafted := card.Move{Why: c.Card.Reasoning, Draft: *c.Card.Draft, Asked: c.Card.Turn.Asked}
	if drafted.Draft.Purpose == card.ToSecret { // the warning goes with any move
		drafted = card.Move{}
	}
	moves := []card.Move{drafted}
	if occasion.Instructed && drafted.Draft.Purpose == "" {
		moves[0].Draft.Purpose = card.ToAnswer
	}
	others := append(slices.Clone(c.Card.Moves), card.Move{})
	if occasion.Passage || occasion.Instructed {
		others = append(others, card.Move{Draft: card.Proposal{Purpose: card.ToAnswer}})
	}
	if c.Card.Decision == card.Ask && c.postsEveryBrief() {
		others = append(others, card.Move{Draft: card.Proposal{Purpose: card.ToBrief}})
	}
	for _, move := range others {
		purpose := move.Draft.Purpose
		listed := slices.ContainsFunc(moves, func(m card.Move) bool { return m.Draft.Purpose == purpose })
		if !listed && c.mayChoose(purpose) && (purpose != "" || !occasion.Instructed) {
			moves = append(moves, move)
		}
	}
	return moves
}

// mayChoose reports whether a model may take a move in place of the rules'.
func (c Case) mayChoose(purpose card.Purpose) bool {
	decision := c.Card.Decision
	settled := c.Form != "" || c.Outcome.Silent || c.Outcome.Objected || People(c).Settled != ""
	switch {
	case settled || decision == card.Redirect || decision == card.Escalate || purpose == card.ToClose:
		return false
	case purpose == card.ToAsk:
		return c.Pack.Quiet() && c.Outcome.Round < conversation.MaxRounds
	case decision == card.Ask && !c.Pack.Quiet(): // the score decides
		return false
	case decision != card.Route && c.postsEveryBrief():
		return purpose == card.ToBrief
	}
	return true
}

// modelsOption is the comment that a model wrote, if it wrote one.
func (c Case) modelsOption() (option, bool) {
	r := c.Reply
	return option{
		Comment: compose.Comment{Purpose: r.Purpose, Asked: r.Asked, ByModel: true},
		name:    "the model's " + string(r.Purpose), why: r.Reason,
	}, r.Body != ""
}
