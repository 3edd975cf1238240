package history

import (
	"iter"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// query is a report, weighed against the issues in view.
type query struct {
	*view
	issue      thread.Issue
	text       string // as much of the title and body as is read
	titleTerms []terms.Term
	opening    []uint32           // the spelling of the start of text
	clues      []clue             // in the order of the text
	position   map[terms.Term]int // in clues
	errors     []*clue
	calls      calls
	cited      []int   // the issues that it refers to
	self       float64 // what a copy of the report would score
}

// clue is one feature of a query.
type clue struct {
	feature
	matches       matches
	inComments    matches // set by overlap, if they count
	usage         usage
	rarity, value float64
}

func (v *view) query(issue thread.Issue) *query {
	if v.isReplay() {
		issue = issue.AsOpened()
	}
	reader := reader{boilerplate: v.boilerplate}
	features := reader.read(issue.Title, issue.Body)
	q := &query{view: v, issue: issue, clues: make([]clue, len(features)), position: reader.position, calls: reader.calls}
	q.text = snip.Head(issue.Title+"\n\n"+issue.Body, 2*maxBody) // with room for the replies after a long body
	q.opening = spelling(snip.Head(q.text, 700))
	q.titleTerms, q.cited = titleTerms(snip.Head(issue.Title, maxComment)), citations(q.text, issue)
	for i, f := range features {
		c := &q.clues[i]
		*c = clue{feature: f, matches: v.lookup(reportField, f.term)}
		c.usage = usage{issues: v.count(c.matches), of: v.size}
		if c.usage.issues > 0 {
			c.usage.titles = v.count(v.lookup(titleField, f.term))
		}
		c.rarity, c.value = c.usage.rarity(), f.worth(c.usage)
		q.self += c.value * f.stored.weight()
		if f.kind.isError() {
			q.errors = append(q.errors, c)
		}
	}
	q.self *= float64(scaleOf(features))
	return q
}

// clue returns the query's clue for a term, or nil.
func (q *query) clue(term terms.Term) *clue {
	if i, ok := q.position[term]; ok {
		return &q.clues[i]
	}
	return nil
}

// boilerplate reports whether this very line of prose is in so many issues that
// it must come from a template. Copies of one report, by their title, count once.
func (v *view) boilerplate(sentence terms.Term) bool {
	titles := map[uint8]bool{}
	for _, title := range v.each(v.lookup(sentenceField, sentence)) {
		titles[title] = true
		if len(titles) >= min(3+v.size/100, 10) {
			return true
		}
	}
	return false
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
