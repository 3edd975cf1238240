package suspect

import (
	"strconv"

	"github.com/docket/docket/triage/card"
)

// This file has the signals of where earlier changes went.

// MaxPrecedents is how many are worth finding. Few issues have a known fix.
const MaxPrecedents = 100

// Precedent is an earlier issue that resembles a report.
type Precedent struct {
	Number   int
	Likeness float64 // about 1 for a copy
	Fix      card.Fix
}

// A ballot is how much one commit has to do with the report.
type ballot struct {
	commit int
	vote   float32
}

// known reports whether a commit had been made by the time that the report is ranked for.
func (e *evidence) known(commit int) bool { return e.history.changes[commit].date <= e.asOf }

// matchHistory sets hadWords, hadCommit and hadKind.
func (e *evidence) matchHistory() {
	const voters = 40
	h := &e.history
	commits := float32(len(h.changes))
	likeness := make([]float32, len(h.changes))
	for _, w := range e.words {
		list := h.messages.Lookup(w.term)
		value := w.weight * idf(len(list), len(h.changes))
		e.counts.clear()
		for _, p := range list {
			c, count := h.changes[p.Doc()], float32(p.Value())/inSubject
			if c.share == 0 || !e.known(p.Doc()) {
				continue
			}
			likeness[p.Doc()] += value * count / float32(c.words+30)
			for _, file := range h.touched.At(p.Doc()) {
				e.counts.add(file, count*c.share)
			}
		}
		rate := float32(len(list)+10) / commits
		for _, file := range e.counts.files {
			e.signals[hadWords][file] += w.weight * messageScale.lift(e.counts.of[file], h.activity[file], rate)
		}
	}
	for c := range likeness {
		likeness[c] /= 1 + 2*float32(c)/commits // the code has moved on since old commits
	}
	var ballots []ballot
	for c, vote := range votes(likeness, voters) {
		ballots = append(ballots, ballot{c, vote})
		for _, file := range h.touched.At(c) {
			e.signals[hadCommit][file] += vote * h.changes[c].share
		}
	}
	for file, sum := range e.signals[hadCommit] {
		e.signals[hadCommit][file] = sqrt(sum)
	}
	e.spread(hadKind, ballots, func(f file) int32 { return f.kind })
}

// followPrecedents sets fixedSimilar and nearSimilar.
func (e *evidence) followPrecedents(precedents []Precedent) {
	var ballots []ballot
	for _, p := range precedents {
		commits, likeness := e.commitsFor(p), float32(min(1, p.Likeness))
		for _, c := range commits {
			ballots = append(ballots, ballot{c, likeness * likeness / float32(len(commits))})
			value := likeness / float32(len(commits)) / sqrt(float32(max(1, e.history.changes[c].files)))
			for _, file := range e.history.touched.At(c) {
				if value > e.signals[fixedSimilar][file] {
					e.signals[fixedSimilar][file], e.fixedAt[int(file)] = value, c
				}
			}
		}
	}
	e.spread(nearSimilar, ballots, func(f file) int32 { return f.folder })
}

// commitsFor returns an issue's fix, or else the commits that name its pull request, or else those that name it.
func (e *evidence) commitsFor(p Precedent) (commits []int) {
	for _, id := range []string{p.Fix.FixCommit, strconv.Itoa(p.Fix.FixedBy), strconv.Itoa(p.Number)} {
		if id == "" || id == "0" || len(commits) > 0 {
			continue
		}
		for _, posting := range e.history.messages.Lookup(citedTerm(id)) {
			if e.known(posting.Doc()) {
				commits = append(commits, posting.Doc())
			}
		}
	}
	return commits
}

// spread divides each vote between the files that its commit changed, other than
// tests, and gives each file the root of the share that fell on its group.
func (e *evidence) spread(s signal, ballots []ballot, group func(file) int32) {
	const doubt = 0.005 // one faint likeness is not the whole vote
	e.counts.clear()
	for _, b := range ballots {
		var groups []int32
		for _, file := range e.history.touched.At(b.commit) {
			f := e.files[file]
			if f.role != test {
				groups = append(groups, group(f))
			}
		}
		for _, g := range groups {
			e.counts.add(g, b.vote/float32(len(groups)))
		}
	}
	for i, f := range e.files {
		votes := e.counts.of[group(f)]
		if votes > 0 {
			e.signals[s][i] = sqrt(votes / (e.counts.total + doubt))
		}
	}
}
