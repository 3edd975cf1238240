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
	"github.com/docket/docket/ui/internal/paint"
	"github.com/docket/docket/ui/internal/prose"
)

// commandMsg asks for a command to be run.
type commandMsg tea.Cmd

// enter opens what is under the cursor in the card or the steps. Elsewhere it triages.
func (s selection) enter() tea.Msg {
	if s.focus != cardPane && s.focus != stepsPane {
		return triageMsg(s.refs)
	}
	s = s.single()
	switch to := s.target().(type) {
	case similarTarget:
		return s.compare(to.Number)
	case fileTarget:
		return filePager(s.desk, card.SuspectedFile(to))
	case stepTarget:
		return textPager(to.Name, joined(" · ", to.Model, to.Prompt, spent(to.Usage), took(to.Took)), joined("\n\n", to.Args, to.Result, to.Detail))
	case fieldTarget:
		return textPager(spoken(to.name), "as quoted from the thread", to.field.Quote)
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

func textPager(title, note, text string) *pager {
	return &pager{layout: func(t *paint.Theme, width int) []column {
		lines := paint.WrapAll(paint.Text(text), width-paint.Margin)
		return []column{{title: paint.Line(title), note: t.Muted.Render(paint.Line(note)), lines: lines}}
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
			return []column{{title: place(f), note: t.Muted.Render(paint.Line(note)), lines: lines, focus: at}}
		}, err
	}}
}

func (s selection) browse() tea.Msg {
	if s.thread == nil || (!strings.HasPrefix(s.thread.URL, "https://") && !strings.HasPrefix(s.thread.URL, "http://")) {
		return say("%s has no web page.", subject(s.ref))
	}
	url, ref, launcher := s.thread.URL, s.ref, s.opts.Getenv("GH_BROWSER")
	return commandMsg(compute(func() tea.Msg {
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
