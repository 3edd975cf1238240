package suspect

import (
	"github.com/docket/docket/triage/evidence/terms"
)

// This file has the signals that compare words. Most share one measure, lift:
// how much more often a text has a term than the whole repository does. It
// ranked better than BM25.

// A scale says how far to trust the counts in one kind of text.
type scale struct {
	trust   float32
	padding float32 // added to its length, so that a short text does not win by chance
}

var (
	fileScale    = scale{0.6, 300}
	pairScale    = scale{0.3, 1000}
	chunkScale   = scale{0.3, 60}
	messageScale = scale{0.1, 1}
)

func (s scale) lift(count, length, usualRate float32) float32 {
	return log1p(s.trust * count / ((length + s.padding) * usualRate))
}

// What pairs of words and a definition's name add to a passage, beside its words.
const (
	pairsInPassage = 0.3
	nameInPassage  = 0.4
)

// matchWords sets hasWords, and how much of the report each file has.
func (e *evidence) matchWords() {
	title, ideal := float32(1), float32(2) // padded, so that one shared word is never much
	for _, w := range e.words {
		rate := e.count(w.term)
		w.weight *= e.affinity()
		e.addLift(hasWords, fileScale, w, rate, 1)
		ideal += w.weight * fileScale.lift(2, fileScale.padding, rate)
		if w.inTitle {
			value := w.weight * idf(len(e.counts.files), len(e.files))
			title += value
			for _, file := range e.counts.files {
				e.titleShare[file] += value
			}
		}
	}
	for file := range e.files {
		e.titleShare[file] /= title
		e.wordShare[file] = e.signals[hasWords][file] / ideal
	}
}

// matchPairs sets hasPairs.
func (e *evidence) matchPairs() {
	for _, w := range e.pairs {
		e.addLift(hasPairs, pairScale, w, e.count(w.term), pairsInPassage)
	}
}

// count tallies a term by file, and returns its rate in the whole tree.
func (e *evidence) count(term terms.Term) (rate float32) {
	e.counts.clear()
	for _, p := range e.content.Lookup(term) {
		e.counts.add(e.chunks[p.Doc()].file, float32(p.Value()))
	}
	return (e.counts.total + 5) / e.treeWords
}

// affinity is above 1 if the word just counted is mostly in source files. One
// that only tests and docs have is likely from the reporter's own example.
func (e *evidence) affinity() float32 {
	sources := 0
	for _, file := range e.counts.files {
		if e.isSource(int(file)) {
			sources++
		}
	}
	return sqrt(sqrt(float32(2*sources+2) / float32(len(e.counts.files)+2)))
}

// addLift adds the term just counted to a signal, and to the passages that have it.
func (e *evidence) addLift(s signal, scale scale, w *word, rate, inPassage float32) {
	for _, file := range e.counts.files {
		e.signals[s][file] += w.weight * scale.lift(e.counts.of[file], float32(e.files[file].words), rate)
	}
	for _, p := range e.content.Lookup(w.term) {
		e.passages[p.Doc()] += inPassage * w.weight * chunkScale.lift(float32(p.Value()), float32(e.chunks[p.Doc()].words), rate)
	}
}

// matchDefinitions sets hasDefinition and, with the passages now whole, hasPassage.
func (e *evidence) matchDefinitions() {
	names := make([]float32, len(e.chunks))
	for _, w := range e.words {
		list := e.content.Lookup(terms.Pair(kindNameWord, w.term))
		value := w.weight * log1p(0.1*float32(len(e.chunks))/float32(len(list)+2))
		for _, p := range list {
			names[p.Doc()] += value
		}
	}
	for file, f := range e.files {
		var first, second, name float32
		for c := f.firstChunk; c < f.firstChunk+f.chunks; c++ {
			e.passages[c] += nameInPassage * names[c]
			first, second = max(first, e.passages[c]), max(second, min(first, e.passages[c]))
			name = max(name, names[c])
		}
		e.signals[hasPassage][file], e.signals[hasDefinition][file] = first+second, name
	}
}

// matchPaths sets hasPath and hasName.
func (e *evidence) matchPaths() {
	for _, w := range e.words {
		rarity := e.rarity(w.term)
		for _, p := range e.names.Lookup(w.term) {
			file, share := p.Doc(), float32(p.Value())/100
			e.signals[hasPath][file] += rarity * w.weight
			e.signals[hasName][file] = max(e.signals[hasName][file], share*rarity*sqrt(w.weight))
		}
	}
}

// rarity runs from 0, for a term in each chunk, to 1 for a term in none.
func (s *Snapshot) rarity(term terms.Term) float32 {
	return idf(len(s.content.Lookup(term)), len(s.chunks)) / idf(0, len(s.chunks))
}
