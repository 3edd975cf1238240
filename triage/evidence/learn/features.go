package learn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// How much of a report is read. The rest is a log, and says little of its topic.
const (
	maxBody  = 8 << 10 // bytes
	maxTerms = 250
)

// zone is a part of a report that is weighed apart from the rest.
type zone uint8

const (
	inTitle zone = iota
	inText       // the title and the body together
	zones
)

// Terms that mark another term's position.
const (
	titleStart terms.Term = 1 + iota
	titleWord
	authorLogin
)

// feature is one distinct term of a report.
type feature struct {
	term terms.Term
	emphasis
}

// emphasis is a term's zone and how much it is stressed there, in one byte for a posting.
type emphasis uint8

const (
	stressSteps = 16 // to the stress of a word that is said once
	maxStress   = 1<<7 - 1
)

func newEmphasis(z zone, count float64) emphasis {
	if count > 1 {
		count = 1 + math.Log(count)
	}
	return emphasis(min(maxStress, count*stressSteps))<<1 | emphasis(z)
}

func (e emphasis) zone() zone      { return zone(e & 1) }
func (e emphasis) stress() float32 { return float32(e>>1) / stressSteps }

func authorTerm(login string) terms.Term {
	return terms.Pair(authorLogin, terms.Name(strings.ToLower(login)))
}

// featuresOf returns a report's features in order of term. The author is among
// them with no stress, so that their other reports can be looked up.
func featuresOf(title, body, author string) []feature {
	const pairCount, codeCount = 0.5, 0.5
	type counted struct {
		zone  zone
		count float64
	}
	counts := make(map[terms.Term]counted, maxTerms/2)
	add := func(term terms.Term, z zone, count float64) {
		c, seen := counts[term]
		if seen || len(counts) < maxTerms {
			counts[term] = counted{z, c.count + count}
		}
	}
	add(authorTerm(author), inTitle, 0)
	previous := titleStart
	for token := range terms.Tokens(title) {
		add(token.Term, inText, 1)
		add(terms.Pair(titleWord, token.Term), inTitle, 1)
		if !token.Compound {
			add(terms.Pair(previous, token.Term), inTitle, pairCount)
			previous = token.Term
		}
	}
	for line := range markdown.Lines(snip.Head(body, maxBody)) {
		if line.Kind == markdown.Hidden || line.Kind == markdown.Fence {
			continue
		}
		count := 1.0
		if line.Kind == markdown.Code {
			count = codeCount
		}
		for token := range terms.Tokens(line.Text) {
			if !isNumeral(token.Text) {
				add(token.Term, inText, count)
			}
		}
	}

	features := make([]feature, 0, len(counts))
	for term, c := range counts {
		features = append(features, feature{term, newEmphasis(c.zone, c.count)})
	}
	slices.SortFunc(features, func(a, b feature) int { return cmp.Compare(a.term, b.term) })
	return features
}

func isNumeral(word string) bool { return word[0] >= '0' && word[0] <= '9' }

func hasTerm(features []feature, term terms.Term) bool {
	_, found := slices.BinarySearchFunc(features, term, func(f feature, t terms.Term) int { return cmp.Compare(f.term, t) })
	return found
}
