package ui

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// dialog is whatever has the keyboard in place of the main screen.
type dialog interface {
	// press returns the request that a key makes, if any, and whether the dialog closes.
	press(keys *keymap, msg tea.KeyMsg) (request tea.Msg, done bool)
	// draw returns the rows between header and footer. A dialog that covers
	// only part of them calls behind for the rest.
	draw(s screen, behind func() []string) []string
	hints(keys *keymap) []hint
}

// field is one line of typed text.
type field struct{ input textinput.Model }

func newField(value string) field {
	input := textinput.New()
	input.Prompt = ""
	input.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	input.SetValue(value)
	return field{input}
}

func (f *field) value() string { return f.input.Value() }

// press reports whether the key changed the text.
func (f *field) press(msg tea.KeyMsg) bool {
	before := f.value()
	f.input, _ = f.input.Update(typed(msg)) // a steady cursor has no commands
	return f.value() != before
}

// view scrolls the text so that the cursor is always in sight.
func (f *field) view(t *paint.Theme, placeholder string, width int) string {
	runes, at := []rune(f.value()+" "), f.input.Position()
	line := paint.CutStart(paint.Line(string(runes[:at])), max(width-2, 1)) +
		t.Cursor.Render(paint.Line(string(runes[at]))) + paint.Line(string(runes[at+1:]))
	if f.value() == "" {
		line += t.Muted.Render(placeholder)
	}
	return paint.Cut(line, width)
}

// boxWidth is the width of a dialog that floats over the main screen.
func boxWidth(screen int) int { return min(max(screen-8, minWidth), 72) }

// prompt asks for one line.
type prompt struct {
	title, verb string
	placeholder string
	field       field
	// submit makes a request of the text. An error keeps the prompt open.
	submit  func(text string) (tea.Msg, error)
	problem error
}

func (p *prompt) press(keys *keymap, msg tea.KeyMsg) (request tea.Msg, done bool) {
	switch {
	case key.Matches(msg, keys.back):
		return nil, true
	case key.Matches(msg, keys.enter):
		request, p.problem = p.submit(p.field.value())
		return request, p.problem == nil
	case p.field.press(msg):
		p.problem = nil
	}
	return nil, false
}

func (p *prompt) draw(s screen, behind func() []string) []string {
	t, box := s.theme, boxWidth(s.width)
	lines := []string{p.field.view(t, p.placeholder, box-paint.Margin)}
	if p.problem != nil {
		lines = append(lines, paint.WrapAll(t.Bad.Render(paint.Line(p.problem.Error())), box-paint.Margin)...)
	}
	return t.Over(behind(), t.Frame(box, paint.Pane{Title: p.title, Lines: lines, Height: len(lines), Focused: true}), s.width)
}

func (p *prompt) hints(keys *keymap) []hint {
	return []hint{{keys.enter, p.verb}, {keys.back, "cancel"}}
}
