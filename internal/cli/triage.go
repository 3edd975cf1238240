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
			return a.withWorkspace(cmd.Context(), args, func(w *desk.Workspace, issues []desk.Issue) error {
				return a.triage(cmd.Context(), w, issues, opts)
			})
		},
	}
	cmd.Flags().BoolVar(&opts.all, "all", false, "triage every open issue")
	cmd.Flags().BoolVar(&opts.replay, "replay", false, "triage each issue as it stood when opened, and save no draft")
	cmd.Flags().BoolVar(&opts.force, "force", false, "replace a draft that you have edited, or with --all one that you asked for singly, or that the model has written already")
	cmd.Flags().Float64Var(&opts.maxCost, "max-cost", 1, "spend at most this many US `dollars` on a model; with no known price, a dollar is 500,000 tokens")
	return cmd
}

func (a *app) triage(ctx context.Context, w *desk.Workspace, issues []desk.Issue, opts triageOptions) error {
	var err error
	if opts.all {
		issues, err = a.openIssues(ctx, w)
	} else {
		err = a.orMirrors(ctx, w, w.Each(ctx, func(ctx context.Context, d *desk.Desk) error {
			if numbers := numbersOn(d, issues); len(numbers) > 0 {
				return d.Prefetch(ctx, numbers)
			}
			return nil
		}))
	}
	if err != nil {
		return err
	}
	run := desk.RunOptions{Replay: opts.replay, Replace: opts.force, Batch: opts.all, FromMirror: true, MaxCost: opts.maxCost, OnStep: a.showStep(len(issues) == 1)}
	done := 0
	for _, d := range w.Desks() {
		numbers := numbersOn(d, issues)
		if len(numbers) == 0 || a.isLeftOut(d.Repo()) {
			continue
		}
		a.warnOfPack(d)
		run.Spent = w.Status().Spent
		n, err := a.triageOn(ctx, d, numbers, run)
		done += n
		if err != nil && len(numbers) == len(issues) {
			return err
		}
		if err != nil {
			if err := a.goOnWithout(ctx, w, []desk.Failure{{Repo: d.Repo(), Err: err}}); err != nil {
				return err
			}
		}
	}
	if done < len(issues) && len(a.leftOut) == 0 {
		return fmt.Errorf("%d of %d issues could not be triaged", len(issues)-done, len(issues))
	}
	return nil
}

// triageOn prints the cards of one repository's issues, and returns how many there were.
func (a *app) triageOn(ctx context.Context, d *desk.Desk, numbers []int, run desk.RunOptions) (done int, err error) {
	warned := map[string]bool{}
	for draft, err := range d.TriageEach(ctx, numbers, run) {
		issue := desk.Issue{Desk: d, Number: draft.Card.Number}
		if err != nil && (issue.Number == 0 || len(numbers) == 1 || errors.Is(err, desk.ErrRebuilt)) {
			return done, err
		}
		if err != nil {
			a.out.note("%v", about(issue, err))
			continue
		}
		for _, warning := range draft.Card.Warnings {
			if !warned[warning] {
				warned[warning] = true
				a.out.note("warning: %s: %s", issue, warning)
			}
		}
		c := draft.Card
		if !run.Replay {
			elsewhere, err := d.Elsewhere(ctx, c)
			if err != nil {
				a.warn(d, "a similar issue of another repository may be missing: %v", err)
			}
			c = c.WithElsewhere(elsewhere)
		}
		if err := a.printCard(c, d.Workspace().Several()); err != nil {
			return done, err
		}
		done++
	}
	return done, nil
}

func (a *app) openIssues(ctx context.Context, w *desk.Workspace) ([]desk.Issue, error) {
	failed := w.Update(ctx, func(ctx context.Context, d *desk.Desk) error { return d.Sync(ctx, desk.OpenThreads) })
	if err := a.orMirrors(ctx, w, failed); err != nil {
		return nil, err
	}
	issues, failed := desk.Gather(ctx, w.Desks(), func(ctx context.Context, d *desk.Desk) (issues []desk.Issue, err error) {
		if !d.Status().AllOpen && !a.isLeftOut(d.Repo()) {
			a.warn(d, "some open issues are not fetched yet, to spare GitHub's quota")
		}
		rows, err := d.Rows(ctx, 0)
		for _, row := range rows {
			if !row.Closed() {
				issues = append(issues, desk.Issue{Desk: d, Number: row.Number})
			}
		}
		return issues, err
	})
	slices.SortFunc(issues, func(a, b desk.Issue) int { return a.Number - b.Number })
	return issues, a.goOnWithout(ctx, w, failed)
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
