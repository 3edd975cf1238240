// Package compose writes docket's comments and the brief, from templates. Every
// mention in them is made here, and text from elsewhere is made inert here. Only
// a model's reply, which package vet has passed, goes in as it is.
package compose

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/thread"
)

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": Text, "code": code, "list": list, "join": strings.Join, "count": card.Count,
		"said": said, "excerpt": excerpt, "fix": fixInWords,
		"inc": func(i int) int { return i + 1 },
	}).ParseFS(files, "templates/*.tmpl"))
})

// Case is all that a comment is written from. Its text is already redacted.
type Case struct {
	Repo      thread.Repo
	Issue     thread.Issue
	Pack      *specpack.Pack
	Card      card.Card
	Outcome   conversation.Outcome
	Earlier   []conversation.Post // what docket has posted before
	Latest    string              // the comment that the draft answers
	LatestURL string
	Versions  release.Versions
	Reply     card.Reply // a model's, if any
	Support   string     // where usage questions go, if anywhere
}

// Category is the card's category in the pack.
func (c Case) Category() specpack.Category {
	category, _ := c.Pack.Category(c.Card.Category)
	return category
}

// Comment is what one comment is to say.
type Comment struct {
	Purpose card.Purpose
	Asked   []string          // the fields that it asks for
	Match   card.SimilarIssue // the issue that it points to. With only a Fix, that is this issue's own
	Private bool              // a redirect is to the private channel for vulnerabilities
	Blank   bool              // the report says nothing, so the question is what it is about
	ByModel bool              // its text is the case's reply
}

// Write returns a comment's text.
func Write(c Case, comment Comment) (string, error) {
	name := string(comment.Purpose)
	if comment.ByModel {
		name = "reply"
	}
	return render(name, view{c, comment, factsOf(c)})
}

// Duplicate is the comment for closing an issue as a duplicate. Its first
// words make GitHub mark the issue, so only a maintainer's choice leads here.
func Duplicate(original thread.Issue, c card.Card) (string, error) {
	return render("close_duplicate", view{Case: Case{Issue: original, Card: c}})
}

var blankLines = regexp.MustCompile(` ?\n{3,}| \n\n`)

func render(name string, data view) (string, error) {
	var b strings.Builder
	if err := templates().ExecuteTemplate(&b, name+".tmpl", data); err != nil {
		return "", fmt.Errorf("writing the draft: %w", err)
	}
	return strings.TrimSpace(blankLines.ReplaceAllString(b.String(), "\n\n")), nil
}

// list joins items as a sentence does: "a, b and c".
func list(items []string) string {
	last := len(items) - 1
	if last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
