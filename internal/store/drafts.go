package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/docket/docket/triage/card"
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

// Editor is whose work a draft holds, besides docket's. It is the edited column.
type Editor int

// The editors.
const (
	Nobody Editor = iota
	Person
	Agent // an outside one, and nobody since
)

// EditorOf tells whose work a draft holds.
func EditorOf(d draft.Draft) Editor {
	switch {
	case d.EditedByPerson():
		return Person
	case d.Edited:
		return Agent
	}
	return Nobody
}

// Listed is a draft that was edited, asked for singly, or proposed by a sweep.
type Listed struct {
	Number  int
	Edited  Editor
	Finding card.Finding
}

// ListedDrafts returns the drafts that belong in the Drafts and Sweep queues, without reading them.
func (s *Store) ListedDrafts(ctx context.Context) ([]Listed, error) {
	listed, err := all[Listed](ctx, s.db,
		"SELECT json_object('number', number, 'edited', edited, 'finding', json(finding)) FROM drafts WHERE source = ? AND (edited OR single)", s.source)
	return listed, s.explain(err)
}

// SaveSweep stores a sweep's drafts in place of the last one's. An edited draft stays as it is.
func (s *Store) SaveSweep(ctx context.Context, drafts []draft.Draft) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM drafts WHERE source = ? AND (edited OR single) AND finding NOTNULL AND NOT edited", s.source)
		for _, d := range drafts {
			if err == nil {
				err = s.putDraft(ctx, tx, d, false)
			}
		}
		return err
	})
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
		if err := s.dropDraft(ctx, tx, number, true); err != nil {
			return err
		}
		evidence := saved.Finding.Evidence
		if evidence != "" {
			return s.changeNote(ctx, tx, number, func(n *Note) { n.Dropped = append(n.Dropped, evidence) })
		}
		if !proposed {
			return nil
		}
		review.Verdict = draft.Dropped
		return s.changeNote(ctx, tx, number, func(n *Note) { n.Discarded = append(n.Discarded, review) })
	})
}

// putDraft replaces an edited draft only if told to, and likewise one that was asked for singly by one that was not.
// An agent's proposal gives way to a person's edit.
func (s *Store) putDraft(ctx context.Context, tx *sql.Tx, d draft.Draft, replace bool) error {
	d.SavedAt = time.Now()
	_, err := tx.ExecContext(ctx, `
		INSERT INTO drafts VALUES (?, ?, ?, ?, ?, iif(?, ?, NULL))
		ON CONFLICT DO UPDATE SET edited = excluded.edited, single = excluded.single, data = excluded.data, finding = excluded.finding
		WHERE ? OR (NOT edited AND excluded.single >= single) OR (edited, excluded.edited) = (?, ?)`,
		s.source, d.Card.Number, EditorOf(d), d.Single, asJSON[draft.Draft]{d}, d.Finding.Kind != "", asJSON[card.Finding]{d.Finding},
		replace, Agent, Person)
	return err
}

func (s *Store) dropDraft(ctx context.Context, tx *sql.Tx, number int, evenEdited bool) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM drafts WHERE source = ? AND number = ? AND (? OR NOT edited)", s.source, number, evenEdited)
	return err
}
