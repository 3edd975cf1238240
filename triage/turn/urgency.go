package turn

import (
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// Urgency is what puts a report ahead of others. It is a first estimate, made
// without the history or the code, so a card may differ.
type Urgency struct {
	Severity   card.Severity `json:"severity,omitempty"`
	Regression bool          `json:"regression,omitempty"`
}

var noHistory = sync.OnceValue(func() *history.Index { return history.New() })

// UrgencyOf estimates a report's urgency.
func UrgencyOf(issue thread.Issue, pack *specpack.Pack) Urgency {
	u := Urgency{Severity: classify.Severity(issue, classify.Category(issue, pack, noHistory(), false).Category)}
	saysRegression := func(text string) bool { return strings.Contains(strings.ToLower(text), "regression") }
	u.Regression = slices.ContainsFunc(issue.Labels, saysRegression)
	if !u.Regression && u.Severity != card.SeverityLow {
		own := snip.Head(ownProse(extract.OwnWords(issue.Body, pack)), maxText)
		u.Regression = (book.Says(issue.Title) | book.Says(own)).Has(regresses) || saysRegression(issue.Title)
	}
	return u
}
