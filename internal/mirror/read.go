package mirror

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Thread returns an issue with the comments that are held, and whether those
// are all. The error for an issue that is not held is thread.ErrNotFound.
func (m *Mirror) Thread(ctx context.Context, number int) (found thread.Thread, whole bool, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		found, whole, err = t.thread(number)
		return err
	})
	if err == nil && found.Number == 0 {
		err = fmt.Errorf("#%d: %w", number, thread.ErrNotFound)
	}
	return found, whole, err
}

// thread returns a zero thread for an issue that is not held.
func (t *txn) thread(number int) (found thread.Thread, whole bool, err error) {
	err = t.threads("number = ?", number, func(th thread.Thread, all bool) bool {
		found, whole = th, all
		return false
	})
	author := found.Author
	if err != nil || author.Maintainer || author.Contributor || author.Bot || author.Is(thread.Ghost) {
		return found, whole, err
	}
	// Only a complete mirror can tell that there is nothing earlier.
	err = t.get([]any{&found.NewAuthor}, `SELECT NOT EXISTS (SELECT 1 FROM issues WHERE substr(author, 2) = ?1 AND number < ?2)
		AND NOT EXISTS (SELECT 1 FROM pulls WHERE substr(author, 2) = ?1 AND number < ?2)
		AND EXISTS (SELECT 1 FROM memos WHERE key = ?3 AND CAST(value AS TEXT) ->> 'Complete')`, author.Login, number, factsKey)
	return found, whole, err
}

// HoldsAny reports whether the mirror has any of the issues, by its number and its title or body.
func (m *Mirror) HoldsAny(ctx context.Context, issues []thread.Issue) (held bool, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		for i := 0; i < len(issues) && !held && err == nil; i++ {
			err = t.get([]any{&held}, "SELECT title = ?2 OR body = ?3 AND body <> '' FROM issues JOIN bodies USING (number) WHERE number = ?1",
				issues[i].Number, issues[i].Title, issues[i].Body)
		}
		return err
	})
	return held, err
}

// threads yields the threads that meet a condition, in order of number.
func (t *txn) threads(condition string, arg any, yield func(th thread.Thread, whole bool) bool) error {
	var (
		row                 issueRow
		held, whole, linked int64
		events              []byte
		partErr             error
	)
	read := func() (th thread.Thread, err error) {
		var comments []thread.Comment
		if held > 0 {
			comments, err = t.comments(int(row.number))
			if err != nil {
				return th, err
			}
		}
		th = thread.New(row.issue(), comments)
		th.Events, err = decodeEvents(events)
		if err == nil && linked != 0 {
			th.Pulls, err = t.pullsNaming(th.Number)
		}
		return th, err
	}
	err := t.each(row.fields(&row.body, &held, &whole, &events, &linked), func() bool {
		var th thread.Thread
		th, partErr = read()
		return partErr == nil && yield(th, whole != 0)
	}, "SELECT "+issueColumns+`, body, held, whole, events, EXISTS (SELECT 1 FROM links WHERE issue = number)
		FROM issues JOIN bodies USING (number) LEFT JOIN timelines USING (number) WHERE `+condition+" ORDER BY number", arg)
	return cmp.Or(err, partErr)
}

func (t *txn) comments(number int) (all []thread.Comment, err error) {
	var (
		c                    = thread.Comment{Issue: number}
		author               string
		createdAt, updatedAt int64
	)
	err = t.each([]any{&c.ID, &author, &c.Hidden, &c.URL, &createdAt, &updatedAt, &c.Body}, func() bool {
		c.Author, c.CreatedAt, c.UpdatedAt = unpackAuthor(author), timeAt(createdAt), timeAt(updatedAt)
		all = append(all, c)
		return true
	}, "SELECT id, author, hidden, url, created_at, updated_at, body FROM comments WHERE issue = ? ORDER BY id", number)
	return all, err
}

// LatestActivity is when any issue was last updated; zero for an empty mirror.
func (m *Mirror) LatestActivity(ctx context.Context) (time.Time, error) {
	latest := time.Time{}.UnixMicro()
	err := m.view(ctx, func(t *txn) error {
		// One look-up in each half of the index, rather than a scan of it.
		return t.get([]any{&latest}, `SELECT updated_at FROM issues WHERE closed = 0
			UNION ALL SELECT updated_at FROM issues WHERE closed = 1 ORDER BY 1 DESC LIMIT 1`)
	})
	return timeAt(latest), err
}

// Counts returns how many issues are open, and how many are held in all.
func (m *Mirror) Counts(ctx context.Context) (open, all int, err error) {
	err = m.view(ctx, func(t *txn) error {
		return t.get([]any{&open, &all}, "SELECT (SELECT count(*) FROM issues WHERE closed = 0), (SELECT count(*) FROM issues)")
	})
	return open, all, err
}

// Revision grows with each real change to an issue or a comment, and never
// repeats, even after a rebuild.
func (m *Mirror) Revision(ctx context.Context) (revision int64, err error) {
	err = m.view(ctx, func(t *txn) error { return t.get([]any{&revision}, "SELECT current FROM revision") })
	return revision, err
}

// Changes is what happened to the mirror after some revision.
type Changes struct {
	Revision int64
	// Threads streams the changed threads in order of number. They may be newer than Revision.
	Threads iter.Seq2[thread.Thread, error]
	Pulls   iter.Seq2[thread.Pull, error] // likewise, without their bodies
	Count   int                           // of the changed threads and pull requests; 0 after a Reset
	Removed []int
	// Reset says that the revision asked about is not from this mirror. Threads
	// then holds every thread: forget the rest and start again.
	Reset bool
}

// Changes returns what changed after the revision since. Pass 0 for everything.
func (m *Mirror) Changes(ctx context.Context, since int64) (changes Changes, err error) {
	err = m.view(ctx, func(t *txn) (err error) {
		var first int64
		if err := t.get([]any{&first, &changes.Revision}, "SELECT first, current FROM revision"); err != nil {
			return err
		}
		changes.Reset = since < first || since > changes.Revision
		if changes.Reset {
			since = 0
			return nil
		}
		if since == changes.Revision {
			return nil
		}
		changes.Removed, err = t.numbers("SELECT number FROM removed WHERE revision > ? ORDER BY number", since)
		return cmp.Or(err, t.get([]any{&changes.Count},
			"SELECT (SELECT count(*) FROM issues WHERE revision > ?1) + (SELECT count(*) FROM pulls WHERE revision > ?1)", since))
	})
	changes.Threads = stream(ctx, m, func(t *txn, yield func(thread.Thread) bool) error {
		return t.threads("number IN (SELECT number FROM issues WHERE revision > ?)", since, func(th thread.Thread, _ bool) bool { return yield(th) })
	})
	changes.Pulls = stream(ctx, m, func(t *txn, yield func(thread.Pull) bool) error {
		return t.pulls(yield, "SELECT "+pullColumns+", '' FROM pulls WHERE revision > ? ORDER BY number", since)
	})
	return changes, err
}

// stream turns a read of one snapshot into a sequence that ends with its error, if it has one.
func stream[T any](ctx context.Context, m *Mirror, read func(t *txn, yield func(T) bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		wanted := true
		err := m.view(ctx, func(t *txn) error {
			return read(t, func(item T) bool {
				wanted = yield(item, nil)
				return wanted
			})
		})
		if err != nil && wanted {
			var none T
			yield(none, err)
		}
	}
}
