package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
	"sync/atomic"
)

// sourceKey is what a source's rows are stored under, as a query argument. It
// is the source's name until Identify says which repository has that name.
type sourceKey struct{ atomic.Pointer[string] }

func (k *sourceKey) Value() (driver.Value, error) { return *k.Load(), nil }

func (s *Store) loadKey(ctx context.Context) error {
	key := s.name
	err := s.db.QueryRowContext(ctx, "SELECT key FROM names WHERE name = ?", s.name).Scan(&key)
	s.source.Store(&key)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// Name is the name that the store was opened with.
func (s *Store) Name() string { return s.name }

// Key is what the source's rows are stored under.
func (s *Store) Key() string { return *s.source.Load() }

// Identified reports whether it is known which repository has the store's name.
func (s *Store) Identified() bool { return s.Key() != s.name }

// Identify records that a name leads to the repository with a key, and hands that
// repository what was stored under the bare name. Where both have a draft or a
// note for an issue, an edited draft wins, and the other row stays where it is.
func (s *Store) Identify(ctx context.Context, name, key string) error {
	err := s.write(ctx, func(tx *sql.Tx) error {
		tables, err := sourceTables(ctx, tx)
		statements := []string{
			"REPLACE INTO names VALUES (?1, ?2)",
			"DELETE FROM drafts WHERE source = ?2 AND NOT edited AND number IN (SELECT number FROM drafts WHERE source = ?1 AND edited)",
		}
		for _, table := range tables {
			statements = append(statements, "UPDATE OR IGNORE "+table+" SET source = ?2 WHERE source = ?1")
		}
		for _, statement := range statements {
			if err == nil {
				_, err = tx.ExecContext(ctx, statement, name, key)
			}
		}
		return err
	})
	if err == nil && name == s.name {
		s.source.Store(&key)
	}
	return err
}

// OtherKeys returns the keys of other sources that start with a prefix and
// have rows. A name that has been identified is not among them.
func (s *Store) OtherKeys(ctx context.Context, prefix string) ([]string, error) {
	tables, err := sourceTables(ctx, s.db)
	if err != nil {
		return nil, s.explain(err)
	}
	keys, err := all[string](ctx, s.db, "SELECT json_quote(source) FROM (SELECT source FROM "+strings.Join(tables, " UNION SELECT source FROM ")+
		") WHERE instr(source, ?) = 1 AND source <> ? AND source NOT IN (SELECT name FROM names)", prefix, s.source)
	return keys, s.explain(err)
}

// sourceTables returns the tables whose rows belong to a source.
func sourceTables(ctx context.Context, q querier) ([]string, error) {
	return all[string](ctx, q, `SELECT json_quote(t.name) FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'source'`)
}
