package ui

import (
	"context"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// plan is a draft with what approving it would do.
type plan struct {
	issue   thread.Issue
	draft   desk.Draft
	preview desk.Preview
	idle    bool // it has nothing to send
	err     error
}

// openSheet gives the keyboard to a sheet at once, and fills it when load has run.
func openSheet[T any](m *model, title string, load func(context.Context) (T, error), fill func(*sheet, T)) tea.Cmd {
	s := &sheet{keys: m.keys, spinner: &m.spinner, title: title}
	switch {
	case m.status.DryRun:
		s.banner = "This is a dry run: nothing will be written."
	case m.status.ReadOnly:
		s.banner = "Without a token nothing can be written: run `gh auth login`, or set GH_TOKEN."
	case m.status.Unreachable:
		s.banner = "GitHub is out of reach. An approval waits in the outbox, and goes out later unless the thread has changed."
	}
	m.dialog = s
	return tea.Batch(s.hush(), call(m.work, load, func(value T, err error) tea.Cmd {
		if m.dialog != s {
			return nil
		}
		if err != nil {
			m.dialog = nil
			return m.fail(err)
		}
		if fill(s, value); m.status.ReadOnly && !m.status.DryRun {
			s.approve = nil
		}
		s.reveal()
		return nil
	}))
}

// review shows what the current draft, or each selected one, would post and change.
func (m *model) review(it *item) tea.Cmd {
	numbers, onScreen := m.list.targets(), it.shown()
	return openSheet(m, "Send to "+m.destination(), func(ctx context.Context) ([]plan, error) {
		plans := make([]plan, len(numbers))
		for i, number := range numbers {
			plans[i] = m.plan(ctx, onScreen, number)
		}
		if len(plans) == 1 {
			return plans, plans[0].err
		}
		return plans, nil
	}, m.fillReview)
}

func (m *model) destination() string {
	if m.status.Local {
		return "the local copy of " + m.repoName()
	}
	return m.repoName()
}

func (m *model) plan(ctx context.Context, onScreen *desk.Draft, number int) plan {
	t, err := m.desk.Thread(ctx, number)
	p := plan{issue: t.Issue, err: err}
	p.issue.Number = number
	if p.err == nil {
		p.draft, p.err = m.draftOr(ctx, onScreen, number)
	}
	if p.idle = p.err == nil && p.draft.Outgoing().IsEmpty(); p.err == nil && !p.idle {
		p.preview, p.err = m.desk.Outbox.Preview(ctx, p.draft)
	}
	return p
}

func (m *model) fillReview(s *sheet, plans []plan) {
	for _, p := range plans {
		slip := describePlan(p, m.modelName() != "" && m.item(p.issue.Number).running())
		if p.err == nil && !p.idle && len(p.preview.Stale) == 0 {
			slip.commit = func() tea.Cmd { return m.send(p, slip) }
		}
		s.slips = append(s.slips, slip)
	}
	switch ready := s.ready(); {
	case ready > 0:
		if s.verb = "approve"; len(plans) > 1 {
			s.verb += " " + card.Count(ready, "issue")
		}
		s.approve = func() (tea.Cmd, bool) {
			numbers, cmd, done := s.commitAll()
			m.moveOn(numbers, nil)
			return tea.Batch(cmd, m.draftAhead()), done
		}
	case len(plans) == 1 && plans[0].idle:
		s.verb, s.approve = "mark it handled and move on", func() (tea.Cmd, bool) { return m.handle([]int{plans[0].issue.Number}), true }
	case len(plans) == 1:
		s.verb, s.approve = "keep this draft for the thread as it now is", func() (tea.Cmd, bool) {
			return m.amend([]int{plans[0].issue.Number}, func(ctx context.Context, _ desk.Draft) (desk.Draft, error) {
				return m.desk.Drafts.Rebase(ctx, plans[0].draft)
			}), true
		}
	}
}

func describePlan(p plan, modelAtWork bool) *slip {
	s := &slip{number: p.issue.Number, title: p.issue.Title}
	if p.err != nil {
		s.add(bad, "left out", p.err.Error())
		return s
	}
	if p.idle {
		s.add(quiet, "nothing", "to post or change. "+p.draft.Card.Reasoning)
		return s
	}
	v := p.preview
	for _, change := range v.Stale {
		s.add(bad, "changed", change)
	}
	if len(v.Stale) > 0 {
		s.add(bad, "", "The draft was written before that, and cannot be sent as it stands.")
	}
	if modelAtWork {
		s.add(warn, "early", "The model has not finished; approving stops it.")
	}
	s.add(good, "label", strings.Join(v.AddLabels, ", "))
	s.add(warn, "unlabel", strings.Join(v.RemoveLabels, ", "))
	s.add(good, "assign", strings.Join(v.Assignees, ", "))
	s.add(warn, "close", closing(v.Close))
	if len(v.NewLabels) > 0 {
		s.add(warn, "note", "The repository lacks, and would gain: "+strings.Join(v.NewLabels, ", "))
	}
	if len(v.Unassignable) > 0 {
		s.add(warn, "note", "Cannot be assigned, and left out: "+strings.Join(v.Unassignable, ", "))
	}
	if s.comment, s.body = v.Comment, v.Body; v.Comment == "" {
		s.add(quiet, "comment", "none")
	} else {
		s.add(quiet, "comment", "as below")
	}
	return s
}

func closing(c *card.Close) string {
	switch {
	case c == nil:
		return ""
	case c.DuplicateOf != 0:
		return "as a duplicate of " + ref(c.DuplicateOf)
	}
	return "as " + spoken(c.Reason)
}

// send approves a plan in the background.
func (m *model) send(p plan, slip *slip) tea.Cmd {
	it := m.item(p.issue.Number)
	it.adopt(p.draft)
	r := it.run
	if r != nil {
		r.cancel()
	}
	return m.write(it, slip, func(ctx context.Context) (desk.Approval, error) {
		if r != nil {
			<-r.stopped // or it might save its draft after this one has gone
		}
		if err := m.saver.flush(ctx); err != nil {
			return desk.Approval{}, err
		}
		return m.desk.Outbox.Approve(ctx, p.preview)
	}, func(a desk.Approval) string {
		if a.Status == "void" {
			return "was already sent"
		}
		it.sent = true
		if m.tally.sent++; p.preview.Close != nil {
			m.tally.closed++
		}
		return "sent"
	})
}

// write runs an approval or an undo, and reports how it ended wherever the user now is.
func (m *model) write(it *item, slip *slip, work func(context.Context) (desk.Approval, error), done func(desk.Approval) string) tea.Cmd {
	it.writes++
	m.sending++
	it.refusal, it.sent = "", false
	return call(m.work, work, func(a desk.Approval, err error) tea.Cmd {
		it.writes--
		m.sending--
		if m.loader.rowsStale = true; m.editor == nil || it != m.current() {
			it.forget()
		}
		var unsent *desk.UnsentError
		var stale *desk.StaleError
		switch {
		case errors.Is(err, desk.ErrDryRun):
			m.tally.rehearsed++
			slip.outcome = &fact{warn, "-", "[DRY-RUN] Would change it; nothing was written"}
		case errors.As(err, &unsent):
			slip.outcome = &fact{warn, "…", "waits in the outbox: " + unsent.Cause.Error()}
		case errors.As(err, &stale):
			slip.outcome = &fact{bad, "✗", "was not sent, and the draft is kept: " + strings.Join(stale.Changes, "; ")}
		case err != nil:
			slip.outcome = &fact{bad, "✗", "failed: " + err.Error()}
		case len(a.Warnings) > 0:
			slip.outcome = &fact{warn, "!", done(a) + ": " + strings.Join(a.Warnings, " ")}
		default:
			slip.outcome, it.run, it.previous = &fact{good, "✓", done(a)}, nil, nil
		}
		if m.tally.refused = except(m.tally.refused, it.number); slip.outcome.tone == bad {
			it.refusal = ref(it.number) + " " + slip.outcome.text
			m.tally.refused = append(m.tally.refused, it.number)
		}
		return m.notify(notice{tone: slip.outcome.tone, issue: it.number, text: joined(" ", slip.outcome.label, ref(it.number), slip.outcome.text)})
	})
}
