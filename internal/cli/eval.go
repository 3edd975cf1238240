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
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
)

const (
	latestIssues = 200 // how many closed issues a backtest takes, and an export looks up
	listedCases  = 10  // in each list of a report
	modelJobs    = 4
)

type evalOptions struct {
	runner    eval.Runner // the part of it that flags set
	scenarios string
	limit     int
	noJudge   bool
	require   map[string]string
	bounds    map[string]float64 // require, parsed
}

func (a *app) evalCommand() *cobra.Command {
	var opts evalOptions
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
			if err := opts.check(); err != nil {
				return err
			}
			if cmd.Flags().Changed("scenarios") {
				return a.playScenarios(cmd.Context(), opts)
			}
			return a.withEvalDesk(cmd.Context(), opts, a.backtest)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.scenarios, "scenarios", "", "play the scenarios in this `folder` or file")
	flags.IntVarP(&opts.limit, "limit", "L", 0, fmt.Sprintf("take the latest `n` issues (default %d, or all of a truth.jsonl)", latestIssues))
	flags.IntVar(&opts.runner.Jobs, "jobs", 0, fmt.Sprintf("run `n` cases at once (default one a core, or %d with a model)", modelJobs))
	flags.Float64Var(&opts.runner.Budget.Cost, "max-cost", 1, "stop after spending this many US `dollars`; 0 for no cap")
	flags.IntVar(&opts.runner.Budget.Calls, "max-calls", 2500, "stop after `n` model calls; 0 for no cap")
	flags.BoolVar(&opts.noJudge, "no-judge", false, "do not have the model mark the cards")
	flags.BoolVar(&opts.runner.Fresh, "fresh", false, "start again, and do not resume")
	flags.StringToStringVar(&opts.require, "require", nil, "fail if a measure is worse than this, as `MEASURE=VALUE`")
	cmd.PersistentFlags().StringVar((*string)(&opts.runner.Dir), "out", "artifacts/evals", "the `folder` of results")
	cmd.MarkFlagsMutuallyExclusive("scenarios", "limit")
	cmd.AddCommand(a.evalReportCommand(&opts.runner.Dir))
	return cmd
}

func (o *evalOptions) check() (err error) {
	if min(o.limit, o.runner.Jobs, o.runner.Budget.Calls) < 0 || !(o.runner.Budget.Cost >= 0) {
		return errors.New("--limit, --jobs, --max-cost and --max-calls must be 0 or more")
	}
	o.bounds = map[string]float64{}
	for name, value := range o.require {
		o.bounds[name], err = strconv.ParseFloat(value, 64)
		if err != nil || !(o.bounds[name] >= 0) {
			return fmt.Errorf("--require %s=%s: give a number, as in category_f1=0.7", name, value)
		}
	}
	return nil
}

// withEvalDesk opens the desk, with no model unless one was asked for.
func (a *app) withEvalDesk(ctx context.Context, opts evalOptions, use func(context.Context, *desk.Desk, evalOptions) error) error {
	deskOpts, err := a.options(ctx)
	if err != nil {
		return err
	}
	deskOpts.Env.NoModel = !a.evalUsesModel()
	return a.open(ctx, deskOpts, func(d *desk.Desk) error {
		opts.runner.OnRun = d.Past().Trace
		return use(ctx, d, opts)
	})
}

func (a *app) evalUsesModel() bool {
	return !a.source.noModel && (a.source.model != "" || (a.env.EvalModel && !a.env.NoModel))
}

func (a *app) backtest(ctx context.Context, d *desk.Desk, opts evalOptions) error {
	rows, given, err := a.syncTruth(ctx, d, cmp.Or(opts.limit, latestIssues))
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return fmt.Errorf("%s has no closed issue, nor any in a %s, to measure against; try `docket eval --demo`, or --scenarios for scripted conversations", d.Status().Name, truth.File)
	}
	if !given || opts.limit > 0 {
		rows = rows[max(0, len(rows)-cmp.Or(opts.limit, latestIssues)):]
	}
	var cases []eval.Case
	for _, row := range rows {
		cases = append(cases, eval.Case{Truth: row})
	}
	p, err := d.Past().Pipeline(ctx)
	if err != nil {
		return err
	}
	opts.runner.Reviews, err = d.Drafts.Reviews(ctx)
	if err != nil {
		return err
	}
	opts.runner.Source = d.Status().Name
	if d.Past().HasCode() {
		opts.runner.CodeAt = d.Past().CodeAt
	}
	return a.evaluate(ctx, p, cases, opts)
}

// playScenarios plays those that can be read. A broken one then fails the command.
func (a *app) playScenarios(ctx context.Context, opts evalOptions) error {
	scenarios, foreign, err := scenario.Load(opts.scenarios)
	for _, name := range foreign {
		a.out.note(`warning: %s was not used: a scenario has an "issue", and "expected" or "expectations"`, name)
	}
	if len(scenarios) == 0 {
		return err
	}
	return errors.Join(a.play(ctx, scenarios, opts), err)
}

// play needs no source. If a flag names one, the scenarios get its pack, issues and code.
func (a *app) play(ctx context.Context, scenarios []*scenario.Scenario, opts evalOptions) error {
	var cases []eval.Case
	for _, s := range scenarios {
		cases = append(cases, eval.Case{Truth: truth.Row{Category: s.Category()}, Scenario: s})
	}
	opts.runner.Source = filepath.Clean(opts.scenarios)
	if !a.source.offline() && len(a.source.repos) == 0 {
		bare := desk.Options{
			Paths: a.paths, Config: a.config, Env: a.env, Getenv: os.Getenv,
			CodeDir: a.source.code, Ref: a.source.ref, Model: a.source.model,
		}
		bare.Env.SpecDir, bare.Env.NoModel = cmp.Or(a.source.specDir, a.env.SpecDir), !a.evalUsesModel()
		return desk.WithBarePipeline(ctx, bare, workTree(ctx), func(p triage.Pipeline) error { return a.evaluate(ctx, p, cases, opts) })
	}
	return a.withEvalDesk(ctx, opts, func(ctx context.Context, d *desk.Desk, opts evalOptions) error {
		p, err := d.Past().Pipeline(ctx)
		if err != nil {
			return err
		}
		return a.evaluate(ctx, p, cases, opts)
	})
}

func (a *app) evaluate(ctx context.Context, p triage.Pipeline, cases []eval.Case, opts evalOptions) error {
	runner, jobs := opts.runner, runtime.GOMAXPROCS(0)
	if p.Model != nil {
		jobs = modelJobs
	} else if a.evalUsesModel() {
		return fmt.Errorf("SUPPORTBOT_EVAL_USE_LLM is set, but %w", desk.ErrNoModel)
	}
	for _, warning := range slices.Concat(p.Warnings, p.Pack.Warnings) {
		a.out.note("warning: %s", warning)
	}
	runner.Pipeline, runner.Version, runner.Judge, runner.Jobs = p, version(), !opts.noJudge, cmp.Or(runner.Jobs, jobs)
	runner.OnProgress = func(done, total int, spent card.Usage) {
		line := progressBar(done, total)
		if spent.ModelCalls > 0 {
			line += "  " + spent.Price()
		}
		a.out.status(line)
	}
	summary, err := runner.Run(ctx, cases)
	if errors.Is(err, context.Canceled) {
		a.out.note("Run the same command again to resume.")
	}
	if err != nil {
		return err
	}
	if summary.Resumed > 0 {
		a.out.note("Resumed after %s; --fresh starts again.", card.Count(summary.Resumed, "case"))
	}
	if summary.Spent.CostUnknown && summary.Spent.Cost == 0 { // otherwise only a broken stream went uncounted
		a.out.note("warning: the model's price is unknown, so only --max-calls limits it; prices in config.yaml can give it")
	}
	if a.out.structured() {
		err = emit(a.out, summary)
	} else {
		a.out.print("%s", report.New([]eval.Summary{summary}, listedCases).Text(a.out.width))
	}
	a.out.note("Saved %s.", runner.Dir.SummaryFile())
	return errors.Join(err, summary.Verdict(opts.bounds))
}

func progressBar(done, total int) string {
	const cells = 24
	filled := cells * done / total
	return fmt.Sprintf("%s%s %d of %d", strings.Repeat("█", filled), strings.Repeat("░", cells-filled), done, total)
}
