package ui

import (
	"cmp"
	"context"
	"errors"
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
	home     thread.Repo // where a bare number is looked for
	search   *search     // set while a filter is being typed
	assessor assessor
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

// newQueueModel reads the first rows, and puts the cursor on an issue if its number is not 0.
func newQueueModel(b *backend, keys *keymap, home *desk.Desk, number int) (queueModel, error) {
	q := queueModel{list: newList(home.Queues()), backend: b, keys: keys, home: home.Repo(), revision: home.Status().Revision, opened: time.Now()}
	q.assessor = assessor{known: map[thread.Ref]queue.Assessment{}, tried: map[thread.Ref]bool{}}
	for _, each := range q.queues {
		filter, err := queue.ParseFilter(each.Filter)
		if err != nil {
			return q, fmt.Errorf("the queue %q in your config file: %w", each.Name, err)
		}
		q.filters = append(q.filters, filter)
	}
	rows, err := readRows(b.ctx, b, firstRows)
	if err != nil {
		return q, err
	}
	q.take(newListing(rows, q.filters, q.order, len(rows) < firstRows/2))
	if number == 0 {
		return q, nil
	}
	found := find(b.ctx, b, thread.Ref{Repo: q.home, Number: number})
	if found.err == nil {
		q.goTo(found.row)
	}
	return q, found.err
}

func readRows(ctx context.Context, b *backend, limit int) ([]*row, error) {
	var all []*row
	for repo, d := range b.desks {
		rows, err := d.Rows(ctx, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, rowsOf(repo, rows)...)
	}
	return all, nil
}

func (q *queueModel) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case rowsMsg:
		switch {
		case msg.err != nil:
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
	case refreshMsg:
		return q.refresh()
	case refreshedMsg:
		q.refreshing, q.stale = false, true
		return emit(cmp.Or(failure(msg.err), say("Up to date.")))
	case orderMsg:
		q.setOrder(queue.Order(msg))
	case jumpMsg:
		return q.jump(thread.Ref(msg))
	case foundMsg:
		if q.jumping && msg.err == nil {
			q.goTo(msg.row)
		}
		q.jumping = false
		return emit(failure(msg.err))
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
	return nil
}

// load reads the rows again when the desk has changed, and has the rules assess them.
func (q *queueModel) load(revision int) tea.Cmd {
	assess := q.assessor.load(q.backend, &q.list)
	due := q.stale || q.revision != revision || !q.all.whole || (q.assessor.ahead && q.needsAssessments())
	q.settled = q.settled || (!due && !q.reading && q.hasSynced())
	if !due || q.reading || q.pinned {
		return assess
	}
	q.reading, q.stale, q.assessor.ahead, q.revision = true, false, false, revision
	b, filters, order, started := q.backend, q.filters, q.order, time.Now()
	return tea.Batch(assess, b.start(func(ctx context.Context) tea.Msg {
		rows, err := readRows(ctx, b, 0)
		return rowsMsg{newListing(rows, filters, order, true), order, time.Since(started), err}
	}))
}

// hasSynced reports whether the rows are from the end of a sync made since the console opened.
func (q *queueModel) hasSynced() bool {
	status := q.backend.desks[q.home].Status()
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
	desks := q.backend.desks
	return q.backend.start(func(ctx context.Context) tea.Msg {
		var problems error
		for _, d := range desks {
			err := d.Refresh(ctx)
			if err == nil {
				_, err = d.Outbox.Flush(ctx)
			}
			problems = errors.Join(problems, err)
		}
		return refreshedMsg{problems}
	})
}
