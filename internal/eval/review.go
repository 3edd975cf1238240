package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/vet"
)

// Question is a field that a follow-up asked for.
type Question struct {
	Field string `json:"field"`
	Given bool   `json:"given,omitempty"` // the thread has a usable answer under that heading
}

// review applies the rubrics: their rule checks to every turn, and the judge, if any, to the last.
func review(ctx context.Context, p *triage.Pipeline, judge agent.Model, turns []scenario.Turn, result *Result) {
	redactor := redact.Redactor{Extra: p.Pack.Secrets}
	team := &agent.Team{Model: judge, Issues: issues{p.Threads}, Redact: redactor.Text, Rubrics: p.Rubrics}
	if p.Code != nil {
		team.Code = p.Code
	}
	// A scenario can expect this check, so no rubric may leave it out.
	checks := &team.Rubrics.Response.Checks
	if !slices.Contains(*checks, vet.Secrets) {
		*checks = append(slices.Clip(*checks), vet.Secrets)
	}
	var c agent.Case
	for i, turn := range turns {
		c = p.Case(turn.Thread, turn.Card)
		turns[i].Checks = team.Audit(ctx, c)
		for _, check := range turns[i].Checks {
			if check.Problem != "" {
				result.Problems = append(result.Problems, check)
			}
		}
		for _, field := range c.Card.Turn.Asked {
			result.Questions = append(result.Questions, Question{field, given(c, field)})
		}
	}
	// The pipeline keeps a vulnerability report from every model, and so must this.
	vulnerability := c.Card.Decision == card.Redirect && !c.Card.Turn.Strike || c.IsWithheld()
	if judge != nil && c.Card.Decision.Proposes() && !vulnerability {
		mark(ctx, team, c, result)
	}
}

// mark has the judge mark each agent's part. One that it fails to mark gets 0.
func mark(ctx context.Context, team *agent.Team, c agent.Case, result *Result) {
	result.Marks = map[agent.Role]float64{}
	for _, role := range agent.Judged() {
		if role == agent.Response && c.Card.Draft.Body == "" {
			continue
		}
		verdict, err := team.Judge(ctx, c, role)
		result.Marks[role], result.JudgeUsage = verdict.Score, result.JudgeUsage.Plus(verdict.Usage)
		if err != nil {
			result.Remarks = append(result.Remarks, fmt.Sprintf("%s gets 0, as the judge failed: %s", role, team.Redact(err.Error())))
		} else if !verdict.Passed() {
			result.Remarks = append(result.Remarks, fmt.Sprintf("%s gets %s. %s", role, verdict, verdict.Advice))
		}
	}
}

// given reports whether a participant answered a field under a heading of its
// name. It is a second opinion, blunter than the extractor and apart from it.
func given(c agent.Case, field string) bool {
	category, _ := c.Pack.Category(c.Card.Category)
	sections := extract.Sections(c.Report.Body)
	for _, reply := range c.Report.Replies {
		sections = append(sections, extract.Sections(reply.Text)...)
	}
	return slices.ContainsFunc(sections, func(s extract.Section) bool {
		f, _ := scenario.FieldCalled(category.Checklist, s.Heading)
		if specpack.Key(s.Heading) == "" || f.Name != field {
			return false
		}
		found, ok := extract.Accept(f, card.Field{Value: extract.OwnWords(s.Text, c.Pack), Quote: s.Text}, c.Pack)
		return ok && !found.Invalid
	})
}

// issues lets the rule checks look up the issues that a card cites. They never search.
type issues struct{ triage.Threads }

func (issues) Search(string, int) []card.SimilarIssue { return nil }
