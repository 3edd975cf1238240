package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// Segment is an unchanging set of issues in order of number. Its arrays run in
// parallel, and a posting's document is a position in them.
type Segment struct {
	records          []record
	titles           postings.Lists[byte]
	labels           postings.Lists[byte]    // one a line
	excerpts         postings.Lists[byte]    // of labelled issues only
	comments         postings.Lists[comment] // those that are indexed, in order of time
	answers, commits postings.Lists[byte]    // of each answer
	links            postings.Lists[link]

	indexes [fields]postings.Index
}

// field is what one of a segment's indexes holds.
type field int

const (
	reportField   field = iota // the terms of the title and body; a value is a stored
	titleField                 // those of the title
	sentenceField              // whole lines of prose; a value is a hash of the title
	commentField               // the terms that comments add; a value is a position in comments
	linkField                  // the numbers that the thread refers to
	fields
)

// comment is what ranking needs to know of one.
type comment struct {
	at    moment
	scale float32 // of the discussion up to its end; see discussionScale
}

// record is the part of an issue that has a fixed size.
type record struct {
	created   moment
	latest    moment // the latest date of creation up to here in the segment
	ending    ending
	answer    answer
	number    int32
	author    uint32  // see authorOf
	digest    uint32  // of the title and excerpt
	scale     float32 // see scaleOf
	calls     calls
	failed    bool // it has an error message
	labelled  bool
	titleOnly bool // its report has no word that its title lacks
}

// authorOf is a hash, since all that matters is whether two are the same.
func authorOf(issue thread.Issue) uint32 { return uint32(terms.Name(issue.Author.Login)) }

func (s *Segment) find(number int32) (at int, ok bool) {
	return slices.BinarySearchFunc(s.records, number, func(r record, n int32) int { return cmp.Compare(r.number, n) })
}

// positions returns where the segment has some sorted numbers.
func (s *Segment) positions(numbers []int32) (found []int32) {
	for _, number := range numbers {
		if at, ok := s.find(number); ok {
			found = append(found, int32(at))
		}
	}
	return found
}

func (s *Segment) addRecord(r record) {
	r.latest = r.created
	if r.created == undated {
		r.latest = math.MinInt64
	}
	if len(s.records) > 0 {
		r.latest = max(r.latest, s.records[len(s.records)-1].latest)
	}
	s.records = append(s.records, r)
}

// merge returns the issues of fresh, and those of old but for some sorted
// positions, which include any that fresh replaces.
func merge(old *Segment, gone []int32, fresh *Segment) (merged Segment) {
	if len(old.records) == 0 {
		return *fresh
	}
	// moved holds each issue's new position, or -1.
	sources, moved := [2]*Segment{old, fresh}, [2][]int{}
	take := func(source int) {
		from, at := sources[source], len(moved[source])
		_, dropped := slices.BinarySearch(gone, int32(at))
		if dropped && from == old {
			moved[source] = append(moved[source], -1)
			return
		}
		moved[source] = append(moved[source], len(merged.records))
		merged.addRecord(from.records[at])
		merged.titles.Append(from.titles.At(at))
		merged.labels.Append(from.labels.At(at))
		merged.excerpts.Append(from.excerpts.At(at))
		merged.answers.Append(from.answers.At(at))
		merged.commits.Append(from.commits.At(at))
		merged.links.Append(from.links.At(at))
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

	for f := range fields {
		merged.indexes[f] = postings.Merge(
			postings.Source{Index: &old.indexes[f], Moved: moved[0]},
			postings.Source{Index: &fresh.indexes[f], Moved: moved[1]})
	}
	return merged
}
