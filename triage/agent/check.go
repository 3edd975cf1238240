package agent

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/vet"
)

// The checks that only an agent's answer needs, beside those of package vet.
const (
	Quotes    vet.Check = "quotes"    // are in the participants' text, and support their values
	Questions vet.Check = "questions" // ask only for fields that are missing
	Moves     vet.Check = "moves"     // a reply makes its move: it asks, or names the issue or link
	Repeats   vet.Check = "repeats"   // no earlier question is asked again word for word
	Echoes    vet.Check = "echoes"    // no part recites a prompt, as small models do
	Length    vet.Check = "length"    // no part runs on
)

// optionalChecks are those that a rubric may leave out.
var optionalChecks = []vet.Check{vet.Versions, vet.Promises, Repeats, Echoes, Length}

// Sources is what words about a case may draw on, for a writer who was shown evidence.
func (t *Team) Sources(c Case, evidence string) *vet.Sources {
	sources := &vet.Sources{
		Program: c.Repo.Name, Files: t.Code, Maintained: c.maintained(), Evidence: evidence,
		Issues: map[int]bool{c.Thread.Number: true}, Redact: t.Redact,
	}
	for _, similar := range c.Card.Similar {
		if similar.Relevance != card.Weak { // a reference leaves a backlink on the other issue
			sources.Issues[similar.Number] = true
		}
	}
	return sources
}

// maintained is what maintainers wrote in the pack and the thread. docket's
// own posts do not count, whoever approved them, since they quote reporters.
func (c Case) maintained() string {
	texts := []string{c.category().Playbook, c.Pack.SecurityContact}
	for _, field := range c.category().Checklist.Fields {
		texts = append(texts, field.Description, field.Question)
	}
	for _, contact := range c.Pack.Contacts {
		texts = append(texts, contact.URL)
	}
	for _, template := range c.Pack.Templates {
		texts = append(texts, template.Boilerplate...)
	}
	for _, comment := range c.Thread.Comments {
		if !slices.ContainsFunc(c.Posts, func(p conversation.Post) bool { return p.ID == comment.ID }) {
			texts = append(texts, maintainersWords(comment))
		}
	}
	return strings.Join(texts, "\n")
}

// maintainersWords is a maintainer's comment without what it quotes, or "" for anyone else's.
func maintainersWords(c thread.Comment) string {
	if !c.Author.Maintainer || c.Author.Bot {
		return ""
	}
	return markdown.Only(markdown.Newest(c.Body), markdown.Prose, markdown.Fence, markdown.Code)
}

// form is a kind of text, with what it may be.
type form struct {
	longest    int // characters
	toReporter bool
}

var (
	remark     = form{longest: 240}
	statement  = form{longest: 900}
	wholeReply = form{longest: 1500, toReporter: true}
)

// checker applies a rubric's checks to one agent's words.
type checker struct {
	*vet.Sources
	rubric Rubric
}

// allowIssuesIn lets the words cite each issue that text does.
func (c checker) allowIssuesIn(text string) {
	for _, match := range patterns().Issue.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[1]) // one that overflows names no issue
		c.Issues[number] = true
	}
}

// flags returns the checks that text fails, the gravest first.
func (c checker) flags(ctx context.Context, text string, as form) []vet.Flag {
	c.ToReporter = as.toReporter
	flags := vet.Text(ctx, text, c.Sources)
	if recitesPrompt(text) {
		flags = append(flags, vet.Flag{Check: Echoes})
	}
	if len([]rune(text)) > as.longest {
		flags = append(flags, vet.Flag{Check: Length})
	}
	return slices.DeleteFunc(flags, func(f vet.Flag) bool { return !c.rubric.enforces(f.Check) })
}

// checked returns text, or "" if it fails a check. A part goes
// whole: with a word cut out, what is left may say something else.
func (w *worker) checked(ctx context.Context, part, text string, as form, c checker) string {
	flags := c.flags(ctx, text, as)
	if len(flags) == 0 {
		return text
	}
	w.remove(part, flags[0].Check)
	if flags[0].Words != "" {
		w.flagged = append(w.flagged, flags...)
	}
	return ""
}
