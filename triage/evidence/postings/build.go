package postings

import (
	"runtime/debug"
	"slices"

	"github.com/docket/docket/triage/evidence/terms"
)

// Sizes, in postings.
const (
	batchSize  = 1 << 18 // sorted at once
	largeIndex = 1 << 21
)

// Builder makes an index. It sorts postings in batches and merges those as it
// goes, since an index is about half the size of its unsorted postings.
// Its zero value is ready to use.
type Builder struct {
	batch, spare []entry
	runs         []Index // of earlier batches, largest first
}

type entry struct {
	term    terms.Term
	posting Posting
}

// Add says that a document has a term. Documents must come in order of number.
func (b *Builder) Add(term terms.Term, posting Posting) {
	b.batch = append(b.batch, entry{term, posting})
	if len(b.batch) < batchSize {
		return
	}
	// Merging only runs of like size copies each posting a few times at most.
	run := b.takeBatch()
	for last := len(b.runs) - 1; last >= 0 && len(b.runs[last].lists.items) <= len(run.lists.items); last-- {
		run = Merge(Source{Index: &b.runs[last]}, Source{Index: &run})
		b.runs = slices.Delete(b.runs, last, last+1)
	}
	b.runs = append(b.runs, run)
}

// Index returns what was added, and empties the builder.
func (b *Builder) Index() Index {
	runs := slices.Concat(b.runs, []Index{b.takeBatch()})
	*b = Builder{}
	if len(runs) == 1 {
		return runs[0]
	}
	sources := make([]Source, len(runs))
	for i := range runs {
		sources[i].Index = &runs[i]
	}
	return Merge(sources...)
}

func (b *Builder) takeBatch() Index {
	b.sort()
	ix := Index{lists: Lists[Posting]{items: make([]Posting, 0, len(b.batch))}}
	for i, e := range b.batch {
		ix.lists.items = append(ix.lists.items, e.posting)
		if i+1 == len(b.batch) || b.batch[i+1].term != e.term {
			ix.endList(e.term)
		}
	}
	b.batch = b.batch[:0]
	return ix
}

// sort orders the batch by term, a byte at a time, and keeps the order of documents.
func (b *Builder) sort() {
	b.spare = slices.Grow(b.spare[:0], len(b.batch))[:len(b.batch)]
	for shift := 0; shift < 32; shift += 8 {
		var next [256]int
		for _, e := range b.batch {
			next[uint8(e.term>>shift)]++
		}
		total := 0
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, e := range b.batch {
			digit := uint8(e.term >> shift)
			b.spare[next[digit]] = e
			next[digit]++
		}
		b.batch, b.spare = b.spare, b.batch
	}
}

// endList gives the postings since the last list to a term.
func (ix *Index) endList(term terms.Term) {
	ix.terms = append(ix.terms, term)
	ix.lists.ends = append(ix.lists.ends, uint32(len(ix.lists.items)))
}

// Source is an index to merge.
type Source struct {
	Index *Index
	Moved []int // each document's new number, or -1 to drop it; nil keeps the numbers
}

// Merge makes one index of several, in one pass.
func Merge(sources ...Source) Index {
	lists, items := 0, 0
	for _, s := range sources {
		lists, items = lists+len(s.Index.terms), items+len(s.Index.lists.items)
	}
	if items > largeIndex {
		// Arrays of this size seldom fit the gaps that others left, so the process would keep both.
		debug.FreeOSMemory()
	}
	merged := Index{make([]terms.Term, 0, lists), Lists[Posting]{make([]uint32, 0, lists), make([]Posting, 0, items)}}
	next := make([]int, len(sources))
	for lists > 0 {
		term := ^terms.Term(0)
		for i, s := range sources {
			if next[i] < len(s.Index.terms) {
				term = min(term, s.Index.terms[next[i]])
			}
		}
		start := len(merged.lists.items)
		for i, s := range sources {
			if next[i] < len(s.Index.terms) && s.Index.terms[next[i]] == term {
				merged.lists.items = s.appendList(merged.lists.items, next[i])
				next[i]++
				lists--
			}
		}
		list := merged.lists.items[start:]
		if len(list) > 0 {
			if !slices.IsSorted(list) {
				slices.Sort(list)
			}
			merged.endList(term)
		}
	}
	return merged
}

func (s Source) appendList(to []Posting, list int) []Posting {
	if s.Moved == nil {
		return append(to, s.Index.lists.At(list)...)
	}
	for _, p := range s.Index.lists.At(list) {
		doc := s.Moved[p.Doc()]
		if doc >= 0 {
			to = append(to, NewPosting(doc, p.Value()))
		}
	}
	return to
}
