package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// selection is what a key acts on: the issue on screen, and with it any that are selected.
// Its methods change nothing. Each returns a request, or a dialog that leads to one.
type selection struct {
	issueView
	refs    []thread.Ref // those selected, or else the one on screen
	items   map[thread.Ref]*item
	last    repeatable
	backend *backend
	status  desk.Status
	opts    Options
}

// alone reports whether a key is for the issue on screen only.
func (s selection) alone() bool { return slices.Equal(s.refs, []thread.Ref{s.ref}) }

// single narrows the selection to the issue on screen.
func (s selection) single() selection {
	s.refs = []thread.Ref{s.ref}
	return s
}

// command is what a key asks of a selection.
type command struct {
	key        key.Binding
	request    func(selection) tea.Msg
	needsDraft bool // the key waits until the draft on screen is ready
}

// command finds the command for a key.
func (k *keymap) command(msg tea.KeyMsg) (command, bool) {
	commands := []command{
		{k.snooze, selection.pickSnooze, false},
		{k.handled, selection.toggleHandled, false},
		{k.read, selection.read, false},
		{k.browser, selection.browse, false},

		{k.enter, selection.enter, true},
		{k.send, selection.review, true},
		{k.edit, func(s selection) tea.Msg { return editMsg{item: s.item} }, true},
		{k.editOutside, func(s selection) tea.Msg { return editOutsideMsg{s.item} }, true},
		{k.revert, func(s selection) tea.Msg { return revertMsg{s.item} }, true},
		{k.discard, selection.discardOrReopen, true},
		{k.instruct, selection.askInstruction, true},
		{k.copy, selection.copyDraft, true},
		{k.category, selection.pickCategory, true},
		{k.waive, selection.pickWaived, true},
		{k.form, selection.switchForm, true},
		{k.brief, selection.useBrief, true},
		{k.moves, selection.pickMove, true},
		{k.nextLabel, selection.addOfferedLabel, true},
		{k.nextOwner, selection.addOfferedOwner, true},
		{k.more, selection.pickAction, true},
		{k.repeat, selection.repeat, true},
		{k.labels, selection.pickLabels, true},
		{k.assign, selection.pickPeople, true},
		{k.comment, selection.pickComment, true},
		{k.silent, selection.toggleComment, true},
		{k.duplicate, selection.startDuplicate, true},
		{k.close, selection.pickClose, true},
	}
	for _, c := range append(commands, k.handOffs...) {
		if key.Matches(msg, c.key) {
			return c, true
		}
	}
	return command{}, false
}
