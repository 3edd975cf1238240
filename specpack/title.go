package specpack

import (
	"strings"

	"github.com/docket/docket/triage/lazy"
)

// kindPrefix matches a start of a title that only says what kind of issue it is: "[DevTools Bug]: ", "Feature request: ".
var kindPrefix = lazy.Regexp(`(?i)^(?:\[(?:[\w .]{1,20} )?` + kindWords + `\]|(?:\w{1,12} )?` + kindWords + `: )`)

const kindWords = `(?:bug|bug report|feature|feature request|feat|enhancement|question|proposal)`

// BareTitle returns a title without the prefix that a template put there, for a list with little room.
func (p *Pack) BareTitle(title string) string {
	rest := title[len(kindPrefix().FindString(title)):]
	for _, t := range p.Templates {
		prefix := t.Title[:strings.IndexAny(t.Title, "]:")+1]
		after, ok := strings.CutPrefix(title, prefix)
		if ok && prefix != "" {
			rest = after
		}
	}
	bare := strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(rest), "- "), ": ")
	if bare == "" || rest == title {
		return title
	}
	return bare
}
