package store

import (
	"context"
	"slices"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
)

// Reviews returns what a person made of each draft that they sent, undid or discarded.
func (s *Store) Reviews(ctx context.Context) ([]draft.Review, error) {
	approvals, err := s.approvals(ctx, "status IN (?, ?) AND NOT "+unreviewed, Sent, Undone)
	if err != nil {
		return nil, err
	}
	var reviews []draft.Review
	for _, a := range approvals {
		if review, ok := a.Draft.Review(); ok {
			if a.Status == Undone {
				review.Verdict = draft.Dropped
			}
			reviews = append(reviews, review)
		}
	}
	discarded, err := all[draft.Review](ctx, s.db, "SELECT value FROM notes, json_each(data, '$.discarded') WHERE source = ?", s.source)
	return append(reviews, discarded...), s.explain(err)
}

// unreviewed selects the approvals whose draft no person saw.
const unreviewed = "coalesce(data ->> 'unattended', data ->> 'unseen', false)"

// UnreviewedLabels returns, by issue, the labels of docket's own choosing that
// it applied from this machine with nobody looking.
func (s *Store) UnreviewedLabels(ctx context.Context) (map[int][]string, error) {
	approvals, err := s.approvals(ctx, "status NOT IN (?, ?) AND "+unreviewed, Undone, Void)
	labels := map[int][]string{}
	for _, a := range approvals {
		for _, c := range a.Effect.Changes {
			proposed := a.Draft.Card.Draft != nil && slices.ContainsFunc(a.Draft.Card.Draft.Changes(), c.Is)
			if proposed && c.Attribute == card.Label && c.Adds() {
				labels[a.Number()] = append(labels[a.Number()], c.To)
			}
		}
	}
	return labels, err
}
