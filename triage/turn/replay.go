package turn

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/thread"
)

// oneAction is how close together a comment and a label or a closing are one action.
const oneAction = time.Minute

// replay is a Turn in the making.
type replay struct {
	Reader
	thread thread.Thread
	talk   *conversation.State
	posts  map[int64]string // the text of docket's comments, by id
	owed   map[int64]bool   // the comments that docket's conversation would answer next

	turn Turn
	// asked is the last thing that invited a reply, whether or not it made the issue wait.
	asked *invitation
	// undatedLabel is set while the needs-info label is on, and no event says since when.
	undatedLabel bool
	labelled     bool         // the needs-info label is on at this point
	labelledAt   time.Time    // when it was last put on, if an event says
	labelLeftOn  bool         // by a maintainer who wrote after the answer
	closing      thread.Event // zero while the issue is open
	withdrawn    []Call       // by the author's own closing, until they reopen

	lastOurs, lastViewers int64 // comment ids
	personSpoke           bool  // a maintainer, in their own words or docket's
	personPosted          bool
	reopened              bool // by the reporter, since a maintainer spoke
	withReporter          bool // no bystander has joined in since a maintainer spoke
}

// invitation is a comment that asks something.
type invitation struct {
	Question
	text      string
	alsoTo    []string // those whom it mentions, besides the participants
	byPerson  bool
	forFields bool // it is docket's round of questions
}

func newReplay(r Reader, t thread.Thread, talk *conversation.State) *replay {
	p := &replay{Reader: r, thread: t, talk: talk, posts: map[int64]string{}, owed: map[int64]bool{}}
	for _, post := range talk.Posts {
		p.posts[post.ID] = post.Text
	}
	idle, _ := talk.Idle()
	if len(talk.Posts) > 0 && idle == "" {
		for _, c := range talk.Pending() {
			p.owed[c.ID] = true
		}
	}
	e, dated := t.LastLabelEvent(r.Pack.NeedsInfoLabel)
	p.undatedLabel = t.HasLabel(r.Pack.NeedsInfoLabel) && (!dated || e.Kind != thread.Labeled) && !r.Pack.TemplateApplies(r.Pack.NeedsInfoLabel)
	return p
}

func (p *replay) comment(c thread.Comment) {
	if text, marker, ok := p.asPost(c); ok {
		p.post(c, text, marker)
		return
	}
	if p.isBot(c.Author) || conversation.ByMachine(c, p.thread, p.Pack) {
		return
	}
	if c.Author.Is(p.Trust.Viewer) {
		p.viewerSpoke(c)
	}
	// A maintainer who was asked something answers like anyone else.
	isAsked := p.isAsked(c) && (!c.Author.Maintainer || p.talk.FromParticipant(c) && p.awaitsAnswer())
	if c.Author.Maintainer && !isAsked {
		p.maintainerSpoke(c, c.Body)
		p.noteMentions(c, true)
		return
	}
	p.visitorSpoke(c, isAsked)
}

// awaitsAnswer reports whether the last invitation is more than a remark among colleagues.
func (p *replay) awaitsAnswer() bool {
	return p.turn.Question.Open || !p.turn.Answered && strings.EqualFold(p.asked.By, p.Trust.Viewer)
}

// asPost reads a comment that went out through docket. A marker too old to name its decision gets the conversation's.
func (p *replay) asPost(c thread.Comment) (text string, m conversation.Marker, ok bool) {
	if !p.Trust.Believes(c.Author) {
		return "", m, false
	}
	text, m, ok = conversation.CutMarker(c.Body)
	recorded, isPost := p.posts[c.ID]
	if isPost && m.Decision == "" {
		idle, _ := p.talk.Idle()
		switch {
		case p.talk.Escalated():
			m.Decision = card.Escalate
		case idle != card.None || Asks(recorded):
			m.Decision = card.Ask
		default:
			m.Decision = card.Brief
		}
		return recorded, m, true
	}
	return text, m, ok
}

func (p *replay) post(c thread.Comment, text string, m conversation.Marker) {
	byPerson := !p.isBot(c.Author)
	p.personPosted = p.personPosted || byPerson
	if c.Author.Is(p.Trust.Viewer) && byPerson {
		p.viewerSpoke(c)
	}
	switch {
	case m.Purpose == card.ToRemind:
		p.turn.Question.Reminded = c.CreatedAt // it answers nothing
		return
	case byPerson && (m.Decision == card.None || m.Decision == card.Wait):
		p.maintainerSpoke(c, text)
		p.noteMentions(c, true)
		if m.Question {
			p.ask(c, text, true)
			p.turn.Question = p.asked.opened()
		}
		return
	}
	p.lastOurs, p.personSpoke, p.withReporter = c.ID, p.personSpoke || byPerson, p.withReporter || byPerson
	// A post answers only what its draft had seen.
	seen := *cmp.Or(m.Turn, &c.ID)
	p.dismiss(func(call Call) bool {
		return (call.Kind != Reply || call.Comment <= seen) && (byPerson || call.Kind == Reply && !call.forPerson)
	})
	wasAskedByPerson := p.asked != nil && p.asked.byPerson && !byPerson
	switch {
	case m.Decision == card.Ask || m.Question:
		p.ask(c, text, byPerson || wasAskedByPerson)
		p.asked.forFields = m.Decision == card.Ask
		p.turn.Question, p.turn.Answered = p.asked.opened(), false
	case m.Decision == card.Escalate:
		p.ask(c, "", true)
		p.closeQuestion()
		p.call(Escalation, c)
	case wasAskedByPerson: // the bot cannot withdraw their question
	case Asks(text) && cmp.Or(m.Purpose, card.Purpose(m.Decision)) != card.ToBrief:
		p.ask(c, text, true) // "Does it still happen?" has no next round, so a person must read the answer
		p.closeQuestion()
	default:
		p.asked = nil
		p.closeQuestion()
	}
}

// maintainerSpoke takes in a maintainer's own words. They answer all that came
// before, unless they are a mere "+1", and leave an open question open.
func (p *replay) maintainerSpoke(c thread.Comment, text string) {
	if len(p.turn.Calls) > 0 && onlySays(text, agrees) {
		p.personSpoke = true
		return
	}
	p.lastOurs, p.personSpoke, p.withReporter, p.reopened = c.ID, true, true, false
	p.dismiss(func(Call) bool { return true })
	question := &p.turn.Question
	switch {
	case question.Open && question.Comment == 0 && Asks(text): // the label came first
		p.ask(c, text, true)
		*question = p.asked.opened()
	case question.Open:
		if c.CreatedAt.Sub(question.Since) >= shortestWait && p.reminds(text) {
			question.Reminded = c.CreatedAt
		}
		if p.asked != nil {
			p.asked.byPerson = true
		}
	case Asks(text) || (p.undatedLabel && !p.turn.Answered):
		p.ask(c, text, true)
		if p.labelled || p.undatedLabel {
			*question, p.turn.Answered = p.asked.opened(), false
		}
	case p.labelled || p.undatedLabel:
		p.ask(c, text, true) // with the label left on, it may be a question after all
		p.turn.Answered, p.labelLeftOn = true, true
	default:
		p.asked = nil
	}
}

// reminds reports whether a maintainer's words press those who were asked, and not only a colleague, for the same thing.
func (p *replay) reminds(text string) bool {
	wasAsked := func(login string) bool { return p.isAsked(thread.Comment{Author: thread.Author{Login: login}}) }
	names := mentionsIn(text)
	return p.asked != nil && repeats(text, p.asked.text) && (len(names) == 0 || slices.ContainsFunc(names, wasAsked))
}

// shortestWait is how long a question must have been open for a maintainer's
// next request to be a reminder, and not part of the question.
const shortestWait = 48 * time.Hour

// visitorSpoke takes in a comment by the reporter or a bystander.
func (p *replay) visitorSpoke(c thread.Comment, isAsked bool) {
	byAuthor := c.Author.Is(p.thread.Author.Login) && !c.Author.Is(thread.Ghost)
	isAfterClosing := byAuthor && p.closing.Kind != "" &&
		(!p.closing.Actor.Is(c.Author.Login) || c.CreatedAt.Sub(p.closing.At) > oneAction)
	saysSolved := byAuthor && p.talk.Solved && len(p.talk.Posts) > 0 && c.ID == p.talk.Replies[len(p.talk.Replies)-1].ID
	isReply := isAsked || p.owed[c.ID] || saysSolved
	// From the reporter, "same" and "works now" are news, unless the issue was closed as fixed.
	empty := acknowledges | agrees
	if isAfterClosing {
		empty = acknowledges | confirms
	} else if isReply {
		empty = acknowledges
	}
	switch {
	case (isAfterClosing || isReply || strings.Contains(c.Body, "@")) && onlySays(c.Body, empty):
		p.noteMentions(c, false)
	case isAfterClosing:
		p.call(AfterClosing, c)
		p.noteMentions(c, true)
	case isReply && p.onlyHolds(c.Body):
		p.turn.Question.Promised = c.CreatedAt
		if p.needsReading(c.Body) {
			p.call(Followup, c)
		}
		p.noteMentions(c, !p.turn.Question.Open)
	case isReply:
		p.call(Reply, c)
		p.closeQuestion()
		p.noteMentions(c, true)
	case byAuthor && p.withReporter && p.closing.Kind == "" && p.followsUp(c.Body):
		p.call(Followup, c)
		p.noteMentions(c, true)
	default:
		p.withReporter = p.withReporter && (byAuthor || OnlyReacts(c.Body))
		p.noteMentions(c, true)
	}
}

// followsUp reports whether the reporter says something to a maintainer who had asked nothing.
func (p *replay) followsUp(reply string) bool {
	return !onlySays(reply, acknowledges) && (p.reopened || !p.onlyHolds(reply) || p.needsReading(reply))
}

// onlyHolds reports whether a reply puts off the answer.
func (p *replay) onlyHolds(reply string) bool {
	if !extract.OnlyHolds(reply) {
		return false
	}
	stillThere, promisesMore := p.persists(reply)
	return !stillThere || promisesMore
}

// needsReading reports whether a reply that puts off the answer says or asks something too.
func (p *replay) needsReading(reply string) bool {
	stillThere, _ := p.persists(reply)
	return stillThere || asksBack(reply)
}

// persists is extract.Persists, where that is news. "Still happening" gives none of
// docket's fields, but may be all that a person wanted to know.
func (p *replay) persists(reply string) (stillThere, promisesMore bool) {
	if p.asked != nil && p.asked.forFields {
		return false, false
	}
	return extract.Persists(reply)
}

// isAsked reports whether the last invitation was to the comment's author.
func (p *replay) isAsked(c thread.Comment) bool {
	if p.asked == nil || c.Author.Is(p.asked.By) || c.Author.Is(thread.Ghost) {
		return false
	}
	return p.talk.FromParticipant(c) || thread.Has(p.asked.alsoTo, c.Author.Login)
}

func (p *replay) ask(c thread.Comment, text string, byPerson bool) {
	p.asked = &invitation{Question: Question{By: c.Author.Login, Comment: c.ID, Since: c.CreatedAt}, text: text, alsoTo: mentionsIn(text), byPerson: byPerson}
	p.turn.Answered = false
}

func (i *invitation) opened() Question {
	question := i.Question
	question.Open = true
	return question
}

func (p *replay) closeQuestion() {
	p.turn.Question, p.turn.Answered, p.labelLeftOn = Question{}, true, false
}

func (p *replay) call(kind Kind, c thread.Comment) {
	if kind == Escalation || !c.Author.Is(p.Trust.Viewer) {
		forPerson := p.asked != nil && p.asked.byPerson
		p.turn.Calls = append(p.turn.Calls, Call{Kind: kind, By: c.Author.Login, Comment: c.ID, At: c.CreatedAt, forPerson: forPerson})
	}
}

// dismiss drops the calls that any maintainer can answer. A mention waits for the viewer.
func (p *replay) dismiss(answered func(Call) bool) {
	drop := func(call Call) bool { return call.Kind != Mention && answered(call) }
	p.turn.Calls, p.withdrawn = slices.DeleteFunc(p.turn.Calls, drop), slices.DeleteFunc(p.withdrawn, drop)
}

func (p *replay) result() Turn {
	t, turn := p.thread, &p.turn
	if p.undatedLabel && !turn.Question.Open && !turn.Answered {
		p.labelWithoutQuestion()
	}
	idle, _ := p.talk.Idle()
	if idle == card.Wait && p.talk.Edited() && turn.Question.Open && turn.Question.Promised.IsZero() && p.reporterIsSilent() {
		turn.Calls = append(turn.Calls, Call{Kind: Edit, By: t.Author.Login, At: t.UpdatedAt})
	}
	labelIsGone := p.labelled && !t.HasLabel(p.Pack.NeedsInfoLabel) // the events are behind
	if t.Closed || t.Locked || labelIsGone {
		turn.Question.Open = false
	}
	if t.Locked || (t.Closed && t.ClosedAt.IsZero()) {
		turn.Calls = nil
	}
	if !turn.Question.Open {
		turn.Question = Question{}
	}
	turn.Answered = turn.Answered && !turn.Question.Open && !p.labelLeftOn
	turn.Handled = p.personPosted || p.isHandled(t, p.personSpoke, len(p.posts) > 0)
	turn.Unread, turn.Digest = p.unread(), p.talk.Digest()
	slices.Sort(turn.Mentions)
	turn.Mentions = slices.Compact(turn.Mentions)
	return *turn
}

// reporterIsSilent reports whether no participant has commented since the question.
func (p *replay) reporterIsSilent() bool {
	replies := p.talk.Replies
	return len(replies) == 0 || replies[len(replies)-1].ID < p.turn.Question.Comment
}

func (p *replay) unread() []int64 {
	read := cmp.Or(p.lastViewers, p.lastOurs)
	i := slices.IndexFunc(p.turn.Calls, func(c Call) bool { return c.Kind != Edit })
	if i >= 0 {
		read = min(read, p.turn.Calls[i].Comment-1)
	}
	var ids []int64
	for _, c := range p.thread.Comments {
		if c.ID > read && (len(ids) == 0 || len(p.turn.Calls) > 0) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
