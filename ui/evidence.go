package ui

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/browser"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
	"github.com/docket/docket/ui/internal/prose"
)

// enter opens what is under the cursor in the card or the steps, or the thread in its pane. Elsewhere it triages.
func (s selection) enter() tea.Msg {
	switch s.focus {
	case queuePane, draftPane:
		if s.alone() && s.draft.Finding.Kind != "" { // a run would replace the proposal
			return s.showEvidence()
		}
		return s.triage()
	case issuePane:
		return s.read()
	}
	s = s.single()
	switch to := s.target().(type) {
	case similarTarget:
		if to.Repo != "" {
			return s.compareElsewhere(card.SimilarIssue(to))
		}
		return s.compare(to.Number)
	case fileTarget:
		return filePager(s.desk, card.SuspectedFile(to))
	case stepTarget:
		return textPager(to.Name, joined(" · ", to.Model, to.Prompt, spent(to.Usage), took(to.Took)), joined("\n\n", to.Args, to.Result, to.Detail))
	case fieldTarget:
		return textPager(spoken(to.name), "as quoted from the thread", to.field.Quote)
	case warningTarget:
		return textPager("Warning", "", string(to))
	case missingTarget:
		return s.pickWaived()
	case solvedTarget:
		return s.pickClose()
	case labelTarget:
		return s.propose(func(d desk.Draft) desk.Draft { return d.WithLabels([]string{string(to)}, nil) })
	case ownerTarget:
		return s.propose(func(d desk.Draft) desk.Draft { return d.WithAssignees([]string{string(to)}, nil) })
	}
	return nil
}

// read shows the thread at full size, from where its pane has got to.
func (s selection) read() tea.Msg {
	start, _ := s.report.place()
	p := &pager{load: func(ctx context.Context) (layout, error) {
		th, err := s.desk.Thread(ctx, s.ref.Number)
		return func(t *paint.Theme, width int) []column {
			col := threadColumn(canvas{t, width - paint.Margin}, &th)
			col.start = start
			return []column{col}
		}, err
	}}
	if s.model != "" {
		p.actions = []action{{hint{s.keys.summarise, "summary"}, func(tea.KeyMsg) tea.Msg { return s.summary(p) }}}
	}
	return p
}

// summary has the model sum up the thread, and leads back to the reader.
func (s selection) summary(reader *pager) *pager {
	return &pager{parent: reader, waiting: paint.Line(s.model) + " is reading " + subject(s.ref) + "…", load: func(ctx context.Context) (layout, error) {
		text, err := s.desk.Summarise(ctx, s.ref.Number, s.model)
		return func(t *paint.Theme, width int) []column {
			lines := prose.New(t, width-paint.Margin).Markdown(text)
			return []column{{title: "Summary of " + subject(s.ref), note: t.Muted.Render("by " + paint.Line(s.model)), passages: plainPassages(lines)}}
		}, err
	}}
}

func threadColumn(c canvas, th *thread.Thread) column {
	title, _ := threadTitle(th.Number, th.Title, c.width)
	return column{title: title, passages: renderThread(c, th)}
}

func textPager(title, note, text string) *pager {
	return &pager{layout: func(t *paint.Theme, width int) []column {
		lines := paint.WrapAll(paint.Text(text), width-paint.Margin)
		return []column{{title: paint.Line(title), note: t.Muted.Render(paint.Line(note)), passages: plainPassages(lines)}}
	}}
}

func filePager(d *desk.Desk, f card.SuspectedFile) *pager {
	note := f.Why
	if len(f.Commits) > 0 {
		note = fmt.Sprintf("%.7s %s", f.Commits[0].SHA, f.Commits[0].Subject)
	}
	return &pager{load: func(context.Context) (layout, error) {
		data, err := d.ReadFile(f.Path)
		return func(t *paint.Theme, width int) []column {
			lines, at := prose.New(t, width-paint.Margin).File(f.Path, string(data), f.Line)
			return []column{{title: place(f), note: t.Muted.Render(paint.Line(note)), passages: plainPassages(lines), offset: max(at-6, 0)}}
		}, err
	}}
}

func (s selection) browse() tea.Msg {
	if s.thread == nil || (!strings.HasPrefix(s.thread.URL, "https://") && !strings.HasPrefix(s.thread.URL, "http://")) {
		return say("%s has no web page.", subject(s.ref))
	}
	url, ref, launcher := s.thread.URL, s.ref, s.opts.Getenv("GH_BROWSER")
	return commandMsg(compute(func() tea.Msg { // a browser may stay for longer than the console
		if err := browser.New(launcher, io.Discard, io.Discard).Browse(url); err != nil {
			return failure(fmt.Errorf("no browser would open %s: set $BROWSER", url))
		}
		return say("Opened %s in the browser.", subject(ref))
	}))
}

// copyDraft tries the system's clipboard and the terminal's: only one of them works over SSH.
func (s selection) copyDraft() tea.Msg {
	text := termsafe.Text(s.shown().Proposal.Body)
	if text == "" {
		return say("There is no text to copy.")
	}
	return commandMsg(compute(func() tea.Msg {
		_, _ = io.WriteString(s.opts.Out, ansi.SetSystemClipboard(text)) // a terminal does not say whether it obeyed
		if err := clipboard.WriteAll(text); err != nil {
			return say("Asked the terminal to copy the draft.")
		}
		return say("Copied the draft.")
	}))
}
