package ui

import (
	"iter"
	"slices"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// row is an open issue of one of the repositories.
type row struct {
	queue.Row
	repo thread.Repo // zero for an only one
}

func (r *row) ref() thread.Ref { return thread.Ref{Repo: r.repo, Number: r.Number} }

// isIn reports whether the row is of a repository. Every row is of the zero one.
func (r *row) isIn(repo thread.Repo) bool { return repo.IsZero() || r.repo == repo }

func rowsOf(repo thread.Repo, rows []queue.Row) []*row {
	all := make([]*row, len(rows))
	for i, r := range rows {
		all[i] = &row{r, repo}
	}
	return all
}

// listing is the open issues in order, with the queues that each is in. It is
// made outside Update, and never changed.
type listing struct {
	rows    []*row
	members [][]bool // by queue, then by row
	own     [][]int  // by queue: its rows in its own order, where that applies
	whole   bool     // not just the first screenful
}

// queueRule is which rows a queue holds, and their order unless the user chose one.
type queueRule struct {
	queue.Filter
	order queue.Order
}

func newListing(rows []*row, queues []queueRule, order queue.Order, whole bool) listing {
	l := listing{rows: slices.Clone(rows), whole: whole}
	slices.SortFunc(l.rows, func(a, b *row) int { return order.Compare(&a.Row, &b.Row) })
	for _, rule := range queues {
		members := make([]bool, len(rows))
		var own []int
		for i, row := range l.rows {
			members[i] = rule.Matches(&row.Row)
			if members[i] && order == "" && rule.order != "" {
				own = append(own, i)
			}
		}
		slices.SortFunc(own, func(a, b int) int { return rule.order.Compare(&l.rows[a].Row, &l.rows[b].Row) })
		l.members, l.own = append(l.members, members), append(l.own, own)
	}
	return l
}

// list is which rows are shown, and where the cursor is.
type list struct {
	queues  []queue.Queue
	filters []queueRule // by queue
	all     listing

	queue      int
	order      queue.Order // empty for each queue's own
	filter     queue.Filter
	filterText string
	only       thread.Repo // the repository that the user chose, if any

	searches bool // the filter can also match issues that the queue lacks
	hits     hits
	hitsFor  string // the filter text that they answer

	shown  []*row
	own    int   // how many of those are the queue's; hits follow
	counts []int // by queue, after the filter
	cursor int
	top    int
	page   int // the rows that fit

	// extra is shown although it is not in the queue: the user jumped to it, or
	// it left while the cursor was on it. It goes when the cursor does.
	extra  thread.Ref
	marked map[thread.Ref]bool
	// done were just dealt with, and may leave from under the cursor.
	done []thread.Ref
}

func newList(queues []queue.Queue) list {
	return list{queues: queues, counts: make([]int, len(queues)), marked: map[thread.Ref]bool{}, page: 1}
}

// current returns the row under the cursor, or nil.
func (l *list) current() *row {
	if len(l.shown) == 0 {
		return nil
	}
	return l.shown[l.cursor]
}

// ref returns the issue under the cursor. It is zero in an empty list.
func (l *list) ref() thread.Ref {
	row := l.current()
	if row != nil {
		return row.ref()
	}
	return thread.Ref{}
}

// targets returns the selected issues in order, or else the one under the cursor.
func (l *list) targets() []thread.Ref {
	var refs []thread.Ref
	if len(l.marked) > 0 {
		for _, row := range l.all.rows {
			if l.marked[row.ref()] {
				refs = append(refs, row.ref())
			}
		}
	}
	if len(refs) == 0 && l.current() != nil {
		return []thread.Ref{l.ref()}
	}
	return refs
}

// following returns up to n of the issues below the cursor.
func (l *list) following(n int) []thread.Ref {
	var refs []thread.Ref
	for i := l.cursor + 1; i < len(l.shown) && len(refs) < n; i++ {
		refs = append(refs, l.shown[i].ref())
	}
	return refs
}

// replace takes in fresh rows. The cursor stays on its issue, at the same
// height, even if the issue has left the queue.
func (l *list) replace(all listing) {
	was, height := l.current(), l.cursor-l.top
	l.all = all
	l.applyFilter()
	switch {
	case was == nil || (slices.Contains(l.done, was.ref()) && indexOf(l.shown, was.ref()) < 0):
		l.cursor = min(l.cursor, max(len(l.shown)-1, 0))
	default:
		l.visit(was)
	}
	l.top = l.cursor - height
	l.scroll()
}

// visit puts the cursor on an issue, as an extra row if it is not in the queue.
func (l *list) visit(r *row) {
	l.dropExtra()
	i := indexOf(l.shown, r.ref())
	if i >= 0 {
		l.cursor = i
	} else {
		i := indexOf(l.all.rows, r.ref())
		if i >= 0 {
			r = l.all.rows[i]
		}
		l.cursor, l.extra = min(l.cursor, len(l.shown)), r.ref()
		l.shown = slices.Insert(l.shown, l.cursor, r)
	}
	l.scroll()
}

func (l *list) dropExtra() {
	if l.extra.Number == 0 {
		return
	}
	i := indexOf(l.shown, l.extra)
	l.shown, l.extra = slices.Delete(l.shown, i, i+1), thread.Ref{}
	if l.cursor > i || l.cursor == len(l.shown) {
		l.cursor = max(l.cursor-1, 0)
	}
}

// applyFilter works out the rows shown, and each queue's count, in one pass.
func (l *list) applyFilter() {
	l.shown, l.extra = l.shown[:0], thread.Ref{}
	clear(l.counts)
	own, kept := l.all.own[l.queue], make([]bool, len(l.all.rows))
	for i, row := range l.all.rows {
		if !row.isIn(l.only) || !l.filter.Keeps(&row.Row) {
			continue
		}
		for q, members := range l.all.members {
			if members[i] {
				l.counts[q]++
			}
		}
		kept[i] = true
		if own == nil && l.all.members[l.queue][i] {
			l.shown = append(l.shown, row)
		}
	}
	for _, i := range own {
		if kept[i] {
			l.shown = append(l.shown, l.all.rows[i])
		}
	}
	l.addHits()
}

func (l *list) move(by int) {
	l.cursor = max(min(l.cursor+by, len(l.shown)-1), 0)
	if l.ref() != l.extra {
		l.dropExtra()
	}
	l.scroll()
}

// advance moves to the nearest issue that is not done, looking down first.
func (l *list) advance(done []thread.Ref) {
	l.done = done
	clear(l.marked)
	for _, step := range []int{1, -1} {
		for i := l.cursor; i >= 0 && i < len(l.shown); i += step {
			if !slices.Contains(done, l.shown[i].ref()) {
				l.move(i - l.cursor)
				return
			}
		}
	}
}

func (l *list) setQueue(q int) {
	l.queue = (q + len(l.queues)) % len(l.queues)
	l.applyFilter()
	l.cursor, l.top = 0, 0
}

// openFirstQueue goes to the top of the first queue that has anything.
func (l *list) openFirstQueue() {
	l.setQueue(max(slices.IndexFunc(l.counts, func(n int) bool { return n > 0 }), 0))
}

// narrow shows one repository alone, or all. The selection goes, since it might no longer be seen.
func (l *list) narrow(repo thread.Repo) {
	l.only = repo
	clear(l.marked)
	l.setQueue(l.queue)
	if len(l.shown) == 0 {
		l.openFirstQueue()
	}
}

// tabs returns the queues worth going to: the first two, the last, this one, and
// those that have anything or cannot tell yet.
func (l *list) tabs() []int {
	var tabs []int
	for q, count := range l.counts {
		if count > 0 || q < 2 || q == l.queue || q == len(l.counts)-1 || l.isSweep(q) || l.filters[q].NeedsAssessment() {
			tabs = append(tabs, q)
		}
	}
	return tabs
}

func (l *list) setOrder(order queue.Order) {
	l.order, l.all = order, newListing(l.all.rows, l.filters, order, l.all.whole)
	l.setQueue(l.queue)
}

// reveal is visit for an issue that the user asked for: it changes to the first queue that has it.
func (l *list) reveal(r *row) {
	l.done = nil
	i := indexOf(l.all.rows, r.ref())
	if i >= 0 && !l.all.members[l.queue][i] {
		l.setQueue(slices.IndexFunc(l.all.members, func(members []bool) bool { return members[i] }))
	}
	l.visit(r)
}

// around returns the issue under the cursor, and then those that it may go to next.
func (l *list) around() []thread.Ref {
	var refs []thread.Ref
	for _, i := range []int{l.cursor, l.cursor + 1, l.cursor - 1} {
		if i >= 0 && i < len(l.shown) {
			refs = append(refs, l.shown[i].ref())
		}
	}
	return refs
}

func (l *list) inSight() []*row { return l.shown[l.top:min(l.top+l.page+1, len(l.shown))] }

func (l *list) needsAssessments() bool {
	return l.filter.NeedsAssessment() || l.order.NeedsAssessment() || l.filters[l.queue].NeedsAssessment()
}

// candidates yields the rows that could be in the queue, whatever the rules make of them.
func (l *list) candidates() iter.Seq[*row] {
	return func(yield func(*row) bool) {
		undecided := l.filters[l.queue].NeedsAssessment()
		for i, row := range l.all.rows {
			if (undecided || l.all.members[l.queue][i]) && row.isIn(l.only) && !yield(row) {
				return
			}
		}
	}
}

// setFilter narrows the list. A filter that is not yet valid changes nothing.
func (l *list) setFilter(text string) error {
	if text == "" {
		l.clearFilter()
		return nil
	}
	parsed, err := queue.ParseSearch(text)
	if err != nil {
		return err
	}
	l.filter, l.filterText, l.searches = parsed.InTitles(), text, parsed.BeyondQueues
	if !l.searches {
		l.hits, l.hitsFor = hits{}, ""
	}
	l.setQueue(l.queue)
	return nil
}

func (l *list) clearFilter() {
	was := l.ref()
	l.filter, l.filterText, l.searches = queue.Filter{}, "", false
	l.hits, l.hitsFor = hits{}, ""
	l.setQueue(l.queue)
	l.move(indexOf(l.shown, was))
}

func (l *list) toggleMark() {
	ref := l.ref()
	if l.marked[ref] {
		delete(l.marked, ref)
	} else if indexOf(l.all.rows, ref) >= 0 {
		l.marked[ref] = true
	}
	l.move(1)
}

// toggleAll selects every row that is shown or, if they all are selected, none.
// It leaves out what a search found beyond the queue, which the user may not have seen.
func (l *list) toggleAll() {
	before := len(l.marked)
	for _, r := range l.shown {
		_, isHit := l.hit(r)
		if r.ref() != l.extra && !isHit {
			l.marked[r.ref()] = true
		}
	}
	if len(l.marked) == before {
		clear(l.marked)
	}
}

// scroll keeps the cursor in view, with a row to spare where there is room.
func (l *list) scroll() {
	spare := min((l.page-1)/2, 1)
	l.top = min(max(l.top, l.cursor+spare+1-l.page), l.cursor-spare)
	l.top = max(min(l.top, len(l.shown)-l.page), 0)
}

func except(refs []thread.Ref, ref thread.Ref) []thread.Ref {
	return slices.DeleteFunc(slices.Clone(refs), func(r thread.Ref) bool { return r == ref })
}

func indexOf(rows []*row, ref thread.Ref) int {
	return slices.IndexFunc(rows, func(r *row) bool { return r.Number == ref.Number && r.repo == ref.Repo })
}
