// Package propose says what to do about an issue: the draft, and the other moves
// that a maintainer may prefer. A comment notifies people under a maintainer's
// name, so it is the draft only when docket is sure. The usual draft is labels alone.
package propose

import (
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/thread"
)

// Case is an issue with its evidence. Its text is already redacted.
type Case struct {
	compose.Case
	Thread thread.Thread
	Report extract.Report
	Talk   *conversation.State
	Stock  []learn.StockReply // those that fit
	Form   card.Decision      // Ask or Brief, if a maintainer chose one
	Habits learn.Habits
	// Answered says that the question which the needs-info label stands for has its answer.
	Answered bool
	// FixedBy is the merged pull request that fixes the issue, if nothing has put that in doubt.
	FixedBy int
	// Unattended says that nobody reads the draft before it goes out.
	Unattended bool
	// Sensitive says that the thread may describe a vulnerability, which a comment could quote.
	Sensitive bool
}

// Result is what to put on the card.
type Result struct {
	Draft *card.Proposal // nil if the decision proposes nothing
	Moves []card.Move
	Brief string
}

// For returns the proposals for a case whose card has its decision.
func For(c Case) (r Result, err error) {
	options := c.options()
	written, ok := c.modelsOption()
	if ok && !c.Reply.Taken {
		options = slices.Insert(options, 0, written)
	}
	if c.hasBrief() {
		r.Brief, err = compose.Write(c.Case, compose.Comment{Purpose: card.ToBrief})
		if err != nil {
			return r, err
		}
	}
	chosen := c.choose(options)
	if c.Card.Decision.Proposes() {
		draft, err := c.proposal(chosen)
		if err != nil {
			return r, err
		}
		r.Draft = &draft
	}
	for _, o := range options {
		if o.Purpose == chosen.Purpose && (o.Match.Number == chosen.Match.Number || chosen.ByModel) {
			continue
		}
		draft, err := c.proposal(o)
		if err != nil {
			return r, err
		}
		r.Moves = append(r.Moves, card.Move{Name: o.name, Why: o.why, Draft: draft, Asked: o.Asked})
	}
	r.Moves = slices.Concat(c.blankMoves(), c.stockMoves(), r.Moves, c.labelMoves(chosen.Purpose))
	return r, nil
}

// WithComment returns the proposal that goes with a comment from elsewhere, such as a model. An empty body is labels alone.
func WithComment(c Case, purpose card.Purpose, body string) card.Proposal {
	if body == "" {
		purpose = ""
	}
	p := c.labels(purpose)
	p.Body, p.Purpose = body, purpose
	return p
}

func (c Case) proposal(o option) (card.Proposal, error) {
	if o.Purpose == "" {
		return c.labels(""), nil
	}
	o.Blank = c.isBlank()
	body, err := compose.Write(c.Case, o.Comment)
	p := WithComment(c, o.Purpose, body)
	if o.Purpose == card.ToClose {
		p.Close, p.Assignees = &card.Close{Reason: thread.Completed}, []string{}
	}
	return p, err
}

// choose returns the draft's comment. It has no purpose for labels alone.
func (c Case) choose(options []option) option {
	only := func(purpose card.Purpose) option {
		return option{Comment: compose.Comment{Purpose: purpose, Asked: c.Card.Turn.Asked}}
	}
	decision := c.Card.Decision
	written, hasWritten := c.modelsOption()
	switch {
	case !decision.Proposes():
		return option{}
	case hasWritten && c.Reply.Taken:
		return written
	case decision == card.Redirect:
		return option{Comment: compose.Comment{Purpose: card.ToRedirect, Private: !c.Card.Turn.Strike}}
	case c.Outcome.Silent && !c.Sensitive && len(c.Card.Secrets) > 0:
		return only(card.ToSecret)
	case c.Sensitive && c.Form == "", c.Outcome.Silent:
		return option{}
	case decision == card.Ask:
		return only(card.ToAsk)
	case decision == card.Escalate:
		return only(card.ToEscalate)
	case decision == card.Brief && c.postsBrief():
		return only(card.ToBrief)
	}
	i := slices.IndexFunc(options, func(o option) bool { return o.sure })
	switch {
	case i >= 0 && People(c).Settled == "" && !c.Reply.Taken:
		return options[i]
	case len(c.Card.Secrets) > 0:
		return only(card.ToSecret)
	}
	return option{}
}

// hasBrief reports whether the issue is one that an engineer would take up.
func (c Case) hasBrief() bool {
	if c.Form == card.Brief {
		return true
	}
	return !c.Sensitive && c.Card.Decision != card.Redirect && (len(c.Category().Checklist.Fields) > 0 || compose.HasLeads(c.Case))
}

func (c Case) postsBrief() bool {
	switch {
	case c.postsEveryBrief():
		return true
	case c.Pack.Brief == specpack.BriefNever:
		return false
	case c.Reply.Taken:
		return c.Reply.Purpose == card.ToBrief
	}
	return c.Outcome.Objected || c.answersAreSpread()
}

func (c Case) postsEveryBrief() bool {
	return c.Form == card.Brief || c.Pack.Brief == specpack.BriefAlways
}

// answersAreSpread reports whether a reader would have to gather the fields from several replies.
func (c Case) answersAreSpread() bool {
	answering := map[int]bool{}
	for _, field := range c.Card.Completeness.Fields {
		i := slices.IndexFunc(c.Report.Replies, func(r extract.Reply) bool { return quotes(r.Text, field) })
		if i >= 0 && !quotes(c.Report.Title+"\n"+c.Report.Body, field) {
			answering[i] = true
		}
	}
	return len(answering) > 1
}
