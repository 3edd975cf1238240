package learn

import "slices"

const (
	// step is the part of its error that an issue corrects. A pull request corrects half as much.
	step = 0.5
	// A label that an example lacks may score up to tolerance, and an error
	// below minError is not stored. Both keep the corrections few.
	tolerance, minError = 0.05, 0.05
	// absenceWeight is how much it says that an issue has labels, but none of a
	// group. More often nobody took the trouble than no label fitted.
	absenceWeight = 0.1

	calibratorStep = 0.003
	trialsKept     = 6
)

// correction is what an example adds to a label's score for a copy of itself.
type correction struct {
	label  labelID
	amount float32
}

// trial is a prediction for an example that was made before it was learned.
type trial struct {
	label  labelID
	chance float32
	right  bool
	group  group
}

// learn predicts an example from those before it, and stores what that teaches.
func (p *predictor) learn(i int, features []feature) {
	e, marks := &p.examples[i], p.marks.At(i)
	p.countUpTo(e.place)
	c := p.compare(features, e.number, e.pull)
	e.scale, e.groups = c.scale, 0
	for _, m := range marks {
		if m.giver != byBot {
			e.groups = e.groups.with(p.groupOf(m.label))
		}
	}
	p.corrections.Append(p.correct(e, marks, c))

	var trials []trial
	weights := p.calibrator()
	for g := range groups {
		if e.pull || !e.groups.has(g) && g != topics {
			continue
		}
		for i, k := range p.rank(c, g) {
			// The bot adds only what it is sure of, so counting its removed labels
			// without the kept ones would understate how often that is right.
			giver, marked := giverOf(marks, k.label)
			if marked && giver != byPerson {
				continue
			}
			if i < trialsKept {
				trials = append(trials, trial{k.label, k.chance, marked, g})
			}
			if g == topics {
				for signal, value := range k.signals {
					weights[signal] += calibratorStep * e.weight(g) * (oneIf[float32](marked) - k.chance) * value
				}
			}
		}
	}
	p.trials.Append(trials)
	p.weights = append(p.weights, weights)
}

// correct returns the corrections that move an example's scores toward its labels.
func (p *predictor) correct(e *example, marks []mark, c *comparison) (corrections []correction) {
	for i, score := range c.scores {
		id := labelID(i)
		giver, marked := giverOf(marks, id)
		miss := min(0, tolerance-score)
		if marked && giver == byPerson {
			miss = max(0, 1-score)
		}
		if max(miss, -miss) < minError || marked && giver == byBot {
			continue
		}
		g := p.groupOf(id)
		if g == workflow || !e.groups.has(g) && g != topics {
			continue
		}
		if e.pull {
			miss /= 2
		}
		corrections = append(corrections, correction{id, step * e.weight(g) * miss})
	}
	return corrections
}

// weight is how much an example says about the labels of a group.
func (e *example) weight(g group) float32 {
	if e.groups.has(g) {
		return 1
	}
	return absenceWeight
}

func giverOf(marks []mark, id labelID) (giver, bool) {
	i := slices.IndexFunc(marks, func(m mark) bool { return m.label == id })
	if i >= 0 {
		return marks[i].giver, true
	}
	return 0, false
}

func oneIf[N int | float32](b bool) N {
	if b {
		return 1
	}
	return 0
}
