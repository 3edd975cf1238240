package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// notApplied starts the warning about a change that was not made.
const notApplied = "GitHub did not apply"

// The reasons for which GitHub accepts a change and does not make it.
var (
	errIgnored       = errors.New("it gave no reason, so check your role in the repository")
	errClosedAlready = errors.New("the issue is closed for another reason, so reopen it first")
)

// followsComment reports whether a change must not stand without the comment that explains it.
func (p *pass) followsComment(c card.Change) bool {
	ends := c.To != "" && (c.Attribute == card.Closing || c.Attribute == card.Lock)
	return p.a.Comment != "" && (ends || p.addsNeedsInfo(c))
}

func (p *pass) addsNeedsInfo(c card.Change) bool {
	return c.Attribute == card.Label && c.Adds() && thread.Has([]string{p.Pack.NeedsInfoLabel, p.a.Draft.NeedsInfo}, c.To)
}

// split divides changes into those that are made before the comment, and those after.
// The bot adds all of its labels with the needs-info label, in one request.
func (p *pass) split(changes []card.Change) (before, after []card.Change) {
	together := p.a.Unattended && p.a.Comment != "" && slices.ContainsFunc(p.want.Changes(), p.addsNeedsInfo)
	for _, c := range changes {
		if p.followsComment(c) || together && c.Attribute == card.Label && c.Adds() {
			after = append(after, c)
		} else {
			before = append(before, c)
		}
	}
	return before, after
}

// outstanding returns the approval's changes that the live issue lacks.
func (p *pass) outstanding() (before, after []card.Change) {
	var lacking []card.Change
	for _, c := range p.want.Changes() {
		if !c.HoldsOn(p.live.Issue) && (!p.addsNeedsInfo(c) || !p.answered()) {
			lacking = append(lacking, c.Against(p.live.Issue))
		}
	}
	return p.split(lacking)
}

// inEffect reports whether the issue is as the approval would leave it, the comment aside.
func (p *pass) inEffect() bool {
	before, after := p.outstanding()
	return len(before)+len(after) == 0
}

// answered reports whether the approval's comment is out and has had a reply from the person asked.
func (p *pass) answered() bool {
	posted := p.a.Effect.CommentID
	return posted != 0 && slices.ContainsFunc(p.live.Comments, func(c thread.Comment) bool {
		return c.ID > posted && c.Author.Is(p.a.Draft.Card.Turn.Participant)
	})
}

// batches groups the changes that one request can make.
func batches(changes []card.Change) (all [][]card.Change) {
	for i, c := range changes {
		if i > 0 && c.Adds() && changes[i-1].Adds() && c.Attribute == changes[i-1].Attribute {
			all[len(all)-1] = append(all[len(all)-1], c)
		} else {
			all = append(all, []card.Change{c})
		}
	}
	return all
}

// apply makes changes. One that GitHub refuses or ignores is reported, and stops nothing else.
func (p *pass) apply(ctx context.Context, changes []card.Change) error {
	for _, batch := range batches(changes) {
		if err := p.applyBatch(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) applyBatch(ctx context.Context, batch []card.Change) error {
	var now thread.Issue
	err := p.step(ctx, func(a *store.Approval) { a.Effect.Add(batch...) }, func() (err error) {
		now, err = p.Remote.Apply(ctx, p.a.Number(), batch...)
		return err
	})
	switch {
	case errors.Is(err, ghclient.ErrRejected) && len(batch) > 1: // one archived label fails them all
		for alone := range slices.Chunk(batch, 1) {
			if err := p.applyBatch(ctx, alone); err != nil {
				return err
			}
		}
	case denied(err) || ghclient.Gone(err) || errors.Is(err, ghclient.ErrNoWriteAccess):
		p.notMade(err, batch...)
	case err != nil:
		return err
	default:
		for _, c := range batch {
			if !c.HoldsOn(now) {
				p.a.Effect.Remove(c)
				p.notMade(errIgnored, c)
			}
		}
	}
	return nil
}

// checkReason reports a closing of an issue that is closed for another reason, which GitHub would keep.
func (p *pass) checkReason() {
	for _, c := range p.want.Changes() {
		closedOtherwise := p.live.Closed && p.live.Reason != "" && string(p.live.Reason) != c.To
		if c.Attribute == card.Closing && c.To != "" && closedOtherwise {
			p.notMade(errClosedAlready, c)
		}
	}
}

// notMade reports changes that GitHub would not make.
func (p *pass) notMade(why error, changes ...card.Change) {
	err := fmt.Errorf("%s %s: %w", notApplied, card.Summarise(false, changes), why)
	p.refusals = append(p.refusals, err)
	p.warn(err.Error())
}

// inherit takes over what an unfinished approval did on this one's behalf, so that one undo reverts it all.
func (p *pass) inherit() {
	if p.a.Began {
		return
	}
	for _, done := range p.leftByPrior() {
		if slices.ContainsFunc(p.want.Changes(), done.Is) {
			p.a.Effect.Add(done)
			p.a.Began = true
		}
	}
}

// leftByPrior returns the changes that the approval before this one made, if it stopped part way.
func (p *pass) leftByPrior() []card.Change {
	if p.prior.Status != store.Refused && p.prior.Status != store.Replaced {
		return nil
	}
	return p.prior.Effect.Changes
}
