package conversation

import (
	_ "embed"
	"iter"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

//go:embed cues.txt
var cueSource string

var book = phrase.NewBook("conversation/cues.txt", cueSource)

// The groups of cues.txt, which explains them.
var (
	closes      = book.Group("closes")
	doubts      = book.Group("doubts")
	pointsBack  = book.Group("pointsBack")
	delegates   = book.Group("delegates")
	disowns     = book.Group("disowns")
	automated   = book.Group("automated")
	apologises  = book.Group("apologises")
	solves      = book.Group("solves")
	hedges      = book.Group("hedges")
	persists    = book.Group("persists")
	disputes    = book.Group("disputes")
	triedBefore = book.Group("triedBefore")
	accepts     = book.Group("accepts")

	commonWords = book.Class("$common")
)

// How many bytes of a comment are read for cues: people say these things
// first, and further in they are arguing about something else.
const (
	maxSolvedText    = 2000
	maxObjectionText = 300
)

// opening yields the first sentences that the writer says, and does not quote or paste, with their cues.
func opening(comment string, limit int) iter.Seq2[phrase.Sentence, phrase.Cues] {
	return func(yield func(phrase.Sentence, phrase.Cues) bool) {
		text := strings.TrimSpace(markdown.Only(markdown.Newest(comment), markdown.Prose))
		for line := range strings.Lines(snip.Head(text, limit)) {
			for _, s := range phrase.Sentences(line, 0, len(line)) {
				if !yield(s, book.Cues(s.Words)) {
					return
				}
			}
		}
	}
}

// solvedAfter updates whether the problem is solved from the reporter's next comment. A
// wrong yes silences docket, so any doubt that follows the good news takes it back.
func solvedAfter(solved bool, comment string) bool {
	said, mayClose := false, false
	for s, cues := range opening(comment, maxSolvedText) {
		plain := !cues.Has(hedges) && !s.IsQuestion()
		said = said || plain && cues.Has(solves)
		mayClose = mayClose || plain && cues.Has(closes)
		if cues.Has(persists) || said && !mayClose && cues.Has(doubts) {
			return false
		}
	}
	return solved || said || mayClose
}

// objects reports whether a reply to a brief disputes it.
func objects(comment string) bool {
	var all phrase.Cues
	for _, cues := range opening(comment, maxObjectionText) {
		all |= cues
	}
	return all.Has(disputes) || all.Has(persists|triedBefore) && !all.Has(accepts)
}
