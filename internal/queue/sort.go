package queue

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
)

// Order is a way to sort rows.
type Order string

// The orders.
const (
	ByActivity  Order = "activity"  // most recently active first
	ByPriority  Order = "priority"  // the severe, the regressions and the much wanted first
	ByAge       Order = "age"       // oldest first
	ByReactions Order = "reactions" // most first
	ByScore     Order = "score"     // most complete first, and unscored last
	ByReply     Order = "reply"     // the latest reply or mention first
)

// Orders returns every order, the default first.
func Orders() []Order { return []Order{ByActivity, ByPriority, ByReply, ByAge, ByReactions, ByScore} }

// ParseOrder reads an order's name. The empty name is the default.
func ParseOrder(name string) (Order, error) {
	order := cmp.Or(Order(strings.ToLower(name)), ByActivity)
	if !slices.Contains(Orders(), order) {
		return "", fmt.Errorf("cannot sort by %q: use activity, priority, reply, age, reactions or score", name)
	}
	return order, nil
}

// NeedsAssessment reports whether the order depends on the rules having run.
func (o Order) NeedsAssessment() bool { return o == ByScore }

// Compare orders two rows. Ties go to the more recently active, then the newer.
func (o Order) Compare(a, b *Row) int {
	var first int
	switch o {
	case ByPriority:
		first = cmp.Compare(b.priority(), a.priority())
	case ByReply:
		first = b.Since.Compare(a.Since)
	case ByAge:
		first = cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Number, b.Number))
	case ByReactions:
		first = cmp.Compare(b.Reactions, a.Reactions)
	case ByScore:
		first = cmp.Compare(b.Assessment.rank(), a.Assessment.rank())
	}
	return cmp.Or(first, b.UpdatedAt.Compare(a.UpdatedAt), cmp.Compare(b.Number, a.Number))
}

// Sort puts rows in order.
func Sort(rows []Row, order Order) {
	slices.SortFunc(rows, func(a, b Row) int { return order.Compare(&a, &b) })
}

// MuchWanted reports whether an issue has enough reactions to be put ahead.
func (r *Row) MuchWanted() bool { return r.Reactions >= 5 }

// priority puts a critical issue first, and the rest by how many reasons they have to be ahead.
func (r *Row) priority() int {
	n := 0
	if r.Severity == card.SeverityCritical {
		n += 4
	}
	for _, ahead := range [...]bool{r.Severity == card.SeverityHigh, r.Regression, r.MuchWanted()} {
		if ahead {
			n++
		}
	}
	return n
}

func (a Assessment) rank() int {
	if !a.Scored {
		return math.MinInt
	}
	return a.Score
}
