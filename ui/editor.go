package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/ui/internal/paint"
)

// editor edits a draft's text in its pane.
type editor struct {
	item    *item
	start   desk.Draft // becomes the item's with the first change
	changed bool
	area    textarea.Model
	lines   []string // as last drawn: drawing takes longer than the rest of a frame

	theme         *paint.Theme
	width, height int
}

// tabMark stands for a tab while editing, as the text area would turn it into
// spaces, and stack traces and makefiles need theirs.
const tabMark = "⇥"

// maxEditorLines is where the text area starts to drop text.
const maxEditorLines = 10_000

// newEditor starts with the cursor at the end of a draft's text.
func newEditor(it *item, start desk.Draft) *editor {
	area := textarea.New()
	area.Prompt, area.ShowLineNumbers, area.MaxHeight, area.MaxWidth = "", false, 0, 0
	area.FocusedStyle = textarea.Style{}
	area.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	area.KeyMap.InsertNewline.SetKeys("enter", "ctrl+j")
	area.KeyMap.WordForward.SetKeys("alt+right", "ctrl+right", "alt+f")
	area.KeyMap.WordBackward.SetKeys("alt+left", "ctrl+left", "alt+b")
	area.Cursor.SetMode(cursor.CursorStatic)
	area.Focus()
	area.SetValue(strings.ReplaceAll(termsafe.Text(start.Proposal.Body), "\t", tabMark))
	return &editor{item: it, start: start, area: area}
}

func (e *editor) text() string { return strings.ReplaceAll(e.area.Value(), tabMark, "\t") }

// wants reports whether a key with alt means something here. Any other is esc
// with a key close behind it.
func (e *editor) wants(msg tea.KeyMsg) bool {
	k := e.area.KeyMap
	return key.Matches(msg, k.WordForward, k.WordBackward, k.DeleteWordBackward, k.DeleteWordForward, k.InputBegin, k.InputEnd)
}

// press reports whether the key changed the text.
func (e *editor) press(msg tea.KeyMsg) bool {
	before := e.area.Value()
	msg = typed(msg)
	if msg.Paste {
		msg.Runes = []rune(strings.ReplaceAll(string(msg.Runes), "\t", tabMark))
	}
	e.area, _ = e.area.Update(msg) // a steady cursor has no commands
	e.lines = nil
	changed := e.area.Value() != before
	e.changed = e.changed || changed
	return changed
}

// rows is about how many the text takes at a width.
func (e *editor) rows(width int) int {
	return e.area.LineCount() + e.area.Length()/max(width, 1)
}

// fit draws the text for a pane, unless nothing has changed.
func (e *editor) fit(t *paint.Theme, width, height int) {
	if e.lines != nil && t == e.theme && width == e.width && height == e.height {
		return
	}
	e.theme, e.width, e.height = t, width, height
	e.area.Cursor.Style = t.Base
	e.area.SetWidth(width)
	e.area.SetHeight(height)
	// The area can scroll only to lines that it has drawn.
	view := e.area.View()
	if !strings.Contains(view, reverseVideo) {
		e.area, _ = e.area.Update(nil)
		view = e.area.View()
	}
	e.lines = strings.Split(termsafe.Styled(view), "\n")
}

// reverseVideo is how the cursor is drawn.
const reverseVideo = "\x1b[7m"
