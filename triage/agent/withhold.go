package agent

import "github.com/docket/docket/triage/evidence/classify"

// Withheld stands in for a text that may describe a vulnerability.
const Withheld = "[withheld]"

// mayDisclose reports whether a text may describe a vulnerability. No model is
// sent one, whoever wrote it and whichever issue the model is working on.
func (c Case) mayDisclose(title, body string) bool {
	return classify.Discloses(title, body, c.Pack) != classify.NoDisclosure
}

// IsWithheld reports whether the case's own report is kept from models.
func (c Case) IsWithheld() bool { return c.mayDisclose(c.Thread.Title, c.Thread.Body) }

// sendable returns a comment, a title or a tool's result as a model may have it.
func (c Case) sendable(text string) string {
	if c.mayDisclose("", text) {
		return Withheld
	}
	return text
}
