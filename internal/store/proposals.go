package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/docket/docket/triage/draft"
)

// SaveProposal stores an outside agent's draft, unless a person has edited the
// issue's draft or has approved one that is not sent yet. It reports whether it did.
func (s *Store) SaveProposal(ctx context.Context, d draft.Draft) (stored bool, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		saved, err := first[draft.Draft](ctx, tx, draftQuery, s.source, d.Card.Number)
		if saved.EditedByPerson() || err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
		unsent, err := all[Approval](ctx, tx, selectApprovals+"number = ? AND status = ?", s.source, d.Card.Number, Pending)
		if err != nil || len(unsent) > 0 {
			return err
		}
		stored = true
		return s.putDraft(ctx, tx, d, true)
	})
	if err != nil || !stored {
		return false, err
	}
	return true, os.WriteFile(s.proposalFile(), []byte(time.Now().Format(time.RFC3339Nano)), 0o600)
}

// LastProposal changes whenever any process saves a proposal. It is cheap enough to poll.
func (s *Store) LastProposal() string {
	stamp, _ := os.ReadFile(s.proposalFile()) // there is none before the first
	return string(stamp)
}

func (s *Store) proposalFile() string { return filepath.Join(filepath.Dir(s.path), "last-proposal") }
