package turn

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

// AcceptsFix reports whether a comment only thanks, says that it works, or asks for news.
func AcceptsFix(comment string) bool {
	const mostOtherWords = 1 // such as a version
	return markdown.Only(comment, markdown.Code) == "" && !book.Says(comment).Has(agrees|intends) &&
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

func isNumber(w phrase.Word) bool { return strings.ContainsFunc(w.Text, unicode.IsDigit) }
