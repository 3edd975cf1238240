package mirror

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"
)

// errGarbled reports damage that SQLite cannot see: a value that we never wrote.
var errGarbled = errors.New("garbled value")

// txn is a transaction that prepares each statement once.
type txn struct {
	tx        *sql.Tx
	prepared  map[string]*sql.Stmt
	frequent  *frequent
	readAt    time.Time // when what is being written was asked of GitHub
	revision  int64     // of this write; 0 until it changes something
	replacing bool      // dates do not count: what is written wins
}

func (t *txn) prepare(query string) (stmt *sql.Stmt, err error) {
	stmt = t.prepared[query]
	if stmt != nil {
		return stmt, nil
	}
	kept := t.frequent.statement(query)
	if kept != nil {
		stmt = t.tx.Stmt(kept)
	} else {
		stmt, err = t.tx.Prepare(query)
	}
	t.prepared[query] = stmt
	return stmt, err
}

// frequentUses is how many transactions must run a statement before it stays compiled.
// Keeping one takes a second connection, which a short command is better off without.
const frequentUses = 20

// frequent holds a database's statements that are kept between transactions.
type frequent struct {
	db *sql.DB

	mu   sync.Mutex
	uses map[string]int
	kept map[string]*sql.Stmt
}

// statement counts a use of a query, and returns nil unless it is kept.
func (f *frequent) statement(query string) *sql.Stmt {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.uses[query]++
	if f.uses[query] == frequentUses {
		f.kept[query], _ = f.db.Prepare(query) // the transaction's own try reports any fault
	}
	return f.kept[query]
}

// change runs a statement and reports whether it touched a row.
func (t *txn) change(query string, args ...any) (bool, error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return false, err
	}
	result, err := stmt.Exec(args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

func (t *txn) exec(query string, args ...any) error {
	_, err := t.change(query, args...)
	return err
}

// each scans every row of a query into dest, and calls next until that returns false.
func (t *txn) each(dest []any, next func() bool, query string, args ...any) error {
	stmt, err := t.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return errors.Join(rows.Err(), fmt.Errorf("%w: %w", errGarbled, err))
		}
		if !next() {
			break
		}
	}
	return rows.Err()
}

// get scans a query's first row into dest, which stays as it is if there is none.
func (t *txn) get(dest []any, query string, args ...any) error {
	return t.each(dest, func() bool { return false }, query, args...)
}

// numbers returns the values of a query's only column.
func (t *txn) numbers(query string, args ...any) (all []int, err error) {
	var n int
	err = t.each([]any{&n}, func() bool { all = append(all, n); return true }, query, args...)
	return all, err
}

// raise gives this write its revision. Call it once something has changed.
func (t *txn) raise() error {
	if t.revision != 0 {
		return nil
	}
	return t.get([]any{&t.revision}, "UPDATE revision SET current = current + 1 RETURNING current")
}

func (t *txn) memo(key string) (value []byte, err error) {
	err = t.get([]any{&value}, "SELECT value FROM memos WHERE key = ?", key)
	return value, err
}

func (t *txn) setMemo(key string, value []byte) error {
	return t.exec("INSERT INTO memos VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value IS NOT ?2", key, value)
}

// load reads the JSON record under key; a missing one is zero.
func load[T any](t *txn, key string) (record T, err error) {
	data, err := t.memo(key)
	if err == nil && data != nil && json.Unmarshal(data, &record) != nil {
		err = errGarbled
	}
	return record, err
}

// edit changes the JSON record under key.
func edit[T any](t *txn, key string, change func(*T)) error {
	record, err := load[T](t, key)
	if err != nil {
		return err
	}
	change(&record)
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return t.setMemo(key, data)
}
