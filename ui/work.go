package ui

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
)

// resultMsg is the second half of a command: what to do, back in Update, with
// what the first half found. It keeps each request next to its outcome.
type resultMsg func() tea.Cmd

// catching runs work, and turns a panic into a result that raises it again in
// Update, where the console can end in good order.
func catching(work func() resultMsg) (result resultMsg) {
	defer func() {
		if cause := recover(); cause != nil {
			report := fmt.Sprintf("%v\n\n%s", cause, debug.Stack())
			result = func() tea.Cmd { panic(report) }
		}
	}()
	return work()
}

// compute runs work outside Update, and then inside it.
func compute[T any](work func() T, then func(T) tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		return catching(func() resultMsg {
			value := work()
			return func() tea.Cmd { return then(value) }
		})
	}
}

// after runs then in Update, once some time has passed.
func after(delay time.Duration, then func() tea.Cmd) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return resultMsg(then) })
}

// workers are the goroutines that use the desk. The console waits for them
// before it returns, which Bubble Tea does not do for its commands.
type workers struct {
	ctx    context.Context
	cancel context.CancelFunc
	group  sync.WaitGroup
}

func newWorkers(ctx context.Context) *workers {
	w := &workers{}
	w.ctx, w.cancel = context.WithCancel(ctx)
	return w
}

func (w *workers) stop() {
	w.cancel()
	w.group.Wait()
}

// call is compute for work on the desk. The work starts at once, so that
// quitting cannot lose it.
func call[T any](w *workers, work func(context.Context) (T, error), then func(T, error) tea.Cmd) tea.Cmd {
	outcome := make(chan resultMsg, 1)
	w.group.Go(func() {
		outcome <- catching(func() resultMsg {
			value, err := work(w.ctx)
			return func() tea.Cmd { return then(value, err) }
		})
	})
	return func() tea.Msg { return <-outcome }
}

// do is call for work with no value.
func (w *workers) do(work func(context.Context) error, then func(error) tea.Cmd) tea.Cmd {
	return call(w, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) },
		func(_ struct{}, err error) tea.Cmd { return then(err) })
}

// saver writes drafts in the order in which they were changed. Whatever reads
// a draft from the desk flushes it first.
type saver struct {
	desk    *desk.Desk
	writing sync.Mutex

	mu      sync.Mutex
	pending map[int]*desk.Draft
}

func (s *saver) put(draft desk.Draft) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[draft.Card.Number] = &draft
}

// flush saves what is pending, even if ctx has ended. What fails stays pending.
func (s *saver) flush(ctx context.Context) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	for draft := s.next(nil); draft != nil; draft = s.next(draft) {
		if err := s.desk.Drafts.Save(ctx, *draft); err != nil {
			return err
		}
	}
	return nil
}

// next crosses off a saved draft, unless it has changed again, and returns any other.
func (s *saver) next(saved *desk.Draft) *desk.Draft {
	s.mu.Lock()
	defer s.mu.Unlock()
	if saved != nil && s.pending[saved.Card.Number] == saved {
		delete(s.pending, saved.Card.Number)
	}
	for _, draft := range s.pending {
		return draft
	}
	return nil
}
