package ui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/bubbles/key"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// footer is any bad news, the filter, and then the keys that matter now.
func (m *model) footer() []string {
	t, width := m.theme, m.width-2
	var lines []string
	news := ""
	n := m.notice
	switch {
	case m.quitting && m.review.sending > 0:
		news = t.Warn.Render(fmt.Sprintf("%s Sending %d first; %s leaves it in the outbox.", m.spinner, m.review.sending, m.keys.quit.Help().Key))
	case m.quitting && m.issue.any((*item).hasRunningJob):
		news = t.Warn.Render(fmt.Sprintf("%s Waiting for your commands; %s stops them.", m.spinner, m.keys.quit.Help().Key))
	case n.urgent():
		lines = m.footerLines(n.tone.style(t).Render(paint.Line(n.text)))
	case n.text != "":
		news = n.tone.style(t).Render(paint.Line(n.text))
	}
	s := m.status
	if lines == nil && s.Problem != "" && !s.Unreachable && len(m.queue.all.rows) > 0 {
		lines = []string{t.Warn.Render(paint.Cut("! "+paint.Line(s.Problem), width))}
	}
	filter := t.Accent.Render("/ ")
	switch {
	case m.queue.search != nil:
		news = hintLine(t, m.hints(), width/3)
		problem := m.queue.search.problem
		if problem != nil {
			lines = m.footerLines(t.Warn.Render(paint.Line(problem.Error())))
		}
		text := m.queue.search.field.view(t, "words, label:bug, assignee:@me, is:draft", width-paint.Width(news)-3)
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

// footerLines wraps a text to as many lines as the screen can spare, and at most three.
func (m *model) footerLines(text string) []string {
	lines := paint.Wrap(text, m.width-2, "  ")
	most := min(m.height-minHeight+1, 3)
	if len(lines) > most {
		return append(lines[:most-1], paint.Cut(lines[most-1]+" "+lines[most], m.width-2))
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
			{k.send, "review " + card.Count(len(m.queue.targets()), "issue")}, {k.handled, "done"}, {k.labels, "labels"},
			{k.duplicate, "duplicate"}, {k.close, "close"}, {k.snooze, "snooze"}, {k.back, "deselect"}, help,
		}
	case m.focus != queuePane:
		hints := []hint{{k.down, "down"}, {k.up, "up"}, {k.nextPane, "next pane"}, {k.back, "queue"}, {k.edit, "edit"}, {k.send, "send"}, help}
		if m.focus == issuePane {
			return append([]hint{{k.enter, "full size"}, {k.nextComment, "next comment"}}, hints...)
		}
		to := m.issueView().target()
		if to != nil {
			return append([]hint{{k.enter, to.verb()}}, hints...)
		}
		return hints
	}
	return append(m.issueView().hints(m.review.last, m.review.repeatable), help)
}

// hints are the keys for the issue under the cursor, starting with the one most likely to come next.
func (v issueView) hints(last lastAction, again repeatable) []hint {
	k, d := v.keys, v.shown()
	sendable := d != nil && !d.Outgoing().IsEmpty()
	forTheModel := v.model != "" && d != nil && d.Card.Model == "" && !d.Edited && v.run == nil && d.Card.Decision.Proposes()
	var hints []hint
	add := func(when bool, k key.Binding, does string) {
		if when && !slices.ContainsFunc(hints, func(h hint) bool { return h.does == does }) {
			hints = append(hints, hint{k, does})
		}
	}
	add(v.running(), k.back, "cancel")
	if d != nil && d.Finding.Kind != "" {
		return []hint{{k.send, "send"}, {k.enter, "evidence"}, {k.discard, "drop"}, {k.markAll, "select all"}, {k.edit, "edit"}, {k.undo, "undo"}}
	}
	if v.row.Why != "" && d != nil && !d.Edited && !d.Comments() && len(d.Proposal.RemoveLabels) == 0 {
		add(true, k.comment, "comment") // somebody waits for words, which labels alone are not
		add(true, k.handled, "done")
		add(v.row.Closed(), k.discard, "reopen")
	}
	add(forTheModel, k.enter, "triage")
	add(sendable, k.send, "send")
	add(d != nil && !sendable, k.handled, "done")
	add(sendable && d.Comments(), k.edit, "edit")
	add(last.cursor == v.ref, k.undo, "undo "+subject(last.refs...))
	add(again.approved, k.repeat, "repeat")
	add(d != nil && slices.ContainsFunc(d.Card.Similar, func(s card.SimilarIssue) bool { return s.Relevance == card.Duplicate }), k.duplicate, "duplicate")
	add(true, k.read, "read")
	add(v.report.foldsInSight() != nil, k.unfold, "unfold")
	add(true, k.labels, "labels")
	add(true, k.comment, "comment")
	add(!v.row.Closed(), k.close, "close")
	add(true, k.nextPane, "panes")
	add(true, k.enter, "triage")
	add(true, k.handled, "done")
	add(true, k.more, "more")
	add(true, k.filter, "filter")
	add(true, k.snooze, "snooze")
	add(true, k.quit, "quit")
	return hints
}
