package history

import (
	"cmp"
	"slices"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// Segment is an unchanging set of issues in order of number. Its arrays run in
// parallel, and a posting's document is a position in them.
type Segment struct {
	records  []record
	titles   postings.Lists[byte]
	labels   postings.Lists[byte]   // one a line
	excerpts postings.Lists[byte]   // of labelled issues only
	comments postings.Lists[moment] // when each indexed comment was written

	reports     postings.Index // a value is a stored
	sentences   postings.Index // a value is a hash of the title
	discussions postings.Index // a value is a position in comments
}

// record is the part of an issue that has a fixed size.
type record struct {
	created  moment
	ending   ending
	number   int32
	author   uint32  // see authorOf
	digest   uint32  // of the title and excerpt
	scale    float32 // see scaleOf
	traced   bool    // it has a stack trace
	labelled bool
}

// authorOf is a hash, since all that matters is whether two are the same.
func authorOf(issue thread.Issue) uint32 { return uint32(terms.Name(issue.Author.Login)) }

func (s *Segment) find(number int32) (at int, ok bool) {
	return slices.BinarySearchFunc(s.records, number, func(r record, n int32) int { return cmp.Compare(r.number, n) })
}

// merge returns the issues of fresh, and those of old whose numbers are not in
// gone. That is sorted, and holds all of fresh's numbers.
func merge(old *Segment, gone []int32, fresh *Segment) (merged Segment) {
	if len(old.records) == 0 {
		return *fresh
	}
	// moved holds each issue's new position, or -1.
	sources, moved := [2]*Segment{old, fresh}, [2][]int{}
	take := func(source int) {
		from, at := sources[source], len(moved[source])
		if _, dropped := slices.BinarySearch(gone, from.records[at].number); dropped && from == old {
			moved[source] = append(moved[source], -1)
			return
		}
		moved[source] = append(moved[source], len(merged.records))
		merged.records = append(merged.records, from.records[at])
		merged.titles.Append(from.titles.At(at))
		merged.labels.Append(from.labels.At(at))
		merged.excerpts.Append(from.excerpts.At(at))
		merged.comments.Append(from.comments.At(at))
	}
	for _, r := range old.records {
		for len(moved[1]) < len(fresh.records) && fresh.records[len(moved[1])].number < r.number {
			take(1)
		}
		take(0)
	}
	for len(moved[1]) < len(fresh.records) {
		take(1)
	}

	join := func(old, fresh *postings.Index) postings.Index {
		return postings.Merge(postings.Source{Index: old, Moved: moved[0]}, postings.Source{Index: fresh, Moved: moved[1]})
	}
	merged.reports = join(&old.reports, &fresh.reports)
	merged.sentences = join(&old.sentences, &fresh.sentences)
	merged.discussions = join(&old.discussions, &fresh.discussions)
	return merged
}
