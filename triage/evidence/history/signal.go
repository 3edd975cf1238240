package history

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/triage/evidence/terms"
)

// A signal is one kind of evidence that a candidate is what a report repeats.
type signal int

const (
	// What the two say.
	text          signal = iota // the log of how alike their texts are
	titleFound                  // how much of the report's title is in the candidate's thread
	titleRepeated               // how much of the candidate's title is in the report
	titleSpelled                // the same by letters, which finds "soft wrap" in "softwrapping"
	sameErrors                  // the share of the report's error messages that it has, less stock ones

	// What the tracker says.
	place      // the log of its place among the candidates, by text alone
	labelNamed // the report has a word of one of its labels
	linked     // other matches refer to it, or it to them
	duplicates // the log of how many it has already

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
	text:          {"text", 2.29, 1.03},
	titleFound:    {"titleFound", 2.42, 1.26},
	titleRepeated: {"titleRepeated", 0.84, 0.29},
	titleSpelled:  {"titleSpelled", 1.38, 0},
	sameErrors:    {"sameErrors", 0, 0.77},
	place:         {"place", -0.59, 0},
	labelNamed:    {"labelNamed", 0.91, 0},
	linked:        {"linked", 3.04, 1.03},
	duplicates:    {"duplicates", 0.58, 0.74},
	age:           {"age", -0.27, 0},
	revived:       {"revived", 0.25, 0},
	closedFor:     {"closedFor", -0.55, -0.32},
	sameAuthor:    {"sameAuthor", -1.46, 0},
	lead:          {"lead", 0, 0.61},
	series:        {"series", 0, -1.38},
	always:        {"always", 0, -1.39},
}

// setSignals sets all but place, linked and lead, which depend on the other candidates.
func (q *query) setSignals(c *candidate) {
	s, matched := &c.signals, q.record(c.match.doc)
	s[text] = math.Log(c.match.text() + 0.005)
	s[titleFound] = q.titleFound(c)
	s[titleRepeated] = q.titleRepeated(c.match.doc)
	s[titleSpelled] = q.spells(q.title(c.match.doc))
	s[sameErrors] = q.sameErrors(c.match.doc)
	c.sameTitle = s[titleRepeated] > 0.4 && q.hasLongTitle(q.title(c.match.doc))
	if c.sameTitle {
		// The more often an error is reported, the commoner its words, and yet it is one error.
		s[text], s[titleFound], s[titleRepeated] = max(s[text], math.Log(0.6)), 1, 1
	}

	for label := range bytes.Lines(q.labels(c.doc)) {
		s[labelNamed] = max(s[labelNamed], q.dwellsOn(string(label)))
	}

	head := q.record(c.doc)
	lastWord := head.created
	comments := q.comments(c.doc)
	if len(comments) > 0 {
		lastWord = comments[len(comments)-1].at
	}
	for from, at := range q.linksTo(c.doc) {
		lastWord = max(lastWord, at)
		s[duplicates] += oneIf(q.status(from).original == head.number)
	}
	s[duplicates] = math.Log1p(s[duplicates])
	s[age] = q.logDays(matched.created)
	s[revived] = max(0, q.logDays(head.created)-q.logDays(min(lastWord, q.filed)))
	if q.closedFirst(c.doc) {
		s[closedFor] = q.logDays(head.ending.closed)
	}
	s[sameAuthor] = oneIf(matched.author == q.author)
	if matched.author == q.author && matched.created != q.filed && !c.sameTitle {
		s[series] = 1 / (1 + q.since(matched.created).Hours()/3)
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

// dwellsOn is the weight in the report, up to 1, of the most telling word of a label.
func (q *query) dwellsOn(label string) (weight float64) {
	for token := range terms.Tokens(label) {
		c := q.clue(token.Term)
		if c != nil && !token.Term.Everyday() {
			weight = max(weight, min(1, c.weight))
		}
	}
	return weight
}

// titleFound weighs words by their rarity, as titleRepeated and sameErrors do.
func (q *query) titleFound(c *candidate) float64 {
	found, whole := 0.0, 1.0
	for word := range q.titleWords() {
		whole += word.rarity
		if q.has(word, c.match.doc) || c.doc != c.match.doc && q.has(word, c.doc) {
			found += word.rarity
		}
	}
	return found / whole
}

func (q *query) titleRepeated(doc int) float64 {
	repeated, whole := 0.0, 1.0
	for token := range terms.Tokens(q.title(doc)) {
		c := q.clue(token.Term)
		if c != nil {
			repeated += c.rarity
			whole += c.rarity
		} else {
			whole += usage{issues: q.count(q.lookup(reportField, token.Term)), of: q.size}.rarity()
		}
	}
	return repeated / whole
}

func (q *query) sameErrors(doc int) float64 {
	shared, whole := 0.0, tiny
	for _, c := range q.errors {
		whole += c.rarity
		if c.kind == errorLine && q.has(c, doc) {
			shared += c.rarity
		}
	}
	return shared / whole
}

// spelling is each run of four bytes in a text's letters and digits, in lower case and sorted.
func spelling(text string) (runs []uint32) {
	run, length := uint32(0), 0
	for _, b := range []byte(strings.ToLower(text)) {
		if b >= utf8.RuneSelf || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)) {
			run, length = run<<8|uint32(b), length+1
			if length >= 4 {
				runs = append(runs, run)
			}
		}
	}
	slices.Sort(runs)
	return slices.Compact(runs)
}

// spells is the share of a title's spelling that the start of the report has.
func (q *query) spells(title string) float64 {
	runs, found := spelling(title), 0.0
	for _, run := range runs {
		_, has := slices.BinarySearch(q.opening, run)
		found += oneIf(has)
	}
	return found / float64(len(runs)+5)
}
