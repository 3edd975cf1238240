// Package postings holds indexes as flat arrays, so that one can be mapped from
// a file with nothing to parse or allocate.
package postings

import (
	"iter"
	"slices"

	"github.com/docket/docket/triage/evidence/terms"
)

// MaxDocs is the most documents that one Index can tell apart.
const MaxDocs = 1 << 24

// Posting says that a document has a term, with one byte of the caller's about it.
type Posting uint32

// NewPosting makes the posting for a document numbered below MaxDocs.
func NewPosting(doc int, value uint8) Posting { return Posting(doc)<<8 | Posting(value) }

// Doc is the document's number.
func (p Posting) Doc() int { return int(p >> 8) }

// Value is the caller's byte.
func (p Posting) Value() uint8 { return uint8(p) }

// Index maps terms to their postings. Its zero value is empty.
type Index struct {
	terms []terms.Term // sorted
	lists Lists[Posting]
}

// Lookup returns a term's postings in order of document. They must not be changed.
func (ix *Index) Lookup(term terms.Term) []Posting {
	from, to := ix.around(term)
	if i, ok := slices.BinarySearch(ix.terms[from:to], term); ok {
		return ix.lists.At(from + i)
	}
	return nil
}

// around narrows down where a term can be. Terms are hashes, and so evenly spread:
// a few guesses find the place, where halving would miss the cache at each step.
func (ix *Index) around(term terms.Term) (from, to int) {
	const guesses, margin = 3, 8
	n := int64(len(ix.terms))
	if n <= 2*margin {
		return 0, int(n)
	}
	at := int64(term) * n >> 32
	for range guesses {
		at = min(max(at+(int64(term)-int64(ix.terms[at]))*n>>32, 0), n-1)
	}
	from, to = int(max(at-margin, 0)), int(min(at+margin, n))
	if term < ix.terms[from] || term > ix.terms[to-1] {
		return 0, int(n)
	}
	return from, to
}

// Seek returns the place in a list of the first posting at or after a document.
func Seek(list []Posting, doc int) int {
	at, wanted := 0, int64(doc)<<8
	for n := len(list); n > 0; n /= 2 {
		// The sign of the difference is a mask, which saves a branch that could not be predicted.
		at += (n - n/2) & int((int64(list[at+n/2])-wanted)>>63)
	}
	return at
}

// All yields each term with its postings, in order of term.
func (ix *Index) All() iter.Seq2[terms.Term, []Posting] {
	return func(yield func(terms.Term, []Posting) bool) {
		for i, term := range ix.terms {
			if !yield(term, ix.lists.At(i)) {
				return
			}
		}
	}
}

// Lists is a list of lists in two flat arrays. Its zero value is empty.
// Lists[byte] holds strings.
type Lists[T any] struct {
	ends  []uint32
	items []T
}

// Append adds one list at the end.
func (l *Lists[T]) Append(list []T) {
	l.items = append(l.items, list...)
	l.ends = append(l.ends, uint32(len(l.items)))
}

// At returns one list, which must not be changed.
func (l *Lists[T]) At(i int) []T {
	start := uint32(0)
	if i > 0 {
		start = l.ends[i-1]
	}
	return l.items[start:l.ends[i]:l.ends[i]]
}
