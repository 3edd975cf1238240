package specpack

import (
	"cmp"
	"slices"
	"strings"
)

// supportAddress returns where a repository wants usage questions: the contact
// link that says so, or else the address that a template gives for them. A
// repository with a template for questions wants them in its tracker.
func supportAddress(contacts []Contact, templates []template) string {
	var addresses []string
	for _, c := range contacts {
		if says(c.Name+" "+c.About, takesQuestions) && !says(c.Name+" "+c.About, notForQuestions) {
			addresses = append(addresses, c.URL)
		}
	}
	for _, t := range templates {
		addresses = append(addresses, t.support)
	}
	for _, c := range contacts {
		if NamesForum(c.Name + " " + c.URL) {
			addresses = append(addresses, c.URL)
		}
	}
	if slices.ContainsFunc(templates, func(t template) bool { return t.purpose == Question && t.support == "" }) {
		return ""
	}
	return cmp.Or(addresses...)
}

// SupportOr returns where usage questions go. The fallback is for a repository whose files do not say.
func (p *Pack) SupportOr(fallback string) string {
	if slices.ContainsFunc(p.Templates, func(t Template) bool { return PurposeOf(t.Name) == Question }) {
		return p.Support
	}
	return cmp.Or(p.Support, fallback)
}

// NamesForum reports whether a name or an address is that of a place for discussion.
func NamesForum(name string) bool { return says(name, forum) }

// noteSupport keeps the first address that follows a word about questions, on one line of a template's text.
func (t *template) noteSupport(text string) {
	for line := range strings.Lines(text) {
		from := 0
		for _, at := range addresses().FindAllStringIndex(line, -1) {
			address := strings.TrimRight(line[at[0]:at[1]], ".,;:!")
			if t.support == "" && isLink(address) && strings.Contains(strings.ToLower(line[from:at[0]]), "question") {
				t.support = address
			}
			from = at[1]
		}
	}
}
