package propose

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/stack"
)

const (
	// describedIn is how many words of their own let a reporter describe a problem well enough to start on.
	describedIn = 60
	// pastedIn is how many bytes make a paste more than a fragment.
	pastedIn = 80
)

//go:embed cues.txt
var cues string

var (
	book          = phrase.NewBook("propose/cues.txt", cues)
	published     = book.Group("published")
	suspects      = book.Group("suspects")
	interrogative = book.Group("interrogative")
	wishes        = book.Group("wishes")
	crashes       = book.Group("crashes")
	slow          = book.Group("slow")

	versionNumber = lazy.Regexp(`\d\.\d|\b[0-9a-f]{7,40}\b`)
	// change is an issue or a commit.
	change = lazy.Regexp(`#\d{2,}\b|\b[0-9a-f]{40}\b`)
	// snippet is a call, an expression or a command, in backticks or not.
	snippet = lazy.Regexp("`[^`\n]*[\\[(=][^`\n]*`|(?m)^\\s*(?:\\$ |\\./)\\S+ \\S")
	// scaffolding is a quotation, or a heading or check box that a form puts around the reporter's words.
	scaffolding = lazy.Regexp(`(?m)^\s*(?:#+ .*|>.*|\*\*[^*\n]+\*\*:?\s*$|[-*] \[[ xX]\].*)`)
)

// startingPoint says what lets somebody start work on a report, or is "" if nothing does.
// Extraction misses things, so any trace of an answer counts.
func (c Case) startingPoint() string {
	original, repeats := c.Card.Duplicate()
	switch {
	case c.Issue.Author.Maintainer:
		return "a maintainer filed it"
	case c.fixUnderReview() != 0:
		return fmt.Sprintf("#%d says that it fixes it", c.fixUnderReview())
	case repeats && !c.isBlank():
		return fmt.Sprintf("it seems to repeat #%d", original.Number)
	case c.Habits.OftenAsked && len(c.Earlier) == 0 && c.lacking() != "":
		return ""
	case len(c.Card.Completeness.Missing) == 0:
		return "nothing is missing"
	case c.supplies(isRecipe):
		return "it says how to reproduce the problem"
	case book.Says(c.Report.Title).Has(published):
		return "it is not the kind of problem that needs reproducing"
	case book.Says(c.Report.Title).Has(wishes):
		return "it asks for a change"
	}
	text := c.ownWords()
	prose := proseOf(text)
	pasted := c.hasPaste()
	switch {
	case len(stack.Frames(text)) > 0:
		return "it has a stack trace"
	case pasted && !c.supplies(isOutput), snippet().MatchString(prose):
		return "it includes code"
	case pasted && versionNumber().MatchString(prose):
		return "it shows the program's output, and a version"
	case change().MatchString(prose), extract.LinksToMore(prose, c.Repo.Name):
		return "it points to a change or a page"
	case len(strings.Fields(prose)) >= describedIn:
		return "it describes the problem at length"
	}
	return ""
}

// ownWords is all that the participants wrote, less any template's text.
func (c Case) ownWords() string {
	texts := []string{extract.OwnWords(c.Report.Body, c.Pack)}
	for _, reply := range c.Report.Replies {
		texts = append(texts, extract.OwnWords(reply.Text, c.Pack))
	}
	return strings.Join(texts, "\n\n")
}

func (c Case) hasPaste() bool { return len(markdown.Only(c.ownWords(), markdown.Code)) >= pastedIn }

// namesFault reports whether the title or the reporter's sentences say that something goes wrong.
func (c Case) namesFault() bool {
	return extract.Complains(c.Report.Title) || extract.Complains(proseOf(c.ownWords())) || c.supplies(isOutput)
}

func proseOf(text string) string {
	return scaffolding().ReplaceAllString(markdown.Only(text, markdown.Prose), "")
}

// fixUnderReview returns a pull request, open or merged, that says it fixes the issue, or 0.
func (c Case) fixUnderReview() int {
	for _, p := range c.Card.PullRequests {
		if p.Closes && p.State != "closed" {
			return p.Number
		}
	}
	return 0
}

// supplies reports whether the thread has a valid value for some field of a kind.
func (c Case) supplies(wanted func(field.Kind) bool) bool {
	for name, found := range c.Card.Completeness.Fields {
		if !found.Invalid && wanted(c.kindOf(name)) && !extract.Denies(found.Value) {
			return true
		}
	}
	return false
}

func (c Case) kindOf(name string) field.Kind {
	f, _ := c.Category().Checklist.Field(name)
	return extract.KindOf(f)
}

func isRecipe(k field.Kind) bool { return k == field.Steps || k == field.Sample || k == field.Command }

func isOutput(k field.Kind) bool { return k == field.Error || k == field.Trace || k == field.Log }
