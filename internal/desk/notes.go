package desk

import (
	"context"
	"time"

	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// Notes keeps what the user has said about issues on this machine.
type Notes struct{ desk *Desk }

// Choose records a maintainer's category or waived fields, and returns the
// rules draft that follows, not saved. An empty Category and a nil Waived
// leave what was chosen before. The next comment posted carries the choice to GitHub.
func (n Notes) Choose(ctx context.Context, number int, choice card.Choice) (Draft, error) {
	err := n.change(ctx, number, func(note *store.Note, _ thread.Thread) {
		if choice.Category != "" {
			note.Choice.Category = choice.Category
		}
		if choice.Waived != nil {
			note.Choice.Waived = choice.Waived
		}
	})
	if err != nil {
		return Draft{}, err
	}
	n.desk.assessments.Delete(number)
	return n.desk.Drafts.byRules(ctx, number, RunOptions{FromMirror: true, Form: choice.Form})
}

// Snooze hides an issue until new activity, or until a time if that is not zero and comes first.
func (n Notes) Snooze(ctx context.Context, number int, until time.Time) error {
	return n.change(ctx, number, func(note *store.Note, t thread.Thread) {
		note.Snooze = &store.Snooze{Until: until, Active: t.UpdatedAt}
	})
}

// Wake ends a snooze.
func (n Notes) Wake(ctx context.Context, number int) error {
	return n.change(ctx, number, func(note *store.Note, _ thread.Thread) { note.Snooze = nil })
}

// MarkHandled takes an issue out of the queues until something new happens, or puts it back. It writes nothing to GitHub.
func (n Notes) MarkHandled(ctx context.Context, number int, handled bool) error {
	s := n.desk.current()
	return n.change(ctx, number, func(note *store.Note, t thread.Thread) {
		note.Handled = nil
		if handled {
			talk := conversation.Read(t, s.pack, s.trust)
			note.Handled = new(turn.MarkOf(t.Snapshot(talk.Matters), talk.Digest()))
		}
	})
}

func (n Notes) change(ctx context.Context, number int, change func(*store.Note, thread.Thread)) error {
	t, err := n.desk.Thread(ctx, number)
	if err != nil {
		return err
	}
	defer n.desk.status.touch()
	return n.desk.store.ChangeNote(ctx, number, func(note *store.Note) { change(note, t) })
}
