package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// entry is one item in the card or among the steps.
type entry struct {
	label  string // styled, and shown only where it changes
	text   string // styled
	more   string // styled; goes on a line of its own where there is room
	target target // what enter opens, if anything
}

// target is evidence or a suggestion that enter acts on.
type target interface{ verb() string }

type (
	similarTarget card.SimilarIssue
	fileTarget    card.SuspectedFile
	stepTarget    card.Step
	fieldTarget   struct {
		name  string
		field card.Field
	}
	missingTarget struct{}
	solvedTarget  struct{}
	labelTarget   string
	ownerTarget   string
)

func (similarTarget) verb() string { return "compare" }
func (fileTarget) verb() string    { return "open the file" }
func (stepTarget) verb() string    { return "see the result" }
func (fieldTarget) verb() string   { return "see the quote" }
func (missingTarget) verb() string { return "waive" }
func (solvedTarget) verb() string  { return "close" }
func (labelTarget) verb() string   { return "add the label" }
func (ownerTarget) verb() string   { return "assign" }

// cardEntries lists a card, the most pressing first. Weak evidence is left out unless all is set.
func cardEntries(t *paint.Theme, keys *keymap, c card.Card, all bool) []entry {
	var entries []entry
	add := func(style paint.Ink, label, text string, to target) {
		entries = append(entries, entry{label: style.Render(label), text: text, target: to})
	}
	if len(c.Secrets) > 0 {
		add(t.Bad, "secret", t.Bad.Render(paint.Line("leaked: "+strings.Join(c.Secrets, ", "))), nil)
	}
	if c.Solved {
		add(t.Good, "solved", "says the reporter: "+t.Accent.Render(keys.close.Help().Key)+" closes", solvedTarget{})
	}
	if missing := c.Completeness.Missing; len(missing) > 0 {
		add(t.Warn, "missing", paint.Line(spoken(strings.Join(missing, ", "))), missingTarget{})
	}
	if waived := c.Turn.Waived; len(waived) > 0 {
		add(t.Muted, "waived", paint.Line(spoken(strings.Join(waived, ", "))), missingTarget{})
	}
	strong, weak := evidenceEntries(t, c)
	entries = append(entries, strong...)
	for _, warning := range c.Warnings {
		add(t.Warn, "warning", paint.Line(warning), nil)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Completeness.Fields)) {
		field := c.Completeness.Fields[name]
		text := paint.Line(spoken(name))
		if field.Invalid {
			text += t.Warn.Render(" (not valid)")
		}
		add(t.Good, "found", text+" "+t.Muted.Render("“"+excerpt(field.Quote)+"”"), fieldTarget{name, field})
	}
	for _, label := range c.AreaLabels {
		add(t.Muted, "suggest", "label "+t.Code.Render(paint.Line(label)), labelTarget(label))
	}
	for _, owner := range c.Owners {
		add(t.Muted, "suggest", "owner "+t.Code.Render("@"+paint.Line(owner)), ownerTarget(owner))
	}
	if c.Reasoning != "" {
		add(t.Muted, "why", t.Muted.Render(paint.Line(c.Reasoning)), nil)
	}
	if all {
		return append(entries, weak...)
	}
	return entries
}

// evidenceEntries lists the similar issues and suspected files. The best of each counts as strong.
func evidenceEntries(t *paint.Theme, c card.Card) (strong, weak []entry) {
	add := func(isStrong bool, label, text, why string, to target) {
		e := entry{t.Muted.Render(label), text, t.Muted.Render(paint.Line(why)), to}
		if isStrong {
			strong = append(strong, e)
		} else {
			weak = append(weak, e)
		}
	}
	for i, s := range c.Similar {
		tone := map[card.Relevance]tone{card.Duplicate: warn, card.Related: plain}[s.Relevance]
		text := t.Accent.Render(hash(s.Number)) + " " + tone.style(t).Render(string(s.Relevance)+":") + " " + paint.Line(s.Title)
		add(i == 0 || s.Relevance != card.Weak, "similar", text, joined("; ", joined(" as ", s.State, spoken(s.Reason)), s.Why), similarTarget(s))
	}
	for i, f := range c.Files {
		add(i == 0 || f.Confidence != card.Low, "file", t.Code.Render(place(f))+" "+t.Muted.Render(string(f.Confidence)), f.Why, fileTarget(f))
	}
	return strong, weak
}

func place(f card.SuspectedFile) string {
	if f.Line == 0 {
		return paint.Line(f.Path)
	}
	return fmt.Sprintf("%s:%d", paint.Line(f.Path), f.Line)
}

// excerpt is the start of a quote, on one line.
func excerpt(quote string) string {
	const length = 72
	return paint.Cut(strings.Join(strings.Fields(paint.Line(quote[:min(len(quote), 16*length)])), " "), length)
}

func cardTitle(c card.Card) string {
	return joined(" · ", "Card: "+guess(cmp.Or(c.Category, "no category"), c.CategorySure), string(c.Severity))
}

// guess names a category, with a question mark if docket is unsure of it.
func guess(category string, sure bool) string {
	if !sure {
		category += "?"
	}
	return paint.Line(spoken(category))
}

// scoreBar is the card's score against its threshold, if it has a checklist.
func scoreBar(t *paint.Theme, c card.Completeness) string {
	if c.Threshold == 0 {
		return ""
	}
	style := t.Warn
	if c.Score >= c.Threshold {
		style = t.Good
	}
	full, empty := paint.Bar(c.Score, 100, 10)
	return style.Render(fmt.Sprint(c.Score)) + t.Muted.Render(fmt.Sprintf("/%d ", c.Threshold)) + style.Render(full) + t.Line.Render(empty)
}

const labelWidth = 8

// entryLines lays entries out with a gutter for the cursor, each on one line,
// or on more while spare lines last. It also returns the line on which each starts.
func entryLines(t *paint.Theme, entries []entry, cursor, width, spare int) (lines []string, starts []int) {
	for i, e := range entries {
		label := ""
		if e.label != "" {
			label = paint.Fit(e.label, labelWidth)
			if i > 0 && e.label == entries[i-1].label && i != cursor {
				label = paint.Spaces(labelWidth)
			}
		}
		room := width - paint.Width(label)
		parts := paint.Wrap(e.text, room, "")
		if paint.Width(e.more) > 0 {
			parts = append(parts, paint.Wrap(e.more, room, "")...)
		}
		if len(parts)-1 > spare {
			parts = []string{paint.Cut(e.text, room)}
		}
		spare -= len(parts) - 1
		starts = append(starts, len(lines))
		lines = append(lines, pointer(t, i == cursor)+label+parts[0])
		for _, part := range parts[1:] {
			lines = append(lines, paint.Spaces(1+width-room)+part)
		}
	}
	return lines, starts
}

// menu is a window on entries, with a cursor while its pane has the focus.
type menu struct {
	window
	cursor int
	starts []int // the line on which each entry began when last drawn
}

// click puts the cursor on the entry at a row of the pane.
func (m *menu) click(row int) {
	next, _ := slices.BinarySearch(m.starts, m.top+row+1)
	m.cursor = max(next-1, 0)
}

func (m *menu) move(by, entries int) { m.cursor = max(min(m.cursor+by, entries-1), 0) }

// follow scrolls so that the cursor's entry is in sight.
func (m *menu) follow(total, height int) {
	if m.cursor >= len(m.starts) {
		return
	}
	end := append(m.starts, total)[m.cursor+1]
	m.top = min(max(m.top, end-height), m.starts[m.cursor])
}
