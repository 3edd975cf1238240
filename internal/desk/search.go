package desk

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/search"
	"github.com/docket/docket/triage/thread"
)

// Hit is an issue that a search found, with the matching line. Any secret in that line is masked.
type Hit struct {
	queue.Row
	search.Snippet

	tier, rank int // of its kind of match, and its place among those
}

// Search is Desk.Search over some desks. Scores from different indexes cannot be
// compared, so the repositories take turns within each kind of match.
func Search(ctx context.Context, desks []*Desk, text string, limit int) ([]Hit, []Failure) {
	hits, failed := Gather(ctx, desks, func(ctx context.Context, d *Desk) ([]Hit, error) { return d.Search(ctx, text, limit) })
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(a.tier-b.tier, a.rank-b.rank, b.UpdatedAt.Compare(a.UpdatedAt))
	})
	if limit > 0 {
		hits = hits[:min(limit, len(hits))]
	}
	return hits, failed
}

// Search returns up to limit open and closed issues that match words and filter
// terms, best first; 0 means all. With no words, the most recently active come
// first. It reads only local data, and the first call waits for the index to be built.
func (d *Desk) Search(ctx context.Context, text string, limit int) ([]Hit, error) {
	parsed, query, err := parseSearch(text)
	if err != nil {
		return nil, err
	}
	l, err := d.newLister(ctx)
	if err != nil {
		return nil, err
	}
	l.readsClosed = parsed.ReadsThreads
	var s searcher
	err = d.withSearchIndex(ctx, func(index search.Index) error {
		s = searcher{lister: l, filter: parsed.Filter, limit: limit}
		return s.find(ctx, index, query)
	})
	if err != nil {
		return nil, err
	}
	return s.hits, s.addSnippets(ctx, query)
}

func parseSearch(text string) (queue.Search, search.Query, error) {
	parsed, filterErr := queue.ParseSearch(text)
	query, err := search.Parse(parsed.Terms)
	return parsed, query, cmp.Or(filterErr, err)
}

// Unread counts the issues whose comments a search cannot see, since a sync leaves old threads until they are needed.
func (d *Desk) Unread(ctx context.Context) (int, error) { return d.mirror.Unread(ctx) }

// FetchMatches fetches those of the unread threads in which GitHub finds a search's words.
func (d *Desk) FetchMatches(ctx context.Context, text string) error {
	_, query, err := parseSearch(text)
	if err != nil {
		return err
	}
	return d.source.FetchMatches(ctx, query.Words())
}

func (d *Desk) withSearchIndex(ctx context.Context, use func(search.Index) error) error {
	const phase = "indexing for search"
	shown := false
	err := search.With(ctx, filepath.Join(d.cache, "history"), d.mirror, func(done int) {
		shown = true
		d.status.progress(phase, done, 0)
	}, use)
	if shown {
		d.status.finish(phase)
	}
	return err
}

// searcher is one search under way.
type searcher struct {
	lister
	filter   queue.Filter
	limit    int
	excluded []int // in order
	hits     []Hit
}

func (s *searcher) find(ctx context.Context, index search.Index, query search.Query) (err error) {
	s.excluded, err = index.Excluded(ctx, query)
	if err != nil {
		return err
	}
	if query.HasWords() {
		tier := 0
		return index.Find(ctx, query, func(numbers []int) (bool, error) {
			before := len(s.hits)
			err := s.take(ctx, numbers)
			for i := range s.hits[before:] {
				s.hits[before+i].tier, s.hits[before+i].rank = tier, i
			}
			tier++
			return s.isFull(), err
		})
	}
	numbers, err := s.desk.mirror.Numbers(ctx)
	if err != nil {
		return err
	}
	return s.take(ctx, numbers)
}

func (s *searcher) isFull() bool { return s.limit > 0 && len(s.hits) >= s.limit }

// take adds those of the issues that pass the filter. It reads them in growing
// batches, since the first usually fills the result.
func (s *searcher) take(ctx context.Context, numbers []int) error {
	numbers = slices.DeleteFunc(slices.Clone(numbers), func(number int) bool {
		_, excluded := slices.BinarySearch(s.excluded, number)
		return excluded
	})
	for size := max(s.limit-len(s.hits), 8); len(numbers) > 0 && !s.isFull(); size *= 2 {
		batch := numbers[:min(size, len(numbers))]
		numbers = numbers[len(batch):]
		rows, err := s.candidates(ctx, batch)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if !s.isFull() && s.filter.Matches(&row) {
				s.hits = append(s.hits, Hit{Row: row})
			}
		}
	}
	return nil
}

// candidates returns the rows that may pass the filter, with all that it needs to tell.
func (s *searcher) candidates(ctx context.Context, numbers []int) ([]queue.Row, error) {
	summaries, err := s.desk.mirror.SomeSummaries(ctx, numbers)
	if err != nil {
		return nil, err
	}
	rows, err := s.rows(ctx, summaries, func(row *queue.Row, _ bool) bool { return s.filter.MayMatch(row) })
	if err != nil || !s.filter.NeedsAssessment() {
		return rows, err
	}
	return s.desk.Assess(ctx, rows)
}

func (s *searcher) addSnippets(ctx context.Context, query search.Query) error {
	numbers, position := make([]int, len(s.hits)), map[int]int{}
	for i, hit := range s.hits {
		numbers[i], position[hit.Number] = hit.Number, i
	}
	mask := s.setup.redactor().WithContext(ctx).Text
	err := eachMirrored(ctx, s.desk.mirror, numbers, func(t thread.Thread) { s.hits[position[t.Number]].Snippet = query.Snippet(t, mask) })
	return cmp.Or(err, ctx.Err())
}
