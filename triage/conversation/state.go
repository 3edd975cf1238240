// Package conversation works out, from a thread alone, who takes part, whose
// turn it is and what docket should do next. It does no I/O, so the console,
// the commands and the bot cannot disagree.
package conversation

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/thread"
)

const (
	// MaxRounds is how many rounds of questions a participant gets.
	MaxRounds  = 3
	maxStrikes = 2
)

// Trust says whose markers count, besides maintainers'.
type Trust struct {
	Bot    string // the bot's login
	Viewer string // the user's own; empty for an app's token
}

// Believes reports whether a marker by this author counts.
func (t Trust) Believes(a thread.Author) bool {
	return a.Maintainer || a.Is(t.Bot) || a.Is(t.Viewer)
}

// Post is a comment that docket, or the Action before it, posted.
type Post struct {
	thread.Comment
	Text string // without its marker
}

// Reply is a participant's comment, with the fields that they had last been asked for.
type Reply struct {
	thread.Comment
	Asked  []string
	Prompt string // the text that asked
}

// State is a conversation after its last comment.
type State struct {
	Participants []*Participant // the author first
	Posts        []Post
	Replies      []Reply
	Category     string // from the last post, if the pack knows it
	Unsure       bool   // of that category
	Waived       []string
	Solved       bool

	issue     thread.Issue
	pack      *specpack.Pack
	trust     Trust
	byLogin   map[string]*Participant
	speakers  map[string]string // the logins in the thread, by their lower case
	posted    map[string]bool   // post ids
	digest    uint32            // of what participants have written
	seen      uint32            // the digest that the last post recorded
	score     int               // the score that it recorded
	invited   bool              // somebody said /diagnose
	takenOver bool              // a maintainer replied, and nobody has asked for docket since
	escalated bool

	unclaimed []thread.Comment // bystanders' latest comments
	claimed   map[int64]bool   // the ids of those that the author has pointed to
	pointer   pointer          // in the author's latest comment
}

// Read replays a thread, which must not be redacted: that could break its markers.
func Read(t thread.Thread, pack *specpack.Pack, trust Trust) *State {
	s := &State{
		issue: t.Issue, pack: pack, trust: trust,
		byLogin: map[string]*Participant{}, speakers: map[string]string{}, posted: map[string]bool{}, claimed: map[int64]bool{},
	}
	s.hear(t.Title + "\n" + t.Body)
	s.join(t.Author.Login).pending = []thread.Comment{{Author: t.Author, Body: t.Body}}
	for _, c := range t.Comments {
		s.speakers[strings.ToLower(c.Author.Login)] = c.Author.Login
		if s.readPost(c) || c.Author.Bot || c.Author.Is(thread.Ghost) {
			continue
		}
		if s.FromParticipant(c) || !ByMachine(c, t, pack) {
			s.readComment(c)
		}
	}
	return s
}

// readPost applies a comment's marker, if it has one that counts.
func (s *State) readPost(c thread.Comment) bool {
	if !s.trust.Believes(c.Author) {
		return false
	}
	if text, m, ok := CutMarker(c.Body); ok {
		s.apply(c, text, m)
		return true
	}
	text, old, ok := cutConciergeMarker(c.Body)
	if ok && c.Author.Is(s.trust.Bot) {
		s.adopt(c, text, old)
		return true
	}
	return false
}

func (s *State) apply(c thread.Comment, text string, m Marker) {
	p := s.named(cmp.Or(m.Participant, s.issue.Author.Login))
	if p == nil || (m.Post != "" && s.posted[m.Post]) {
		return
	}
	s.posted[m.Post] = true
	if m.Decision == card.None || m.Decision == card.Wait { // a maintainer's own words, or a reminder
		p.newest, s.takenOver = c.ID, s.takenOver || m.Purpose != card.ToRemind
		return
	}
	s.record(c, text, m.Category, m.Score)
	s.seen, s.Unsure, s.Waived = m.Digest, m.Unsure, s.knownFields(m.Waived)
	answered := *cmp.Or(m.Turn, &c.ID)
	p.answer(c.ID, answered)
	p.Rounds, p.last = min(m.Round, MaxRounds), cmp.Or(m.Decision, s.impliedBy(m))
	switch {
	case p.stage >= stopped:
	case p.last == card.Brief && cmp.Or(m.Purpose, card.ToBrief) == card.ToBrief:
		s.brief(p, answered)
	case p.last == card.Escalate:
		p.stage, s.escalated = escalated, true
	case p.last == card.Ask:
		p.stage, p.asked, p.prompt = open, s.knownFields(m.Asked), text
	case !m.Strike:
		p.stage = finished
	default:
		p.strikes++
		if p.strikes >= maxStrikes {
			p.stage = blocked
		}
	}
}

// impliedBy is the decision of a marker that holds only the four documented keys.
func (s *State) impliedBy(m Marker) card.Decision {
	c, ok := s.pack.Category(m.Category)
	if ok && len(c.Checklist.Fields) > 0 && m.Score >= c.Checklist.Threshold {
		return card.Brief
	}
	return card.Ask
}

// brief ends the questions for everybody, since they share one case packet.
func (s *State) brief(to *Participant, answered int64) {
	to.stage = briefed
	for _, p := range s.Participants {
		if p.stage == open {
			p.stage = briefed
		}
	}
	i := slices.IndexFunc(to.pending, func(c thread.Comment) bool { return c.ID > answered && objects(c.Body) })
	if i >= 0 && to.objection == 0 {
		to.objection, to.objections = to.pending[i].ID, to.objections+1
	}
}

// record notes what any kind of post says about the whole conversation.
func (s *State) record(c thread.Comment, text, category string, score int) {
	author := s.Participants[0]
	if len(s.Posts) == 0 && len(s.Participants) > 1 {
		author.pending = nil // the report was answered along with whoever joined
	}
	s.Posts = append(s.Posts, Post{c, text})
	s.takenOver, s.score, s.seen = false, score, 0
	// An off-topic report may come back on topic, so that category does not stick.
	known, ok := s.pack.Category(category)
	if ok && !known.Is(specpack.OffTopic) {
		s.Category = known.Name
	}
}

func (s *State) readComment(c thread.Comment) {
	author, p := s.Participants[0], s.participant(c.Author.Login)
	cmd := commandIn(c.Body)
	switch {
	case cmd == stop && p != nil:
		p.stage = max(p.stage, stopped)
		return
	case cmd == diagnose && p == nil && c.Author.Maintainer && author.stage < stopped:
		// A maintainer asks on the reporter's behalf: the questions are not for them.
		if author.stage != open || author.Rounds == MaxRounds {
			author.restart()
		}
		s.invite()
		author.speak(c)
		return
	case cmd == diagnose && p == nil:
		p = s.join(c.Author.Login)
		s.invite()
	case cmd == diagnose && p.stage != blocked:
		if !p.restarted && (p.last != "" || p.stage != open) {
			p.restarted = true
			p.restart()
		}
		if p.stage == open {
			s.invite()
		}
	case p == nil && c.Author.Maintainer:
		s.takenOver = s.takenOver || !c.Author.Is(s.trust.Bot)
		return
	case p == nil:
		s.overhear(c)
		return
	}
	s.readReply(p, c, cmd)
}

// readReply takes a participant's turn, unless a question is open and they only hold it.
func (s *State) readReply(p *Participant, c thread.Comment, cmd command) {
	pointed := false
	if p == s.Participants[0] {
		pointed = s.claim(c.Body)
		s.Solved = solvedAfter(s.Solved, c.Body)
	}
	waiting := p.stage == open && p.last == card.Ask && cmd == ""
	if pointed || !waiting || !extract.OnlyHolds(c.Body) {
		p.speak(c)
	}
	s.hear(c.Body)
	s.Replies = append(s.Replies, Reply{c, p.asked, p.prompt})
}

func (s *State) invite() { s.invited, s.takenOver, s.Solved = true, false, false }

func (s *State) hear(text string) { s.digest = crc32.Update(s.digest, crc32.IEEETable, []byte(text)) }

func (s *State) participant(login string) *Participant { return s.byLogin[strings.ToLower(login)] }

func (s *State) join(login string) *Participant {
	p := &Participant{Login: login}
	s.Participants = append(s.Participants, p)
	s.byLogin[strings.ToLower(login)] = p
	return p
}

// named returns the participant that a marker names. It must be a login in the thread.
func (s *State) named(login string) *Participant {
	p := s.participant(login)
	if p != nil {
		return p
	}
	if spelled, ok := s.speakers[strings.ToLower(login)]; ok {
		return s.join(spelled)
	}
	return nil
}

// knownFields keeps the names that the pack knows, in its spelling.
func (s *State) knownFields(names []string) []string {
	var known []string
	for _, name := range names {
		for _, c := range s.pack.Categories {
			if f, ok := c.Checklist.Field(name); ok {
				known = append(known, f.Name)
				break
			}
		}
	}
	return known
}

// FromParticipant reports whether a participant wrote the comment, or the author pointed to it.
func (s *State) FromParticipant(c thread.Comment) bool {
	return s.participant(c.Author.Login) != nil || s.claimed[c.ID]
}

// Matters reports whether a change to this comment makes a draft stale: it is
// a participant's, a maintainer's or docket's.
func (s *State) Matters(c thread.Comment) bool {
	if s.FromParticipant(c) || (c.Author.Maintainer && !IsMachine(c.Author, s.pack)) {
		return true
	}
	return slices.ContainsFunc(s.Posts, func(p Post) bool { return p.ID == c.ID })
}

// WithoutMarkers returns the thread with the markers taken off docket's posts.
func (s *State) WithoutMarkers(t thread.Thread) thread.Thread {
	t.Comments = slices.Clone(t.Comments)
	posts := s.Posts
	for i, c := range t.Comments {
		if len(posts) > 0 && posts[0].ID == c.ID {
			t.Comments[i].Body, posts = posts[0].Text, posts[1:]
		}
	}
	return t
}
