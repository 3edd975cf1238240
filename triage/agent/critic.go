package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

// fullMarks is the top of each criterion's scale, and of a verdict's.
const fullMarks = 10

// Verdict is a model's marks for an agent's output.
type Verdict struct {
	Scores map[string]int // by criterion, from 0 to 10
	Score  float64        // their weighted mean
	Pass   float64        // the rubric's pass mark
	Advice string         // unchecked: for a model or a log, never for a comment
	Usage  card.Usage     // of Judge
}

// Passed reports whether the score reaches the pass mark, with no criterion marked as wrong or harmful.
func (v Verdict) Passed() bool { return v.Score >= v.Pass && v.failed() == "" }

// failed names a criterion whose mark no others can make up for, if there is one.
func (v Verdict) failed() string {
	const lowestMark = 4
	for _, name := range slices.Sorted(maps.Keys(v.Scores)) {
		if float64(v.Scores[name]) < min(lowestMark, v.Pass) {
			return name
		}
	}
	return ""
}

func (v Verdict) String() string {
	if v.Passed() {
		return fmt.Sprintf("%.1f of %d", v.Score, fullMarks)
	}
	if v.Score >= v.Pass {
		return fmt.Sprintf("%d of %d for %q", v.Scores[v.failed()], fullMarks, v.failed())
	}
	return fmt.Sprintf("%.1f of %d, below the pass mark of %g", v.Score, fullMarks, v.Pass)
}

// Judge has the critic's model mark one agent's part of a finished card, c.Card.
// It needs no Steps. A verdict's usage is set even beside an error.
func (t *Team) Judge(ctx context.Context, c Case, role Role) (Verdict, error) {
	const threadBytes, draftBytes = 7000, 6000
	output := fmt.Sprintf("Category: %s\nSeverity: %s\n%s", c.Card.Category, c.Card.Severity, checklist(c.Card.Completeness))
	switch {
	case role == Research:
		output = cmp.Or(t.ranked(c, false), "No file or issue is named.")
	case role == Response && (c.Card.Draft == nil || c.Card.Draft.Body == ""):
		output = "No comment is proposed."
	case role == Response:
		output = snip.Shorten(t.clean(c.Card.Draft.Body), draftBytes)
	}
	task := t.render("critic.task", struct {
		Case
		Role                 Role
		Transcript, Evidence string
	}{c, role, c.transcript(threadBytes), t.ranked(c, false)})
	judge := &worker{Team: t, model: cmp.Or(t.Critic, t.Model), problems: &problems{}}
	verdict, err := judge.judge(ctx, *t.Rubrics.For(role), task, output)
	verdict.Usage = judge.step.Usage
	return verdict, err
}

// The advice comes first, so that the marks follow from reasons.
type criticAnswer struct {
	Advice string         `json:"advice" jsonschema:"what to change, in at most three sentences, or empty"`
	Scores map[string]int `json:"scores" jsonschema:"each from 0 to 10"`
}

// judge marks the output of an agent that was given task. It leaves the step for the caller to end.
func (w *worker) judge(ctx context.Context, rubric Rubric, task, output string) (Verdict, error) {
	var names []string
	for _, criterion := range rubric.Criteria {
		names = append(names, criterion.Name)
	}
	view := struct {
		Rubric
		Task, Output string
	}{rubric, task, output}
	var answer criticAnswer
	if _, err := w.ask(ctx, w.request(Critic, view, llm.SchemaFor[criticAnswer](string(Critic), llm.Keys("scores", names...))), &answer); err != nil {
		return Verdict{}, err
	}
	var earned, weights float64
	for _, criterion := range rubric.Criteria {
		score := answer.Scores[criterion.Name]
		if score < 0 || score > fullMarks {
			return Verdict{}, llm.ErrInvalid
		}
		earned, weights = earned+criterion.Weight*float64(score), weights+criterion.Weight
	}
	return Verdict{Scores: answer.Scores, Score: earned / weights, Pass: rubric.Pass, Advice: oneLine(w.clean(answer.Advice), 600)}, nil
}
