package ui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// repeatable is the last thing that the user did to an issue, kept so that one key does it to another.
type repeatable struct {
	refs     []thread.Ref // that the changes were made to
	changes  []change     // the user's own, and none that docket proposed for that issue
	approved bool
	setAside *setAsideMsg // instead of changes
}

// typedMsg says that the user has written a comment of their own in the editor.
type typedMsg struct {
	ref  thread.Ref
	text string
}

func (r *repeatable) update(msg tea.Msg) {
	switch msg := msg.(type) {
	case amendMsg:
		if !msg.forOneIssue {
			r.add(msg.refs, msg.change)
		}
	case typedMsg:
		r.add([]thread.Ref{msg.ref}, func(_ context.Context, _ *desk.Desk, d desk.Draft) (desk.Draft, error) {
			return d.WithOwnWords("").WithText(msg.text), nil
		})
	case approveMsg:
		r.approved = r.approved || slices.Contains(r.refs, msg[0].ref)
	case setAsideMsg:
		*r = repeatable{setAside: &msg}
	case discardMsg:
		if slices.Contains(r.refs, msg.item.ref) {
			*r = repeatable{}
		}
	}
}

func (r *repeatable) add(refs []thread.Ref, c change) {
	if r.approved || !slices.Equal(refs, r.refs) {
		*r = repeatable{refs: refs}
	}
	r.changes = append(r.changes, c)
}

// repeat does the last action to the selection. If that was approved, it opens the sheet too.
func (s selection) repeat() tea.Msg {
	switch {
	case s.last.setAside != nil:
		again := *s.last.setAside
		again.refs = s.refs
		return again
	case s.last.changes == nil:
		return say("There is nothing to repeat yet.")
	}
	request := s.amend(func(ctx context.Context, d *desk.Desk, draft desk.Draft) (_ desk.Draft, err error) {
		for _, change := range s.last.changes {
			draft, err = change(ctx, d, draft)
			if err != nil {
				break
			}
		}
		return draft, err
	}).once()
	if s.last.approved {
		return request.then(s.keys.send)
	}
	return request
}
