// Package history indexes a repository's issues, to find those that resemble a
// new one and to supply labelled examples to learn from.
//
// The index stores only facts about single issues, each with its date. Anything
// that compares issues, such as how rare a word is, is counted when a question
// is asked, over the issues that the question may see. So replaying an old
// issue gives what the index would have answered on its day.
package history

import (
	"iter"
	"slices"
	"sync"

	"github.com/docket/docket/triage/thread"
)

// Version must change whenever the same issues would give different Contents,
// as they do after a change to package terms.
const Version = "history 8"

// maxRecent is how many changed issues are kept apart before all is merged.
const maxRecent = 500

// Index is the issues of one repository. It is safe for concurrent use.
type Index struct {
	mu       sync.RWMutex // held to read the contents, and to replace them
	contents Contents
	replaced int // how often

	store  ModelStore // nil if models are kept only in memory
	models sync.Map   // by name, a *learned
}

// Contents is what an index holds at one moment. It never changes, and has no
// maps or pointers, so that it can be mapped from a file.
type Contents struct {
	Base Segment
	Recent
}

// Recent is what changed since the base was built.
type Recent struct {
	delta    Segment
	outdated []int32 // sorted positions of the base's issues that changed or went
}

// New returns an index of these threads, which are in order of number.
func New(threads ...thread.Thread) *Index {
	var b builder
	for _, t := range threads {
		b.add(t)
	}
	return &Index{contents: Contents{Base: b.finish()}}
}

// NewWithModels returns an empty index that keeps its learned models in a store.
func NewWithModels(store ModelStore) *Index { return &Index{store: store} }

// Contents returns what the index holds.
func (ix *Index) Contents() Contents {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return ix.contents
}

// Replace gives the index new contents. Once it returns, no query reads the old ones.
func (ix *Index) Replace(c Contents) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.contents = c
	ix.replaced++
}

// Generation changes whenever the contents do, within one process.
func (ix *Index) Generation() int {
	ix.mu.RLock()
	defer ix.mu.RUnlock()
	return ix.replaced
}

// With returns the contents with the changed issues, which come in order of
// number, and without the removed ones. rebased says that the base is a new one.
func (c Contents) With(changed iter.Seq2[thread.Thread, error], removed []int) (next Contents, rebased bool, err error) {
	fresh, err := build(changed)
	if err != nil {
		return Contents{}, false, err
	}
	var gone []int32
	for _, number := range removed {
		gone = append(gone, int32(number))
	}
	for _, r := range fresh.records {
		gone = append(gone, r.number)
	}
	slices.Sort(gone)
	c.delta = merge(&c.delta, c.delta.positions(gone), &fresh)
	c.outdated = union(c.outdated, c.Base.positions(gone))
	if max(len(c.outdated), len(c.delta.records)) > maxRecent {
		return Contents{Base: merge(&c.Base, c.outdated, &c.delta)}, true, nil
	}
	return c, false, nil
}
