package store

import (
	"errors"
	"slices"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
)

// ErrWithdrawn reports an approval that was replaced or undone before it was sent.
var ErrWithdrawn = errors.New("the approval was withdrawn")

// Status is how far an approval has got.
type Status string

// The statuses of an approval.
const (
	Pending  Status = "pending"
	Sent     Status = "sent"
	Refused  Status = "refused" // the thread changed, or GitHub said no; the draft is kept
	Replaced Status = "replaced"
	Undone   Status = "undone"
	Void     Status = "void" // it only repeated an earlier one
)

// Approval is the intent to change an issue, and the record of doing so. Each
// step is stored before it is taken, so that any process can finish the rest.
type Approval struct {
	ID      int64       `json:"id"`
	Status  Status      `json:"status"`
	Draft   draft.Draft `json:"draft"`
	PostID  string      `json:"post_id"`
	Comment string      `json:"comment"`           // exactly as posted; empty for none
	Account string      `json:"account,omitempty"` // the login that gave it, if that is known
	Unseen  bool        `json:"unseen,omitempty"`  // a script approved a batch's draft, which nobody was shown
	// NoDraft says that flags named all its changes. It has no words to keep, and saving
	// it would bring those changes back with the next command after an undo.
	NoDraft    bool      `json:"no_draft,omitempty"`
	Unattended bool      `json:"unattended,omitempty"`
	ApprovedAt time.Time `json:"approved_at"`

	Began        bool      `json:"began"`              // writes may have gone out
	Attempted    time.Time `json:"attempted,omitzero"` // when the comment last went out
	Posters      []string  `json:"posters,omitempty"`  // the logins that it went out under
	Doubtful     bool      `json:"doubtful,omitempty"` // a copy of it may yet turn up
	Effect       Effect    `json:"effect"`
	Marked       bool      `json:"marked,omitempty"` // sending it marked the issue as handled
	Warnings     []string  `json:"warnings,omitempty"`
	OtherAccount bool      `json:"other_account,omitempty"` // it was last held back because the token is somebody else's
	Problem      string    `json:"problem,omitempty"`       // why it is not sent
	Changes      []string  `json:"changes,omitempty"`       // how the thread had changed, if that is why
}

// Effect is what an approval changes on GitHub, and so all that undoing it reverts.
type Effect struct {
	Changes    []card.Change `json:"changes,omitempty"` // in the order in which they were made
	CommentID  int64         `json:"comment_id,omitempty"`
	CommentURL string        `json:"comment_url,omitempty"`
}

// Add records changes, each once.
func (e *Effect) Add(changes ...card.Change) {
	for _, c := range changes {
		if !slices.ContainsFunc(e.Changes, c.Is) {
			e.Changes = append(slices.Clip(e.Changes), c)
		}
	}
}

// Remove forgets a change that was not made after all.
func (e *Effect) Remove(c card.Change) { e.Changes = slices.DeleteFunc(slices.Clone(e.Changes), c.Is) }

// Number is the issue that the approval is for.
func (a Approval) Number() int { return a.Draft.Card.Number }

// SameAs reports whether two approvals make the same change on the same turn.
func (a Approval) SameAs(other Approval) bool {
	return a.PostID == other.PostID && a.Draft.SendsSameAs(other.Draft)
}

// Refuse ends an approval that cannot go out.
func (a *Approval) Refuse(problem string, changes ...string) {
	a.stop(Refused)
	a.Problem, a.Changes = problem, changes
}

// stop ends an approval short of its goal. A comment that went out unanswered may still be stored.
func (a *Approval) stop(status Status) {
	a.Status, a.Problem = status, ""
	a.Doubtful = a.Doubtful || a.Effect.CommentID == 0 && !a.Attempted.IsZero()
}

// Summary lists in a few words what the approval changed.
func (a Approval) Summary() string { return card.Summarise(a.Effect.CommentID != 0, a.Effect.Changes) }
