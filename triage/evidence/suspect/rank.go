package suspect

import (
	"context"
	"math"
	"time"

	"github.com/docket/docket/triage/card"
)

// The least chance of being in the fix that each confidence needs.
const (
	highChance   = 0.7
	mediumChance = 0.35
)

const recentCommits = 3

// Report is an issue to find the files for.
type Report struct {
	Title, Body string
	Precedents  []Precedent
	AsOf        time.Time // if not zero, later commits do not count
}

// Rank returns the files that an issue's fix is most likely to touch, best
// first. It reads nothing but the index, and takes milliseconds.
func (ix *Index) Rank(_ context.Context, r Report) []card.SuspectedFile {
	e := ix.gather(r)
	files, shares := e.suspects()
	var suspects []card.SuspectedFile
	chance := 1.0
	for i, file := range files[:min(len(files), card.MaxRanked)] {
		chance = min(chance, e.chance(file, shares[i])) // no surer than of those above it
		suspect := card.SuspectedFile{Path: ix.path(file), Confidence: confidence(chance)}
		suspect.Why, suspect.Line = e.explain(file)
		if suspect.Confidence != card.Low {
			suspect.Commits = ix.history.recent(file, recentCommits, e.asOf)
		}
		suspects = append(suspects, suspect)
	}
	return suspects
}

// chance is the probability that the fix touches a file. Some file comes first
// even for spam, so it takes two things: that the file leads the others, and that
// the report is about it at all. The numbers were fitted as the weights were,
// with reports to other projects as those that are about nothing here.
func (e *evidence) chance(file int, share float32) float64 {
	lead := math.Log((float64(share) + 1e-4) / (1.01 - float64(share)))
	pointedAt := min(1, e.signals[isNamed][file]+e.signals[isInTrace][file])
	about := 1.8*e.titleShare[file] + 10*e.wordShare[file] + 2.9*pointedAt + 1.5*e.signals[hasSymbol][file] - 2.8
	return logistic(0.7*lead+0.25) * logistic(float64(about))
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func confidence(chance float64) card.Confidence {
	switch {
	case chance >= highChance:
		return card.High
	case chance >= mediumChance:
		return card.Medium
	}
	return card.Low
}

// Candidate is a file that a fix may touch, as a fitter needs it.
type Candidate struct {
	Path    string
	Signals []float64 // in the order of Weights
}

// Candidates returns the files that have a share of the suspicion, best first.
func (ix *Index) Candidates(r Report) (found []Candidate) {
	e := ix.gather(r)
	e.followTests() // for the weights without history
	files, _ := e.suspects()
	for _, file := range files {
		c := Candidate{Path: ix.path(file)}
		for _, values := range e.signals {
			c.Signals = append(c.Signals, float64(values[file]))
		}
		found = append(found, c)
	}
	return found
}
