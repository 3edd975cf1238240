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
	if i, ok := slices.BinarySearch(ix.terms, term); ok {
		return ix.lists.At(i)
	}
	return nil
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

// Len is the number of lists.
func (l *Lists[T]) Len() int { return len(l.ends) }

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
