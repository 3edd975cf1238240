package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// maxAside is how long, in bytes, a bystander's comment can be and still surely answer nothing.
const maxAside = 200

// waiting reminds the reporter of an open question once, and closes the issue if that has no answer either.
func (r Rules) waiting(t thread.Thread, talk *conversation.State) (Proposal, error) {
	now := r.ReadWith(t, talk)
	q := now.Question
	waitsForUs := slices.ContainsFunc(now.Calls, func(c turn.Call) bool { return c.Kind != turn.Mention })
	i := slices.IndexFunc(t.Comments, func(c thread.Comment) bool { return c.ID == q.Comment })
	accepted, _ := r.Pack.Verdict(t.Labels)
	// A label alone asks nothing that a reminder could repeat.
	if !q.Open || i < 0 || waitsForUs || accepted != "" || talk.Stopped() || hasFixUnderWay(t) || r.movedOn(t, talk, q) {
		return Proposal{}, nil
	}
	text, marker, _ := conversation.CutMarker(t.Comments[i].Body)
	asked := cmp.Or(marker.Participant, t.Author.Login)
	question, to := turn.Requests(r.redacted(text))
	if marker.Version != "" { // it was sent as a question, whatever its words
		question = cmp.Or(question, r.redacted(text))
	} else if question == "" || len(to) > 0 && !thread.Has(to, asked) || onlyPoints(question) {
		return Proposal{}, nil
	}
	switch {
	case q.Reminded.IsZero() && r.daysSince(q.Since, q.Promised) >= r.Pack.RemindAfter:
		f := card.Finding{
			Kind: card.FoundRemind, Evidence: fmt.Sprint("question ", q.Comment),
			Why: fmt.Sprintf("%s asked %s ago, with no answer: “%s”", q.By, card.Count(r.daysSince(q.Since), "day"), inBrief(question)),
		}
		body, err := compose.Reminder(t.Issue, asked, question, t.Comments[i].URL)
		return Proposal{t, f, card.Proposal{Body: body, Purpose: card.ToRemind}}, err
	// The silence of somebody who only joined in is no reason to close the author's issue.
	case !q.Reminded.IsZero() && r.daysSince(q.Reminded, q.Promised) >= r.Pack.CloseAfter && t.Author.Is(asked) && !mayBeReopenedSince(t, q.Reminded):
		f := card.Finding{
			Kind: card.FoundUnanswered, Evidence: fmt.Sprint("reminder ", q.Reminded.Unix()),
			Why: fmt.Sprintf("%s asked on %s, and the reminder %s ago had no answer either.", q.By, day(q.Since), card.Count(r.daysSince(q.Reminded), "day")),
		}
		body, err := compose.Unanswered()
		return r.closing(t, f, card.ToClose, body, thread.NotPlanned), err
	}
	return Proposal{}, nil
}

var link = lazy.Regexp(`#\d+|https?://\S+`)

// onlyPoints reports whether a question is no more than a pointer, such as "Duplicate of #12?".
func onlyPoints(question string) bool {
	const fewest = 4 // words
	rest := link().ReplaceAllString(question, "")
	return rest != question && len(strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })) < fewest
}

// movedOn reports whether the issue may no longer depend on the answer: somebody
// else may have given it, or a maintainer has said more than a reminder.
func (r Rules) movedOn(t thread.Thread, talk *conversation.State, q turn.Question) bool {
	const afterthought = 48 * time.Hour
	return slices.ContainsFunc(r.saidSince(t, q.Since), func(c thread.Comment) bool {
		if c.Author.Maintainer {
			return c.CreatedAt.After(q.Reminded) && c.CreatedAt.Sub(q.Since) > afterthought
		}
		return !talk.FromParticipant(c) && len(c.Body) > maxAside
	})
}

// daysSince counts the whole days since the latest of some times.
func (r Rules) daysSince(times ...time.Time) int {
	latest := slices.MaxFunc(times, time.Time.Compare)
	if latest.IsZero() {
		return 0
	}
	return int(r.Now.Sub(latest) / (24 * time.Hour))
}
