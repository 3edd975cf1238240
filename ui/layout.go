package ui

import (
	"slices"
	"strings"

	"github.com/docket/docket/ui/internal/paint"
)

// pane is a part of the main screen.
type pane int

const (
	noPane pane = iota - 1
	queuePane
	issuePane
	stepsPane
	cardPane
	draftPane
)

// screen is what drawing needs to know, and the room that it has.
type screen struct {
	theme         *paint.Theme
	keys          *keymap
	spinner       string
	width, height int
}

// canvas is what a text is rendered for.
type canvas struct {
	theme *paint.Theme
	width int
}

// The widths at which the layout changes.
const (
	minWidth, minHeight = 32, 10

	twoColumns   = 110 // below this, the queue is above the issue
	threeColumns = 140
)

const headerRows = 2

// region is a place on screen that the mouse can act on.
type region struct {
	pane                pane
	x, y, width, height int
	queue               int // for a tab, whose pane is noPane
}

func (r region) holds(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

// heightOf returns the rows that a pane had when last drawn.
func (m *model) heightOf(p pane) int {
	i := slices.IndexFunc(m.regions, func(r region) bool { return r.pane == p })
	if i >= 0 {
		return m.regions[i].height
	}
	return 0
}

func (m *model) tooSmall() bool { return m.width < minWidth || m.height < minHeight }

func (m *model) issueView() issueView {
	return issueView{m.screen, m.current(), m.queue.current(), m.active(), m.issue.editor, m.modelName()}
}

// active is the pane that is highlighted.
func (m *model) active() pane {
	if m.issue.editor != nil {
		return draftPane
	}
	return m.focus
}

// columns returns the widths of the queue, of the issue, and of the card and
// draft. The first and the last are 0 where they share the issue's column.
func (s screen) columns() (queue, issue, work int) {
	w := s.width
	switch {
	case w >= threeColumns:
		queue = min(w*3/10, 64)
		work = max((w-queue)*3/7, 46)
		return queue, w - queue - work, work
	case w >= twoColumns:
		return 46, w - 46, 0
	default:
		return 0, w, 0
	}
}

func (s screen) canvasOf(p pane) canvas {
	_, width, work := s.columns()
	if work > 0 && p >= cardPane {
		width = work
	}
	return canvas{s.theme, width - paint.Margin}
}

// View draws the screen, and notes where things are for the mouse and for paging.
func (m *model) View() string {
	if m.tooSmall() {
		return paint.Cut("Enlarge the window.", m.width)
	}
	m.regions = m.regions[:0]
	header, footer := m.header(), m.footer()
	s := m.screen
	s.height -= len(header) + len(footer)
	body := func() []string { return m.body(s) }
	if m.dialog != nil {
		return strings.Join(slices.Concat(header, m.dialog.draw(s, body), footer), "\n")
	}
	return strings.Join(slices.Concat(header, body(), footer), "\n")
}

func (m *model) body(s screen) []string {
	if m.current() == nil {
		return m.queue.emptyState(s, m.status)
	}
	queue, issue, work := s.columns()
	panes := m.current().panes()
	if queue == 0 {
		if m.active() == queuePane {
			panes = slices.Insert(panes, 0, queuePane)
		}
		return m.stack(panes, 0, issue, s.height)
	}
	left := m.stack([]pane{queuePane}, 0, queue, s.height)
	if work == 0 {
		return paint.Beside(left, m.stack(panes, queue, issue, s.height))
	}
	split := slices.Index(panes, cardPane)
	return paint.Beside(left, m.stack(panes[:split], queue, issue, s.height), m.stack(panes[split:], queue+issue, work, s.height))
}

// stack draws panes in one column. Each gets the rows it needs if there are
// enough, and otherwise a share, the largest going to the one in focus.
func (m *model) stack(panes []pane, x, width, height int) []string {
	view, sections := m.issueView(), make([]section, len(panes))
	wants, weights := make([]int, len(panes)), make([]int, len(panes))
	for i, p := range panes {
		if p == queuePane {
			sections[i] = m.queue.section(m.screen, m.issue.items, width, len(panes) == 1)
		} else {
			sections[i] = view.section(p)
		}
		wants[i], weights[i] = sections[i].want, sections[i].weight
		if p == m.active() && p != queuePane {
			weights[i] *= 8
		}
	}
	spare := slices.Index(panes, issuePane)
	if spare < 0 {
		spare = len(panes) - 1
	}
	filled := make([]paint.Pane, len(panes))
	y := headerRows
	for i, rows := range paint.Share(height-len(panes)-1, wants, weights, spare) {
		filled[i] = sections[i].fill(rows)
		filled[i].Focused = panes[i] == m.active()
		m.regions = append(m.regions, region{pane: panes[i], x: x, y: y, width: width, height: rows + 1})
		y += rows + 1
	}
	return m.theme.Frame(width, filled...)
}
