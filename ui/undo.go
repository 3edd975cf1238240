package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
)

// lastAction is the latest thing that took issues off the user's hands.
type lastAction struct {
	numbers []int
	cursor  int // the issue that it left the cursor on
	// putBack reverts a snooze or a mark. It is nil for an approval.
	putBack func(ctx context.Context, number int) error
	count   *int // where the tally has it
}

// moveOn goes to the next issue, and remembers what undo would take back.
func (m *model) moveOn(numbers []int, putBack func(context.Context, int) error) {
	m.list.advance(numbers)
	m.focus, m.last = queuePane, lastAction{numbers: numbers, cursor: m.list.number(), putBack: putBack}
}

// undo takes back the last action. Once the cursor has moved, an approval of
// the issue under it, or of those selected, comes first.
func (m *model) undo() tea.Cmd {
	last, here := m.last, m.list.targets()
	fresh := last.numbers != nil && last.cursor == m.list.number() && len(m.list.marked) == 0
	if fresh && last.putBack != nil {
		m.last, *last.count = lastAction{}, *last.count-len(last.numbers)
		return m.eachIssue(last.numbers, last.putBack, func() tea.Cmd {
			return tea.Batch(m.jump(last.numbers[0]), m.say("Put back %s.", subject(last.numbers)))
		})
	}
	candidates := [][]int{here, last.numbers}
	if fresh {
		slices.Reverse(candidates)
	}
	return openSheet(m, "Undo in "+m.destination(), func(ctx context.Context) ([]desk.UndoPlan, error) {
		var plans []desk.UndoPlan
		var problem error
		for _, numbers := range candidates {
			for _, number := range numbers {
				if plan, err := m.desk.Outbox.PlanUndo(ctx, number); err == nil {
					plans = append(plans, plan)
				} else {
					problem = err
				}
			}
			if len(plans) > 0 {
				return plans, nil
			}
		}
		return nil, cmp.Or(problem, errors.New("there is nothing to undo"))
	}, m.fillUndo)
}

func (m *model) fillUndo(s *sheet, plans []desk.UndoPlan) {
	skipBot := false
	describe := func() {
		s.slips = nil
		for _, plan := range plans {
			slip, label := describeUndo(plan), ""
			if skipBot {
				label = plan.SkipLabel
				slip.add(good, "label", label)
			} else if plan.SkipLabel != "" {
				slip.add(quiet, "note", fmt.Sprintf("A bot may answer this turn again, unless it has the label %s.", plan.SkipLabel))
			}
			slip.commit = func() tea.Cmd { return m.revoke(plan, label, slip) }
			s.slips = append(s.slips, slip)
		}
	}
	describe()
	if slices.ContainsFunc(plans, func(p desk.UndoPlan) bool { return p.SkipLabel != "" }) {
		s.option = &action{hint{m.keys.skipBot, m.keys.skipBot.Help().Desc}, func(tea.KeyMsg) tea.Cmd {
			skipBot = !skipBot
			describe()
			return nil
		}}
	}
	s.verb, s.approve = "undo", func() (tea.Cmd, bool) {
		numbers, cmd, done := s.commitAll()
		m.last = lastAction{}
		clear(m.list.marked)
		m.list.done = nil
		m.list.visit(&queue.Row{Number: numbers[0], Title: s.slips[0].title})
		return cmd, done
	}
}

func describeUndo(plan desk.UndoPlan) *slip {
	s, effect := &slip{number: plan.Number(), title: plan.Draft.Card.Title}, plan.Effect
	if plan.Status != "sent" {
		s.add(warn, "withdraw", "the approval, and revert whatever has gone out")
	}
	for _, change := range slices.Backward(effect.Changes) {
		verb, object := change.Inverse().Describe()
		s.add(warn, verb, object)
	}
	if effect.CommentID != 0 {
		s.add(warn, "delete", "the comment, which becomes a draft again")
		s.comment, s.body = plan.Draft.Proposal.Body, plan.Draft.Proposal.Body
	}
	return s
}

func (m *model) revoke(plan desk.UndoPlan, skipLabel string, slip *slip) tea.Cmd {
	return m.write(m.item(plan.Number()), slip, func(ctx context.Context) (desk.Approval, error) {
		return m.desk.Outbox.Undo(ctx, plan.Number(), skipLabel)
	}, func(desk.Approval) string {
		m.tally.undone++
		return "undone"
	})
}
