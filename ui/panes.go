package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// unknownRows is what a pane asks for while its text is on its way.
const unknownRows = 1000

// issueView draws the panes of one issue, for one frame.
type issueView struct {
	screen
	*item
	row    *row
	focus  pane
	editor *editor // or nil
	model  string  // that runs use, if any
}

// section is a pane before it knows its height.
type section struct {
	want, weight int
	fill         func(height int) paint.Pane
}

func (v issueView) section(p pane) section {
	switch p {
	case issuePane:
		return v.reportSection()
	case stepsPane:
		return v.menuSection(p, paint.Pane{Title: "Steps", Note: v.run.note(v.theme, v.keys)})
	case cardPane:
		if c := v.shownCard(); c != nil {
			return v.menuSection(p, paint.Pane{Title: cardTitle(*c), Note: scoreBar(v.theme, c.Completeness)})
		}
		return v.menuSection(p, paint.Pane{Title: "Card"})
	}
	return v.draftSection()
}

// scroll moves the cursor in the pane that has the focus, and the text in any other.
func (v issueView) scroll(p pane, by int) {
	switch {
	case p == issuePane:
		v.scrolled = true
		v.report.scroll(by)
	case p == draftPane:
		v.comment.scroll(by)
	case p == v.focus:
		v.menuOf(p).move(by, len(v.entries(p)))
	default:
		v.menuOf(p).scroll(by)
	}
}

// target returns what enter would open in the pane that has the focus, or nil.
func (v issueView) target() target {
	entries := v.entries(v.focus)
	if len(entries) == 0 || v.draft == nil {
		return nil
	}
	return entries[min(v.menuOf(v.focus).cursor, len(entries)-1)].target
}

func (v issueView) reportSection() section {
	t, row := v.theme, v.row
	pane, lines := paint.Pane{Title: subject(v.ref)}, v.report.lines
	width := v.canvasOf(issuePane, v.focus).width
	want := len(lines)
	switch {
	case v.thread != nil && lines != nil:
		pane.Note = issueNote(t, v.thread.Issue, false)
	case v.threadErr != nil:
		lines = paint.WrapAll(t.Bad.Render(paint.Line(v.threadErr.Error())), width)
		want = len(lines)
	default:
		lines, want = titleLines(t, row.Title, width), unknownRows
	}
	weight := 6
	if v.run != nil && v.width < threeColumns {
		weight = 3 // it has been read, and now the findings matter
	}
	return section{want: want, weight: weight, fill: func(height int) paint.Pane {
		if row.Place == queue.Answered && !v.scrolled {
			v.report.top = len(lines) // the answer is what is new
		}
		pane.Height = height
		pane = v.report.show(pane, lines)
		if pane.Top > 0 {
			pane.Title, pane.Note = pane.Title+" "+paint.Line(row.Title), ""
		}
		return pane
	}}
}

// entries returns the contents of the card or the steps.
func (v issueView) entries(p pane) []entry {
	switch c := v.shownCard(); {
	case p == stepsPane && v.run != nil:
		return stepEntries(v.theme, v.run, v.spinner, v.canvasOf(p, v.focus).width)
	case p == cardPane && c != nil:
		return cardEntries(v.theme, v.keys, *c, v.focus == cardPane)
	}
	return nil
}

func (v issueView) menuSection(p pane, pane paint.Pane) section {
	entries, menu, width := v.entries(p), v.menuOf(p), v.canvasOf(p, v.focus).width
	cursor := -1
	if v.focus == p {
		menu.move(0, len(entries))
		cursor = menu.cursor
	}
	lines, starts := entryLines(v.theme, entries, cursor, width, unknownRows)
	s := section{want: len(lines), weight: 4}
	if cursor < 0 && v.width < threeColumns {
		s.want = len(entries)
	}
	if p == cardPane && len(entries) == 0 && v.draftErr == nil {
		s.want = unknownRows
	}
	s.fill = func(height int) paint.Pane {
		pane.Height, pane.Flush = height, true
		switch {
		case cursor >= 0:
			menu.starts = starts
			menu.follow(len(lines), height)
		case len(lines) > height:
			lines, _ = entryLines(v.theme, entries, cursor, width, max(height-len(entries), 0))
		}
		if p == stepsPane && cursor < 0 && (v.running() || menu.total != len(lines)) {
			menu.top, menu.cursor = max(len(lines)-height, 0), max(len(entries)-1, 0) // follow the newest
		}
		return menu.show(pane, lines)
	}
	return s
}

func (v issueView) draftSection() section {
	t, draft, width := v.theme, v.shown(), v.canvasOf(draftPane, v.focus).width
	pane := paint.Pane{Title: "Draft"}
	var lines []string
	note := func(tone tone, text string) {
		lines = append(lines, paint.WrapAll(tone.style(t).Render(paint.Line(text)), width)...)
	}
	if v.refusal != "" {
		note(bad, v.refusal)
	}
	want := 0
	switch {
	case draft != nil:
		pane.Title = v.draftTitle(draft)
		pane.Note = changeList(t, draft.Outgoing())
		if paint.Width(pane.Title+pane.Note)+2 > width && pane.Note != "" {
			lines, pane.Note = append(lines, paint.Wrap(pane.Note, width, "")...), ""
		}
	case v.draftErr != nil:
		note(bad, v.draftErr.Error())
	default:
		want = unknownRows
	}
	switch {
	case v.editor != nil:
		return section{want: unknownRows, weight: 4, fill: func(height int) paint.Pane {
			lines = lines[:min(len(lines), height/3)]
			v.editor.fit(t, width, height-len(lines))
			pane.Height, pane.Lines = height, slices.Concat(lines, v.editor.lines)
			return pane
		}}
	case draft == nil:
	case draft.NoComment:
		note(quiet, "No comment will be posted: "+v.keys.silent.Help().Key+" puts it back.")
	case draft.Proposal.IsEmpty():
		note(quiet, joined(" ", "Nothing to send.", draft.Card.Reasoning))
		k := v.keys
		lines = append(lines, hintLine(t, []hint{{k.category, "category"}, {k.labels, "labels"}, {k.comment, "comment"}, {k.handled, "handled"}}, width))
	case draft.Outgoing().Body == "":
		note(quiet, "No comment: "+v.keys.comment.Help().Key+" writes one.")
	default:
		lines = append(lines, v.comment.lines...)
	}
	return section{want: max(want, len(lines)), weight: 7, fill: func(height int) paint.Pane {
		pane.Height = height
		return v.comment.show(pane, lines)
	}}
}

func (v issueView) draftTitle(d *desk.Draft) string {
	form := formName(d.Card.Decision)
	switch {
	case d.Proposal.Close != nil:
		form = "close"
	case d.Card.Decision == card.Ask:
		form += fmt.Sprintf(", round %d", d.Card.Round)
	case !d.Card.Decision.Proposes() && d.Proposal.Body != "":
		form = "your comment"
	}
	state := ""
	switch {
	case v.editor != nil:
		return joined(": ", "Editing", form)
	case v.sending():
		state = "sending"
	case v.row.Draft == queue.Unsent:
		state = "in the outbox"
	case v.running() && !v.run.textLocked && v.model != "":
		state = "writing"
	case d.Edited:
		state = "edited"
	case d.Card.Model != "":
		state = "by the model"
	}
	return joined(" · ", joined(": ", "Draft", form), state)
}

// formName is what people call the draft for a decision.
func formName(d card.Decision) string {
	return map[card.Decision]string{
		card.Ask: "follow-up", card.Brief: "brief", card.Route: "route", card.Redirect: "redirect", card.Escalate: "escalation",
	}[d]
}

// changeList is what a proposal does besides its comment, in short.
func changeList(t *paint.Theme, p card.Proposal) string {
	var parts []string
	for _, c := range p.Changes() {
		text := c.String()
		if c.Attribute == card.Assignee {
			text = "@" + c.To
		}
		parts = append(parts, changeTone(c).style(t).Render(paint.Line(text)))
	}
	return strings.Join(parts, " ")
}
