package learn

import (
	"math"
	"slices"

	"github.com/docket/docket/triage/evidence/postings"
)

// These bound the work for one issue, which keeps training linear. They also
// let old habits fade.
const (
	comparedIssues = 6000 // how many of the newest issues, with the pull requests among them, a report is compared with
	perTerm        = 1000 // and how many of those for any one term
	neighbours     = 20
	negligible     = 0.015 // a likeness that is not worth a correction's time
)

// titleShare is the part of a likeness that comes from the titles alone.
const titleShare = 0.4

// comparison is how one report stands to the examples before it.
type comparison struct {
	features []feature
	matches  [][]postings.Posting // by feature: the examples that have it
	weights  []float32            // by feature
	byAuthor []postings.Posting
	scale    [zones]float32
	scores   []float32 // by label: the sum of the corrections
	// The nearest issues that have a label of each group, and the nearest pull requests.
	issues, pulls [groups][]neighbour
}

type neighbour struct {
	example  int
	likeness float32 // about 1 for a copy
}

// compare measures a report against the examples that have been counted, apart
// from its own. The result lasts until the next call.
func (p *predictor) compare(features []feature, number int32, scoresOnly bool) *comparison {
	c, end := &p.comparison, p.tally.examples
	start := p.tally.firstCompared
	c.features, c.matches, c.weights = features, c.matches[:0], c.weights[:0]
	overlaps := p.overlaps[:end-start]
	var length [zones]float32
	for _, f := range features {
		list := p.terms.Lookup(f.term)
		list = list[:postings.Seek(list, end)]
		// It runs from 0 to 1 however many examples there are, so that early ones compare with late ones.
		rarity := float32(1 - math.Log(float64(len(list)+1))/math.Log(float64(end+2)))
		z, weight := f.zone(), f.stress()*rarity
		list = list[max(0, len(list)-examplesFor(z, weight)):]
		list = list[postings.Seek(list, start):]
		c.matches, c.weights = append(c.matches, list), append(c.weights, weight)
		if f.stress() == 0 {
			c.byAuthor = list
			continue
		}
		length[z] += weight * weight
		weight *= rarity
		for _, posting := range list {
			overlaps[posting.Doc()-start][z&1] += weight * emphasis(posting.Value()).stress()
		}
	}
	for z, share := range [zones]float64{inTitle: titleShare, inText: 1 - titleShare} {
		// A floor on the length keeps a text of a few common words from resembling everything.
		c.scale[z] = float32(math.Sqrt(share / float64(length[z]+0.5)))
	}

	clear(c.scores)
	for g := range groups {
		c.issues[g], c.pulls[g] = c.issues[g][:0], c.pulls[g][:0]
	}
	for i, overlap := range overlaps {
		if overlap[inText] == 0 {
			continue
		}
		e := &p.examples[start+i]
		likeness := overlap[inTitle]*c.scale[inTitle]*e.scale[inTitle] + overlap[inText]*c.scale[inText]*e.scale[inText]
		if likeness < negligible || e.number == number {
			continue
		}
		for _, correction := range p.corrections.At(start + i) {
			c.scores[correction.label] += likeness * correction.amount
		}
		if scoresOnly {
			continue
		}
		nearest := &c.issues
		if e.pull {
			nearest = &c.pulls
		}
		for g := range groups {
			if e.groups.has(g) && (len(nearest[g]) < neighbours || likeness > nearest[g][neighbours-1].likeness) {
				nearest[g] = insertNeighbour(nearest[g], neighbour{start + i, likeness})
			}
		}
	}
	clear(overlaps)
	return c
}

// examplesFor is how many of a term's examples are worth looking at. Most of the
// work would otherwise go on the words of templates, which weigh little.
func examplesFor(z zone, weight float32) int {
	if z == inTitle {
		return perTerm
	}
	return int(perTerm * min(1, 0.05+3*weight*weight))
}

// insertNeighbour keeps the list in order, nearest first, and drops the farthest from a full one.
func insertNeighbour(list []neighbour, n neighbour) []neighbour {
	list = list[:min(len(list), neighbours-1)]
	at := len(list)
	for at > 0 && list[at-1].likeness < n.likeness {
		at--
	}
	return slices.Insert(list, at, n)
}
