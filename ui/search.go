package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// firstHits is how many hits are asked for before the cursor comes near their end.
const firstHits = 25

// searcher looks for the filter's words in every issue, as they are typed.
type searcher struct {
	asked    query
	answered bool
	revision int // of the desk, when it was asked
	cancel   context.CancelFunc
}

// query is zero when there is nothing to look for.
type query struct {
	text  string
	only  thread.Repo
	limit int
}

// hits is what a search found, best first.
type hits struct {
	rows     []*row
	snippets map[thread.Ref]desk.Hit
	more     bool
}

type hitsMsg struct {
	query
	hits
	err error
}

// wanted is the search that the list should show.
func (s *searcher) wanted(l *list) query {
	switch {
	case !l.searches:
		return query{}
	case s.asked.text != l.filterText || s.asked.only != l.only:
		return query{l.filterText, l.only, firstHits}
	case s.answered && l.hits.more && l.top+l.page >= len(l.shown):
		return query{l.filterText, l.only, 4 * s.asked.limit}
	}
	return s.asked
}

// behind reports whether the hits on screen are those of other words.
func (s *searcher) behind(l *list) bool {
	return l.searches && (s.asked.text != l.filterText || l.hitsFor != l.filterText)
}

// load searches again when the words or the issues have changed. Only new words cut a search short.
func (s *searcher) load(b *backend, l *list, revision int) tea.Cmd {
	wanted := s.wanted(l)
	if wanted == s.asked && (!s.answered || s.revision == revision && l.hitsFor == wanted.text) {
		return nil
	}
	if s.cancel != nil {
		s.cancel()
	}
	*s = searcher{asked: wanted, revision: revision}
	if wanted.text == "" {
		return nil
	}
	ctx, cancel := context.WithCancel(b.ctx)
	s.cancel = cancel
	return b.start(func(context.Context) tea.Msg {
		found, err := findHits(ctx, b.workspace, wanted)
		if ctx.Err() != nil {
			return nil
		}
		return hitsMsg{wanted, found, err}
	})
}

func findHits(ctx context.Context, w *desk.Workspace, q query) (hits, error) {
	desks := w.Desks()
	if !q.only.IsZero() {
		desks = []*desk.Desk{w.Desk(q.only)}
	}
	repos := reposByName(desks)
	all, failed := desk.Search(ctx, desks, q.text, q.limit)
	found := hits{snippets: map[thread.Ref]desk.Hit{}, more: len(all) == q.limit}
	for _, hit := range all {
		r := &row{hit.Row, repos[hit.Repo]}
		r.FirstUnread, r.FirstCall = hit.Comment, hit.Comment // the issue opens at the match
		found.rows, found.snippets[r.ref()] = append(found.rows, r), hit
	}
	return found, w.Join(failed)
}

// takeHits shows a search's result, unless the words have changed since.
func (q *queueModel) takeHits(msg hitsMsg) tea.Msg {
	if msg.query != q.searcher.asked || msg.text != q.filterText {
		return nil
	}
	q.searcher.answered = true
	newWords := q.hitsFor != msg.text
	q.hits, q.hitsFor = msg.hits, msg.text
	if newWords && q.cursor >= q.own {
		q.setQueue(q.queue)
	} else {
		q.replace(q.all)
	}
	return failure(msg.err)
}

// addHits puts the hits after the queue's own rows.
func (l *list) addHits() {
	l.own = len(l.shown)
	for _, r := range l.hits.rows {
		if indexOf(l.shown[:l.own], r.ref()) < 0 {
			l.shown = append(l.shown, r)
		}
	}
}

// hit returns what a search found, for a row that is not the queue's own.
func (l *list) hit(r *row) (desk.Hit, bool) {
	return l.hits.snippets[r.ref()], slices.Contains(l.hits.rows, r)
}

// title names the queue, and says how many rows are its own if others follow.
func (l *list) title() string {
	name, others, more := paint.Line(l.queues[l.queue].Name), len(l.shown)-l.own, ""
	if l.hits.more {
		more = "+"
	}
	switch {
	case len(l.hits.rows) == 0 || others == 0:
		return name
	case l.own == 0:
		return fmt.Sprintf("Search: %d%s", others, more)
	}
	return fmt.Sprintf("%s: %d, search: %d%s", name, l.own, others, more)
}

// drawSnippet marks the matches in a hit's line, and keeps the first in sight.
func drawSnippet(t *paint.Theme, hit desk.Hit, width int) string {
	var line strings.Builder
	done := 0
	for _, match := range hit.Matches {
		before := paint.Line(hit.Text[done:match.Start])
		cut := paint.CutStart(before, width/3)
		if done == 0 && cut != before {
			_, words, _ := strings.Cut(cut, " ")
			before = "…" + words
		}
		line.WriteString(t.Muted.Render(before) + t.Title.Render(paint.Line(hit.Text[match.Start:match.End])))
		done = match.End
	}
	return paint.Cut(line.String()+t.Muted.Render(paint.Line(hit.Text[done:])), width)
}

// searchOriginals gives the picker of an original the issues that hold the typed words.
func (s selection) searchOriginals(ctx context.Context, text string) ([]choice, error) {
	found, err := s.desk.Search(ctx, text, firstHits)
	var choices []choice
	for _, hit := range found {
		if hit.Number != s.ref.Number || !s.alone() {
			choices = append(choices, s.original(hit.Number, hit.Title, hit.State, hit.Text))
		}
	}
	return choices, err
}
