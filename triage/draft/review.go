package draft

import (
	"slices"

	"github.com/docket/docket/triage/card"
)

// Verdict is what a person made of docket's proposal.
type Verdict string

// The verdicts.
const (
	Unedited Verdict = "unedited"
	Edited   Verdict = "edited"
	Dropped  Verdict = "dropped" // discarded, undone, or sent without docket's comment
)

// Review is the verdict on one card's draft.
type Review struct {
	Number  int          `json:"number"`
	Purpose card.Purpose `json:"purpose"` // of docket's comment; empty if it proposed none
	Verdict Verdict      `json:"verdict"`
}

// Review compares what the draft sends with what its card proposed. It reports
// false if the card proposed nothing, or if the person never started from it.
func (d Draft) Review() (Review, bool) {
	proposed := New(d.Card, d.Basis, d.NeedsInfo)
	review := Review{Number: d.Card.Number, Purpose: proposed.purpose(), Verdict: Edited}
	sameChanges := slices.Equal(d.Outgoing().Changes(), proposed.Outgoing().Changes())
	switch {
	case proposed.Proposal.IsEmpty() || d.Taken != nil && d.Taken.Name == "":
		return review, false
	case proposed.Comments() && d.purpose() != proposed.purpose():
		review.Verdict = Dropped
	case sameChanges && sameWords(d.Outgoing().Body, proposed.Proposal.Body):
		review.Verdict = Unedited
	case d.Taken != nil && d.Taken.Draft.Purpose != card.ToBrief:
		review.Verdict = Dropped
	}
	return review, true
}
