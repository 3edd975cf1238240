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
			return a.withDesk(cmd.Context(), args, func(d *desk.Desk, numbers []int) error {
				return a.undo(cmd.Context(), d, numbers[0], opts)
			})
		},
	}
	cmd.Flags().BoolVarP(&opts.yes, "yes", "y", false, "do not ask first")
	cmd.Flags().BoolVar(&opts.skipBot, "skip-bot", false, "add the pack's skip label, so that the bot does not answer instead")
	return cmd
}

func (a *app) undo(ctx context.Context, d *desk.Desk, number int, opts undoOptions) error {
	plan, err := d.Outbox.PlanUndo(ctx, number)
	if err != nil {
		return err
	}
	what := describeUndo(plan)
	if a.env.DryRun {
		a.out.print("[DRY-RUN] Would undo on #%d: %s", number, what)
		return nil
	}
	if opts.skipBot && plan.SkipLabel == "" {
		return errors.New("--skip-bot needs a comment to undo, and a label of this repository under skip_labels in routing.yaml")
	}
	if err := a.agree(ctx, opts.yes, fmt.Sprintf("Undo on #%d: %s?", number, what)); err != nil {
		return err
	}
	if plan.SkipLabel != "" && !opts.skipBot && !opts.yes {
		opts.skipBot = a.out.confirm(ctx, fmt.Sprintf("Add the label %q, so that the bot does not answer instead?", plan.SkipLabel)) == nil
	}
	if !opts.skipBot {
		plan.SkipLabel = ""
	}
	approval, err := d.Outbox.Undo(ctx, number, plan.SkipLabel)
	if err != nil {
		return err
	}
	a.warnOf(number, approval)
	if a.out.structured() {
		return emit(a.out, receiptOf(number, approval, nil))
	}
	kept := " The draft is saved."
	if approval.NoDraft {
		kept = ""
	}
	a.out.print("Undid on #%d: %s.%s", number, what, kept)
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
