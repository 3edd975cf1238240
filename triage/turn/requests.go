package turn

import (
	"strings"

	"github.com/docket/docket/triage/markdown"
)

// Requests returns the lines of a comment that ask something, each with any
// list that it introduces, and the logins that those lines mention.
func Requests(comment string) (text string, to []string) {
	var kept []string
	inList := false
	for line := range strings.Lines(ownProse(comment)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		bullet, _ := markdown.ListItem(line)
		isItem := bullet > 0
		keep := Asks(line) || inList && isItem
		if keep {
			kept = append(kept, line)
		}
		inList = strings.HasSuffix(line, ":") || inList && isItem
	}
	text = strings.Join(kept, "\n")
	return text, mentionsIn(text)
}
