package specpack

import (
	"slices"
	"strings"
)

// Verdict finds among an issue's labels one by which a person accepted it, such
// as "confirmed", and one by which they declined it, such as "wontfix".
func (p *Pack) Verdict(labels []string) (accepted, declined string) {
	for _, label := range labels {
		role := verdictOf(label)
		switch {
		case p.TemplateApplies(label):
		case role == roleAccepted:
			accepted = label
		case role == roleDeclined:
			declined = label
		}
	}
	return accepted, declined
}

// verdictOf is a label's role. Where its name joins a kind to a verdict, as in "confirmed-bug", it is the verdict's.
func verdictOf(label string) string {
	rest := slices.DeleteFunc(words(label), func(word string) bool { return isKind(labelWords().senses[Key(word)].role) })
	role := senseOf(strings.Join(rest, " ")).role
	if role == roleAccepted || role == roleDeclined {
		return role
	}
	return senseOf(label).role
}

// MarksVulnerability reports whether any of an issue's labels files it under security.
func (p *Pack) MarksVulnerability(labels []string) bool {
	return slices.ContainsFunc(p.Implied(labels), func(label string) bool {
		denied := slices.ContainsFunc(words(label), func(word string) bool { return listed("denial", Key(word)) })
		return PurposeOf(label) == Security && !denied
	})
}

// TemplateApplies reports whether an issue template applies a label, so that it may be nobody's choice.
func (p *Pack) TemplateApplies(label string) bool {
	return slices.ContainsFunc(p.Templates, func(t Template) bool {
		return slices.ContainsFunc(t.Labels, func(applied string) bool { return strings.EqualFold(applied, label) })
	})
}

// IsBoilerplate reports whether a line is a template's own text. A nil pack has none.
func (p *Pack) IsBoilerplate(line string) bool {
	line = strings.TrimSpace(line)
	return p != nil && slices.ContainsFunc(p.Templates, func(t Template) bool { return slices.Contains(t.Boilerplate, line) })
}
