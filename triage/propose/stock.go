package propose

import (
	"slices"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/thread"
)

// stockMoves offers the maintainers' own stock replies, with the labels and the closing that go with them.
func (c Case) stockMoves() (moves []card.Move) {
	if c.Sensitive || c.Issue.Locked {
		return nil
	}
	for _, stock := range c.Stock {
		own := compose.SavedReply(stock.Reply, c.Issue, c.Repo.String())
		p := WithComment(c, stock.Move.Purpose(), own.Body)
		if own.Close != nil && !c.Issue.Closed {
			p.Close, p.Assignees = own.Close, []string{}
		}
		_, labels := thread.Split(slices.DeleteFunc(slices.Clone(own.AddLabels), c.personRemoved), c.Issue.Labels)
		p.AddLabels = card.List(thread.Union(p.AddLabels, labels...))
		move := card.Move{Name: stock.Name, Why: stock.Why, Draft: p}
		if !stock.Saved {
			move.Name, move.Template = "stock reply: "+stock.Name, stock.Body
		}
		moves = append(moves, move)
	}
	return moves
}
