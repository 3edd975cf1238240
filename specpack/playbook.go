package specpack

import (
	"strings"

	"github.com/docket/docket/triage/markdown"
)

// NextSteps returns the items of the playbook's list of next steps or, if it
// has none, of its first list under a heading such as "Diagnostic steps".
func (c Category) NextSteps() []string {
	for _, topic := range []string{"nextstep", "diagnos", "troubleshoot", "steps"} {
		items := listUnder(c.Playbook, topic)
		if items != nil {
			return items
		}
	}
	return nil
}

// listUnder returns the first list below a heading whose Key holds topic.
// An item keeps its wrapped lines, and loses its sub-items.
func listUnder(text, topic string) []string {
	var items []string
	wanted, open, depth := false, false, 0
	for line := range markdown.Lines(text) {
		trimmed := strings.TrimSpace(line.Text)
		indent := strings.Index(line.Text, trimmed)
		title, isHeading := heading(line)
		bullet, _ := markdown.ListItem(trimmed)
		switch {
		case isHeading && items != nil:
			return items
		case isHeading:
			wanted = strings.Contains(Key(title), topic)
		case !wanted || line.Kind != markdown.Prose || trimmed == "":
			open = false
		case bullet > 0 && (items == nil || indent <= depth):
			items, open, depth = append(items, strings.TrimSpace(strings.TrimPrefix(trimmed[bullet:], "[ ]"))), true, indent
		case bullet > 0:
			open = false
		case open:
			items[len(items)-1] += " " + trimmed
		}
	}
	return items
}

// heading returns the text of a line that is a heading, or is all bold as if it were one.
func heading(line markdown.Line) (string, bool) {
	text := strings.TrimSpace(line.Text)
	if line.Kind != markdown.Prose || line.Indented() {
		return "", false
	}
	rest := strings.TrimLeft(text, "#")
	if rest != text && strings.HasPrefix(rest, " ") {
		return strings.Trim(rest, " #*:"), true
	}
	inner, opens := strings.CutPrefix(strings.TrimSuffix(text, ":"), "**")
	inner, closes := strings.CutSuffix(inner, "**")
	return strings.Trim(inner, " :"), opens && closes && inner != "" && !strings.Contains(inner, "**")
}
