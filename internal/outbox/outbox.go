// Package outbox is docket's one way of writing to an issue. An approval is
// stored first, checked against the live thread under a file lock, and then
// carried out so that a crash, a lost answer or a second poster can neither
// lose its comment nor double it.
//
// Work is done in passes. Each takes the lock and starts from the stored
// approval and the live thread, so a retry is no different from a resume after
// a crash, and the lock is free while GitHub is given time between two passes.
package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// attempts bounds the passes that may end with no clear result.
const attempts = 3

// Remote is where issues live: GitHub, or the local changes to an offline source.
type Remote interface {
	Viewer(ctx context.Context) (login string, err error) // "" for an app
	Thread(ctx context.Context, number int) (thread.Thread, error)
	// FetchReverts looks for reverts of an issue's fixes, so that Thread knows of them.
	FetchReverts(ctx context.Context, number int) error
	// Apply makes one change, or several that add to one attribute. It returns that attribute as it then is.
	Apply(ctx context.Context, number int, changes ...card.Change) (thread.Issue, error)
	Comment(ctx context.Context, number int, body string) (thread.Comment, error)
	DeleteComment(ctx context.Context, id int64) error
}

// Outbox sends the approvals of one source.
type Outbox struct {
	Store  *store.Store
	Remote Remote
	Repo   string // as post ids name it
	Pack   *specpack.Pack
	Trust  conversation.Trust
	Lock   string // the file that senders lock
	// Settle is how long GitHub is given to store a comment whose answer was unclear.
	Settle time.Duration
	// Fresh is how long a check of the thread holds. Writes that are held up
	// for longer, as by a rate limit, need another.
	Fresh time.Duration
	// Attended says that a person has just approved what is sent, so that it goes
	// out under their token's account. Otherwise it waits for the one that approved it.
	Attended bool
}

// Prepare turns a draft into the approval that would send it.
func (o *Outbox) Prepare(d draft.Draft) (store.Approval, error) {
	p := d.Outgoing()
	a := store.Approval{Draft: d, PostID: conversation.PostID(o.Repo, d.Card, p.Body)}
	if p.Body != "" {
		a.Comment = d.Marker(a.PostID).AppendTo(p.Body)
	}
	length := utf8.RuneCountInString(a.Comment)
	switch {
	case p.IsEmpty():
		return a, fmt.Errorf("the draft for #%d has nothing to post or change", a.Number())
	case !utf8.ValidString(a.Comment):
		return a, errors.New("the comment is not UTF-8 text: save it as UTF-8")
	case length > ghclient.MaxComment:
		return a, fmt.Errorf("the comment is %d characters over GitHub's limit of %d: shorten it", length-ghclient.MaxComment, ghclient.MaxComment)
	case utf8.RuneCountInString(p.Title) > ghclient.MaxTitle:
		return a, fmt.Errorf("the title is over GitHub's limit of %d characters: shorten it", ghclient.MaxTitle)
	case p.Close != nil && p.Close.DuplicateOf == a.Number():
		return a, fmt.Errorf("#%d cannot be a duplicate of itself", a.Number())
	}
	return a, nil
}

// Finish does what is left of a stored approval, and returns how it stands.
// With nothing left, it repeats nothing. The error is an *UnsentError if the
// approval can still go out, and a *StaleError if the thread has moved on.
func (o *Outbox) Finish(ctx context.Context, a store.Approval) (store.Approval, error) {
	now, err := o.finish(ctx, a)
	if err == nil && a.Status == store.Pending && now.Doubtful && pause.For(ctx, o.Settle) == nil {
		return o.finish(ctx, now) // a second copy may have turned up by now
	}
	return now, err
}

func (o *Outbox) finish(ctx context.Context, a store.Approval) (store.Approval, error) {
	cause := o.inPasses(ctx, func() error { return o.advance(ctx, a) })
	now, err := o.Store.Approval(context.WithoutCancel(ctx), a.ID) // another process may have done the work
	if err != nil {
		return a, cmp.Or(cause, err)
	}
	return now, errorFor(now, cause)
}

// advance makes one pass over an issue's approvals, in order, as far as goal.
func (o *Outbox) advance(ctx context.Context, goal store.Approval) error {
	approvals, err := o.Store.Approvals(ctx, goal.Number())
	if err != nil {
		return err
	}
	for i, a := range approvals {
		p := o.newPass(a)
		switch {
		case a.ID > goal.ID:
		case a.Status == store.Pending && a.Unattended == goal.Unattended: // neither a person nor the bot sends for the other
			p.prior = lastEffective(approvals[:i])
			err = p.send(ctx)
		case a.Status != store.Pending && a.Doubtful:
			err = p.recheck(ctx)
		}
		if err != nil && !errors.Is(err, store.ErrWithdrawn) {
			return err
		}
	}
	return nil
}

// inPasses repeats a pass until it has a clear result, or has had its attempts.
func (o *Outbox) inPasses(ctx context.Context, pass func() error) error {
	for unclear := 0; ; {
		err := o.locked(ctx, pass)
		if soon, ok := errors.AsType[*tooSoonError](err); ok {
			if err := pause.For(ctx, time.Until(soon.until)); err != nil {
				return err
			}
			continue
		}
		unclear++
		worthRetrying := errors.Is(err, ghclient.ErrUnclear) || errors.Is(err, errHeldUp)
		if !worthRetrying || unclear == attempts || ctx.Err() != nil {
			return err
		}
	}
}

// locked keeps out other senders, in this process or another. The operating
// system releases the lock if we are killed.
func (o *Outbox) locked(ctx context.Context, work func() error) error {
	file := flock.New(o.Lock)
	if _, err := file.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer file.Close()
	return work()
}
