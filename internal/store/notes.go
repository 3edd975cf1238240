package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/turn"
)

// Note is what the user has settled about an issue without writing to GitHub.
type Note struct {
	Number    int            `json:"number"`
	Snooze    *Snooze        `json:"snooze,omitempty"`
	Handled   *turn.Mark     `json:"handled,omitempty"`
	Choice    card.Choice    `json:"choice,omitzero"`
	Discarded []draft.Review `json:"discarded,omitempty"`
	Dropped   []string       `json:"dropped,omitempty"` // the evidence of each sweep proposal that was discarded
	Local     Local          `json:"local,omitzero"`
}

// Snooze hides an issue until a time or new activity, whichever comes first.
type Snooze struct {
	Until  time.Time `json:"until,omitzero"` // zero waits for activity alone
	Active time.Time `json:"active"`         // the issue's latest activity when it was snoozed
}

// Holds reports whether a snooze, which may be nil, still hides an issue that was last active at a time.
func (s *Snooze) Holds(active, now time.Time) bool {
	return s != nil && !active.After(s.Active) && (s.Until.IsZero() || now.Before(s.Until))
}

// Local is what approvals changed on an issue of an offline source, whose files stay as they are.
type Local struct {
	Changes  []card.Change  `json:"changes,omitempty"` // oldest first
	Comments []rest.Comment `json:"comments,omitempty"`
	At       time.Time      `json:"at,omitzero"` // of the last change; zero if there was none
}

// Notes returns all the source's notes, by issue.
func (s *Store) Notes(ctx context.Context) (map[int]Note, error) {
	notes, err := all[Note](ctx, s.db, "SELECT data FROM notes WHERE source = ?", s.source)
	byIssue := make(map[int]Note, len(notes))
	for _, note := range notes {
		byIssue[note.Number] = note
	}
	return byIssue, s.explain(err)
}

// Note returns an issue's note, which is blank if none was made.
func (s *Store) Note(ctx context.Context, number int) (Note, error) {
	note, err := s.note(ctx, s.db, number)
	return note, s.explain(err)
}

// ChangeNote changes an issue's note in one transaction.
func (s *Store) ChangeNote(ctx context.Context, number int, change func(*Note)) error {
	return s.write(ctx, func(tx *sql.Tx) error { return s.changeNote(ctx, tx, number, change) })
}

func (s *Store) changeNote(ctx context.Context, tx *sql.Tx, number int, change func(*Note)) error {
	note, err := s.note(ctx, tx, number)
	if err != nil {
		return err
	}
	change(&note)
	_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", s.source, number, asJSON[Note]{note})
	return err
}

func (s *Store) note(ctx context.Context, q querier, number int) (Note, error) {
	note, err := first[Note](ctx, q, "SELECT data FROM notes WHERE source = ? AND number = ?", s.source, number)
	if errors.Is(err, ErrNotFound) {
		return Note{Number: number}, nil
	}
	return note, err
}
