package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// pass is one go at an approval, under the lock.
type pass struct {
	Outbox // a copy, whose Trust follows the token

	a      store.Approval
	stored store.Status   // the status that the store has for it
	want   card.Proposal  // what it sends
	prior  store.Approval // the approval before it; zero if there is none

	live          thread.Thread
	written       bool    // live is out of date by our own writes
	unfitOriginal string  // why it may not close the issue as a duplicate of the one that it names
	refusals      []error // of the changes that GitHub would not make
}

func (o *Outbox) newPass(a store.Approval) *pass {
	return &pass{Outbox: *o, a: a, stored: a.Status, want: a.Draft.Outgoing()}
}

// read reads the live thread.
func (p *pass) read(ctx context.Context) error {
	live, err := p.Remote.Thread(ctx, p.a.Number())
	if err == nil {
		p.live, p.written = live, false
	}
	return err
}

// readAll reads all that sending depends on. That takes one round trip, and another for each fix that the draft rests on.
func (p *pass) readAll(ctx context.Context) error {
	if p.a.Draft.RestsOnFix() {
		if err := p.Remote.FetchReverts(ctx, p.a.Number()); err != nil {
			return err
		}
	}
	var beside errgroup.Group
	viewer := p.Trust.Viewer
	beside.Go(func() (err error) { // the token may have changed since the last sync, or the cache may be gone
		viewer, err = p.Remote.Viewer(ctx)
		return err
	})
	how := p.want.Close
	if how != nil && how.DuplicateOf != 0 {
		beside.Go(func() error { return p.readOriginal(ctx, how.DuplicateOf) })
	}
	err := cmp.Or(p.read(ctx), beside.Wait())
	p.Trust.Viewer = viewer
	if ghclient.Hidden(err) {
		return fmt.Errorf("%w. The token may not be able to see it; if it is gone, `docket undo %d` withdraws the approval", err, p.a.Number())
	}
	return err
}

// readOriginal checks the issue that this one is to be closed against, so that the two cannot end up closed in a circle.
func (p *pass) readOriginal(ctx context.Context, number int) error {
	original, err := p.Remote.Thread(ctx, number)
	pointsHere := func(c thread.Comment) bool {
		names, _ := thread.References(c.Body, thread.Repo{})
		return c.Author.Maintainer && slices.Contains(names, p.a.Number())
	}
	switch {
	case ghclient.Gone(err):
		p.unfitOriginal = "was deleted or transferred, or is not an issue"
	case err != nil:
		return err
	case original.Closed && p.a.Draft.Finding.Kind != "": // a sweep pairs open issues only
		p.unfitOriginal = "was closed"
	case original.Reason == thread.Duplicate && slices.ContainsFunc(original.Comments, pointsHere):
		p.unfitOriginal = "is closed as a duplicate of this issue"
	}
	return nil
}

// checkAccount keeps an approval from going out under another name than that of the person who gave it.
func (p *pass) checkAccount() error {
	approver := p.a.Account
	if approver == "" && len(p.a.Posters) > 0 {
		approver = p.a.Posters[0]
	}
	switch {
	case p.a.Unattended || strings.EqualFold(approver, p.login()):
	case approver != "" && !p.Attended:
		return &AccountError{Approver: approver, Viewer: p.login()}
	case approver != "":
		p.warn(fmt.Sprintf("the token is now %s's, not %s's, so this went out as %[1]s", p.login(), approver))
	case !p.Attended:
		p.warn("docket does not know who approved this, and it went out as " + p.login())
	}
	p.a.Account = p.login()
	return nil
}

// refresh lets the mirror see our writes. If it fails, a sync will. The bot
// has no queue to show, and saves the round trip.
func (p *pass) refresh(ctx context.Context) {
	if p.written && !p.a.Unattended {
		_ = p.read(ctx)
	}
}

// tooSoon is an error while GitHub may still store a comment that it gave no
// clear answer about. Ask before reading the thread.
func (p *pass) tooSoon() error {
	since := time.Since(p.a.Attempted)
	unsettled := p.a.Effect.CommentID == 0 || p.a.Doubtful
	if unsettled && since >= 0 && since < p.Settle {
		return &tooSoonError{p.a.Attempted.Add(p.Settle)}
	}
	return nil
}

// step stores an intent, and then makes its write. If the write certainly had
// no effect the intent is taken back, or an undo might revert somebody else's work.
func (p *pass) step(ctx context.Context, intend func(*store.Approval), write func() error) error {
	if err := p.checkAccount(); err != nil {
		return err
	}
	before := p.a
	p.a.Began = true
	intend(&p.a)
	err := p.record(ctx)
	if err == nil {
		p.written = true
		err = write()
	}
	if err != nil && !errors.Is(err, ghclient.ErrUnclear) {
		p.a = before
	}
	return err
}

// record stores progress even when the send is being cancelled.
func (p *pass) record(ctx context.Context) error {
	err := p.Store.Record(context.WithoutCancel(ctx), p.stored, p.a)
	if err == nil {
		p.stored = p.a.Status
	}
	return err
}

func (p *pass) warn(text string) { p.a.Warnings = thread.Union(p.a.Warnings, text) }
