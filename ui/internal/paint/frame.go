package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Margin is the cells that a frame and its padding take from a pane's width.
const Margin = 4

// Pane is a titled part of a frame.
type Pane struct {
	Title   string // plain text, at the left of the top edge
	Note    string // styled text, at its right
	Lines   []string
	Height  int
	Focused bool
	Flush   bool // the lines bring their own padding

	// Top and Total place Lines in a longer text, for the scroll bar.
	Top, Total int
}

// Frame draws panes one above another, in one more line than each is high,
// plus one. Every line is exactly width cells wide.
func (t *Theme) Frame(width int, panes ...Pane) []string {
	var lines []string
	edge, left, right := t.Line, "╭", "╮"
	for i, pane := range panes {
		above := edge
		edge = t.Line
		if pane.Focused {
			edge = t.Accent
		}
		if i == 0 || !panes[i-1].Focused {
			above = edge
		}
		lines = append(lines, t.topEdge(pane, above, left, right, width))
		lines = append(lines, t.sides(pane, edge, width)...)
		left, right = "├", "┤"
	}
	return append(lines, edge.Render("╰"+rule(width-2)+"╯"))
}

func (t *Theme) topEdge(pane Pane, edge Ink, left, right string, width int) string {
	style := t.Strong
	if pane.Focused {
		style = t.Title
	}
	room := width - 2
	note := padded(Cut(pane.Note, max(room/2, room-Width(pane.Title)-3)-2))
	title := padded(style.Render(Cut(pane.Title, room-Width(note)-2)))
	return edge.Render(left) + title + edge.Render(rule(room-Width(title)-Width(note))) + note + edge.Render(right)
}

func (t *Theme) sides(pane Pane, edge Ink, width int) []string {
	side, thumb := edge.Render("│"), t.Muted.Render("┃")
	if pane.Focused {
		thumb = edge.Render("┃")
	}
	pad := " "
	if pane.Flush {
		pad = ""
	}
	from, to := thumbOf(pane)
	lines := make([]string, max(pane.Height, 0))
	for i := range lines {
		text, right := "", side
		if i < len(pane.Lines) {
			text = pane.Lines[i]
		}
		if i >= from && i < to {
			right = thumb
		}
		lines[i] = side + pad + Fit(text, width-2-2*len(pad)) + pad + right
	}
	return lines
}

// thumbOf returns the rows of a pane's scroll bar; none if it shows everything.
func thumbOf(pane Pane) (from, to int) {
	if pane.Total <= pane.Height {
		return 0, 0
	}
	size := max(pane.Height*pane.Height/pane.Total, 1)
	from = min(pane.Top, pane.Total-pane.Height) * (pane.Height - size) / (pane.Total - pane.Height)
	return from, from + size
}

func rule(width int) string { return strings.Repeat("─", max(width, 0)) }

func padded(s string) string {
	if Width(s) == 0 {
		return ""
	}
	return " " + s + " "
}

// Beside joins columns that are equally high.
func Beside(columns ...[]string) []string {
	lines := make([]string, len(columns[0]))
	for _, column := range columns {
		for i, line := range column[:min(len(column), len(lines))] {
			lines[i] += line
		}
	}
	return lines
}

// Over draws box a little above the middle of a dimmed background.
func (t *Theme) Over(background, box []string, width int) []string {
	top, left := max(len(background)-len(box), 0)/3, max(width-Width(box[0]), 0)/2
	lines := make([]string, len(background))
	for i, line := range background {
		line = ansi.Strip(line)
		if i < top || i >= top+len(box) {
			lines[i] = t.Line.Render(line)
			continue
		}
		rest := width - left - Width(box[0])
		before, after := ansi.Truncate(line, left-1, ""), ansi.TruncateLeft(line, width-rest+1, "")
		lines[i] = t.Line.Render(Fit(before, left)) + box[i-top] + t.Line.Render(Spaces(rest-Width(after))+after)
	}
	return lines
}

// Share divides rows among panes by weight. What a pane does not want goes to
// the others, and what none wants goes to the one numbered spare.
func Share(rows int, wants, weights []int, spare int) []int {
	given := make([]int, len(wants))
	for range rows {
		next := -1
		for i := range given {
			if given[i] < wants[i] && (next < 0 || given[i]*weights[next] < given[next]*weights[i]) {
				next = i
			}
		}
		if next < 0 {
			next = spare
		}
		given[next]++
	}
	return given
}
