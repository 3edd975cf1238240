package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// review shows what the draft on screen, or each selected one, would post and change.
func (s selection) review() tea.Msg {
	onScreen := map[thread.Ref]*desk.Draft{s.ref: s.shown()}
	parts := make([]*sheetPart, len(s.refs))
	for i, ref := range s.refs {
		parts[i] = &sheetPart{ref: ref}
		it := s.items[ref]
		if it != nil && it.running() {
			parts[i].runStopped, parts[i].modelAtWork = it.run.stopped, s.model != ""
		}
	}
	return newSheet("Send to", s.backend.statusOf(s.status, s.refs...), func(ctx context.Context) (sheetContent, error) {
		for _, part := range parts {
			err := part.plan(ctx, s.backend, onScreen[part.ref])
			if err != nil && len(parts) == 1 {
				return sheetContent{}, err
			}
			part.describe(err)
		}
		return s.reviewContent(parts), nil
	})
}

// plan works out what approving the part's draft would do.
func (p *sheetPart) plan(ctx context.Context, b *backend, onScreen *desk.Draft) error {
	t, err := b.desk(p.ref).Thread(ctx, p.ref.Number)
	if err != nil {
		return err
	}
	p.title = t.Title
	p.draft, err = b.draft(ctx, p.ref, onScreen)
	if err == nil && !p.draft.Outgoing().IsEmpty() {
		p.preview, err = b.desk(p.ref).Outbox.Preview(ctx, p.draft)
	}
	return err
}

// describe words the plan, or why there is none.
func (p *sheetPart) describe(err error) {
	switch {
	case err != nil:
		p.add(bad, "left out", err.Error())
		return
	case p.draft.Outgoing().IsEmpty():
		p.add(quiet, "nothing", "to post or change. "+p.draft.Card.Reasoning)
		return
	}
	v := p.preview
	p.included = len(v.Stale) == 0
	for _, change := range v.Stale {
		p.add(bad, "changed", change)
	}
	if !p.included {
		p.add(bad, "", "The draft was written before that, and cannot be sent as it stands.")
	}
	if p.modelAtWork {
		p.add(warn, "early", "The model has not finished; approving stops it.")
	}
	p.add(warn, "why", p.draft.Finding.Why)
	p.addOrigin()
	p.addChanges(v.Changes())
	if len(v.NewLabels) > 0 {
		p.add(warn, "note", "The repository lacks, and would gain: "+strings.Join(v.NewLabels, ", "))
	}
	if len(v.Unassignable) > 0 {
		p.add(warn, "note", "Cannot be assigned, and left out: "+strings.Join(v.Unassignable, ", "))
	}
	p.comment, p.body = v.Comment, v.Body
	if v.Comment == "" {
		p.add(quiet, "comment", "none")
	} else {
		p.add(quiet, "comment", "as below")
	}
}

// reviewContent says what enter does on a sheet of these parts.
func (s selection) reviewContent(parts []*sheetPart) sheetContent {
	c := sheetContent{parts: parts, choose: func() sheetContent { return s.reviewContent(parts) }}
	ready := c.included()
	dropped := slices.DeleteFunc(slices.Clone(parts), func(p *sheetPart) bool { return !p.declined || !p.isSwept() })
	first := parts[0]
	switch {
	case len(dropped) > 0 && len(ready) > 0:
		c.verb = fmt.Sprintf("approve %d, drop %d", len(ready), len(dropped))
		c.request = severalMsg{approveMsg(ready), dropMsg(dropped)}
	case len(dropped) > 0:
		c.verb, c.request = fmt.Sprint("drop ", len(dropped)), dropMsg(dropped)
	case len(parts) > 1 && len(ready) > 0:
		c.verb, c.request = "approve "+card.Count(len(ready), "issue"), approveMsg(ready)
	case len(parts) > 1:
	case first.included:
		c.verb, c.request = "approve", approveMsg(ready)
	case first.draft.Outgoing().IsEmpty():
		c.verb, c.request = "mark it handled and move on", setAsideMsg{refs: s.refs}
	default:
		c.verb = "keep this draft for the thread as it now is"
		c.request = s.amend(func(ctx context.Context, d *desk.Desk, _ desk.Draft) (desk.Draft, error) {
			return d.Drafts.Rebase(ctx, first.draft)
		}).once()
	}
	return c
}

func send(ctx context.Context, b *backend, p *sheetPart) writtenMsg {
	if p.runStopped != nil {
		<-p.runStopped // or the run might save its draft after this one has gone
	}
	if err := b.flush(ctx); err != nil {
		return writtenMsg{part: p, err: err}
	}
	a, err := b.desk(p.ref).Outbox.Approve(ctx, p.preview)
	if a.Status == desk.Void {
		return writtenMsg{p, alreadySent, a.Warnings, err}
	}
	return writtenMsg{p, sent, a.Warnings, err}
}
