package desk

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// Queues returns the built-in queues with the user's own before "All".
func (d *Desk) Queues() []queue.Queue {
	queues := queue.Builtin()
	return slices.Insert(queues, len(queues)-1, d.opts.Config.Queues...)
}

// Rows returns up to limit open issues, most recently active first; 0 means
// all. It reads only local data. A row has its Assessment once Assess has seen it.
func (d *Desk) Rows(ctx context.Context, limit int) ([]queue.Row, error) {
	summaries, err := d.mirror.Summaries(ctx, limit)
	if err != nil {
		return nil, err
	}
	notes, drafts, err := d.marks(ctx)
	if err != nil {
		return nil, err
	}
	s := d.current()
	placer := queue.Placer{Pack: s.pack, Now: time.Now()}
	if placer.Latest, err = d.mirror.LatestActivity(ctx); err != nil {
		return nil, err
	}
	rows := make([]queue.Row, 0, len(summaries))
	for _, summary := range summaries {
		issue, err := d.describe(ctx, s, summary, notes[summary.Number])
		if err != nil {
			return nil, err
		}
		if !issue.Closed {
			row := placer.Row(issue)
			row.Draft, row.Assessment, row.Unread = drafts[row.Number], d.assessed(s, row), !summary.Whole
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// describe gathers what placing an issue takes. Only the few issues that
// docket has touched need their comments read.
func (d *Desk) describe(ctx context.Context, s *setup, summary mirror.Summary, note store.Note) (queue.Issue, error) {
	issue := queue.Issue{Issue: summary.Issue}
	roles := d.source.Roles()
	issue.Author = roles.Author(issue.Author)
	issue.MaintainerReplied = slices.ContainsFunc(summary.Commenters, func(a thread.Author) bool { return !a.Bot && roles.Author(a).Maintainer })
	if summary.Marked || note.Handled != nil || !note.Local.At.IsZero() {
		t, _, err := d.source.Held(ctx, summary.Number)
		if err != nil && !errors.Is(err, thread.ErrNotFound) { // a sync may have just removed it
			return issue, err
		}
		if err == nil {
			issue.Issue, issue.Talk = t.Issue, conversation.Read(t, s.pack, s.trust)
			issue.MarkedHandled = note.Handled != nil && (len(issue.Talk.Posts) == 0 || note.Handled.Digest == issue.Talk.Digest())
		}
	}
	if note.Snooze != nil && !issue.UpdatedAt.After(note.Snooze.Active) {
		issue.Snoozed, issue.Until = true, note.Snooze.Until
	}
	return issue, nil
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
