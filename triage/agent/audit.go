package agent

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/vet"
)

// Result is the outcome of one rule check on one agent's part of a card.
type Result struct {
	Role    Role      `json:"role"`
	Check   vet.Check `json:"check"`
	Problem string    `json:"problem,omitempty"` // empty if it passed
}

// Audit runs each rubric's rule checks on a finished card, c.Card, whether or
// not a model had a hand in it. It needs neither a model nor Steps.
func (t *Team) Audit(ctx context.Context, c Case) (results []Result) {
	a := audit{reader: newReader(t, c)}
	evidence := a.evidence(ctx)
	for _, role := range Judged() {
		a.checker = checker{t.Sources(c, evidence), Rubric{Checks: optionalChecks}}
		if role == Response {
			leads := c.leads()
			a.checker.Evidence += leads
			a.checker.allowIssuesIn(leads)
		}
		a.checker.Maintained += "\n" + a.checker.Evidence // templates quote the reporter
		for _, check := range t.Rubrics.For(role).Checks {
			var problem string
			switch role {
			case Triage:
				problem = a.fields(check)
			case Research:
				problem = a.rankings(ctx, check)
			case Response:
				problem = a.draft(ctx, check)
			}
			results = append(results, Result{role, check, oneLine(t.clean(problem), 200)})
		}
	}
	return results
}

type audit struct {
	*reader
	checker checker
}

// evidence is what a card may draw on, besides the repository's files: the thread, and the issues and commits that it names.
func (a audit) evidence(ctx context.Context) string {
	texts := []string{fmt.Sprint("#", a.Thread.Number), a.Thread.Title, a.Thread.Body}
	for _, comment := range a.Thread.Comments {
		texts = append(texts, comment.Body)
	}
	for _, s := range a.Card.Similar {
		texts = append(texts, fmt.Sprint("#", s.Number, " ", s.Title))
		if s.Relevance != card.Weak {
			text, _ := a.open(ctx, s.Number, issueBytes) // one that cannot be read supports nothing
			texts = append(texts, text)
		}
	}
	for _, f := range a.Card.Files {
		texts = append(texts, fmt.Sprint(f.Commits))
		if patterns().Commit.MatchString(f.Why) {
			history, _ := a.getFileHistory(ctx, pathInput{f.Path}) // likewise
			texts = append(texts, history.text)
		}
	}
	return strings.Join(texts, "\n")
}

// leads is what a draft may repeat from the card: the rankings, for which Research
// answers, and the brief's lists of fixes, releases and commits, which only rules write.
func (c Case) leads() string {
	leads := fmt.Sprint(c.Card.Files, c.Card.Similar)
	for line := range strings.Lines(c.Card.Brief) {
		if strings.HasPrefix(strings.TrimSpace(line), "- ") {
			leads += line
		}
	}
	return leads
}

func (a audit) fields(check vet.Check) string {
	texts := []string{a.Report.Title, a.Report.Body}
	for _, reply := range a.Report.Replies {
		texts = append(texts, reply.Text)
	}
	fields := a.Card.Completeness.Fields
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		quote := fields[name].Quote
		if check == Quotes && (quote == "" || !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, quote) })) {
			return "no participant wrote the quote for " + name
		}
		if check == vet.Secrets && a.Redact(quote) != quote {
			return "the quote for " + name + " holds a secret"
		}
	}
	return ""
}

func (a audit) rankings(ctx context.Context, check vet.Check) string {
	var reasons []string
	for _, f := range a.Card.Files {
		reasons = append(reasons, f.Why)
		if check == vet.Paths && !exists(a.Code, f.Path) {
			return f.Path + " does not exist"
		}
	}
	for _, s := range a.Card.Similar {
		reasons = append(reasons, s.Why)
		if check != vet.References {
			continue
		}
		other, err := a.issue(ctx, s.Number)
		if err != nil || s.Number == a.Thread.Number {
			return fmt.Sprintf("#%d is not another issue of this repository", s.Number)
		}
		if s.Relevance == card.Duplicate && !older(other.Issue, a.Thread.Issue) {
			return fmt.Sprintf("#%d is called the original, but is newer", s.Number)
		}
	}
	if check == vet.Paths || check == vet.References {
		return ""
	}
	return a.firstFlagged(ctx, check, reasons, remark)
}

func (a audit) draft(ctx context.Context, check vet.Check) string {
	if a.Card.Draft == nil {
		return ""
	}
	body := a.Card.Draft.Body
	lines := a.ownLines(body)
	questions := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return a.Card.Decision != card.Ask || !asks(line)
	})
	switch check {
	case Questions:
		for _, name := range a.Card.Turn.Asked {
			found, given := a.Card.Completeness.Fields[name]
			if given && !found.Invalid || slices.Contains(a.Card.Turn.Waived, name) {
				return "asks for " + name + ", which is not missing"
			}
		}
		return ""
	case Repeats:
		return a.repeatedQuestion(strings.Join(questions, "\n"))
	case vet.Secrets:
		if a.Redact(body) != body {
			return "the draft holds a secret"
		}
		lines = questions
	}
	return a.firstFlagged(ctx, check, lines, form{longest: wholeReply.longest})
}

func (a audit) firstFlagged(ctx context.Context, check vet.Check, texts []string, as form) string {
	for _, text := range texts {
		if slices.ContainsFunc(a.checker.flags(ctx, text, as), func(f vet.Flag) bool { return f.Check == check }) {
			return text
		}
	}
	return ""
}

// ownLines is a draft's own words, less the links and mentions that templates are entitled to.
func (a audit) ownLines(body string) (lines []string) {
	entitled := slices.Concat(a.Pack.EscalationMentions, []string{"@" + a.Card.Turn.Participant, a.Pack.SecurityContact})
	for _, contact := range a.Pack.Contacts {
		entitled = append(entitled, "]("+contact.URL+")")
	}
	pattern := `\]\(` + regexp.QuoteMeta(a.Repo.Permalink(a.Card.Commit, "", 0)) + `[^\s)]+\)`
	for _, text := range entitled {
		if len(text) > 1 {
			pattern += "|" + regexp.QuoteMeta(strings.ToValidUTF8(text, "")) + `(?:[^\w/-]|$)`
		}
	}
	allowed := regexp.MustCompile(pattern)
	for line := range strings.Lines(markdown.Only(body, markdown.Prose, markdown.Hidden)) {
		line = strings.TrimSpace(patterns().Templated.ReplaceAllString(allowed.ReplaceAllString(line, " "), " "))
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
