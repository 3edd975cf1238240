package history

import (
	"math"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Related returns the few issues that are related to one of another repository,
// whose number, and the numbers that it cites, mean nothing here.
func (ix *Index) Related(foreign thread.Issue) (related []card.SimilarIssue) {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	foreign.Number = 0
	v := ix.view(foreign, false)
	q := v.query(foreign)
	q.cited = nil
	ranked := q.rank(card.MaxRanked)
	v.judge(ranked)
	for i, s := range q.describe(ranked, maxRelated) {
		if v.isRelated(ranked[i]) {
			s.Relevance, s.Chance = card.Related, math.Round(100*ranked[i].chance())/100
			related = append(related, s)
		}
	}
	return related
}
