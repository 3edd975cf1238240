package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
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
	p.NewLabels, p.Unassignable = o.unknownNames(lookUp, draft.Outgoing())
	milestone, milestoneErr := spelling(lookUp, "milestone", draft.Proposal.Milestone, o.Milestones)
	issueType, typeErr := spelling(lookUp, "issue type", draft.Proposal.Type, o.IssueTypes)
	if err := errors.Join(milestoneErr, typeErr); err != nil {
		return p, err
	}
	draft = draft.Fitted(milestone, issueType, p.Unassignable)
	var err error
	if p.approval, err = o.sender(draft.Card.Number).Prepare(draft); err != nil {
		return p, err
	}
	p.Proposal = draft.Outgoing()
	p.Comment = p.approval.Comment
	p.Stale, _ = o.desk.Drafts.staleness(ctx, draft) // the outbox checks again, against GitHub itself
	return p, nil
}

// unknownNames finds the labels that the repository lacks and the people who cannot be assigned.
func (o Outbox) unknownNames(ctx context.Context, p card.Proposal) (newLabels, unassignable []string) {
	facts, client := o.desk.current().facts, o.desk.client
	if facts.Labels != nil || client != nil {
		_, newLabels = thread.Split(p.AddLabels, facts.Labels)
	}
	if client == nil {
		return newLabels, nil
	}
	if len(newLabels) > 0 {
		if labels, err := client.Labels(ctx); err == nil {
			_, newLabels = thread.Split(newLabels, labels)
		}
	}
	_, unlisted := thread.Split(p.Assignees, facts.Assignable)
	return newLabels, slices.DeleteFunc(unlisted, func(login string) bool {
		can, err := client.CanAssign(ctx, login)
		return can || err != nil // if GitHub then drops them, that is reported
	})
}

// errAnyName is the answer of an offline source, which has no list to choose from.
var errAnyName = errors.New("an offline source takes any name")

// Milestones asks GitHub for the repository's milestones, the open ones first.
func (o Outbox) Milestones(ctx context.Context) ([]string, error) {
	if o.desk.client == nil {
		return nil, errAnyName
	}
	return o.desk.client.Milestones(ctx)
}

// IssueTypes asks GitHub for the types that the repository's issues can have.
func (o Outbox) IssueTypes(ctx context.Context) ([]string, error) {
	if o.desk.client == nil {
		return nil, errAnyName
	}
	return o.desk.client.IssueTypes(ctx)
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
