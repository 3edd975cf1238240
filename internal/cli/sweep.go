package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
)

func (a *app) sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sweep",
		Short: "Propose what can be cleared from the backlog",
		Long: `Saves a draft for each open issue that is fixed, repeats another, or has a
question that nobody answered. Age alone is never a reason. It never writes to
GitHub, and never replaces a draft that you have edited. A proposal that you
discard does not return until its evidence changes.`,
		Example: `  docket sweep
  docket drafts --discard 128,131
  docket sweep --jq 'select(.kind == "fixed")' | docket approve - --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withWorkspace(cmd.Context(), nil, func(w *desk.Workspace, _ []desk.Issue) error { return a.sweep(cmd.Context(), w) })
		},
	}
}

func (a *app) sweep(ctx context.Context, w *desk.Workspace) error {
	swept, failed := w.Sweep(ctx)
	for _, warning := range swept.Warnings {
		a.out.note("warning: %s", warning)
	}
	if err := a.goOnWithout(ctx, w, failed); err != nil {
		return err
	}
	proposals := swept.Proposals
	if len(proposals) == 0 {
		a.out.note("There is nothing to sweep in %s.", w.Status().Name)
	} else if !a.out.structured() {
		defer a.out.note("Saved %s. `docket approve ISSUE...` shows and sends them.", card.Count(len(proposals), "proposal"))
	}
	return table(a.out, proposals, []string{"ISSUE", "KIND", "TITLE", "WHY"}, func(p desk.SweepProposal) []string {
		return []string{issueCell(w, p.Repo, p.Number), string(p.Kind), p.Title, p.Why}
	})
}
