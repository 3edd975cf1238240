package desk

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/turn"
)

// Queues returns the built-in queues with the user's own before "All".
func (d *Desk) Queues() []queue.Queue {
	queues := queue.Builtin()
	return slices.Insert(queues, len(queues)-1, d.opts.Config.Queues...)
}

// Rows returns up to limit open issues, most recently active first, and then
// the closed ones that are in the Inbox. A limit of 0 means all. It reads only
// local data. A row has its Assessment once Assess has seen it.
func (d *Desk) Rows(ctx context.Context, limit int) ([]queue.Row, error) {
	l, err := d.newLister(ctx)
	if err != nil {
		return nil, err
	}
	summaries, err := d.mirror.Summaries(ctx, limit, l.closedSince())
	if err != nil {
		return nil, err
	}
	changed, err := d.mirror.SomeSummaries(ctx, l.changedLocally(summaries))
	if err != nil {
		return nil, err
	}
	return l.rows(ctx, append(summaries, changed...), func(_ *queue.Row, listed bool) bool { return listed })
}

// changedLocally returns the other issues with an approval on an offline source, which may have reopened them.
func (l lister) changedLocally(except []mirror.Summary) []int {
	notes := maps.Clone(l.notes)
	maps.DeleteFunc(notes, func(_ int, note store.Note) bool { return note.Local.At.IsZero() })
	for i := range except {
		delete(notes, except[i].Number)
	}
	return slices.Sorted(maps.Keys(notes))
}

// lister makes rows, with what the user has saved about each issue.
type lister struct {
	desk   *Desk
	setup  *setup
	placer queue.Placer
	// readsClosed has it read the threads of issues that were closed long ago, which few callers need.
	readsClosed bool

	notes    map[int]store.Note
	drafts   map[int]queue.DraftState
	findings map[int]card.Finding
}

func (d *Desk) newLister(ctx context.Context) (lister, error) {
	s := d.current()
	l := lister{
		desk: d, setup: s, placer: queue.Placer{Reader: s.turnReader(), Repo: s.repo.String(), Now: time.Now()},
		drafts: map[int]queue.DraftState{}, findings: map[int]card.Finding{},
	}
	var clockErr error
	if d.source.Info().Local {
		l.placer.Now, clockErr = d.mirror.LatestActivity(ctx)
	}
	notes, notesErr := d.store.Notes(ctx)
	listed, listedErr := d.store.ListedDrafts(ctx)
	unsent, unsentErr := d.store.Unsent(ctx)
	l.notes = notes
	for _, draft := range listed {
		l.findings[draft.Number] = draft.Finding
		if draft.Edited != store.Nobody || draft.Finding.Kind == "" { // an untouched proposal has the Sweep queue
			l.drafts[draft.Number] = draftStates[draft.Edited]
		}
	}
	for _, approval := range unsent {
		l.drafts[approval.Number()] = queue.Unsent
	}
	return l, cmp.Or(clockErr, notesErr, listedErr, unsentErr)
}

func (l lister) closedSince() time.Time { return l.placer.Now.Add(-queue.ClosedWindow) }

// rows returns those that keep accepts. It is told whether a queue holds the row.
func (l lister) rows(ctx context.Context, summaries []mirror.Summary, keep func(row *queue.Row, listed bool) bool) ([]queue.Row, error) {
	d, now := l.desk, time.Now()
	standings, err := l.standings(ctx, summaries)
	if err != nil {
		return nil, err
	}
	rows := make([]queue.Row, 0, len(summaries))
	for i, summary := range summaries {
		note := l.notes[summary.Number]
		issue := queue.Issue{Issue: summary.Issue, Standing: standings[i], Mark: note.Handled}
		if !note.Local.At.IsZero() { // the mirror lacks what was approved on an offline source
			t, _, err := d.source.Held(ctx, summary.Number)
			if err != nil {
				return nil, err
			}
			issue.Issue, issue.Standing = t.Issue, l.placer.Standing(t)
		}
		if note.Snooze.Holds(issue.UpdatedAt, now) {
			issue.Snoozed, issue.Until = true, note.Snooze.Until
		}
		row, listed := l.placer.Row(issue)
		row.Draft, row.Sweep = l.drafts[row.Number], l.findings[row.Number]
		row.Assessment, row.Unread = d.assessed(l.setup, row), !summary.Whole
		rows = append(rows, row)
		last := len(rows) - 1
		if !keep(&rows[last], listed) {
			rows = rows[:last]
		}
	}
	return rows, nil
}

func (s *setup) turnReader() turn.Reader {
	return turn.Reader{Pack: s.pack, Trust: s.trust, Teams: s.facts.Teams}
}
