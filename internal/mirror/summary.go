package mirror

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Summary is an issue in a list. It has no Body.
type Summary struct {
	thread.Issue
	Commenters []thread.Author // distinct, in order of their first comment
	Whole      bool            // all of its comments are there
	Revision   int64           // of the last change to the thread
	Derived    Derived         // what was last stored for it, if anything
}

// Derived is what a caller has worked out from a thread, kept so that a list need not read the thread again.
type Derived struct {
	Key  int64 // stands for all that it was worked out from
	Data []byte
}

// DerivedKind is a table that holds a Derived for each issue.
type DerivedKind string

// The kinds. A Summary comes with its standing.
const (
	Standings   DerivedKind = "standings"
	Assessments DerivedKind = "assessments"
	IdleCards   DerivedKind = "idle_cards" // those that propose nothing, and so leave no draft
)

// Summaries returns the open issues, and then the closed ones that have comments and
// were active since a time. Each kind is most recently active first, and cut at limit unless that is 0.
func (m *Mirror) Summaries(ctx context.Context, limit int, closedSince time.Time) (all []Summary, err error) {
	const order = " ORDER BY updated_at DESC, number DESC LIMIT ?"
	err = m.view(ctx, func(t *txn) error {
		return cmp.Or(
			t.summaries(&all, "WHERE closed = 0"+order, cmp.Or(limit, -1)),
			t.summaries(&all, "WHERE closed = 1 AND updated_at >= ? AND replies > 0"+order, closedSince.UnixMicro(), cmp.Or(limit, -1)),
		)
	})
	return all, err
}

// SomeSummaries returns those of the issues that are held, in the order given.
func (m *Mirror) SomeSummaries(ctx context.Context, numbers []int) (all []Summary, err error) {
	err = m.view(ctx, func(t *txn) error {
		return t.summaries(&all, "JOIN (SELECT key AS position, value AS number FROM json_each(?)) USING (number) ORDER BY position", jsonList(numbers))
	})
	return all, err
}

// summaries appends those that the rest of a statement selects.
func (t *txn) summaries(all *[]Summary, rest string, args ...any) error {
	var (
		row                  issueRow
		commenters           string
		whole, revision, key int64
		data                 []byte
	)
	return t.each(row.fields(&commenters, &whole, &revision, &key, &data), func() bool {
		s := Summary{Issue: row.issue(), Whole: whole != 0, Revision: revision, Derived: Derived{key, data}}
		for _, packed := range split(commenters) {
			s.Commenters = append(s.Commenters, unpackAuthor(packed))
		}
		*all = append(*all, s)
		return true
	}, "SELECT "+issueColumns+", commenters, whole, revision, coalesce(key, 0), data FROM issues LEFT JOIN standings USING (number) "+rest, args...)
}

// Unread counts the issues that lack some of their comments.
func (m *Mirror) Unread(ctx context.Context) (n int, err error) {
	err = m.view(ctx, func(t *txn) error { return t.get([]any{&n}, "SELECT count(*) FROM issues WHERE NOT whole") })
	return n, err
}

// Numbers returns every issue's, most recently active first.
func (m *Mirror) Numbers(ctx context.Context) (numbers []int, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		numbers, err = t.numbers("SELECT number FROM issues ORDER BY updated_at DESC, number DESC")
		return err
	})
	return numbers, err
}

// SomeThreads streams those of the issues that are held, in order of number.
func (m *Mirror) SomeThreads(ctx context.Context, numbers []int) iter.Seq2[thread.Thread, error] {
	return stream(ctx, m, func(t *txn, yield func(thread.Thread) bool) error {
		return t.threads("number IN (SELECT value FROM json_each(?))", jsonList(numbers), func(th thread.Thread, _ bool) bool { return yield(th) })
	})
}

// Derived returns what is stored for any of the issues.
func (m *Mirror) Derived(ctx context.Context, kind DerivedKind, numbers []int) (map[int]Derived, error) {
	byNumber := make(map[int]Derived, len(numbers))
	err := m.view(ctx, func(t *txn) error {
		var (
			number int64
			d      Derived
		)
		return t.each([]any{&number, &d.Key, &d.Data}, func() bool {
			byNumber[int(number)] = d
			return true
		}, "SELECT number, key, data FROM "+string(kind)+" WHERE number IN (SELECT value FROM json_each(?))", jsonList(numbers))
	})
	return byNumber, err
}

// SetDerived stores what was worked out for each issue.
func (m *Mirror) SetDerived(ctx context.Context, kind DerivedKind, byNumber map[int]Derived) error {
	return m.update(ctx, func(t *txn) error {
		for number, d := range byNumber {
			if err := t.exec("REPLACE INTO "+string(kind)+" SELECT number, ?, ? FROM issues WHERE number = ?", d.Key, d.Data, number); err != nil {
				return err
			}
		}
		return nil
	})
}
