package ui

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

// setAsideMsg takes issues out of the queue without writing to GitHub: it snoozes them, or marks them handled.
type setAsideMsg struct {
	refs   []thread.Ref
	snooze bool
	until  time.Time // zero for a snooze that only new activity ends
}

type (
	takeBackMsg struct{ setAsideMsg } // asks for issues to be put back
	putBackMsg  []thread.Ref          // says that they were
)

func (a setAsideMsg) verb() string {
	if a.snooze {
		return "snoozed"
	}
	return "marked handled"
}

func (a setAsideMsg) apply(ctx context.Context, d *desk.Desk, number int) error {
	if a.snooze {
		return d.Notes.Snooze(ctx, number, a.until)
	}
	return d.Notes.MarkHandled(ctx, number, true)
}

func (a setAsideMsg) revert(ctx context.Context, d *desk.Desk, number int) error {
	if a.snooze {
		return d.Notes.Wake(ctx, number)
	}
	return d.Notes.MarkHandled(ctx, number, false)
}

// noteOn makes a local note on some issues, and if all went well gives a message.
func noteOn(b *backend, refs []thread.Ref, note func(context.Context, *desk.Desk, int) error, then tea.Msg) workMsg {
	return func(ctx context.Context) tea.Msg {
		for _, ref := range refs {
			if err := note(ctx, b.desk(ref), ref.Number); err != nil {
				return failure(err)
			}
		}
		return then
	}
}

// toggleHandled marks issues as handled. On one that is, it takes off the user's mark.
func (s selection) toggleHandled() tea.Msg {
	handle := setAsideMsg{refs: s.refs}
	if s.alone() && s.row.Place == queue.Handled {
		return noteOn(s.backend, s.refs, handle.revert, say("%s is no longer marked by you.", subject(s.ref)))
	}
	return handle
}

func (s selection) pickSnooze() tea.Msg {
	now := time.Now()
	until := func(name string, end time.Time) choice {
		c := choice{name: name, request: setAsideMsg{refs: s.refs, snooze: true, until: end}}
		if !end.IsZero() {
			c.note = end.Format("Mon 2 Jan 2006")
		}
		return c
	}
	p := &picker{
		title: "Snooze " + subject(s.refs...) + " until",
		about: "New activity always wakes it. Or type 10d, 3w, or a date as YYYY-MM-DD.",
		choices: []choice{
			until("new activity", time.Time{}), until("tomorrow", inDays(now, 1)),
			until("next week", inDays(now, 7)), until("next month", inDays(now, 30)),
		},
		other: func(text string) (choice, bool) {
			end := parseWake(text, now)
			return until(text, end), end.After(now)
		},
	}
	if s.row.Place == queue.Snoozed {
		wake := noteOn(s.backend, s.refs, setAsideMsg{snooze: true}.revert, say("Woke %s.", subject(s.refs...)))
		p.choices = slices.Insert(p.choices, 0, choice{name: "now", note: "wake it", request: wake})
	}
	return p.start("")
}

// inDays is the start of the day that is so many days away.
func inDays(now time.Time, days int) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, now.Location())
}

// parseWake reads a date, or a number of days or weeks. It returns the zero time for anything else.
func parseWake(text string, now time.Time) time.Time {
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if n, err := strconv.ParseUint(strings.TrimSuffix(text, unit), 10, 10); err == nil && strings.HasSuffix(text, unit) {
			return inDays(now, int(n)*days)
		}
	}
	date, _ := time.ParseInLocation(time.DateOnly, text, now.Location()) // zero on an error
	return date
}
