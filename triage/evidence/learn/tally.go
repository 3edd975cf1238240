package learn

import "github.com/docket/docket/specpack"

const (
	biasStep     = 0.1 // how far one trial moves its label's odds
	recentIssues = 500 // how many of the newest labelled issues show what is in use
)

// tally is what the examples and fates before some place add up to. It is cheap
// enough to count afresh for a replay.
type tally struct {
	examples, fates int // how many have been counted
	issues          int // of those examples
	all             labelTally
	labels          []labelTally

	// Where the recent examples start, and where those that an issue is compared with do.
	firstRecent, firstCompared int
	recent                     [groups]int
}

// labelTally is how one label was used, or all together.
type labelTally struct {
	issues, pulls int
	recent        int
	withKind      int // issues that also have a label which is a kind by its name
	fates         [fateKinds]int
	bias          float32 // corrects the calibrator for this label
}

// countUpTo brings the tally forward to a place.
func (p *predictor) countUpTo(end place) {
	t := &p.tally
	for ; t.fates < len(p.fates) && p.fates[t.fates].compare(end) < 0; t.fates++ {
		f := p.fates[t.fates]
		t.labels[f.label].fates[f.kind]++
		t.all.fates[f.kind]++
	}
	for last := countBefore(p.examples, end); t.examples < last; t.examples++ {
		if !p.examples[t.examples].pull {
			p.countIssue(t.examples)
			continue
		}
		for _, m := range p.marks.At(t.examples) {
			t.labels[m.label].pulls++
		}
	}
}

func (p *predictor) countIssue(i int) {
	t, marks := &p.tally, p.marks.At(i)
	t.issues++
	withKind := 0
	for _, m := range marks {
		if p.names[m.label].Role == specpack.KindLabel {
			withKind = 1
		}
	}
	for _, m := range marks {
		if m.giver != byPerson {
			continue
		}
		t.labels[m.label].issues++
		t.labels[m.label].withKind += withKind
		if p.names[m.label].Role != specpack.KindLabel && !p.labels[m.label].isType {
			t.all.issues++
			t.all.withKind += withKind
		}
	}
	for _, trial := range p.trials.At(i) {
		t.labels[trial.label].bias += biasStep * p.examples[i].weight(trial.group) * (oneIf[float32](trial.right) - trial.chance)
	}

	p.countRecent(i, 1)
	if t.issues > recentIssues {
		oldest := p.nextIssue(t.firstRecent)
		p.countRecent(oldest, -1)
		t.firstRecent = oldest + 1
	}
	if t.issues > comparedIssues {
		t.firstCompared = p.nextIssue(t.firstCompared) + 1
	}
}

// nextIssue returns the first example, from a position on, that is no pull request.
func (m *Model) nextIssue(i int) int {
	for m.examples[i].pull {
		i++
	}
	return i
}

func (p *predictor) countRecent(i, change int) {
	for g := range groups {
		if p.examples[i].groups.has(g) {
			p.tally.recent[g] += change
		}
	}
	for _, m := range p.marks.At(i) {
		if m.giver == byPerson {
			p.tally.labels[m.label].recent += change
		}
	}
}

// recentShare is a label's share of the recent issues that have one of its group. It is never 0.
func (t *tally) recentShare(id labelID, g group) float32 {
	return (float32(t.labels[id].recent) + 0.2) / (float32(t.recent[g]) + 5)
}
