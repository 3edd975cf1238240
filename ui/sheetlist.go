package ui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// A sheet of several issues lists them above their details, which follow the cursor in that list.

// pressInList takes a key that moves in the list or acts on the issue under the cursor.
func (s *sheet) pressInList(keys *keymap, msg tea.KeyMsg) (request tea.Msg, taken bool) {
	part := s.parts[s.cursor]
	by, moves := keys.motion(msg, 0)
	switch {
	case moves && !key.Matches(msg, keys.pageDown, keys.pageUp):
		s.moveTo(s.cursor + by)
	case s.choose == nil:
		return nil, false
	case key.Matches(msg, keys.mark) && (part.included || part.declined) && !s.readOnly:
		part.included, part.declined = part.declined, part.included
		s.sheetContent = s.choose()
		s.moveTo(s.cursor + 1)
	case key.Matches(msg, keys.read):
		p := evidencePager(s.backend, part.ref, part.draft.Finding)
		p.parent = s
		return p, true
	default:
		return nil, false
	}
	return nil, true
}

func (s *sheet) moveTo(part int) {
	s.cursor = max(min(part, len(s.parts)-1), 0)
	if s.cursor < len(s.starts) {
		s.top = 0
		s.scroll(s.starts[s.cursor])
	}
}

// listPane draws the parts that are in sight, a line each.
func (s *sheet) listPane(c canvas, height int) paint.Pane {
	t := c.theme
	pane := paint.Pane{Title: s.title, Height: height, Focused: true, Total: len(s.parts)}
	pane.Top = max(min(s.cursor-height/2, len(s.parts)-height), 0)
	pane.Note = t.Muted.Render(fmt.Sprintf("%d/%d", s.cursor+1, len(s.parts)))
	for i, part := range s.parts[pane.Top : pane.Top+height] {
		current := pane.Top+i == s.cursor
		row := t.Row(current)
		pane.Lines = append(pane.Lines, pointer(row, current)+part.overview(canvas{row, c.width - 1}))
	}
	return pane
}

func (s *sheet) listHints(keys *keymap) []hint {
	hints := []hint{{keys.down, "next"}, {keys.up, "previous"}}
	if s.choose == nil {
		return hints
	}
	part := s.parts[s.cursor]
	toggle, read := "leave out", "read"
	if part.declined {
		toggle = "put back"
	} else if part.isSwept() {
		toggle = "drop"
	}
	if part.draft.Finding.Original != 0 {
		read = "compare"
	}
	return slices.Concat([]hint{{keys.mark, toggle}, {keys.read, read}}, hints)
}
