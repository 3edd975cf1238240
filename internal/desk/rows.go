package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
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
	s, now := d.current(), time.Now()
	placer := queue.Placer{Reader: s.turnReader(), Repo: s.name, Now: now}
	if d.source.Info().Local {
		var err error
		if placer.Now, err = d.mirror.LatestActivity(ctx); err != nil {
			return nil, err
		}
	}
	summaries, err := d.mirror.Summaries(ctx, limit, placer.Now.Add(-queue.ClosedWindow))
	if err != nil {
		return nil, err
	}
	standings, err := d.standings(ctx, placer, summaries)
	if err != nil {
		return nil, err
	}
	notes, drafts, err := d.marks(ctx)
	if err != nil {
		return nil, err
	}
	rows := make([]queue.Row, 0, len(summaries))
	for i, summary := range summaries {
		note := notes[summary.Number]
		issue := queue.Issue{Issue: summary.Issue, Standing: standings[i], Mark: note.Handled}
		if !note.Local.At.IsZero() { // the mirror lacks what was approved on an offline source
			t, _, err := d.source.Held(ctx, summary.Number)
			if err != nil {
				return nil, err
			}
			issue.Issue, issue.Standing = t.Issue, placer.Standing(t)
		}
		if note.Snooze.Holds(issue.UpdatedAt, now) {
			issue.Snoozed, issue.Until = true, note.Snooze.Until
		}
		if row, listed := placer.Row(issue); listed {
			row.Draft, row.Assessment, row.Unread = drafts[row.Number], d.assessed(s, row), !summary.Whole
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func (s *setup) turnReader() turn.Reader {
	return turn.Reader{Pack: s.pack, Trust: s.trust, Teams: s.facts.Teams}
}

// marks returns the notes and draft states, by issue.
func (d *Desk) marks(ctx context.Context) (map[int]store.Note, map[int]queue.DraftState, error) {
	notes, notesErr := d.store.Notes(ctx)
	listed, listedErr := d.store.ListedDrafts(ctx)
	unsent, unsentErr := d.store.Unsent(ctx)
	byNumber, states := make(map[int]store.Note, len(notes)), map[int]queue.DraftState{}
	for _, note := range notes {
		byNumber[note.Number] = note
	}
	for _, draft := range listed {
		if states[draft.Number] = queue.Drafted; draft.Edited != 0 {
			states[draft.Number] = queue.Edited
		}
	}
	for _, approval := range unsent {
		states[approval.Number()] = queue.Unsent
	}
	return byNumber, states, cmp.Or(notesErr, listedErr, unsentErr)
}
