package ui

import (
	"regexp"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/prose"
)

// text is a window on something rendered.
type text[Source comparable] struct {
	window
	lines  []string
	source Source
	canvas canvas
	busy   bool
}

// renderedMsg brings a text its lines.
type renderedMsg[Source comparable] struct {
	text   *text[Source]
	lines  []string
	source Source
	canvas canvas
}

// render draws source, unless the text already shows it. The old lines stay until the new are ready.
func (t *text[Source]) render(source Source, c canvas, draw func(canvas, Source) []string) tea.Cmd {
	if t.busy || (t.source == source && t.canvas == c) {
		return nil
	}
	t.busy = true
	return compute(func() tea.Msg { return renderedMsg[Source]{t, draw(c, source), source, c} })
}

func (t *text[Source]) take(msg renderedMsg[Source]) {
	t.lines, t.source, t.canvas, t.busy = msg.lines, msg.source, msg.canvas, false
}

// render draws an issue's thread and comment for their panes.
func (m *issueModel) render(ref thread.Ref, s screen, focus pane) tea.Cmd {
	it := m.item(ref)
	var cmds []tea.Cmd
	if it.thread != nil {
		cmds = append(cmds, it.report.render(it.thread, s.canvasOf(issuePane, focus), renderThread))
	}
	if draft := it.shown(); draft != nil && m.editor == nil {
		cmds = append(cmds, it.comment.render(draft.Proposal.Body, s.canvasOf(draftPane, focus), renderComment))
	}
	return tea.Batch(cmds...)
}

// permalink matches a link to a file at a commit. Its address would fill the
// draft pane and only repeat its text; the approval sheet shows it.
var permalink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\[(`[^`\n]+`)\\]" + `\(https://[^\s()]+/blob/[0-9a-f]{40}/[^\s()]+\)`)
})

func renderComment(c canvas, body string) []string {
	return prose.New(c.theme, c.width).Markdown(permalink().ReplaceAllString(body, "$1"))
}
