package propose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/stack"
)

const (
	// nearThreshold is the gap in points within which a strict pack asks two questions, and not three.
	nearThreshold = 20
	// describedIn is how many words of their own let a reporter describe a problem well enough to start on.
	describedIn = 60
	// pastedIn is how many bytes make a paste more than a fragment.
	pastedIn = 80
)

// Questions returns the fields to ask for now, and a sentence that says why. It returns none for a workable report.
func Questions(c Case) (fields []string, why string) {
	done := c.Card.Completeness
	if c.Pack.Quiet() {
		start := c.startingPoint()
		if start != "" && c.Form != card.Ask {
			return nil, "Work can start: " + start + "."
		}
		return mostUseful(c), "Nobody could start work on it: it gives no way to see the problem."
	}
	score := fmt.Sprintf("The report scores %d against a threshold of %d", done.Score, done.Threshold)
	most := 3
	switch {
	case done.Score >= done.Threshold && c.Form != card.Ask:
		return nil, score + "."
	case len(done.Missing) == 0:
		return nil, score + ", but nothing is left to ask."
	case c.fixUnderReview() != 0 && c.Form != card.Ask:
		return nil, fmt.Sprintf("%s, but #%d says that it fixes it.", score, c.fixUnderReview())
	case done.Threshold-done.Score <= nearThreshold:
		most = 2
	}
	return slices.Clone(done.Missing[:min(most, len(done.Missing))]), score + "."
}

// mostUseful returns the one or two missing fields that would best let work start.
func mostUseful(c Case) []string {
	const most = 2
	rank := func(name string) int {
		return slices.Index([]bool{isRecipe(c.kindOf(name)), c.kindOf(name) == extract.Version, true}, true)
	}
	missing := slices.SortedStableFunc(slices.Values(c.Card.Completeness.Missing), func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	missing = slices.CompactFunc(missing, func(a, b string) bool { return isRecipe(c.kindOf(a)) && isRecipe(c.kindOf(b)) })
	return missing[:min(most, len(missing))]
}

// startingPoint says what lets somebody start work on a report, or is "" if nothing does.
// Extraction misses things, so any trace of an answer counts.
func (c Case) startingPoint() string {
	done := c.Card.Completeness
	original, repeats := c.Card.Duplicate()
	text := c.ownWords()
	pasted := len(markdown.Only(text, markdown.Code)) >= pastedIn
	switch {
	case len(done.Missing) == 0:
		return "nothing is missing"
	case c.Issue.Author.Maintainer:
		return "a maintainer filed it"
	case c.fixUnderReview() != 0:
		return fmt.Sprintf("#%d says that it fixes it", c.fixUnderReview())
	case repeats:
		return fmt.Sprintf("it seems to repeat #%d", original.Number)
	case c.supplies(isRecipe):
		return "it says how to reproduce the problem"
	case len(stack.Frames(text)) > 0:
		return "it has a stack trace"
	case pasted && !c.supplies(isOutput):
		return "it includes code or output"
	case pasted && versionNumber.MatchString(markdown.Only(text, markdown.Prose)):
		return "it shows the program's output, and a version"
	case pointer.MatchString(text):
		return "it points to a file, a change or a page"
	case needsNoReproduction.MatchString(c.Report.Title):
		return "it is not the kind of problem that needs reproducing"
	case len(strings.Fields(withoutLabels(text))) >= describedIn:
		return "it describes the problem at length"
	}
	return ""
}

var (
	// pointer finds a place to look: an issue, a commit, or a link that goes below a site's front page.
	pointer = regexp.MustCompile(`#\d{2,}\b|\b[0-9a-f]{40}\b|https?://(?:[\w-]+\.)+\w+/[\w.-]+/(?:[\w.-]+/)?(?:blob|commit|pull|issues|actions|files|docs?)/`)
	// needsNoReproduction finds a title about wording or a link.
	needsNoReproduction = regexp.MustCompile(`(?i)\b(?:typos?|misspel\w+|spelling|grammar|wording|readme|docs?|documentation|licen[sc]e|changelog|(?:broken|dead|wrong|outdated) (?:link|url)s?|(?:link|url)s? (?:is |are )?(?:broken|dead))\b`)
	versionNumber       = regexp.MustCompile(`\d\.\d`)
	label               = regexp.MustCompile(`(?m)^\s*(?:#+ .*|>.*|\*\*[^*\n]+\*\*:?\s*$|[-*] \[[ xX]\].*)`)
)

// withoutLabels drops the quotations, and the headings and check boxes that a form puts around the reporter's words.
func withoutLabels(text string) string {
	return label.ReplaceAllString(markdown.Only(text, markdown.Prose), "")
}

// ownWords is all that the participants wrote, less any template's text.
func (c Case) ownWords() string {
	texts := []string{extract.OwnWords(c.Report.Body, c.Pack)}
	for _, reply := range c.Report.Replies {
		texts = append(texts, extract.OwnWords(reply.Text, c.Pack))
	}
	return strings.Join(texts, "\n\n")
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
func (c Case) supplies(wanted func(extract.Kind) bool) bool {
	for name, field := range c.Card.Completeness.Fields {
		if !field.Invalid && wanted(c.kindOf(name)) && !extract.Denies(field.Value) {
			return true
		}
	}
	return false
}

func (c Case) kindOf(name string) extract.Kind {
	field, _ := c.Category().Checklist.Field(name)
	return extract.KindOf(field)
}

func isRecipe(k extract.Kind) bool {
	return k == extract.Steps || k == extract.Sample || k == extract.Command
}

func isOutput(k extract.Kind) bool {
	return k == extract.Error || k == extract.Trace || k == extract.Log
}

func quotes(text string, field card.Field) bool { return strings.Contains(text, field.Quote) }

func inWords(fields []string) string { return strings.ReplaceAll(strings.Join(fields, ", "), "_", " ") }
