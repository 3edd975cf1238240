package ui

import (
	"context"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// reviewModel carries out what the user has approved, and remembers what was done.
type reviewModel struct {
	backend    *backend
	keys       *keymap
	sending    int // approvals and undos under way
	last       lastAction
	repeatable repeatable
	tally      tally
}

// lastAction is the latest thing that took issues off the user's hands.
type lastAction struct {
	refs     []thread.Ref
	cursor   thread.Ref   // where it left the cursor
	setAside *setAsideMsg // nil for an approval
}

type (
	approveMsg []*sheetPart
	undoMsg    []*sheetPart
)

// writtenMsg says how an approval or an undo ended.
type writtenMsg struct {
	part     *sheetPart
	done     writeResult // unless it failed
	warnings []string
	err      error
}

// writeResult is what a write achieved, as the user is told it.
type writeResult string

const (
	sent        writeResult = "sent"
	alreadySent writeResult = "was already sent"
	undone      writeResult = "undone"
)

// update takes a message, and where the cursor is once the queue has seen it.
func (r *reviewModel) update(msg tea.Msg, cursor thread.Ref) tea.Cmd {
	r.repeatable.update(msg)
	switch msg := msg.(type) {
	case approveMsg:
		r.last = lastAction{refs: refsOf(msg), cursor: cursor}
		return r.write(msg, send)
	case undoMsg:
		r.last = lastAction{}
		return r.write(msg, revoke)
	case writtenMsg:
		r.sending--
		outcome := msg.outcome()
		msg.part.outcome = &outcome
		r.tally.countWrite(msg)
		return emit(noticeMsg{tone: outcome.tone, issue: msg.part.ref, text: joined(" ", outcome.label, subject(msg.part.ref), outcome.text)})
	case setAsideMsg:
		r.last = lastAction{refs: msg.refs, cursor: cursor, setAside: &msg}
		r.tally.countSetAside(msg, len(msg.refs))
		done := say("%s %s. %s puts it back.", subject(msg.refs...), msg.verb(), r.keys.undo.Help().Key)
		return r.backend.start(noteOn(r.backend, msg.refs, msg.apply, done))
	case takeBackMsg:
		r.last = lastAction{}
		r.tally.countSetAside(msg.setAsideMsg, -len(msg.refs))
		return r.backend.start(noteOn(r.backend, msg.refs, msg.revert, putBackMsg(msg.refs)))
	case putBackMsg:
		return emit(say("Put back %s.", subject(msg...)))
	}
	return nil
}

func (r *reviewModel) write(parts []*sheetPart, write func(context.Context, *backend, *sheetPart) writtenMsg) tea.Cmd {
	r.sending += len(parts)
	b, cmds := r.backend, make([]tea.Cmd, len(parts))
	for i, part := range parts {
		cmds[i] = b.start(func(ctx context.Context) tea.Msg { return write(ctx, b, part) })
	}
	return tea.Batch(cmds...)
}

// outcome words how the write ended.
func (w writtenMsg) outcome() sheetLine {
	var unsent *desk.UnsentError
	var stale *desk.StaleError
	switch {
	case errors.Is(w.err, desk.ErrDryRun):
		return sheetLine{warn, "-", "[DRY-RUN] Would change it; nothing was written"}
	case errors.As(w.err, &unsent):
		return sheetLine{warn, "…", "waits in the outbox: " + unsent.Cause.Error()}
	case errors.As(w.err, &stale):
		return sheetLine{bad, "✗", "was not sent, and the draft is kept: " + strings.Join(stale.Changes, "; ")}
	case w.err != nil:
		return sheetLine{bad, "✗", "failed: " + w.err.Error()}
	case len(w.warnings) > 0:
		return sheetLine{warn, "!", string(w.done) + ": " + strings.Join(w.warnings, " ")}
	}
	return sheetLine{good, "✓", string(w.done)}
}
