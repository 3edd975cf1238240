package desk

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// lookUpTimeout bounds the look-ups behind a preview, which somebody is waiting for.
const lookUpTimeout = 2 * time.Second

// Preview is exactly what approving a draft would do.
type Preview struct {
	card.Proposal          // as it would go out
	Comment       string   // Body with its state marker; empty for no comment
	NewLabels     []string // those of AddLabels that the repository lacks, and GitHub would create
	Unassignable  []string // left out of Assignees
	Stale         []string // how the thread has changed; approval is refused until Drafts.Rebase
	Repeats       bool     // it was approved before, and only needs finishing

	approval Approval
}

// Preview works out what approving a draft would do. It fails for a draft that is
// empty or too long, or names a milestone or type that the repository lacks.
// It asks GitHub only about those, and about an unknown label or person.
func (o Outbox) Preview(ctx context.Context, draft Draft) (Preview, error) {
	lookUp, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	var p Preview
	outgoing, src := draft.Outgoing(), o.desk.source
	p.NewLabels, p.Unassignable = src.UnknownNames(lookUp, outgoing.AddLabels, outgoing.Assignees)
	milestone, milestoneErr := spelling(lookUp, "milestone", draft.Proposal.Milestone, src.Milestones)
	issueType, typeErr := spelling(lookUp, "issue type", draft.Proposal.Type, src.IssueTypes)
	if err := errors.Join(milestoneErr, typeErr); err != nil {
		return p, err
	}
	draft = draft.Fitted(o.desk.Facts().Labels, milestone, issueType, p.Unassignable)
	if len(p.Unassignable) > 0 && draft.Outgoing().IsEmpty() {
		return p, fmt.Errorf("%s cannot be assigned", strings.Join(p.Unassignable, ", "))
	}
	var err error
	p.approval, err = o.sender(draft.Card.Number).Prepare(draft)
	if err != nil {
		return p, err
	}
	p.Proposal = draft.Outgoing()
	p.Comment = p.approval.Comment
	p.Stale, _ = o.desk.Drafts.staleness(ctx, draft) // the outbox checks again, against GitHub itself
	return p, nil
}

// spelling returns a name as the repository spells it. If the list cannot be
// had the name stands, and the outbox reports it should GitHub not take it.
func spelling(ctx context.Context, kind, name string, list func(context.Context) ([]string, error)) (string, error) {
	if name == "" {
		return "", nil
	}
	known, err := list(ctx)
	same, _ := thread.Split(known, []string{name})
	switch {
	case err != nil:
		return name, nil //nolint:nilerr // see above
	case len(same) > 0:
		return same[0], nil
	case len(known) == 0:
		return "", fmt.Errorf("the repository has no %s %q, nor any other", kind, name)
	}
	const shown = 12
	return "", fmt.Errorf("the repository has no %s %q; it has %s", kind, name, strings.Join(known[:min(shown, len(known))], ", "))
}

// Origin is the outside agent that proposed the previewed draft, if one did.
func (p Preview) Origin() draft.Origin { return p.approval.Draft.Origin }
