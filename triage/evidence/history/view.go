package history

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// view is the index as one question may see it. Each query goes through one,
// which makes this the only place that keeps the future out of a replay. Making
// one takes no pass over the issues.
//
// It numbers documents through the base and then the delta.
type view struct {
	number int32  // of the issue asked about
	author uint32 // likewise
	filed  moment // likewise
	now    moment // only what happened before this is known
	parts  [2]part
	size   int // the number of visible documents
}

// part is what a view sees of one segment: its first issues, less a few.
type part struct {
	*Segment
	first  int     // the document at position 0
	end    int     // the first position out of view
	hidden []int32 // sorted positions before end
}

// view must be called with ix.mu held, and not outlive it. A replay sees the
// issues that have a lower number, and no later date.
func (ix *Index) view(issue thread.Issue, replay bool) *view {
	v := &view{number: int32(issue.Number), author: authorOf(issue), filed: momentOf(issue.CreatedAt), now: present}
	if replay {
		v.now = v.filed
		if v.filed == undated {
			v.now = math.MinInt64
		}
	}
	c := &ix.contents
	v.parts = [2]part{v.part(&c.Base, 0, c.outdated), v.part(&c.delta, len(c.Base.records), nil)}
	for _, p := range v.parts {
		v.size += p.end - len(p.hidden)
	}
	return v
}

func (v *view) part(s *Segment, first int, outdated []int32) part {
	p := part{Segment: s, first: first, end: len(s.records)}
	at, present := s.find(v.number)
	var others []int32
	if v.isReplay() {
		p.end = at
		for i := sort.Search(at, func(i int) bool { return s.records[i].latest > v.filed }); i < at; i++ {
			if !v.precedes(&s.records[i]) {
				others = append(others, int32(i))
			}
		}
	} else if present {
		others = append(others, int32(at))
	}
	inView, _ := slices.BinarySearch(outdated, int32(p.end))
	p.hidden = union(outdated[:inView], others)
	return p
}

func (v *view) isReplay() bool { return v.now != present }

// union returns the members of two lists, sorted.
func union(a, b []int32) []int32 {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// precedes orders by date, and by number where dates tie or are missing.
func (v *view) precedes(r *record) bool {
	if r.created == v.filed || r.created == undated || v.filed == undated {
		return r.number < v.number
	}
	return r.created < v.filed
}

// locate returns a document's part and its position there.
func (v *view) locate(doc int) (*part, int) {
	delta := &v.parts[1]
	if doc >= delta.first {
		return delta, doc - delta.first
	}
	return &v.parts[0], doc
}

func (v *view) visible(doc int) bool {
	p, at := v.locate(doc)
	_, hidden := slices.BinarySearch(p.hidden, int32(at))
	return at < p.end && !hidden
}

// newestFirst yields each visible document, by falling number.
func (v *view) newestFirst() iter.Seq2[int, *record] {
	return func(yield func(int, *record) bool) {
		base, delta := &v.parts[0], &v.parts[1]
		for b, d := base.end-1, delta.end-1; b >= 0 || d >= 0; {
			doc := b
			if b < 0 || d >= 0 && delta.records[d].number > base.records[b].number {
				doc = delta.first + d
				d--
			} else {
				b--
			}
			if v.visible(doc) && !yield(doc, v.record(doc)) {
				return
			}
		}
	}
}

func (v *view) record(doc int) *record {
	p, at := v.locate(doc)
	return &p.records[at]
}

func (v *view) title(doc int) string {
	p, at := v.locate(doc)
	return string(p.titles.At(at))
}

func (v *view) labels(doc int) []byte {
	p, at := v.locate(doc)
	return p.labels.At(at)
}

// comments returns a document's indexed comments that had been written.
func (v *view) comments(doc int) []comment {
	p, at := v.locate(doc)
	all := p.comments.At(at)
	written, _ := slices.BinarySearchFunc(all, v.now, func(c comment, now moment) int { return cmp.Compare(c.at, now) })
	return all[:written]
}

func (v *view) status(doc int) status { return v.record(doc).ending.at(v.now) }

// find returns the document of a visible issue.
func (v *view) find(number int32) (doc int, ok bool) {
	for _, p := range v.parts {
		at, ok := p.find(number)
		if ok && v.visible(p.first+at) {
			return p.first + at, true
		}
	}
	return 0, false
}

// matches is a term's postings in each part, up to its end.
type matches [2][]postings.Posting

func (v *view) lookup(in field, term terms.Term) (m matches) {
	for i, p := range v.parts {
		list := p.indexes[in].Lookup(term)
		if p.end < len(p.records) {
			list = list[:postings.Seek(list, p.end)]
		}
		m[i] = list
	}
	return m
}

// count returns how many of the matches are visible, without reading them all.
func (v *view) count(m matches) (n int) {
	for i, list := range m {
		n += len(list)
		// Each turn skips to the next document that could be in both lists.
		for hidden := v.parts[i].hidden; len(hidden) > 0 && len(list) > 0; {
			at, found := slices.BinarySearch(hidden, int32(list[0].Doc()))
			if found {
				n--
				at++
			}
			hidden = hidden[at:]
			if len(hidden) > 0 {
				list = list[postings.Seek(list, int(hidden[0])):]
			}
		}
	}
	return n
}

// each yields the visible documents among the matches, with their values.
func (v *view) each(m matches) iter.Seq2[int, uint8] {
	return func(yield func(int, uint8) bool) {
		for i, list := range m {
			for _, p := range list {
				doc := v.parts[i].first + p.Doc()
				if v.visible(doc) && !yield(doc, p.Value()) {
					return
				}
			}
		}
	}
}

// value returns a document's value among the matches, if it is there.
func (v *view) value(m matches, doc int) (uint8, bool) {
	list := m[0]
	first := v.parts[1].first
	if doc >= first {
		list, doc = m[1], doc-first
	}
	at := postings.Seek(list, doc)
	if at == len(list) || list[at].Doc() != doc {
		return 0, false
	}
	return list[at].Value(), true
}

// written reports whether one of a document's comments had been written.
func (v *view) written(doc int, comment uint8) bool {
	if !v.isReplay() {
		return true
	}
	p, at := v.locate(doc)
	return p.comments.At(at)[comment].at < v.now
}

// canonical follows "duplicate of" from a document for as long as it leads to
// an issue in view.
func (v *view) canonical(doc int) int {
	const maxHops = 10 // a longer chain is a loop
	for range maxHops {
		number := v.status(doc).original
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
