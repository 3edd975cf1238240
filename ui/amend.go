package ui

import (
	"context"
	"errors"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// amendMsg asks for a change to the drafts of some issues. Keys that need those drafts wait for it.
type amendMsg struct {
	refs        []thread.Ref
	change      change
	onScreen    *item        // its draft is changed as shown, not as saved
	endsRun     bool         // the change outdates any run of the pipeline
	forOneIssue bool         // it makes no sense to repeat it on another
	thenPress   []tea.KeyMsg // handled once the change is made
}

func (a amendMsg) once() amendMsg {
	a.forOneIssue = true
	return a
}

// then has a letter key follow the change, as if the user had typed it.
func (a amendMsg) then(k key.Binding) amendMsg {
	a.thenPress = []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune(k.Keys()[0])}}
	return a
}

// change makes one draft from another, outside Update.
type change func(context.Context, *desk.Desk, desk.Draft) (desk.Draft, error)

// errLeftOut is how a change says that it does not apply to one of several drafts.
var errLeftOut = errors.New("left out")

// amendedMsg brings the drafts that were changed and saved.
type amendedMsg struct {
	changed map[thread.Ref]desk.Draft
	leftOut []thread.Ref
	err     error
}

func (s selection) amend(c change) amendMsg {
	return amendMsg{refs: s.refs, change: c, onScreen: s.item}
}

// propose is amend for a change that cannot fail.
func (s selection) propose(c func(desk.Draft) desk.Draft) amendMsg {
	return s.amend(func(_ context.Context, _ *desk.Desk, d desk.Draft) (desk.Draft, error) { return c(d), nil })
}

func (m *issueModel) amend(msg amendMsg) tea.Cmd {
	for _, ref := range msg.refs {
		it := m.item(ref)
		it.amending = true
		if msg.endsRun {
			it.stopRun()
			it.run = nil
		}
	}
	b, onScreen := m.backend, map[thread.Ref]*desk.Draft{msg.onScreen.ref: msg.onScreen.draft}
	return b.start(func(ctx context.Context) tea.Msg {
		result := amendedMsg{changed: map[thread.Ref]desk.Draft{}}
		for _, ref := range msg.refs {
			draft, err := b.draft(ctx, ref, onScreen[ref])
			if err == nil {
				draft, err = msg.change(ctx, b.desk(ref), draft)
			}
			if err == nil {
				result.changed[ref] = draft
				b.put(ref, draft)
				continue
			}
			result.leftOut = append(result.leftOut, ref)
			if !errors.Is(err, errLeftOut) {
				result.err = errors.Join(result.err, err)
			}
		}
		result.err = errors.Join(result.err, b.flush(ctx))
		return result
	})
}

func (m *issueModel) takeAmended(msg amendedMsg) tea.Cmd {
	for _, ref := range msg.leftOut {
		m.item(ref).amending = false
	}
	for ref, draft := range msg.changed {
		m.item(ref).finishAmending(draft)
	}
	if msg.err != nil || len(msg.changed)+len(msg.leftOut) == 1 {
		return emit(failure(msg.err))
	}
	leftOut := ""
	if len(msg.leftOut) > 0 {
		leftOut = ", and left out " + subject(msg.leftOut...)
	}
	return emit(say("Changed %s%s. %s reviews.", card.Count(len(msg.changed), "draft"), leftOut, m.keys.send.Help().Key))
}

// finishAmending takes the changed draft. If its text or its move is new, the old one can be brought back.
func (it *item) finishAmending(draft desk.Draft) {
	if it.draft != nil && (it.draft.Proposal.Body != draft.Proposal.Body || it.draft.Taken != draft.Taken) {
		it.previous = it.draft
	}
	it.amending = false
	it.adopt(draft)
}
