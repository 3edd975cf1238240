package suspect

import (
	"math"
	"slices"
)

// evidence is what one query says about each file.
type evidence struct {
	*Snapshot
	*query

	signals [signalCount][]float32
	scores  []float32 // positive for a suspect

	// For confidence, by file.
	titleShare []float32 // how much of the title it has, from 0 to 1
	wordShare  []float32 // its words' lift, over that of a short file with all of them

	// For explaining.
	passages []float32   // each chunk's score
	symbolAt map[int]int // by file: the chunk that gave it the most of hasSymbol
	frameAt  map[int]int // by file: its innermost frame
	citedAt  map[int]int // by file: the commit that gave it isCited
	fixedAt  map[int]int // by file: the commit that gave it fixedSimilar

	asOf      int64 // later commits do not count
	treeWords float32
	counts    tally
}

// gather sets each signal, and then the scores.
func (s *Snapshot) gather(r Report) *evidence {
	e := newEvidence(s, s.parse(r.Title, r.Body))
	if !r.AsOf.IsZero() {
		e.asOf = r.AsOf.Unix()
	}
	e.matchWords()
	e.matchPairs()
	e.matchDefinitions()
	e.matchPaths()
	if e.hasHistory() {
		e.matchHistory()
		e.followPrecedents(r.Precedents)
	} else {
		e.followTests() // which adds nothing to what history says
	}
	e.followMentions()
	e.followFrames()
	e.followCitations()
	for _, signal := range relative {
		e.normalize(e.signals[signal])
	}
	e.describeFiles()
	for signal := range signalCount {
		e.score(signal)
	}
	return e
}

func newEvidence(s *Snapshot, q *query) *evidence {
	byFile := func() []float32 { return make([]float32, len(s.files)) }
	e := &evidence{
		Snapshot: s, query: q, scores: byFile(), titleShare: byFile(), wordShare: byFile(), counts: tally{of: byFile()},
		passages: make([]float32, len(s.chunks)), symbolAt: map[int]int{}, frameAt: map[int]int{}, citedAt: map[int]int{},
		fixedAt: map[int]int{}, asOf: math.MaxInt64,
	}
	for signal := range signalCount {
		e.signals[signal] = byFile()
	}
	e.treeWords = 10_000 // in a tiny tree no word could otherwise be rare
	for _, f := range s.files {
		e.treeWords += float32(f.words)
	}
	return e
}

// normalize scales values so that the best source file has 1, and no file has more.
func (e *evidence) normalize(values []float32) {
	var best float32
	for file, value := range values {
		if e.isSource(file) {
			best = max(best, value)
		}
	}
	for file, value := range values {
		if value > 0 {
			values[file] = value / max(best, value)
		}
	}
}

// describeFiles sets the signals of what each file is. It starts
// each score so far from zero that only a file with some other signal is a suspect.
func (e *evidence) describeFiles() {
	const far = 100
	byRole := [...]signal{support: isSupport, test: isTest, example: isExample, doc: isDoc}
	for i, f := range e.files {
		e.scores[i] = -far
		if f.role == skip {
			continue
		}
		if slices.ContainsFunc(e.signals[:hadKind], func(values []float32) bool { return values[i] > 0 }) {
			e.scores[i] = far
		}
		e.signals[size][i] = log1p(float32(f.lines) / 25)
		if f.role != source && (f.role != doc || !e.aboutDocs) {
			e.signals[byRole[f.role]][i] = 1
		}
	}
}

// score adds a signal to each file's score.
func (e *evidence) score(s signal) {
	weight := Weights[s].Without
	if e.hasHistory() {
		weight = Weights[s].WithHistory
	}
	for file, value := range e.signals[s] {
		e.scores[file] += float32(weight) * value
	}
}

// suspects returns the best files, and the share of all suspicion that falls on each.
func (e *evidence) suspects() (files []int, shares []float32) {
	files = top(e.scores, 80) // the rest would add next to nothing
	var total float32
	for i, file := range files {
		shares = append(shares, exp(e.scores[file]-e.scores[files[0]]))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return files, shares
}
