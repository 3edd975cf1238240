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

// triageRun is one run of `docket triage`.
type triageRun struct {
	*app
	all, replay, force bool
	maxCost            float64
}

func (a *app) triageCommand() *cobra.Command {
	t := &triageRun{app: a}
	cmd := &cobra.Command{
		Use:   "triage {ISSUE... | --all}",
		Short: "Work up issues, save the drafts and print the cards",
		Long:  "Runs the pipeline, saves each draft and prints each card. It never writes to GitHub.",
		Example: `  docket triage 128
  docket triage --all --no-model --jq 'select(.decision == "ask") | .number'`,
		Args: func(_ *cobra.Command, args []string) error {
			if t.all == (len(args) > 0) {
				return errors.New("name the issues to triage, or pass --all")
			}
			if !(t.maxCost > 0) {
				return errors.New("--max-cost must be above 0; to spend nothing, pass --no-model")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withWorkspace(cmd.Context(), args, func(w *desk.Workspace, issues []desk.Issue) error {
				return t.run(cmd.Context(), w, issues)
			})
		},
	}
	cmd.Flags().BoolVar(&t.all, "all", false, "triage every open issue")
	cmd.Flags().BoolVar(&t.replay, "replay", false, "triage each issue as it stood when opened, and save no draft")
	cmd.Flags().BoolVar(&t.force, "force", false, "replace a draft that you have edited, or with --all one that you asked for singly, or that the model has written already")
	cmd.Flags().Float64Var(&t.maxCost, "max-cost", 1, "spend at most this many US `dollars` on a model; with no known price, a dollar is 500,000 tokens")
	return cmd
}

func (t *triageRun) run(ctx context.Context, w *desk.Workspace, issues []desk.Issue) error {
	var err error
	if t.all {
		issues, err = t.openIssues(ctx, w)
	} else {
		err = t.orMirrors(ctx, w, w.Each(ctx, func(ctx context.Context, d *desk.Desk) error {
			numbers := numbersOn(d, issues)
			if len(numbers) > 0 {
				return d.Prefetch(ctx, numbers)
			}
			return nil
		}))
	}
	if err != nil {
		return err
	}
	opts := desk.RunOptions{Replay: t.replay, Replace: t.force, Batch: t.all, FromMirror: true, MaxCost: t.maxCost, OnStep: t.showStep(len(issues) == 1)}
	done := 0
	for _, d := range w.Desks() {
		numbers := numbersOn(d, issues)
		if len(numbers) == 0 || t.isLeftOut(d.Repo()) {
			continue
		}
		t.warnOfPack(d)
		opts.Spent = w.Status().Spent
		n, err := t.triageOn(ctx, d, numbers, opts)
		done += n
		if err != nil && len(numbers) == len(issues) {
			return err
		}
		if err != nil {
			if err := t.goOnWithout(ctx, w, []desk.Failure{{Repo: d.Repo(), Err: err}}); err != nil {
				return err
			}
		}
	}
	if done < len(issues) && len(t.leftOut) == 0 {
		return fmt.Errorf("%d of %d issues could not be triaged", len(issues)-done, len(issues))
	}
	return nil
}

// triageOn prints the cards of one repository's issues, and returns how many there were.
func (t *triageRun) triageOn(ctx context.Context, d *desk.Desk, numbers []int, opts desk.RunOptions) (done int, err error) {
	warned := map[string]bool{}
	for draft, err := range d.TriageEach(ctx, numbers, opts) {
		issue := desk.Issue{Desk: d, Number: draft.Card.Number}
		if err != nil && (issue.Number == 0 || len(numbers) == 1 || mustStartAgain(err)) {
			return done, err
		}
		if err != nil {
			t.out.note("%v", about(issue, err))
			continue
		}
		for _, warning := range draft.Card.Warnings {
			if !warned[warning] {
				warned[warning] = true
				t.out.warnOf(issue, warning)
			}
		}
		c := draft.Card
		if !opts.Replay {
			elsewhere, err := d.Elsewhere(ctx, c)
			if err != nil {
				t.out.warn(d, "a similar issue of another repository may be missing: %v", err)
			}
			c = c.WithElsewhere(elsewhere)
		}
		if err := t.out.printCard(c, d.Workspace().Several()); err != nil {
			return done, err
		}
		done++
	}
	return done, nil
}

func (t *triageRun) openIssues(ctx context.Context, w *desk.Workspace) ([]desk.Issue, error) {
	failed := w.Update(ctx, func(ctx context.Context, d *desk.Desk) error { return d.Sync(ctx, desk.OpenThreads) })
	if err := t.orMirrors(ctx, w, failed); err != nil {
		return nil, err
	}
	issues, failed := desk.Gather(ctx, w.Desks(), func(ctx context.Context, d *desk.Desk) (issues []desk.Issue, err error) {
		if !d.Status().AllOpen && !t.isLeftOut(d.Repo()) {
			t.out.warn(d, "some open issues are not fetched yet, to spare GitHub's quota")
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
	return issues, t.goOnWithout(ctx, w, failed)
}

// showStep streams a single run's steps to a terminal, and any run's to the debug log.
func (t *triageRun) showStep(single bool) func(card.Step) {
	return func(step card.Step) {
		slog.Debug("step", "name", step.Name, "args", step.Args, "status", step.Status, "result", step.Result, "took", step.Took)
		switch {
		case !single || !t.out.interactive:
		case step.Status == card.Running:
			t.out.status("… " + step.Name)
		default:
			t.out.note("%s", stepLine(step))
		}
	}
}

func (t *triageRun) warnOfPack(d *desk.Desk) {
	warnings := d.Pack().Warnings
	if len(warnings) == 1 {
		t.out.warn(d, "%s", warnings[0])
	} else if len(warnings) > 1 {
		t.out.warn(d, "%s (and %d more: see `docket check`)", warnings[0], len(warnings)-1)
	}
}
