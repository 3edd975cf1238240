package ui

import (
	"cmp"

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
		c := v.shownCard()
		if c != nil {
			return v.menuSection(p, paint.Pane{Title: cardTitle(*c), Note: scoreBar(v.theme, c.Completeness)})
		}
		return v.menuSection(p, paint.Pane{Title: "Card"})
	}
	return v.draftSection()
}

// scroll moves the cursor in the pane that has the focus, and the text in any other.
func (v issueView) scroll(p pane, by int) {
	switch p {
	case issuePane:
		v.scrolled = true
		v.report.scroll(by)
	case draftPane:
		v.comment.scroll(by)
	case v.focus:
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
	t, width := v.theme, v.canvasOf(issuePane).width
	lines := v.report.lines
	if lines == nil && v.threadErr != nil {
		lines = paint.WrapAll(t.Bad.Render(paint.Line(v.threadErr.Error())), width)
	}
	weight := 14
	if v.run != nil && v.width < threeColumns {
		weight = 6 // it has been read, and now the findings matter
	}
	return section{want: cmp.Or(len(lines), unknownRows), weight: weight, fill: func(height int) paint.Pane {
		if v.row.FirstUnread != 0 && !v.scrolled {
			v.report.goToUnread(v.row.FirstUnread, v.row.FirstCall, height)
		}
		pane := v.report.show(paint.Pane{Height: height}, lines)
		if v.row.FirstUnread != 0 {
			v.report.markUnread(&pane, v.row.FirstUnread, paint.Spaces(max(width-6, 0))+t.Warn.Render("unread"))
		}
		title, whole := threadTitle(v.ref.Number, v.row.Title, width)
		named := paint.Line(v.ref.Repo.String()) + title
		if paint.Width(named) <= width {
			title = named
		}
		pane.Title, pane.Note = title, t.Muted.Render(v.report.position())
		if !whole && pane.Top == 0 && lines != nil {
			pane.Title = subject(v.ref)
		}
		return pane
	}}
}

// entries returns the contents of the card or the steps.
func (v issueView) entries(p pane) []entry {
	c := v.shownCard()
	switch {
	case p == stepsPane:
		return stepEntries(v.theme, v.item, v.spinner, v.canvasOf(p).width)
	case p == cardPane && c != nil:
		return cardEntries(v.theme, v.keys, c.WithElsewhere(v.elsewhere), v.focus == cardPane)
	}
	return nil
}

func (v issueView) menuSection(p pane, pane paint.Pane) section {
	entries, menu, width := v.entries(p), v.menuOf(p), v.canvasOf(p).width
	cursor := -1
	if v.focus == p {
		menu.move(0, len(entries))
		cursor = menu.cursor
	}
	lines, starts := entryLines(v.theme, entries, cursor, width, unknownRows)
	s := section{want: len(lines), weight: 2}
	if p == stepsPane {
		s.weight = 6
	}
	if cursor < 0 && v.width < threeColumns {
		s.want = len(entries)
	}
	if p == cardPane && v.draft == nil && v.draftErr == nil {
		s.want = 1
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
