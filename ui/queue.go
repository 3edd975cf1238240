package ui

import (
	"cmp"
	"context"
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// queueModel is the list of issues: reading its rows, filtering them and moving among them.
type queueModel struct {
	list
	backend  *backend
	keys     *keymap
	search   *search // set while a filter is being typed
	assessor assessor
	searcher searcher
	sweep    sweepState
	rowLines int // as last drawn

	revision   int  // of the desk, when the rows were last read
	stale      bool // the rows must be read again, whatever the revision
	reading    bool
	refreshing bool
	jumping    bool // to an issue that has to be read first

	opened time.Time
	// Until the first key, or the end of the first sync, the cursor keeps to the top of the first queue that has anything.
	settled bool
	pinned  bool // the user is writing, so nothing may move the cursor
}

type (
	// rowsMsg brings the rows, in an order that may no longer be the one wanted.
	rowsMsg struct {
		all   listing
		order queue.Order
		took  time.Duration
		err   error
	}
	restedMsg    struct{} // the rows may be read again
	refreshMsg   struct{}
	refreshedMsg struct{ err error }
	orderMsg     queue.Order
)

// firstRows is how many issues are read before the first frame.
const firstRows = 200

// newQueueModel reads the first rows.
func newQueueModel(b *backend, keys *keymap) (queueModel, error) {
	w := b.workspace
	q := queueModel{list: newList(w.Home().Queues()), backend: b, keys: keys, revision: w.Status().Revision, opened: time.Now()}
	q.assessor = assessor{known: map[thread.Ref]queue.Assessment{}, tried: map[thread.Ref]bool{}}
	for _, each := range q.queues {
		filter, err := queue.ParseFilter(each.Filter)
		if err != nil {
			return q, fmt.Errorf("the queue %q in your config file: %w", each.Name, err)
		}
		q.filters = append(q.filters, queueRule{filter, each.Order})
	}
	rows, err := w.Home().Rows(b.ctx, firstRows) // the other repositories are opened behind the first frame
	q.take(newListing(rowsOf(repoOf(w.Home()), rows), q.filters, q.order, len(rows) < firstRows/2 && w.Size() == 1))
	if w.Size() > 1 {
		return q, nil // reading them all will report any error
	}
	return q, err
}

// readRows returns those of the repositories that can be read, and why the others cannot.
func readRows(ctx context.Context, w *desk.Workspace) ([]*row, error) {
	rows, failed := w.Rows(ctx)
	repos := reposByName(w.OpenDesks())
	all := make([]*row, len(rows))
	for i, r := range rows {
		all[i] = &row{r, repos[r.Repo]}
	}
	return all, w.Join(failed)
}

func (q *queueModel) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case rowsMsg:
		switch {
		case msg.err != nil && len(msg.all.rows) == 0:
			q.all.whole = true // do not try again until something changes
		case msg.order != q.order:
			q.stale = true
		default:
			q.take(msg.all)
		}
		// Resting leaves most of a core to the sync that changes the rows.
		return tea.Batch(emit(failure(msg.err)), after(3*msg.took, restedMsg{}))
	case restedMsg:
		q.reading = false
	case assessedMsg:
		q.assessor.take(msg)
	case hitsMsg:
		return emit(q.takeHits(msg))
	case refreshMsg:
		return tea.Batch(q.refresh(), q.startSweep())
	case refreshedMsg:
		q.refreshing, q.stale = false, true
		return emit(cmp.Or(failure(msg.err), say("Up to date.")))
	case orderMsg:
		q.setOrder(queue.Order(msg))
	case narrowMsg:
		q.narrow(thread.Repo(msg))
	case jumpMsg:
		return q.jump(thread.Ref(msg))
	case foundMsg:
		return emit(q.arrive(msg))
	case amendedMsg:
		for _, ref := range msg.leftOut {
			delete(q.marked, ref) // so that its unchanged draft is not sent with the others
		}
	case approveMsg:
		q.advance(refsOf(msg))
	case setAsideMsg:
		q.advance(msg.refs)
	case putBackMsg:
		return q.jump(msg[0])
	case undoMsg:
		clear(q.marked)
		q.done = nil
		q.visit(&row{queue.Row{Number: msg[0].ref.Number, Title: msg[0].title}, msg[0].ref.Repo})
	case writtenMsg:
		q.stale = true
	}
	return q.updateSweep(msg)
}

// load reads the rows again when the desk has changed, and has the rules assess them.
func (q *queueModel) load(revision int) tea.Cmd {
	assess := tea.Batch(q.assessor.load(q.backend, &q.list), q.awaitSweep())
	due := q.stale || q.revision != revision || !q.all.whole || (q.assessor.ahead && q.needsAssessments())
	q.settled = q.settled || (!due && !q.reading && q.hasSynced())
	if !due || q.reading || q.pinned {
		return assess
	}
	q.reading, q.stale, q.assessor.ahead, q.revision = true, false, false, revision
	b, filters, order := q.backend, q.filters, q.order
	return tea.Batch(assess, b.start(func(ctx context.Context) tea.Msg {
		b.workspace.Desks() // opening them is no reason to rest afterwards
		started := time.Now()
		rows, err := readRows(ctx, b.workspace)
		return rowsMsg{newListing(rows, filters, order, true), order, time.Since(started), err}
	}))
}

// hasSynced reports whether the rows are from the end of a sync made since the console opened.
func (q *queueModel) hasSynced() bool {
	status := q.backend.workspace.Status()
	return status.Progress.Phase == "" && status.SyncedAt.After(q.opened) && status.Revision == q.revision
}

func (q *queueModel) take(all listing) {
	clear(q.assessor.tried)
	if q.pinned {
		q.done = nil
	}
	wasEmpty := len(q.all.rows) == 0
	q.replace(all)
	if !q.settled || wasEmpty {
		q.openFirstQueue()
	}
}

func (q *queueModel) refresh() tea.Cmd {
	if q.refreshing {
		return nil
	}
	q.refreshing = true
	w := q.backend.workspace
	return q.backend.start(func(ctx context.Context) tea.Msg {
		failed := w.Update(ctx, func(ctx context.Context, d *desk.Desk) error {
			err := d.Refresh(ctx)
			if err == nil {
				_, err = d.Outbox.Flush(ctx)
			}
			return err
		})
		return refreshedMsg{w.Join(failed)}
	})
}
