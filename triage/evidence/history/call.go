package history

import (
	"math"
	"slices"

	"github.com/docket/docket/triage/thread"
)

// The chances at which a candidate is called. At the first, fewer than one
// issue in fifty that has no known duplicate is said to have one.
const (
	DuplicateChance = 0.5
	relatedChance   = 0.3
)

// judge moves the candidate that the issue would be a duplicate of to the
// front, if it is about as good as the best, and sets each lead. It returns that
// candidate's position, or -1 if there can be none.
func (v *view) judge(ranked []candidate) int {
	for i := range ranked {
		ranked[i].signals[lead] = leadOf(ranked[i], ranked[i+1:])
	}
	best := slices.IndexFunc(ranked, func(c candidate) bool { return v.canBeOriginal(c.doc) })
	if best < 0 {
		return -1
	}
	chosen := best
	for i := best + 1; i < len(ranked); i++ {
		if v.canBeOriginal(ranked[i].doc) && v.servesBetter(ranked[i], ranked[chosen]) {
			chosen = i
		}
	}
	ranked[chosen].signals[lead] = ranked[best].signals[lead]
	moveUp(ranked, chosen, best)
	return best
}

func moveUp[T any](list []T, from, to int) {
	item := list[from]
	copy(list[to+1:], list[to:from])
	list[to] = item
}

// leadOf is how far a candidate's score stands above its rivals' together.
// More reports of the same thing are no cause for doubt.
func leadOf(c candidate, rivals []candidate) float64 {
	sum := 0.0
	for _, rival := range rivals {
		if !c.repeats() || !rival.repeats() {
			sum += math.Exp(rival.score - c.score)
		}
	}
	return min(-math.Log(sum), 3)
}

// repeats reports whether a candidate and the report are copies, or have the same long title.
func (c candidate) repeats() bool {
	return c.isCopy() || c.sameTitle
}

func (c candidate) isCopy() bool { return c.match.report >= 0.95 }

// servesBetter reports whether a reporter is better sent to one candidate than
// to another that ranks above it: to the oldest of open copies, and to one that
// was answered rather than one that was only closed.
func (v *view) servesBetter(c, above candidate) bool {
	if !v.status(c.doc).closed && c.repeats() && above.repeats() {
		return v.status(above.doc).closed || v.record(c.doc).number < v.record(above.doc).number
	}
	const asAlike = 0.5 // in log odds
	unanswered := v.status(above.doc).closed && !v.answered(above.doc)
	return unanswered && v.answered(c.doc) && c.likeness() > above.likeness()-asAlike
}

// likeness is a candidate's score for what the two say, whatever their dates.
func (c candidate) likeness() (score float64) {
	for s := text; s <= sameErrors; s++ {
		score += Weights[s].Rank * c.signals[s]
	}
	return score
}

// canBeOriginal reports whether the issue could be closed in a document's favour.
func (v *view) canBeOriginal(doc int) bool {
	s := v.status(doc)
	return v.precedes(v.record(doc)) && !s.stale && s.reason != thread.Duplicate
}

// chance is the probability that a candidate is the original.
func (c candidate) chance() float64 {
	odds := 0.0
	for s, w := range Weights {
		odds += w.Call * c.signals[s]
	}
	return 1 / (1 + math.Exp(-odds))
}

// isRelated reports whether a candidate is worth a look, closed or not and
// whoever wrote it. A small repository asks for more: among few issues, common
// words look rare, and something is always nearest.
func (v *view) isRelated(c candidate) bool {
	c.signals[closedFor], c.signals[series] = 0, 0
	doubt := min(0.1, max(0, 0.04*math.Log(1000/float64(v.size+1))))
	return c.sameTitle || c.chance() >= relatedChance+doubt
}

// Candidate is an issue that a report may repeat, as a fitter needs it.
type Candidate struct {
	Number  int
	Signals []float64 // in the order of Weights
	// Callable marks the one candidate, if any, whose chance decides whether it is called the original.
	Callable bool
}

// Candidates returns all that a replay of an issue weighs, best first.
func (ix *Index) Candidates(issue thread.Issue) []Candidate {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v := ix.view(issue, true)
	q := v.query(issue)
	ranked := q.rank(0)
	original := v.judge(ranked)
	found := make([]Candidate, len(ranked))
	for i, c := range ranked {
		found[i] = Candidate{int(v.record(c.doc).number), c.signals[:], i == original && q.difference(c) == ""}
	}
	return found
}
