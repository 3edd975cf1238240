// Package turn works out whose turn it is on an issue: what waits for the
// maintainers, whether a question waits for the reporter, and whether a person
// has dealt with the issue at all. It goes by the thread alone, whoever asked,
// so the console, the commands and the bot agree.
package turn

import (
	"slices"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// Version must rise whenever Read comes to give other results, since they are cached.
const Version = 7

// Turn is where an issue stands. It does not depend on the time of reading.
type Turn struct {
	// Calls wait for the maintainers or the viewer, oldest first.
	Calls []Call `json:",omitempty"`
	// Question is open, unless it is zero.
	Question Question `json:",omitzero"`
	// Answered says that the last question has its answer, so the needs-info label can come off.
	Answered bool `json:",omitempty"`
	// Handled says that a person has sorted or answered the issue. A bot cannot.
	Handled bool `json:",omitempty"`
	// Unread holds the comments since the viewer last spoke, or else since any
	// maintainer or docket did. Where nothing calls, it holds only the first.
	Unread []int64 `json:",omitempty"`
	// Mentions holds, in lower case, each login and "org/team" that a person mentioned.
	Mentions []string `json:",omitempty"`
	// Digest is conversation.State's.
	Digest uint32 `json:",omitempty"`
}

// Question is what docket or a maintainer asked.
type Question struct {
	By       string    `json:",omitempty"` // a login; empty if only the label tells of it
	Comment  int64     `json:",omitempty"` // 0 if only the label tells of it
	Since    time.Time `json:",omitzero"`
	Reminded time.Time `json:",omitzero"` // the last reminder, docket's or a maintainer's
	Promised time.Time `json:",omitzero"` // the reporter's last word, if it was no answer
	Open     bool      `json:",omitempty"`
}

// Kind is why an issue waits for the maintainers.
type Kind string

// The kinds of call.
const (
	Reply        Kind = "reply"
	Edit         Kind = "edit"     // of the report, in place of a reply
	Followup     Kind = "followup" // the reporter's reply to a maintainer who had asked nothing
	Escalation   Kind = "escalation"
	AfterClosing Kind = "after_closing"
	Mention      Kind = "mention"
)

// Call is one thing that waits for the maintainers.
type Call struct {
	Kind    Kind
	By      string
	Comment int64     `json:",omitempty"` // 0 for the report
	At      time.Time `json:",omitzero"`
	Team    string    `json:",omitempty"` // that was mentioned, if not the viewer

	forPerson bool // a person asked, so the bot's next comment does not answer it
}

// Why says in a few words what happened.
func (c Call) Why() string {
	switch {
	case c.Kind == Reply:
		return c.By + " answered"
	case c.Kind == Followup:
		return c.By + " replied"
	case c.Kind == Edit:
		return c.By + " edited the report"
	case c.Kind == Escalation:
		return "escalated by " + c.By
	case c.Kind == AfterClosing:
		return "closed, but " + c.By + " wrote"
	case c.Team != "":
		return c.By + " mentioned @" + c.Team
	}
	return c.By + " mentioned you"
}

// Reader reads the threads of one repository for one person.
type Reader struct {
	Pack  *specpack.Pack
	Trust conversation.Trust
	// Teams are the viewer's, as "org/slug". With none, those that the pack escalates to stand in.
	Teams []string
}

// Read replays a thread, which must not be redacted: that could break its markers.
func (r Reader) Read(t thread.Thread) Turn {
	return r.ReadWith(t, conversation.Read(t, r.Pack, r.Trust))
}

// ReadWith is Read for a caller that has read the thread's conversation already.
func (r Reader) ReadWith(t thread.Thread, talk *conversation.State) Turn {
	p := newReplay(r, t, talk)
	p.noteMentions(thread.Comment{Author: t.Author, Body: t.Body, CreatedAt: t.CreatedAt}, !r.isBot(t.Author))
	events := r.eventsOf(t)
	for _, c := range t.Comments {
		// GitHub's times are whole seconds. In a tie the event goes first, so that it cannot dismiss the comment.
		for ; len(events) > 0 && !events[0].At.After(c.CreatedAt); events = events[1:] {
			p.event(events[0])
		}
		p.comment(c)
	}
	for _, e := range events {
		p.event(e)
	}
	return p.result()
}

// isBot reports whether an account is docket's bot or any other machine.
func (r Reader) isBot(a thread.Author) bool {
	return a.Is(r.Trust.Bot) || conversation.IsMachine(a, r.Pack)
}

// eventsOf returns a thread's events, with its closing even if they have not been read.
func (r Reader) eventsOf(t thread.Thread) []thread.Event {
	last, _ := t.LastEvent(thread.Closed, thread.Reopened)
	if !t.Closed || t.ClosedAt.IsZero() || (last.Kind == thread.Closed && t.ClosedAt.Sub(last.At) < time.Minute) {
		return t.Events
	}
	events := append(slices.Clip(t.Events), thread.Event{Kind: thread.Closed, Actor: thread.Author{Login: t.ClosedBy}, At: t.ClosedAt})
	slices.SortStableFunc(events, func(a, b thread.Event) int { return a.At.Compare(b.At) })
	return events
}
