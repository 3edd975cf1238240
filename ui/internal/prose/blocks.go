package prose

import (
	"strings"

	"github.com/docket/docket/triage/markdown"
)

type kind int

const (
	flow  kind = iota // paragraphs, headings, lists and quotes
	table             // the only kind that glamour lays out
	code
	comment // in HTML
	aside   // the tags of collapsed sections
)

// block is a run of lines that are rendered together.
type block struct {
	kind   kind
	lines  []string
	info   string // what follows a code block's opening fence
	spaced bool   // a blank line goes before it
}

// blocks splits text at blank lines and at changes of kind. A block that
// cannot be styled then spoils only itself.
func blocks(text string) []block {
	var all []block
	blank, fenced := false, false
	for line := range markdown.Lines(text) {
		trimmed := strings.TrimSpace(line.Text)
		last := len(all) - 1
		k := kindOf(line)
		switch {
		case line.Kind == markdown.Fence:
			fenced = !fenced
			if fenced {
				all = append(all, block{kind: code, info: strings.TrimLeft(trimmed, "`~ "), spaced: blank})
			}
		case line.Kind == markdown.Code:
			all[last].lines = append(all[last].lines, line.Text)
		case trimmed == "":
			blank = true
			continue
		case last >= 0 && (!blank || k == comment) && all[last].continuedBy(k, trimmed):
			all[last].lines = append(all[last].lines, line.Text)
			if all[last].kind == flow && markdown.IsTableRule(trimmed) {
				all = splitTable(all)
			}
		default:
			all = append(all, block{kind: k, lines: []string{line.Text}, spaced: blank && !afterHeading(all)})
		}
		blank = false
	}
	return all
}

func (b block) continuedBy(k kind, line string) bool {
	return b.kind == k || (b.kind == table && k == flow && strings.Contains(line, "|"))
}

func kindOf(line markdown.Line) kind {
	text := strings.TrimSpace(line.Text)
	if line.Kind == markdown.Hidden {
		return comment
	}
	if strings.HasPrefix(text, "<details") || strings.HasPrefix(text, "<summary") || text == "</details>" {
		return aside
	}
	return flow
}

// afterHeading reports whether the last block is a lone heading. Issue forms
// have one for each answer, and rows are too scarce to space them apart.
func afterHeading(all []block) bool {
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	return last.kind == flow && len(last.lines) == 1 && strings.HasPrefix(last.lines[0], "#") &&
		strings.HasPrefix(strings.TrimLeft(last.lines[0], "#"), " ")
}

// splitTable makes a table of the last two lines: its header and its rule.
func splitTable(all []block) []block {
	last := &all[len(all)-1]
	n := len(last.lines) - 2
	if n == 0 {
		last.kind = table
		return all
	}
	head := last.lines[n:]
	last.lines = last.lines[:n]
	return append(all, block{kind: table, lines: head})
}

// nesting is the most quotes and lists that any of the lines can be inside.
func nesting(lines []string) int {
	deepest := 0
	for _, line := range lines {
		lead := line[:len(line)-len(strings.TrimLeft(line, "> -+*.)0123456789"))]
		deepest = max(deepest, strings.Count(lead, ">")+strings.Count(lead, " ")/2)
	}
	return deepest
}
