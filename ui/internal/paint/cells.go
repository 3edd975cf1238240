package paint

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/docket/docket/internal/termsafe"
)

const reset = "\x1b[0m"

// Line makes a stranger's text fit to be measured and drawn on one line.
func Line(s string) string { return steady(termsafe.Line(s)) }

// Text is Line for text of several lines.
func Text(s string) string { return steady(strings.ReplaceAll(termsafe.Text(s), "\t", "    ")) }

// steady takes compound emoji apart. Terminals disagree on their width, but
// agree on that of their parts.
func steady(s string) string {
	var last rune
	return strings.Map(func(r rune) rune {
		skinTone := r >= 0x1f3fb && r <= 0x1f3ff
		if r == '\ufe0f' || r == '\u20e3' || ((skinTone || r == '\u200d') && unicode.Is(unicode.So, last)) {
			return -1
		}
		last = r
		return r
	}, s)
}

// Width is the number of cells that s takes.
func Width(s string) int {
	width, inStyle := 0, false
	for _, r := range s {
		switch {
		case inStyle || r == ansi.ESC:
			inStyle = r != 'm'
		case (r >= ' ' && r <= '~') || (r >= '─' && r <= '●') || r == '·' || r == '…':
			width++
		default: // only now is it worth finding graphemes
			return ansi.StringWidth(s)
		}
	}
	return width
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Cut shortens s to at most width cells, with an ellipsis.
func Cut(s string, width int) string {
	if width <= 0 {
		return ""
	}
	if Width(s) <= width {
		return s
	}
	return ansi.Truncate(s, width, "…")
}

// CutStart is Cut for a path, whose end matters most.
func CutStart(s string, width int) string {
	over := Width(s) - width
	if over > 0 {
		return Cut(ansi.TruncateLeft(s, over+1, "…"), width)
	}
	return s
}

// Fit cuts or pads s to exactly width cells.
func Fit(s string, width int) string {
	has := Width(s)
	if has > width {
		s = Cut(s, width)
		has = Width(s)
	}
	return s + Spaces(width-has)
}

// Spread sets left and right at the two ends of width cells. Left gives way.
func (t *Theme) Spread(left, right string, width int) string {
	right = Cut(right, width)
	room := width - Width(right)
	left = Cut(left, room-min(len(right), 1))
	return left + t.Text.Render(Spaces(room-Width(left))) + right
}

// Bar draws part of a whole in width cells.
func Bar(part, whole, width int) (full, empty string) {
	n := min(max(part*width/max(whole, 1), 0), width)
	return strings.Repeat("■", n), strings.Repeat("·", width-n)
}

// Wrap breaks one styled line into lines of at most width cells, at spaces
// where it can. Each line after the first starts with hang, and every line
// opens and closes its own styles, so that any of them can be drawn alone.
func Wrap(line string, width int, hang string) []string {
	width = max(width, 2)
	if Width(hang) > width/2 {
		hang = ""
	}
	var lines []string
	var prefix, styles string
	for room := width; ; room, prefix = width-Width(hang), hang {
		head, rest := breakLine(line, room)
		after := stylesAfter(styles, head)
		if after != "" {
			head += reset
		}
		lines = append(lines, prefix+styles+head)
		if rest == "" {
			return lines
		}
		line, styles = rest, after
	}
}

// breakLine splits s where it should break to fit in room cells.
func breakLine(s string, room int) (head, rest string) {
	used, space, usedAtSpace, begun := 0, 0, 0, false
	for i := 0; i < len(s); {
		cell, width, n, _ := ansi.DecodeSequence(s[i:], ansi.NormalState, nil)
		if cell == " " && begun {
			space, usedAtSpace = i, used
		}
		if used+width > room && used > 0 {
			// A word too long for a line of its own may as well start on this one.
			if space > 0 && (usedAtSpace > room/2 || wordFits(s[space+1:], room)) {
				return s[:space], strings.TrimLeft(s[space:], " ")
			}
			return s[:i], s[i:]
		}
		begun = begun || (width > 0 && cell != " ")
		used += width
		i += max(n, 1)
	}
	return s, ""
}

func wordFits(s string, room int) bool {
	word, _, _ := strings.Cut(s[:min(len(s), 8*room)], " ")
	return Width(word) <= room
}

// stylesAfter returns the styles still open after s, given those open before it.
func stylesAfter(open, s string) string {
	for {
		_, after, found := strings.Cut(s, "\x1b[")
		if !found {
			return open
		}
		var params string
		params, s, _ = strings.Cut(after, "m")
		if params == "" || params == "0" {
			open = ""
		} else {
			open += "\x1b[" + params + "m"
		}
	}
}

// WrapAll wraps each line of a text, keeping its indentation.
func WrapAll(text string, width int) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Wrap(line, width, Spaces(len(line)-len(strings.TrimLeft(line, " "))))...)
	}
	return lines
}
