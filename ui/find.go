package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/docket/docket/ui/internal/paint"
)

// finder looks for text in a document.
type finder struct {
	field   *field // set while the text is being typed
	text    string
	matches []match
	current int
}

// match is a line of a passage, as it is when open.
type match struct{ passage, line int }

// press takes a key while the text is being typed. Enter goes to the first match that is not above the window.
func (f *finder) press(keys *keymap, msg tea.KeyMsg, d *document) {
	switch {
	case key.Matches(msg, keys.back):
		*f = finder{}
	case key.Matches(msg, keys.enter):
		*f = finder{text: strings.TrimSpace(f.field.value())}
		f.search(d)
		passage, offset := d.place()
		f.current = max(slices.IndexFunc(f.matches, func(m match) bool { return m.passage > passage || (m.passage == passage && m.line >= offset) }), 0)
		f.step(0, d)
	default:
		f.field.press(msg)
	}
}

// search lists the lines on which the text starts, in any case, folded or not.
func (f *finder) search(d *document) {
	f.matches, f.current = nil, 0
	if f.text == "" {
		return
	}
	text := strings.ToLower(f.text)
	for i, p := range d.passages {
		lines := strings.Split(strings.ToLower(ansi.Strip(strings.Join(p.Lines, "\n")))+"\n", "\n")
		for j := range p.Lines {
			if startsOn(lines[j], strings.TrimLeft(lines[j+1], "│ "), text) {
				f.matches = append(f.matches, match{i, j})
			}
		}
	}
}

// startsOn reports whether text starts on a line, even if wrapping has broken it at a space or inside a word.
func startsOn(line, next, text string) bool {
	return slices.ContainsFunc([]string{" ", ""}, func(gap string) bool {
		at := strings.Index(line+gap+next, text)
		return at >= 0 && at < len(line)
	})
}

// step opens another match's passage, and scrolls to it with a little of what comes before.
func (f *finder) step(by int, d *document) {
	n := len(f.matches)
	if n > 0 {
		f.current = (f.current + by + n) % n
		m := f.matches[f.current]
		d.open(m.passage)
		d.top = max(d.starts[m.passage]+m.line-d.height/4, 0)
	}
}

// highlight marks the text on the lines in sight. A match that wrapping broke is marked to the end of its line.
func (f *finder) highlight(t *paint.Theme, d *document, inSight []string) []string {
	if len(f.matches) == 0 {
		return inSight
	}
	inSight = slices.Clone(inSight[:min(len(inSight), d.height)])
	whole := regexp.MustCompile("(?i)" + regexp.QuoteMeta(f.text))
	for i, m := range f.matches {
		line := d.starts[m.passage] + m.line - d.top
		if d.folded(m.passage) || line < 0 || line >= len(inSight) {
			continue
		}
		style, plain := t.Cursor, ansi.Strip(inSight[line])
		if i == f.current {
			style = t.Selected
		}
		if whole.MatchString(plain) {
			inSight[line] = whole.ReplaceAllStringFunc(plain, style.Render)
		} else {
			word := strings.LastIndexByte(plain, ' ') + 1
			inSight[line] = plain[:word] + style.Render(plain[word:])
		}
	}
	return inSight
}

// status is the line that shows what is being looked for, or "".
func (f *finder) status(t *paint.Theme, width int) string {
	prefix := t.Accent.Render("/ ")
	switch {
	case f.field != nil:
		return prefix + f.field.view(t, "find", width-2)
	case f.text == "":
		return ""
	case len(f.matches) == 0:
		return t.Spread(prefix+paint.Line(f.text), t.Warn.Render("not found"), width)
	default:
		return t.Spread(prefix+paint.Line(f.text), t.Muted.Render(fmt.Sprintf("%d of %d", f.current+1, len(f.matches))), width)
	}
}
