package learn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
)

// The signals of whether a label fits an issue.
const (
	constant     = iota
	corrected    // the sum of the examples' corrections
	issueVotes   // its share among the nearest issues
	pullVotes    // and among the nearest pull requests
	tellingTerm  // its largest share among the examples that have any one term
	authorsHabit // its share among the author's examples
	namedInText  // the part of its name that the report has
	namedInTitle
	startsTitle // as in "parser: crash on empty input"
	recentShare
	issueShare // of its uses, as against those on pull requests
	newness    // high for a label with few examples, whose other signals are weak
	lead       // over the next best label
	deficit    // to the best label
	signalCount
)

// signals holds a value, or a weight, for each signal.
type signals [signalCount]float32

// startingWeights were fitted across projects. Each repository adjusts them as it is learned.
var startingWeights = signals{
	constant: -4.4, corrected: 4, issueVotes: 1.7, pullVotes: 0.8, tellingTerm: 1.6, authorsHabit: 1.3,
	namedInText: 0.2, namedInTitle: 0.5, startsTitle: 0.6,
	recentShare: -0.5, issueShare: 1, newness: 1.6, lead: 0.8, deficit: 1.55,
}

// shortlist is how many labels of a group are given a chance.
const shortlist = 12

// predictor gives labels their chances, from the examples that its tally has counted.
type predictor struct {
	*Model
	tally tally
	names []labelName // by label
	// named lists the labels that have a term in their names.
	named map[terms.Term][]labelID

	// This memory is reused from one report to the next.
	comparison comparison
	overlaps   [][zones]float32
	candidates []candidate // by label
	counts     []float32   // by label, and zero between uses
	counted    []labelID
}

// labelName is what a label's name says.
type labelName struct {
	specpack.LabelName
	terms     []terms.Term
	described []terms.Term // the telling terms of its description
}

// candidate is one label's case for one report.
type candidate struct {
	label   labelID
	signals signals
	term    int     // the feature behind tellingTerm
	rough   float32 // a first estimate, to find the best label by
	chance  float32
}

func newPredictor(m *Model) *predictor {
	n := len(m.labels)
	p := &predictor{
		Model: m, tally: tally{labels: make([]labelTally, n)}, named: map[terms.Term][]labelID{},
		comparison: comparison{scores: make([]float32, n)}, overlaps: make([][zones]float32, len(m.examples)),
		candidates: make([]candidate, n), counts: make([]float32, n),
	}
	for id, l := range m.labels {
		name := labelName{LabelName: specpack.ReadLabel(l.name)}
		for token := range terms.Tokens(name.Subject) {
			if !slices.Contains(name.terms, token.Term) {
				name.terms = append(name.terms, token.Term)
				p.named[token.Term] = append(p.named[token.Term], labelID(id))
			}
		}
		p.names = append(p.names, name)
	}
	return p
}

// predictorAt returns a predictor that knows the examples before a place.
func (m *Model) predictorAt(end place) *predictor {
	p := newPredictor(m)
	if end == present {
		labels := p.tally.labels // of which the model may know more than it counted
		copy(labels, m.total.labels)
		p.tally = m.total
		p.tally.labels = labels
	}
	p.countUpTo(end)
	return p
}

// rank returns the likeliest labels of a group, best first.
func (p *predictor) rank(c *comparison, g group) []candidate {
	for id := range p.candidates {
		p.candidates[id] = candidate{label: labelID(id)}
	}
	p.addVotes(issueVotes, c.issues[g])
	p.addVotes(pullVotes, c.pulls[g])
	if g == topics {
		p.addTellingTerms(c)
	}
	p.addNames(c.features)
	p.shares(c.byAuthor, g, 1, func(id labelID, share float32) { p.candidates[id].signals[authorsHabit] = share })

	var best []candidate
	for id := range p.candidates {
		k, use := &p.candidates[id], &p.tally.labels[id]
		s := &k.signals
		s[namedInText] = max(s[namedInText], p.names[id].describes(c.features))
		if use.issues == 0 && s[namedInText]+s[pullVotes] == 0 || p.groupOf(k.label) != g {
			continue
		}
		s[corrected] = sqrt(max(0, c.scores[id]))
		s[recentShare] = p.tally.recentShare(k.label, g)
		k.rough = c.scores[id] + s[issueVotes]/2 + (s[namedInTitle]+s[namedInText])/6 + s[recentShare]/4
		at, _ := slices.BinarySearchFunc(best, k.rough, func(b candidate, rough float32) int { return cmp.Compare(rough, b.rough) })
		if at < shortlist {
			best = slices.Insert(best[:min(len(best), shortlist-1)], at, *k)
		}
	}

	weights := p.calibrator()
	for i := range best {
		k, use := &best[i], &p.tally.labels[best[i].label]
		s := &k.signals
		s[constant] = 1
		s[recentShare] = 1 + log(s[recentShare])/4
		s[issueShare] = log(float32(use.issues+1)/float32(use.issues+use.pulls+2)) / 2
		s[newness] = 1 / sqrt(float32(use.issues+1))
		s[deficit] = k.rough - best[0].rough
		if i == 0 && len(best) > 1 {
			s[lead] = k.rough - best[1].rough
		}
		odds := use.bias
		for signal, value := range s {
			odds += weights[signal] * value
		}
		k.chance = float32(1 / (1 + math.Exp(-float64(odds))))
	}
	slices.SortFunc(best, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.chance, a.chance), strings.Compare(p.labels[a.label].name, p.labels[b.label].name))
	})
	return best
}

// calibrator returns the weights as the counted examples left it.
func (p *predictor) calibrator() signals {
	if p.tally.examples == 0 {
		return startingWeights
	}
	return p.weights[p.tally.examples-1]
}

func (p *predictor) addVotes(signal int, nearest []neighbour) {
	total := float32(0.02) // as much as one near issue, so that distant ones decide nothing
	for _, n := range nearest {
		total += n.likeness * n.likeness
		p.count(n.example, n.likeness*n.likeness)
	}
	p.takeCounts(func(id labelID, votes float32) { p.candidates[id].signals[signal] = sqrt(votes / total) })
}

func (p *predictor) addTellingTerms(c *comparison) {
	const minTellingWeight = 0.25
	for i, f := range c.features {
		if f.zone() != inText || c.weights[i] < minTellingWeight {
			continue
		}
		p.shares(c.matches[i], topics, 3, func(id labelID, share float32) {
			k := &p.candidates[id]
			if share > k.signals[tellingTerm] {
				k.signals[tellingTerm], k.term = share, i
			}
		})
	}
}

func (p *predictor) addNames(features []feature) {
	for _, f := range features {
		for _, id := range p.named[f.term] {
			s, part := &p.candidates[id].signals, 1/float32(len(p.names[id].terms))
			s[namedInText] += part
			if hasTerm(features, terms.Pair(titleWord, f.term)) {
				s[namedInTitle] += part
			}
			if hasTerm(features, terms.Pair(titleStart, f.term)) {
				s[startsTitle] = 1
			}
		}
	}
}

// describes returns how well a label's description fits a report, below 1: it says less than a name does.
func (n *labelName) describes(features []feature) float32 {
	var found float32
	for _, term := range n.described {
		if hasTerm(features, terms.Pair(titleWord, term)) {
			found++
		}
		if hasTerm(features, term) {
			found++
		}
	}
	return found / (found + 2)
}

// sharedAmong is how many of a term's newest examples tell which labels go with it.
const sharedAmong = 50

// shares gives each label's share of the newest of some examples that have a
// label of the group. doubt is added to their number, so that a few prove little.
func (p *predictor) shares(list []postings.Posting, g group, doubt float32, use func(labelID, float32)) {
	total := doubt
	for _, posting := range list[max(0, len(list)-sharedAmong):] {
		if p.examples[posting.Doc()].groups.has(g) {
			total++
			p.count(posting.Doc(), 1)
		}
	}
	p.takeCounts(func(id labelID, count float32) { use(id, count/total) })
}

// count adds to the counts of the labels that people gave an example.
func (p *predictor) count(example int, amount float32) {
	for _, m := range p.marks.At(example) {
		if m.giver != byPerson {
			continue
		}
		if p.counts[m.label] == 0 {
			p.counted = append(p.counted, m.label)
		}
		p.counts[m.label] += amount
	}
}

// takeCounts hands over the counts, and sets them back to zero.
func (p *predictor) takeCounts(use func(labelID, float32)) {
	for _, id := range p.counted {
		use(id, p.counts[id])
		p.counts[id] = 0
	}
	p.counted = p.counted[:0]
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
func log(x float32) float32  { return float32(math.Log(float64(x))) }
