// Package sweep finds what can be cleared from a backlog. It proposes only on
// evidence that a person can check, and never on age alone.
package sweep

import (
	"slices"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// Proposal is what to do about one issue, and why.
type Proposal struct {
	Thread thread.Thread
	card.Finding
	Draft card.Proposal
}

// Rules sweeps the open issues of one repository.
type Rules struct {
	turn.Reader
	Repo   thread.Repo
	Now    time.Time
	Labels []string // the repository's
	// Commits holds, by issue, the latest commit of the default branch that says it fixes that issue.
	Commits map[int]card.Commit
	// Reverts are that branch's commits which revert another. They may have had no pull request.
	Reverts []thread.Landed
	// Release returns the first release that holds a fix made at a time, or "". It may be nil.
	Release func(fix card.Fix, made time.Time) string
}

// Of returns the proposal that an issue's own thread supports. Its Kind is
// empty if there is none. The thread must be whole, and not redacted.
func (r Rules) Of(t thread.Thread) (Proposal, error) {
	if !r.maySweep(t) {
		return Proposal{}, nil
	}
	talk := conversation.Read(t, r.Pack, r.Trust)
	for _, rule := range []func(thread.Thread, *conversation.State) (Proposal, error){r.fixed, r.solved, r.waiting} {
		if p, err := rule(t, talk); err != nil || p.Kind != "" {
			return p, err
		}
	}
	return Proposal{}, nil
}

func (r Rules) maySweep(t thread.Thread) bool {
	return !t.Closed && !t.Locked && !t.HasLabel(r.Pack.SkipLabels...)
}

// closing proposes to close an issue with a comment. It takes off the labels that only an open issue needs.
func (r Rules) closing(t thread.Thread, f card.Finding, purpose card.Purpose, body string, reason thread.Reason) Proposal {
	draft := card.Proposal{Body: body, Purpose: purpose, Close: &card.Close{Reason: reason, DuplicateOf: f.Original}}
	draft.RemoveLabels, _ = thread.Split(t.Labels, r.Pack.UntriagedLabels)
	if f.Kind != card.FoundUnanswered && t.HasLabel(r.Pack.NeedsInfoLabel) {
		draft.RemoveLabels = append(draft.RemoveLabels, r.Pack.NeedsInfoLabel)
	}
	return Proposal{t, f, draft}
}

// saidSince returns what people wrote after a time, less bare reactions such as "+1".
func (r Rules) saidSince(t thread.Thread, since time.Time) (said []thread.Comment) {
	for _, c := range t.Comments {
		byPerson := !c.Author.Is(r.Trust.Bot) && !conversation.IsMachine(c.Author, r.Pack)
		if c.CreatedAt.After(since) && byPerson && !conversation.ByMachine(c, t, r.Pack) && !turn.OnlyReacts(c.Body) {
			said = append(said, c)
		}
	}
	return said
}

// mayBeReopenedSince reports whether the issue was reopened after a time, or on a day that is not known.
func mayBeReopenedSince(t thread.Thread, since time.Time) bool {
	if e, ok := t.LastEvent(thread.Reopened, thread.Closed); ok {
		return e.Kind == thread.Closed || !e.At.Before(since)
	}
	return t.Reopened
}

// hasFixUnderWay reports whether an open pull request says that it fixes the issue.
func hasFixUnderWay(t thread.Thread) bool {
	return slices.ContainsFunc(t.Pulls, func(p thread.Pull) bool { return !p.Closed && !p.Merged() && p.Fixes(t.Number) })
}

func day(t time.Time) string { return t.UTC().Format(time.DateOnly) }
