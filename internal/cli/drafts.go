package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
)

// savedDraft is a line of `docket drafts`.
type savedDraft struct {
	Repo     string           `json:"repo"`
	Number   int              `json:"number"`
	Title    string           `json:"title"`
	State    queue.DraftState `json:"state"`
	Decision card.Decision    `json:"decision"`
	Draft    card.Proposal    `json:"draft"`
	SavedAt  time.Time        `json:"saved_at"`
	Problem  string           `json:"problem,omitempty"` // why an approval is unsent
	Origin   draft.Origin     `json:"origin,omitzero"`
}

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
	lines, failed := desk.Gather(ctx, w.Desks(), savedDrafts)
	if err := a.goOnWithout(ctx, w, failed); err != nil {
		return err
	}
	if len(lines) == 0 {
		a.out.note("There are no saved drafts in %s.", w.Status().Name)
	}
	return table(a.out, lines, []string{"ISSUE", "STATE", "DECISION", "TITLE", "PROPOSAL", "SAVED"}, func(s savedDraft) []string {
		proposal := s.Draft.Summary()
		if s.Origin.Name != "" {
			proposal = "from " + s.Origin.Name + ": " + proposal
		}
		return []string{issueCell(w, s.Repo, s.Number), string(s.State), string(s.Decision), s.Title, proposal, day(s.SavedAt)}
	})
}

func savedDrafts(ctx context.Context, d *desk.Desk) (lines []savedDraft, err error) {
	unsent, err := d.Outbox.Unsent(ctx)
	if err != nil {
		return nil, err
	}
	drafts, err := d.Drafts.All(ctx)
	add := func(draft desk.Draft, state queue.DraftState, at time.Time, problem string) {
		c := draft.Card
		lines = append(lines, savedDraft{d.Repo().String(), c.Number, c.Title, state, c.Decision, draft.Outgoing(), at, problem, draft.Origin})
	}
	for _, approval := range unsent {
		add(approval.Draft, queue.Unsent, approval.ApprovedAt, approval.Problem)
	}
	for _, draft := range drafts {
		state := queue.Drafted
		if draft.EditedByPerson() {
			state = queue.Edited
		} else if draft.Edited {
			state = queue.Proposed
		}
		if !slices.ContainsFunc(unsent, func(a desk.Approval) bool { return a.Number() == draft.Card.Number && a.Draft.SendsSameAs(draft) }) {
			add(draft, state, draft.SavedAt, "")
		}
	}
	return lines, err
}
