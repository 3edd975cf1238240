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

	twoColumns   = 70  // below this, the queue and the issue take turns
	roomy        = 110 // below this, the queue makes way for the pane in focus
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
	if i := slices.IndexFunc(m.regions, func(r region) bool { return r.pane == p }); i >= 0 {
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
// draft where those have a column of their own.
func (s screen) columns(focus pane) (queue, issue, work int) {
	switch w := s.width; {
	case w >= threeColumns:
		queue = min(w*27/100, 60)
		return queue, (w - queue) / 2, (w - queue + 1) / 2
	case w < roomy && focus != queuePane:
		return 0, w, 0
	case w < twoColumns:
		return w, 0, 0
	default:
		queue = min(w*2/5+1, 44)
		return queue, w - queue, 0
	}
}

func (s screen) canvasOf(p, focus pane) canvas {
	_, width, work := s.columns(focus)
	if work > 0 && p >= cardPane {
		width = work
	} else if width == 0 {
		width = s.width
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
	queue, issue, work := s.columns(m.active())
	var columns [][]string
	if queue > 0 {
		s.width = queue
		columns = append(columns, m.queue.view(s, m.issue.items, m.active() == queuePane))
		m.regions = append(m.regions, region{pane: queuePane, y: headerRows + 1, width: queue, height: s.height - 2})
	}
	panes := m.current().panes()
	if work > 0 {
		split := slices.Index(panes, cardPane)
		columns = append(columns, m.stack(panes[:split], queue, issue, s.height), m.stack(panes[split:], queue+issue, work, s.height))
	} else if issue > 0 {
		columns = append(columns, m.stack(panes, queue, issue, s.height))
	}
	return paint.Beside(columns...)
}

// stack draws panes in one column. Each gets the rows it needs if there are
// enough, and otherwise a share, the largest going to the one in focus.
func (m *model) stack(panes []pane, x, width, height int) []string {
	view, sections := m.issueView(), make([]section, len(panes))
	wants, weights := make([]int, len(panes)), make([]int, len(panes))
	for i, p := range panes {
		sections[i] = view.section(p)
		wants[i], weights[i] = max(sections[i].want, 1), sections[i].weight
		if p == m.active() {
			weights[i] *= 8
		}
	}
	spare := len(panes) - 1
	if panes[0] == issuePane {
		spare = 0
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
