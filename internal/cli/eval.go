package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/eval/report"
	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
)

const (
	latestIssues = 200 // how many closed issues a backtest takes, and an export looks up
	listedCases  = 10  // in each list of a report
	modelJobs    = 4
)

// evalRun is one run of `docket eval`.
type evalRun struct {
	*app
	runner    eval.Runner // the part of it that flags set
	scenarios string
	limit     int
	noJudge   bool
	require   map[string]string
	bounds    map[string]float64 // require, parsed
}

func (a *app) evalCommand() *cobra.Command {
	e := &evalRun{app: a}
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Measure how well docket does on closed issues, or on scenarios",
		Long: `Replays closed issues as they stood when opened, and marks the cards against
what became of them. With --scenarios it plays scripted conversations instead.
It posts nothing, saves no draft, and uses a model only with --model or
SUPPORTBOT_EVAL_USE_LLM. An interrupted run resumes when you run it again.

It exits 1 if a run fails, an expectation does not pass, or --require is not met.`,
		Example: `  docket eval --demo
  docket eval -R cli/cli --model gpt-6-luna --max-cost 0.50
  docket eval --fixtures snapshot --require category_f1=0.7
  docket eval --scenarios .supportbot/scenarios`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := e.checkFlags(); err != nil {
				return err
			}
			if cmd.Flags().Changed("scenarios") {
				return e.playScenarios(cmd.Context())
			}
			return e.withDesk(cmd.Context(), func(d *desk.Desk) error { return e.backtest(cmd.Context(), d) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&e.scenarios, "scenarios", "", "play the scenarios in this `folder` or file")
	flags.IntVarP(&e.limit, "limit", "L", 0, fmt.Sprintf("take the latest `n` issues (default %d, or all of a truth.jsonl)", latestIssues))
	flags.IntVar(&e.runner.Jobs, "jobs", 0, fmt.Sprintf("run `n` cases at once (default one a core, or %d with a model)", modelJobs))
	flags.Float64Var(&e.runner.Budget.Cost, "max-cost", 1, "stop after spending this many US `dollars`; 0 for no cap")
	flags.IntVar(&e.runner.Budget.Calls, "max-calls", 2500, "stop after `n` model calls; 0 for no cap")
	flags.BoolVar(&e.noJudge, "no-judge", false, "do not have the model mark the cards")
	flags.BoolVar(&e.runner.Fresh, "fresh", false, "start again, and do not resume")
	flags.StringToStringVar(&e.require, "require", nil, "fail if a measure is worse than this, as `MEASURE=VALUE`")
	cmd.PersistentFlags().StringVar((*string)(&e.runner.Dir), "out", "artifacts/evals", "the `folder` of results")
	cmd.MarkFlagsMutuallyExclusive("scenarios", "limit")
	cmd.AddCommand(a.evalReportCommand(&e.runner.Dir))
	return cmd
}

func (e *evalRun) checkFlags() (err error) {
	if min(e.limit, e.runner.Jobs, e.runner.Budget.Calls) < 0 || !(e.runner.Budget.Cost >= 0) {
		return errors.New("--limit, --jobs, --max-cost and --max-calls must be 0 or more")
	}
	e.bounds = map[string]float64{}
	for name, value := range e.require {
		e.bounds[name], err = strconv.ParseFloat(value, 64)
		if err != nil || !(e.bounds[name] >= 0) {
			return fmt.Errorf("--require %s=%s: give a number, as in category_f1=0.7", name, value)
		}
	}
	return nil
}

// withDesk opens the desk, with no model unless one was asked for.
func (e *evalRun) withDesk(ctx context.Context, use func(*desk.Desk) error) error {
	opts, err := e.options(ctx)
	if err != nil {
		return err
	}
	opts.Env.NoModel = !e.usesModel()
	return e.open(ctx, opts, func(d *desk.Desk) error {
		e.runner.OnRun = d.Past().Trace
		return use(d)
	})
}

func (e *evalRun) usesModel() bool {
	return !e.source.noModel && (e.source.model != "" || (e.env.EvalModel && !e.env.NoModel))
}

func (e *evalRun) backtest(ctx context.Context, d *desk.Desk) error {
	rows, given, err := e.syncTruth(ctx, d, cmp.Or(e.limit, latestIssues))
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return fmt.Errorf("%s has no closed issue, nor any in a %s, to measure against; try `docket eval --demo`, or --scenarios for scripted conversations", d.Status().Name, truth.File)
	}
	if !given || e.limit > 0 {
		rows = rows[max(0, len(rows)-cmp.Or(e.limit, latestIssues)):]
	}
	var cases []eval.Case
	for _, row := range rows {
		cases = append(cases, eval.Case{Truth: row})
	}
	p, err := d.Past().Pipeline(ctx)
	if err != nil {
		return err
	}
	e.runner.Reviews, err = d.Drafts.Reviews(ctx)
	if err != nil {
		return err
	}
	e.runner.Source = d.Status().Name
	if d.Past().HasCode() {
		e.runner.CodeAt = d.Past().CodeAt
	}
	return e.evaluate(ctx, p, cases)
}

// playScenarios plays those that can be read. A broken one then fails the command.
func (e *evalRun) playScenarios(ctx context.Context) error {
	scenarios, foreign, err := scenario.Load(e.scenarios)
	for _, name := range foreign {
		e.out.note(`warning: %s was not used: a scenario has an "issue", and "expected" or "expectations"`, name)
	}
	if len(scenarios) == 0 {
		return err
	}
	return errors.Join(e.play(ctx, scenarios), err)
}

// play needs no source. If a flag names one, the scenarios get its pack, issues and code.
func (e *evalRun) play(ctx context.Context, scenarios []*scenario.Scenario) error {
	var cases []eval.Case
	for _, s := range scenarios {
		cases = append(cases, eval.Case{Truth: truth.Row{Category: s.Category()}, Scenario: s})
	}
	e.runner.Source = filepath.Clean(e.scenarios)
	if !e.source.offline() && len(e.source.repos) == 0 {
		bare := e.optionsIn(locate.New(ctx, os.Getenv))
		bare.Env.NoModel = !e.usesModel()
		return desk.WithBarePipeline(ctx, bare, workTree(ctx), func(p triage.Pipeline) error { return e.evaluate(ctx, p, cases) })
	}
	return e.withDesk(ctx, func(d *desk.Desk) error {
		p, err := d.Past().Pipeline(ctx)
		if err != nil {
			return err
		}
		return e.evaluate(ctx, p, cases)
	})
}

func (e *evalRun) evaluate(ctx context.Context, p triage.Pipeline, cases []eval.Case) error {
	runner, jobs := e.runner, runtime.GOMAXPROCS(0)
	if p.Model != nil {
		jobs = modelJobs
	} else if e.usesModel() {
		return fmt.Errorf("SUPPORTBOT_EVAL_USE_LLM is set, but %w", desk.ErrNoModel)
	}
	for _, warning := range slices.Concat(p.Warnings, p.Pack.Warnings) {
		e.out.note("warning: %s", warning)
	}
	runner.Pipeline, runner.Version, runner.Judge, runner.Jobs = p, version(), !e.noJudge, cmp.Or(runner.Jobs, jobs)
	runner.OnProgress = func(done, total int, spent card.Usage) {
		line := progressBar(done, total)
		if spent.ModelCalls > 0 {
			line += "  " + spent.Price()
		}
		e.out.status(line)
	}
	summary, err := runner.Run(ctx, cases)
	if errors.Is(err, context.Canceled) {
		e.out.note("Run the same command again to resume.")
	}
	if err != nil {
		return err
	}
	if summary.Resumed > 0 {
		e.out.note("Resumed after %s; --fresh starts again.", card.Count(summary.Resumed, "case"))
	}
	if summary.Spent.CostUnknown && summary.Spent.Cost == 0 { // otherwise only a broken stream went uncounted
		e.out.note("warning: the model's price is unknown, so only --max-calls limits it; prices in config.yaml can give it")
	}
	if e.out.structured() {
		err = emit(e.out, summary)
	} else {
		e.out.print("%s", report.New([]eval.Summary{summary}, listedCases).Text(e.out.width))
	}
	e.out.note("Saved %s.", runner.Dir.SummaryFile())
	return errors.Join(err, summary.Verdict(e.bounds))
}

func progressBar(done, total int) string {
	const cells = 24
	filled := cells * done / total
	return fmt.Sprintf("%s%s %d of %d", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), done, total)
}
