package agent

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/vet"
)

// outsideBytes bounds each result for an outside agent, which has more room than Research.
const outsideBytes = 32 << 10

// Outside gives an agent that is not docket's the tools of Research, and
// holds its words to the same checks. It calls no model.
type Outside struct{ r *reader }

// Outside serves a case, which for a list needs only its pack. The issues that
// a maintainer has called vulnerabilities are withheld, whatever their words.
func (t *Team) Outside(c Case, vulnerabilities []int) Outside {
	r := newReader(t, c)
	r.vulnerabilities = vulnerabilities
	return Outside{r}
}

// Mark redacts a result, bounds it, and marks it as written by strangers.
func (o Outside) Mark(source, text string) string {
	return o.r.data(source, snip.Shorten(o.r.clean(text), outsideBytes))
}

// Mask returns text without its secrets and its invisible characters.
func (o Outside) Mask(text string) string { return o.r.clean(text) }

// Withholds reports whether an issue may describe a vulnerability.
func (o Outside) Withholds(issue thread.Issue) bool { return o.r.withholds(issue) }

// Issue is an issue and its comments, unmarked, or ErrWithheld.
func (o Outside) Issue(ctx context.Context, number int) (string, error) {
	const forDetails = 2 << 10
	text, err := o.r.open(ctx, number, outsideBytes-forDetails)
	if err != nil {
		return "", err
	}
	t, _ := o.r.issue(ctx, number) // it has been fetched
	heading, rest, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("%s, %s\n%s\n%s", heading, details(t.Issue), t.URL, rest), nil
}

func details(issue thread.Issue) string {
	text := "opened " + issue.CreatedAt.Format(time.DateOnly) + ", " + card.Count(issue.Replies, "comment")
	if len(issue.Labels) > 0 {
		text += ", labels: " + oneLine(strings.Join(issue.Labels, ", "), hitBytes)
	}
	return text
}

// Row is an issue in a list, or "" if it is withheld. Its snippet is from the comment with an id, or from the report for 0.
func (o Outside) Row(t thread.Thread, standing, snippet string, comment int64) string {
	if o.r.withholds(t.Issue) {
		return ""
	}
	row := o.r.row(t.Number, standing+", "+details(t.Issue), t.Title)
	if snippet == "" {
		return row
	}
	source := t.Title + "\n" + t.Body
	i := slices.IndexFunc(t.Comments, func(c thread.Comment) bool { return c.ID == comment })
	if i >= 0 {
		source = t.Comments[i].Body
		if o.r.mayDisclose("", source) {
			return "" // that it matches would tell what it says
		}
	}
	// A line by itself may not show that it is part of a secret.
	if strings.Contains(snip.Flat(o.r.clean(source)), strings.Trim(snip.Flat(snippet), "… ")) {
		row += "\n  " + oneLine(snippet, hitBytes)
	}
	return row
}

// Thread returns a copy of the case's thread without the comments that may describe a vulnerability.
func (o Outside) Thread() thread.Thread {
	t := o.r.Thread
	t.Comments = thread.MapTexts(t.Comments, o.r.sendable)
	return t
}

// Card returns the case's card without the similar issues that are withheld, and without what names them.
func (o Outside) Card(ctx context.Context) card.Card {
	c := o.r.Card
	var withheld []string
	c.Similar = slices.DeleteFunc(slices.Clone(c.Similar), func(s card.SimilarIssue) bool {
		t, err := o.r.issue(ctx, s.Number)
		if err == nil && !o.r.withholds(t.Issue) {
			return false
		}
		withheld = append(withheld, strconv.Itoa(s.Number))
		return true
	})
	namesOne := func(text string) bool {
		return slices.ContainsFunc(patterns().Issue.FindAllStringSubmatch(text, -1), func(m []string) bool { return slices.Contains(withheld, m[1]) })
	}
	c.Brief = strings.Join(slices.DeleteFunc(strings.Split(c.Brief, "\n"), namesOne), "\n")
	c.Moves = slices.DeleteFunc(slices.Clone(c.Moves), func(m card.Move) bool { return namesOne(m.Name + m.Why + m.Draft.Body) })
	if namesOne(c.Reasoning) {
		c.Reasoning = Withheld
	}
	if c.Draft != nil && namesOne(c.Draft.Body) {
		c.Draft = nil
	}
	return c
}

// Evidence is the case's card in words, unmarked.
func (o Outside) Evidence(ctx context.Context) string {
	c := o.r.Case
	c.Card = o.Card(ctx)
	return o.r.render("outside.card", struct {
		card.Card
		Checklist, Ranked string
	}{c.Card, checklist(c.Card.Completeness), o.r.ranked(c, true)})
}

// Check returns the checks that a comment for the case fails, the gravest first.
// The agent has seen more than docket has, so its comment may cite any issue
// that it can read, and the versions, commits and paths of its own account.
func (o Outside) Check(ctx context.Context, comment, account string) []vet.Flag {
	const mostIssues = 10
	r, masked := o.r, o.r.clean(comment)
	sources := r.Sources(r.Case, r.transcript(outsideBytes)+"\n"+o.Evidence(ctx)+"\n"+account)
	sources.ToReporter = true
	for _, match := range patterns().Issue.FindAllStringSubmatch(masked, mostIssues) {
		number, _ := strconv.Atoi(match[1]) // one that overflows names no issue
		t, err := r.issue(ctx, number)
		sources.Issues[number] = err == nil && !r.withholds(t.Issue)
		sources.Evidence += " " + match[0]
	}
	flags := vet.Text(ctx, masked, sources) // masked, since a flag repeats words
	leak := (vet.Flag{Check: vet.Secrets})
	if masked != visible(comment) && !slices.Contains(flags, leak) {
		flags = slices.Insert(flags, 0, leak)
	}
	return flags
}
