package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// section draws the rows that are in sight, and no others. In a column of their
// own they take two lines each, and above the issue one.
func (q *queueModel) section(s screen, items map[thread.Ref]*item, width int, ownColumn bool) section {
	q.rowLines = 1
	if ownColumn || q.searches {
		q.rowLines = 2
	}
	weight := 4
	if q.searches {
		weight = 20 // the user is choosing an issue, and not yet reading one
	}
	return section{want: len(q.shown) * q.rowLines, weight: weight, fill: func(height int) paint.Pane {
		q.page = max(height/q.rowLines, 1)
		q.scroll()
		pane := paint.Pane{
			Title: q.title(), Note: q.note(s.theme), Height: height, Flush: true,
			Top: q.top * q.rowLines, Total: len(q.shown) * q.rowLines,
		}
		digits, names := 0, 0
		for _, r := range q.inSight() {
			digits = max(digits, len(strconv.Itoa(r.Number)))
			names = max(names, paint.Width(q.repoLabel(r)))
		}
		s.width = width - 2
		for _, r := range q.inSight() {
			pane.Lines = append(pane.Lines, q.drawRow(s, r, cmp.Or(items[r.ref()], &item{}), digits, names)...)
		}
		return pane
	}}
}

func (q *queueModel) note(t *paint.Theme) string {
	position := fmt.Sprintf("%d/%d", q.cursor+1, len(q.shown))
	switch {
	case len(q.marked) > 0:
		return t.Accent.Render(fmt.Sprintf("%d selected", len(q.marked)))
	case q.order != "":
		return t.Muted.Render("by " + string(q.order) + " · " + position)
	}
	return t.Muted.Render(position)
}

// drawRow is an issue's title, then its labels and what is proposed, then how far it has got.
func (q *queueModel) drawRow(s screen, row *row, it *item, digits, names int) []string {
	current := row == q.current()
	t := s.theme.Row(current)
	gap, mark, style := t.Text.Render(" "), t.Text.Render(" "), t.Text
	if current {
		style = t.Strong
	}
	if q.marked[row.ref()] {
		mark = t.Title.Render("●")
	}
	before, below := "", t.Code.Render(q.repoLabel(row)) // the repository goes where there is room
	if names > 0 && q.rowLines == 1 {
		before = below + t.Text.Render(paint.Spaces(names+1-paint.Width(below)))
	}
	title := pointer(t, current) + before + t.Accent.Render(fmt.Sprintf("%*d", digits, row.Number)) + mark +
		style.Render(paint.Line(q.backend.desk(row.ref()).Pack().BareTitle(row.Title)))

	tone, state := q.rowState(s, row, it)
	comments := ""
	if row.Replies > 0 {
		comments = fmt.Sprintf("(%d)", row.Replies)
	}
	progress := joined(gap, tone.style(t).Render(state), t.Muted.Render(joined(" ", comments, q.rowAge(row)))) + gap
	if q.rowLines == 1 {
		room := max(s.width-paint.Width(progress)-min(paint.Width(title), s.width*6/10)-3, min(paint.Width(row.Why), s.width/2))
		return []string{t.Spread(title, gap+joined(gap, q.rowTags(t, row, it, room), progress), s.width)}
	}
	if hit, found := q.hit(row); found {
		line := t.Text.Render(paint.Spaces(digits+2)) + joined(gap, below, drawSnippet(t, hit, s.width-digits-4-paint.Width(below)))
		return []string{t.Spread(title, gap+tone.style(t).Render(state)+gap, s.width), t.Spread(line, "", s.width)}
	}
	room := s.width - digits - 3 - paint.Width(progress)
	if paint.Width(below) > 0 {
		below = paint.Cut(below, room-1) + gap
	}
	tags := below + q.rowTags(t, row, it, room-paint.Width(below))
	return []string{t.Spread(title, "", s.width), t.Spread(t.Text.Render(paint.Spaces(digits+2))+tags, progress, s.width)}
}

// rowTags are an issue's labels and what docket proposes for it. The labels give way first.
// In their place, an issue that waits for the user says why.
func (q *queueModel) rowTags(t *paint.Theme, row *row, it *item, width int) string {
	if row.Sweep.Kind != "" {
		return t.Warn.Render(paint.Cut(findingTag(row.Sweep), width))
	}
	if row.Why != "" {
		return t.Warn.Render(paint.Cut(paint.Line(row.Why), width))
	}
	a := cmp.Or(row.Assessment, q.assessor.known[row.ref()])
	if it.draft != nil {
		c := *it.shownCard()
		c.Draft = new(it.shown().Outgoing())
		a = queue.AssessmentOf(c, it.desk.Pack())
	}
	var tags []string
	add := func(when bool, style paint.Ink, text string) {
		if when {
			tags = append(tags, style.Render(paint.Line(text)))
		}
	}
	add(a.Secret, t.Bad, "secret")
	add(row.Severity == card.SeverityCritical, t.Bad, "critical")
	add(row.Severity == card.SeverityHigh, t.Warn, "severe")
	add(row.Regression, t.Warn, "regression")
	add(row.MuchWanted() && row.Place == queue.Triage, t.Warn, card.Count(row.Reactions, "reaction"))
	add(a.Duplicate != 0, t.Warn, "dup "+hash(a.Duplicate))
	add(a.Purpose != "" && a.Purpose != card.ToDuplicate && a.Purpose != card.ToSecret, t.Warn, purposeName(a.Purpose))
	add(a.Scored && q.order == queue.ByScore, t.Muted, strconv.Itoa(a.Score))
	add(a.Changes != "", t.Good, a.Changes)
	gap := t.Text.Render(" ")
	proposal := paint.Cut(strings.Join(tags, gap), width)
	room := max(width-paint.Width(proposal)-1, width/3)
	if room < 5 || len(row.Labels) == 0 {
		return proposal
	}
	return paint.Cut(joined(gap, t.Keyword.Render(paint.Cut(paint.Line(strings.Join(row.Labels, ", ")), room)), proposal), width)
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
		it.sent && row.Draft == queue.NoDraft && row.Why == "":
		return good, "✓ sent"
	case row.Draft == queue.Unsent:
		return warn, "outbox"
	case row.Draft == queue.Edited, row.Draft == queue.Proposed:
		return plain, string(row.Draft)
	case row.Draft == queue.Drafted:
		return plain, "draft"
	case row.Why == "" && row.Closed():
		return quiet, "closed"
	case row.Why == "" && row.Place != queue.Handled && !q.isSweep(q.queue) && q.queues[q.queue].Filter != "is:"+string(row.Place):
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
	case row.Place == queue.Waiting || row.Why != "":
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
	if !l.only.IsZero() {
		status = q.backend.workspace.Desk(l.only).Status()
	}
	none := !l.searches && !slices.ContainsFunc(l.all.rows, func(r *row) bool { return r.isIn(l.only) })
	switch {
	case none && !l.all.whole:
		heading, hints = "Looking…", nil
	case none && status.Problem != "":
		style, heading, advice = t.Bad, "The issues could not be fetched", status.Problem
		hints = []hint{{s.keys.refresh, "try again"}, {s.keys.quit, "quit"}}
	case none && !status.Local && status.SyncedAt.IsZero():
		heading, advice, hints = "Fetching the open issues of "+paint.Line(status.Name), "The first ones show as soon as they arrive.", nil
	case none:
		heading, hints = "No open issues", []hint{{s.keys.jump, "go to a closed one"}, {s.keys.refresh, "refresh"}}
	case !l.all.whole || q.assessor.left > 0 || q.searcher.behind(l):
		heading, hints = "Looking…", nil
	case l.searches:
		heading, hints = "No issue matches, open or closed", []hint{{s.keys.back, "clear the search"}}
		if _, err := queue.ParseFilter(l.filterText); err != nil { // a word may have been meant as a filter
			advice = err.Error()
		}
	case l.isSweep(l.queue) && (q.sweep != swept || q.stale || q.reading) && l.filterText == "":
		heading, advice, hints = "Sweeping…", "docket is looking for issues that are fixed, repeated or unanswered.", nil
	case l.filterText != "":
		heading, hints = heading+" matches", []hint{{s.keys.back, "clear the filter"}}
		if everywhere > 0 {
			advice = fmt.Sprintf("Other queues have %d.", everywhere)
		}
	case l.isSweep(l.queue):
		style, heading, advice = t.Good, "✓ Nothing to sweep", "No open issue shows evidence of being fixed, repeated or unanswered."
	case l.queues[l.queue].Filter == "is:inbox":
		style, heading, advice = t.Good, "✓ Nothing waits for you", "Replies, mentions and escalations come here."
	case l.queues[l.queue].Filter == "is:triage":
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
