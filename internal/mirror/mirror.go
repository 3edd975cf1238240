// Package mirror keeps a repository's issues and comments in SQLite, and keeps
// them in step with GitHub. It is a cache: whatever is lost is fetched again.
// Any number of goroutines and processes may use one mirror at once.
package mirror

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/docket/docket/internal/sqlite"
)

//go:embed schema.sql
var schema string

// ErrRebuilt reports that a call found the cache damaged. The mirror is then
// empty and sound: fill it again and repeat the call.
var ErrRebuilt = errors.New("the local cache was damaged and has been emptied; try again")

var errOtherVersion = errors.New("the cache was written by another version of docket")

// Mirror is one repository's cache.
type Mirror struct {
	path   string
	resets atomic.Int64 // how often this process has called Reset

	mu       sync.Mutex
	db       *sql.DB // replaced by a rebuild
	frequent *frequent
}

// Open opens the mirror in dir. One that is corrupt, or was written by another
// version, starts again empty.
func Open(dir string) (*Mirror, error) {
	m := &Mirror{path: filepath.Join(dir, "mirror.db")}
	err := m.connect()
	if unusable(err) {
		err = m.rebuild(func() bool { return !unusable(m.connect()) && m.db != nil })
	}
	if err != nil {
		return nil, m.explain(err)
	}
	return m, nil
}

// Close releases the database.
func (m *Mirror) Close() error { return m.database().Close() }

func (m *Mirror) database() *sql.DB {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.db
}

func unusable(err error) bool { return sqlite.IsCorrupt(err) || errors.Is(err, errOtherVersion) }

func (m *Mirror) connect() error {
	db, err := sqlite.Open(m.path)
	if err != nil {
		return err
	}
	if err := ensureSchema(db); err != nil {
		db.Close()
		return err
	}
	m.db, m.frequent = db, &frequent{db: db, uses: map[string]int{}, kept: map[string]*sql.Stmt{}}
	return nil
}

// ensureSchema takes the version from the schema's text, so that nobody can forget to raise it.
func ensureSchema(db *sql.DB) error {
	want := int64(crc32.ChecksumIEEE([]byte(schema))>>1 | 1)
	var have int64
	if err := db.QueryRow("PRAGMA user_version").Scan(&have); err != nil || have == want {
		return err
	}
	return sqlite.Transact(context.Background(), db, func(tx *sql.Tx) error {
		var tables int
		err := tx.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&have, &tables)
		switch {
		case err != nil || have == want: // another process was first
			return err
		case tables > 0:
			return errOtherVersion
		}
		_, err = tx.Exec(fmt.Sprintf("%s; INSERT INTO revision VALUES (%d, %[2]d); PRAGMA user_version = %d",
			schema, time.Now().UnixMicro(), want))
		return err
	})
}

// rebuild replaces the files with an empty mirror, unless alreadyRebuilt reports that
// another process did so while this one waited its turn.
func (m *Mirror) rebuild(alreadyRebuilt func() bool) error {
	lock := flock.New(m.path + ".rebuild")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if alreadyRebuilt() {
		return nil
	}
	if err := sqlite.Remove(m.path); err != nil {
		return err
	}
	return m.connect()
}

// rebuildDamaged rebuilds the mirror after a call on db found it damaged.
func (m *Mirror) rebuildDamaged(db *sql.DB) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.db == db {
		db.Close()
		if err := m.rebuild(func() bool { return false }); err != nil {
			return m.explain(err)
		}
	}
	return ErrRebuilt
}

// cacheError is a failure of the mirror's own files.
type cacheError struct {
	dir   string
	cause error
}

func (e *cacheError) Error() string {
	return fmt.Sprintf("cannot use the cache in %s (check its space and permissions; it is safe to delete): %v", e.dir, e.cause)
}

func (e *cacheError) Unwrap() error { return e.cause }

func (m *Mirror) explain(err error) error { return &cacheError{filepath.Dir(m.path), err} }

// view runs fn on one snapshot.
func (m *Mirror) view(ctx context.Context, fn func(*txn) error) error {
	return m.run(ctx, sqlite.View, fn)
}

// update runs fn as one write.
func (m *Mirror) update(ctx context.Context, fn func(*txn) error) error {
	return m.run(ctx, sqlite.Transact, fn)
}

func (m *Mirror) run(ctx context.Context, within func(context.Context, *sql.DB, func(*sql.Tx) error) error, fn func(*txn) error) error {
	m.mu.Lock()
	db, frequent := m.db, m.frequent
	m.mu.Unlock()
	err := within(ctx, db, func(tx *sql.Tx) error {
		return fn(&txn{tx: tx, prepared: map[string]*sql.Stmt{}, frequent: frequent, readAt: time.Now()})
	})
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case sqlite.IsCorrupt(err) || errors.Is(err, errGarbled) || db != m.database():
		return m.rebuildDamaged(db)
	}
	return m.explain(err)
}
