package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// amend changes the drafts of some issues, outside Update, and saves them.
// Keys that need those drafts wait for it.
func (m *model) amend(numbers []int, change func(context.Context, desk.Draft) (desk.Draft, error)) tea.Cmd {
	var onScreen *desk.Draft
	if it := m.current(); it != nil {
		onScreen = it.draft
	}
	for _, number := range numbers {
		m.item(number).amending = true
	}
	var changed []desk.Draft
	return m.work.do(func(ctx context.Context) (problems error) {
		for _, number := range numbers {
			draft, err := m.draftOr(ctx, onScreen, number)
			if err == nil {
				draft, err = change(ctx, draft)
			}
			if problems = errors.Join(problems, err); err == nil {
				changed = append(changed, draft)
				m.saver.put(draft)
			}
		}
		return errors.Join(problems, m.saver.flush(ctx))
	}, func(err error) tea.Cmd {
		for _, number := range numbers {
			m.item(number).amending = false
			if !slices.ContainsFunc(changed, func(d desk.Draft) bool { return d.Card.Number == number }) {
				delete(m.list.marked, number) // so that its unchanged draft is not sent with the others
			}
		}
		if len(changed) == 0 {
			m.held.keys = nil // they were meant for the changed drafts
		}
		for _, draft := range changed {
			it := m.item(draft.Card.Number)
			if it.draft != nil && it.draft.Proposal.Body != draft.Proposal.Body {
				it.previous = it.draft
			}
			it.adopt(draft)
		}
		if err != nil || len(changed) == 1 {
			return m.fail(err)
		}
		return m.say("Changed %d drafts. %s reviews them.", len(changed), m.keys.send.Help().Key)
	})
}

// draftOr returns an issue's draft: the one on screen if it is that issue's, or else the desk's.
func (m *model) draftOr(ctx context.Context, onScreen *desk.Draft, number int) (desk.Draft, error) {
	if onScreen != nil && onScreen.Card.Number == number {
		return *onScreen, nil
	}
	return m.savedDraft(ctx, number)
}

// propose is amend for a change that cannot fail.
func (m *model) propose(numbers []int, change func(*desk.Draft)) tea.Cmd {
	return m.amend(numbers, func(_ context.Context, draft desk.Draft) (desk.Draft, error) {
		change(&draft)
		draft.Edited = true
		return draft, nil
	})
}

// without treats labels and logins as sets, and returns a new list.
func without(names []string, unwanted ...string) []string {
	_, rest := thread.Split(names, unwanted)
	return rest
}

// tickList makes a picker of several names: those ticked first, then those suggested.
func (m *model) tickList(title string, ticked, suggested, all []string, apply func(added, removed []string) tea.Cmd) *picker {
	p := &picker{keys: m.keys, title: title}
	for _, name := range thread.Union(thread.Union(ticked, suggested...), all...) {
		c := choice{name: name, ticked: thread.Has(ticked, name)}
		if thread.Has(suggested, name) {
			c.note = "suggested"
		}
		p.choices = append(p.choices, c)
	}
	p.apply = func(names []string) tea.Cmd {
		added, removed := without(names, ticked...), without(ticked, names...)
		if len(added)+len(removed) == 0 {
			return nil
		}
		return apply(added, removed)
	}
	return p
}

// alone reports whether a command is for this item only, and not for a selection.
func (m *model) alone(it *item) bool { return slices.Equal(m.list.targets(), []int{it.number}) }

func (m *model) pickLabels(it *item) tea.Cmd {
	numbers := m.list.targets()
	var has, ticked, suggested []string
	if p := it.draft.Proposal; m.alone(it) {
		if has = m.list.current().Labels; it.thread != nil {
			has = it.thread.Labels
		}
		ticked, suggested = without(thread.Union(has, p.AddLabels...), p.RemoveLabels...), it.shownCard().AreaLabels
	}
	p := m.tickList("Labels for "+subject(numbers), ticked, suggested, thread.Union(has, m.desk.Labels()...), func(added, removed []string) tea.Cmd {
		return m.propose(numbers, func(d *desk.Draft) {
			*d = d.WithLabels(added, removed)
		})
	})
	p.other = func(name string) (choice, bool) { return choice{name: name, note: "a new label"}, true }
	return m.open(p.start())
}

func (m *model) pickPeople(it *item) tea.Cmd {
	numbers := m.list.targets()
	var ticked, suggested []string
	if m.alone(it) {
		ticked, suggested = it.draft.Proposal.Assignees, it.shownCard().Owners
	}
	p := m.tickList("Assign "+subject(numbers), ticked, suggested, m.desk.People(), func(added, removed []string) tea.Cmd {
		return m.propose(numbers, func(d *desk.Draft) {
			d.Proposal.Assignees = thread.Union(without(d.Proposal.Assignees, removed...), added...)
		})
	})
	p.other = func(login string) (choice, bool) {
		login = strings.TrimPrefix(login, "@")
		return choice{name: login, note: "someone else"}, login != "" && !strings.Contains(login, " ")
	}
	return m.open(p.start())
}

func (m *model) toggleComment(it *item) tea.Cmd {
	if m.alone(it) && it.draft.Proposal.Body == "" {
		return m.say("This proposal has no comment.")
	}
	silent := !it.draft.NoComment
	return m.propose(m.list.targets(), func(d *desk.Draft) { d.NoComment = silent })
}

// generated reports whether a draft's text is still docket's own.
func generated(d *desk.Draft) bool {
	return d.Card.Draft != nil && d.Card.Draft.Body == d.Proposal.Body
}

// withComment puts the maintainer's words in place of docket's, or after their own.
func (m *model) withComment(d desk.Draft, text string) desk.Draft { return d.WithOwnWords(text) }

func (m *model) pickComment(it *item) tea.Cmd {
	numbers := m.list.targets()
	write := func() tea.Cmd {
		if it.draft == nil {
			return nil
		}
		if generated(it.draft) {
			it.previous = it.draft
			it.adopt(m.withComment(*it.draft, "")) // saved with the first key typed
		}
		return m.edit(it)
	}
	replies := m.desk.Drafts.Replies(thread.Issue{})
	if len(replies) == 0 && m.alone(it) {
		return write()
	}
	comment := func(text func(thread.Issue) string) func() tea.Cmd {
		return func() tea.Cmd {
			return m.amend(numbers, func(ctx context.Context, d desk.Draft) (desk.Draft, error) {
				t, err := m.desk.Thread(ctx, d.Card.Number)
				return m.withComment(d, text(t.Issue)), err
			})
		}
	}
	p := &picker{keys: m.keys, title: "Comment on " + subject(numbers), about: "Choose a saved reply, or type a comment."}
	if m.alone(it) {
		p.choices = []choice{{name: "Write your own", pick: write}}
	}
	for i, reply := range replies {
		p.choices = append(p.choices, choice{name: reply.Name, pick: comment(func(issue thread.Issue) string { return m.desk.Drafts.Replies(issue)[i].Draft.Body })})
	}
	p.other = func(text string) (choice, bool) {
		return choice{name: text, note: "as typed", pick: comment(func(thread.Issue) string { return text })}, true
	}
	return m.open(p.start())
}

func (m *model) pickClose(it *item) tea.Cmd {
	numbers, needsInfo := m.list.targets(), m.desk.Pack().NeedsInfoLabel
	as := func(reason thread.Reason, note string) choice {
		return choice{name: spoken(reason), note: note, pick: func() tea.Cmd {
			return m.propose(numbers, func(d *desk.Draft) {
				d.Proposal.Close = &card.Close{Reason: reason}
				// Questions and briefs are for an issue that stays open.
				if generated(d) && d.Card.Decision != card.Redirect && d.Card.Decision != card.Route {
					d.NoComment, d.Proposal.Assignees = true, nil
				}
				d.Proposal.AddLabels = without(d.Proposal.AddLabels, needsInfo)
			})
		}}
	}
	p := &picker{keys: m.keys, title: "Close " + subject(numbers) + " as", choices: []choice{
		as(thread.Completed, "done, fixed or answered"),
		as(thread.NotPlanned, "won't fix, can't reproduce, stale"),
		{name: "duplicate", note: "of another issue", pick: func() tea.Cmd { return m.pickOriginal(numbers, "") }},
	}}
	if it.draft.Proposal.Close != nil {
		p.choices = append(p.choices, choice{name: "keep it open", pick: func() tea.Cmd {
			return m.propose(numbers, func(d *desk.Draft) { d.Proposal.Close = nil })
		}})
	}
	return m.open(p.start())
}

// choose drafts again from a maintainer's choice. An edited draft is only replaced if the user agrees.
func (m *model) choose(it *item, what card.Choice) tea.Cmd {
	redo := func() tea.Cmd {
		if it.running() {
			it.run.cancel()
		}
		it.run = nil
		return m.amend([]int{it.number}, func(ctx context.Context, _ desk.Draft) (desk.Draft, error) {
			draft, err := m.desk.Choose(ctx, it.number, what)
			if err == nil && what.Form != "" && draft.Card.Decision != what.Form {
				err = fmt.Errorf("%s cannot have a %s: %s", ref(it.number), formName(what.Form), draft.Card.Reasoning)
			}
			draft.Single = true
			return draft, err
		})
	}
	if it.draft == nil || !it.draft.Edited {
		return redo()
	}
	return m.open((&picker{keys: m.keys, title: "Replace your edited draft?", choices: []choice{
		{name: "Keep it", note: "change nothing", pick: func() tea.Cmd { return nil }},
		{name: "Replace it", note: m.keys.revert.Help().Key + " brings it back", pick: redo},
	}}).start())
}

func (m *model) pickCategory(it *item) tea.Cmd {
	p := &picker{keys: m.keys, title: "Category of " + ref(it.number)}
	for _, category := range m.desk.Pack().Categories {
		p.choices = append(p.choices, choice{name: category.Name, note: category.Description, pick: func() tea.Cmd {
			return m.choose(it, card.Choice{Category: category.Name})
		}})
	}
	// Choosing the guess confirms it, which brings its labels.
	p.start().cursor = max(slices.IndexFunc(p.choices, func(c choice) bool { return c.name == it.shownCard().Category }), 0)
	return m.open(p)
}

func (m *model) pickWaived(it *item) tea.Cmd {
	c := it.shownCard()
	if len(c.Completeness.Missing)+len(c.Turn.Waived) == 0 {
		return m.say("Nothing is missing from %s.", ref(it.number))
	}
	p := m.tickList("Waive for "+ref(it.number), c.Turn.Waived, nil, c.Completeness.Missing, func(added, removed []string) tea.Cmd {
		return m.choose(it, card.Choice{Waived: card.List(thread.Union(without(c.Turn.Waived, removed...), added...))})
	})
	p.about = "A waived field is no longer asked for."
	p.start().aimed = true
	return m.open(p)
}

func (m *model) switchForm(it *item) tea.Cmd {
	if it.draft.Card.Decision == card.Brief {
		return m.choose(it, card.Choice{Form: card.Ask})
	}
	return m.choose(it, card.Choice{Form: card.Brief})
}
