package history

import (
	"iter"

	"github.com/docket/docket/triage/evidence/terms"
)

// query is a report, weighed against the issues in view.
type query struct {
	clues  []clue
	self   float64 // what a copy of the report would score
	traced bool    // it has a stack trace
}

// clue is one feature of a query.
type clue struct {
	feature
	matches    matches
	inComments matches // set by overlap, if they count
	usage      usage
	value      float64
}

func (v *view) query(title, body string) *query {
	reader := reader{boilerplate: v.boilerplate}
	features := reader.read(title, body)
	q := &query{clues: make([]clue, len(features)), traced: traced(features)}
	for i, f := range features {
		c := clue{feature: f, matches: v.lookup(f.term)}
		c.usage = v.usage(c.matches)
		c.value = f.worth(c.usage)
		q.clues[i] = c
		q.self += c.value * f.stored.weight()
	}
	q.self *= float64(scaleOf(features))
	return q
}

func (v *view) usage(m matches) usage {
	u := usage{of: v.size}
	for _, value := range v.each(m) {
		u.issues++
		if stored(value).titled() {
			u.titles++
		}
	}
	return u
}

// boilerplate reports whether this very line of prose is in so many issues that
// it must come from a template. Copies of one report, by their title, count once.
func (v *view) boilerplate(sentence terms.Term) bool {
	titles := map[uint8]bool{}
	for _, title := range v.each(matches{v.Base.sentences.Lookup(sentence), v.delta.sentences.Lookup(sentence)}) {
		if titles[title] = true; len(titles) >= min(3+v.size/100, 10) {
			return true
		}
	}
	return false
}

// overlap returns, by document, the sum of what it shares with the query.
func (v *view) overlap(q *query) []float32 {
	sums := make([]float32, len(v.standing))
	for i := range q.clues {
		c := &q.clues[i]
		for doc, value := range v.each(c.matches) {
			sums[doc] += float32(c.value * stored(value).weight())
		}
		if !c.kind.discussed() || !c.usage.rare() {
			continue
		}
		// A long discussion touches on everything, so only its rare terms count.
		inComments, u := v.lookupInComments(c.term), c.usage
		for range v.discussing(inComments) {
			u.issues++
		}
		if u.issues > c.usage.issues && u.rare() {
			c.inComments = inComments
			value := float32(c.worth(u) * kindWeight[c.kind] * commentWeight)
			for doc := range v.discussing(inComments) {
				sums[doc] += value
			}
		}
	}
	return sums
}

// inReport reports whether a document's title or body has the clue.
func (v *view) inReport(c *clue, doc int) bool {
	_, ok := v.value(c.matches, doc)
	return ok
}

// has reports whether a document's report has the clue, or it counted for its comments.
func (v *view) has(c *clue, doc int) bool {
	comment, ok := v.value(c.inComments, doc)
	return ok && v.written(doc, comment) || v.inReport(c, doc)
}

// titleWords yields the clues that are single words of the title.
func (q *query) titleWords() iter.Seq[*clue] {
	return func(yield func(*clue) bool) {
		// The title is read first.
		for i := 0; i < len(q.clues) && q.clues[i].count[inTitle] > 0; i++ {
			if q.clues[i].kind != phrase && !yield(&q.clues[i]) {
				return
			}
		}
	}
}
