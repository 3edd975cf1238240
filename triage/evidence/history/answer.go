package history

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// maxAnswer is how many bytes of a maintainer's last word are kept.
const maxAnswer = 240

// answer is what resolved a closed issue, and when each part became known. Its
// words and its commit are in the segment's lists.
type answer struct {
	said, fixed moment
	pull        int32
}

var answering = sync.OnceValue(func() (p struct{ fixedBy, courtesy, question, sentenceEnd *regexp.Regexp }) {
	p.fixedBy = regexp.MustCompile(`(?i)(?:^|[.,;] |\b(?:is|was|been|be|as|now|already) )(?:fixed|resolved|addressed|implemented) (?:by|in|with|via) (?:PR |commit )?(?:#(\d{1,9})|([0-9a-f]{7,40}))\b[^?]*$`)
	p.courtesy = regexp.MustCompile(`(?i)^(?:@[\w-]+[,:]? )?(?:(?:hi|hello|hey|thanks?|thx|sorry|let['’]s close|feel free|please (?:re-?open|let))\b[^.!?#/,;:]{0,50}(?:[.!,]+ |[.!]*$)|clos(?:ing|ed)(?: this| it)?(?: issue)?(?: for)?(?: now)?(?:[.!]+ |[.!]*$))*`)
	p.question = regexp.MustCompile(`(?i)^(?:(?:can|could|would) you |[^.!]*\?(?: |$))`)
	p.sentenceEnd = regexp.MustCompile(`^.{80,}[.!?] `)
	return p
})

// answerOf finds how a thread was resolved: a maintainer's last word, and the fix.
func answerOf(t thread.Thread) (a answer, words, commit string) {
	a = answer{said: never, fixed: never}
	if !t.Closed {
		return a, "", ""
	}
	last, words := lastWord(t)
	if t.Reason == "" || t.Reason == thread.Completed {
		var fix card.Fix
		fix, a.fixed = fixOf(t, words, momentOf(last.CreatedAt))
		a.pull, commit = int32(fix.FixedBy), fix.FixCommit
	}
	// Where a fix ended it, what was said on the way there is no answer.
	if words == "" || a.fixed != never && a.fixed != momentOf(last.CreatedAt) && !nearClosing(last, t.Issue, time.Hour) {
		return a, "", commit
	}
	a.said = momentOf(last.CreatedAt)
	return a, words, commit
}

// lastWord returns the last comment up to the closing in which a maintainer
// states something, and its gist.
func lastWord(t thread.Thread) (thread.Comment, string) {
	for _, c := range slices.Backward(t.Comments) {
		afterwards := !t.ClosedAt.IsZero() && c.CreatedAt.After(t.ClosedAt.Add(10*time.Minute))
		if afterwards || !byPerson(c) || !speaksForProject(c.Author, t) {
			continue
		}
		words := gist(c.Body)
		saysEnough := strings.Count(words, " ") >= 3 || strings.ContainsAny(words, "#`/") || strings.Contains(words, " in ")
		if saysEnough && !answering().question.MatchString(words) {
			return c, words
		}
	}
	return thread.Comment{}, ""
}

// fixOf returns what fixed an issue and when that was known, or never. It
// takes GitHub's records first, and else the words that a maintainer said.
func fixOf(t thread.Thread, words string, said moment) (card.Fix, moment) {
	for _, p := range t.Pulls {
		if p.Merged() && p.Fixes(t.Number) {
			return card.Fix{FixedBy: p.Number, FixCommit: p.Commit}, momentOf(p.MergedAt)
		}
	}
	e, ok := t.LastEvent(thread.Closed)
	if ok && e.Commit != "" {
		return card.Fix{FixCommit: e.Commit}, momentOf(e.At)
	}
	groups := answering().fixedBy.FindStringSubmatch(shortLinks(words, t.Issue))
	if groups == nil {
		return card.Fix{}, never
	}
	number, _ := strconv.Atoi(groups[1])
	return card.Fix{FixedBy: number, FixCommit: groups[2]}, said
}

// speaksForProject reports whether somebody is a maintainer. Whoever may close another's issue is one.
func speaksForProject(who thread.Author, t thread.Thread) bool {
	return who.Maintainer || who.Is(t.Closer()) && !who.Is(t.Author.Login)
}

// gist returns the first sentences of a comment after any courtesies, or "" if those are all that it has.
func gist(comment string) string {
	text := snip.Flat(redact.Redactor{}.Text(said(comment))) // a secret that was cut would be past recognising
	text = text[len(answering().courtesy.FindString(text)):]
	if len(text) > maxAnswer {
		text = cmp.Or(answering().sentenceEnd.FindString(snip.Head(text, maxAnswer)), snip.Shorten(text, maxAnswer))
	}
	return strings.TrimSpace(text)
}

// answered reports whether a document is known to have ended in a maintainer's word or a fix.
func (v *view) answered(doc int) bool {
	a := v.record(doc).answer
	return v.status(doc).closed && min(a.said, a.fixed) < v.now
}

// setEnding says how a document had ended, if it had.
func (v *view) setEnding(s *card.SimilarIssue, doc int) {
	status, r := v.status(doc), v.record(doc)
	s.State, s.Reason = thread.Issue{Closed: status.closed}.State(), status.reason
	if !status.closed {
		return
	}
	p, at := v.locate(doc)
	s.ClosedAt = r.ending.closed.time()
	if r.answer.said < v.now {
		s.Ending = string(p.answers.At(at))
	}
	s.Fix = v.fix(doc)
}

// fix returns what is known to have fixed a document.
func (v *view) fix(doc int) card.Fix {
	p, at := v.locate(doc)
	a := p.records[at].answer
	if a.fixed < v.now && v.status(doc).closed {
		return card.Fix{FixedBy: int(a.pull), FixCommit: string(p.commits.At(at))}
	}
	return card.Fix{}
}
