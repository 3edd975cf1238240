package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

type triageOptions struct {
	all, replay, force bool
	maxCost            float64
}

func (a *app) triageCommand() *cobra.Command {
	var opts triageOptions
	cmd := &cobra.Command{
		Use:   "triage {ISSUE... | --all}",
		Short: "Work up issues, save the drafts and print the cards",
		Long:  "Runs the pipeline, saves each draft and prints each card. It never writes to GitHub.",
		Example: `  docket triage 128
  docket triage --all --no-model --jq 'select(.decision == "ask") | .number'`,
		Args: func(_ *cobra.Command, args []string) error {
			if opts.all == (len(args) > 0) {
				return errors.New("name the issues to triage, or pass --all")
			}
			if !(opts.maxCost > 0) {
				return errors.New("--max-cost must be above 0; to spend nothing, pass --no-model")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withDesk(cmd.Context(), args, func(d *desk.Desk, numbers []int) error {
				return a.triage(cmd.Context(), d, numbers, opts)
			})
		},
	}
	cmd.Flags().BoolVar(&opts.all, "all", false, "triage every open issue")
	cmd.Flags().BoolVar(&opts.replay, "replay", false, "triage each issue as it stood when opened, and save no draft")
	cmd.Flags().BoolVar(&opts.force, "force", false, "replace a draft that you have edited, or with --all one that you asked for singly, or that the model has written already")
	cmd.Flags().Float64Var(&opts.maxCost, "max-cost", 1, "spend at most this many US `dollars` on a model; with no known price, a dollar is 500,000 tokens")
	return cmd
}

func (a *app) triage(ctx context.Context, d *desk.Desk, numbers []int, opts triageOptions) (err error) {
	if opts.all {
		numbers, err = a.openIssues(ctx, d)
	} else {
		err = a.orStale(d, d.Prefetch(ctx, numbers))
	}
	if err != nil {
		return err
	}
	a.warnOfPack(d)
	run := desk.RunOptions{Replay: opts.replay, Replace: opts.force, Batch: opts.all, FromMirror: true, MaxCost: opts.maxCost, OnStep: a.showStep(len(numbers) == 1)}
	warned, failed := map[string]bool{}, 0
	for draft, err := range d.TriageEach(ctx, numbers, run) {
		if err != nil && (draft.Card.Number == 0 || len(numbers) == 1 || errors.Is(err, desk.ErrRebuilt)) {
			return err
		}
		if err != nil {
			if !errors.Is(err, thread.ErrNotFound) { // which names the issue itself
				err = fmt.Errorf("#%d: %w", draft.Card.Number, err)
			}
			a.out.note("%v", err)
			failed++
			continue
		}
		for _, warning := range draft.Card.Warnings {
			if !warned[warning] {
				warned[warning] = true
				a.out.note("warning: #%d: %s", draft.Card.Number, warning)
			}
		}
		if err := a.printCard(draft.Card); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d issues could not be triaged", failed, len(numbers))
	}
	return nil
}

func (a *app) openIssues(ctx context.Context, d *desk.Desk) ([]int, error) {
	if err := a.orStale(d, d.Sync(ctx, desk.OpenThreads)); err != nil {
		return nil, err
	}
	if !d.Status().AllOpen {
		a.out.note("warning: some open issues are not fetched yet, to spare GitHub's quota")
	}
	rows, err := d.Rows(ctx, 0)
	var numbers []int
	for _, row := range rows {
		if !row.Closed() {
			numbers = append(numbers, row.Number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// showStep streams a single run's steps to a terminal, and any run's to the debug log.
func (a *app) showStep(single bool) func(card.Step) {
	return func(step card.Step) {
		slog.Debug("step", "name", step.Name, "args", step.Args, "status", step.Status, "result", step.Result, "took", step.Took)
		switch {
		case !single || !a.out.interactive:
		case step.Status == card.Running:
			a.out.status("… " + step.Name)
		default:
			a.out.note("%s", stepLine(step))
		}
	}
}
