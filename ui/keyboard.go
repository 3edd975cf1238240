package ui

import (
	"slices"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// heldKeys are typed ahead of a draft that is still on its way. They keep
// their order, so that text meant for the editor is never taken for commands.
type heldKeys struct {
	keys  []tea.KeyMsg
	since time.Time
}

// overdue reports whether keys have been held for so long that esc gives up on them.
func (h heldKeys) overdue() bool {
	return len(h.keys) > 0 && time.Since(h.since) > 700*time.Millisecond
}

// receive takes a key from the terminal.
func (m *model) receive(msg tea.KeyMsg) tea.Cmd {
	if taken, palette := m.answers.read(msg); taken {
		if palette != nil && !m.themeSettled && *palette != m.theme.Palette {
			m.theme = paint.NewTheme(*palette)
		}
		return nil
	}
	m.queue.settled = true
	m.notice.update(msg)
	switch {
	case key.Matches(msg, m.keys.interrupt), m.tooSmall() && key.Matches(msg, m.keys.quit):
		return m.quit()
	case key.Matches(msg, m.keys.suspend):
		return tea.Suspend
	case m.tooSmall():
		return nil
	case m.held.overdue() && key.Matches(msg, m.keys.back):
		m.held.keys, m.queue.jumping = nil, false
		return nil
	case len(m.held.keys) == 0:
		m.held.since = time.Now()
	}
	m.held.keys = append(m.held.keys, msg)
	return m.releaseKeys()
}

// releaseKeys acts on keys in order, up to the first that has to wait.
func (m *model) releaseKeys() tea.Cmd {
	var cmds []tea.Cmd
	for len(m.held.keys) > 0 {
		msg, rest := m.held.keys[0], m.held.keys[1:]
		first, second, several := firstKey(msg)
		if several && !m.takesWhole(msg) {
			msg, rest = first, append([]tea.KeyMsg{second}, rest...)
		}
		if m.mustWait(msg) {
			break
		}
		m.held.keys = rest
		cmds = append(cmds, m.press(msg))
	}
	return tea.Batch(cmds...)
}

// typing reports whether the editor or the filter has the keyboard.
func (m *model) typing() bool { return m.issue.editor != nil || m.queue.search != nil }

// takesWhole reports whether msg is text, or a chord, rather than several keys.
func (m *model) takesWhole(msg tea.KeyMsg) bool {
	if msg.Alt {
		return m.issue.editor != nil && m.issue.editor.wants(msg)
	}
	_, notRef := thread.ParseRef(string(msg.Runes))
	return msg.Paste || m.typing() || (m.dialog == nil && notRef == nil)
}

func (m *model) mustWait(msg tea.KeyMsg) bool {
	if p, ok := m.dialog.(*pager); ok {
		return p.documents == nil && p.waiting == "" && !key.Matches(msg, m.keys.back) // its text is a moment away
	}
	if m.dialog != nil || m.typing() {
		return false
	}
	if m.queue.cursor >= m.queue.own && m.queue.searcher.behind(&m.queue.list) {
		return !key.Matches(msg, m.keys.back, m.keys.quit, m.keys.filter) // the row under the cursor is about to change
	}
	it := m.current()
	c, _ := m.keys.command(msg)
	if m.queue.jumping || it == nil || !c.needsDraft {
		return m.queue.jumping
	}
	// A draft that is being sent or undone is about to be replaced.
	changing := func(other *item) bool {
		return (other == it || m.queue.marked[other.ref]) && (other.amending || other.sending())
	}
	return (it.draft == nil && it.draftErr == nil) || m.issue.any(changing)
}

// press gives one key to whatever has the keyboard.
func (m *model) press(msg tea.KeyMsg) tea.Cmd {
	k := m.keys
	switch {
	case m.dialog != nil:
		request, done := m.dialog.press(k, msg)
		if done {
			m.dialog = nil
		}
		return m.dispatch(request)
	case m.issue.editor != nil:
		return m.issue.pressInEditor(msg)
	case key.Matches(msg, k.back) && m.queue.search == nil:
		m.back()
		return nil
	case m.queue.search != nil, msg.Paste, startsRef(msg), key.Matches(msg, k.prevQueue, k.nextQueue, k.filter, k.sort, k.repo, k.jump):
		m.focus = queuePane
		return m.dispatch(m.queue.press(msg))
	case key.Matches(msg, k.quit):
		return m.quit()
	}
	return m.dispatch(m.request(msg))
}

// request returns what a key on the main screen asks for. One that only moves asks for nothing.
func (m *model) request(msg tea.KeyMsg) tea.Msg {
	k, it := m.keys, m.current()
	c, isCommand := k.command(msg)
	switch {
	case key.Matches(msg, k.help):
		return newHelp(k)
	case key.Matches(msg, k.refresh):
		return refreshMsg{}
	case key.Matches(msg, k.model):
		return pickModel(m.backend.workspace.Home(), m.modelName())
	case key.Matches(msg, k.undo):
		return m.review.undo(&m.queue.list, m.status)
	case it == nil:
	case key.Matches(msg, k.mark):
		m.queue.toggleMark()
	case key.Matches(msg, k.markAll):
		m.queue.toggleAll()
	case key.Matches(msg, k.nextComment, k.prevComment, k.unfold):
		it.scrolled = true
		it.report.press(k, msg)
	case isCommand && c.needsDraft && it.draft == nil:
		return failure(it.draftErr)
	case isCommand:
		return c.request(m.selection())
	default:
		m.move(msg)
	}
	return nil
}

func (m *model) selection() selection {
	return selection{m.issueView(), m.queue.targets(), m.issue.items, m.review.repeatable, m.backend, m.status, m.opts}
}

// move changes the focus, or moves in the pane that has it. From the queue, paging scrolls the issue.
func (m *model) move(msg tea.KeyMsg) {
	k, p := m.keys, m.focus
	if key.Matches(msg, k.nextPane, k.prevPane) {
		panes := append([]pane{queuePane}, m.current().panes()...)
		if key.Matches(msg, k.prevPane) {
			slices.Reverse(panes)
		}
		m.focus = panes[(slices.Index(panes, p)+1)%len(panes)]
		return
	}
	if p == queuePane && key.Matches(msg, k.pageDown, k.pageUp) && m.heightOf(issuePane) > 0 {
		p = issuePane
	}
	if by, ok := k.motion(msg, m.heightOf(p)); ok {
		m.scroll(p, by)
	}
}

func (m *model) scroll(p pane, by int) {
	if p == queuePane {
		m.queue.move(by)
	} else {
		m.issueView().scroll(p, by)
	}
}

// back ends the innermost thing that is going on.
func (m *model) back() {
	it := m.current()
	switch {
	case m.quitting:
		m.quitting = false
	case m.focus != queuePane:
		m.focus = queuePane
	case it != nil && it.running():
		it.stopRun()
	case len(m.queue.marked) > 0:
		for ref := range m.queue.marked {
			m.issue.item(ref).stopRun()
		}
		clear(m.queue.marked)
	case m.queue.filterText != "":
		m.queue.clearFilter()
	}
	m.notice = notice{}
}

// quit waits for what is being sent or changed, unless it is asked twice.
func (m *model) quit() tea.Cmd {
	if m.quitting {
		return tea.Quit
	}
	m.quitting = true
	return nil
}
