package propose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// People returns what maintainers have already decided about the issue. One
// who asks for docket with /diagnose sets all that aside.
func People(c Case) (p conversation.People) {
	if c.Talk.Summoned() {
		return p
	}
	accepted, declined := c.Pack.Verdict(slices.DeleteFunc(slices.Clone(c.Issue.Labels), c.cameFromReporter))
	switch {
	case declined != "":
		p.Declined = fmt.Sprintf("A maintainer labelled it %q.", declined)
	case accepted != "":
		p.Settled = fmt.Sprintf("A maintainer labelled it %q, so nothing is asked.", accepted)
	case c.personRemoved(c.Pack.NeedsInfoLabel) && !c.mayAskAgain():
		p.Settled = fmt.Sprintf("A maintainer removed %q, so nothing is asked.", c.Pack.NeedsInfoLabel)
	case c.Pack.Quiet() && c.Talk.TakenOver():
		p.Settled = "A maintainer has replied, so nothing is asked."
	}
	if c.Issue.HasLabel(c.Pack.NeedsInfoLabel) && !c.Pack.TemplateApplies(c.Pack.NeedsInfoLabel) {
		// In docket's own rounds even a "+1" takes the reporter's turn.
		tookTurn := len(c.Earlier) > 0 && !c.Talk.TakenOver() && len(c.Talk.Pending()) > 0
		p.QuestionAnswered = c.Answered || tookTurn
		p.QuestionOpen = !p.QuestionAnswered
	}
	return p
}

// cameFromReporter reports whether a label is the reporter's own, as is one from a template that docket cannot see.
func (c Case) cameFromReporter(label string) bool {
	e, ok := c.Thread.LastLabelEvent(label)
	return ok && e.Actor.Is(c.Issue.Author.Login) && !c.Issue.Author.Maintainer
}

// mayAskAgain reports whether a person took back their own needs-info label and its
// question, as an undo does. They may be offered it afresh, but the bot never sends it.
func (c Case) mayAskAgain() bool {
	removal, _ := c.Thread.LastLabelEvent(c.Pack.NeedsInfoLabel)
	addedByAnother := func(e thread.Event) bool {
		return e.Kind == thread.Labeled && strings.EqualFold(e.Name, removal.Name) && !e.Actor.Is(removal.Actor.Login)
	}
	return len(c.Earlier) == 0 && !c.Unattended && !slices.ContainsFunc(c.Thread.Events, addedByAnother)
}

// questionIsOver reports whether the needs-info label may come off: its question
// was answered, or was docket's own and the report has been put right since.
func (c Case) questionIsOver() bool {
	ours := len(c.Earlier) > 0 && !c.Talk.TakenOver()
	return !c.markedAgain() && (c.Answered && (!ours || len(c.Talk.Pending()) > 0) || ours && c.Card.Decision.Proposes())
}

// markedAgain reports whether needs-info came off after our last post, and a person has put it back since the last reply.
func (c Case) markedAgain() bool {
	last, _ := c.Thread.LastLabelEvent(c.Pack.NeedsInfoLabel)
	if len(c.Earlier) == 0 || last.Kind != thread.Labeled || last.Actor.Bot {
		return false
	}
	cameOff := func(e thread.Event) bool {
		return e.Kind == thread.Unlabeled && strings.EqualFold(e.Name, last.Name) && !e.At.Before(c.Earlier[len(c.Earlier)-1].CreatedAt)
	}
	answers := func(reply thread.Comment) bool { return reply.CreatedAt.After(last.At) }
	return slices.ContainsFunc(c.Thread.Events, cameOff) && !slices.ContainsFunc(c.Talk.Pending(), answers)
}

// mayMarkAsWaiting reports whether a question may bring the needs-info label. If it
// is gone after our last one and nothing says who took it off, that may have been a person.
func (c Case) mayMarkAsWaiting() bool {
	chosen := c.Card.Decision != card.Ask || c.Form == card.Ask || c.Talk.Summoned()
	return chosen || c.Card.Round <= 1 || c.Thread.Events != nil
}

// routedBefore reports whether an earlier post brought this category's labels. Any that are gone were taken off.
func (c Case) routedBefore() bool {
	return c.Talk.Category == c.Card.Category && !c.Talk.Unsure && c.Thread.Events == nil
}

func (c Case) personRemoved(label string) bool {
	e, ok := c.Thread.LastLabelEvent(label)
	byDocket := e.Actor.Bot || strings.EqualFold(label, c.Pack.NeedsInfoLabel) && c.cameWithPost(e)
	return ok && e.Kind == thread.Unlabeled && !byDocket
}

// cameWithPost reports whether an event was part of an approved draft that asked
// nothing. That takes needs-info off under the approver's name, and settles nothing.
func (c Case) cameWithPost(e thread.Event) bool {
	return slices.ContainsFunc(c.Earlier, func(post conversation.Post) bool {
		_, m, _ := conversation.CutMarker(post.Body)
		return m.Decision.Proposes() && m.Decision != card.Ask && post.Author.Is(e.Actor.Login) && e.At.Sub(post.CreatedAt).Abs() < time.Minute
	})
}

func (c Case) personUnassigned(login string) bool {
	return slices.ContainsFunc(c.Thread.Events, func(e thread.Event) bool {
		return e.Kind == thread.Unassigned && !e.Actor.Bot && thread.Has([]string{e.Name}, login)
	})
}
