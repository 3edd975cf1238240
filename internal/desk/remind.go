package desk

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/sweep"
)

// maxReminders is how many reminders the bot sends in one run, so that turning them on floods nobody.
const maxReminders = 20

// Remind is the bot's work on a schedule: it sends the reminders that are due,
// newest issue first, if the pack allows that. It never closes an issue.
func (b Bot) Remind(ctx context.Context, write bool) iter.Seq2[Turn, error] {
	return func(yield func(Turn, error) bool) {
		s, due, err := b.dueReminders(ctx)
		if err != nil {
			yield(Turn{}, err)
			return
		}
		for _, p := range due[:min(len(due), maxReminders)] {
			turn, err := b.remind(ctx, s, p, write)
			_, stale := errors.AsType[*StaleError](err)
			if stale || ghclient.Gone(err) {
				continue // an answer has just come, or the issue has gone
			}
			if !yield(turn, err) || err != nil {
				return
			}
		}
	}
}

func (b Bot) dueReminders(ctx context.Context) (*sweeper, []sweep.Proposal, error) {
	d := b.desk
	if err := d.Sync(ctx, RepoFacts); err != nil || d.current().packErr != nil || !d.Pack().BotReminds {
		return nil, nil, errors.Join(err, d.current().packErr)
	}
	if err := d.Sync(ctx, OpenThreads); err != nil {
		return nil, nil, err
	}
	s, err := d.newSweeper(ctx, d.evidence.withoutCode(ctx))
	if err == nil {
		err = s.readThreads(ctx)
	}
	due := slices.SortedFunc(maps.Values(s.proposals), func(a, b sweep.Proposal) int { return b.Thread.Number - a.Thread.Number })
	return s, slices.DeleteFunc(due, func(p sweep.Proposal) bool { return p.Kind != card.FoundRemind }), err
}

func (b Bot) remind(ctx context.Context, s *sweeper, p sweep.Proposal, write bool) (Turn, error) {
	draft, err := s.draft(ctx, p)
	turn := Turn{Card: draft.Card}
	turn.Card.Decision, turn.Card.Draft = card.Wait, new(draft.Outgoing())
	if err != nil || !write {
		return turn, err
	}
	return b.send(ctx, turn.Card, draft)
}
