package outbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/thread"
)

// StaleError reports a thread that is no longer the one that the draft was written for.
type StaleError struct {
	Number  int
	Changes []string // redacted
}

func (e *StaleError) Error() string {
	return fmt.Sprintf("#%d changed after the draft was made, so it was not posted and the draft is kept: %s",
		e.Number, strings.Join(e.Changes, "; "))
}

// UnsentError reports an approval that is stored and still waits in the outbox.
type UnsentError struct {
	Number int
	Cause  error
}

func (e *UnsentError) Error() string {
	return fmt.Sprintf("#%d is approved and waits in the outbox: %v", e.Number, e.Cause)
}

func (e *UnsentError) Unwrap() error { return e.Cause }

// AccountError reports an approval that waits because the token is now somebody else's.
type AccountError struct{ Approver, Viewer string }

func (e *AccountError) Error() string {
	return fmt.Sprintf("it was approved as %s, and the token is now %s's: log in as %[1]s, or approve it again to send it as %[2]s", e.Approver, e.Viewer)
}

// errHeldUp ends a pass whose check of the thread has grown too old to write on.
var errHeldUp = errors.New("GitHub kept the change waiting for too long")

// tooSoonError ends a pass that cannot yet tell whether a comment was stored.
type tooSoonError struct{ until time.Time }

func (*tooSoonError) Error() string { return "GitHub may yet store the comment" }

// errorFor is the error that an approval's status stands for. cause is why the last pass failed, if it did.
func errorFor(a store.Approval, cause error) error {
	switch {
	case a.Status == store.Sent || a.Status == store.Void:
		return nil
	case a.Status == store.Pending:
		return &UnsentError{a.Number(), cause}
	case a.Status == store.Refused && len(a.Changes) > 0:
		return &StaleError{a.Number(), a.Changes}
	}
	return fmt.Errorf("#%d was not posted: %s", a.Number(), cmp.Or(a.Problem, "the approval was "+string(a.Status)))
}

// gone says how an issue has left the repository, if err proves that it has.
func gone(err error) string {
	switch {
	case ghclient.Hidden(err):
	case errors.Is(err, thread.ErrNotFound):
		return "was deleted"
	case errors.Is(err, ghclient.ErrMoved):
		return "was transferred"
	}
	return ""
}

// denied reports whether GitHub has said no, so that trying again would not help.
func denied(err error) bool {
	refusals := []error{ghclient.ErrForbidden, ghclient.ErrRejected, errIgnored, errClosedAlready}
	return slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}
