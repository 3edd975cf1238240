package eval

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/triage/card"
)

// Kind is what a run's cases were.
type Kind string

// The kinds of run.
const (
	Backtest  Kind = "backtest"
	Scenarios Kind = "scenarios"
)

// The names of the two baselines. A model's arm has the model's name.
const (
	Constant = "constant"
	NoModel  = "no model"
)

// Summary is one run, as eval_summary.json holds it.
type Summary struct {
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Source  string    `json:"source"`
	Started time.Time `json:"started_at"`
	Model   string    `json:"model"`
	Critic  string    `json:"critic,omitempty"` // the model of the Critic and the judge
	Prompt  string    `json:"prompt_version"`   // of the prompts and rubrics together
	Pack    string    `json:"pack_hash"`
	Commit  string    `json:"commit,omitempty"`
	Docket  string    `json:"docket_version"`

	Cases   int          `json:"cases"`
	Resumed int          `json:"resumed,omitempty"` // of those, taken from a run that was cut short
	Outages int          `json:"outages,omitempty"` // of those, run while the model was unavailable
	Pending int          `json:"pending,omitempty"` // beyond those, not run for want of budget
	Grade   string       `json:"grade,omitempty"`   // of scenarios
	Spent   card.Usage   `json:"spent"`             // the judge's calls included
	Notes   []string     `json:"notes,omitempty"`
	Drafts  []DraftCount `json:"drafts,omitempty"` // the user's own, not the cases'
	Arms    []Arm        `json:"arms"`             // the baselines first
}

// Arm is one way of answering all the cases.
type Arm struct {
	Name     string        `json:"name"`
	Measures []Measure     `json:"measures"`
	Labels   []LabelResult `json:"labels,omitempty"`
	Results  []Result      `json:"results,omitempty"`
}

// Measure returns the measure of this name.
func (a Arm) Measure(name string) (Measure, bool) {
	i := slices.IndexFunc(a.Measures, func(m Measure) bool { return m.Name == name })
	if i >= 0 {
		return a.Measures[i], true
	}
	return Measure{}, false
}

// Outcomes returns those of every scenario's expectations.
func (a Arm) Outcomes() (outcomes []scenario.Outcome) {
	for _, r := range a.Results {
		outcomes = append(outcomes, r.Expectations...)
	}
	return outcomes
}

// Main returns the arm that the run is about: the model's, or else the rules'.
func (s Summary) Main() Arm { return s.Arms[len(s.Arms)-1] }

// Brief returns the summary without the results of each case and label.
func (s Summary) Brief() Summary {
	s.Arms = slices.Clone(s.Arms)
	for i := range s.Arms {
		s.Arms[i].Results, s.Arms[i].Labels = nil, nil
	}
	return s
}

// fill measures the cases' results, each of which has one for every arm that ran.
func (s *Summary) fill(byCase [][]Result) {
	s.Cases, s.Arms = len(byCase), []Arm{{Name: NoModel}}
	if s.Model != "" {
		s.Arms = append(s.Arms, Arm{Name: s.Model})
	}
	for i := range s.Arms {
		arm := &s.Arms[i]
		for _, results := range byCase {
			arm.Results = append(arm.Results, results[i])
		}
		arm.Measures = slices.Concat(accuracy(arm.Results), conduct(arm.Results))
		arm.Labels = byLabel(arm.Results)
	}
	s.Arms = slices.Insert(s.Arms, 0, Arm{Name: Constant, Measures: accuracy(constant(s.Main().Results))})
	if s.Kind == Scenarios {
		s.Grade = scenario.Grade(s.Main().Outcomes())
	}
}

// Verdict returns why the evaluation fails, or nil: a run failed, an expectation
// did not pass, cases are left to run, or a measure is worse than its bound.
func (s Summary) Verdict(bounds map[string]float64) error {
	var errs []error
	if s.Pending > 0 {
		errs = append(errs, fmt.Errorf("the budget was reached with %s left: raise --max-cost or --max-calls, and the run resumes", card.Count(s.Pending, "case")))
	}
	if s.Outages > 0 {
		errs = append(errs, fmt.Errorf("the model was unavailable in %s: the same command runs only those again", card.Count(s.Outages, "case")))
	}
	main := s.Main()
	failed := slices.DeleteFunc(slices.Clone(main.Results), func(r Result) bool { return r.Error == "" })
	if len(failed) > 0 {
		errs = append(errs, fmt.Errorf("%d of %s failed, and count as wrong", len(failed), card.Count(s.Cases, "run")))
	}
	passed, counted := scenario.Tally(main.Outcomes())
	if passed < counted {
		errs = append(errs, fmt.Errorf("%d of %s did not pass", counted-passed, card.Count(counted, "expectation")))
	}
	for _, name := range slices.Sorted(maps.Keys(bounds)) {
		m, ok := main.Measure(name)
		switch {
		case !ok:
			errs = append(errs, fmt.Errorf("%s is required, but this run has no such measure", name))
		case m.LowIsGood && m.Value > bounds[name]:
			errs = append(errs, fmt.Errorf("%s is %.3f, above the required %g", name, m.Value, bounds[name]))
		case !m.LowIsGood && m.Value < bounds[name]:
			errs = append(errs, fmt.Errorf("%s is %.3f, below the required %g", name, m.Value, bounds[name]))
		}
	}
	return errors.Join(errs...)
}
