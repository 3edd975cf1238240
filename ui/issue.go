package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/thread"
)

// issueModel holds the issues that the user has come near: their threads, their
// drafts, the changes to those, and the runs of the pipeline.
type issueModel struct {
	backend *backend
	keys    *keymap
	getenv  func(string) string
	post    func(tea.Msg) // how a run reports from its goroutine

	items map[thread.Ref]*item
	// epoch grows each time the rows are read. What was read in an earlier one may be out of date.
	epoch           int
	threads, drafts fetcher
	resting, rested cursorRestedMsg // the one that is awaited, and the last that came
	looking         bool            // for similar issues in other repositories
	noCode          bool            // as the latest card says

	editor  *editor // set while a draft is edited in place
	saveDue bool
	runs    runSettings
}

func newIssueModel(b *backend, keys *keymap, getenv func(string) string) issueModel {
	return issueModel{
		backend: b, keys: keys, getenv: getenv, items: map[thread.Ref]*item{}, epoch: 1,
		runs: runSettings{slots: make(chan struct{}, parallelRuns)},
	}
}

func (m *issueModel) item(ref thread.Ref) *item {
	if m.items[ref] == nil {
		m.items[ref] = &item{ref: ref, desk: m.backend.desk(ref)}
	}
	return m.items[ref]
}

// any reports whether some item passes a test.
func (m *issueModel) any(test func(*item) bool) bool {
	for _, it := range m.items {
		if test(it) {
			return true
		}
	}
	return false
}

func (m *issueModel) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case rowsMsg:
		m.epoch++
	case cursorRestedMsg:
		return m.fetchContext(msg)
	case elsewhereMsg:
		m.takeElsewhere(msg)
	case threadMsg:
		m.takeThread(msg)
	case draftMsg:
		m.takeDraft(msg)
	case renderedMsg[*thread.Thread]:
		msg.text.take(msg)
	case renderedMsg[string]:
		msg.text.take(msg)
	case amendMsg:
		return m.amend(msg)
	case amendedMsg:
		return m.takeAmended(msg)
	case approveMsg:
		m.runs.aheadDue = true
		for _, part := range msg {
			it := m.item(part.ref)
			it.adopt(part.draft)
			it.stopRun()
			it.beginWrite()
		}
	case undoMsg:
		for _, part := range msg {
			m.item(part.ref).beginWrite()
		}
	case writtenMsg:
		it := m.item(msg.part.ref)
		it.endWrite(msg)
		if !m.editing(it) {
			it.forget()
		}
	}
	return tea.Batch(m.updateEdits(msg), m.updateRuns(msg), m.updateJobs(msg))
}

func (m *issueModel) editing(it *item) bool { return m.editor != nil && m.editor.item == it }
