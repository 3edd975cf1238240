package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// without treats labels and logins as sets, and returns a new list.
func without(names []string, unwanted ...string) []string {
	_, rest := thread.Split(names, unwanted)
	return rest
}

// tickList makes a picker of several names: those suggested first, then those ticked.
func tickList(title string, ticked, suggested, all []string, apply func(added, removed []string) tea.Msg) *picker {
	p := &picker{title: title}
	for _, name := range thread.Union(thread.Union(suggested, ticked...), all...) {
		c := choice{name: name, ticked: thread.Has(ticked, name)}
		if thread.Has(suggested, name) {
			c.note = "suggested"
		}
		p.choices = append(p.choices, c)
	}
	p.numbered = len(suggested) > 0 && !slices.ContainsFunc(all, startsWithDigit)
	p.apply = func(names []string) tea.Msg {
		added, removed := without(names, ticked...), without(ticked, names...)
		if len(added)+len(removed) == 0 {
			return nil
		}
		return apply(added, removed)
	}
	return p
}

func startsWithDigit(name string) bool { return name != "" && unicode.IsDigit(rune(name[0])) }

func (s selection) addOfferedLabel() tea.Msg {
	offered := s.offeredLabels()
	if len(offered) == 0 || !s.alone() {
		return s.pickLabels()
	}
	return s.propose(func(d desk.Draft) desk.Draft { return d.WithLabels(offered[:1], nil) })
}

func (s selection) addOfferedOwner() tea.Msg {
	offered := s.offeredOwners()
	if len(offered) == 0 || !s.alone() {
		return s.pickPeople()
	}
	return s.propose(func(d desk.Draft) desk.Draft { return d.WithAssignees(offered[:1], nil) })
}

func (s selection) pickLabels() tea.Msg {
	var ticked, suggested []string
	if s.alone() {
		ticked, suggested = s.labels(), s.offeredLabels()
	}
	all := thread.Union(s.draft.Proposal.RemoveLabels, s.desk.Facts().Labels...)
	p := tickList("Labels for "+subject(s.refs...), ticked, suggested, all, func(added, removed []string) tea.Msg {
		return s.amend(func(_ context.Context, d *desk.Desk, draft desk.Draft) (desk.Draft, error) {
			lacks := without(added, d.Facts().Labels...)
			if d != s.desk && len(lacks) > 0 { // adding it would create it
				return draft, fmt.Errorf("%s has no label %q, so #%d is left out", d.Repo(), lacks[0], draft.Card.Number)
			}
			return draft.WithLabels(added, removed), nil
		})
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
	for _, reply := range replies {
		p.choices = append(p.choices, choice{name: reply.Name, note: reply.Why, detail: reply.Draft.Body, request: s.amend(func(ctx context.Context, d *desk.Desk, draft desk.Draft) (desk.Draft, error) {
			t, err := d.Thread(ctx, draft.Card.Number)
			for _, own := range d.Drafts.Replies(t.Issue) { // each repository has its own
				if own.Name == reply.Name {
					return draft.With(own.Draft), err
				}
			}
			return draft, fmt.Errorf("%s has no reply %q, so #%d is left out", d.Repo(), reply.Name, draft.Card.Number)
		})})
	}
	p.other = func(text string) (choice, bool) {
		return choice{name: text, note: "as typed", request: s.propose(func(d desk.Draft) desk.Draft { return d.WithOwnWords(text) })}, true
	}
	return p.start("")
}

func (s selection) pickClose() tea.Msg {
	closing := func(reason thread.Reason) amendMsg {
		return s.propose(func(d desk.Draft) desk.Draft { return d.WithClose(card.Close{Reason: reason}) })
	}
	as := func(reason thread.Reason, note string) choice {
		return choice{name: spoken(reason), note: note, request: closing(reason)}
	}
	explained := func(reason thread.Reason) choice {
		return choice{name: spoken(reason) + ", and say why", request: closing(reason).then(s.keys.comment)}
	}
	p := &picker{title: "Close " + subject(s.refs...) + " as", numbered: true, choices: []choice{
		as(thread.Completed, "done, fixed or answered"),
		as(thread.NotPlanned, "won't fix, can't reproduce, stale"),
		{name: "duplicate", note: "of another issue", request: s.pickOriginal("")},
		explained(thread.Completed),
		explained(thread.NotPlanned),
	}}
	if s.draft.Proposal.Close != nil {
		p.choices = append(p.choices, choice{name: "keep it open", request: s.propose(desk.Draft.KeptOpen)})
	}
	return p.start("")
}

// choose drafts again from a maintainer's choice.
func (s selection) choose(what card.Choice) tea.Msg {
	redo := s.single().amend(func(ctx context.Context, d *desk.Desk, old desk.Draft) (desk.Draft, error) {
		draft, err := d.Notes.Choose(ctx, old.Card.Number, what)
		if err == nil && what.Form != "" && draft.Card.Decision != what.Form {
			err = fmt.Errorf("%s cannot have a %s: %s", hash(old.Card.Number), purposeName(card.Purpose(what.Form)), draft.Card.Reasoning)
		}
		return draft.Kept(), err
	}).once()
	redo.endsRun = true
	return s.unlessEdited(redo)
}

// unlessEdited asks before a request replaces an edited draft.
func (s selection) unlessEdited(replace amendMsg) tea.Msg {
	if !s.draft.Edited {
		return replace
	}
	what := "your edited draft"
	origin := s.draft.Origin
	if origin.Untouched {
		what = "the proposal from " + paint.Line(origin.Name)
	}
	p := &picker{title: "Replace " + what + "?", choices: []choice{
		{name: "Keep it", note: "change nothing"},
		{name: "Replace it", note: s.keys.revert.Help().Key + " brings it back", request: replace},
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

// switchForm changes between asking and not. The user's own words stay as they are.
func (s selection) switchForm() tea.Msg {
	if s.draft.Outgoing().Purpose == card.Own {
		asks := s.draft.Asks()
		return s.single().propose(func(d desk.Draft) desk.Draft { return d.AsQuestion(!asks) })
	}
	if s.draft.Outgoing().Purpose == card.ToAsk {
		return s.choose(card.Choice{Form: card.Brief})
	}
	return s.choose(card.Choice{Form: card.Ask})
}

func (s selection) useBrief() tea.Msg {
	if s.draft.Card.Brief == "" {
		return s.choose(card.Choice{Form: card.Brief})
	}
	return s.single().propose(desk.Draft.WithBrief).once()
}

// pickMove lists the other proposals that are ready. The draft that one replaces can be brought back.
func (s selection) pickMove() tea.Msg {
	moves, outputs := s.shownCard().Moves, s.jobChoices()
	if len(moves)+len(outputs) == 0 {
		return say("There is no other move for %s.", subject(s.ref))
	}
	p := &picker{title: "Other moves for " + subject(s.ref), numbered: true, choices: outputs}
	for _, move := range moves {
		take := s.single().propose(func(d desk.Draft) desk.Draft { return d.WithMove(move) }).once()
		p.choices = append(p.choices, choice{name: move.Name, note: move.Why, detail: describeProposal(move.Draft), request: take})
	}
	return p.start("")
}

// describeProposal is what a proposal would change, and then its comment.
func describeProposal(p card.Proposal) string {
	return joined("\n", p.Summary(), strings.ReplaceAll(p.Body, "\n\n", "\n"))
}
