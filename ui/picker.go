package ui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/docket/docket/ui/internal/paint"
)

// choice is an entry in a picker.
type choice struct {
	name, note string
	detail     string // shown under the list while the cursor is on it
	ticked     bool
	request    tea.Msg // for a picker of one
}

// picker chooses from a list by fuzzy search.
type picker struct {
	title   string
	about   string // a line of explanation
	choices []choice
	// apply makes it a picker of several. It gets the names that are ticked.
	apply func(names []string) tea.Msg
	// other offers a choice made from the typed text, if it makes sense as one.
	other      func(text string) (choice, bool)
	otherFirst bool
	// lookUp, if set, finds the choices for the typed text. The picker's own are then offered only while there is none.
	lookUp func(ctx context.Context, text string) ([]choice, error)
	// numbered lets a digit take or tick one of the first nine choices, while nothing is typed.
	numbered bool

	search  field
	found   []choice // by lookUp
	matches []*choice
	cursor  int
	pointed bool // the user has searched or moved since the last tick
}

// choicesMsg brings a picker what it looked up.
type choicesMsg struct {
	picker  *picker
	text    string
	choices []choice
}

// lookUpTyped asks for the choices for the typed text.
func (p *picker) lookUpTyped() tea.Msg {
	text, lookUp := strings.TrimSpace(p.search.value()), p.lookUp
	if lookUp == nil || text == "" {
		return nil
	}
	return workMsg(func(ctx context.Context) tea.Msg {
		choices, _ := lookUp(ctx, text) // text that is half typed may be no valid search yet
		return choicesMsg{p, text, choices}
	})
}

// take puts looked-up choices in place of the last ones, unless more has been typed since.
func (p *picker) take(msg choicesMsg) {
	if msg.text == strings.TrimSpace(p.search.value()) {
		p.found = msg.choices
		p.find()
	}
}

// start readies a picker whose choices are all there, with some text already typed.
func (p *picker) start(typed string) *picker {
	p.search = newField(typed)
	p.find()
	return p
}

func (p *picker) find() {
	p.matches, p.cursor = nil, 0
	text := strings.TrimSpace(p.search.value())
	names := make([]string, len(p.choices))
	for i := range p.choices {
		names[i] = p.choices[i].name
		if text == "" {
			p.matches = append(p.matches, &p.choices[i])
		}
	}
	if p.lookUp != nil && text != "" {
		names = nil
		for i := range p.found {
			p.matches = append(p.matches, &p.found[i])
		}
	}
	for _, match := range fuzzy.Find(text, names) {
		p.matches = append(p.matches, &p.choices[match.Index])
	}
	exact := slices.IndexFunc(p.matches, func(c *choice) bool { return strings.EqualFold(c.name, text) })
	if exact >= 0 {
		p.matches[0], p.matches[exact] = p.matches[exact], p.matches[0]
	} else if p.other != nil && text != "" {
		if extra, ok := p.other(text); ok {
			p.matches = slices.Insert(p.matches, p.placeOf(text), &extra)
		}
	}
}

// placeOf ranks the typed text as a choice. A new label or login comes last;
// anything else beats a match that is merely fuzzy, as "gpt-4o" does "gpt-5.4-nano".
func (p *picker) placeOf(text string) int {
	holds := func(c *choice) bool { return strings.Contains(strings.ToLower(c.name), strings.ToLower(text)) }
	if !p.otherFirst && (p.apply != nil || slices.ContainsFunc(p.matches, holds)) {
		return len(p.matches)
	}
	return 0
}

func (p *picker) press(keys *keymap, msg tea.KeyMsg) (tea.Msg, bool) {
	digit, _ := strconv.Atoi(msg.String())
	switch {
	case key.Matches(msg, keys.back):
		return nil, true
	case p.showsNumbers() && digit >= 1 && digit <= len(p.matches):
		p.cursor = digit - 1
		if p.apply == nil {
			return p.finish()
		}
		p.tick()
	case key.Matches(msg, keys.nextChoice):
		p.move(1)
	case key.Matches(msg, keys.prevChoice):
		p.move(-1)
	case p.apply != nil && (key.Matches(msg, keys.toggle) || (key.Matches(msg, keys.mark) && p.search.value() == "")):
		p.tick()
	case key.Matches(msg, keys.enter):
		return p.finish()
	case p.search.press(msg):
		p.find()
		p.pointed = p.search.value() != ""
		return p.lookUpTyped(), false
	}
	return nil, false
}

func (p *picker) showsNumbers() bool { return p.numbered && p.search.value() == "" }

func (p *picker) move(by int) {
	n := len(p.matches)
	if n > 0 {
		p.cursor, p.pointed = (p.cursor+by+n)%n, true
	}
}

// tick turns the current choice on or off, and clears the search for the next.
func (p *picker) tick() {
	if len(p.matches) == 0 {
		return
	}
	current := *p.matches[p.cursor]
	i := slices.IndexFunc(p.choices, func(c choice) bool { return c.name == current.name })
	if i < 0 {
		i, p.choices = len(p.choices), append(p.choices, current)
	}
	p.choices[i].ticked = !current.ticked
	p.start("")
	p.cursor, p.pointed = i, false
}

// enterTicks is never true of a ticked choice: typing a label's name must not take it off.
func (p *picker) enterTicks() bool {
	return p.pointed && len(p.matches) > 0 && !p.matches[p.cursor].ticked
}

func (p *picker) finish() (tea.Msg, bool) {
	switch {
	case len(p.matches) == 0 && (p.apply == nil || p.pointed):
		return nil, false
	case p.apply == nil:
		return p.matches[p.cursor].request, true
	case p.enterTicks():
		p.tick()
	}
	var names []string
	for _, c := range p.choices {
		if c.ticked {
			names = append(names, c.name)
		}
	}
	return p.apply(names), true
}

func (p *picker) draw(s screen, behind func() []string) []string {
	t, box := s.theme, boxWidth(s.width)
	var head []string
	if p.about != "" {
		head = paint.WrapAll(t.Muted.Render(p.about), box-paint.Margin)
	}
	head = append(head, t.Accent.Render("› ")+p.search.view(t, "type to search", box-paint.Margin-2), "")
	for i := range head {
		head[i] = " " + head[i]
	}
	rows := max(min(len(p.choices), 14, s.height-2-len(head)), 1)
	if p.lookUp != nil {
		rows = max(min(10, s.height-5-len(head)), 1)
	}
	top := max(min(p.cursor-rows/2, len(p.matches)-rows), 0)
	lines := head
	for i := top; i < min(top+rows, len(p.matches)); i++ {
		lines = append(lines, p.row(t, i, box-2))
	}
	if len(p.matches) == 0 {
		lines = append(lines, t.Muted.Render(" Nothing matches."))
	}
	pane := paint.Pane{Title: p.title, Lines: lines, Height: len(head) + rows, Focused: true, Flush: true}
	if len(p.matches) > rows {
		pane.Note = t.Muted.Render(fmt.Sprintf("%d of %d", p.cursor+1, len(p.matches)))
	}
	panes := []paint.Pane{pane}
	room := min(s.height-pane.Height-3, p.detailRows())
	if room > 0 {
		panes = append(panes, p.detail(box-paint.Margin, room))
	}
	return t.Over(behind(), t.Frame(box, panes...), s.width)
}

// detailRows is the most rows that a choice's detail gets.
func (p *picker) detailRows() int {
	switch {
	case p.lookUp != nil:
		return 2
	case slices.ContainsFunc(p.choices, func(c choice) bool { return c.detail != "" }):
		return 8
	}
	return 0
}

func (p *picker) detail(width, height int) paint.Pane {
	var lines []string
	if len(p.matches) > 0 {
		lines = paint.WrapAll(paint.Text(p.matches[p.cursor].detail), width)
	}
	return paint.Pane{Lines: lines, Height: height, Total: len(lines), Focused: true}
}

func (p *picker) row(t *paint.Theme, i, width int) string {
	c := p.matches[i]
	t = t.Row(i == p.cursor)
	line := pointer(t, i == p.cursor) + t.Text.Render(" ")
	if p.showsNumbers() && i < 9 {
		line += t.Accent.Render(strconv.Itoa(i+1) + " ")
	} else if p.showsNumbers() {
		line += t.Text.Render("  ")
	}
	if c.ticked {
		line += t.Good.Render("[x] ")
	} else if p.apply != nil {
		line += t.Muted.Render("[ ] ")
	}
	line += t.Text.Render(paint.Line(c.name))
	return t.Spread(line, t.Muted.Render(paint.Cut(paint.Line(c.note), width-paint.Width(line)-3)+" "), width)
}

func (p *picker) hints(k *keymap) []hint {
	hints := []hint{{k.enter, "choose"}}
	if p.enterTicks() && p.apply != nil {
		hints = []hint{{k.toggle, "tick or untick"}, {k.enter, "tick this, and done"}}
	} else if p.apply != nil {
		hints = []hint{{k.toggle, "tick or untick"}, {k.enter, "done"}}
	}
	if p.showsNumbers() {
		hints = slices.Insert(hints, 0, hint{k.digit, "by number"})
	}
	return append(hints, hint{k.nextChoice, "next"}, hint{k.back, "cancel"})
}

// pointer is the cell that marks the current row, with or without colour.
func pointer(t *paint.Theme, current bool) string {
	if current {
		return t.Accent.Render("▸")
	}
	return t.Text.Render(" ")
}
