package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// column is a titled text in a pager.
type column struct {
	title, note string
	passages    []passage
	// The text opens at a line of one passage.
	start, offset int
}

// layout makes a pager's columns for a width. It runs outside Update.
type layout func(t *paint.Theme, width int) []column

// pager shows a text, or two side by side, in place of the main screen. It
// takes the keyboard at once, and appears when its text is ready.
type pager struct {
	layout  layout
	load    func(context.Context) (layout, error) // gives layout, if that is nil
	waiting string                                // says what is being loaded, if that is slow
	parent  dialog                                // what closing leads back to, if anything
	actions []action                              // each closes the pager

	drawnFor  canvas
	columns   []column
	documents []document
	finder    finder // in the first column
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
	loading := p.layout == nil && p.drawnFor != canvas{}
	if p.drawnFor == c || loading {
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
	for i, col := range p.columns {
		if i < len(p.documents) {
			p.documents[i].set(col.passages)
			continue
		}
		var d document
		d.set(col.passages)
		d.goTo(col.start, col.offset)
		p.documents = append(p.documents, d)
	}
	p.finder.search(&p.documents[0])
}

func (p *pager) press(keys *keymap, msg tea.KeyMsg) (tea.Msg, bool) {
	if p.finder.field != nil {
		p.finder.press(keys, msg, &p.documents[0])
		return nil, false
	}
	for _, a := range p.actions {
		if key.Matches(msg, a.key) {
			return a.request(msg), true
		}
	}
	switch {
	case key.Matches(msg, keys.back) && p.finder.text != "":
		p.finder = finder{}
	case key.Matches(msg, keys.back, keys.quit, keys.help, keys.read):
		return p.parent, true
	case p.documents == nil:
	case key.Matches(msg, keys.find):
		p.finder.field = new(newField(""))
	case key.Matches(msg, keys.nextMatch) && p.finder.text != "":
		p.finder.step(1, &p.documents[0])
	case key.Matches(msg, keys.prevMatch) && p.finder.text != "":
		p.finder.step(-1, &p.documents[0])
	default:
		for i := range p.documents {
			p.documents[i].press(keys, msg)
		}
	}
	return nil, false
}

func (p *pager) draw(s screen, behind func() []string) []string {
	t := s.theme
	switch {
	case p.columns == nil && p.waiting != "":
		return t.Over(behind(), t.Frame(boxWidth(s.width), paint.Pane{Lines: []string{p.waiting}, Height: 1, Focused: true}), s.width)
	case p.columns == nil:
		return behind()
	}
	frames := make([][]string, len(p.columns))
	for i, col := range p.columns {
		d, width := &p.documents[i], (s.width+i)/len(p.columns)
		pane := paint.Pane{Title: col.title, Note: cmp.Or(col.note, t.Muted.Render(d.position())), Height: s.height - 2, Focused: true}
		status := p.finder.status(t, width-paint.Margin)
		if i > 0 || status == "" {
			frames[i] = t.Frame(width, d.show(pane, d.lines))
			continue
		}
		pane.Height -= 2
		pane = d.show(pane, d.lines)
		pane.Lines = p.finder.highlight(t, d, pane.Lines)
		frames[i] = t.Frame(width, pane, paint.Pane{Lines: []string{status}, Height: 1, Focused: true})
	}
	return paint.Beside(frames...)
}

func (p *pager) hints(keys *keymap) []hint {
	switch {
	case p.finder.field != nil:
		return []hint{{keys.enter, "find"}, {keys.back, "cancel"}}
	case p.finder.text != "":
		return []hint{{keys.nextMatch, "next match"}, {keys.prevMatch, "previous"}, {keys.find, "find"}, {keys.back, "clear"}}
	}
	var hints []hint
	for _, a := range p.actions {
		hints = append(hints, a.hint)
	}
	if len(p.documents) == 1 && p.documents[0].comments() > 0 {
		hints = append([]hint{{keys.nextComment, "next comment"}, {keys.prevComment, "previous"}}, hints...)
	}
	if slices.ContainsFunc(p.documents, func(d document) bool { return d.foldsInSight() != nil }) {
		hints = append(hints, hint{keys.unfold, "unfold"})
	}
	return append(hints, hint{keys.find, "find"}, hint{keys.nextPage, "page"}, hint{keys.back, "back"})
}
