package ui

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

const rowLines = 2

// view draws the rows that are in sight, and no others.
func (q *queueModel) view(s screen, items map[thread.Ref]*item, focused bool) []string {
	t := s.theme
	pane := paint.Pane{Title: paint.Line(q.queues[q.queue].Name), Height: s.height - 2, Focused: focused, Flush: true}
	q.page = max(pane.Height/rowLines, 1)
	q.scroll()
	pane.Top, pane.Total = q.top*rowLines, len(q.shown)*rowLines

	position := fmt.Sprintf("%d/%d", q.cursor+1, len(q.shown))
	switch {
	case len(q.marked) > 0:
		pane.Note = t.Accent.Render(fmt.Sprintf("%d selected", len(q.marked)))
	case q.order != queue.ByActivity:
		pane.Note = t.Muted.Render("by " + string(q.order) + " · " + position)
	default:
		pane.Note = t.Muted.Render(position)
	}
	digits := 0
	for _, r := range q.inSight() {
		digits = max(digits, len(strconv.Itoa(r.Number)))
	}
	for _, r := range q.inSight() {
		pane.Lines = append(pane.Lines, q.drawRow(s, r, cmp.Or(items[r.ref()], &item{}), digits)...)
	}
	return t.Frame(s.width, pane)
}

// drawRow is an issue's title, and under it what the rules make of it and how far it has got.
func (q *queueModel) drawRow(s screen, row *row, it *item, digits int) []string {
	current, width := row == q.current(), s.width-2
	t := s.theme.Row(current)
	gap, title := t.Text.Render(" "), t.Text
	if current {
		title = t.Strong
	}
	first := pointer(t, current) + t.Accent.Render(fmt.Sprintf("%*d ", digits, row.Number)) + title.Render(paint.Line(row.Title))

	second := t.Text.Render(paint.Spaces(digits + 2))
	if q.marked[row.ref()] {
		second = t.Title.Render(fmt.Sprintf(" %*s ", digits, "●"))
	}
	right := t.Muted.Render(q.rowAge(row)) + gap
	if tone, state := q.rowState(s, row, it); state != "" {
		right = tone.style(t).Render(state) + gap + right
	}
	assessment := cmp.Or(row.Assessment, q.assessor.known[row.ref()])
	if it.draft != nil {
		assessment = queue.AssessmentOf(*it.shownCard(), it.desk.Pack())
	}
	return []string{t.Spread(first, "", width), t.Spread(second+drawAssessment(t, assessment), right, width)}
}

func drawAssessment(t *paint.Theme, g queue.Assessment) string {
	var secret, duplicate, score string
	if g.Secret {
		secret = t.Bad.Render("secret")
	}
	if g.Duplicate != 0 {
		duplicate = t.Warn.Render("dup " + hash(g.Duplicate))
	}
	if g.Scored {
		style := t.Muted
		switch g.Decision {
		case card.Brief:
			style = t.Good
		case card.Ask, card.Escalate:
			style = t.Warn
		}
		score = style.Render(strconv.Itoa(g.Score))
	}
	category := ""
	if g.Category != "" {
		category = t.Muted.Render(guess(g.Category, !g.Unsure))
	}
	return joined(t.Muted.Render(" · "), secret, duplicate, joined(t.Text.Render(" "), score, category))
}

func (q *queueModel) rowState(s screen, row *row, it *item) (tone, string) {
	switch {
	case it.sending():
		return plain, s.spinner + " sending"
	case it.running():
		return plain, s.spinner
	case it.refusal != "":
		return bad, "not sent"
	case it.sent && row.Draft == queue.Unsent, // the row is a moment behind
		it.sent && row.Draft == queue.NoDraft && row.Place != queue.Answered:
		return good, "✓ sent"
	case row.Draft == queue.Unsent:
		return warn, "outbox"
	case row.Draft == queue.Edited:
		return plain, "edited"
	case row.Draft == queue.Drafted:
		return plain, "draft"
	case row.Place != queue.Handled && q.queues[q.queue].Filter != "is:"+string(row.Place):
		return quiet, string(row.Place)
	}
	return quiet, ""
}

// rowAge is the time, or the count, that matters where the row is.
func (q *queueModel) rowAge(row *row) string {
	since := row.UpdatedAt
	switch {
	case q.order == queue.ByReactions:
		return "+" + strconv.Itoa(row.Reactions)
	case q.order == queue.ByAge:
		since = row.CreatedAt
	case row.Place == queue.Snoozed && !row.Until.IsZero():
		return "to " + row.Until.Local().Format("2 Jan")
	case row.Place == queue.Waiting:
		since = cmp.Or(row.Since, since)
	}
	if since.IsZero() {
		return ""
	}
	return age(time.Since(since))
}

// emptyState says why there are no rows, and what to do about it.
func (q *queueModel) emptyState(s screen, status desk.Status) []string {
	t, l := s.theme, &q.list
	style, heading, advice := t.Strong, "Nothing in "+paint.Line(l.queues[l.queue].Name), ""
	hints := []hint{{s.keys.nextQueue, "next queue"}, {s.keys.refresh, "refresh"}}
	everywhere := l.counts[len(l.counts)-1]
	switch none := len(l.all.rows) == 0; {
	case none && status.Problem != "":
		style, heading, advice = t.Bad, "The issues could not be fetched", status.Problem
		hints = []hint{{s.keys.refresh, "try again"}, {s.keys.quit, "quit"}}
	case none && !status.Local && status.SyncedAt.IsZero():
		heading, advice, hints = "Fetching the open issues of "+paint.Line(status.Name), "The first ones show as soon as they arrive.", nil
	case none:
		heading, hints = "No open issues", []hint{{s.keys.jump, "go to a closed one"}, {s.keys.refresh, "refresh"}}
	case !l.all.whole || q.assessor.left > 0:
		heading, hints = "Looking…", nil
	case l.filterText != "":
		heading, hints = heading+" matches", []hint{{s.keys.back, "clear the filter"}}
		if everywhere > 0 {
			advice = fmt.Sprintf("Other queues have %d.", everywhere)
		}
	case l.queue == 0:
		style, heading, advice = t.Good, "✓ Nothing to triage", "Every recent issue has been dealt with."
	}
	lines := make([]string, max(s.height-8, 0)/3)
	width := min(s.width-paint.Margin, 64)
	for _, part := range []string{style.Render(heading), t.Muted.Render(paint.Line(advice)), "", hintLine(t, hints, width)} {
		for _, line := range paint.Wrap(part, width, "") {
			lines = append(lines, paint.Spaces((s.width-paint.Margin-paint.Width(line))/2)+line)
		}
	}
	return t.Frame(s.width, paint.Pane{Lines: lines, Height: s.height - 2})
}
