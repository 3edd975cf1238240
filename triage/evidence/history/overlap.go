package history

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// maxPostings is how many postings a query reads to find its candidates. It
// keeps the cost of a query flat as the repository grows.
const maxPostings = 20_000

// shared is the sum of the values of the terms that a document shares with a query.
type shared struct{ report, discussion float32 }

// overlap is what each document shares with a query, among the terms that were read.
type overlap struct {
	sums   []shared // by document
	docs   []int32  // those with a sum, hidden or not
	unread []*clue  // too common to read

	estimates []float64     // in the order of docs; set by nearest
	measured  map[int]match // by document
}

var overlaps = sync.Pool{New: func() any { return &overlap{measured: map[int]match{}} }}

// overlap reads the query's most telling terms. The caller releases the result.
func (q *query) overlap() *overlap {
	o := overlaps.Get().(*overlap)
	docs := q.parts[1].first + q.parts[1].end
	if len(o.sums) < docs {
		o.sums = make([]shared, docs)
	}
	clues := make([]*clue, len(q.clues))
	for i := range clues {
		clues[i] = &q.clues[i]
	}
	slices.SortStableFunc(clues, func(a, b *clue) int {
		return cmp.Compare(b.value*float64(a.usage.issues), a.value*float64(b.usage.issues))
	})
	read := 0
	for _, c := range clues {
		if read > maxPostings {
			o.unread = append(o.unread, c)
			continue
		}
		read += c.usage.issues
		for i, list := range c.matches {
			for _, p := range list {
				o.at(q.parts[i].first + p.Doc()).report += float32(c.value * stored(p.Value()).weight())
			}
		}
		read += q.addDiscussions(o, c)
	}
	return o
}

// addDiscussions adds a term to the documents whose comments have it, and returns their number.
func (v *view) addDiscussions(o *overlap, c *clue) int {
	// A long discussion touches on everything, so its common terms do not count.
	if c.kind == numeral || c.usage.issues > 3+c.usage.of/4 {
		return 0
	}
	c.inComments = v.lookup(commentField, c.term)
	var docs []int
	for doc, comment := range v.each(c.inComments) {
		if v.written(doc, comment) {
			docs = append(docs, doc)
		}
	}
	u := c.usage
	u.issues += len(docs)
	value := float32(c.worth(u) * kindWeight[c.kind])
	for _, doc := range docs {
		o.at(doc).discussion += value
	}
	return len(docs)
}

func (o *overlap) at(doc int) *shared {
	if o.sums[doc] == (shared{}) {
		o.docs = append(o.docs, int32(doc))
	}
	return &o.sums[doc]
}

func (o *overlap) release() {
	for _, doc := range o.docs {
		o.sums[doc] = shared{}
	}
	o.docs, o.estimates, o.unread = o.docs[:0], o.estimates[:0], nil
	clear(o.measured)
	overlaps.Put(o)
}

// match is how alike a document and a query are.
type match struct {
	doc        int
	report     float64 // 1 for a copy
	discussion float64
}

func (m match) text() float64 { return m.report + m.discussion }

// estimate measures a document by the terms that were read.
func (q *query) estimate(o *overlap, doc int) match {
	sum, scale := o.sums[doc], float64(q.record(doc).scale)
	m := match{doc: doc, report: float64(sum.report) * scale / q.self}
	if sum.discussion > 0 {
		comments := q.comments(doc)
		m.discussion = float64(sum.discussion*comments[len(comments)-1].scale) * scale / q.self
	}
	return m
}

// measure is estimate, with the terms that were not read.
func (q *query) measure(o *overlap, doc int) match {
	m, known := o.measured[doc]
	if known {
		return m
	}
	m = q.estimate(o, doc)
	for _, c := range o.unread {
		if value, ok := q.value(c.matches, doc); ok {
			m.report += c.value * stored(value).weight() * float64(q.record(doc).scale) / q.self
		}
	}
	o.measured[doc] = m
	return m
}

// nearest returns the visible documents whose estimates are highest, best first.
// Each is multiplied by a factor from 0 to 1.
func (q *query) nearest(o *overlap, limit int, factor func(doc int) float64) []match {
	type entry struct {
		doc   int
		score float64
	}
	// Of equals, the latest comes first.
	order := func(a, b entry) int {
		if a.score == b.score {
			return cmp.Compare(q.record(b.doc).number, q.record(a.doc).number)
		}
		return cmp.Compare(b.score, a.score)
	}
	for _, doc := range o.docs[len(o.estimates):] {
		o.estimates = append(o.estimates, q.estimate(o, int(doc)).text())
	}
	var best []entry
	floor := math.SmallestNonzeroFloat64
	for i, doc := range o.docs {
		e := entry{int(doc), o.estimates[i]}
		if e.score < floor || !q.visible(e.doc) {
			continue
		}
		e.score *= factor(e.doc)
		if e.score < floor {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, e, order)
		best = slices.Insert(best, at, e)
		if len(best) > limit {
			best, floor = best[:limit], best[max(0, limit-1)].score
		}
	}
	found := make([]match, len(best))
	for i, e := range best {
		found[i] = q.measure(o, e.doc)
	}
	return found
}
