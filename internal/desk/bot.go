package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// maxPasses bounds what one event can set off, however busy the thread is.
const maxPasses = 5

// Turn is one thing that the bot did, or would do, about an issue.
type Turn struct {
	Card   card.Card // its Draft is what goes out
	Posted bool
	Effect store.Effect
}

// Call is what the bot is woken for.
type Call struct {
	Number  int
	Comment int64           // the new comment, if there is one: a bystander's is not worth a model call
	People  []thread.Author // whom the event names
	Now     time.Time
	Write   bool // otherwise it stops at the first proposal, and changes nothing
}

// Bot answers issues with nobody looking.
type Bot struct{ desk *Desk }

// Attend is the bot's work on an issue. It reads the live thread and answers
// each turn that is open, whichever event woke it.
func (b Bot) Attend(ctx context.Context, call Call) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		var err error
		for pass := range maxPasses {
			var turn Turn
			turn, err = b.attendOnce(ctx, call, pass == 0)
			if _, stale := errors.AsType[*StaleError](err); stale {
				continue // the thread moved on while we wrote: start from what it is now
			}
			if !yield(turn, err) || err != nil || !turn.Posted || !b.stillDue(ctx, call.Number, turn) {
				return
			}
		}
		if err != nil {
			yield(Turn{}, err)
		}
	}
}

// stillDue reports whether someone else's turn is open. The outbox has just read the thread.
func (b Bot) stillDue(ctx context.Context, number int, last Turn) bool {
	s := b.desk.current()
	t, _, err := b.desk.source.Held(ctx, number)
	talk := conversation.Read(t, s.pack, s.trust)
	idle, _ := talk.Idle()
	return err == nil && last.Effect.CommentID != 0 && len(talk.Posts) > 0 && idle == ""
}

func (b Bot) attendOnce(ctx context.Context, call Call, first bool) (Turn, error) {
	d, number := b.desk, call.Number
	var beside errgroup.Group
	if first { // it also learns who we are, and which pack applies
		beside.Go(func() error { return d.syncRecent(ctx) })
	}
	t, err := d.source.Fetch(ctx, number, source.WithTimeline, call.People...)
	if err := cmp.Or(beside.Wait(), err); err != nil {
		return Turn{}, err
	}
	s, err := d.ready(ctx)
	if err != nil {
		return Turn{}, err
	}
	t = d.source.Roles().Thread(t)
	talk := conversation.Read(t, s.pack, s.trust)
	opts := RunOptions{Batch: true, keptOut: talk.KeepsOut(call.Now), unattended: true, comment: call.Comment}
	var p triage.Pipeline
	idle, _ := talk.Idle()
	if opts.keptOut != "" || idle == card.None {
		p = d.evidence.withoutCode(ctx) // nothing will be posted, so nothing more is fetched
	} else if err = d.search(ctx, number); err == nil {
		p, err = d.runner.pipeline(ctx, opts)
	}
	if err != nil {
		return Turn{}, err
	}
	o := d.runner.runOn(ctx, &p, t, opts)
	d.opts.Tracer.Export(o.record)
	if err := errors.Join(o.err, d.store.SaveResults(ctx, store.Result{Run: o.record})); err != nil {
		return Turn{Card: o.draft.Card}, err
	}
	c := o.draft.Card
	unfinished := c.Decision == card.Wait && s.lacksNeedsInfo(t, talk)
	switch {
	case unfinished:
		c.Draft = &card.Proposal{AddLabels: []string{s.pack.NeedsInfoLabel}, RemoveLabels: []string{}, Assignees: []string{}}
	case c.Draft == nil:
		return Turn{Card: c}, nil
	default:
		c = b.fit(ctx, c, t, talk)
	}
	if !call.Write || c.Draft.IsEmpty() {
		return Turn{Card: c}, nil
	}
	made := draft.New(c, o.draft.Basis, s.pack.NeedsInfoLabel)
	made.NeedsInfoChosen = unfinished // its question is out already
	return b.send(ctx, c, made)
}

// send approves a draft in no person's name. The card is what the turn reports.
func (b Bot) send(ctx context.Context, c card.Card, d Draft) (Turn, error) {
	preview, err := b.desk.Outbox.Preview(ctx, d)
	if err != nil {
		return Turn{}, err
	}
	preview.approval.Unattended = true
	a, err := b.desk.Outbox.Approve(ctx, preview)
	if a.Status == store.Replaced {
		err = &StaleError{Number: c.Number, Changes: []string{"another run drafted a newer answer"}}
	}
	c.Warnings = append(c.Warnings, a.Warnings...)
	return Turn{c, a.Status == store.Sent, a.Effect}, err
}

// lacksNeedsInfo reports whether a run of the bot ended between its question and the label that follows it.
func (s *setup) lacksNeedsInfo(t thread.Thread, talk *conversation.State) bool {
	label := s.pack.NeedsInfoLabel
	if len(talk.Posts) == 0 || t.Events == nil || t.HasLabel(label) || !thread.Has(s.facts.Labels, label) || s.archived(label) {
		return false
	}
	post := talk.Posts[len(talk.Posts)-1]
	_, marker, _ := conversation.CutMarker(post.Body)
	last, touched := t.LastLabelEvent(label)
	return marker.Decision == card.Ask && post.Author.Is(s.trust.Bot) && (!touched || last.Actor.Bot && last.At.Before(post.CreatedAt))
}

func (s *setup) archived(label string) bool {
	return slices.ContainsFunc(s.facts.LabelDetails, func(l thread.Label) bool { return l.Archived && strings.EqualFold(l.Name, label) })
}

// fit takes out what only a person may approve.
func (b Bot) fit(ctx context.Context, c card.Card, t thread.Thread, talk *conversation.State) card.Card {
	s, p := b.desk.current(), new(*c.Draft)
	// Labels alone leave no marker. Once a person has sorted the issue, they are not put back.
	if p.Body == "" && s.turnReader().Read(t).Handled {
		*p = card.Proposal{RemoveLabels: []string{}}
		if len(talk.Posts) > 0 && thread.Has(c.Draft.RemoveLabels, s.pack.NeedsInfoLabel) { // docket's question has its answer
			p.RemoveLabels = []string{s.pack.NeedsInfoLabel}
		}
	}
	var newLabels, unassignable []string
	if !b.desk.Status().Local {
		lookUp, cancel := context.WithTimeout(ctx, lookUpTimeout)
		defer cancel()
		newLabels, unassignable = b.desk.source.UnknownNames(lookUp, p.AddLabels, p.Assignees)
		if _, err := spelling(lookUp, "issue type", p.Type, b.desk.source.IssueTypes); err != nil {
			p.Type, c.Warnings = "", append(c.Warnings, fmt.Sprintf("Skipped the type: %v.", err))
		}
	}
	skip := func(names *[]string, unknown []string, why string) {
		_, kept := thread.Split(*names, unknown)
		*names = card.List(kept)
		if len(unknown) > 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf("Skipped %s: %s.", strings.Join(unknown, ", "), why))
		}
	}
	skip(&p.AddLabels, newLabels, "no such label")
	skip(&p.AddLabels, slices.DeleteFunc(slices.Clone(p.AddLabels), func(label string) bool { return !s.archived(label) }), "archived")
	skip(&p.Assignees, unassignable, "cannot be assigned")
	c.Draft = p
	return c
}
