package conversation

import (
	"fmt"
	"slices"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// freshFor is how long the bot may start a conversation unasked.
const freshFor = 7 * 24 * time.Hour

// Facts is what the evidence says about a thread.
type Facts struct {
	OffTopic      bool
	Vulnerability bool
	HasChecklist  bool
	Score         int
	Questions     []string // the fields worth asking for; none if the report is workable
	Why           string   // a sentence on why there are questions, or none
	// Form is Ask or Brief when the maintainer has chosen one.
	Form card.Decision
	// Reconsider is set when the maintainer has changed the category or waived a field.
	Reconsider bool
	// KeptOut is why the bot must leave the issue alone, if it must.
	KeptOut string
	People
}

// People is what maintainers have already done about an issue, which docket does not overrule.
type People struct {
	Declined string // a sentence on how they turned the issue down, if they did
	Settled  string // a sentence on why nothing is left to ask, if they have shown that
	// The needs-info label is on, and stands for a question that is open or answered.
	QuestionOpen, QuestionAnswered bool
}

// Outcome is a decision with its reason and its place in the conversation.
type Outcome struct {
	Decision card.Decision
	Reason   string
	Round    int
	Turn     card.Turn
	Objected bool // it answers an objection to a brief
	Silent   bool // a person has dealt with the issue, so it gets labels and no comment
	LastCall bool // it is the participant's second strike
}

// Current returns the participant whose turn it is: the latest to be owed an
// answer, or else the latest whom we wait for, or else the author.
func (s *State) Current() *Participant {
	rank := func(p *Participant) int {
		switch {
		case p.due():
			return 2
		case p.stage == open:
			return 1
		}
		return 0
	}
	best := s.Participants[0]
	for _, p := range s.Participants[1:] {
		if rank(p) > rank(best) || (rank(p) == rank(best) && rank(p) > 0 && p.newest > best.newest) {
			best = p
		}
	}
	return best
}

// Pending returns what the current participant said since we last answered them.
// The report itself comes as a comment with id 0.
func (s *State) Pending() []thread.Comment { return s.Current().pending }

// Struck reports whether the current participant has been told that they are off topic.
func (s *State) Struck() bool { return s.Current().strikes > 0 }

// Escalated reports whether the issue was handed to the maintainers, and none has replied yet.
func (s *State) Escalated() bool { return s.escalated && !s.takenOver }

// Digest changes whenever a participant says or edits anything.
func (s *State) Digest() uint32 { return s.digest }

// Edited reports whether participants' text changed after our last post.
func (s *State) Edited() bool { return s.seen != 0 && s.seen != s.digest }

// Idle returns None or Wait, with the reason, when nobody is owed an answer.
// Otherwise it returns "".
func (s *State) Idle() (card.Decision, string) {
	p := s.Current()
	switch {
	case s.issue.Locked:
		return card.None, "The issue is locked."
	case p.stage == stopped:
		return card.None, p.Login + " asked docket to stop."
	case p.stage == blocked:
		return card.None, p.Login + " was off topic twice."
	case s.Solved:
		return card.None, "The reporter says that it is solved."
	case s.takenOver && len(s.Posts) > 0:
		return card.None, "A maintainer has taken over the conversation."
	case p.due():
		return "", ""
	case p.stage == open:
		return card.Wait, "Nothing new from " + p.Login + " since our last comment."
	case p.stage == briefed:
		return card.None, "The brief is posted."
	case p.stage == escalated:
		return card.None, "The issue was escalated."
	}
	return card.None, "The conversation is finished."
}

// TakenOver reports whether a maintainer has replied, and nobody has asked for docket since.
func (s *State) TakenOver() bool { return s.takenOver }

// Summoned reports whether the turn to answer is a maintainer's /diagnose.
func (s *State) Summoned() bool {
	return slices.ContainsFunc(s.Pending(), func(c thread.Comment) bool { return c.Author.Maintainer && commandIn(c.Body) == diagnose })
}

// Decide returns the first decision that applies.
func (s *State) Decide(f Facts) Outcome {
	p := s.Current()
	out := Outcome{Round: p.Rounds, Turn: card.Turn{Participant: p.Login, Comment: p.newest, Digest: s.digest}}
	out.Decision, out.Reason = s.choose(p, f)
	out.Objected = p.objection != 0
	waivedByPeople := f.Settled != "" && len(f.Questions) > 0
	out.Silent = f.Form == "" && out.Decision == card.Brief && (waivedByPeople || s.takenOver && f.QuestionAnswered)
	switch out.Decision {
	case card.Ask:
		out.Round, out.Turn.Asked = min(p.Rounds+1, MaxRounds), f.Questions
	case card.Redirect:
		out.Turn.Strike = !f.Vulnerability
		out.LastCall = out.Turn.Strike && p.strikes+1 >= maxStrikes
	}
	return out
}

func (s *State) choose(p *Participant, f Facts) (card.Decision, string) {
	workable := f.HasChecklist && len(f.Questions) == 0
	idle, why := s.Idle()
	// Without a recorded digest, a better score is the only sign of an edit.
	revised := s.Edited() || f.Reconsider || (s.seen == 0 && f.Score > s.score)
	switch {
	case s.issue.Locked:
		return idle, why
	case f.KeptOut != "":
		return card.None, f.KeptOut
	case f.Form != "":
		return f.Form, "A maintainer chose this form of reply."
	case idle == card.Wait && p.last == card.Ask && revised && workable && !f.OffTopic && !f.Vulnerability:
		return card.Brief, "It has been revised. " + f.Why
	case idle != "" && s.takenOver && f.QuestionAnswered:
		return card.Brief, "The reporter has answered, and a maintainer has taken over the conversation."
	case idle != "":
		return idle, why
	case f.Vulnerability:
		return card.Redirect, "It reads as a vulnerability report, which belongs in private."
	case f.Declined != "":
		return card.None, f.Declined
	case f.QuestionOpen:
		return card.Wait, "A maintainer's question is still open."
	case f.OffTopic && f.Settled == "":
		return card.Redirect, "It is not about this project."
	case !f.HasChecklist:
		return card.Route, "This category has no checklist."
	case p.objection != 0 && p.objections > 1:
		return s.escalate(p.Login + " objected to the brief twice.")
	case p.objection != 0:
		return card.Brief, p.Login + " objected to the brief, so it is revised."
	case workable:
		return card.Brief, f.Why
	case f.Settled != "":
		return card.Brief, f.Settled
	case p.Rounds >= MaxRounds:
		return s.escalate(fmt.Sprintf("%s That is after %d rounds of questions.", f.Why, MaxRounds))
	}
	return card.Ask, f.Why
}

func (s *State) escalate(why string) (card.Decision, string) {
	if s.escalated {
		return card.None, "The issue was escalated."
	}
	return card.Escalate, why
}

// KeepsOut says why the bot should leave the issue alone, or "" if it may act.
// A person who asks for an issue outright is not held to this.
func (s *State) KeepsOut(now time.Time) string {
	skip, _ := thread.Split(s.pack.SkipLabels, s.issue.Labels)
	switch {
	case s.issue.Closed:
		return "The issue is closed."
	case len(skip) > 0:
		return fmt.Sprintf("The issue has the label %q.", skip[0])
	case s.takenOver:
		return "A maintainer has replied."
	case len(s.Posts) > 0 || s.invited:
		return ""
	case s.issue.Author.Maintainer:
		return "A maintainer filed the issue."
	case s.issue.Author.Bot || s.issue.Author.Is(thread.Ghost):
		return "There is no person to ask."
	case now.Sub(s.issue.CreatedAt) >= freshFor:
		return "The issue is over 7 days old; /diagnose starts a conversation."
	}
	return ""
}
