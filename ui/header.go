package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/ui/internal/paint"
)

// header is the repository with the state of the desk, and under it the queues.
func (m *model) header() []string {
	t := m.theme
	name := " " + t.Title.Render("docket") + " " + t.Strong.Render(paint.Cut(paint.Line(cmp.Or(m.queue.only.String(), m.status.Name)), m.width/3))
	if m.backend.workspace.Size() > 1 {
		name += " " + hintLine(t, []hint{{m.keys.repo, "switch"}}, m.width)
	}
	parts := m.statusParts()
	status := func() string { return joined(t.Line.Render(" · "), parts...) + " " }
	for len(parts) > 1 && paint.Width(name+status()) >= m.width {
		parts = parts[:len(parts)-1]
	}
	return []string{t.Spread(name, paint.Cut(status(), m.width-paint.Width(name)-1), m.width), m.tabs()}
}

// statusParts lists what the header says, the most important first.
func (m *model) statusParts() []string {
	t, s := m.theme, m.status
	var parts []string
	add := func(when bool, tone tone, text string) {
		if when && text != "" {
			parts = append(parts, tone.style(t).Render(paint.Line(text)))
		}
	}
	wait := time.Until(s.WaitUntil)
	add(s.DryRun, warn, "dry run")
	add(s.ReadOnly, warn, "read-only")
	add(s.Unreachable, warn, "offline")
	add(!s.Unreachable && len(s.Failing) > 0, warn, fmt.Sprintf("%d failing", len(s.Failing)))
	add(wait > 0, warn, fmt.Sprintf("%s: %s to wait", cmp.Or(s.WaitReason, "rate limit"), wait.Round(time.Second)))
	left := m.queue.assessor.left
	switch {
	case s.Progress.Total > 0:
		full, empty := paint.Bar(s.Progress.Done, s.Progress.Total, 8)
		parts = append(parts, t.Muted.Render(s.Progress.Phase+" ")+t.Accent.Render(full)+t.Line.Render(empty))
	case s.Progress.Done > 0:
		add(true, quiet, fmt.Sprintf("%s %s %d", m.spinner, s.Progress.Phase, s.Progress.Done))
	case s.Progress.Phase != "" || m.queue.refreshing:
		add(true, quiet, m.spinner+" "+cmp.Or(s.Progress.Phase, "refreshing"))
	case m.queue.sweep == sweeping:
		add(true, quiet, m.spinner+" sweeping")
	case left > 0:
		add(true, quiet, fmt.Sprintf("scoring, %d to go", left))
	case s.Local:
		add(true, quiet, "local copy")
	case !s.SyncedAt.IsZero():
		add(true, quiet, "synced "+when(s.SyncedAt))
	}
	low := s.Quota.Remaining < s.Quota.Limit/10
	quota := fmt.Sprintf("API %d/%d", s.Quota.Remaining, s.Quota.Limit)
	add(low, warn, quota)
	price := ""
	if s.Spent.ModelCalls > 0 {
		price = s.Spent.Price()
	}
	add(true, quiet, joined(" ", cmp.Or(m.modelName(), "rules only"), price))
	add(m.issue.noCode, quiet, "no code")
	add(m.issue.runs.ahead, quiet, fmt.Sprintf("ahead %s of $%.2f", s.SpentAhead.Price(), s.AheadCap))
	add(s.Spent.ModelCalls > 0, quiet, thousands(s.Spent.InputTokens+s.Spent.OutputTokens)+" tokens")
	add(s.Quota.Limit > 0 && !low, quiet, quota)
	return parts
}

// tabs draws the queues, leaving out the first ones if the current one would not fit.
func (m *model) tabs() string {
	t, l := m.theme, &m.queue
	tabs := l.tabs()
	labels := make([]string, len(tabs))
	for i, q := range tabs {
		name, count := paint.Line(l.queues[q].Name), strconv.Itoa(l.counts[q])
		if !l.all.whole {
			count += "+"
		}
		if l.isSweep(q) && l.sweep != swept && l.counts[q] == 0 {
			count = "?"
		}
		labels[i] = " " + t.Text.Render(name) + " " + t.Muted.Render(count) + " "
		if q == l.queue {
			labels[i] = t.Selected.Render(" " + name + " " + count + " ")
		}
	}
	first, current := 0, slices.Index(tabs, l.queue)
	for first < current && paint.Width(strings.Join(labels[first:current+1], ""))+2 > m.width {
		first++
	}
	line := ""
	if first > 0 {
		line = t.Muted.Render("…")
	}
	for i := first; i < len(tabs); i++ {
		m.regions = append(m.regions, region{noPane, paint.Width(line), 1, paint.Width(labels[i]), 1, tabs[i]})
		line += labels[i]
	}
	return paint.Cut(line, m.width)
}
