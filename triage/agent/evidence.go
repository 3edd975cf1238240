package agent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
)

// ranked lists the top of a card's two rankings, for a prompt. Each text is
// cleaned before it is cut, which could leave a secret unrecognisable.
func (t *Team) ranked(c Case, weakToo bool) string {
	const top, longest = 5, 120
	var b strings.Builder
	// A reason is shown whole, since the Critic must read all that a brief may repeat.
	short := func(text string) string { return oneLine(t.clean(text), remark.longest) }
	for _, s := range c.Card.Similar[:min(len(c.Card.Similar), top)] {
		if weakToo || s.Relevance != card.Weak {
			fmt.Fprintf(&b, "Issue #%d (%s, %s): %s. Why: %s\n", s.Number, s.State, s.Relevance, t.title(c, s.Title, longest), short(s.Why))
		}
	}
	for _, f := range c.Card.Files[:min(len(c.Card.Files), top)] {
		if !weakToo && f.Confidence == card.Low {
			continue
		}
		fmt.Fprintf(&b, "File %s (%s). Why: %s\n", strings.TrimSuffix(fmt.Sprintf("%s:%d", f.Path, f.Line), ":0"), f.Confidence, short(f.Why))
		for _, commit := range f.Commits[:min(len(f.Commits), 2)] {
			fmt.Fprintf(&b, "  commit %.10s: %s\n", commit.SHA, t.title(c, commit.Subject, longest))
		}
	}
	return b.String()
}

// title is another issue's title or a commit's subject, for a prompt.
func (t *Team) title(c Case, title string, limit int) string {
	if c.mayDisclose(title, "") {
		return Withheld
	}
	return oneLine(t.clean(title), limit)
}

// given lists the fields that a report gives, for a prompt.
func given(c card.Completeness) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.Fields)) {
		state := "Given"
		if c.Fields[name].Invalid {
			state = "Given, but not in a usable form"
		}
		fmt.Fprintf(&b, "%s: %s = %s\n", state, name, oneLine(c.Fields[name].Value, 100))
	}
	return b.String()
}

// checklist lists what a report gives and lacks.
func checklist(c card.Completeness) string {
	if len(c.Missing) == 0 {
		return given(c)
	}
	return given(c) + "Not found: " + strings.Join(c.Missing, ", ") + "\n"
}
