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
		if speaksOfQuestions(c.Name + " " + c.About) {
			addresses = append(addresses, c.URL)
		}
	}
	for _, t := range templates {
		addresses = append(addresses, t.support)
	}
	for _, c := range contacts {
		if hasAnyWord(c.Name+" "+c.URL, "discussion", "discussions", "forum", "discourse", "community", "chat", "discord", "slack") {
			addresses = append(addresses, c.URL)
		}
	}
	if slices.ContainsFunc(templates, func(t template) bool { return t.purpose == question && t.support == "" }) {
		return ""
	}
	return cmp.Or(addresses...)
}

// noteSupport keeps the first address that follows a word about questions, on one line of a template's text.
func (t *template) noteSupport(text string) {
	for line := range strings.Lines(text) {
		from := 0
		for _, at := range addresses().FindAllStringIndex(line, -1) {
			address := strings.TrimRight(line[at[0]:at[1]], ".,;:!")
			if t.support == "" && isLink(address) && hasAnyWord(line[from:at[0]], "question", "questions") {
				t.support = address
			}
			from = at[1]
		}
	}
}

func speaksOfQuestions(text string) bool {
	return hasAnyWord(text, "question", "questions", "ask", "help", "support", "usage") &&
		!hasAnyWord(text, "faq", "commercial", "paid", "enterprise", "sponsor", "donate")
}

func hasAnyWord(text string, wanted ...string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return slices.Contains(wanted, strings.ToLower(word)) })
}
