package ui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

var stepTones = map[card.Status]tone{card.Done: good, card.Warned: warn, card.Failed: bad}

// stepEntries lists the steps of an issue's run and then its jobs, each with its time at the right.
func stepEntries(t *paint.Theme, it *item, spinner string, width int) []entry {
	r := cmp.Or(it.run, &run{})
	steps := slices.Clone(r.steps)
	for _, j := range it.jobs {
		steps = append(steps, j.step)
	}
	var entries []entry
	for i, step := range steps {
		status, elapsed := step.Status, step.Took
		if status == card.Running {
			elapsed = time.Since(step.Start)
			if r.ended && i < len(r.steps) {
				status, elapsed = card.Skipped, 0
			}
		}
		mark, style := status.Mark(), stepTones[status].style(t)
		if status == card.Running {
			mark, style = spinner, t.Accent
		}
		text := style.Render(mark) + " " + paint.Fit(paint.Line(step.Name), max(paint.Width(step.Name), labelWidth+1))
		if step.Parent != 0 {
			text = "  " + text
		}
		if step.Args != "" {
			text += " " + t.Code.Render(paint.Cut(paint.Line(step.Args), width/3))
		}
		if status != card.Warned && status != card.Failed {
			style = t.Muted
		}
		text += " " + style.Render(paint.Line(step.Result))
		entries = append(entries, entry{text: t.Spread(text, t.Muted.Render(took(elapsed)), width), target: stepTarget(step)})
	}
	if r.err != nil && !errors.Is(r.err, context.Canceled) {
		entries = append(entries, entry{text: t.Bad.Render("✗ " + paint.Line(r.err.Error()))})
	}
	return entries
}

// note sums up a run for the edge of its pane.
func (r *run) note(t *paint.Theme, keys *keymap) string {
	if r == nil {
		return ""
	}
	var usage card.Usage
	for _, step := range r.steps {
		usage = usage.Plus(step.Usage)
	}
	state := took(r.took)
	switch {
	case !r.ended:
		state = keys.back.Help().Key + " cancels"
	case errors.Is(r.err, context.Canceled):
		state = "cancelled"
	}
	return t.Muted.Render(joined(" · ", spent(usage), state))
}

func spent(usage card.Usage) string {
	if usage.ModelCalls == 0 {
		return ""
	}
	return thousands(usage.InputTokens+usage.OutputTokens) + " tokens " + usage.Price()
}
