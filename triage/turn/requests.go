package turn

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

var questionMarks = strings.NewReplacer("？", "?", "؟", "?")

// Asks reports whether a comment has a question or a request.
func Asks(comment string) bool {
	words := phrase.Split(questionMarks.Replace(snip.Head(ownProse(comment), maxText)))
	return hasQuestionMark(words) || book.Cues(words).Has(requests)
}

// AsksNow is Asks, less a request that waits on something, as "let us know if it comes back" does.
func AsksNow(comment string) bool {
	return slices.ContainsFunc(sentencesOf(comment), func(s phrase.Sentence) bool {
		cues := book.Cues(s.Words)
		return hasQuestionMark(s.Words) || cues.Has(requests) && !cues.Has(conditions)
	})
}

// asksBack reports whether a reply has a question of its own, other than for news.
func asksBack(reply string) bool {
	return slices.ContainsFunc(sentencesOf(reply), func(s phrase.Sentence) bool {
		return hasQuestionMark(s.Words) && !book.Cues(s.Words).Has(nudges)
	})
}

// AsksForNews reports whether a comment does no more than that.
func AsksForNews(comment string) bool {
	return !slices.ContainsFunc(sentencesOf(comment), func(s phrase.Sentence) bool {
		return !book.Cues(s.Words).Has(nudges | acknowledges)
	}) && markdown.Only(comment, markdown.Code) == ""
}

// repeats reports whether a comment urges an answer to a question, or asks for the same thing again.
func repeats(comment, question string) bool {
	asked, _ := Requests(question)
	subjects := terms.Set(mention().ReplaceAllString(asked, " "))
	wasAskedFor := func(w phrase.Word) bool {
		for token := range terms.Tokens(w.Text) {
			if subjects[token.Term] && !filler.Has(w.Text) && !requestVerbs.Has(w.Text) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(sentencesOf(comment), func(s phrase.Sentence) bool {
		cues := book.Cues(s.Words)
		asks := hasQuestionMark(s.Words) || cues.Has(requests)
		return cues.Has(nudges) || asks && (cues.Has(refersBack) || slices.ContainsFunc(s.Words, wasAskedFor))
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
