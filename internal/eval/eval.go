// Package eval measures the pipeline. One runner takes cases, which are issues
// with their truth or scenarios with their expectations, through the real
// pipeline; one summary holds the results and what is measured from them.
package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// Case is an issue to replay, or else a scenario to play.
type Case struct {
	Truth    truth.Row
	Scenario *scenario.Scenario
}

func (c Case) name() string {
	if c.Scenario != nil {
		return c.Scenario.File
	}
	return fmt.Sprintf("#%d", c.Truth.Number)
}

// Runner runs cases. If its pipeline has a model, each case runs without it as well.
type Runner struct {
	Pipeline triage.Pipeline
	// CodeAt opens the code at another commit. It is nil if there is no history to open.
	CodeAt func(ctx context.Context, commit string) (code triage.Code, release func(), err error)

	Reviews []draft.Review // of the user's own drafts

	Source, Version string // what is evaluated, and by which docket
	Dir             Dir
	Fresh           bool // do not resume
	Judge           bool // a model, if there is one, marks each agent's part
	Jobs            int
	Budget          Budget

	OnProgress func(done, total int, spent card.Usage) // may be nil, as may OnRun
	OnRun      func(card.Run)                          // called concurrently

	topics []string // the labels that are marked
}

// Run evaluates the cases and saves the summary. If the budget stops it, the
// summary says how many are pending. After that, an error or an outage of the
// model, the same run again does only the cases that are left.
func (r *Runner) Run(ctx context.Context, cases []Case) (Summary, error) {
	s := r.newSummary(cases)
	if r.Pipeline.Learned != nil {
		r.topics = r.Pipeline.Learned.Topics(r.Pipeline.Pack.Learning)
	}
	cases, s.Notes = r.measurable(cases)
	journal, err := openJournal(r.Dir, fmt.Sprintln(s.Kind, s.Source, s.Model, s.Critic, s.Prompt, s.Pack, s.Docket, s.Commit, r.Judge), r.Fresh)
	if err != nil {
		return s, err
	}
	defer journal.close()

	p := progress{results: make([][]Result, len(cases)), report: r.OnProgress}
	for i, c := range cases {
		p.add(i, journal.find(c))
	}
	s.Resumed = p.done
	var outages atomic.Int64
	group, work := errgroup.WithContext(ctx)
	group.SetLimit(max(1, r.Jobs))
	for i, c := range cases {
		if journal.find(c).Results != nil {
			continue
		}
		group.Go(func() error {
			if work.Err() != nil || r.Budget.reached(p.spending()) {
				return work.Err()
			}
			o, outage := r.runCase(work, c)
			if err := work.Err(); err != nil { // an interruption is not the case's failure
				return errors.Join(err, journal.record(c, outcome{Spent: o.Spent}))
			}
			p.add(i, o)
			if outage {
				outages.Add(1)
				o.Results = nil
			}
			return journal.record(c, o)
		})
	}
	if err := group.Wait(); err != nil {
		return s, err
	}

	s.Pending, s.Outages, s.Spent = len(cases)-p.done, int(outages.Load()), p.spent
	s.fill(slices.DeleteFunc(p.results, func(results []Result) bool { return results == nil }))
	if err := r.Dir.save(s); err != nil || s.Pending+s.Outages > 0 {
		return s, err
	}
	return s, journal.remove()
}

func (r *Runner) newSummary(cases []Case) Summary {
	s := Summary{
		Kind: Backtest, Source: r.Source, Started: time.Now().UTC(), Docket: r.Version,
		Prompt: r.Pipeline.Rubrics.Version(), Pack: r.Pipeline.Pack.Hash, Drafts: countDrafts(r.Reviews),
	}
	s.ID = s.Started.Format("20060102-150405.000")
	if slices.ContainsFunc(cases, func(c Case) bool { return c.Scenario != nil }) {
		s.Kind = Scenarios
	}
	if r.Pipeline.Model != nil {
		s.Model, s.Critic = r.Pipeline.Model.Name(), cmp.Or(r.Pipeline.Critic, r.Pipeline.Model).Name()
	}
	if r.Pipeline.Code != nil {
		s.Commit = r.Pipeline.Code.Commit()
	}
	return s
}

// measurable takes out of the truth what this source cannot be marked on, and
// says so, along with anything else that bears on the figures.
func (r *Runner) measurable(cases []Case) ([]Case, []string) {
	cases = slices.Clone(cases)
	var noCode, todaysCode, strange int
	for i := range cases {
		row := &cases[i].Truth
		row.Labels, _ = thread.Split(row.Labels, r.topics)
		switch {
		case len(row.Files) == 0:
			row.Commit = ""
		case (row.Commit != "" && r.CodeAt == nil) || (row.Commit == "" && r.Pipeline.Code == nil):
			row.Files, row.Commit = nil, ""
			noCode++
		case row.Commit == "":
			todaysCode++
		}
		_, known := r.Pipeline.Pack.Category(row.Category)
		if row.Category != "" && !known {
			strange++
		}
	}
	var notes []string
	note := func(n int, format string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(format, card.Count(n, "case")))
		}
	}
	note(noCode, "Files are not scored in %s, for want of the code before the fix; --code gives it.")
	note(todaysCode, "In %s the truth names no commit, so files are ranked against the code as it now is.")
	note(strange, "In %s the true category is not in the pack, so no answer can be right; --spec-dir chooses the pack.")
	return cases, notes
}

// runCase runs a case with rules alone and then, if there is a model, with that.
// It reports whether the model was unavailable at any point.
func (r *Runner) runCase(ctx context.Context, c Case) (o outcome, outage bool) {
	p := r.Pipeline
	var codeErr error
	if c.Truth.Commit != "" {
		var release func()
		p.Code, release, codeErr = r.CodeAt(ctx, c.Truth.Commit)
		if codeErr == nil {
			defer release()
			c.Truth.Files = existing(p.Code, c.Truth.Files)
		}
	}
	if c.Scenario != nil {
		p.Repo = cmp.Or(p.Repo, c.Scenario.Repo())
	}
	rules := p
	rules.Model, rules.Critic = nil, nil
	arms := []*triage.Pipeline{&rules}
	var unavailable atomic.Pointer[error]
	var judge agent.Model
	if p.Model != nil {
		p.Model, p.Critic = watched{p.Model, &unavailable}, watched{cmp.Or(p.Critic, p.Model), &unavailable}
		arms = append(arms, &p)
		if r.Judge {
			judge = p.Critic
		}
	}
	for _, arm := range arms {
		result := Result{Case: c.name(), Truth: c.Truth}
		if codeErr != nil {
			result.Error = codeErr.Error()
		} else {
			result = r.attempt(ctx, arm, judge, c)
		}
		o.Results, o.Spent = append(o.Results, result), o.Spent.Plus(result.Usage).Plus(result.JudgeUsage)
	}
	return o, unavailable.Load() != nil
}
