package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/stack"
)

// markPastes gives each line its shape, and finds the code and output that nobody fenced.
func markPastes(text string, lines []line) {
	for i := range lines {
		if l := &lines[i]; l.role == prose || l.role == pasted {
			l.shape = shapeOf(l.text)
		}
	}
	markFrames(text, lines)
	inPaste, inList := false, false
	for i := range lines {
		l := &lines[i]
		if l.role != prose {
			inPaste = l.role == pasted && !l.fenced
			continue
		}
		bullet, _ := markdown.ListItem(l.text)
		indented := hasPrefix(l.text, "    ", "\t")
		inList = bullet > 0 || inList && indented
		switch {
		case l.shape != plain && (bullet == 0 || l.shape == frame):
			inPaste = true
		case bullet > 0 || readsAsSentence(l.text) || hasPrefix(l.text, "#", "**", "|", "<") || inPaste && startsWithLabel(l.text):
			inPaste = false
		case indented && !inList && i > 0 && lines[i-1].role == blank:
			inPaste = true
		}
		if inPaste {
			l.role = pasted
		}
	}
}

func startsWithLabel(text string) bool {
	key, _, ok := cutKey(text)
	if !ok {
		return false
	}
	m := field.Read(key)
	return m.Kind != Other && len(m.Rest) == 0
}

// markPrompts tells Python's ">>> " from a quotation three deep.
func markPrompts(lines []line) {
	for i := range lines {
		if l := &lines[i]; l.role == quoted && strings.HasPrefix(l.text, ">>> ") && (i == 0 || lines[i-1].role != quoted) && !readsAsSentence(l.text) {
			l.role = pasted
		}
	}
}

// markCalls finds where the product is run with no prompt before it: "widget sync a.db".
func (t *text) markCalls(product string) {
	for i, l := range t.lines {
		program, arguments, _ := strings.Cut(l.text, " ")
		name, _, _ := strings.Cut(program, "-")
		if l.role == pasted && l.shape == plain && name != "" && (name == product || program == product) &&
			startsWith(arguments, isLower) && !isVersion(firstField(arguments)) && firstField(arguments) != "version" && !readsAsSentence(l.text) {
			t.lines[i].shape = command
		}
	}
}

func markFrames(text string, lines []line) {
	for _, f := range stack.Frames(text) {
		i, _ := slices.BinarySearchFunc(lines, f.Offset, func(l line, offset int) int { return l.end() - offset - 1 })
		if i < len(lines) && lines[i].shape != failure && (lines[i].role == pasted || lines[i].role == prose && !readsAsSentence(lines[i].text)) {
			lines[i].shape = frame
		}
	}
}

// block is a run of pasted lines, without its fences.
type block struct {
	lines    []line
	language string // as its fence names it
	count    [source + 1]int
}

func blocksOf(lines []line) (blocks []block) {
	for from := 0; from < len(lines); from++ {
		if lines[from].role != pasted {
			continue
		}
		var b block
		if from > 0 && lines[from].fenced && lines[from-1].role == fence {
			b.language = strings.ToLower(firstField(strings.TrimLeft(lines[from-1].text, "`~ ")))
		}
		to := from
		// Unfenced code goes on across a blank line.
		for to < len(lines) && (lines[to].role == pasted || lines[to].role == blank && to+1 < len(lines) && lines[to+1].role == pasted) {
			b.count[lines[to].shape]++
			to++
		}
		if b.lines = trimBlank(lines[from:to]); len(b.lines) > 0 {
			blocks = append(blocks, b)
		}
		from = to
	}
	return blocks
}

// isOutput reports whether a program printed the block.
func (b block) isOutput() bool { return b.count[failure]+b.count[frame]+b.count[logged] > 0 }

// isProgram reports whether the block is code that someone could run.
func (b block) isProgram() bool {
	if b.count[frame] > 0 && b.lines[0].shape != source && b.lines[0].shape != command || b.language == "diff" || b.language == "patch" {
		return false
	}
	return b.count[source] >= 2 && b.count[source] > b.count[logged] && b.lines[0].shape != failure || languages.Has(b.language) && !b.isOutput()
}
