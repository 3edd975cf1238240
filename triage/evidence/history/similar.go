package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// maxRelated is how many issues can be called related. Drafts
// show those, and a long list helps nobody.
const maxRelated = 3

// Similar ranks the issues that resemble this one, which need not be in the
// index. At most one is a duplicate, and it comes first. Under replay, only what
// was known when the issue was filed counts.
func (ix *Index) Similar(issue thread.Issue, replay bool) []card.SimilarIssue {
	similar, _ := ix.Compare(issue, replay, 0)
	return similar
}

// Neighbour is an issue that resembles another.
type Neighbour struct {
	Number   int
	Likeness float64  // of their texts: about 1 for a copy
	Fix      card.Fix // what is known to have closed it
}

// Compare is Similar, and also returns up to limit issues by their likeness alone, nearest first.
func (ix *Index) Compare(issue thread.Issue, replay bool, limit int) (similar []card.SimilarIssue, nearest []Neighbour) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v := ix.view(issue, replay)
	q := v.query(issue)
	o := q.overlap()
	defer o.release()
	if limit > 0 {
		for _, m := range q.nearest(o, limit, func(int) float64 { return 1 }) {
			nearest = append(nearest, Neighbour{int(v.record(m.doc).number), m.text(), v.fix(m.doc)})
		}
	}
	slices.SortStableFunc(nearest, func(a, b Neighbour) int { return cmp.Compare(b.Likeness, a.Likeness) })
	return q.call(q.rankBy(o, card.MaxRanked)), nearest
}

// call describes the best candidates, and says which are related and which is the original.
func (q *query) call(ranked []candidate) []card.SimilarIssue {
	i := q.judge(ranked)
	found := q.describe(ranked, card.MaxRanked)
	for i := range min(maxRelated, len(found)) {
		if q.isRelated(ranked[i]) {
			found[i].Relevance = card.Related
		}
	}
	if i < 0 || i >= len(found) {
		return found
	}
	original := &found[i]
	original.Differs = q.difference(ranked[i])
	if original.Differs != "" {
		return found
	}
	chance := ranked[i].chance()
	original.Chance = math.Round(100*chance) / 100
	if chance >= DuplicateChance {
		original.Relevance = card.Duplicate
		moveUp(found, i, 0)
	}
	return found
}

// Search finds the issues that best match some words, and leaves it to the
// caller to judge them. If asOf is not nil, only what was known when that issue
// was filed counts.
func (ix *Index) Search(words string, limit int, asOf *thread.Issue) []card.SimilarIssue {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v := ix.view(*cmp.Or(asOf, &thread.Issue{}), asOf != nil)
	q := v.query(thread.Issue{Title: words})
	return q.describe(q.rank(limit), limit)
}

func (q *query) describe(ranked []candidate, limit int) []card.SimilarIssue {
	found := make([]card.SimilarIssue, max(0, min(limit, len(ranked))))
	for i := range found {
		c, s := ranked[i], &found[i]
		s.Number, s.Title, s.Relevance = int(q.record(c.doc).number), q.title(c.doc), card.Weak
		s.Why, s.SharedWords = q.why(c)
		s.Cited = slices.Contains(q.cited, s.Number)
		q.setEnding(s, c.doc)
	}
	return found
}
