package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// search is the filter while it is being typed.
type search struct {
	field   field
	problem error
}

// jumpMsg asks for the cursor to go to an issue, whether or not a queue has it.
type jumpMsg thread.Ref

// foundMsg brings an issue that is not among the rows.
type foundMsg struct {
	row *row
	err error
}

// press takes a key that changes the queue, the filter or the order, or goes to an issue.
func (q *queueModel) press(msg tea.KeyMsg) tea.Msg {
	k := q.keys
	switch {
	case q.search != nil:
		return q.pressInSearch(msg)
	case msg.Paste || startsRef(msg):
		return q.pasteRef(string(msg.Runes))
	case key.Matches(msg, k.prevQueue):
		q.changeQueue(-1)
	case key.Matches(msg, k.nextQueue):
		q.changeQueue(1)
	case key.Matches(msg, k.filter):
		q.search = &search{field: newField(q.filterText)}
	case key.Matches(msg, k.sort):
		return pickOrder()
	case key.Matches(msg, k.repo):
		return q.pickRepo()
	case key.Matches(msg, k.jump):
		return askRef("")
	}
	return nil
}

// changeQueue goes to the next queue in the header, which leaves out empty ones.
func (q *queueModel) changeQueue(step int) {
	tabs := q.tabs()
	q.setQueue(tabs[(slices.Index(tabs, q.queue)+step+len(tabs))%len(tabs)])
}

// click moves to the row at a line of the pane.
func (q *queueModel) click(line int) {
	i := q.top + line/q.rowLines
	if line >= 0 && i < len(q.shown) {
		q.move(i - q.cursor)
	}
}

func pickOrder() *picker {
	notes := map[queue.Order]string{
		queue.ByActivity: "latest first", queue.ByPriority: "severe, regressions and much wanted first", queue.ByAge: "oldest first",
		queue.ByReply: "latest reply or mention first", queue.ByReactions: "most first", queue.ByScore: "most complete first",
	}
	p := &picker{title: "Sort by"}
	for _, order := range queue.Orders() {
		p.choices = append(p.choices, choice{name: string(order), note: notes[order], request: orderMsg(order)})
	}
	return p.start("")
}

func (q *queueModel) pressInSearch(msg tea.KeyMsg) tea.Msg {
	s := q.search
	switch {
	case key.Matches(msg, q.keys.back):
		q.search = nil
		q.clearFilter()
	case key.Matches(msg, q.keys.nextChoice):
		q.move(1)
	case key.Matches(msg, q.keys.prevChoice):
		q.move(-1)
	case key.Matches(msg, q.keys.enter) && s.problem != nil:
		return failure(s.problem)
	case key.Matches(msg, q.keys.enter):
		q.search = nil
		return q.widenSearch()
	case s.field.press(msg):
		s.problem = q.setFilter(strings.TrimSpace(s.field.value()))
	}
	return nil
}

// widenSearch looks beyond the queue for what it does not hold.
func (q *queueModel) widenSearch() tea.Msg {
	if q.own > 0 || q.cursor > 0 {
		return nil
	}
	if to, err := thread.ParseRef(q.filterText); err == nil {
		q.clearFilter()
		return jumpMsg(to)
	}
	everything := len(q.queues) - 1
	if q.counts[everything] > 0 && !q.searches {
		q.setQueue(everything)
	}
	return nil
}

// startsRef reports whether typed text begins an issue's number or is its URL.
func startsRef(msg tea.KeyMsg) bool {
	return len(msg.Runes) > 1 || (len(msg.Runes) == 1 && unicode.IsDigit(msg.Runes[0]))
}

// pasteRef goes to a pasted URL. A number may have more digits to come, so it waits for enter.
func (q *queueModel) pasteRef(text string) tea.Msg {
	to, err := thread.ParseRef(text)
	switch {
	case err != nil && len(text) > 80:
		return say("Only an issue's number or URL can be pasted here.")
	case err != nil:
		return failure(err)
	case strings.Contains(text, "/"):
		return jumpMsg(to)
	}
	return askRef(strings.TrimSpace(text))
}

func askRef(text string) *prompt {
	return &prompt{
		title: "Go to", verb: "go", placeholder: "a number or URL; closed issues too", field: newField(text),
		submit: func(text string) (tea.Msg, error) {
			to, err := thread.ParseRef(text)
			if err != nil {
				return nil, err
			}
			return jumpMsg(to), nil
		},
	}
}

func (q *queueModel) jump(to thread.Ref) tea.Cmd {
	to.Repo = cmp.Or(to.Repo, q.only)
	i := indexOf(q.all.rows, to)
	if i >= 0 {
		q.goTo(q.all.rows[i])
		return nil
	}
	q.jumping = true
	b := q.backend
	return b.start(func(ctx context.Context) tea.Msg { return find(ctx, b, to) })
}

func find(ctx context.Context, b *backend, ref thread.Ref) foundMsg {
	issue, err := b.workspace.Visit(ctx, ref)
	if err != nil {
		return foundMsg{err: err}
	}
	t, err := issue.Desk.Thread(ctx, ref.Number)
	found := queue.Row{Number: t.Number, Title: t.Title, State: t.State(), Author: t.Author.Login, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt}
	return foundMsg{&row{found, issue.Ref().Repo}, err}
}

// arrive ends a jump, unless the user has given up on it. It may have to ask which issue was meant.
func (q *queueModel) arrive(found foundMsg) tea.Msg {
	awaited := q.jumping
	q.jumping = false
	ambiguous, _ := errors.AsType[*desk.AmbiguousError](found.err)
	switch {
	case awaited && ambiguous != nil:
		return pickIssue(ambiguous)
	case awaited && found.err == nil:
		q.goTo(found.row)
	}
	return failure(found.err)
}

func (q *queueModel) goTo(r *row) {
	if !q.pinned {
		q.settled = true
		q.reveal(r)
	}
}
