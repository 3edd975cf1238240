package agent

import (
	"context"

	"github.com/docket/docket/triage/evidence/learn"
)

// Precedent is a similar issue, with the first thing that a maintainer said on it.
type Precedent struct{ Title, Reply string }

// precedents reads how maintainers answered the most similar issues. It shows a
// model when this project speaks, and in what tone.
func (r *reader) precedents(ctx context.Context) (found []Precedent) {
	const tries, most, titleBytes, replyBytes = 5, 3, 100, 400
	for _, similar := range r.Card.Similar[:min(len(r.Card.Similar), tries)] {
		t, err := r.issue(ctx, similar.Number)
		if err != nil || t.Author.Maintainer || r.withholds(t.Issue) {
			continue
		}
		first, _, ok := learn.FirstReply(t)
		if !ok || r.mayDisclose("", first.Body) {
			continue
		}
		found = append(found, Precedent{oneLine(r.clean(t.Title), titleBytes), oneLine(r.clean(maintainersWords(first)), replyBytes)})
		if len(found) == most {
			break
		}
	}
	return found
}
