package eval

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Result is how one case went, with or without the model. It holds all that
// the measures need, and no text that was not redacted.
type Result struct {
	Case   string    `json:"case"`
	Title  string    `json:"title,omitempty"`
	Truth  truth.Row `json:"truth"`
	Answer Answer    `json:"answer,omitzero"` // zero if the run failed
	Error  string    `json:"error,omitempty"`

	Expectations []scenario.Outcome     `json:"expectations,omitempty"`
	Problems     []agent.Result         `json:"problems,omitempty"`  // the rule checks that failed
	Questions    []Question             `json:"questions,omitempty"` // of all turns
	Marks        map[agent.Role]float64 `json:"marks,omitempty"`     // the judge's, out of 10
	Remarks      []string               `json:"remarks,omitempty"`   // why a mark is below its rubric's pass mark

	Steps      int           `json:"steps"`
	Tools      []string      `json:"tools,omitempty"` // one for each call
	Repeats    int           `json:"repeated_calls,omitempty"`
	Usage      card.Usage    `json:"usage,omitzero"`
	JudgeUsage card.Usage    `json:"judge_usage,omitzero"`
	Took       time.Duration `json:"took_ns"`
}

// Answer is what is marked of a case's last card.
type Answer struct {
	Category      string        `json:"category"`
	Decision      card.Decision `json:"decision"`
	Missing       []string      `json:"missing,omitempty"`
	Purpose       card.Purpose  `json:"purpose,omitempty"` // of the draft's comment
	Labels        []string      `json:"labels,omitempty"`  // the topics in the draft, and then those suggested
	AppliedLabels []string      `json:"applied_labels,omitempty"`
	Type          string        `json:"type,omitempty"`
	Owners        []string      `json:"owners,omitempty"`
	Duplicate     int           `json:"duplicate,omitempty"`
	Issues        []int         `json:"issues,omitempty"`       // the whole ranking
	ShownIssues   []int         `json:"shown_issues,omitempty"` // those strong enough for a draft
	Files         []string      `json:"files,omitempty"`
	ShownFiles    []string      `json:"shown_files,omitempty"`
}

func answerOf(c card.Card, topics []string) Answer {
	original, _ := c.Duplicate()
	a := Answer{Category: c.Category, Decision: c.Decision, Missing: c.Completeness.Missing, Duplicate: original.Number, Owners: c.Owners}
	if c.Draft != nil {
		a.Purpose = c.Draft.Purpose
		a.AppliedLabels, _ = thread.Split(c.Draft.AddLabels, topics)
	}
	a.Labels = thread.Union(a.AppliedLabels, c.AreaLabels...)
	if c.Type != nil {
		a.Type = c.Type.Name
	}
	for _, s := range c.Similar {
		a.Issues = append(a.Issues, s.Number)
		if s.Relevance != card.Weak {
			a.ShownIssues = append(a.ShownIssues, s.Number)
		}
	}
	for _, f := range c.Files {
		a.Files = append(a.Files, f.Path)
		if f.Confidence != card.Low {
			a.ShownFiles = append(a.ShownFiles, f.Path)
		}
	}
	return a
}

// attempt runs one case through one pipeline. Whatever goes wrong is part of the result.
func (r *Runner) attempt(ctx context.Context, p *triage.Pipeline, judge agent.Model, c Case) Result {
	result := Result{Case: c.name(), Truth: c.Truth}
	turns, err := play(ctx, p, c)
	for _, turn := range turns {
		result.Title = turn.Card.Title
		result.count(turn.Run)
		if err == nil {
			err = agentFailure(turn.Run)
		}
		turn.Run.Source = r.Source
		if r.OnRun != nil {
			r.OnRun(turn.Run)
		}
	}
	if err != nil {
		result.Error, turns = err.Error(), nil
	} else {
		result.Answer = answerOf(turns[len(turns)-1].Card, r.topics)
		review(ctx, p, judge, turns, &result)
	}
	if c.Scenario != nil {
		result.Title, result.Expectations = c.Scenario.Name, c.Scenario.Check(turns, p)
	}
	return result
}

func play(ctx context.Context, p *triage.Pipeline, c Case) (turns []scenario.Turn, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the pipeline panicked: %v", cause)
		}
	}()
	if c.Scenario != nil {
		return c.Scenario.Play(ctx, p)
	}
	t, err := p.Threads.Thread(ctx, c.Truth.Number)
	if err != nil {
		return nil, err
	}
	replay := !heldOut(t, c.Truth)
	if replay {
		t = thread.Thread{Issue: t.AsOpened()}
	}
	turn := scenario.Turn{Thread: t}
	turn.Card, turn.Run, err = p.Run(ctx, t, triage.Options{Replay: replay})
	return []scenario.Turn{turn}, err
}

// heldOut reports whether an issue is a test set's: nothing has happened to it
// that could give its answer away, and it is not marked on other issues. It is
// then triaged as a new one is, with the whole history to learn from.
func heldOut(t thread.Thread, row truth.Row) bool {
	untouched := !t.Closed && t.Type == "" && len(t.Labels)+len(t.Comments) == 0
	return untouched && row.Duplicates == nil && row.Similar == nil
}

// agentFailure returns why an agent failed, if one did. The pipeline then falls
// back on the rules, whose answer must not be put down to the model.
func agentFailure(run card.Run) error {
	for _, step := range run.Steps {
		if step.Kind == card.AgentStep && step.Status == card.Failed {
			return fmt.Errorf("the %s agent failed: %s", step.Name, step.Result)
		}
	}
	return nil
}

// count adds a run's trajectory and cost.
func (r *Result) count(run card.Run) {
	r.Steps, r.Usage, r.Took = r.Steps+len(run.Steps), r.Usage.Plus(run.Usage), r.Took+run.Took
	called := map[[2]string]bool{}
	for _, step := range run.Steps {
		if step.Kind != card.ToolStep {
			continue
		}
		call := [2]string{step.Name, step.Args}
		if called[call] {
			r.Repeats++
		}
		called[call], r.Tools = true, append(r.Tools, step.Name)
	}
}

// existing leaves out the files that a fix created, which nothing could have suspected.
func existing(code fs.FS, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := fs.Stat(code, path)
		return err != nil
	})
}
