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
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	v := ix.view(issue, replay)
	q := v.query(issue)
	ranked := v.rank(q, card.MaxRanked)
	i := v.judge(ranked)
	found := v.describe(q, ranked, card.MaxRanked)
	for i := range min(maxRelated, len(found)) {
		if v.isRelated(ranked[i]) {
			found[i].Relevance = card.Related
		}
	}
	if i < 0 || i >= len(found) {
		return found
	}
	original := &found[i]
	original.Differs = v.difference(q, ranked[i])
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
	return v.describe(q, v.rank(q, limit), limit)
}

func (v *view) describe(q *query, ranked []candidate, limit int) []card.SimilarIssue {
	found := make([]card.SimilarIssue, max(0, min(limit, len(ranked))))
	for i := range found {
		c, s := ranked[i], &found[i]
		s.Number, s.Title, s.Relevance = int(v.record(c.doc).number), v.title(c.doc), card.Weak
		s.Why, s.SharedWords = v.why(q, c)
		s.Cited = slices.Contains(q.cited, s.Number)
		v.setEnding(s, c.doc)
	}
	return found
}
