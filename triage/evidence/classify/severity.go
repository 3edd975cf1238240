package classify

import (
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Severity says how much harm an issue of this category describes.
func Severity(issue thread.Issue, category string) card.Severity {
	signs := read(issue.Title, issue.Body, new(specpack.Pack)).signs()
	s, purpose := strengthsOf(signs), purposeOf(category)
	switch {
	case disclosureIn(signs) == SureDisclosure:
		return card.SeverityCritical
	case purpose.Has(feature | question | docs | offTopic):
		return card.SeverityLow
	case s[grave] >= 2:
		return card.SeverityCritical
	case purpose == security || s[crash] >= 1.5 || purpose == crash && s[crash] >= 0.5 || s[grave]+s[blocking]/2 >= 1:
		return card.SeverityHigh
	case s[slight] >= 1 && s[blocking] == 0:
		return card.SeverityLow
	}
	return card.SeverityMedium
}
