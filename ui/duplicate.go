package ui

import (
	"context"
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

func (s selection) startDuplicate() tea.Msg {
	if !s.alone() {
		return s.listOriginals()
	}
	original := s.draft.Finding.Original
	if original != 0 {
		return s.compare(original)
	}
	similar := s.shownCard().Similar
	if len(similar) > 0 && similar[0].Relevance != card.Weak {
		return s.compare(similar[0].Number)
	}
	return s.pickOriginal("")
}

// ownOriginal returns the issue that a card's issue repeats. Of two selected
// issues that repeat each other, the older stays open.
func (s selection) ownOriginal(c card.Card) (card.SimilarIssue, bool) {
	original, ok := c.Duplicate()
	selected := slices.ContainsFunc(s.refs, func(ref thread.Ref) bool {
		return ref.Number == original.Number && s.backend.desk(ref).Repo().String() == c.Repo
	})
	return original, ok && (!selected || original.Number < c.Number)
}

// listOriginals shows each selected issue with its own original, and offers to close them so.
func (s selection) listOriginals() *pager {
	p := s.duplicatePager("each duplicates its own", func(ctx context.Context, d *desk.Desk, draft desk.Draft) (desk.Draft, error) {
		original, ok := s.ownOriginal(draft.Card)
		if !ok {
			return draft, errLeftOut
		}
		return d.Drafts.AsDuplicate(ctx, draft, original.Number)
	})
	p.load = func(ctx context.Context) (layout, error) {
		var cards []card.Card
		for _, ref := range s.refs {
			draft, err := s.backend.draft(ctx, ref, nil)
			if err != nil {
				return nil, err
			}
			cards = append(cards, draft.Card)
		}
		return func(t *paint.Theme, _ int) []column {
			var lines []string
			for i, c := range cards {
				outcome := t.Warn.Render("left out: no likely original")
				if original, ok := s.ownOriginal(c); ok {
					outcome = t.Muted.Render("duplicates ") + heading(t, thread.Ref{Repo: s.refs[i].Repo, Number: original.Number}, original.Title)
				}
				lines = append(lines, heading(t, s.refs[i], c.Title), "  "+outcome)
			}
			return []column{{title: "Originals of " + subject(s.refs...), passages: plainPassages(lines)}}
		}, nil
	}
	return p
}

// pickOriginal asks for one original for all the issues. Only a lone issue has candidates to offer.
func (s selection) pickOriginal(typed string) *picker {
	p := &picker{title: "Duplicate of", about: "Choose one, or type words, a number or a URL.", otherFirst: true, lookUp: s.searchOriginals}
	if !s.alone() {
		p.choices = []choice{{name: "each its own original", request: s.listOriginals()}}
	} else if c := s.shownCard(); c != nil {
		for _, similar := range c.Similar {
			p.choices = append(p.choices, s.original(similar.Number, similar.Title, string(similar.Relevance), similar.Why))
		}
	}
	p.other = func(text string) (choice, bool) {
		to, err := thread.ParseRef(text)
		if err == nil && !to.Repo.IsZero() && !to.Repo.Is(s.desk.Repo()) {
			return choice{name: subject(to), note: "another repository", request: say("An original must be in the same repository. Name that one in a comment.")}, true
		}
		to.Repo = s.ref.Repo
		return choice{name: subject(to), request: s.compare(to.Number)}, err == nil
	}
	return p.start(typed)
}

// original is an issue in the picker.
func (s selection) original(number int, title, note, detail string) choice {
	name := hash(number) + " " + paint.Cut(paint.Line(title), boxWidth(s.width)-26)
	return choice{name: name, note: note, detail: detail, request: s.compare(number)}
}

func sideBySide(t *paint.Theme, width int, left, right *thread.Thread) []column {
	half := canvas{t, width/2 - paint.Margin}
	return []column{threadColumn(half, left), threadColumn(half, right)}
}

// duplicatePager makes a pager whose keys accept what it shows, or ask for another original.
func (s selection) duplicatePager(does string, accept change) *pager {
	return &pager{actions: []action{
		{hint{s.keys.enter, does}, func(tea.KeyMsg) tea.Msg { return s.amend(accept) }},
		{hint{s.keys.send, "that, and review"}, func(tea.KeyMsg) tea.Msg { return s.amend(accept).then(s.keys.send) }},
		{hint{s.keys.duplicate, "another"}, func(tea.KeyMsg) tea.Msg { return s.pickOriginal("") }},
		{hint{s.keys.digit, "by number"}, func(digit tea.KeyMsg) tea.Msg { return s.pickOriginal(string(digit.Runes)) }},
	}}
}

// compare shows the first of the issues beside another, and offers to close them as that one's duplicates.
func (s selection) compare(number int) tea.Msg {
	original := thread.Ref{Repo: s.ref.Repo, Number: number}
	copies := except(s.refs, original)
	if len(copies) == 0 {
		return say("%s cannot be a duplicate of itself.", subject(original))
	}
	p := s.duplicatePager(subject(copies...)+" duplicates "+subject(original), func(ctx context.Context, d *desk.Desk, draft desk.Draft) (desk.Draft, error) {
		if d != s.desk || draft.Card.Number == number {
			return draft, errLeftOut
		}
		return d.Drafts.AsDuplicate(ctx, draft, number)
	})
	p.load = func(ctx context.Context) (layout, error) {
		left, leftErr := s.backend.desk(copies[0]).Thread(ctx, copies[0].Number)
		right, rightErr := s.desk.Thread(ctx, number)
		return func(t *paint.Theme, width int) []column { return sideBySide(t, width, &left, &right) }, errors.Join(leftErr, rightErr)
	}
	return p
}
