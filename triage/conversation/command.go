package conversation

import (
	"strings"

	"github.com/docket/docket/triage/markdown"
)

// command is an instruction to docket in a comment.
type command string

const (
	stop     command = "/stop"
	diagnose command = "/diagnose"
)

// commandIn finds a command at the start of a line, outside quotes, code and a mail's history.
// A request to stop wins over any other.
func commandIn(comment string) (found command) {
	for line := range markdown.Lines(markdown.Newest(comment)) {
		text := strings.TrimSpace(line.Text)
		if line.Kind != markdown.Prose || line.Indented() || !strings.HasPrefix(text, "/") {
			continue
		}
		word := command(strings.ToLower(strings.TrimRight(strings.Fields(text)[0], ".,:!")))
		switch word {
		case stop:
			return stop
		case diagnose:
			found = diagnose
		}
	}
	return found
}
