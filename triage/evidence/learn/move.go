package learn

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// Move is what a maintainer's reply does with a report.
type Move string

// The moves.
const (
	Ask       Move = "ask"
	Duplicate Move = "duplicate"
	Fixed     Move = "fixed"
	Answer    Move = "answer"
	Redirect  Move = "redirect"
	Accept    Move = "accept" // as something to work on
)

// Agrees reports whether a comment with a purpose does what the move did. Some
// moves differ only in detail: both a duplicate and a fix point to other work.
func (m Move) Agrees(purpose card.Purpose) bool {
	switch purpose {
	case card.ToAsk:
		return m == Ask
	case card.ToDuplicate, card.ToFixed:
		return m == Duplicate || m == Fixed
	case card.ToAnswer, card.ToRedirect:
		return m == Answer || m == Redirect
	default:
		return false
	}
}

// Purpose is that of a comment which makes the move. Accepting needs no comment of docket's.
func (m Move) Purpose() card.Purpose {
	if m == Accept {
		return card.ToAnswer
	}
	return card.Purpose(m)
}

//go:embed moves.txt
var movePhrases string

var (
	moveBook      = phrase.NewBook("moves.txt", movePhrases)
	saysDuplicate = moveBook.Group("duplicate")
	saysFixed     = moveBook.Group("fixed")
	saysRedirect  = moveBook.Group("redirect")
	saysAccept    = moveBook.Group("accept")
	saysRequest   = moveBook.Group("request")
)

// FirstReply returns the first comment that a maintainer wrote on somebody
// else's issue, and its move. What docket posted is not their own words.
func FirstReply(t thread.Thread) (thread.Comment, Move, bool) {
	for _, c := range t.Comments {
		if isReply(c, t.Issue) {
			move := moveOf(c, t.Issue)
			fixes := func(p thread.Pull) bool { return p.Fixes(t.Number) }
			if move == Answer && !closedWith(c, t.Issue) && slices.ContainsFunc(t.Pulls, fixes) {
				move = Accept // they were discussing the work
			}
			return c, move, true
		}
	}
	return thread.Comment{}, "", false
}

func isReply(c thread.Comment, issue thread.Issue) bool {
	if !c.Author.Maintainer || c.Author.Bot || c.Author.Is(issue.Author.Login) {
		return false
	}
	_, _, ours := conversation.CutMarker(c.Body)
	return !ours
}

// moveOf reads a reply's words, and whether the issue was closed with it.
func moveOf(c thread.Comment, issue thread.Issue) Move {
	const shortReply = 12 // words
	words := replyWords(c.Body)
	says := moveBook.Cues(words)
	closes := closedWith(c, issue)
	var refers, questions bool
	for _, w := range words {
		refers, questions = refers || w.Text == "reference", questions || w.Text == "?"
	}
	switch {
	case says.Has(saysDuplicate), closes && issue.Reason == thread.Duplicate:
		return Duplicate
	case says.Has(saysRequest):
		return Ask
	case says.Has(saysRedirect):
		return Redirect
	case says.Has(saysFixed):
		return Fixed
	case says.Has(saysAccept) && !closes:
		return Accept
	case refers && len(words) <= shortReply && closes:
		return Duplicate
	case refers && len(words) <= shortReply:
		return Accept // a note of related work
	case questions && !closes:
		return Ask
	}
	return Answer
}

func closedWith(c thread.Comment, issue thread.Issue) bool {
	return issue.Closed && near(c.CreatedAt, issue.ClosedAt)
}

// asks reports whether a comment asks for something.
func asks(comment string) bool {
	words := replyWords(comment)
	return moveBook.Cues(words).Has(saysRequest) || slices.ContainsFunc(words, func(w phrase.Word) bool { return w.Text == "?" })
}

var reference = lazy.Regexp(`#\d|/(?:issues|pull|commit)/\w|^\W*[0-9a-f]{7,40}\W*$`)

// replyWords returns the first words that a comment's writer says themselves, with
// one word for each reference, link and mention.
func replyWords(comment string) []phrase.Word {
	const maxRead = 1000 // bytes
	fields := strings.Fields(snip.Head(markdown.Only(comment, markdown.Prose), maxRead))
	for i, field := range fields {
		mark := strings.Repeat("?", oneIf[int](strings.HasSuffix(field, "?")))
		switch {
		case strings.ContainsAny(field, "0123456789") && reference().MatchString(field):
			fields[i] = "reference" + mark
		case strings.Contains(field, "://"):
			fields[i] = "link" + mark
		case field[0] == '@':
			fields[i] = "mention" + mark
		}
	}
	return phrase.Split(strings.Join(fields, " "))
}
