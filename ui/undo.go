package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// undo asks to take back the last action. Once the cursor has moved, an approval
// of the issue under it, or of those selected, comes first.
func (r *reviewModel) undo(l *list, status desk.Status) tea.Msg {
	justDone := r.last.refs != nil && r.last.cursor == l.ref() && len(l.marked) == 0
	if justDone && r.last.setAside != nil {
		return takeBackMsg{*r.last.setAside}
	}
	b, candidates := r.backend, [][]thread.Ref{l.targets(), r.last.refs}
	if justDone {
		slices.Reverse(candidates)
	}
	return newSheet("Undo in", b.statusOf(status, slices.Concat(candidates...)...), func(ctx context.Context) (sheetContent, error) {
		problem := errors.New("there is nothing to undo")
		for _, refs := range candidates {
			var plain, skipping []*sheetPart
			for _, ref := range refs {
				plan, err := b.desk(ref).Outbox.PlanUndo(ctx, ref.Number)
				if err != nil {
					problem = err
					continue
				}
				plain, skipping = append(plain, describeUndo(ref, plan, false)), append(skipping, describeUndo(ref, plan, true))
			}
			if len(plain) > 0 {
				return undoContent(plain, skipping), nil
			}
		}
		return sheetContent{}, problem
	})
}

// undoContent offers the parts that keep the bot away too, if any of them does.
func undoContent(plain, skipping []*sheetPart) sheetContent {
	c := sheetContent{parts: plain, verb: "undo", request: undoMsg(plain)}
	if slices.ContainsFunc(skipping, func(p *sheetPart) bool { return p.skipLabel != "" }) {
		c.other = &sheetContent{parts: skipping, verb: "undo", request: undoMsg(skipping), other: &c}
	}
	return c
}

func describeUndo(ref thread.Ref, plan desk.UndoPlan, skipBot bool) *sheetPart {
	p, effect := &sheetPart{ref: ref, title: plan.Draft.Card.Title, included: true}, plan.Effect
	if plan.Status != desk.Sent {
		p.add(warn, "withdraw", "the approval, and revert whatever has gone out")
	}
	var inverses []card.Change
	for _, change := range slices.Backward(effect.Changes) {
		inverses = append(inverses, change.Inverse())
	}
	p.addChanges(inverses)
	if effect.CommentID != 0 {
		p.add(warn, "delete", "the comment, which becomes a draft again")
		p.comment, p.body = plan.Draft.Proposal.Body, plan.Draft.Proposal.Body
	}
	if skipBot {
		p.skipLabel = plan.SkipLabel
		p.add(good, "label", plan.SkipLabel)
	} else if plan.SkipLabel != "" {
		p.add(quiet, "note", fmt.Sprintf("A bot may answer this turn again, unless it has the label %s.", plan.SkipLabel))
	}
	return p
}

func revoke(ctx context.Context, b *backend, p *sheetPart) writtenMsg {
	a, err := b.desk(p.ref).Outbox.Undo(ctx, p.ref.Number, p.skipLabel)
	return writtenMsg{p, undone, a.Warnings, err}
}
