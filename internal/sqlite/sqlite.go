// Package sqlite opens docket's databases: private to the user, and safe to
// share between processes.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// busyTimeout is how long a write waits for another process's.
const busyTimeout = 30 * time.Second

// Open opens the database at path, creating it and its folder if need be. A
// power cut may lose the last commits, which suits a cache.
func Open(path string) (*sql.DB, error) { return open(path, "NORMAL") }

// OpenDurable is Open for data that cannot be rebuilt: a commit is on disk when it returns.
func OpenDurable(path string) (*sql.DB, error) { return open(path, "FULL") }

func open(path, synchronous string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	// Immediate transactions wait for the write lock up front. Deferred ones
	// fail at once, busy timeout or not, when they upgrade after another's write.
	query := url.Values{"_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "synchronous(" + synchronous + ")",
	}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(runtime.GOMAXPROCS(0) + 2) // or workers would open and close one for each query
	if err := useWAL(db); err != nil {
		db.Close()
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return db, nil
}

// create makes the file private before SQLite sees it; the -wal and -shm files
// copy its mode. It never opens an existing file, since closing that would
// drop the POSIX locks that this process holds on it.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// useWAL retries, because changing the journal mode ignores the busy timeout
// when two processes create the database at once.
func useWAL(db *sql.DB) error {
	deadline := time.Now().Add(busyTimeout)
	for {
		_, err := db.Exec("PRAGMA journal_mode = WAL")
		if code(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Remove deletes a database's files, if they are there.
func Remove(path string) error {
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Transact runs fn under the write lock, and commits unless it fails or panics.
func Transact(ctx context.Context, db *sql.DB, fn func(*sql.Tx) error) error {
	return transact(ctx, db, nil, fn)
}

// View runs fn on one snapshot of the database, and keeps no writer waiting.
func View(ctx context.Context, db *sql.DB, fn func(*sql.Tx) error) error {
	return transact(ctx, db, &sql.TxOptions{ReadOnly: true}, fn)
}

func transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, fn func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, options)
	if err == nil {
		defer func() { _ = tx.Rollback() }() // fails only once the transaction is over
		err = fn(tx)
		if err == nil {
			err = tx.Commit()
		}
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // rather than "interrupted" or "already rolled back"
	}
	return err
}

// IsCorrupt reports whether err means that the file is damaged or is no database.
func IsCorrupt(err error) bool {
	return code(err) == codes.SQLITE_CORRUPT || code(err) == codes.SQLITE_NOTADB
}

// code is the primary result code in err, or 0.
func code(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
