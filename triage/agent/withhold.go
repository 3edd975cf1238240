package agent

import (
	"errors"
	"slices"

	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/thread"
)

// Withheld stands in for a text that may describe a vulnerability.
const Withheld = "[withheld]"

// ErrWithheld is a tool's answer for such an issue.
var ErrWithheld = errors.New("that issue is withheld")

// withholds reports whether tools keep an issue back, for its words or for what people have called it.
func (r *reader) withholds(issue thread.Issue) bool {
	return slices.Contains(r.vulnerabilities, issue.Number) || r.isSensitive(issue)
}

func (c Case) isSensitive(issue thread.Issue) bool {
	return c.Pack.MarksVulnerability(issue.Labels) || c.mayDisclose(issue.Title, issue.Body)
}

// mayDisclose reports whether a text may describe a vulnerability. No model is
// sent one, whoever wrote it and whichever issue the model is working on.
func (c Case) mayDisclose(title, body string) bool {
	return classify.Discloses(title, body, c.Pack) != classify.NoDisclosure
}

// IsWithheld reports whether the case's own report is kept from models.
func (c Case) IsWithheld() bool { return c.isSensitive(c.Thread.Issue) }

// sendable returns a comment, a title or a tool's result as a model may have it.
func (c Case) sendable(text string) string {
	if c.mayDisclose("", text) {
		return Withheld
	}
	return text
}
