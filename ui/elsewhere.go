package ui

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// elsewhereMsg brings the issues of other repositories that resemble an item's.
type elsewhereMsg struct {
	item    *item
	epoch   int
	related []card.SimilarIssue
}

// loadElsewhere looks only once the cursor has rested on an issue, since it needs every repository's index.
func (m *issueModel) loadElsewhere() tea.Cmd {
	it := m.resting.item
	if it == nil || m.rested != m.resting || it.draft == nil || it.elsewhereEpoch == m.epoch || m.looking || !m.backend.workspace.Several() {
		return nil
	}
	m.looking = true
	msg, c := elsewhereMsg{item: it, epoch: m.epoch}, it.draft.Card
	return m.backend.start(func(ctx context.Context) tea.Msg {
		msg.related, _ = it.desk.Elsewhere(ctx, c) // the issue can be worked on without them
		return msg
	})
}

func (m *issueModel) takeElsewhere(msg elsewhereMsg) {
	m.looking = false
	msg.item.elsewhere, msg.item.elsewhereEpoch = msg.related, msg.epoch
}

// compareElsewhere shows the issue beside one of another repository. It offers
// no closing: that one may be private, and a number alone would mean another issue.
func (s selection) compareElsewhere(other card.SimilarIssue) tea.Msg {
	ref, err := thread.ParseRef(other.Name())
	if err != nil {
		return failure(err)
	}
	return &pager{
		actions: []action{{hint{s.keys.enter, "go to " + subject(ref)}, func(tea.KeyMsg) tea.Msg { return jumpMsg(ref) }}},
		load: func(ctx context.Context) (layout, error) {
			left, leftErr := s.desk.Thread(ctx, s.ref.Number)
			right, rightErr := s.backend.desk(ref).Thread(ctx, ref.Number)
			return func(t *paint.Theme, width int) []column {
				columns := sideBySide(t, width, &left, &right)
				columns[0].title = paint.Line(s.ref.Repo.String()) + columns[0].title
				columns[1].title = paint.Line(other.Repo) + columns[1].title
				return columns
			}, errors.Join(leftErr, rightErr)
		},
	}
}
