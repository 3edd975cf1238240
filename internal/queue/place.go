package queue

import (
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// recent is how close to the source's latest activity an issue must be to count as new work.
const recent = 90 * 24 * time.Hour

// Issue is an open issue with all that decides its place.
type Issue struct {
	thread.Issue
	Talk              *conversation.State // nil if docket has not touched it
	MaintainerReplied bool
	MarkedHandled     bool
	Snoozed           bool      // and there was no activity since
	Until             time.Time // when the snooze ends anyway
}

// Placer places the issues of one source.
type Placer struct {
	Pack   *specpack.Pack
	Latest time.Time // the source's latest activity
	Now    time.Time
}

// Row places an issue.
func (p Placer) Row(i Issue) Row {
	row := Row{
		Number: i.Number, Title: i.Title, Author: i.Author.Login,
		Labels: card.List(i.Labels), Assignees: card.List(i.Assignees), Replies: i.Replies, Reactions: i.Reactions,
		CreatedAt: i.CreatedAt, UpdatedAt: i.UpdatedAt,
	}
	talking := i.Talk != nil && len(i.Talk.Posts) > 0
	if talking {
		row.Since = i.Talk.Posts[len(i.Talk.Posts)-1].CreatedAt
	}
	switch {
	case i.Snoozed && (i.Until.IsZero() || p.Now.Before(i.Until)):
		row.Place, row.Until = Snoozed, i.Until
	case i.MarkedHandled:
		row.Place = Handled
	case talking:
		row.Place = turnOf(i.Talk)
	case p.Handled(i):
		row.Place = Handled
	case i.UpdatedAt.IsZero() || p.Latest.Sub(i.UpdatedAt) <= recent:
		row.Place = Triage
	default:
		row.Place = Backlog
	}
	return row
}

func turnOf(talk *conversation.State) Place {
	switch idle, _ := talk.Idle(); {
	case idle == "" || talk.Solved || (idle == card.Wait && talk.Edited()):
		return Answered
	case idle == card.Wait:
		return Waiting
	case talk.Escalated():
		return Escalated
	}
	return Handled
}

// Handled reports whether somebody has dealt with an issue that docket has not.
func (p Placer) Handled(i Issue) bool {
	if len(p.Pack.UntriagedLabels) > 0 {
		return !i.HasLabel(p.Pack.UntriagedLabels...)
	}
	byHand := func(label string) bool {
		return !slices.ContainsFunc(p.Pack.Templates, func(t specpack.Template) bool { return thread.Has(t.Labels, label) })
	}
	return i.Author.Maintainer || i.MaintainerReplied || len(i.Assignees) > 0 || slices.ContainsFunc(i.Labels, byHand)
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
		Score: c.Completeness.Score, Duplicate: original.Number, Secret: len(c.Secrets) > 0,
		Purpose: proposal.Purpose, Changes: strings.Join(changes, " "),
	}
}
