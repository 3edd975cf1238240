package ui

import (
	"slices"

	"github.com/docket/docket/triage/lazy"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
	"github.com/docket/docket/ui/internal/prose"
)

// text is a document with what it was rendered from.
type text[Source comparable] struct {
	document
	source Source
	canvas canvas
	busy   bool
}

// renderedMsg brings a text its lines.
type renderedMsg[Source comparable] struct {
	text     *text[Source]
	passages []passage
	source   Source
	canvas   canvas
}

// render draws source, unless the text already shows it. The old lines stay until the new are ready.
func (t *text[Source]) render(source Source, c canvas, draw func(canvas, Source) []passage) tea.Cmd {
	if t.busy || (t.source == source && t.canvas == c) {
		return nil
	}
	t.busy = true
	return compute(func() tea.Msg { return renderedMsg[Source]{t, draw(c, source), source, c} })
}

func (t *text[Source]) take(msg renderedMsg[Source]) {
	t.set(msg.passages)
	t.source, t.canvas, t.busy = msg.source, msg.canvas, false
}

// render draws an issue's thread, comment and brief for their panes.
func (m *issueModel) render(ref thread.Ref, s screen) tea.Cmd {
	it := m.item(ref)
	var cmds []tea.Cmd
	if it.thread != nil {
		cmds = append(cmds, it.report.render(it.thread, s.canvasOf(issuePane), renderThread))
	}
	draft := it.shown()
	if draft != nil && m.editor == nil {
		cmds = append(cmds, it.comment.render(draft.Proposal.Body, s.canvasOf(draftPane), renderComment))
		cmds = append(cmds, it.brief.render(it.shownCard().Brief, s.canvasOf(draftPane), renderBrief))
	}
	return tea.Batch(cmds...)
}

// permalink matches a link to a file at a commit. Its address would fill the
// draft pane and only repeat its text; the approval sheet shows it.
var permalink = lazy.Regexp("\\[(`[^`\n]+`)\\]" + `\(https://[^\s()]+/blob/[0-9a-f]{40}/[^\s()]+\)`)

func renderComment(c canvas, body string) []passage {
	return plainPassages(prose.New(c.theme, c.width).Markdown(permalink().ReplaceAllString(body, "$1")))
}

// renderBrief sets a brief apart from the comment, since it is not posted.
func renderBrief(c canvas, brief string) []passage {
	const label = "brief "
	c.width -= len(label)
	passages, gutter := renderComment(c, brief), c.theme.Muted.Render(label)
	lines := slices.DeleteFunc(passages[0].Lines, func(line string) bool { return line == "" }) // rows are scarce
	for i, line := range lines {
		lines[i], gutter = gutter+line, paint.Spaces(len(label))
	}
	return plainPassages(lines)
}
