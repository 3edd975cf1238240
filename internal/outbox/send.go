package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/thread"
)

// send carries out a pending approval and stores how that ended. It fails only
// if the approval is still pending.
func (p *pass) send(ctx context.Context) error {
	err := p.carryOut(ctx)
	if errors.Is(err, store.ErrWithdrawn) {
		return err
	}
	stale, _ := errors.AsType[*StaleError](err)
	posted := p.a.Effect.CommentID != 0
	final := denied(err) || gone(err) != ""
	_, left := p.outstanding()
	p.a.Problem = ""
	_, p.a.OtherAccount = errors.AsType[*AccountError](err)
	switch {
	case err == nil && !p.a.Began && (posted || p.repeatsPrior()):
		p.a.Status = store.Void
	case err == nil:
		p.a.Status = store.Sent
	case stale != nil:
		p.a.Refuse(stale.Error(), stale.Changes...)
	case posted && len(left) == 0: // only the look for a second copy is missing
		p.a.Status, p.a.Doubtful = store.Sent, true
	case posted && final: // the comment is out, so its draft must not come back as unsent
		p.a.Status, p.a.Doubtful = store.Sent, true
		p.notMade(err, left...)
	case gone(err) != "":
		p.a.Refuse(err.Error(), "the issue "+gone(err))
	case final:
		p.a.Refuse(err.Error())
	default:
		p.a.Problem = err.Error()
		return cmp.Or(p.record(ctx), err)
	}
	defer p.refresh(ctx)
	return p.record(ctx)
}

func (p *pass) carryOut(ctx context.Context) error {
	tooSoon := p.tooSoon()
	if err := p.readAll(ctx); err != nil {
		return err
	}
	found := p.findComment()
	switch {
	case found && !p.a.Began: // it was sent before, from here or from elsewhere
		return p.keepOne(ctx)
	case found:
	case tooSoon != nil:
		return tooSoon
	case p.a.Comment == "" && p.inEffect() && (p.a.Began || p.repeatsPrior()):
		return nil
	default:
		if err := p.deliver(ctx); err != nil {
			return err
		}
	}
	if err := p.keepOne(ctx); err != nil {
		return err
	}
	_, after := p.outstanding()
	return p.apply(ctx, after)
}

// repeatsPrior reports whether the same approval has just been sent.
func (p *pass) repeatsPrior() bool { return p.prior.Status == store.Sent && p.prior.SameAs(p.a) }

// deliver checks the thread, makes the changes that need not wait for the comment, and comments.
func (p *pass) deliver(ctx context.Context) error {
	changes := p.staleness()
	if len(changes) > 0 {
		return &StaleError{p.a.Number(), changes}
	}
	p.inherit()
	p.a.Warnings = slices.DeleteFunc(p.a.Warnings, func(w string) bool { return strings.HasPrefix(w, notApplied) }) // all is tried again
	fresh, cancel := context.WithTimeout(ctx, p.Fresh)
	defer cancel()
	p.checkReason()
	before, _ := p.outstanding()
	err := p.apply(fresh, before)
	if err == nil && p.a.Comment != "" {
		err = p.comment(fresh)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return errHeldUp
	case err != nil:
		return err
	case p.a.Comment != "":
		return p.read(ctx) // somebody else may have answered at the same moment
	case len(p.a.Effect.Changes) == 0:
		p.a.Began = false
		return errors.Join(p.refusals...) // nothing went out, so the draft is kept
	}
	return nil
}

// staleness lists what has happened to the thread that the draft did not allow for.
func (p *pass) staleness() []string {
	others := p.copies()
	if len(others) > 0 {
		return []string{others[0].Author.Login + " has already answered this turn"}
	}
	if p.unfitOriginal != "" {
		return []string{fmt.Sprintf("#%d %s", p.want.Close.DuplicateOf, p.unfitOriginal)}
	}
	if len(Staleness(p.a.Draft, p.live, p.Pack, p.Trust)) == 0 {
		return nil
	}
	// A new title or a closing may be our own, from just before a crash.
	withoutOurs := p.live
	for _, c := range slices.Backward(slices.Concat(p.leftByPrior(), p.a.Effect.Changes)) {
		if c.HoldsOn(withoutOurs.Issue) {
			withoutOurs.Issue = c.Inverse().ApplyTo(withoutOurs.Issue)
		}
	}
	return Staleness(p.a.Draft, withoutOurs, p.Pack, p.Trust)
}

// Staleness says how a thread differs from the one that a draft was written for.
func Staleness(d draft.Draft, now thread.Thread, pack *specpack.Pack, trust conversation.Trust) []string {
	talk := conversation.Read(now, pack, trust)
	changes := d.Basis.Changes(now, func(c thread.Comment) bool {
		// Anybody can show that a sweep's evidence no longer holds.
		return talk.Matters(c) || d.Finding.Kind != "" && !conversation.IsMachine(c.Author, pack)
	})
	changes = append(changes, d.Overruled(now, pack)...)
	for i, change := range changes {
		changes[i] = redact.Redactor{Extra: pack.Secrets}.Text(change)
	}
	return changes
}

func (p *pass) comment(ctx context.Context) error {
	var posted thread.Comment
	err := p.step(ctx, func(a *store.Approval) {
		a.Doubtful = a.Doubtful || !a.Attempted.IsZero()
		a.Attempted = time.Now()
		a.Posters = thread.Union(a.Posters, p.login())
	}, func() (err error) {
		posted, err = p.Remote.Comment(ctx, p.a.Number(), p.a.Comment)
		return err
	})
	if errors.Is(err, ghclient.ErrUnclear) {
		p.a.Attempted = time.Now() // the wait runs from the failure
	}
	if err != nil {
		return err
	}
	p.claim(posted)
	if !p.Trust.Believes(posted.Author) {
		p.warn(fmt.Sprintf("the comment was posted as %s: set SUPPORTBOT_USERNAME to that, or docket cannot follow the conversation", posted.Author.Login))
	}
	return p.record(ctx)
}
