package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/store"
)

type undoOptions struct{ yes, skipBot bool }

func (a *app) undoCommand() *cobra.Command {
	var opts undoOptions
	cmd := &cobra.Command{
		Use:     "undo ISSUE",
		Short:   "Revert an issue's last approval",
		Long:    "Deletes the comment, reverts only what docket changed, and gives you the draft back.",
		Example: "  docket undo 128",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withWorkspace(cmd.Context(), args, func(_ *desk.Workspace, issues []desk.Issue) error {
				err := a.undo(cmd.Context(), issues[0], opts)
				if err != nil && a.out.structured() && !mustStartAgain(err) {
					return errors.Join(err, emit(a.out, receiptOf(issues[0], desk.Approval{}, err)))
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&opts.skipBot, "skip-bot", false, "add the pack's skip label, so that the bot does not answer instead")
	return cmd
}

func (a *app) undo(ctx context.Context, issue desk.Issue, opts undoOptions) error {
	plan, err := issue.Desk.Outbox.PlanUndo(ctx, issue.Number)
	if err != nil {
		return err
	}
	what := describeUndo(plan)
	if a.env.DryRun {
		a.out.print("[DRY-RUN] Would undo on %s: %s", issue, what)
		return nil
	}
	if opts.skipBot && plan.SkipLabel == "" {
		return errors.New("--skip-bot needs a comment to undo, and a label of this repository under skip_labels in routing.yaml")
	}
	if err := a.out.confirm(ctx, opts.yes, fmt.Sprintf("Undo on %s: %s?", issue, what)); err != nil {
		return err
	}
	if plan.SkipLabel != "" && !opts.skipBot && !opts.yes {
		opts.skipBot = a.out.confirm(ctx, false, fmt.Sprintf("Add the label %q, so that the bot does not answer instead?", plan.SkipLabel)) == nil
	}
	if !opts.skipBot {
		plan.SkipLabel = ""
	}
	approval, err := issue.Desk.Outbox.Undo(ctx, issue.Number, plan.SkipLabel)
	if err != nil {
		return err
	}
	a.out.warnOf(issue, approval.Warnings...)
	if a.out.structured() {
		return emit(a.out, receiptOf(issue, approval, nil))
	}
	kept := " The draft is saved."
	if approval.NoDraft {
		kept = ""
	}
	a.out.print("Undid on %s: %s.%s", issue, what, kept)
	return nil
}

func describeUndo(plan desk.UndoPlan) string {
	switch {
	case plan.Status == store.Sent && !plan.Began:
		return "an approval that changed nothing on GitHub"
	case !plan.Began:
		return "the approval that waits in the outbox"
	case plan.Status != store.Sent:
		return "what went out of " + plan.Draft.Outgoing().Summary()
	}
	return plan.Summary()
}
