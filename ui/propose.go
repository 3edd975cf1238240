package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// without treats labels and logins as sets, and returns a new list.
func without(names []string, unwanted ...string) []string {
	_, rest := thread.Split(names, unwanted)
	return rest
}

// tickList makes a picker of several names: those ticked first, then those suggested.
func tickList(title string, ticked, suggested, all []string, apply func(added, removed []string) tea.Msg) *picker {
	p := &picker{title: title}
	for _, name := range thread.Union(thread.Union(ticked, suggested...), all...) {
		c := choice{name: name, ticked: thread.Has(ticked, name)}
		if thread.Has(suggested, name) {
			c.note = "suggested"
		}
		p.choices = append(p.choices, c)
	}
	p.apply = func(names []string) tea.Msg {
		added, removed := without(names, ticked...), without(ticked, names...)
		if len(added)+len(removed) == 0 {
			return nil
		}
		return apply(added, removed)
	}
	return p
}

func (s selection) pickLabels() tea.Msg {
	var ticked, suggested []string
	if p := s.draft.Outgoing(); s.alone() {
		has := s.row.Labels
		if s.thread != nil {
			has = s.thread.Labels
		}
		ticked, suggested = without(thread.Union(has, p.AddLabels...), p.RemoveLabels...), s.shownCard().AreaLabels
	}
	all := thread.Union(s.draft.Proposal.RemoveLabels, s.desk.Facts().Labels...)
	p := tickList("Labels for "+subject(s.refs...), ticked, suggested, all, func(added, removed []string) tea.Msg {
		return s.propose(func(d desk.Draft) desk.Draft { return d.WithLabels(added, removed) })
	})
	p.other = func(name string) (choice, bool) { return choice{name: name, note: "a new label"}, true }
	return p.start("")
}

func (s selection) pickPeople() tea.Msg {
	var ticked, suggested []string
	if s.alone() {
		ticked, suggested = s.draft.Proposal.Assignees, s.shownCard().Owners
	}
	p := tickList("Assign "+subject(s.refs...), ticked, suggested, s.desk.Facts().Assignable, func(added, removed []string) tea.Msg {
		return s.propose(func(d desk.Draft) desk.Draft { return d.WithAssignees(added, removed) })
	})
	p.other = func(login string) (choice, bool) {
		login = strings.TrimPrefix(login, "@")
		return choice{name: login, note: "someone else"}, login != "" && !strings.Contains(login, " ")
	}
	return p.start("")
}

func (s selection) toggleComment() tea.Msg {
	switch {
	case s.alone() && s.draft.Proposal.Body == "":
		return say("This proposal has no comment.")
	case s.draft.NoComment:
		return s.propose(desk.Draft.WithComment)
	}
	return s.propose(desk.Draft.WithoutComment)
}

func (s selection) pickComment() tea.Msg {
	write, replies := editMsg{item: s.item, ownWords: true}, s.desk.Drafts.Replies(thread.Issue{})
	if len(replies) == 0 && s.alone() {
		return write
	}
	p := &picker{title: "Comment on " + subject(s.refs...), about: "Choose a saved reply, or type a comment."}
	if s.alone() {
		p.choices = []choice{{name: "Write your own", request: write}}
	}
	for i, reply := range replies {
		p.choices = append(p.choices, choice{name: reply.Name, note: reply.Why, request: s.amend(func(ctx context.Context, d *desk.Desk, draft desk.Draft) (desk.Draft, error) {
			t, err := d.Thread(ctx, draft.Card.Number)
			return draft.With(d.Drafts.Replies(t.Issue)[i].Draft), err
		})})
	}
	p.other = func(text string) (choice, bool) {
		return choice{name: text, note: "as typed", request: s.propose(func(d desk.Draft) desk.Draft { return d.WithOwnWords(text) })}, true
	}
	return p.start("")
}

func (s selection) pickClose() tea.Msg {
	as := func(reason thread.Reason, note string) choice {
		return choice{name: spoken(reason), note: note, request: s.propose(func(d desk.Draft) desk.Draft { return d.WithClose(card.Close{Reason: reason}) })}
	}
	p := &picker{title: "Close " + subject(s.refs...) + " as", choices: []choice{
		as(thread.Completed, "done, fixed or answered"),
		as(thread.NotPlanned, "won't fix, can't reproduce, stale"),
		{name: "duplicate", note: "of another issue", request: s.pickOriginal("")},
	}}
	if s.draft.Proposal.Close != nil {
		p.choices = append(p.choices, choice{name: "keep it open", request: s.propose(desk.Draft.KeptOpen)})
	}
	return p.start("")
}

// choose drafts again from a maintainer's choice. An edited draft is only replaced if the user agrees.
func (s selection) choose(what card.Choice) tea.Msg {
	redo := s.single().amend(func(ctx context.Context, d *desk.Desk, old desk.Draft) (desk.Draft, error) {
		draft, err := d.Notes.Choose(ctx, old.Card.Number, what)
		if err == nil && what.Form != "" && draft.Card.Decision != what.Form {
			err = fmt.Errorf("%s cannot have a %s: %s", hash(old.Card.Number), formName(what.Form), draft.Card.Reasoning)
		}
		return draft.Kept(), err
	})
	redo.endsRun = true
	if s.draft == nil || !s.draft.Edited {
		return redo
	}
	p := &picker{title: "Replace your edited draft?", choices: []choice{
		{name: "Keep it", note: "change nothing"},
		{name: "Replace it", note: s.keys.revert.Help().Key + " brings it back", request: redo},
	}}
	return p.start("")
}

func (s selection) pickCategory() tea.Msg {
	p := &picker{title: "Category of " + subject(s.ref)}
	for _, category := range s.desk.Pack().Categories {
		p.choices = append(p.choices, choice{name: category.Name, note: category.Description, request: s.choose(card.Choice{Category: category.Name})})
	}
	p.start("")
	// Choosing the guess confirms it, which brings its labels.
	p.cursor = max(slices.IndexFunc(p.choices, func(c choice) bool { return c.name == s.shownCard().Category }), 0)
	return p
}

func (s selection) pickWaived() tea.Msg {
	c := s.shownCard()
	if len(c.Completeness.Missing)+len(c.Turn.Waived) == 0 {
		return say("Nothing is missing from %s.", subject(s.ref))
	}
	p := tickList("Waive for "+subject(s.ref), c.Turn.Waived, nil, c.Completeness.Missing, func(added, removed []string) tea.Msg {
		return s.choose(card.Choice{Waived: card.List(thread.Union(without(c.Turn.Waived, removed...), added...))})
	})
	p.about, p.pointed = "A waived field is no longer asked for.", true
	return p.start("")
}

func (s selection) switchForm() tea.Msg {
	if s.draft.Card.Decision == card.Brief {
		return s.choose(card.Choice{Form: card.Ask})
	}
	return s.choose(card.Choice{Form: card.Brief})
}
