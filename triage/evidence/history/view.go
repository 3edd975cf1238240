package history

import (
	"iter"
	"math"
	"slices"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// view is the index as one question may see it. Each query goes through one,
// which makes this the only place that keeps the future out of a replay.
//
// It numbers documents through the base and then the delta.
type view struct {
	*Contents
	number   int32      // of the issue asked about
	author   uint32     // likewise
	filed    moment     // likewise
	now      moment     // only what happened before this is known
	standing []standing // by document
	size     int        // the number of visible documents
}

// standing is how a document stands to the issue asked about.
type standing uint8

const (
	hidden standing = iota
	older
	newer
)

// view must be called with ix.mu held, and not outlive it.
func (ix *Index) view(issue thread.Issue, replay bool) *view {
	v := &view{Contents: &ix.contents, number: int32(issue.Number), author: authorOf(issue), filed: momentOf(issue.CreatedAt), now: present}
	if replay {
		v.now = v.filed
		if v.filed == undated {
			v.now = math.MinInt64
		}
	}
	v.standing = make([]standing, len(v.Base.records)+len(v.delta.records))
	for doc, r := range v.newestFirst() {
		switch {
		case r.number == v.number:
			continue
		case v.precedes(r):
			v.standing[doc] = older
		case replay:
			continue
		default:
			v.standing[doc] = newer
		}
		v.size++
	}
	return v
}

// precedes orders by date, and by number where dates tie or are missing.
func (v *view) precedes(r *record) bool {
	if r.created == v.filed || r.created == undated || v.filed == undated {
		return r.number < v.number
	}
	return r.created < v.filed
}

// newestFirst yields the current version of each issue, by falling number.
func (s *Contents) newestFirst() iter.Seq2[int, *record] {
	return func(yield func(int, *record) bool) {
		base, delta, outdated := s.Base.records, s.delta.records, s.outdated
		for b, d := len(base)-1, len(delta)-1; b >= 0 || d >= 0; {
			if b < 0 || d >= 0 && delta[d].number > base[b].number {
				if !yield(len(base)+d, &delta[d]) {
					return
				}
				d--
				continue
			}
			for len(outdated) > 0 && outdated[len(outdated)-1] > base[b].number {
				outdated = outdated[:len(outdated)-1]
			}
			if current := len(outdated) == 0 || outdated[len(outdated)-1] != base[b].number; current && !yield(b, &base[b]) {
				return
			}
			b--
		}
	}
}

// locate returns a document's segment and its position there.
func (v *view) locate(doc int) (*Segment, int) {
	if n := len(v.Base.records); doc >= n {
		return &v.delta, doc - n
	}
	return &v.Base, doc
}

func (v *view) record(doc int) *record {
	s, at := v.locate(doc)
	return &s.records[at]
}

func (v *view) title(doc int) string {
	s, at := v.locate(doc)
	return string(s.titles.At(at))
}

func (v *view) labels(doc int) []byte {
	s, at := v.locate(doc)
	return s.labels.At(at)
}

func (v *view) outcome(doc int) outcome { return v.record(doc).ending.at(v.now) }

// find returns the document of a visible issue.
func (v *view) find(number int32) (doc int, ok bool) {
	if doc, ok = v.delta.find(number); ok {
		doc += len(v.Base.records)
	} else {
		doc, ok = v.Base.find(number)
	}
	return doc, ok && v.standing[doc] != hidden
}

// matches is a term's postings in the base and in the delta.
type matches [2][]postings.Posting

func (v *view) lookup(term terms.Term) matches {
	return matches{v.Base.reports.Lookup(term), v.delta.reports.Lookup(term)}
}

func (v *view) lookupInComments(term terms.Term) matches {
	return matches{v.Base.discussions.Lookup(term), v.delta.discussions.Lookup(term)}
}

// each yields the visible documents among the matches, with their values.
func (v *view) each(m matches) iter.Seq2[int, uint8] {
	return func(yield func(int, uint8) bool) {
		for i, list := range m {
			first := i * len(v.Base.records)
			for _, p := range list {
				if doc := first + p.Doc(); v.standing[doc] != hidden && !yield(doc, p.Value()) {
					return
				}
			}
		}
	}
}

// value returns a document's value among the matches, if it is there.
func (v *view) value(m matches, doc int) (uint8, bool) {
	list := m[0]
	if n := len(v.Base.records); doc >= n {
		list, doc = m[1], doc-n
	}
	at, _ := slices.BinarySearch(list, postings.NewPosting(doc, 0))
	if at == len(list) || list[at].Doc() != doc {
		return 0, false
	}
	return list[at].Value(), true
}

// discussing yields the documents among a comment term's matches whose comment
// had been written.
func (v *view) discussing(m matches) iter.Seq[int] {
	return func(yield func(int) bool) {
		for doc, comment := range v.each(m) {
			if v.written(doc, comment) && !yield(doc) {
				return
			}
		}
	}
}

func (v *view) written(doc int, comment uint8) bool {
	s, at := v.locate(doc)
	return s.comments.At(at)[comment] < v.now
}

// canonical follows "duplicate of" from a document for as long as it leads to
// an issue in view.
func (v *view) canonical(doc int) int {
	const maxHops = 10 // a longer chain is a loop
	for range maxHops {
		number := v.outcome(doc).original
		if number == 0 {
			break
		}
		next, ok := v.find(number)
		if !ok {
			break
		}
		doc = next
	}
	return doc
}
