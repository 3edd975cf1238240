package ui

import (
	"context"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// window is the part of a long text that is in sight.
type window struct {
	top           int
	height, total int // as last drawn
}

func (w *window) scroll(by int) { w.top = max(min(w.top+by, w.total-w.height), 0) }

// show fills a pane with the lines that are in sight. Scrolled to its end, a
// text stays there when the panes around it grow.
func (w *window) show(pane paint.Pane, lines []string) paint.Pane {
	if w.top > 0 && w.top == w.total-w.height {
		w.top = w.total - pane.Height
	}
	w.height, w.total = pane.Height, len(lines)
	w.scroll(0)
	pane.Lines, pane.Top, pane.Total = lines[w.top:], w.top, w.total
	return pane
}

// column is a titled text in a pager.
type column struct {
	title, note string
	lines       []string
	focus       int // the line to start near
}

// layout makes a pager's columns for a width. It runs outside Update.
type layout func(t *paint.Theme, width int) []column

// pager shows a text, or two side by side, in place of the main screen. It
// takes the keyboard at once, and appears when its text is ready.
type pager struct {
	layout  layout
	load    func(context.Context) (layout, error) // gives layout, if that is nil
	actions []action                              // each closes the pager

	drawnFor canvas
	columns  []column
	windows  []window
}

// action is a key of one pager.
type action struct {
	hint
	request func(tea.KeyMsg) tea.Msg
}

// pagerMsg brings a pager its text.
type pagerMsg struct {
	pager   *pager
	canvas  canvas
	layout  layout
	columns []column
	err     error
}

// prepare renders the pager's text, unless it has been for this canvas.
func (p *pager) prepare(b *backend, c canvas) tea.Cmd {
	if p.drawnFor == c {
		return nil
	}
	p.drawnFor = c
	msg, load := pagerMsg{pager: p, canvas: c, layout: p.layout}, p.load
	return b.start(func(ctx context.Context) tea.Msg {
		if msg.layout == nil {
			msg.layout, msg.err = load(ctx)
		}
		if msg.err == nil {
			msg.columns = msg.layout(c.theme, c.width)
		}
		return msg
	})
}

func (p *pager) take(msg pagerMsg) {
	if p.drawnFor != msg.canvas {
		return
	}
	p.layout, p.columns = msg.layout, msg.columns
	for _, col := range p.columns[len(p.windows):] {
		p.windows = append(p.windows, window{top: max(col.focus-6, 0)})
	}
}

func (p *pager) press(keys *keymap, msg tea.KeyMsg) (tea.Msg, bool) {
	for _, a := range p.actions {
		if key.Matches(msg, a.key) {
			return a.request(msg), true
		}
	}
	for i := range p.windows {
		if by, ok := keys.motion(msg, p.windows[i].height); ok {
			p.windows[i].scroll(by)
		}
	}
	return nil, key.Matches(msg, keys.back, keys.quit, keys.help)
}

func (p *pager) draw(s screen, behind func() []string) []string {
	if p.columns == nil {
		return behind()
	}
	frames := make([][]string, len(p.columns))
	for i, col := range p.columns {
		pane := paint.Pane{Title: col.title, Note: col.note, Height: s.height - 2, Focused: true}
		frames[i] = s.theme.Frame((s.width+i)/len(p.columns), p.windows[i].show(pane, col.lines))
	}
	return paint.Beside(frames...)
}

func (p *pager) hints(keys *keymap) []hint {
	var hints []hint
	for _, a := range p.actions {
		hints = append(hints, a.hint)
	}
	return append(hints, hint{keys.down, "down"}, hint{keys.up, "up"}, hint{keys.back, "back"})
}
