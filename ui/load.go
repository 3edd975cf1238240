package ui

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// fetcher reads for one issue at a time, and gives up on it once the cursor needs another.
type fetcher struct {
	ref    thread.Ref
	cancel context.CancelFunc // nil while it is idle
}

// next returns the first item that is due, unless the fetcher is busy.
func (f *fetcher) next(wanted []*item, due func(*item) bool) *item {
	i := slices.IndexFunc(wanted, due)
	switch {
	case f.cancel == nil && i >= 0:
		return wanted[i]
	case f.cancel != nil && i == 0 && wanted[0].ref != f.ref:
		f.cancel()
	}
	return nil
}

func (f *fetcher) start(b *backend, ref thread.Ref, read func(context.Context) tea.Msg) tea.Cmd {
	ctx, cancel := context.WithCancel(b.ctx)
	f.ref, f.cancel = ref, cancel
	return b.start(func(context.Context) tea.Msg { return read(ctx) })
}

func (f *fetcher) finish() {
	f.cancel()
	f.cancel = nil
}

// threadMsg brings an item's thread.
type threadMsg struct {
	item   *item
	epoch  int
	thread *thread.Thread
	err    error
	gaveUp bool
}

// draftMsg brings an item's draft, which is out of date if the item has a later version.
type draftMsg struct {
	item           *item
	epoch, version int
	draft          desk.Draft
	err            error
	gaveUp         bool
}

// maxItems bounds the memory that moving through a long queue takes.
const maxItems = 64

// load reads what the issues lack, the first one first, and lets go of others.
func (m *issueModel) load(refs []thread.Ref) tea.Cmd {
	wanted := make([]*item, len(refs))
	for i, ref := range refs {
		wanted[i] = m.item(ref)
	}
	if len(m.items) > maxItems {
		maps.DeleteFunc(m.items, func(_ thread.Ref, it *item) bool {
			if slices.Contains(wanted, it) {
				return false
			}
			it.thread, it.threadEpoch, it.report = nil, 0, text[*thread.Thread]{}
			return !it.worthKeeping()
		})
	}
	return tea.Batch(m.loadThread(wanted), m.loadDraft(wanted), m.awaitRest(wanted), m.loadElsewhere())
}

// restTime is how long the cursor stays on an issue before GitHub is asked for
// more about it, so that moving through a queue costs no requests.
const restTime = 700 * time.Millisecond

// cursorRestedMsg comes restTime after the cursor reached an issue, or the issue changed under it.
type cursorRestedMsg struct {
	item    *item
	updated int64
}

func (m *issueModel) awaitRest(wanted []*item) tea.Cmd {
	var now cursorRestedMsg
	if len(wanted) > 0 && wanted[0].thread != nil {
		now = cursorRestedMsg{wanted[0], wanted[0].thread.UpdatedAt.Unix()}
	}
	moved := now != m.resting
	m.resting = now
	if !moved || now.item == nil {
		return nil
	}
	return after(restTime, now)
}

// fetchContext has the desk fetch an issue's timeline and precedents. They show with the desk's next revision.
func (m *issueModel) fetchContext(rested cursorRestedMsg) tea.Cmd {
	if rested != m.resting {
		return nil
	}
	m.rested = rested
	return m.backend.start(func(ctx context.Context) tea.Msg {
		_ = rested.item.desk.FetchContext(ctx, rested.item.ref.Number) // the issue can be worked on without them
		return nil
	})
}

func (m *issueModel) loadThread(wanted []*item) tea.Cmd {
	it := m.threads.next(wanted, func(it *item) bool { return it.threadEpoch != m.epoch })
	if it == nil {
		return nil
	}
	msg := threadMsg{item: it, epoch: m.epoch, thread: it.thread}
	return m.threads.start(m.backend, it.ref, func(ctx context.Context) tea.Msg {
		t, err := it.desk.Thread(ctx, it.ref.Number)
		if err == nil && !reflect.DeepEqual(msg.thread, &t) { // the same thread needs no new rendering
			msg.thread = &t
		}
		msg.err, msg.gaveUp = err, err != nil && ctx.Err() != nil
		return msg
	})
}

func (m *issueModel) takeThread(msg threadMsg) {
	m.threads.finish()
	it := msg.item
	if !msg.gaveUp {
		it.thread, it.threadErr, it.threadEpoch = msg.thread, msg.err, msg.epoch
	}
}

func (m *issueModel) loadDraft(wanted []*item) tea.Cmd {
	it := m.drafts.next(wanted, func(it *item) bool {
		inUse := it.draft != nil && (it.running() || it.sending() || m.editing(it))
		return it.draftEpoch != m.epoch && !it.amending && !inUse
	})
	if it == nil {
		return nil
	}
	b, msg := m.backend, draftMsg{item: it, epoch: m.epoch, version: it.version}
	return m.drafts.start(b, it.ref, func(ctx context.Context) tea.Msg {
		msg.draft, msg.err = b.draft(ctx, it.ref, nil)
		msg.gaveUp = msg.err != nil && ctx.Err() != nil
		return msg
	})
}

func (m *issueModel) takeDraft(msg draftMsg) {
	m.drafts.finish()
	it := msg.item
	if msg.gaveUp || it.version != msg.version {
		return
	}
	it.draftErr, it.draftEpoch = msg.err, msg.epoch
	if msg.err == nil {
		it.draft = &msg.draft
		m.noCode = slices.Contains(msg.draft.Card.Warnings, desk.NoCodeWarning)
	}
}
