package turn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/thread"
)

// event takes in a label, a closing or a reopening.
func (p *replay) event(e thread.Event) {
	byPerson := !p.isBot(e.Actor)
	byMaintainer := byPerson && !e.Actor.Is(p.thread.Author.Login)
	isNeedsInfo := strings.EqualFold(e.Name, p.Pack.NeedsInfoLabel) && !p.Pack.TemplateApplies(e.Name)
	switch {
	case e.Kind == thread.Labeled && isNeedsInfo:
		p.labelled, p.labelledAt = true, e.At
		p.labelAsks(e)
	case e.Kind == thread.Unlabeled && isNeedsInfo:
		// Bots take the label off when an answer comes, and that answer must still be read.
		p.labelled, p.turn.Question = false, Question{}
		if byMaintainer { // a reply from before the label stays, or undoing the label would lose it
			p.dismiss(func(call Call) bool { return call.Kind == Reply && call.At.After(p.labelledAt) })
		}
	case e.Kind == thread.Closed:
		p.closing, p.turn.Question = e, Question{}
		if byPerson && !byMaintainer {
			p.withdrawn = p.turn.Calls
		}
		if byPerson {
			p.turn.Calls = nil
		}
	case e.Kind == thread.Reopened:
		p.closing = thread.Event{}
		if byMaintainer {
			p.dismiss(func(call Call) bool { return call.Kind == AfterClosing })
		} else if byPerson { // the author wants the issue back, so what they say next is for the maintainers
			p.turn.Calls, p.withReporter, p.reopened = slices.Concat(p.withdrawn, p.turn.Calls), true, true
		}
		p.withdrawn = nil
		if p.labelled && !p.turn.Answered {
			p.labelAsks(e)
		}
	}
}

// labelAsks opens a question for the needs-info label, unless it came with one.
func (p *replay) labelAsks(e thread.Event) {
	if p.turn.Question.Open || (p.asked != nil && p.turn.Answered && e.At.Sub(p.asked.Since) <= oneAction) {
		return
	}
	if p.asked == nil || p.turn.Answered {
		p.asked = &invitation{Question: Question{By: e.Actor.Login, Since: e.At}}
	}
	p.asked.byPerson = p.asked.byPerson || !e.Actor.Is(p.Trust.Bot)
	p.turn.Question, p.turn.Answered = p.asked.opened(), false
}

// labelWithoutQuestion is for a needs-info label of unknown date that no
// maintainer explained. Any later word from the reporter may be the answer.
func (p *replay) labelWithoutQuestion() {
	p.asked = &invitation{Question: Question{Since: cmp.Or(p.thread.UpdatedAt, p.thread.CreatedAt)}, byPerson: true}
	p.turn.Question = p.asked.opened()
	for _, c := range p.thread.Comments {
		if c.ID > p.lastOurs && p.isAsked(c) && !p.isBot(c.Author) && !onlySays(c.Body, acknowledges) && !p.onlyHolds(c.Body) {
			p.call(Reply, c)
			p.turn.Question = Question{} // but it may also be older than the label, which therefore stays
		}
	}
	slices.SortStableFunc(p.turn.Calls, func(a, b Call) int { return cmp.Compare(a.Comment, b.Comment) })
}
