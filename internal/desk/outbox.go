package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/outbox"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/thread"
)

const (
	defaultSettle = 4 * time.Second
	// defaultFresh outlasts a write that GitHub is merely slow to answer.
	defaultFresh = 20 * time.Second
)

type (
	// Approval is the record of an approved draft: its Status, Effect and Warnings.
	Approval = store.Approval
	// StaleError means that the thread changed. Nothing was posted, and the draft is kept.
	StaleError = outbox.StaleError
	// UnsentError means that the approval waits in the outbox, and goes out later.
	UnsentError = outbox.UnsentError
)

// The statuses of an Approval that has gone out, and of one that only repeated it.
const (
	Sent = store.Sent
	Void = store.Void
)

var (
	// ErrDryRun reports a write that SUPPORTBOT_DRY_RUN prevented.
	ErrDryRun = errors.New("this is a dry run, so nothing was written")
	// ErrReadOnly reports a write with no token.
	ErrReadOnly = fmt.Errorf("%w: posting needs a token: run `gh auth login`, or set GH_TOKEN", ghclient.ErrUnauthorized)
)

// Outbox previews, approves, sends and undoes a desk's drafts.
type Outbox struct{ desk *Desk }

// Approve is Queue and then Send. It is for a preview that does not repeat an approval.
func (o Outbox) Approve(ctx context.Context, p Preview) (Approval, error) {
	a, err := o.Queue(ctx, p)
	if err != nil {
		return a, err
	}
	return o.Send(ctx, a)
}

// Queue stores the approval that was previewed. From then on any process can send it.
func (o Outbox) Queue(ctx context.Context, p Preview) (Approval, error) {
	if err := o.writable(); err != nil || p.Repeats {
		return p.approval, err
	}
	defer o.desk.status.touch()
	p.approval.Account = o.desk.current().facts.Viewer // until Send has asked GitHub
	return o.desk.store.Approve(context.WithoutCancel(ctx), p.approval)
}

// Send carries out an approval that the user has just given. The error is a
// *StaleError or an *UnsentError where those apply. An approval that only
// repeats one already posted comes back as Void.
func (o Outbox) Send(ctx context.Context, a Approval) (Approval, error) {
	return o.write(ctx, a.Number(), func(sender *outbox.Outbox) (Approval, error) {
		sender.Attended = true
		return sender.Finish(ctx, a)
	})
}

// Finish does what is left of an earlier approval, if the token is still the approver's.
func (o Outbox) Finish(ctx context.Context, a Approval) (Approval, error) {
	return o.write(ctx, a.Number(), func(sender *outbox.Outbox) (Approval, error) { return sender.Finish(ctx, a) })
}

// Flush sends all that the user approved and waits in the outbox, and returns
// what went out. It also clears away copies that GitHub stored late.
func (o Outbox) Flush(ctx context.Context) (sent []Approval, err error) {
	if o.writable() != nil {
		return nil, nil //nolint:nilerr // they wait for a run that may write
	}
	unfinished, err := o.desk.store.Unfinished(ctx)
	for _, before := range unfinished {
		a, sendErr := o.Finish(ctx, before)
		if a.Status == before.Status && a.Status != store.Pending {
			continue // how it ended was reported then
		}
		err = errors.Join(err, sendErr)
		if sendErr == nil {
			sent = append(sent, a)
		} else if StopsSending(sendErr) {
			break
		}
	}
	return sent, err
}

// StopsSending reports whether the error of one approval would be that of the next too.
func StopsSending(err error) bool {
	causes := []error{ghclient.ErrUnreachable, ghclient.ErrUnauthorized, ghclient.ErrRateLimited, ErrReplaced, context.Canceled}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// Unsent returns the approvals that wait in the outbox.
func (o Outbox) Unsent(ctx context.Context) ([]Approval, error) { return o.desk.store.Unsent(ctx) }

// UndoPlan is what undoing would revert: the approval's Effect, or, if it has
// not begun, just its place in the outbox.
type UndoPlan struct {
	Approval
	// SkipLabel is set where the bot runs, and would answer the turn again. Offer to add it.
	SkipLabel string
}

// PlanUndo finds an issue's last approval, or fails if there is none to undo.
func (o Outbox) PlanUndo(ctx context.Context, number int) (UndoPlan, error) {
	s := o.desk.current()
	a, err := o.sender(number).Undoable(ctx, number)
	plan := UndoPlan{Approval: a}
	existing, _ := thread.Split(s.pack.SkipLabels, s.facts.Labels)
	if len(existing) > 0 && a.Effect.CommentID != 0 {
		plan.SkipLabel = existing[0]
	}
	return plan, err
}

// Undo reverts an issue's last approval and gives back its draft. It adds
// skipLabel unless that is empty. The approval's Warnings are then about the undoing.
func (o Outbox) Undo(ctx context.Context, number int, skipLabel string) (Approval, error) {
	return o.write(ctx, number, func(sender *outbox.Outbox) (Approval, error) { return sender.Undo(ctx, number, skipLabel) })
}

func (o Outbox) writable() error {
	d := o.desk
	switch {
	case d.opts.Env.DryRun:
		return ErrDryRun
	case d.source.Info().ReadOnly:
		return ErrReadOnly
	}
	return nil
}

// write is what every write to an issue goes through.
func (o Outbox) write(ctx context.Context, number int, send func(*outbox.Outbox) (Approval, error)) (Approval, error) {
	if err := o.writable(); err != nil {
		return Approval{}, err
	}
	defer o.desk.status.touch()
	if !o.desk.current().facts.Known() {
		// The cache is gone, and with it the pack. Should this fail, the default pack serves.
		_ = o.desk.Sync(ctx, RepoFacts)
	}
	return send(o.sender(number))
}

func (o Outbox) sender(number int) *outbox.Outbox {
	d, s := o.desk, o.desk.current()
	return &outbox.Outbox{
		Store: d.store, Remote: d.source.Remote(number), Repo: s.name, Pack: s.pack, Trust: s.trust,
		Lock:   d.source.Storage().LockFile(),
		Settle: cmp.Or(d.opts.Settle, defaultSettle),
		Fresh:  cmp.Or(d.opts.GitHub.Timeout*3/2, defaultFresh),
	}
}
