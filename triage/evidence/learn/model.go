// Package learn finds in a repository's past how its people label issues, who
// looks after what, and what its maintainers say again and again.
//
// Labels are learned one example at a time, in the order in which people gave
// them. Each example is first predicted from the earlier ones, and what the
// prediction got wrong is stored with it as a correction. A new issue's score
// for a label is the sum of the corrections, each weighted by how much its
// example resembles the issue. That one design gives three things:
//
//   - Every example was held out once, so the model knows how often it is right.
//   - A replay reads only the examples before its day, and needs no training.
//   - New examples are added without learning the old ones again.
package learn

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/thread"
)

// Version must change whenever the same threads would give a different Model.
const Version = "learn 2"

// Model is what was learned from one repository. It never changes, and has no
// maps or pointers, so that it can be stored flat. Its zero value knows nothing.
type Model struct {
	labels []label // by labelID

	examples    []example // in the order of their places
	terms       postings.Index
	marks       postings.Lists[mark] // by example, as are the next three
	corrections postings.Lists[correction]
	trials      postings.Lists[trial]
	weights     []signals // the calibrator's, after the example
	// patched counts the old examples that changed without the later ones being learned again.
	patched int

	fates []fate // in order of time
	total tally  // of all the examples and fates

	people    []string // logins
	work      []work   // in order of time
	replies   replyStore
	referrals []referral // in order of time
}

// Size is how many labelled issues and pull requests the model has learned from.
func (m *Model) Size() int { return len(m.examples) }

// labelID is a position in Model.labels.
type labelID int32

// label is a label's name, or an issue type's.
type label struct {
	name   string
	isType bool
}

// example is an issue or a pull request that people labelled.
type example struct {
	place
	digest uint32 // of all that is learned from it
	pull   bool
	inside bool // a maintainer wrote it

	// These are set when it is learned.
	groups groupSet       // those of which it has a label
	scale  [zones]float32 // brings its terms' weights to a common length
}

// place is when something about an issue became known. For an example, that is its labels.
type place struct {
	at     int64 // in Unix seconds
	number int32
}

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.at, q.at), cmp.Compare(p.number, q.number))
}

// present comes after every example.
var present = place{at: math.MaxInt64}

// horizon returns the place before which a question about an issue may look.
func horizon(issue thread.Issue, replay bool) place {
	if replay {
		return place{issue.CreatedAt.Unix(), int32(issue.Number)}
	}
	return present
}

// placed is anything that embeds a place.
type placed interface{ where() place }

func (p place) where() place { return p }

// countBefore counts the items of an ordered list that come before a place.
func countBefore[T placed](list []T, end place) int {
	return sort.Search(len(list), func(i int) bool { return list[i].where().compare(end) >= 0 })
}

// replaced returns an ordered list without the items of some issues, and with fresh ones.
func replaced[T placed](list []T, gone map[int32]bool, fresh []T) []T {
	list = slices.DeleteFunc(slices.Clone(list), func(item T) bool { return gone[item.where().number] })
	list = append(list, fresh...)
	slices.SortStableFunc(list, func(a, b T) int { return a.where().compare(b.where()) })
	return list
}

// Changes is what is new in a repository. Either sequence may be nil.
type Changes struct {
	Threads iter.Seq2[thread.Thread, error]
	Pulls   iter.Seq2[thread.Pull, error]
	Removed []int
	Bot     Bot
}

// New returns the model of these threads.
func New(threads ...thread.Thread) *Model {
	u := newUpdate(&Model{}, Changes{})
	for _, t := range threads {
		u.addThread(t)
	}
	m, _ := u.finish(context.Background()) // it fails only when its context ends
	return m
}

// With returns the model after some changes.
func (m *Model) With(ctx context.Context, changes Changes) (*Model, error) {
	u := newUpdate(m, changes)
	if err := each(changes.Threads, u.addThread); err != nil {
		return nil, err
	}
	if err := each(changes.Pulls, u.addPull); err != nil {
		return nil, err
	}
	return u.finish(ctx)
}

func each[T any](items iter.Seq2[T, error], use func(T)) error {
	if items == nil {
		return nil
	}
	for item, err := range items {
		if err != nil {
			return err
		}
		use(item)
	}
	return nil
}
