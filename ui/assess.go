package ui

import (
	"context"
	"iter"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// assessor has the rules work out the categories, scores and flags of rows, on demand.
type assessor struct {
	known map[thread.Ref]queue.Assessment // shown until the rows themselves have them
	tried map[thread.Ref]bool             // since the rows were last read
	busy  bool
	ahead bool // some are known that the rows lack
	left  int  // the rows that a filter or an order is still waiting for
}

// assessedMsg brings rows with what the rules make of them.
type assessedMsg []*row

const assessBatch = 100

// load covers the rows in sight, and the rest if the filter or the order needs them.
func (a *assessor) load(b *backend, l *list) tea.Cmd {
	if a.busy {
		return nil
	}
	var batch []queue.Row
	var repo thread.Repo
	gather := func(rows iter.Seq[*row]) (due int) {
		for r := range rows {
			if r.Assessment.Decision != "" || a.tried[r.ref()] {
				continue
			}
			due++
			if len(batch) == 0 || (len(batch) < assessBatch && r.repo == repo) {
				batch, repo, a.tried[r.ref()] = append(batch, r.Row), r.repo, true
			}
		}
		return due
	}
	inSight := gather(slices.Values(l.inSight()))
	a.left = 0
	if l.needsAssessments() {
		a.left = inSight + gather(l.candidates())
	}
	if len(batch) == 0 {
		return nil
	}
	a.busy = true
	return b.start(func(ctx context.Context) tea.Msg {
		rows, _ := b.workspace.Desk(repo).Assess(ctx, batch) // the draft pane reports the same error
		return assessedMsg(rowsOf(repo, rows))
	})
}

func (a *assessor) take(rows assessedMsg) {
	a.busy = false
	for _, r := range rows {
		if r.Assessment.Decision != "" {
			a.known[r.ref()], a.ahead = r.Assessment, true
		}
	}
}
