// Package store keeps what cannot be fetched again: drafts, approvals, notes
// on issues and the run log. Its format is versioned, and it never deletes a
// file that it cannot read.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/docket/docket/internal/sqlite"
)

// Version is the state format. Migration N.sql takes format N-1 to N, and a
// released migration is never edited.
const Version = 2

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotFound reports a record that the store does not hold.
var ErrNotFound = errors.New("not stored")

// Store is the state of one source. The run log is shared by all sources.
type Store struct {
	db     *sql.DB
	path   string
	name   string
	source *sourceKey
}

// Open opens the state of the source with a name, in the state file in dir,
// creating or upgrading it as needed.
func Open(ctx context.Context, dir, name string) (*Store, error) {
	s := &Store{path: filepath.Join(dir, "state.db"), name: name, source: new(sourceKey)}
	var err error
	s.db, err = sqlite.OpenDurable(s.path)
	if err != nil {
		return nil, s.explain(err)
	}
	if err := cmp.Or(s.migrate(ctx), s.loadKey(ctx)); err != nil {
		s.db.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) migrate(ctx context.Context) error {
	if version, err := formatOf(ctx, s.db); err != nil || version == Version {
		return err
	}
	return sqlite.Transact(ctx, s.db, func(tx *sql.Tx) error {
		version, err := formatOf(ctx, tx) // again, now that no other process can be migrating
		for ; err == nil && version < Version; version++ {
			var script []byte
			script, err = migrations.ReadFile(fmt.Sprintf("migrations/%d.sql", version+1))
			if err == nil {
				_, err = tx.ExecContext(ctx, fmt.Sprintf("%s; PRAGMA user_version = %d", script, version+1))
			}
		}
		return err
	})
}

func formatOf(ctx context.Context, q querier) (version int, err error) {
	err = q.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	if version > Version {
		err = fmt.Errorf("it has format %d, and this docket reads up to %d: upgrade docket", version, Version)
	}
	return version, err
}

// explain names the file, and the way out where there is one.
func (s *Store) explain(err error) error {
	switch {
	case err == nil || errors.Is(err, ErrNotFound) || errors.Is(err, ErrWithdrawn):
		return err
	case sqlite.IsCorrupt(err):
		return fmt.Errorf("state file %s is damaged and was left as it is; restore it from a backup, or move it aside to start with no drafts: %w", s.path, err)
	}
	return fmt.Errorf("state file %s: %w", s.path, err)
}

func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	return s.explain(sqlite.Transact(ctx, s.db, change))
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// all decodes the one JSON column of each row that a query selects.
func all[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var records []T
	for rows.Next() {
		var data sql.RawBytes
		var record T
		if err := rows.Scan(&data); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &record); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, rows.Err()
}

// first is all for a query that selects one row or none.
func first[T any](ctx context.Context, q querier, query string, args ...any) (record T, err error) {
	records, err := all[T](ctx, q, query, args...)
	if err != nil {
		return record, err
	}
	if len(records) == 0 {
		return record, ErrNotFound
	}
	return records[0], nil
}

// asJSON is a query argument that is stored as JSON text.
type asJSON[T any] struct{ record T }

func (j asJSON[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(j.record)
	return string(data), err
}
