package postings_test

import (
	"slices"
	"testing"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
)

func invert(lists map[terms.Term][]postings.Posting) postings.Index {
	var b postings.Builder
	for term, list := range lists {
		for _, p := range list {
			b.Add(term, p)
		}
	}
	return b.Index()
}

func TestBuilderJoinsItsBatches(t *testing.T) {
	const docs, distinct = 800_000, 1000 // three batches and a part
	termOf := func(doc int) terms.Term { return terms.Pair(1, terms.Term(doc%distinct)) }
	var b postings.Builder
	for doc := range docs {
		b.Add(termOf(doc), postings.NewPosting(doc, 7))
	}
	index := b.Index()
	for first := range distinct {
		list := index.Lookup(termOf(first))
		if len(list) != docs/distinct {
			t.Fatalf("term %d has %d postings", first, len(list))
		}
		for i, p := range list {
			if p != postings.NewPosting(first+i*distinct, 7) {
				t.Fatalf("term %d has document %d in place %d", first, p.Doc(), i)
			}
		}
	}
}

func TestMergeMovesAndDrops(t *testing.T) {
	p := postings.NewPosting
	old := invert(map[terms.Term][]postings.Posting{1: {p(0, 1), p(2, 2)}, 2: {p(1, 3)}})
	fresh := invert(map[terms.Term][]postings.Posting{1: {p(1, 4)}, 1<<32 - 1: {p(1, 5)}})
	merged := postings.Merge(postings.Source{Index: &old, Moved: []int{0, -1, 5}}, postings.Source{Index: &fresh})
	for term, want := range map[terms.Term][]postings.Posting{1: {p(0, 1), p(1, 4), p(5, 2)}, 2: nil, 1<<32 - 1: {p(1, 5)}} {
		if got := merged.Lookup(term); !slices.Equal(got, want) {
			t.Errorf("term %x has %v, want %v", term, got, want)
		}
	}
}

func TestLookupFindsTermsThatAreNotEvenlySpread(t *testing.T) {
	lists := map[terms.Term][]postings.Posting{}
	for i := range 500 {
		lists[terms.Term(2*i*i+2)] = []postings.Posting{postings.NewPosting(i, 0)}
		lists[terms.Term(1<<32-2-2*i)] = []postings.Posting{postings.NewPosting(i, 1)}
	}
	index := invert(lists)
	for term, want := range lists {
		if !slices.Equal(index.Lookup(term), want) || index.Lookup(term-1) != nil {
			t.Fatalf("term %d has %v, and the one before it %v", term, index.Lookup(term), index.Lookup(term-1))
		}
	}
}

func TestSeekFindsEachPlace(t *testing.T) {
	var list []postings.Posting
	for n := range 20 {
		for doc := range 2*n + 2 {
			if got, want := postings.Seek(list, doc), min(doc/2, n); got != want {
				t.Fatalf("among %d, document %d is at %d, want %d", n, doc, got, want)
			}
		}
		list = append(list, postings.NewPosting(2*n+1, 255))
	}
}
