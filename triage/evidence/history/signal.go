package history

import (
	"bytes"
	"iter"
	"math"
	"slices"

	"github.com/docket/docket/triage/evidence/terms"
)

// A signal is one kind of evidence that a candidate is what a report repeats.
type signal int

const (
	// What the two say.
	text          signal = iota // the log of how alike their texts are
	inDiscussion                // the share of that which comes from the candidate's comments
	narrowness                  // the share that rests on three terms: one feature's name, perhaps
	brevity                     // of the candidate's report
	titleFound                  // how much of the report's title is in the candidate's thread
	titleRepeated               // how much of the candidate's title is in the report
	sameErrors                  // the share of the report's error messages that it has, less stock ones

	// What the tracker says.
	labelNamed   // the report has a word of one of its labels
	labelsShared // it has the labels of the report, or of the other matches
	linked       // other matches refer to it, or it to them
	duplicates   // the log of how many it has already
	alsoMatched  // some of those match too

	// When, and by whom. Each time is a log of days.
	age
	revived   // how much more recent than the candidate the last word on it is
	closedFor // before the report was filed
	sameAuthor

	// For calling only.
	lead   // the log of its odds against the candidates below it
	series // one person filed both within hours, under different titles
	always

	signalCount
)

// Weight is what a signal counts for. Rank orders the candidates, and Call gives
// the log of the odds that the best one is the original.
type Weight struct {
	Signal     string
	Rank, Call float64
}

// Weights are fitted by internal/dev/fit, which leaves each 0 as it is.
var Weights = [signalCount]Weight{
	text:          {"text", 3.19, 0.76},
	inDiscussion:  {"inDiscussion", 1.19, 0},
	narrowness:    {"narrowness", -2.90, -1.23},
	brevity:       {"brevity", 0.96, 0},
	titleFound:    {"titleFound", 2.08, 1.00},
	titleRepeated: {"titleRepeated", 1.56, 0.29},
	sameErrors:    {"sameErrors", 0, 0.81},
	labelNamed:    {"labelNamed", 0.83, 0},
	labelsShared:  {"labelsShared", 0.46, 0},
	linked:        {"linked", 3.11, 0},
	duplicates:    {"duplicates", 0.41, 0.76},
	alsoMatched:   {"alsoMatched", 0.91, 0},
	age:           {"age", -0.29, 0},
	revived:       {"revived", 0.27, 0},
	closedFor:     {"closedFor", -0.54, -0.33},
	sameAuthor:    {"sameAuthor", -1.40, 0},
	lead:          {"lead", 0, 0.62},
	series:        {"series", 0, -1.02},
	always:        {"always", 0, -0.78},
}

// setSignals sets all but lead, which depends on the order that the others give.
func (v *view) setSignals(q *query, c *candidate, votes *votes) {
	s, matched := &c.signals, v.record(c.match.doc)
	s[text] = math.Log(c.match.text() + 0.005)
	s[inDiscussion] = c.match.discussion / (c.match.text() + tiny)
	s[narrowness] = v.narrowness(q, c.match)
	s[brevity] = math.Log(float64(matched.scale))
	s[titleFound] = v.titleFound(q, c)
	s[titleRepeated] = v.titleRepeated(q, c.match.doc)
	s[sameErrors] = v.sameErrors(q, c.match.doc)
	c.sameTitle = s[titleRepeated] > 0.4 && q.hasLongTitle(v.title(c.match.doc))
	if c.sameTitle {
		// The more often an error is reported, the commoner its words, and yet it is one error.
		s[text], s[titleFound], s[titleRepeated] = max(s[text], math.Log(0.6)), 1, 1
	}

	others := votes.total - votes.chains[c.doc] + tiny
	for label := range v.eachLabel(c.doc) {
		s[labelNamed] = max(s[labelNamed], q.dwellsOn(label))
		s[labelsShared] += max(0, votes.labels[label]-votes.chains[c.doc]) / others
		s[labelsShared] += oneIf(slices.Contains(q.issue.Labels, label))
	}
	s[labelsShared] = min(s[labelsShared], 3)
	s[linked] = math.Sqrt(votes.links[c.doc] / (votes.total + tiny))
	s[alsoMatched] = math.Log(max(1, votes.chains[c.doc]/(c.match.vote()+tiny)))

	head := v.record(c.doc)
	lastWord := head.created
	if comments := v.comments(c.doc); len(comments) > 0 {
		lastWord = comments[len(comments)-1].at
	}
	for from, at := range v.linksTo(c.doc) {
		lastWord = max(lastWord, at)
		s[duplicates] += oneIf(v.status(from).original == head.number)
	}
	s[duplicates] = math.Log1p(s[duplicates])
	s[age] = v.logDays(matched.created)
	s[revived] = max(0, v.logDays(head.created)-v.logDays(min(lastWord, v.filed)))
	if v.closedFirst(c.doc) {
		s[closedFor] = v.logDays(head.ending.closed)
	}
	s[sameAuthor] = oneIf(matched.author == v.author)
	if matched.author == v.author && matched.created != v.filed && !c.sameTitle {
		s[series] = 1 / (1 + v.since(matched.created).Hours()/3)
	}
	s[always] = 1
}

// tiny keeps a sum of nothing from dividing by zero.
const tiny = 1e-12

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (v *view) eachLabel(doc int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for label := range bytes.Lines(v.labels(doc)) {
			if !yield(string(bytes.TrimSuffix(label, []byte("\n")))) {
				return
			}
		}
	}
}

// dwellsOn is the weight in the report, up to 1, of the most telling word of a label.
func (q *query) dwellsOn(label string) (weight float64) {
	for token := range terms.Tokens(label) {
		if c := q.clue(token.Term); c != nil && !token.Term.Everyday() {
			weight = max(weight, min(1, c.weight))
		}
	}
	return weight
}

// titleFound weighs words by their rarity, as titleRepeated and sameErrors do.
func (v *view) titleFound(q *query, c *candidate) float64 {
	found, whole := 0.0, 1.0
	for word := range q.titleWords() {
		whole += word.rarity
		if v.has(word, c.match.doc) || c.doc != c.match.doc && v.has(word, c.doc) {
			found += word.rarity
		}
	}
	return found / whole
}

func (v *view) titleRepeated(q *query, doc int) float64 {
	repeated, whole := 0.0, 1.0
	for token := range terms.Tokens(v.title(doc)) {
		if c := q.clue(token.Term); c != nil {
			repeated += c.rarity
			whole += c.rarity
		} else {
			whole += usage{issues: v.count(v.lookup(reportField, token.Term)), of: v.size}.rarity()
		}
	}
	return repeated / whole
}

func (v *view) sameErrors(q *query, doc int) float64 {
	shared, whole := 0.0, tiny
	for _, c := range q.errors {
		whole += c.rarity
		if c.kind == errorLine && v.has(c, doc) {
			shared += c.rarity
		}
	}
	return shared / whole
}

func (v *view) narrowness(q *query, m match) float64 {
	var first, second, third float64
	for _, c := range q.byValue {
		if c.value*maxWeight <= third {
			break
		}
		if value, ok := v.value(c.matches, m.doc); ok {
			x := c.value * stored(value).weight()
			first, second, third = max(first, x), max(second, min(first, x)), max(third, min(second, x))
		}
	}
	return (first + second + third) * float64(v.record(m.doc).scale) / q.self / (m.report + tiny)
}
