package cli

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
)

// savedDraft is a line of `docket drafts`.
type savedDraft struct {
	Number   int              `json:"number"`
	Title    string           `json:"title"`
	State    queue.DraftState `json:"state"`
	Decision card.Decision    `json:"decision"`
	Draft    card.Proposal    `json:"draft"`
	SavedAt  time.Time        `json:"saved_at"`
	Problem  string           `json:"problem,omitempty"` // why an approval is unsent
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
			return a.withDesk(cmd.Context(), discard, func(d *desk.Desk, numbers []int) error {
				for _, number := range numbers {
					if err := d.Drafts.Discard(cmd.Context(), number); err != nil {
						return err
					}
				}
				return a.drafts(cmd.Context(), d)
			})
		},
	}
	cmd.Flags().StringSliceVar(&discard, "discard", nil, "first delete the draft of this `issue`")
	return cmd
}

func (a *app) drafts(ctx context.Context, d *desk.Desk) error {
	unsent, err := d.Outbox.Unsent(ctx)
	if err != nil {
		return err
	}
	drafts, err := d.Drafts.All(ctx)
	if err != nil {
		return err
	}
	var lines []savedDraft
	for _, approval := range unsent {
		lines = append(lines, describeDraft(approval.Draft, queue.Unsent, approval.ApprovedAt, approval.Problem))
	}
	for _, draft := range drafts {
		state := queue.Drafted
		if draft.Edited {
			state = queue.Edited
		}
		if !slices.ContainsFunc(unsent, func(a desk.Approval) bool { return a.Number() == draft.Card.Number && a.Draft.SendsSameAs(draft) }) {
			lines = append(lines, describeDraft(draft, state, draft.SavedAt, ""))
		}
	}
	if len(lines) == 0 {
		a.out.note("%s has no saved drafts.", d.Status().Name)
	}
	return table(a.out, lines, []string{"ISSUE", "STATE", "DECISION", "TITLE", "PROPOSAL", "SAVED"}, func(s savedDraft) []string {
		return []string{strconv.Itoa(s.Number), string(s.State), string(s.Decision), s.Title, s.Draft.Summary(), day(s.SavedAt)}
	})
}

func describeDraft(d desk.Draft, state queue.DraftState, at time.Time, problem string) savedDraft {
	return savedDraft{d.Card.Number, d.Card.Title, state, d.Card.Decision, d.Outgoing(), at, problem}
}
