package ui

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/prose"
)

// loader keeps track of what is being read. Nothing asks for data itself:
// after each message, load compares the screen with what it needs.
type loader struct {
	yielding bool // to a frame that is yet to be written
	// epoch grows each time the rows are read. What was read in an earlier one may be out of date.
	epoch int

	rowsRevision int
	rowsStale    bool
	readingRows  bool
	refreshing   bool
	jumping      bool

	threads, drafts lane
	glances         glances
}

// lane reads one issue at a time, and drops it when the cursor has left it behind.
type lane struct {
	number int
	cancel context.CancelFunc
}

// next returns the first item that is due, unless the lane is busy.
func (l *lane) next(wanted []*item, due func(*item) bool) *item {
	i := slices.IndexFunc(wanted, due)
	switch {
	case l.cancel == nil && i >= 0:
		return wanted[i]
	case l.cancel != nil && i == 0 && wanted[0].number != l.number:
		l.cancel()
	}
	return nil
}

func read[T any](w *workers, l *lane, number int, work func(context.Context) (T, error), then func(T, error)) tea.Cmd {
	ctx, cancel := context.WithCancel(w.ctx)
	l.number, l.cancel = number, cancel
	return call(w, func(context.Context) (T, error) { return work(ctx) }, func(value T, err error) tea.Cmd {
		if err == nil || ctx.Err() == nil {
			then(value, err)
		}
		cancel()
		l.cancel = nil
		return nil
	})
}

// maxItems bounds the memory that moving through a long queue takes.
const maxItems = 64

// yield holds back reading until the next frame is out, so that they do not compete for a core.
func (l *loader) yield() tea.Cmd {
	if l.yielding {
		return nil
	}
	l.yielding = true
	return after(time.Second/fps, func() tea.Cmd {
		l.yielding = false
		return nil
	})
}

func (m *model) load() tea.Cmd {
	var wanted []*item
	var cmds []tea.Cmd
	for i, number := range m.list.around() {
		if wanted = append(wanted, m.item(number)); i == 0 || !m.loader.yielding {
			cmds = append(cmds, m.renderItem(wanted[i]))
		}
	}
	if p, ok := m.dialog.(*pager); ok {
		cmds = append(cmds, p.prepare(canvas{m.theme, m.width}))
	}
	if len(m.items) > maxItems {
		m.shed(wanted)
	}
	if !m.loader.yielding {
		cmds = append(cmds, m.loadRows(), m.loadThread(wanted), m.loadDraft(wanted), m.loadGlances())
	}
	return tea.Batch(cmds...)
}

func (m *model) shed(wanted []*item) {
	maps.DeleteFunc(m.items, func(_ int, it *item) bool {
		if slices.Contains(wanted, it) {
			return false
		}
		it.thread, it.threadEpoch, it.report = nil, 0, text[*thread.Thread]{}
		return !it.worthKeeping()
	})
}

// loadRows reads the list again when the desk has changed. It rests between
// reads for as long as three take, and while the user writes.
func (m *model) loadRows() tea.Cmd {
	l := &m.loader
	due := l.rowsStale || l.rowsRevision != m.status.Revision || !m.list.all.whole ||
		(l.glances.unlisted && m.list.needsGlances())
	if !due || l.readingRows || m.editor != nil {
		return nil
	}
	l.readingRows, l.rowsStale, l.glances.unlisted, l.rowsRevision = true, false, false, m.status.Revision
	filters, order, started := m.list.filters, m.list.order, time.Now()
	return call(m.work, func(ctx context.Context) (listing, error) {
		rows, err := m.desk.Rows(ctx, 0)
		return newListing(rows, filters, order, true), err
	}, func(all listing, err error) tea.Cmd {
		switch {
		case err != nil:
			m.list.all.whole = true // do not try again until something changes
		case order != m.list.order:
			l.rowsStale = true
		default:
			m.takeRows(all)
		}
		return tea.Batch(m.fail(err), after(3*time.Since(started), func() tea.Cmd {
			l.readingRows = false
			return nil
		}))
	})
}

func (m *model) takeRows(all listing) {
	m.loader.epoch++
	if m.editor != nil {
		m.list.done = nil // nothing may move the cursor from under an edit
	}
	m.list.replace(all)
	if !m.touched {
		m.list.openFirstQueue()
	}
}

func (m *model) loadThread(wanted []*item) tea.Cmd {
	epoch := m.loader.epoch
	it := m.loader.threads.next(wanted, func(it *item) bool { return it.threadEpoch != epoch })
	if it == nil {
		return nil
	}
	old := it.thread
	return read(m.work, &m.loader.threads, it.number, func(ctx context.Context) (*thread.Thread, error) {
		t, err := m.desk.Thread(ctx, it.number)
		if err != nil || reflect.DeepEqual(old, &t) {
			return old, err // the same thread needs no new rendering
		}
		return &t, nil
	}, func(t *thread.Thread, err error) {
		it.thread, it.threadErr, it.threadEpoch = t, err, epoch
	})
}

func (m *model) loadDraft(wanted []*item) tea.Cmd {
	epoch := m.loader.epoch
	inUse := func(it *item) bool {
		return it.amending || (it.draft != nil && (it.running() || it.sending() || (m.editor != nil && it == wanted[0])))
	}
	it := m.loader.drafts.next(wanted, func(it *item) bool { return it.draftEpoch != epoch && !inUse(it) })
	if it == nil {
		return nil
	}
	version := it.version
	return read(m.work, &m.loader.drafts, it.number, func(ctx context.Context) (desk.Draft, error) {
		return m.savedDraft(ctx, it.number)
	}, func(draft desk.Draft, err error) {
		if it.version != version {
			return
		}
		if it.draftErr, it.draftEpoch = err, epoch; err == nil {
			it.draft = &draft
		}
	})
}

// savedDraft reads a draft from the desk, after any edit that is yet to be saved.
func (m *model) savedDraft(ctx context.Context, number int) (desk.Draft, error) {
	if err := m.saver.flush(ctx); err != nil {
		return desk.Draft{}, err
	}
	return m.desk.Drafts.Current(ctx, number)
}

// permalink matches a link to a file at a commit. Its address would fill the
// draft pane and only repeat its text; the approval sheet shows it.
var permalink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("\\[(`[^`\n]+`)\\]" + `\(https://[^\s()]+/blob/[0-9a-f]{40}/[^\s()]+\)`)
})

func (m *model) renderItem(it *item) tea.Cmd {
	var cmds []tea.Cmd
	if it.thread != nil {
		cmds = append(cmds, it.report.render(it.thread, m.canvasOf(issuePane), renderThread))
	}
	if draft := it.shown(); draft != nil && m.editor == nil {
		cmds = append(cmds, it.comment.render(draft.Proposal.Body, m.canvasOf(draftPane), func(c canvas, body string) []string {
			return prose.New(c.theme, c.width).Markdown(permalink().ReplaceAllString(body, "$1"))
		}))
	}
	return tea.Batch(cmds...)
}

// render draws source, unless the text already shows it. The old lines stay until the new are ready.
func (t *text[Source]) render(source Source, c canvas, draw func(canvas, Source) []string) tea.Cmd {
	if t.busy || (t.source == source && t.canvas == c) {
		return nil
	}
	t.busy = true
	return compute(func() []string { return draw(c, source) }, func(lines []string) tea.Cmd {
		t.lines, t.source, t.canvas, t.busy = lines, source, c, false
		return nil
	})
}

func (m *model) refresh() tea.Cmd {
	if m.loader.refreshing {
		return nil
	}
	m.loader.refreshing = true
	return m.work.do(func(ctx context.Context) error {
		if err := m.desk.Refresh(ctx); err != nil {
			return err
		}
		_, err := m.desk.Outbox.Flush(ctx)
		return err
	}, func(err error) tea.Cmd {
		m.loader.refreshing, m.loader.rowsStale = false, true
		if err != nil {
			return m.fail(err)
		}
		return m.say("Up to date.")
	})
}
