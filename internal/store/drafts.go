package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/docket/docket/triage/draft"
)

const draftQuery = "SELECT data FROM drafts WHERE source = ? AND number = ?"

// Draft returns an issue's saved draft.
func (s *Store) Draft(ctx context.Context, number int) (draft.Draft, error) {
	d, err := first[draft.Draft](ctx, s.db, draftQuery, s.source, number)
	return d, s.explain(err)
}

// Drafts returns every saved draft, in order of issue.
func (s *Store) Drafts(ctx context.Context) ([]draft.Draft, error) {
	drafts, err := all[draft.Draft](ctx, s.db, "SELECT data FROM drafts WHERE source = ? ORDER BY number", s.source)
	return drafts, s.explain(err)
}

// Listed is a draft that was edited or asked for singly.
type Listed struct {
	Number int
	Edited int // 0 or 1
}

// ListedDrafts returns the drafts that belong in the Drafts queue, without reading them.
func (s *Store) ListedDrafts(ctx context.Context) ([]Listed, error) {
	listed, err := all[Listed](ctx, s.db,
		"SELECT json_object('number', number, 'edited', edited) FROM drafts WHERE source = ? AND (edited OR single)", s.source)
	return listed, s.explain(err)
}

// SaveDraft stores a draft in place of any other.
func (s *Store) SaveDraft(ctx context.Context, d draft.Draft) error {
	return s.write(ctx, func(tx *sql.Tx) error { return s.putDraft(ctx, tx, d, true) })
}

// DeleteDraft forgets an issue's draft, and notes that it was dropped.
func (s *Store) DeleteDraft(ctx context.Context, number int) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		saved, _ := first[draft.Draft](ctx, tx, draftQuery, s.source, number) // one that cannot be read must still go
		review, proposed := saved.Review()
		if err := s.dropDraft(ctx, tx, number, true); err != nil || !proposed {
			return err
		}
		review.Verdict = draft.Dropped
		return s.changeNote(ctx, tx, number, func(n *Note) { n.Discarded = append(n.Discarded, review) })
	})
}

// putDraft replaces an edited draft only if told to, and likewise one that was asked for singly by one that was not.
func (s *Store) putDraft(ctx context.Context, tx *sql.Tx, d draft.Draft, replace bool) error {
	d.SavedAt = time.Now()
	_, err := tx.ExecContext(ctx, `
		INSERT INTO drafts VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET edited = excluded.edited, single = excluded.single, data = excluded.data
		WHERE ? OR (NOT edited AND excluded.single >= single)`,
		s.source, d.Card.Number, d.Edited, d.Single, asJSON[draft.Draft]{d}, replace)
	return err
}

func (s *Store) dropDraft(ctx context.Context, tx *sql.Tx, number int, evenEdited bool) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM drafts WHERE source = ? AND number = ? AND (? OR NOT edited)", s.source, number, evenEdited)
	return err
}
