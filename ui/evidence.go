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

// enter opens what is under the cursor in the card or the steps. Elsewhere it triages.
func (m *model) enter(it *item) tea.Cmd {
	if m.focus != cardPane && m.focus != stepsPane {
		return m.triage()
	}
	switch to := m.aim(it).(type) {
	case similarTarget:
		return m.compare([]int{it.number}, to.Number)
	case fileTarget:
		return m.openFile(card.SuspectedFile(to))
	case stepTarget:
		step := card.Step(to)
		return m.openText(step.Name, joined(" · ", step.Model, step.Prompt, spent(step.Usage), took(step.Took)),
			joined("\n\n", step.Args, step.Result, step.Detail))
	case fieldTarget:
		return m.openText(spoken(to.name), "as quoted from the thread", to.field.Quote)
	case missingTarget:
		return m.pickWaived(it)
	case solvedTarget:
		return m.pickClose(it)
	case labelTarget:
		return m.propose([]int{it.number}, func(d *desk.Draft) { d.Proposal.AddLabels = thread.Union(d.Proposal.AddLabels, string(to)) })
	case ownerTarget:
		return m.propose([]int{it.number}, func(d *desk.Draft) { d.Proposal.Assignees = thread.Union(d.Proposal.Assignees, string(to)) })
	}
	return nil
}

// aim returns what enter would open in the pane that has the focus, or nil.
func (m *model) aim(it *item) target {
	entries := m.entries(it, m.focus)
	if len(entries) == 0 || (m.focus == cardPane && it.draft == nil) {
		return nil
	}
	return entries[min(it.menuOf(m.focus).cursor, len(entries)-1)].target
}

func (m *model) openText(title, note, text string) tea.Cmd {
	return m.open(&pager{keys: m.keys, render: func(t *paint.Theme, width int) []column {
		lines := paint.WrapAll(paint.Text(text), width-paint.Margin)
		return []column{{title: paint.Line(title), note: t.Muted.Render(paint.Line(note)), lines: lines}}
	}})
}

// openLoaded opens a pager at once, so that it has the keyboard, and fills it when its text has been read.
func (m *model) openLoaded(p *pager, load func(context.Context) (layout, error)) tea.Cmd {
	m.dialog = p
	return call(m.work, load, func(render layout, err error) tea.Cmd {
		if p.render = render; err != nil && m.dialog == p {
			m.dialog = nil
		}
		return m.fail(err)
	})
}

func (m *model) openFile(f card.SuspectedFile) tea.Cmd {
	return m.openLoaded(&pager{keys: m.keys}, func(context.Context) (layout, error) {
		data, err := m.desk.ReadFile(f.Path)
		return func(t *paint.Theme, width int) []column {
			note := f.Why
			if len(f.Commits) > 0 {
				note = fmt.Sprintf("%.7s %s", f.Commits[0].SHA, f.Commits[0].Subject)
			}
			lines, at := prose.New(t, width-paint.Margin).File(f.Path, string(data), f.Line)
			return []column{{title: place(f), note: t.Muted.Render(paint.Line(note)), lines: lines, focus: at}}
		}, err
	})
}

func (m *model) browse(it *item) tea.Cmd {
	if it.thread == nil || (!strings.HasPrefix(it.thread.URL, "https://") && !strings.HasPrefix(it.thread.URL, "http://")) {
		return m.say("%s has no web page.", ref(it.number))
	}
	url := it.thread.URL
	return compute(func() error { return browser.New(m.opts.Getenv("GH_BROWSER"), io.Discard, io.Discard).Browse(url) }, func(err error) tea.Cmd {
		if err != nil {
			return m.fail(fmt.Errorf("no browser would open %s: set $BROWSER", url))
		}
		return m.say("Opened %s in the browser.", ref(it.number))
	})
}

// copyDraft tries the system's clipboard and the terminal's: only one of them works over SSH.
func (m *model) copyDraft(it *item) tea.Cmd {
	text := termsafe.Text(it.shown().Proposal.Body)
	if text == "" {
		return m.say("There is no text to copy.")
	}
	return compute(func() error {
		_, _ = io.WriteString(m.opts.Out, ansi.SetSystemClipboard(text)) // a terminal does not say whether it obeyed
		return clipboard.WriteAll(text)
	}, func(err error) tea.Cmd {
		if err != nil {
			return m.say("Asked the terminal to copy the draft.")
		}
		return m.say("Copied the draft.")
	})
}
