package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/internal/desk"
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
	warningTarget string
	labelTarget   string
	ownerTarget   string
)

func (similarTarget) verb() string { return "compare" }
func (fileTarget) verb() string    { return "open the file" }
func (stepTarget) verb() string    { return "see the result" }
func (fieldTarget) verb() string   { return "see the quote" }
func (missingTarget) verb() string { return "waive" }
func (solvedTarget) verb() string  { return "close" }
func (warningTarget) verb() string { return "read it" }
func (labelTarget) verb() string   { return "add the label" }
func (ownerTarget) verb() string   { return "assign" }

// cardEntries lists a card, the most pressing first. Unless all is set, it leaves
// out what seldom changes a decision: weak evidence, quotes, and what the draft pane shows.
func cardEntries(t *paint.Theme, keys *keymap, c card.Card, all bool) []entry {
	var entries []entry
	add := func(when bool, style paint.Ink, label, text, more string, to target) {
		if when {
			entries = append(entries, entry{style.Render(label), text, t.Muted.Render(paint.Line(more)), to})
		}
	}
	names := func(names []string) string { return paint.Line(spoken(strings.Join(names, ", "))) }
	add(len(c.Secrets) > 0, t.Bad, "secret", t.Bad.Render(paint.Line("leaked: "+strings.Join(c.Secrets, ", "))), "", nil)
	for _, warning := range c.Warnings {
		add(warning != desk.NoCodeWarning, t.Warn, "warning", paint.Line(warning), "", warningTarget(warning))
	}
	add(c.Solved, t.Good, "solved", "says the reporter: "+t.Accent.Render(keys.close.Help().Key)+" closes", "", solvedTarget{})
	blocked := c.Decision == card.Ask || c.Decision == card.Escalate || c.Decision == card.Wait
	add(len(c.Completeness.Missing) > 0 && (all || blocked), t.Warn, "missing", names(c.Completeness.Missing), "", missingTarget{})
	add(len(c.Turn.Waived) > 0, t.Muted, "waived", names(c.Turn.Waived), "", missingTarget{})
	evidence := func(strong bool) {
		for _, s := range c.Similar {
			tone := map[card.Relevance]tone{card.Duplicate: warn, card.Related: plain}[s.Relevance]
			name := t.Accent.Render(paint.Line(s.Name()))
			if s.Private {
				name += t.Warn.Render(" private,")
			}
			text := name + " " + tone.style(t).Render(string(s.Relevance)+":") + " " + paint.Line(s.Title)
			add(strong == (s.Relevance != card.Weak), t.Muted, "similar", text, ending(s), similarTarget(s))
		}
		for _, f := range c.Files {
			add(strong == (f.Confidence != card.Low), t.Muted, "file", t.Code.Render(place(f))+" "+t.Muted.Render(string(f.Confidence)), f.Why, fileTarget(f))
		}
	}
	evidence(true)
	if !all {
		return entries
	}
	add(c.Reasoning != "", t.Muted, "why", paint.Line(c.Reasoning), "", nil)
	for _, label := range c.AreaLabels {
		add(true, t.Muted, "label", t.Code.Render(paint.Line(label)), "", labelTarget(label))
	}
	for _, owner := range c.Owners {
		add(true, t.Muted, "owner", t.Code.Render("@"+paint.Line(owner)), "", ownerTarget(owner))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Completeness.Fields)) {
		field := c.Completeness.Fields[name]
		text := paint.Line(spoken(name))
		if field.Invalid {
			text += t.Warn.Render(" (not valid)")
		}
		add(true, t.Good, "found", text+" "+t.Muted.Render("“"+excerpt(field.Quote, 72)+"”"), "", fieldTarget{name, field})
	}
	evidence(false)
	add(slices.Contains(c.Warnings, desk.NoCodeWarning), t.Muted, "file", t.Muted.Render(desk.NoCodeWarning), "", nil)
	return entries
}

// ending says how a similar issue ended, in the maintainer's words if there are any, and else why it is similar.
func ending(s card.SimilarIssue) string {
	state := joined(" as ", s.State, spoken(s.Reason))
	if s.FixedBy != 0 {
		state = "fixed by " + hash(s.FixedBy)
	} else if s.FixCommit != "" {
		state = fmt.Sprintf("fixed by %.7s", s.FixCommit)
	}
	state = joined(" in ", state, s.Release)
	if s.Ending != "" {
		return state + ": “" + excerpt(s.Ending, 200) + "”"
	}
	return joined("; ", state, s.Why)
}

func place(f card.SuspectedFile) string {
	if f.Line == 0 {
		return paint.Line(f.Path)
	}
	return fmt.Sprintf("%s:%d", paint.Line(f.Path), f.Line)
}

// excerpt is the start of a quote, on one line.
func excerpt(quote string, length int) string {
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
			parts = []string{paint.Cut(joined(" ", e.text, e.more), room)}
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
