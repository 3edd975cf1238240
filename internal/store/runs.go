package store

import (
	"context"
	"database/sql"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
)

// KeptRuns is how many runs the log holds.
const KeptRuns = 2000

// Result is a finished run and what it leaves as the draft.
type Result struct {
	Run     card.Run
	Draft   *draft.Draft // nil leaves the saved draft alone
	Replace bool         // the person has agreed to lose an edit
}

// SaveResults logs runs and saves their drafts, all or nothing. A draft with
// nothing to propose removes the one that it outdates.
func (s *Store) SaveResults(ctx context.Context, results ...Result) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, r := range results {
			if err := s.saveResult(ctx, tx, r); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, "DELETE FROM runs WHERE seq <= (SELECT max(seq) FROM runs) - ?", KeptRuns)
		return err
	})
}

func (s *Store) saveResult(ctx context.Context, tx *sql.Tx, r Result) error {
	steps := r.Run.Steps
	r.Run.Steps = nil
	_, err := tx.ExecContext(ctx, "INSERT INTO runs (id, data, steps) VALUES (?, ?, ?)",
		r.Run.ID, asJSON[card.Run]{r.Run}, asJSON[[]card.Step]{steps})
	switch {
	case err != nil || r.Draft == nil:
		return err
	case r.Draft.Card.Draft == nil:
		return s.dropDraft(ctx, tx, r.Run.Number, r.Replace)
	}
	return s.putDraft(ctx, tx, *r.Draft, r.Replace)
}

// Runs returns the latest runs of all sources, newest first and without their steps.
func (s *Store) Runs(ctx context.Context, limit int) ([]card.Run, error) {
	runs, err := all[card.Run](ctx, s.db, "SELECT data FROM runs ORDER BY seq DESC LIMIT ?", limit)
	return runs, s.explain(err)
}

// Run returns the newest run whose id starts with prefix, with its steps.
func (s *Store) Run(ctx context.Context, prefix string) (card.Run, error) {
	run, err := first[card.Run](ctx, s.db, `
		SELECT json_set(data, '$.steps', json(steps)) FROM runs
		WHERE substr(id, 1, length(?1)) = ?1 ORDER BY seq DESC LIMIT 1`, prefix)
	return run, s.explain(err)
}
