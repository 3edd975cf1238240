package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// lastEffective returns the last approval that was not stopped before it began; zero if there is none.
func lastEffective(approvals []store.Approval) store.Approval {
	for _, a := range slices.Backward(approvals) {
		if a.Began || a.Status != store.Refused && a.Status != store.Replaced {
			return a
		}
	}
	return store.Approval{}
}

// Undoable returns the issue's last approval that changed anything or still
// may. Only that one can be undone, so undoing twice never reaches further back.
func (o *Outbox) Undoable(ctx context.Context, number int) (store.Approval, error) {
	approvals, err := o.Store.Approvals(ctx, number)
	a := lastEffective(approvals)
	if err == nil && (a.ID == 0 || a.Status == store.Undone) {
		return store.Approval{}, fmt.Errorf("#%d has no approval to undo", number)
	}
	return a, err
}

// Undo reverts what the issue's last approval changed, and gives back its
// draft. Each step can be repeated, so an interrupted undo is simply run again.
// skipLabel, if given, goes on first, so that the bot does not answer in our place.
func (o *Outbox) Undo(ctx context.Context, number int, skipLabel string) (store.Approval, error) {
	a, err := o.Undoable(ctx, number)
	if err == nil {
		// This needs neither the lock nor the network, and whatever fails below, no more of it goes out.
		a, err = o.Store.Withdraw(ctx, a.ID)
	}
	if err != nil || a.Status == store.Undone {
		return a, err
	}
	err = o.inPasses(ctx, func() error {
		now, err := o.Store.Approval(ctx, a.ID)
		if err != nil {
			return err
		}
		p := o.newPass(now)
		defer func() { a = p.a }()
		return p.undo(ctx, skipLabel)
	})
	if err != nil {
		return a, fmt.Errorf("undoing #%d stopped part way; undo it again to finish: %w", number, err)
	}
	return a, nil
}

func (p *pass) undo(ctx context.Context, skipLabel string) error {
	if p.a.Status == store.Undone { // by another process
		return nil
	}
	if err := p.tooSoon(); err != nil {
		return err
	}
	if err := p.read(ctx); err != nil {
		return err
	}
	if p.ofAnotherIssue() {
		return errAnotherIssue
	}
	if err := p.keepEdit(ctx); err != nil {
		return err
	}
	p.a.Warnings = nil // they were about sending it
	if err := p.reverse(ctx, skipLabel); err != nil {
		return err
	}
	defer p.refresh(ctx)
	p.a.Draft = p.a.Draft.Undone(skipLabel)
	p.a.Status, p.a.Problem, p.a.Changes = store.Undone, "", nil
	return p.record(ctx)
}

var errAnotherIssue = errors.New("this is not the issue that was approved: the repository's name may have passed to another")

// ofAnotherIssue guards approvals from state format 1, which name no account, and know their repository by name alone.
func (p *pass) ofAnotherIssue() bool {
	posted := slices.ContainsFunc(p.live.Comments, func(c thread.Comment) bool { return c.ID == p.a.Effect.CommentID })
	return p.a.Account == "" && !posted && p.a.Draft.Basis.Unrelated(p.live)
}

// keepEdit makes the comment's text the draft's, if it was edited on GitHub.
func (p *pass) keepEdit(ctx context.Context) error {
	i := slices.IndexFunc(p.live.Comments, func(c thread.Comment) bool {
		return c.ID == p.a.Effect.CommentID && thread.Has(p.a.Posters, c.Author.Login)
	})
	if i < 0 || p.saysTheSame(p.live.Comments[i]) {
		return nil
	}
	text, _, _ := conversation.CutMarker(p.live.Comments[i].Body)
	p.a.Draft = p.a.Draft.WithText(text)
	return p.record(ctx)
}

// reverse takes back, last first, those of the approval's writes that still stand.
func (p *pass) reverse(ctx context.Context, skipLabel string) error {
	skip := card.Change{Attribute: card.Label, To: skipLabel}
	if skipLabel != "" && !skip.HoldsOn(p.live.Issue) {
		if err := p.revert(ctx, skip.Inverse()); err != nil {
			return err
		}
	}
	standing := slices.DeleteFunc(slices.Clone(p.a.Effect.Changes), func(c card.Change) bool { return !c.HoldsOn(p.live.Issue) || c.Is(skip) })
	before, after := p.split(standing)
	if err := p.revert(ctx, after...); err != nil {
		return err
	}
	copies := p.copies()
	ours := slices.DeleteFunc(slices.Clone(p.live.Comments), func(c thread.Comment) bool {
		isCopy := slices.Contains(copies, c) && p.ours(c)
		return c.ID != p.a.Effect.CommentID && !isCopy
	})
	if err := p.delete(ctx, ours); err != nil {
		return err
	}
	return p.revert(ctx, before...)
}

// revert applies the inverse of changes, last first.
func (p *pass) revert(ctx context.Context, changes ...card.Change) error {
	for _, c := range slices.Backward(changes) {
		p.written = true
		inverse := c.Inverse()
		now, err := p.Remote.Apply(ctx, p.a.Number(), inverse)
		switch {
		case errors.Is(err, ghclient.ErrRejected): // such as a label that has been archived since
			p.notMade(err, inverse)
		case err != nil:
			return err
		case !inverse.HoldsOn(now):
			p.notMade(errIgnored, inverse)
		case c.DuplicateOf != 0: // only the web page and GraphQL can take that mark off
			p.warn(fmt.Sprintf("if GitHub still shows #%d as a duplicate of #%d, press Undo beside that event on its page", p.a.Number(), c.DuplicateOf))
		}
	}
	return nil
}
