// Package search finds issues by the words in their titles, reports and
// comments. Its index is a cache that follows the mirror's changes.
package search

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/sqlite"
	"github.com/docket/docket/triage/thread"
)

//go:embed schema.sql
var schema string

// version must rise whenever the schema changes, or words comes to give other results.
const version = 3

var errOtherVersion = errors.New("it was written by another version of docket")

// Index is one repository's index.
type Index struct {
	db   *sql.DB
	path string
}

// With brings the index in a folder up to the mirror, and lends it to use.
// If the index turns out to be damaged, it is built again and use is called
// once more. onProgress hears how many threads a long update has read.
// Goroutines and processes may share a folder.
func With(ctx context.Context, dir string, m *mirror.Mirror, onProgress func(done int), use func(Index) error) error {
	path := filepath.Join(dir, "search.db")
	try := func() error {
		db, err := sqlite.Open(path)
		if err != nil {
			return err
		}
		defer db.Close()
		x := Index{db, path}
		if err := x.update(ctx, m, onProgress); err != nil {
			return fmt.Errorf("update the search index in %s: %w", dir, err)
		}
		return use(x)
	}
	if err := try(); !sqlite.IsCorrupt(err) && !errors.Is(err, errOtherVersion) {
		return err
	}
	_ = sqlite.Remove(path) // if it stays, the second try says so
	return try()
}

// revision is the mirror's at the last update, or 0 if there was none.
func (x Index) revision(ctx context.Context) (revision int64, err error) {
	var written int
	switch err := x.db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&written); {
	case err != nil || written == 0:
		return 0, err
	case written != version:
		return 0, errOtherVersion
	}
	err = x.db.QueryRowContext(ctx, "SELECT current FROM revision").Scan(&revision)
	return revision, err
}

// update takes in the mirror's changes, all or none.
func (x Index) update(ctx context.Context, m *mirror.Mirror, onProgress func(done int)) error {
	wanted, mirrorErr := m.Revision(ctx)
	held, err := x.revision(ctx)
	if err != nil || mirrorErr != nil || held == wanted {
		return cmp.Or(mirrorErr, err)
	}
	// Unlike SQLite's own lock, this one can be waited for as long as a first build takes.
	lock := flock.New(x.path + ".lock")
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	held, err = x.revision(ctx)
	if err != nil {
		return err
	}
	changes, err := m.Changes(ctx, held)
	if err != nil {
		return err
	}
	return sqlite.Transact(ctx, x.db, func(tx *sql.Tx) error {
		if changes.Reset {
			const drop = "DROP TABLE IF EXISTS titles; DROP TABLE IF EXISTS threads; DROP TABLE IF EXISTS revision"
			if _, err := tx.ExecContext(ctx, fmt.Sprintf("%s; %s; PRAGMA user_version = %d", drop, schema, version)); err != nil {
				return err
			}
		}
		return apply(ctx, tx, changes, onProgress)
	})
}

func apply(ctx context.Context, tx *sql.Tx, changes mirror.Changes, onProgress func(done int)) error {
	for _, number := range changes.Removed {
		if _, err := tx.ExecContext(ctx, "DELETE FROM titles WHERE rowid = ?1; DELETE FROM threads WHERE rowid = ?1", number); err != nil {
			return err
		}
	}
	putTitle, titleErr := tx.PrepareContext(ctx, "REPLACE INTO titles (rowid, title) VALUES (?, ?)")
	putThread, threadErr := tx.PrepareContext(ctx, "REPLACE INTO threads (rowid, title, body, comments) VALUES (?, ?, ?, ?)")
	if err := cmp.Or(titleErr, threadErr); err != nil {
		return err
	}
	done := 0
	for t, err := range changes.Threads {
		if err != nil {
			return err
		}
		title, body, comments := columns(t)
		_, titleErr = putTitle.Exec(t.Number, title)
		_, threadErr = putThread.Exec(t.Number, title, body, comments)
		if err := cmp.Or(titleErr, threadErr); err != nil {
			return err
		}
		done++
		if done%500 == 0 {
			onProgress(done)
		}
	}
	_, err := tx.ExecContext(ctx, "UPDATE revision SET current = ?", changes.Revision)
	return err
}

func columns(t thread.Thread) (title, body, comments string) {
	var replies []byte
	for comment, text := range texts(t) {
		if comment != 0 {
			replies = appendWords(replies, text)
		}
	}
	return string(appendParts(appendWords(nil, t.Title), t.Title)), string(appendWords(nil, t.Body)), string(replies)
}

// Find gives take the issues that match, best first: the one that the query
// names, those whose title holds every term, and then the rest. It looks no
// further once take has had enough.
func (x Index) Find(ctx context.Context, q Query, take func(numbers []int) (enough bool, err error)) error {
	if len(q.wanted) == 0 {
		return nil
	}
	statements := []string{
		"SELECT rowid FROM titles(?) ORDER BY bm25(titles), rowid DESC",
		"SELECT rowid FROM threads(?) ORDER BY bm25(threads, 6, 2, 1), rowid DESC",
	}
	if q.titlesOnly {
		statements = statements[:1]
	}
	var next []int
	if q.number != 0 {
		next = []int{q.number}
	}
	seen := map[int]bool{q.number: true}
	for _, statement := range statements {
		numbers, err := x.numbers(ctx, statement, q.expression())
		if err != nil {
			return err
		}
		next = append(next, slices.DeleteFunc(numbers, func(number int) bool { return seen[number] })...)
		if enough, err := take(next); enough || err != nil {
			return err
		}
		for _, number := range next {
			seen[number] = true
		}
		next = nil
	}
	return nil
}

// Excluded returns, in order, the issues that hold a term which the query excludes.
func (x Index) Excluded(ctx context.Context, q Query) ([]int, error) {
	switch {
	case len(q.unwanted) == 0:
		return nil, nil
	case q.titlesOnly:
		return x.numbers(ctx, "SELECT rowid FROM titles(?) ORDER BY rowid", join(q.unwanted, "OR"))
	}
	return x.numbers(ctx, "SELECT rowid FROM threads(?) ORDER BY rowid", join(q.unwanted, "OR"))
}

func (x Index) numbers(ctx context.Context, statement, expression string) (numbers []int, err error) {
	rows, err := x.db.QueryContext(ctx, statement, expression)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	defer rows.Close()
	for rows.Next() {
		var number int64
		if err := rows.Scan(&number); err != nil {
			return nil, err
		}
		numbers = append(numbers, int(number))
	}
	return numbers, cmp.Or(ctx.Err(), rows.Err())
}
