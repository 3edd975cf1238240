package history

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	shortlist    = 40 // matches that get a closer look
	linksTakenOf = 10 // of those, the best bring in what they refer to
)

// candidate is an issue that may be what a query describes.
type candidate struct {
	doc       int   // the issue to show: the head of a chain of duplicates
	match     match // the best of that chain
	sameTitle bool  // the match has the report's title, which is too long to be chance
	signals   [signalCount]float64
	score     float64 // a log of odds, up to a constant
}

// rank returns the best candidates, best first.
func (q *query) rank(limit int) []candidate {
	o := q.overlap()
	defer o.release()
	return q.rankBy(o, limit)
}

func (q *query) rankBy(o *overlap, limit int) []candidate {
	nearest := q.nearest(o, max(limit, shortlist), q.timeliness)
	var found []candidate
	for _, m := range slices.Concat(nearest, q.referredTo(o, nearest)) {
		head := q.canonical(m.doc)
		i := slices.IndexFunc(found, func(c candidate) bool { return c.doc == head })
		if i < 0 {
			found = append(found, candidate{doc: head, match: m})
		} else if m.text() > found[i].match.text() {
			found[i].match = m
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.match.text(), a.match.text()) })
	links := q.linkShares(nearest)
	for i := range found {
		c := &found[i]
		q.setSignals(c)
		c.signals[place], c.signals[linked] = math.Log1p(float64(i)), math.Sqrt(links[c.doc])
		for s, w := range Weights {
			c.score += w.Rank * c.signals[s]
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return found
}

// referredTo returns the issues that the report or its best matches refer to,
// if they have anything in common with it.
func (q *query) referredTo(o *overlap, nearest []match) (found []match) {
	var docs []int
	for _, number := range q.cited[:min(len(q.cited), maxLinks)] {
		if doc, ok := q.find(int32(number)); ok {
			docs = append(docs, doc)
		}
	}
	for _, m := range nearest[:min(len(nearest), linksTakenOf)] {
		docs = slices.AppendSeq(docs, q.linksFrom(m.doc))
	}
	for _, doc := range docs {
		m := q.measure(o, doc)
		if m.text() > 0 {
			found = append(found, m)
		}
	}
	return found
}

// linkShares returns the share of the nearest matches, with the best counting most,
// that refer to each head of a chain or that it refers to.
func (v *view) linkShares(nearest []match) map[int]float64 {
	vote := func(m match) float64 { return m.text() * m.text() * m.text() }
	total := tiny
	for _, m := range nearest {
		total += vote(m)
	}
	shares := map[int]float64{}
	for _, m := range nearest {
		linked := slices.Collect(v.linksFrom(m.doc))
		for from := range v.linksTo(m.doc) {
			linked = append(linked, from)
		}
		for _, doc := range linked {
			head := v.canonical(doc)
			if head != v.canonical(m.doc) {
				shares[head] += vote(m) / total
			}
		}
	}
	return shares
}

// timeliness is a factor that favours what was still open, since a problem is
// reported again while it lasts.
func (v *view) timeliness(doc int) float64 {
	head := v.canonical(doc)
	if !v.closedFirst(head) {
		return 1
	}
	const perLogDay = -0.15
	return math.Exp(perLogDay * v.logDays(v.record(head).ending.closed))
}

// closedFirst reports whether a document was closed before the issue was filed.
// Without dates, that is taken to be so of any closed one.
func (v *view) closedFirst(doc int) bool {
	closed := v.record(doc).ending.closed
	return closed < v.now && (closed < v.filed || closed == undated)
}

const day = 24 * time.Hour

// since is how long before or after the issue something happened.
func (v *view) since(m moment) time.Duration {
	const unknown = 30 * day
	if m == undated || v.filed == undated {
		return unknown
	}
	return m.time().Sub(v.filed.time()).Abs()
}

func (v *view) logDays(m moment) float64 { return math.Log1p(float64(v.since(m)) / float64(day)) }
