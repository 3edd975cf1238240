package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func (d Draft) edited() Draft {
	d.Edited = true
	d.Origin.Untouched = false
	return d
}

// Kept marks the draft as one that a person asked for, so that it is listed and no batch replaces it.
func (d Draft) Kept() Draft {
	d.Single = true
	return d
}

// Swept returns a draft on the same thread that is a sweep's proposal. It is listed, but is no edit.
func (d Draft) Swept(f card.Finding, p card.Proposal) Draft {
	// It answers no turn of the conversation, so it must not pass for that turn's post.
	d.Card.Decision, d.Card.Reasoning, d.Card.Draft = card.None, f.Why, nil
	d = d.WithMove(card.Move{Draft: p}).Kept()
	d.Finding, d.Edited = f, false
	return d
}

// Cleared returns a draft on the same thread that proposes nothing.
func (d Draft) Cleared() Draft { return d.WithMove(card.Move{}) }

// WithText makes text the comment, as an edit of the one that was there.
func (d Draft) WithText(text string) Draft {
	d.Proposal.Body = text
	return d.WithComment()
}

// WithOwnWords puts the person's words in place of docket's, or after those that they have written already.
func (d Draft) WithOwnWords(text string) Draft {
	if d.Generated() || d.Proposal.Body == "" {
		d.Proposal.Purpose = card.Own
		return d.WithText(text)
	}
	return d.WithText(strings.TrimRight(d.Proposal.Body+"\n\n"+text, "\n"))
}

// WithRewrite takes the comment from a model's rewriting, and keeps the rest of the proposal.
func (d Draft) WithRewrite(rewritten Draft) Draft {
	d.Card = rewritten.Card
	d.Taken = nil
	d.Proposal.Purpose = rewritten.Proposal.Purpose
	return d.WithText(rewritten.Proposal.Body)
}

// WithoutComment sends the changes alone. The text is kept.
func (d Draft) WithoutComment() Draft {
	d.NoComment = true
	return d.edited()
}

// WithComment undoes WithoutComment.
func (d Draft) WithComment() Draft {
	d.NoComment = false
	return d.edited()
}

// AsQuestion says whether the person's own words wait for an answer.
func (d Draft) AsQuestion(question bool) Draft {
	d.Question = question
	return d.edited()
}

// WithMove replaces the whole proposal by a move's.
func (d Draft) WithMove(move card.Move) Draft {
	d.Taken = &move
	d.Finding = card.Finding{}
	d.Origin = Origin{}
	d.Proposal = move.Draft
	d.Question = d.labelMakesAQuestion()
	d.NeedsInfoChosen = false
	return d.WithComment()
}

// WithBrief makes the card's brief the comment, and keeps the other changes.
func (d Draft) WithBrief() Draft {
	offer := d.offer().Draft
	offer.Body = d.Card.Brief
	offer.Purpose = card.ToBrief
	d.Taken = &card.Move{Name: "brief", Draft: offer}
	d.Proposal.Purpose = card.ToBrief
	d.Question = false
	return d.WithText(d.Card.Brief)
}

// With adds all that another proposal says, such as a saved reply. Its comment counts as the person's own words.
func (d Draft) With(p card.Proposal) Draft {
	if p.IsEmpty() {
		return d
	}
	switch {
	case p.Body == "":
	case strings.Contains(d.Proposal.Body, p.Body) && !d.Generated():
		d = d.WithComment()
	default:
		d = d.WithOwnWords(p.Body)
	}
	if p.Close != nil {
		d = d.WithClose(*p.Close)
	} else if p.Reopen {
		d = d.Reopened(true)
	}
	was := d.Proposal
	return d.WithLabels(p.AddLabels, p.RemoveLabels).WithAssignees(p.Assignees, nil).
		WithMilestone(cmp.Or(p.Milestone, was.Milestone)).WithType(cmp.Or(p.Type, was.Type)).
		WithTitle(cmp.Or(p.Title, was.Title)).WithLock(cmp.Or(p.Lock, was.Lock))
}

// Fitted spells labels, the milestone and the type as the repository does, and leaves out people who cannot be assigned. It is no edit.
func (d Draft) Fitted(labels []string, milestone, issueType string, unassignable []string) Draft {
	d.Proposal.AddLabels = spelledAs(labels, d.Proposal.AddLabels)
	d.Proposal.RemoveLabels = spelledAs(labels, d.Proposal.RemoveLabels)
	d.Proposal.Milestone = milestone
	d.Proposal.Type = issueType
	d.Proposal.Assignees = without(d.Proposal.Assignees, unassignable...)
	return d
}

// spelledAs returns a new list, with each name that is known in its known spelling.
func spelledAs(known, names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		same, _ := thread.Split(known, []string{name})
		if len(same) > 0 {
			names[i] = same[0]
		}
	}
	return names
}

// WithLabels adds and removes labels. Where that is the opposite of what was proposed, it only takes the proposal back.
func (d Draft) WithLabels(add, remove []string) Draft {
	was, offer := d.Proposal, d.offer().Draft
	gained := without(add, slices.Concat(was.RemoveLabels, offer.RemoveLabels)...)
	lost := without(remove, slices.Concat(was.AddLabels, offer.AddLabels)...)
	d.Proposal.AddLabels = thread.Union(without(was.AddLabels, remove...), gained...)
	d.Proposal.RemoveLabels = thread.Union(without(was.RemoveLabels, add...), lost...)
	chosen := thread.Has(add, d.NeedsInfo)
	if chosen || thread.Has(remove, d.NeedsInfo) {
		d.NeedsInfoChosen = chosen
		d.Question = chosen
	}
	return d.edited()
}

// WithAssignees adds people to those who would be assigned, and takes others off that list.
func (d Draft) WithAssignees(add, remove []string) Draft {
	d.Proposal.Assignees = thread.Union(without(d.Proposal.Assignees, remove...), add...)
	return d.edited()
}

// WithMilestone proposes a milestone, by its title. Empty leaves the issue's as it is.
func (d Draft) WithMilestone(title string) Draft {
	d.Proposal.Milestone = strings.TrimSpace(title)
	return d.edited()
}

// WithType proposes an issue type. Empty leaves the issue's as it is.
func (d Draft) WithType(name string) Draft {
	d.Proposal.Type = strings.TrimSpace(name)
	return d.edited()
}

// WithTitle proposes a title, on one line. Empty leaves the issue's as it is.
func (d Draft) WithTitle(title string) Draft {
	d.Proposal.Title = strings.Join(strings.Fields(title), " ")
	return d.edited()
}

// WithLock proposes to lock the issue, for one of card.LockReasons. Empty takes that back.
func (d Draft) WithLock(reason string) Draft {
	d.Proposal.Lock = reason
	return d.edited()
}

// WithClose proposes to close the issue. It drops what docket had proposed for
// an issue that stays open: questions, a brief, an escalation and assignees.
// It also drops docket's words if they name some other original, or another reason.
func (d Draft) WithClose(how card.Close) Draft {
	forAnOpenIssue := []card.Purpose{card.ToAsk, card.ToBrief, card.ToEscalate, card.ToRemind}
	namesAnother := d.purpose() == card.ToDuplicate && how.DuplicateOf != 0 && !slices.Contains(wordsOf(d.Proposal.Body), strconv.Itoa(how.DuplicateOf))
	offered := d.offer().Draft.Close
	anotherReason := offered != nil && offered.Reason != how.Reason || d.purpose() == card.ToFixed && how.Reason == thread.NotPlanned
	if anotherReason && offered != nil && offered.Reason == thread.Duplicate {
		d.Proposal.AddLabels = without(d.Proposal.AddLabels, d.offer().Draft.AddLabels...)
	}
	if d.Generated() && (namesAnother || anotherReason || slices.Contains(forAnOpenIssue, d.purpose())) {
		d.NoComment = true
	}
	d.Proposal.AddLabels = without(d.Proposal.AddLabels, d.NeedsInfo)
	d.Proposal.Close = &how
	d.Proposal.Reopen = false
	d.Question = false
	return d.WithAssignees(nil, d.offer().Draft.Assignees)
}

// KeptOpen takes back a proposal to close the issue, and docket's comment that announced it.
func (d Draft) KeptOpen() Draft {
	if d.Generated() && d.offer().Draft.Close != nil {
		d.NoComment = true
	}
	d.Proposal.Close = nil
	return d.edited()
}

// Reopened proposes to reopen the issue, or takes that back.
func (d Draft) Reopened(reopen bool) Draft {
	if reopen {
		d = d.KeptOpen()
	}
	d.Proposal.Reopen = reopen
	return d.edited()
}
