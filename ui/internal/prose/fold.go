package prose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/ui/internal/paint"
)

// Part is a run of rendered lines.
type Part struct {
	Lines []string
	// Folded is a shorter form, with a mark where lines are left out. It is nil for a part that never folds.
	Folded []string
}

// A log or a quote is folded when it has more lines than these on screen.
const (
	longLog   = 14
	longQuote = 3
)

// Parts renders an issue or a comment, so that its long logs, long quotes and HTML comments can be folded.
func (r *Renderer) Parts(text string) []Part {
	var parts []Part
	for _, b := range blocks(paint.Text(text)) {
		part := Part{Lines: r.block(b)}
		part.Folded = r.fold(b, part.Lines)
		if b.spaced && len(parts) > 0 {
			parts = append(parts, Part{Lines: []string{""}})
		}
		parts = append(parts, part)
	}
	return parts
}

func (r *Renderer) fold(b block, lines []string) []string {
	switch {
	case b.kind == comment:
		return []string{Mark(r.theme, "HTML comment", r.width)}
	case b.isQuote() && len(lines) > longQuote:
		return []string{lines[0], Mark(r.theme, fmt.Sprintf("%d more quoted lines", len(lines)-1), r.width)}
	case b.isLog() && len(lines) > longLog:
		const head, tail = 6, 3 // the cause is usually at one end
		mark := Mark(r.theme, fmt.Sprintf("%d more lines", len(lines)-head-tail), r.width)
		return slices.Concat(lines[:head], []string{mark}, lines[len(lines)-tail:])
	}
	return nil
}

// Mark is the line that stands for what is folded away.
func Mark(t *paint.Theme, what string, width int) string {
	return paint.Cut(t.Accent.Render("[+] ")+t.Muted.Render(what), width)
}

func (b block) isQuote() bool {
	unquoted := func(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line), ">") }
	return b.kind == flow && !slices.ContainsFunc(b.lines, unquoted)
}

// isLog also takes output that was pasted without a fence: a paragraph of more lines than anyone writes.
func (b block) isLog() bool {
	return b.kind == code || (b.kind == flow && len(b.lines) > 2*longLog)
}
