package propose

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/stack"
	"github.com/docket/docket/triage/thread"
)

// titledIn is how many words, or Chinese or Japanese characters, let a title state a problem.
const titledIn = 4

var (
	measurement = lazy.Regexp(`(?i)\d ?(?:[mnµ]?s|secs?|seconds|mins?|minutes|hours?|[kmg]i?b)\b|\d ?%|\bprofil|flame ?graph`)
	word        = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}]|[\pL\pN]\S*`)
)

// lacking names what a crash or a slowdown needs, if the report has no trace of that, and no example to run.
func (c Case) lacking() string {
	title := book.Says(c.Report.Title)
	if !title.Has(crashes|slow) || title.Has(wishes) || len(c.Category().Checklist.Fields) == 0 || c.isBlank() {
		return ""
	}
	text := c.ownWords()
	switch {
	case c.hasPaste(), len(stack.Frames(text)) > 0, c.supplies(isOutput), c.linksToExample():
		return ""
	case title.Has(crashes):
		return compose.Backtrace
	case measurement().MatchString(c.Report.Title + "\n" + text):
		return ""
	}
	return compose.Profile
}

func (c Case) linksToExample() bool {
	for name, found := range c.Card.Completeness.Fields {
		if isRecipe(c.kindOf(name)) && extract.LinksToMore(found.Value, c.Repo.Name) {
			return true
		}
	}
	return false
}

// isBlank reports whether neither the title nor the rest says what a new issue is about.
// A strict pack has its checklist for that.
func (c Case) isBlank() bool {
	titled := len(word().FindAllString(c.Report.Title, titledIn)) == titledIn || extract.Complains(c.Report.Title)
	return !titled && c.Pack.Quiet() && len(c.Earlier) == 0 && !c.Issue.Author.Maintainer && c.hasOnlyTitle()
}

func (c Case) hasOnlyTitle() bool { return OnlyRepeats(c.Report.Title, c.ownWords()) }

// OnlyRepeats reports whether people's own words are nothing but the title, once or again.
func OnlyRepeats(title, text string) bool {
	isNew := func(said string) bool { return !strings.Contains(title, said) }
	return !slices.ContainsFunc(word().FindAllString(proseOf(text), -1), isNew) && strings.TrimSpace(markdown.Only(text, markdown.Code)) == ""
}

// blankMoves offers to close without a word an issue that has only a title, which names no fault.
func (c Case) blankMoves() []card.Move {
	if c.Issue.Closed || !c.Pack.Quiet() || c.Issue.Author.Maintainer || !c.hasOnlyTitle() || c.namesFault() {
		return nil
	}
	closing := c.labels("")
	closing.Close, closing.Assignees = &card.Close{Reason: thread.NotPlanned}, []string{}
	return []card.Move{{Name: "close as empty", Why: "It has only a title.", Draft: closing}}
}
