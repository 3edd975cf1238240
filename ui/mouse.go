package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

const wheelLines = 3

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	if msg.Action != tea.MouseActionPress || len(m.held.keys) > 0 {
		return nil
	}
	by, arrow := 1, tea.KeyMsg{Type: tea.KeyDown}
	if msg.Button == tea.MouseButtonWheelUp {
		by, arrow.Type = -1, tea.KeyUp
	}
	wheel := msg.Button == tea.MouseButtonWheelUp || msg.Button == tea.MouseButtonWheelDown
	if m.dialog != nil || m.issue.editor != nil {
		if wheel {
			return m.press(arrow)
		}
		return nil
	}
	i := slices.IndexFunc(m.regions, func(r region) bool { return r.holds(msg.X, msg.Y) })
	if i < 0 {
		return nil
	}
	m.queue.settled = true
	switch r := m.regions[i]; {
	case msg.Button == tea.MouseButtonLeft:
		m.click(r, msg.Y-r.y)
	case !wheel || r.pane == noPane || m.current() == nil:
	case r.pane == queuePane:
		m.queue.move(by)
	default:
		m.scroll(r.pane, by*wheelLines)
	}
	return nil
}

// click takes a line of a region, whose first is its title.
func (m *model) click(r region, line int) {
	it := m.current()
	switch {
	case r.pane == noPane:
		m.queue.setQueue(r.queue)
		return
	case r.pane == queuePane:
		m.queue.click(line - 1)
	case it != nil && r.pane == m.focus && (r.pane == stepsPane || r.pane == cardPane):
		it.menuOf(r.pane).click(line - 1)
	}
	m.focus = r.pane
}
