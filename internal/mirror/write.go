package mirror

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/docket/docket/triage/thread"
)

// Reset empties the mirror, and leaves nothing of its text in the file. Only FilterMemo stays.
func (m *Mirror) Reset(ctx context.Context) error {
	err := m.update(ctx, func(t *txn) error {
		for _, table := range []string{"issues", "bodies", "comments", "timelines", "pulls", "links", "removed", "open_pulls", "roles", "standings", "assessments", "idle_cards"} {
			if err := t.exec("DELETE FROM " + table); err != nil {
				return err
			}
		}
		return cmp.Or(
			t.exec("DELETE FROM memos WHERE key <> ?", memoPrefix+FilterMemo),
			t.exec("UPDATE revision SET first = current + 1, current = current + 1"),
		)
	})
	if err != nil {
		return err
	}
	m.resets.Add(1)
	if _, err := m.database().ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		return m.explain(err)
	}
	return nil
}

// Contents is all that an offline source holds.
type Contents struct {
	Issues   []thread.Issue
	Comments []thread.Comment
	Events   map[int][]thread.Event // by issue
	Pulls    []thread.Pull
	Facts    Facts
}

// Replace makes the mirror hold exactly this, whatever the dates, in one
// transaction. Only the threads that differ count as changed.
func (m *Mirror) Replace(ctx context.Context, c Contents) error {
	commentsOf := byIssue(c.Comments)
	return m.update(ctx, func(t *txn) error {
		t.replacing = true
		held, err := t.numbers("SELECT number FROM issues")
		if err != nil {
			return err
		}
		hadComments, err := t.numbers("SELECT number FROM issues WHERE held > 0 OR unlisted <> 0 ORDER BY number")
		if err != nil {
			return err
		}
		hadEvents, err := t.numbers("SELECT number FROM timelines ORDER BY number")
		if err != nil {
			return err
		}
		if err := cmp.Or(t.putIssues(c.Issues), t.keepPulls(c.Pulls), t.putPulls(c.Pulls)); err != nil {
			return err
		}
		kept := make(map[int]bool, len(c.Issues))
		for _, issue := range c.Issues {
			if _, had := slices.BinarySearch(hadEvents, issue.Number); had || len(c.Events[issue.Number]) > 0 {
				if err := t.setEvents(issue.Number, c.Events[issue.Number]); err != nil {
					return err
				}
			}
			kept[issue.Number] = true
			_, had := slices.BinarySearch(hadComments, issue.Number)
			list := commentsOf[issue.Number]
			if had || len(list) > 0 || issue.Replies > 0 {
				if err := t.setComments(issue.Number, list); err != nil {
					return err
				}
			}
		}
		for _, number := range slices.DeleteFunc(held, func(n int) bool { return kept[n] }) {
			if err := t.remove(number); err != nil {
				return err
			}
		}
		return edit(t, factsKey, func(f *Facts) { *f = c.Facts })
	})
}

func byIssue(comments []thread.Comment) map[int][]thread.Comment {
	groups := map[int][]thread.Comment{}
	for _, c := range comments {
		groups[c.Issue] = append(groups[c.Issue], c)
	}
	return groups
}

func (t *txn) putIssues(issues []thread.Issue) error {
	for _, issue := range issues {
		if _, err := t.putIssue(issue); err != nil {
			return err
		}
	}
	return nil
}

// putIssue stores an issue, unless the mirror knows something newer, and
// reports whether the mirror now holds this copy.
func (t *txn) putIssue(issue thread.Issue) (current bool, err error) {
	values := issueValues(issue)
	hash := sha256.New()
	fmt.Fprintf(hash, "%#v", values)
	_, _ = io.WriteString(hash, issue.Body) // a hash never fails
	digest := hash.Sum(nil)[:16]

	var (
		heldDigest        []byte
		updatedAt, readAt int64 = math.MinInt64, 0
		removed           bool
	)
	err = t.get([]any{&heldDigest, &updatedAt, &readAt, &removed}, `
		SELECT digest, updated_at, read_at, 0 FROM issues WHERE number = ?1
		UNION ALL SELECT NULL, ?2, read_at, 1 FROM removed WHERE number = ?1`, issue.Number, issue.UpdatedAt.UnixMicro())
	if err != nil || slices.Equal(digest, heldDigest) {
		return true, err
	}
	if readAt > time.Now().UnixMicro() {
		readAt = 0 // the clock was set back
	}
	ours, theirs := []int64{updatedAt, readAt}, []int64{issue.UpdatedAt.UnixMicro(), t.readAt.UnixMicro()}
	if !t.replacing && slices.Compare(theirs, ours) < 0 {
		return false, nil
	}
	if err := t.raise(); err != nil {
		return false, err
	}
	if removed {
		if err := t.exec("DELETE FROM removed WHERE number = ?", issue.Number); err != nil {
			return false, err
		}
	}
	const (
		columns = "(" + issueColumns + ", digest, read_at, revision)"
		row     = "(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23)"
	)
	query := "INSERT INTO issues " + columns + " VALUES " + row
	if heldDigest != nil {
		query = "UPDATE issues SET " + columns + " = " + row + " WHERE number = ?1"
	}
	if err := t.exec(query, append(values, digest, t.readAt.UnixMicro(), t.revision)...); err != nil {
		return false, err
	}
	return true, t.exec("REPLACE INTO bodies VALUES (?, ?)", issue.Number, issue.Body)
}

// setComments makes comments the whole list of an issue's.
func (t *txn) setComments(number int, comments []thread.Comment) error {
	ids := make([]int64, len(comments))
	for i, c := range comments {
		ids[i] = c.ID
	}
	dropped, err := t.change("DELETE FROM comments WHERE issue = ? AND id NOT IN (SELECT value FROM json_each(?))", number, jsonList(ids))
	if err != nil {
		return err
	}
	if err := t.addComments(number, comments, dropped); err != nil {
		return err
	}
	return t.exec("UPDATE issues SET unlisted = replies - held, doubted = 0 WHERE number = ? AND NOT whole", number)
}

// addComments stores new and edited comments on an issue that is held. Any
// other number is a pull request's, or an issue's that will be fetched whole.
func (t *txn) addComments(number int, comments []thread.Comment, changed bool) error {
	for _, c := range comments {
		stored, err := t.change(`
			INSERT INTO comments SELECT number, ?2, ?3, ?4, ?5, ?6, ?7, ?8 FROM issues WHERE number = ?1
			ON CONFLICT DO UPDATE SET (author, hidden, url, created_at, updated_at, body) = (?3, ?4, ?5, ?6, ?7, ?8)
			WHERE (?9 OR ?7 >= updated_at) AND (author, hidden, url, created_at, updated_at, body) <> (?3, ?4, ?5, ?6, ?7, ?8)`,
			number, c.ID, packAuthor(c.Author), c.Hidden,
			c.URL, c.CreatedAt.UnixMicro(), c.UpdatedAt.UnixMicro(), c.Body, t.replacing)
		if err != nil {
			return err
		}
		changed = changed || stored
	}
	if !changed {
		return nil
	}
	if err := t.raise(); err != nil {
		return err
	}
	return t.exec(`
		UPDATE issues SET revision = ?2, (commenters, held) = (
			SELECT coalesce(group_concat(author, ?3 ORDER BY first) FILTER (WHERE first IS NOT NULL), ''), coalesce(sum(n), 0)
			FROM (SELECT author, min(id) FILTER (WHERE hidden = '') first, count(*) n FROM comments WHERE issue = ?1 GROUP BY author)
		) WHERE number = ?1`, number, t.revision, separator)
}

func (t *txn) remove(number int) error {
	if held, err := t.change("DELETE FROM issues WHERE number = ?", number); err != nil || !held {
		return err
	}
	if err := t.raise(); err != nil {
		return err
	}
	for _, table := range []string{"bodies", "timelines", "standings", "assessments", "idle_cards"} {
		if err := t.exec("DELETE FROM "+table+" WHERE number = ?", number); err != nil {
			return err
		}
	}
	if err := t.exec("DELETE FROM comments WHERE issue = ?", number); err != nil {
		return err
	}
	return t.exec("REPLACE INTO removed VALUES (?, ?, ?)", number, t.readAt.UnixMicro(), t.revision)
}
