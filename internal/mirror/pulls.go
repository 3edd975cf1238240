package mirror

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/thread"
)

// pullColumns are in the order of the values in putPull and the fields in pulls.
const pullColumns = `number, title, author, labels, draft, closed, merge_commit, url,
	created_at, updated_at, closed_at, merged_at, names, closes`

// Pulls yields every pull request, with its body, in order of number.
func (m *Mirror) Pulls(ctx context.Context) iter.Seq2[thread.Pull, error] {
	return stream(ctx, m, func(t *txn, yield func(thread.Pull) bool) error {
		return t.pulls(yield, "SELECT "+pullColumns+", body FROM pulls ORDER BY number")
	})
}

// pullsNaming returns the pull requests that refer to an issue, without their bodies.
// A merged fix says when it was reverted, since the revert names it and not the issue.
func (t *txn) pullsNaming(issue int) ([]thread.Pull, error) {
	const (
		linked = "SELECT pull FROM links WHERE issue = ?1"
		titled = "SELECT number FROM pulls WHERE title = ?2 AND title GLOB 'Revert *'" // the GLOB selects reverts_by_title
	)
	all, err := t.pullsAmong(linked, issue)
	for i, fix := range all {
		if err != nil || !fix.Merged() || !fix.Fixes(issue) {
			continue
		}
		var later []thread.Pull
		later, err = t.pullsAmong(linked+" UNION ALL "+titled, fix.Number, fix.RevertTitle())
		for _, p := range later {
			if (thread.Landed{Title: p.Title, Names: p.Names, At: p.MergedAt}).Reverts(fix) {
				all[i].RevertedAt = p.MergedAt
			}
		}
	}
	return all, err
}

// pullsAmong returns the pull requests whose numbers a query selects, in order and without their bodies.
func (t *txn) pullsAmong(numbers string, args ...any) (all []thread.Pull, err error) {
	err = t.pulls(func(p thread.Pull) bool { all = append(all, p); return true },
		"SELECT "+pullColumns+", '' FROM pulls WHERE number IN ("+numbers+") ORDER BY number", args...)
	return all, err
}

func (t *txn) pulls(yield func(thread.Pull) bool, query string, args ...any) error {
	var (
		p                                                               thread.Pull
		author, labels, names, closes                                   string
		number, draft, closed, createdAt, updatedAt, closedAt, mergedAt int64
	)
	fields := []any{
		&number, &p.Title, &author, &labels, &draft, &closed, &p.Commit, &p.URL,
		&createdAt, &updatedAt, &closedAt, &mergedAt, &names, &closes, &p.Body,
	}
	return t.each(fields, func() bool {
		p.Number, p.Author, p.Labels, p.Draft, p.Closed = int(number), unpackAuthor(author), split(labels), draft != 0, closed != 0
		p.CreatedAt, p.UpdatedAt, p.ClosedAt, p.MergedAt = timeAt(createdAt), timeAt(updatedAt), timeAt(closedAt), timeAt(mergedAt)
		p.Names, p.Closes = splitNumbers(names), splitNumbers(closes)
		return yield(p)
	}, query, args...)
}

// putPulls stores pull requests, but none over a newer copy. Each issue that
// a changed one names, or named before, counts as changed.
func (t *txn) putPulls(pulls []thread.Pull) error {
	var changed []int
	for _, p := range pulls {
		const columns, row = "(" + pullColumns + ", body)", "(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)"
		stored, err := t.change("INSERT INTO pulls "+columns+" VALUES "+row+" ON CONFLICT DO UPDATE SET "+columns+" = "+row+
			" WHERE (?16 OR ?10 >= updated_at) AND "+columns+" <> "+row,
			p.Number, p.Title, packAuthor(p.Author), strings.Join(p.Labels, separator), p.Draft, p.Closed, p.Commit, p.URL,
			p.CreatedAt.UnixMicro(), p.UpdatedAt.UnixMicro(), p.ClosedAt.UnixMicro(), p.MergedAt.UnixMicro(),
			joinNumbers(p.Names), joinNumbers(p.Closes), p.Body, t.replacing)
		if err != nil {
			return err
		}
		if stored {
			changed = append(changed, p.Number)
		}
	}
	if err := t.relink(changed); err != nil || len(changed) == 0 {
		return err
	}
	return t.exec("UPDATE pulls SET revision = ? WHERE number IN (SELECT value FROM json_each(?))", t.revision, jsonList(changed))
}

// keepPulls removes the pull requests that are not in a list.
func (t *txn) keepPulls(pulls []thread.Pull) error {
	kept := make([]int, len(pulls))
	for i, p := range pulls {
		kept[i] = p.Number
	}
	removed, err := t.numbers("DELETE FROM pulls WHERE number NOT IN (SELECT value FROM json_each(?)) RETURNING number", jsonList(kept))
	if err != nil {
		return err
	}
	if err := t.relink(removed); err != nil {
		return err
	}
	return t.exec("REPLACE INTO removed SELECT value, ?, ? FROM json_each(?)", t.readAt.UnixMicro(), t.revision, jsonList(removed))
}

// relink makes the links of some pull requests agree with their rows, which have changed.
func (t *txn) relink(pulls []int) error {
	if len(pulls) == 0 {
		return nil
	}
	if err := t.raise(); err != nil {
		return err
	}
	before, err := t.numbers("DELETE FROM links WHERE pull IN (SELECT value FROM json_each(?)) RETURNING issue", jsonList(pulls))
	if err != nil {
		return err
	}
	after, err := t.numbers(`INSERT INTO links SELECT named.value, number FROM pulls, json_each('[' || names || ']') named
		WHERE number IN (SELECT value FROM json_each(?)) RETURNING issue`, jsonList(pulls))
	if err != nil {
		return err
	}
	return t.markChanged(slices.Concat(before, after)...)
}

// markChanged gives issues this write's revision, for a change to what is stored beside them.
func (t *txn) markChanged(issues ...int) error {
	if len(issues) == 0 {
		return nil
	}
	if err := t.raise(); err != nil {
		return err
	}
	return t.exec("UPDATE issues SET revision = ?1 WHERE number IN (SELECT value FROM json_each(?2)) AND revision <> ?1", t.revision, jsonList(issues))
}

func jsonList[T int | int64](numbers []T) string {
	list, _ := json.Marshal(append([]T{}, numbers...)) // numbers always encode
	return string(list)
}

func joinNumbers(numbers []int) string { return strings.Trim(jsonList(numbers), "[]") }

func splitNumbers(list string) (numbers []int) {
	for field := range strings.SplitSeq(list, ",") {
		if n, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
