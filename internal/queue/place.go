package queue

import (
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

const (
	// recent is how long an unhandled issue counts as new work after its last activity.
	recent = 90 * day
	// ClosedWindow is how long a comment keeps an issue in the Inbox if the issue is closed, or nobody asked for the comment.
	ClosedWindow = 30 * day
)

// Recent reports whether the issue was active lately enough to count as new work.
func (r Row) Recent() bool { return r.Now.Sub(r.UpdatedAt) <= recent }

// Standing is all that a row takes from the whole thread. It does not depend on the time, so it can be cached.
type Standing struct {
	turn.Turn
	turn.Urgency
	LinkedPull bool `json:",omitempty"`
}

// Issue is an issue with all that decides its place.
type Issue struct {
	thread.Issue
	Standing Standing
	Mark     *turn.Mark // nil unless the user marked it as handled
	Snoozed  bool
	Until    time.Time // when the snooze ends
}

// Placer places the issues of one repository.
type Placer struct {
	turn.Reader
	Repo string
	Now  time.Time
}

// Standing reads a thread.
func (p Placer) Standing(t thread.Thread) Standing {
	fixes := func(pull thread.Pull) bool { return pull.Fixes(t.Number) && pull.State() != "closed" }
	s := Standing{Turn: p.Read(t), LinkedPull: slices.ContainsFunc(t.Pulls, fixes)}
	if !s.Handled && !t.Closed { // it costs more than the rest, and orders only these
		s.Urgency = turn.UrgencyOf(t.Issue, p.Pack)
	}
	return s
}

// Row places an issue. A closed one is listed only while it waits for the viewer.
func (p Placer) Row(i Issue) (row Row, listed bool) {
	t := i.Standing.After(i.Mark)
	calls := slices.DeleteFunc(slices.Clone(t.Calls), func(c turn.Call) bool {
		return (i.Closed || c.Kind == turn.Followup) && p.Now.Sub(c.At) > ClosedWindow
	})
	row = Row{
		Repo: p.Repo, Number: i.Number, Title: i.Title, State: i.State(), Author: i.Author.Login,
		Labels: card.List(i.Labels), Assignees: card.List(i.Assignees), Milestone: i.Milestone, Type: i.Type,
		Replies: i.Replies, Reactions: i.Reactions, CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt,
		LinkedPull: i.Standing.LinkedPull, Mentions: t.Mentions, Urgency: i.Standing.Urgency,
		Place: p.place(i, t, calls), Since: t.Question.Since, Until: i.Until, Viewer: p.Trust.Viewer, Now: p.Now,
	}
	if len(calls) > 0 && !i.Snoozed {
		latest := calls[len(calls)-1]
		row.Why, row.Since, row.FirstCall = latest.Why(), latest.At, calls[0].Comment
		// It is why no bot will answer, whatever was said since.
		at := slices.IndexFunc(calls, func(c turn.Call) bool { return c.Kind == turn.Escalation })
		if at >= 0 {
			row.Why = calls[at].Why()
		}
		if len(t.Unread) > 0 {
			row.FirstUnread = t.Unread[0]
		}
	}
	return row, !i.Closed || len(calls) > 0
}

func (p Placer) place(i Issue, t turn.Turn, calls []turn.Call) Place {
	called := func(kinds ...turn.Kind) bool {
		return slices.ContainsFunc(calls, func(c turn.Call) bool { return slices.Contains(kinds, c.Kind) })
	}
	handled := t.Handled || i.Closed
	switch {
	case i.Snoozed:
		return Snoozed
	case called(turn.Escalation):
		return Escalated
	case called(turn.Reply, turn.Followup, turn.Edit, turn.AfterClosing):
		return Answered
	case t.Question.Open:
		return Waiting
	case handled && called(turn.Mention):
		return Mentioned
	case handled:
		return Handled
	case i.UpdatedAt.IsZero() || p.Now.Sub(i.UpdatedAt) <= recent:
		return Triage
	}
	return Backlog
}

// AssessmentOf is what a row shows of a card.
func AssessmentOf(c card.Card, pack *specpack.Pack) Assessment {
	category, _ := pack.Category(c.Category)
	original, _ := c.Duplicate()
	var proposal card.Proposal
	if c.Draft != nil {
		proposal = *c.Draft
	}
	var changes []string
	for _, change := range proposal.Changes() {
		changes = append(changes, change.String())
	}
	return Assessment{
		Decision: c.Decision, Category: c.Category, Unsure: !c.CategorySure, Scored: len(category.Checklist.Fields) > 0,
		Score: c.Completeness.Score, Severity: c.Severity, Duplicate: original.Number, Secret: len(c.Secrets) > 0,
		Purpose: proposal.Purpose, Changes: strings.Join(changes, " "),
	}
}
