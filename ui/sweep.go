package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// sweepState is how far the console's sweep of the backlog has got.
type sweepState int

const (
	notSwept sweepState = iota
	sweepDue            // unless the user is only passing through the queue
	sweeping
	swept
)

// sweepDelay is how long the Sweep queue is open before a sweep starts.
const sweepDelay = 400 * time.Millisecond

type (
	sweepDueMsg struct{}
	dropMsg     []*sheetPart // proposals that the user took off a sheet
	sweptMsg    struct {
		warnings []string
		err      error
	}
)

func (l *list) isSweep(queue int) bool { return l.queues[queue].Filter == "is:sweep" }

// awaitSweep starts the wait for a sweep, the first time that its queue is open.
func (q *queueModel) awaitSweep() tea.Cmd {
	if q.sweep != notSwept || !q.isSweep(q.queue) {
		return nil
	}
	q.sweep = sweepDue
	return after(sweepDelay, sweepDueMsg{})
}

func (q *queueModel) updateSweep(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case sweepDueMsg:
		if q.sweep == sweepDue {
			q.sweep = notSwept
			return q.startSweep()
		}
	case sweptMsg:
		q.sweep, q.stale = swept, true
		if len(msg.warnings) > 0 && msg.err == nil {
			return emit(noticeMsg{tone: warn, text: strings.Join(msg.warnings, " ")})
		}
		return emit(failure(msg.err))
	case dropMsg:
		q.advance(slices.Concat(q.done, refsOf(msg)))
		return q.backend.start(discardAll(q.backend, refsOf(msg)))
	case discardMsg:
		d := msg.item.draft
		if q.isSweep(q.queue) && d != nil && d.Finding.Kind != "" {
			q.advance([]thread.Ref{msg.item.ref})
		}
	}
	return nil
}

// startSweep sweeps every repository, if the Sweep queue is open.
func (q *queueModel) startSweep() tea.Cmd {
	if q.sweep == sweeping || !q.isSweep(q.queue) {
		return nil
	}
	q.sweep = sweeping
	b := q.backend
	return b.start(func(ctx context.Context) tea.Msg {
		if err := b.flush(ctx); err != nil {
			return sweptMsg{err: err}
		}
		result, failed := b.workspace.Sweep(ctx)
		return sweptMsg{result.Warnings, b.workspace.Join(failed)}
	})
}

// findingTag is a sweep's proposal in a word or two.
func findingTag(f card.Finding) string {
	if f.Original != 0 {
		return "duplicate of " + hash(f.Original)
	}
	return string(f.Kind)
}

// showEvidence opens what a sweep's proposal rests on, from the main screen.
func (s selection) showEvidence() *pager {
	p := evidencePager(s.backend, s.ref, s.draft.Finding)
	p.actions = []action{
		{hint{s.keys.send, "review"}, func(tea.KeyMsg) tea.Msg { return s.review() }},
		{hint{s.keys.discard, "drop"}, func(tea.KeyMsg) tea.Msg { return discardMsg{s.item} }},
	}
	return p
}

// evidencePager shows a duplicate beside its original, and any other issue at its last comment.
func evidencePager(b *backend, ref thread.Ref, f card.Finding) *pager {
	return &pager{load: func(ctx context.Context) (layout, error) {
		issue, issueErr := b.desk(ref).Thread(ctx, ref.Number)
		original, originalErr := b.desk(ref).Thread(ctx, cmp.Or(f.Original, ref.Number))
		return func(t *paint.Theme, width int) []column {
			if f.Original != 0 {
				return sideBySide(t, width, &issue, &original)
			}
			col := threadColumn(canvas{t, width - paint.Margin}, &issue)
			for i, p := range col.passages {
				if p.comment > 0 {
					col.start = i
				}
			}
			return []column{col}
		}, errors.Join(issueErr, originalErr)
	}}
}

func discardAll(b *backend, refs []thread.Ref) workMsg {
	return func(ctx context.Context) tea.Msg {
		ctx = context.WithoutCancel(ctx)
		err := b.flush(ctx)
		for _, ref := range refs {
			err = errors.Join(err, b.desk(ref).Drafts.Discard(ctx, ref.Number))
		}
		return failure(err)
	}
}
