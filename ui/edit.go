package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
)

// saveDelay is the most typing that a crash can lose.
const saveDelay = 200 * time.Millisecond

type (
	// editMsg opens the editor on an item's draft.
	editMsg struct {
		item     *item
		ownWords bool // start without docket's text
	}
	editOutsideMsg struct{ item *item }
	saveMsg        struct{}
	revertMsg      struct{ item *item } // swaps the draft with the one that was last set aside
	discardMsg     struct{ item *item }
	discardedMsg   struct {
		item *item
		err  error
	}
)

func (m *issueModel) updateEdits(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case editMsg:
		return m.edit(msg)
	case saveMsg:
		m.saveDue = false
		return m.flush()
	case editOutsideMsg:
		return m.editOutside(msg.item)
	case editedOutsideMsg:
		msg.item.finishAmending(*cmp.Or(msg.draft, msg.item.draft))
		return tea.Batch(tea.EnableMouseCellMotion, m.flush(), emit(failure(msg.err)))
	case revertMsg:
		return m.revert(msg.item)
	case discardMsg:
		return m.discard(msg.item)
	case discardedMsg:
		msg.item.amending = false
		msg.item.forget()
		return emit(cmp.Or(failure(msg.err), say("Discarded. %s brings it back.", m.keys.revert.Help().Key)))
	}
	return nil
}

// save makes a draft the item's, and stores it.
func (m *issueModel) save(it *item, draft desk.Draft) tea.Cmd {
	it.adopt(draft)
	m.backend.put(it.ref, draft)
	return m.flush()
}

func (m *issueModel) flush() tea.Cmd {
	b := m.backend
	return b.start(func(ctx context.Context) tea.Msg {
		if err := b.flush(ctx); err != nil {
			return failure(fmt.Errorf("your edit is not saved yet: %w", err))
		}
		return nil
	})
}

func (m *issueModel) edit(msg editMsg) tea.Cmd {
	it := msg.item
	if it.draft == nil {
		return nil
	}
	if strings.Count(it.shown().Proposal.Body, "\n") >= maxEditorLines {
		return emit(say("This draft is too long to edit in place: use %s.", m.keys.editOutside.Help().Key))
	}
	it.takeOver()
	start := it.editable()
	if msg.ownWords {
		start = it.draft.WithOwnWords("")
	}
	m.editor = newEditor(it, start)
	return nil
}

func (m *issueModel) pressInEditor(msg tea.KeyMsg) tea.Cmd {
	e, it := m.editor, m.editor.item
	if key.Matches(msg, m.keys.back) {
		m.editor, it.draftEpoch = nil, 0
		if it.run != nil && !it.draft.Edited {
			it.run.textLocked = false // the user only looked
		}
		if e.changed && it.draft.Outgoing().Purpose == card.Own {
			return tea.Batch(m.flush(), emit(typedMsg{it.ref, e.text()}))
		}
		return m.flush()
	}
	first := !e.changed
	if !e.press(msg) {
		return nil
	}
	if first && e.start.Proposal.Body != it.draft.Proposal.Body {
		it.previous = it.draft
	}
	it.adopt(e.start.WithText(e.text()))
	m.backend.put(it.ref, *it.draft)
	if m.saveDue {
		return nil
	}
	m.saveDue = true
	return after(saveDelay, saveMsg{})
}

func (m *issueModel) revert(it *item) tea.Cmd {
	if it.previous == nil {
		return emit(say("%s has no other draft.", subject(it.ref)))
	}
	draft := it.previous.Kept()
	it.previous = it.draft
	return tea.Batch(m.save(it, draft), emit(say("Swapped. %s swaps back.", m.keys.revert.Help().Key)))
}

func (m *issueModel) discard(it *item) tea.Cmd {
	it.previous, it.amending = it.draft, true
	b := m.backend
	return b.start(func(ctx context.Context) tea.Msg {
		if err := b.flush(ctx); err != nil {
			return discardedMsg{it, err}
		}
		return discardedMsg{it, it.desk.Drafts.Discard(ctx, it.ref.Number)}
	})
}
