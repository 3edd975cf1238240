package turn

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

var questionMarks = strings.NewReplacer("？", "?", "؟", "?")

// Asks reports whether a comment has a question or a request.
func Asks(comment string) bool {
	words := phrase.Split(questionMarks.Replace(snip.Head(ownProse(comment), maxText)))
	return hasQuestionMark(words) || book.Cues(words).Has(requests)
}

// AsksNow reports whether a comment asks something of one person, and not only of a
// colleague, nor only in case of news, as "let us know if it comes back" does.
func AsksNow(comment, login string) bool {
	_, to := Requests(comment)
	if len(to) > 0 && login != "" && !thread.Has(to, login) {
		return false
	}
	return slices.ContainsFunc(sentencesOf(comment), func(s phrase.Sentence) bool {
		condition, conditional := book.Find(conditions, s.Words)
		asksFirst := conditional && requestVerbs.In(s.Words[:condition.From]) // "try 2.5, and tell us if it happens again"
		return hasQuestionMark(s.Words) || book.Cues(s.Words).Has(requests) && (!conditional || asksFirst)
	})
}

// asksBack reports whether a reply has a question of its own, other than for news.
func asksBack(reply string) bool {
	return slices.ContainsFunc(sentencesOf(reply), func(s phrase.Sentence) bool {
		cues := book.Cues(s.Words)
		return hasQuestionMark(s.Words) && !cues.Has(nudges) || cues.Has(wantsToKnow)
	})
}

func sentencesOf(comment string) (all []phrase.Sentence) {
	for line := range strings.Lines(questionMarks.Replace(snip.Head(ownProse(comment), maxText))) {
		all = append(all, phrase.Sentences(line, 0, len(line))...)
	}
	return all
}

func hasQuestionMark(words []phrase.Word) bool {
	return slices.ContainsFunc(words, func(w phrase.Word) bool { return w.Text == "?" && !w.Code })
}

// Requests returns the lines of a comment that ask something, each with any
// list that it introduces, and the logins that those lines mention.
func Requests(comment string) (text string, to []string) {
	var kept []string
	inList := false
	for line := range strings.Lines(ownProse(comment)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		bullet, _ := markdown.ListItem(line)
		isItem := bullet > 0
		keep := Asks(line) || inList && isItem
		if keep {
			kept = append(kept, line)
		}
		inList = strings.HasSuffix(line, ":") || inList && isItem
	}
	text = strings.Join(kept, "\n")
	return text, mentionsIn(text)
}
