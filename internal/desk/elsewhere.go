package desk

import (
	"cmp"
	"context"
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// maxElsewhere is how many issues of other repositories are worth showing.
const maxElsewhere = 3

// Elsewhere returns the issues of the workspace's other repositories that are
// related to a card's issue, best first, each with its Repo. They are for a person
// to read, and may be private. That is why the pipeline never sees them: no draft,
// prompt, log or duplicate closing can then name one. It makes no request.
func (d *Desk) Elsewhere(ctx context.Context, c card.Card) ([]card.SimilarIssue, error) {
	others := slices.DeleteFunc(slices.Clone(d.workspace.Desks()), func(other *Desk) bool { return other == d })
	if len(others) == 0 || (specpack.Category{Name: c.Category}).Is(specpack.Security) { // such a card has no leads either
		return nil, nil
	}
	t, _, err := d.source.Held(ctx, c.Number)
	if err != nil {
		return nil, err
	}
	mask := d.current().redactor().WithContext(ctx)
	t.Title, t.Body = mask.Text(t.Title), mask.Text(t.Body)
	found, failed := Gather(ctx, others, func(ctx context.Context, other *Desk) ([]card.SimilarIssue, error) {
		return other.evidence.relatedTo(ctx, t.Issue)
	})
	slices.SortStableFunc(found, func(a, b card.SimilarIssue) int { return cmp.Compare(b.Chance, a.Chance) })
	return found[:min(len(found), maxElsewhere)], d.workspace.Join(failed)
}

func (e *evidence) relatedTo(ctx context.Context, foreign thread.Issue) ([]card.SimilarIssue, error) {
	d := e.desk
	if err := d.workspace.builds.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.workspace.builds.Release(1)
	issues, err := e.issuesAlone(ctx)
	if err != nil {
		return nil, err
	}
	s, related := d.current(), issues.Related(foreign)
	for i, r := range related {
		related[i] = card.SimilarIssue{
			Repo: d.Repo().String(), Private: s.facts.Private, Number: r.Number, Title: s.redactor().Text(r.Title),
			State: r.State, Reason: r.Reason, Relevance: r.Relevance, Chance: r.Chance, Why: r.Why, ClosedAt: r.ClosedAt,
		}
	}
	return related, nil
}
