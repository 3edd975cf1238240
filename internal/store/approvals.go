package store

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/turn"
)

// Approve stores an approval with its draft. The same approval made twice is
// stored once, and one whose comment is not known to be out gives way to a newer.
func (s *Store) Approve(ctx context.Context, a Approval) (Approval, error) {
	a.Status = Pending
	a.ApprovedAt = time.Now()
	a.Draft = a.Draft.Kept()
	err := s.write(ctx, func(tx *sql.Tx) error {
		earlier, err := all[Approval](ctx, tx, selectApprovals+"number = ? AND status != ?", s.source, a.Number(), Void)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(earlier, a.alreadyWaitsAs)
		if i >= 0 {
			a = earlier[i]
			return nil
		}
		for _, old := range earlier {
			if err := s.supersede(ctx, tx, old, &a); err != nil {
				return err
			}
		}
		if err := s.keepDraft(ctx, tx, a); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, "INSERT INTO approvals (source, number, status, data) VALUES (?, ?, ?, ?) RETURNING id",
			s.source, a.Number(), a.Status, asJSON[Approval]{a}).Scan(&a.ID)
	})
	return a, err
}

func (a Approval) alreadyWaitsAs(old Approval) bool {
	return old.Status == Pending && old.Unattended == a.Unattended && old.SameAs(a) && reflect.DeepEqual(old.Draft.Basis, a.Draft.Basis)
}

// supersede replaces an old approval whose comment is not known to be out, and hands its doubts to the new one.
func (s *Store) supersede(ctx context.Context, tx *sql.Tx, old Approval, a *Approval) error {
	if old.Status == Pending && old.Effect.CommentID == 0 && (old.Unattended || !a.Unattended) {
		old.stop(Replaced)
	} else if old.Status == Pending || old.Status == Sent || !old.Doubtful {
		return nil
	}
	if old.Doubtful && old.PostID == a.PostID && a.Comment != "" {
		a.Doubtful = true // a late copy of the old comment would race the new one
		if old.Status == Undone && slices.Equal(strings.Fields(old.Draft.Proposal.Body), strings.Fields(a.Draft.Proposal.Body)) {
			old.Doubtful = false // such a copy is wanted again, and could not be told from the new one
		}
	}
	return s.putApproval(ctx, tx, old)
}

// Record stores the progress of an approval whose stored status is was. If that
// has changed meanwhile, the error is ErrWithdrawn.
func (s *Store) Record(ctx context.Context, was Status, a Approval) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var status Status
		if err := tx.QueryRowContext(ctx, "SELECT status FROM approvals WHERE id = ?", a.ID).Scan(&status); err != nil {
			return err
		}
		if status != was {
			return ErrWithdrawn
		}
		if a.Status != was {
			if err := s.conclude(ctx, tx, &a); err != nil {
				return err
			}
		}
		return s.putApproval(ctx, tx, a)
	})
}

// Withdraw takes an approval out of the outbox, if it is there. One that had
// not begun is undone by that; any other is refused until its writes are reverted.
func (s *Store) Withdraw(ctx context.Context, id int64) (a Approval, err error) {
	err = s.write(ctx, func(tx *sql.Tx) (err error) {
		a, err = s.approval(ctx, tx, id)
		if err != nil || a.Status != Pending {
			return err
		}
		a.stop(Undone)
		if a.Began {
			a.Refuse(ErrWithdrawn.Error())
		}
		if err := s.conclude(ctx, tx, &a); err != nil {
			return err
		}
		return s.putApproval(ctx, tx, a)
	})
	return a, err
}

// conclude does what follows from a new status. A sent approval takes its
// draft with it; a refused or undone one gives the draft back.
func (s *Store) conclude(ctx context.Context, tx *sql.Tx, a *Approval) error {
	if err := s.markHandled(ctx, tx, a); err != nil {
		return err
	}
	switch {
	case a.NoDraft:
	case a.Status == Sent || a.Status == Void:
		return s.retireDraft(ctx, tx, a.Draft)
	case a.Status == Undone || !a.Unattended:
		return s.putDraft(ctx, tx, a.Draft, false)
	}
	return nil
}

// markHandled stands in for the marker of an approval with no comment. It
// covers what the draft had seen, and not what was said since.
func (s *Store) markHandled(ctx context.Context, tx *sql.Tx, a *Approval) error {
	mark := turn.MarkOf(a.Draft.Basis, a.Draft.Card.Turn.Digest)
	sent := a.Status == Sent && !a.Unattended
	switch {
	case sent && a.Comment == "":
		return s.changeNote(ctx, tx, a.Number(), func(n *Note) {
			a.Marked = n.Handled == nil || n.Handled.Digest != mark.Digest || n.Handled.Next != mark.Next
			if a.Marked {
				mark.Implied, n.Handled = true, &mark
			}
		})
	case sent && (a.Draft.Decision().Proposes() || a.Draft.Asks()), a.Status == Undone && a.Marked:
		return s.changeNote(ctx, tx, a.Number(), func(n *Note) { n.Handled = nil })
	}
	return nil
}

// keepDraft saves the approved draft, unless other words were saved since it was read.
func (s *Store) keepDraft(ctx context.Context, tx *sql.Tx, a Approval) error {
	if a.Unattended || a.NoDraft {
		return nil
	}
	saved, err := first[draft.Draft](ctx, tx, draftQuery, s.source, a.Number())
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	overtaken := saved.SavedAt.After(a.Draft.SavedAt) && saved.Proposal.Body != a.Draft.Proposal.Body
	return s.putDraft(ctx, tx, a.Draft, a.Draft.Edited && !overtaken)
}

// retireDraft deletes the saved draft, unless it was edited further since it was approved.
func (s *Store) retireDraft(ctx context.Context, tx *sql.Tx, sent draft.Draft) error {
	saved, err := first[draft.Draft](ctx, tx, draftQuery, s.source, sent.Card.Number)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.dropDraft(ctx, tx, sent.Card.Number, saved.SendsSameAs(sent) && saved.Proposal.Body == sent.Proposal.Body)
}

func (s *Store) putApproval(ctx context.Context, tx *sql.Tx, a Approval) error {
	_, err := tx.ExecContext(ctx, "UPDATE approvals SET status = ?, data = ? WHERE id = ?", a.Status, asJSON[Approval]{a}, a.ID)
	return err
}

const selectApprovals = "SELECT json_set(data, '$.id', id) FROM approvals WHERE source = ? AND "

func (s *Store) approval(ctx context.Context, q querier, id int64) (Approval, error) {
	return first[Approval](ctx, q, selectApprovals+"id = ?", s.source, id)
}

// Approval returns an approval as it now stands.
func (s *Store) Approval(ctx context.Context, id int64) (Approval, error) {
	a, err := s.approval(ctx, s.db, id)
	return a, s.explain(err)
}

// Approvals returns an issue's approvals that are not void, oldest first.
func (s *Store) Approvals(ctx context.Context, number int) ([]Approval, error) {
	return s.approvals(ctx, "number = ? AND status != ?", number, Void)
}

// Unsent returns the approvals that wait in the outbox, oldest first.
func (s *Store) Unsent(ctx context.Context) ([]Approval, error) {
	return s.approvals(ctx, "status = ?", Pending)
}

// Unfinished returns, oldest first, what a person approved and is unsent, and
// the ended approvals whose comment may yet have a late copy.
func (s *Store) Unfinished(ctx context.Context) ([]Approval, error) {
	return s.approvals(ctx, "status != ? AND iif(status = ?, data ->> 'unattended' IS NULL, data ->> 'doubtful')", Void, Pending)
}

func (s *Store) approvals(ctx context.Context, where string, args ...any) ([]Approval, error) {
	approvals, err := all[Approval](ctx, s.db, selectApprovals+where+" ORDER BY id", append([]any{s.source}, args...)...)
	return approvals, s.explain(err)
}
