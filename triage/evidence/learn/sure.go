package learn

// A label is sure from the chance at which, on recent held-out issues, its
// proposals were right as often as is wanted.
const (
	trialIssues = 1500 // how many of the newest issues' trials count
	// Nothing is sure until its group has this many labelled issues, and the label itself minSureUses.
	minSureIssues, minSureUses = 20, 5
	// maxShortfall is how far below the wanted precision a sure label's own chance may be.
	// Otherwise many certain proposals would excuse a few guesses.
	maxShortfall = 0.35
	// A record counts for as much as what it falls back on once it has this many trials.
	labelPatience, groupPatience = 60, 10

	chanceSteps = 100
)

// record counts trials by their chance, each step holding those at or above it.
type record [chanceSteps]struct{ tried, right float64 }

func (r *record) add(t trial, weight float64) {
	r[stepOf(t.chance)].tried += weight
	if t.right {
		r[stepOf(t.chance)].right += weight
	}
}

func stepOf(chance float32) int { return min(chanceSteps-1, int(chance*chanceSteps)) }

func (r *record) accumulate() {
	for i := chanceSteps - 2; i >= 0; i-- {
		r[i].tried += r[i+1].tried
		r[i].right += r[i+1].right
	}
}

// threshold returns the chance from which a label is sure, which is over 1 if it never is.
func (p *predictor) threshold(id labelID, precision float64) float32 {
	const never = 2
	g := p.groupOf(id)
	if p.tally.recent[g] < minSureIssues || p.tally.labels[id].issues < minSureUses || p.tally.labels[id].recent == 0 {
		return never
	}
	var own, all record
	for i, issues := p.tally.examples-1, 0; i >= 0 && issues < trialIssues; i-- {
		e := &p.examples[i]
		if e.pull || !e.groups.has(g) {
			continue
		}
		issues++
		weight := 1.0
		if e.inside { // maintainers word their own issues in the labels' terms, which flatters
			weight = 0.5
		}
		for _, t := range p.trials.At(i) {
			if t.group == g {
				all.add(t, weight)
			}
			if t.label == id {
				own.add(t, weight)
			}
		}
	}
	own.accumulate()
	all.accumulate()
	for step := stepOf(float32(max(0.5, precision-maxShortfall))); step < chanceSteps; step++ {
		chance := float64(step) / chanceSteps
		ofGroup := (all[step].right + groupPatience*chance) / (all[step].tried + groupPatience)
		if (own[step].right+labelPatience*ofGroup)/(own[step].tried+labelPatience) >= precision {
			return float32(chance)
		}
	}
	return never
}
