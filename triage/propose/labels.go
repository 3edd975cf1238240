package propose

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// labels returns the changes of labels and assignees that go with a comment, or with none.
func (c Case) labels(purpose card.Purpose) card.Proposal {
	var add, assign []string
	route := c.Category().Route
	// A label would only draw eyes to a vulnerability.
	vulnerability := c.Card.Decision == card.Redirect && !c.Card.Turn.Strike
	blank := c.isBlank()
	if c.Card.CategorySure && !vulnerability && !blank && !c.routedBefore() {
		add = route.Labels
	}
	if c.Pack.Quiet() && !c.Issue.Closed { // it would tell the reporter what is not so
		add = slices.DeleteFunc(slices.Clone(add), func(label string) bool { return specpack.ReadLabel(label).SaysClosed() })
	}
	stays := c.Card.Decision != card.Redirect && !c.Sensitive && !blank && purpose != card.ToRedirect
	if stays {
		add = thread.Union(add, c.Card.SureLabels()...)
	}
	switch purpose {
	case card.ToEscalate:
		add = thread.Union(add, c.Pack.EscalationLabel)
	case card.ToBrief, card.ToSecret, card.ToAnswer, card.ToDuplicate, "":
		if c.Card.Decision == card.Brief || c.Card.Decision == card.Route {
			assign = route.Assignees
		}
	}
	add = slices.DeleteFunc(slices.Clone(add), func(label string) bool { return label == "" || c.personRemoved(label) })
	assign = slices.DeleteFunc(slices.Clone(assign), c.personUnassigned)

	remove := c.Pack.UntriagedLabels
	switch {
	case c.Pack.NeedsInfoLabel == "":
	case purpose == card.ToAsk && c.mayMarkAsWaiting():
		add = thread.Union(add, c.Pack.NeedsInfoLabel)
	case purpose != card.ToAsk && c.questionIsOver():
		remove = thread.Union(remove, c.Pack.NeedsInfoLabel)
	}
	_, remove = thread.Split(remove, add)
	remove, _ = thread.Split(remove, c.Issue.Labels)
	_, add = thread.Split(add, c.Pack.Implied(c.Issue.Labels))
	_, assign = thread.Split(assign, c.Issue.Assignees)
	p := card.Proposal{AddLabels: card.List(add), RemoveLabels: card.List(remove), Assignees: card.List(assign)}
	if stays && c.Card.Type != nil && c.Card.Type.Sure {
		p.Type = c.Card.Type.Name
	}
	return p
}

// labelMoves offers the labels without the draft's comment, and the labels that docket is not sure of.
func (c Case) labelMoves(drafted card.Purpose) (moves []card.Move) {
	if c.Sensitive || !c.Card.Decision.Proposes() || c.Card.Decision == card.Redirect {
		return nil
	}
	plain := c.labels("")
	if drafted != "" && !plain.IsEmpty() {
		moves = append(moves, card.Move{Name: "labels only", Why: "Say nothing.", Draft: plain})
	}
	guesses := slices.Clone(c.Category().Route.Labels)
	const worthOffering = 0.3
	i := slices.IndexFunc(c.Card.LabelReasons, func(l card.Suggestion) bool { return !l.Sure && l.Chance >= worthOffering })
	if i >= 0 {
		guesses = thread.Union(guesses, c.Card.LabelReasons[i].Name)
	}
	_, guesses = thread.Split(slices.DeleteFunc(guesses, c.personRemoved), slices.Concat(plain.AddLabels, c.Pack.Implied(c.Issue.Labels)))
	if len(guesses) > 0 {
		plain.AddLabels = thread.Union(plain.AddLabels, guesses...)
		moves = append(moves, card.Move{Name: "label as " + strings.Join(guesses, ", "), Why: "The best guess, though not a sure one.", Draft: plain})
	}
	return moves
}
