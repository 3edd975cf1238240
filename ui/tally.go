package ui

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// tally counts what was done, for the line that is left on quitting.
type tally struct {
	sent, closed, undone, snoozed, handled, dryRun int
	refused                                        []thread.Ref
}

func (t tally) summary(unsent, edited int) string {
	part := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("%d %s", n, what)
	}
	done := joined(", ", part(t.sent, "sent"), part(t.closed, "closed"), part(t.undone, "undone"),
		part(t.snoozed, "snoozed"), part(t.handled, "marked handled"), part(t.dryRun, "not written in this dry run"))
	line := cmp.Or(done, "Nothing sent") + "."
	if len(t.refused) > 0 {
		refs := make([]string, len(t.refused))
		for i, ref := range t.refused {
			refs[i] = subject(ref)
		}
		line += " Failed, with the draft kept: " + strings.Join(refs, ", ") + "."
	}
	if edited > 0 {
		line += " " + card.Count(edited, "edited draft") + " kept."
	}
	if unsent > 0 {
		line += fmt.Sprintf(" %s unsent in the outbox: see `docket drafts`.", card.Count(unsent, "approval"))
	}
	return line
}

func (t *tally) countWrite(w writtenMsg) {
	t.refused = except(t.refused, w.part.ref)
	switch {
	case w.outcome().tone == bad:
		t.refused = append(t.refused, w.part.ref)
	case errors.Is(w.err, desk.ErrDryRun):
		t.dryRun++
	case w.err != nil: // it waits in the outbox, which is counted on quitting
	case w.done == undone:
		t.undone++
	case w.done == sent:
		t.sent++
		if w.part.preview.Close != nil {
			t.closed++
		}
	}
}

func (t *tally) countSetAside(how setAsideMsg, n int) {
	if how.snooze {
		t.snoozed += n
	} else {
		t.handled += n
	}
}
