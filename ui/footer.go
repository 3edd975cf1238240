package ui

import (
	"fmt"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// footer is any bad news, the filter, and then the keys that matter now.
func (m *model) footer() []string {
	t, width := m.theme, m.width-2
	var lines []string
	news := ""
	switch n := m.notice; {
	case m.quitting && m.review.sending > 0:
		news = t.Warn.Render(fmt.Sprintf("%s Sending %d first; %s leaves it in the outbox.", m.spinner, m.review.sending, m.keys.quit.Help().Key))
	case n.urgent():
		lines = paint.Wrap(n.tone.style(t).Render(paint.Line(n.text)), width, "  ")
		if most := min(m.height-minHeight+1, 3); len(lines) > most {
			lines = append(lines[:most-1], paint.Cut(lines[most-1]+" "+lines[most], width))
		}
	case n.text != "":
		news = n.tone.style(t).Render(paint.Line(n.text))
	}
	if s := m.status; lines == nil && s.Problem != "" && !s.Unreachable && len(m.queue.all.rows) > 0 {
		lines = []string{t.Warn.Render(paint.Cut("! "+paint.Line(s.Problem), width))}
	}
	switch filter := t.Accent.Render("/ "); {
	case m.queue.search != nil:
		news = hintLine(t, m.hints(), width/3)
		if m.queue.search.problem != nil {
			news = t.Muted.Render(paint.Cut(paint.Line(m.queue.search.problem.Error()), width/2))
		}
		text := m.queue.search.field.view(t, "words, label:bug, author:, score:<60, is:draft", width-paint.Width(news)-3)
		lines = append(lines, t.Spread(filter+text, news, width))
	case m.queue.filterText != "" && news == "" && m.dialog == nil && m.issue.editor == nil:
		news = filter + paint.Cut(paint.Line(m.queue.filterText), width/3)
		fallthrough
	default:
		lines = append(lines, t.Spread(hintLine(t, m.hints(), width-paint.Width(news)-2), news, width))
	}
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	return lines
}

// hints are the keys that are most use just now, in order.
func (m *model) hints() []hint {
	k, it := m.keys, m.current()
	help := hint{k.help, "help"}
	switch {
	case m.dialog != nil:
		return m.dialog.hints(k)
	case m.issue.editor != nil:
		return []hint{{k.back, "keep the edit and leave"}}
	case m.queue.search != nil:
		return []hint{{k.enter, "keep"}, {k.back, "clear"}}
	case m.held.overdue():
		return []hint{{k.back, "stop waiting for this draft"}}
	case it == nil:
		return []hint{{k.undo, "undo"}, {k.filter, "filter"}, {k.quit, "quit"}, help}
	case len(m.queue.marked) > 0:
		return []hint{
			{k.send, "review " + card.Count(len(m.queue.targets()), "issue")}, {k.labels, "labels"}, {k.duplicate, "duplicate"},
			{k.close, "close"}, {k.snooze, "snooze"}, {k.back, "deselect"}, help,
		}
	case m.focus != queuePane:
		hints := []hint{{k.down, "down"}, {k.up, "up"}, {k.nextPane, "next pane"}, {k.back, "queue"}, {k.edit, "edit"}, {k.send, "send"}, help}
		if to := m.issueView().target(); to != nil {
			return append([]hint{{k.enter, to.verb()}}, hints...)
		}
		return hints
	}
	first := hint{k.enter, "triage"}
	if it.running() {
		first = hint{k.back, "cancel"}
	}
	hints := []hint{first, {k.edit, "edit"}, {k.send, "send"}}
	if last := m.review.last; last.cursor == it.ref {
		hints = append(hints, hint{k.undo, "undo " + subject(last.refs...)})
	}
	return append(hints, hint{k.nextPane, "panes"}, hint{k.filter, "filter"}, hint{k.duplicate, "duplicate"}, hint{k.snooze, "snooze"},
		hint{k.labels, "labels"}, hint{k.close, "close"}, hint{k.silent, "no comment"}, hint{k.handled, "handled"}, hint{k.quit, "quit"}, help)
}
