package turn

import (
	_ "embed"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

//go:embed cues.txt
var cues string

var (
	book         = phrase.NewBook("turn/cues.txt", cues)
	requests     = book.Group("requests")
	conditions   = book.Group("conditions")
	wantsToKnow  = book.Group("wantsToKnow")
	refersBack   = book.Group("refersBack")
	nudges       = book.Group("nudges")
	acknowledges = book.Group("acknowledges")
	agrees       = book.Group("agrees")
	confirms     = book.Group("confirms")
	intends      = book.Group("intends")
	regresses    = book.Group("regresses")
	filler       = book.Class("$filler")
	requestVerbs = book.Class("$send")
)

// maxText is how much of a comment's prose is read for its meaning.
const maxText = 4 << 10

// ownProse is what a comment's author says, without quotes, code blocks or earlier mails.
func ownProse(comment string) string {
	return markdown.Only(markdown.Newest(comment), markdown.Prose)
}

var emoji = lazy.Regexp(`:[\w+-]+:|\+ ?10*\b`)

// OnlyReacts reports whether a comment says no more than a reaction would: "+1", "same here", "thanks!".
func OnlyReacts(comment string) bool { return onlySays(comment, acknowledges|agrees) }

// onlySays reports whether a comment has nothing but emoji, "+1" and phrases of those groups.
func onlySays(comment string, groups phrase.Cues) bool {
	const longest = 160 // bytes
	newest := markdown.Newest(comment)
	said := strings.TrimSpace(markdown.Only(newest, markdown.Prose, markdown.Code))
	if len(said) > longest || (said == "" && newest != "") {
		return false
	}
	unaddressed := mention().ReplaceAllStringFunc(said, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return " "
	})
	bare := emoji().ReplaceAllString(unaddressed, " ")
	words := phrase.Split(bare)
	// With no words it is a reaction, unless it only calls somebody.
	reacted := len(words) == 0 && (unaddressed == said || bare != unaddressed)
	covered := make([]bool, len(words))
	for m := range book.Matches(words) {
		for i := m.From; i < m.To && groups.Has(m.Cue); i++ {
			covered[i], reacted = true, true
		}
	}
	for i, w := range words {
		if !covered[i] && !filler.Has(w.Text) && w.Text != "," {
			return false
		}
	}
	return reacted || (len(words) > 0 && bare != unaddressed)
}
