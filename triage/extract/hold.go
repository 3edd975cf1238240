package extract

import (
	"slices"

	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/redact"
)

// OnlyHolds reports whether a reply only promises an answer or keeps the issue
// alive: it does one of those, is short, and gives no detail. One that
// leaks a secret cannot wait.
func OnlyHolds(comment string) bool {
	const longest = 600 // bytes
	d := newDocument(comment, commentLines(comment, nil), false)
	said := d.prose()
	isShort := len(said) > 0 && said[len(said)-1].End-said[0].Start <= longest && len(d.pastes()) == 0
	holds := isShort && slices.ContainsFunc(said, sentence.holds) && !slices.ContainsFunc(said, sentence.givesDetail)
	return holds && !redact.Leaks(comment)
}

// Persists reports whether a reply says that the problem is still there, and whether it promises more.
func Persists(comment string) (stillThere, promisesMore bool) {
	d := newDocument(comment, commentLines(comment, nil), false)
	return d.says(persists), d.says(promises | delays)
}

// holds reports whether a sentence asks for patience. A word about time will
// do, unless the sentence is about the problem.
func (s sentence) holds() bool {
	aboutProblem := s.cues.Has(fails|erratic|instructs|conditional|evades) || s.IsQuestion()
	return s.cues.Has(promises|delays|keepsAlive|persists) || waitingWords.In(s.Words) && !aboutProblem
}

// givesDetail reports whether a sentence tells something of the problem. What
// follows a promise does not: "I will try 2.4 on Linux".
func (s sentence) givesDetail() bool {
	words := s.Words
	if m, ok := book.Find(promises, words); ok {
		words = words[:m.From]
	}
	cues := book.Cues(words)
	holds := s.cues.Has(idle | keepsAlive | persists)
	acts := cues.Has(conditional) && !s.cues.Has(promises) || cues.Has(instructs) && !holds && !cues.Has(delays)
	dated := cues.Has(delays) && cues.Has(fails) && !cues.Has(personal) && !holds // "It crashed on Monday."
	return acts || dated || s.givesCircumstance() && !s.holds() || cues.Has(noError|unreproducible|unnumbered) || slices.ContainsFunc(words, isFact)
}

// isFact reports whether a word is code, a link, a version or a system.
func isFact(w phrase.Word) bool {
	return w.Code || w.Text == phrase.Link || isVersion(w.Text) || isCommit(w.Text) || systems.Has(w.Text) || w.Text == "windows"
}
