package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

func (m *model) startDuplicate(it *item) tea.Cmd {
	numbers := m.list.targets()
	if !m.alone(it) {
		return m.listOriginals(numbers)
	}
	if similar := it.shownCard().Similar; len(similar) > 0 && similar[0].Relevance != card.Weak {
		return m.compare(numbers, similar[0].Number)
	}
	return m.pickOriginal(numbers, "")
}

// ownOriginal returns the issue that a card's issue repeats. Of two selected
// issues that repeat each other, the older stays open.
func ownOriginal(c card.Card, selected []int) (card.SimilarIssue, error) {
	original, ok := c.Duplicate()
	if !ok || (original.Number > c.Number && slices.Contains(selected, original.Number)) {
		return original, fmt.Errorf("%s is left out: it has no likely original", ref(c.Number))
	}
	return original, nil
}

// listOriginals shows each selected issue with its own original, and offers to close them so.
func (m *model) listOriginals(numbers []int) tea.Cmd {
	p := m.duplicatePager(numbers, "each duplicates its own", func() tea.Cmd {
		return m.amend(numbers, func(ctx context.Context, d desk.Draft) (desk.Draft, error) {
			original, err := ownOriginal(d.Card, numbers)
			if err != nil {
				return d, err
			}
			return m.desk.Drafts.AsDuplicate(ctx, d, original.Number)
		})
	})
	return m.openLoaded(p, func(ctx context.Context) (layout, error) {
		var cards []card.Card
		for _, number := range numbers {
			draft, err := m.savedDraft(ctx, number)
			if err != nil {
				return nil, err
			}
			cards = append(cards, draft.Card)
		}
		return func(t *paint.Theme, _ int) []column {
			var lines []string
			for _, c := range cards {
				outcome := t.Warn.Render("left out: no likely original")
				if original, err := ownOriginal(c, numbers); err == nil {
					outcome = t.Muted.Render("duplicates ") + t.Accent.Render(ref(original.Number)) + " " + paint.Line(original.Title)
				}
				lines = append(lines, t.Accent.Render(ref(c.Number))+" "+t.Strong.Render(paint.Line(c.Title)), "  "+outcome)
			}
			return []column{{title: "Originals of " + subject(numbers), lines: lines}}
		}, nil
	})
}

// pickOriginal asks for one original for all the issues. Only a lone issue has candidates to offer.
func (m *model) pickOriginal(numbers []int, typed string) tea.Cmd {
	of := func(number int, note string) choice {
		return choice{name: ref(number), note: note, pick: func() tea.Cmd { return m.compare(numbers, number) }}
	}
	p := &picker{keys: m.keys, title: "Duplicate of", about: "Choose one, or type any issue's number or URL."}
	if c := m.item(numbers[0]).shownCard(); c != nil && len(numbers) == 1 {
		for _, s := range c.Similar {
			candidate := of(s.Number, string(s.Relevance))
			candidate.name += " " + paint.Cut(paint.Line(s.Title), boxWidth(m.width)-26)
			p.choices = append(p.choices, candidate)
		}
	} else {
		p.choices = []choice{{name: "each its own original", pick: func() tea.Cmd { return m.listOriginals(numbers) }}}
	}
	p.other = func(text string) (choice, bool) {
		number, err := m.parseRef(text)
		return of(number, ""), err == nil
	}
	p.otherFirst = true
	p.search = newField(typed)
	p.find()
	return m.open(p)
}

// duplicatePager makes a pager whose keys accept what it shows, or ask for another original.
func (m *model) duplicatePager(numbers []int, does string, accept func() tea.Cmd) *pager {
	digits := key.NewBinding(key.WithKeys(strings.Split("123456789", "")...), key.WithHelp("1-9", ""))
	return &pager{keys: m.keys, actions: []action{
		{hint{m.keys.enter, does}, func(tea.KeyMsg) tea.Cmd { return accept() }},
		{hint{m.keys.send, "that, and review"}, func(msg tea.KeyMsg) tea.Cmd {
			m.held.keys = slices.Insert(m.held.keys, 0, msg)
			return accept()
		}},
		{hint{m.keys.duplicate, "another"}, func(tea.KeyMsg) tea.Cmd { return m.pickOriginal(numbers, "") }},
		{hint{digits, "by number"}, func(msg tea.KeyMsg) tea.Cmd { return m.pickOriginal(numbers, string(msg.Runes)) }},
	}}
}

// compare shows the first of some issues beside another, and offers to close them as that one's duplicates.
func (m *model) compare(numbers []int, original int) tea.Cmd {
	numbers = except(numbers, original)
	if len(numbers) == 0 {
		return m.say("%s cannot be a duplicate of itself.", ref(original))
	}
	p := m.duplicatePager(numbers, subject(numbers)+" duplicates "+ref(original), func() tea.Cmd {
		delete(m.list.marked, original)
		return m.amend(numbers, func(ctx context.Context, d desk.Draft) (desk.Draft, error) {
			return m.desk.Drafts.AsDuplicate(ctx, d, original)
		})
	})
	return m.openLoaded(p, func(ctx context.Context) (layout, error) {
		left, leftErr := m.desk.Thread(ctx, numbers[0])
		right, rightErr := m.desk.Thread(ctx, original)
		return func(t *paint.Theme, width int) []column {
			var columns []column
			for _, side := range []*thread.Thread{&left, &right} {
				lines := renderThread(canvas{t, width/2 - paint.Margin}, side)
				columns = append(columns, column{title: ref(side.Number), note: issueNote(t, side.Issue, true), lines: lines})
			}
			return columns
		}, errors.Join(leftErr, rightErr)
	})
}
