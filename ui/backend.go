package ui

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// backend runs work on the desks outside Update. Unlike Bubble Tea with its
// commands, the console waits for that work before it returns.
type backend struct {
	workspace *desk.Workspace
	watched   int // how many of its desks; only Update uses it
	ctx       context.Context
	cancel    context.CancelFunc
	group     sync.WaitGroup

	saving  sync.Mutex // keeps saves in the order of the changes
	mu      sync.Mutex
	unsaved map[thread.Ref]*desk.Draft
}

func newBackend(ctx context.Context, w *desk.Workspace) *backend {
	b := &backend{workspace: w, unsaved: map[thread.Ref]*desk.Draft{}}
	b.ctx, b.cancel = context.WithCancel(ctx)
	return b
}

func (b *backend) desk(ref thread.Ref) *desk.Desk { return b.workspace.Desk(ref.Repo) }

func (b *backend) stop() {
	b.cancel()
	b.group.Wait()
}

// start begins work at once, so that quitting cannot lose it.
func (b *backend) start(work func(context.Context) tea.Msg) tea.Cmd {
	result := make(chan tea.Msg, 1)
	b.group.Go(func() { result <- compute(func() tea.Msg { return work(b.ctx) })() })
	return func() tea.Msg { return <-result }
}

// awaitProposals shows what coding agents propose, as they do.
func (b *backend) awaitProposals() tea.Cmd {
	return b.start(func(ctx context.Context) tea.Msg {
		b.workspace.AwaitProposals(ctx)
		return nil
	})
}

// watch starts the background work of each desk that has none yet.
func (b *backend) watch() tea.Cmd {
	var cmds []tea.Cmd
	desks := b.workspace.OpenDesks()
	for _, d := range desks[b.watched:] {
		cmds = append(cmds, b.start(func(ctx context.Context) tea.Msg {
			d.Watch(ctx)
			return nil
		}))
	}
	b.watched = len(desks)
	return tea.Batch(cmds...)
}

// put queues a draft for the next flush.
func (b *backend) put(ref thread.Ref, draft desk.Draft) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsaved[ref] = &draft
}

// flush saves the queued drafts, even if ctx has ended. One that fails stays queued.
func (b *backend) flush(ctx context.Context) error {
	b.saving.Lock()
	defer b.saving.Unlock()
	b.mu.Lock()
	drafts := maps.Clone(b.unsaved)
	b.mu.Unlock()
	for ref, draft := range drafts {
		if err := b.desk(ref).Drafts.Save(ctx, *draft); err != nil {
			return err
		}
		b.mu.Lock()
		if b.unsaved[ref] == draft {
			delete(b.unsaved, ref)
		}
		b.mu.Unlock()
	}
	return nil
}

// draft returns onScreen if it is set, and otherwise the desk's draft with every edit saved.
func (b *backend) draft(ctx context.Context, ref thread.Ref, onScreen *desk.Draft) (desk.Draft, error) {
	if onScreen != nil {
		return *onScreen, nil
	}
	if err := b.flush(ctx); err != nil {
		return desk.Draft{}, err
	}
	return b.desk(ref).Drafts.Current(ctx, ref.Number)
}

type (
	// workMsg asks for work on a desk. The message that it returns follows.
	workMsg func(context.Context) tea.Msg
	// commandMsg asks for a command that needs no desk.
	commandMsg tea.Cmd
)

// crashMsg carries a panic to Update, where the console can end in good order.
type crashMsg struct{ err error }

func crashed(cause any) crashMsg {
	return crashMsg{fmt.Errorf("docket has a bug; please report this: %v\n\n%s", cause, debug.Stack())}
}

// compute makes a command of work that needs no desk.
func compute(work func() tea.Msg) tea.Cmd {
	return func() (msg tea.Msg) {
		defer func() {
			if cause := recover(); cause != nil {
				msg = crashed(cause)
			}
		}()
		return work()
	}
}

// emit makes a command that only delivers a message.
func emit(msg tea.Msg) tea.Cmd {
	if msg == nil {
		return nil
	}
	return func() tea.Msg { return msg }
}

// after delivers a message once some time has passed.
func after(delay time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return msg })
}
