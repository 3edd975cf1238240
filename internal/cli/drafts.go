package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
)

func (a *app) draftsCommand() *cobra.Command {
	var discard []string
	cmd := &cobra.Command{
		Use:   "drafts",
		Short: "List saved drafts and unsent approvals",
		Example: `  docket drafts
  docket drafts --jq 'select(.number == 128) | .draft.body' > reply.md
  docket drafts --discard 128`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withWorkspace(cmd.Context(), discard, func(w *desk.Workspace, issues []desk.Issue) error {
				for _, issue := range issues {
					if err := issue.Desk.Drafts.Discard(cmd.Context(), issue.Number); err != nil {
						return err
					}
				}
				return a.drafts(cmd.Context(), w)
			})
		},
	}
	cmd.Flags().StringSliceVar(&discard, "discard", nil, "first delete the draft of this `issue`")
	return cmd
}

func (a *app) drafts(ctx context.Context, w *desk.Workspace) error {
	_ = w.Update(ctx, func(ctx context.Context, d *desk.Desk) error { return d.Identify(ctx) }) // else the drafts under each name will do
	lines, failed := desk.Gather(ctx, w.Desks(), func(ctx context.Context, d *desk.Desk) ([]desk.SavedDraft, error) { return d.Drafts.List(ctx) })
	if err := a.goOnWithout(ctx, w, failed); err != nil {
		return err
	}
	if len(lines) == 0 {
		a.out.note("There are no saved drafts in %s.", w.Status().Name)
	}
	return table(a.out, lines, []string{"ISSUE", "STATE", "DECISION", "TITLE", "PROPOSAL", "SAVED"}, func(s desk.SavedDraft) []string {
		proposal := s.Draft.Summary()
		if s.Origin.Name != "" {
			proposal = "from " + s.Origin.Name + ": " + proposal
		}
		return []string{issueCell(w, s.Repo, s.Number), string(s.State), string(s.Decision), s.Title, proposal, day(s.SavedAt)}
	})
}
