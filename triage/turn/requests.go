package turn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/evidence/terms"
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

// AcceptsFix reports whether a comment only thanks, says that it works, or asks for news.
func AcceptsFix(comment string) bool {
	const mostOtherWords = 1 // such as a version
	return markdown.Only(comment, markdown.Code) == "" && !book.Says(comment).Has(agrees) &&
		!slices.ContainsFunc(sentencesOf(comment), func(s phrase.Sentence) bool {
			return !book.Cues(s.Words).Has(nudges|acknowledges|confirms) || len(subjectsOf(s, nudges|acknowledges|confirms)) > mostOtherWords
		})
}

// repeats reports whether a comment urges an answer to a question, or asks for the same thing again.
func repeats(comment, question string) bool {
	asked, _ := Requests(question)
	askedFor := terms.Set(mention().ReplaceAllString(asked, " "))
	return slices.ContainsFunc(sentencesOf(mention().ReplaceAllString(comment, " ")), func(s phrase.Sentence) bool {
		cues := book.Cues(s.Words)
		asks := hasQuestionMark(s.Words) || cues.Has(requests)
		sameSubject := slices.ContainsFunc(termsOf(s.Words), func(t terms.Term) bool { return askedFor[t] })
		namesNothing := len(subjectsOf(s, nudges)) == 0 && !slices.ContainsFunc(s.Words, isNumber)
		return (asks || cues.Has(nudges)) && (sameSubject || cues.Has(refersBack)) || cues.Has(nudges) && namesNothing
	})
}

// subjectsOf returns what a sentence is about, apart from its phrases of some groups and its everyday words.
func subjectsOf(s phrase.Sentence, apartFrom phrase.Cues) []terms.Term {
	words := slices.Clone(s.Words)
	for m := range book.Matches(s.Words) {
		if apartFrom.Has(m.Cue) {
			clear(words[m.From:m.To])
		}
	}
	return slices.DeleteFunc(termsOf(words), terms.Term.Everyday)
}

// termsOf returns the terms of some words, less those that any request might have.
func termsOf(words []phrase.Word) (found []terms.Term) {
	for _, w := range words {
		for token := range terms.Tokens(w.Text) {
			if !filler.Has(w.Text) && !requestVerbs.Has(w.Text) {
				found = append(found, token.Term)
			}
		}
	}
	return found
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

func isNumber(w phrase.Word) bool { return strings.ContainsFunc(w.Text, unicode.IsDigit) }
