package learn

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/thread"
)

// A change to an example alters what each later one should have learned, but
// only slightly. So after a change far back, just that example and the newest
// ones are learned again, until such changes add up to a share of all.
const (
	newestRelearned = 300
	maxPatchedShare = 0.05
)

// update makes the next model from an old one and its changes.
type update struct {
	old, next *Model
	bot       Bot
	ids       map[label]labelID // by name in lower case
	people    map[string]int32  // likewise
	positions map[int32]int     // of the old examples, by number

	touched    map[int32]bool // the numbers that changed in any way
	outdated   map[int32]bool // those whose old example must go
	fresh      []entry
	freshTerms postings.Builder
	fates      []fate
	work       []work
	replies    []wholeReply
	referrals  []referral
}

// entry is an example on its way into the next model.
type entry struct {
	example
	marks   []mark
	isFresh bool
	from    int // its position among the fresh examples, or the old ones
}

func newUpdate(old *Model, changes Changes) *update {
	u := &update{
		old: old, next: &Model{labels: slices.Clone(old.labels), people: slices.Clone(old.people)}, bot: changes.Bot,
		ids: old.ids(), people: map[string]int32{}, positions: make(map[int32]int, len(old.examples)),
		touched: map[int32]bool{}, outdated: map[int32]bool{},
	}
	for i, login := range old.people {
		u.people[strings.ToLower(login)] = int32(i)
	}
	for i, e := range old.examples {
		u.positions[e.number] = i
	}
	for _, number := range changes.Removed {
		u.touched[int32(number)], u.outdated[int32(number)] = true, true
	}
	return u
}

// key is the same for labels that GitHub takes to be one.
func (l label) key() label { return label{strings.ToLower(l.name), l.isType} }

func (u *update) idOf(l label) labelID {
	id, known := u.ids[l.key()]
	if !known {
		id = labelID(len(u.next.labels))
		u.ids[l.key()] = id
		u.next.labels = append(u.next.labels, l)
	}
	return id
}

func (u *update) addThread(t thread.Thread) {
	u.touched[int32(t.Number)] = true
	u.fates = append(u.fates, u.fatesOf(t)...)
	u.addWork(t)
	u.addReplies(t)
	u.addReferral(t)
	marks, known := u.marksOf(t)
	// A maintainer's better title often names the topic, as a new report's will not.
	opened := t.AsOpened()
	e := example{place: place{known.Unix(), int32(t.Number)}, inside: t.Author.Maintainer}
	u.add(e, marks, opened.Title, opened.Body, t.Author.Login)
}

// addPull learns from the title alone. A body is about the fix, and did not help.
func (u *update) addPull(p thread.Pull) {
	var marks []mark
	for _, name := range p.Labels {
		if !p.Author.Bot {
			marks = append(marks, mark{u.idOf(label{name: name}), byPerson})
		}
	}
	u.add(example{place: place{p.CreatedAt.Unix(), int32(p.Number)}, pull: true}, marks, p.Title, "", p.Author.Login)
}

// add takes in an example, unless the old model has it as it is.
func (u *update) add(e example, marks []mark, title, body, author string) {
	data := []byte(title + "\n" + body)
	for _, m := range marks {
		data = append(binary.AppendVarint(data, int64(m.label)), byte(m.giver))
	}
	e.digest = crc32.ChecksumIEEE(data)
	if i, ok := u.positions[e.number]; ok {
		old := u.old.examples[i]
		if old.place == e.place && old.digest == e.digest && !u.outdated[e.number] {
			return
		}
		u.outdated[e.number] = true
	}
	if !slices.ContainsFunc(marks, func(m mark) bool { return m.giver != byBot }) {
		return
	}
	for _, f := range featuresOf(title, body, author) {
		u.freshTerms.Add(f.term, postings.NewPosting(len(u.fresh), uint8(f.emphasis)))
	}
	u.fresh = append(u.fresh, entry{e, marks, true, len(u.fresh)})
}

func (u *update) finish(ctx context.Context) (*Model, error) {
	old, next := u.old, u.next
	next.fates = replaced(old.fates, u.touched, u.fates)
	next.work = replaced(old.work, u.touched, u.work)
	next.referrals = replaced(old.referrals, u.touched, u.referrals)
	next.replies = old.replies.with(u.touched, u.replies)
	if len(u.fresh)+len(u.outdated) == 0 {
		next.examples, next.terms, next.marks = old.examples, old.terms, old.marks
		next.corrections, next.trials, next.weights, next.patched = old.corrections, old.trials, old.weights, old.patched
		p := newPredictor(next)
		p.countUpTo(present)
		next.total = p.tally
		return next, nil
	}

	entries := u.arrange()
	from := u.relearnFrom(entries)
	features := next.featuresByExample(func(i int) bool { return i >= from || entries[i].isFresh })
	p := newPredictor(next)
	for i, e := range entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i >= from || e.isFresh {
			p.learn(i, features[i])
			features[i] = nil
		} else {
			next.corrections.Append(old.corrections.At(e.from))
			next.trials.Append(old.trials.At(e.from))
			next.weights = append(next.weights, old.weights[e.from])
		}
	}
	p.countUpTo(present)
	next.total = p.tally
	return next, nil
}

// arrange puts the old and the fresh examples into the next model, in order.
func (u *update) arrange() []entry {
	old, next := u.old, u.next
	entries := slices.Clone(u.fresh)
	for i, e := range old.examples {
		if !u.outdated[e.number] {
			entries = append(entries, entry{e, old.marks.At(i), false, i})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.compare(b.place) })

	freshTerms := u.freshTerms.Index()
	fresh := postings.Source{Index: &freshTerms, Moved: make([]int, len(u.fresh))}
	kept := postings.Source{Index: &old.terms, Moved: slices.Repeat([]int{-1}, len(old.examples))}
	for i, e := range entries {
		next.examples = append(next.examples, e.example)
		next.marks.Append(e.marks)
		if e.isFresh {
			fresh.Moved[e.from] = i
		} else {
			kept.Moved[e.from] = i
		}
	}
	next.terms = postings.Merge(kept, fresh)
	return entries
}

// relearnFrom returns the position from which every example is learned again.
func (u *update) relearnFrom(entries []entry) int {
	firstChange := 0
	for firstChange < len(entries) && !entries[firstChange].isFresh && entries[firstChange].from == firstChange {
		firstChange++
	}
	newest := max(0, len(entries)-newestRelearned)
	u.next.patched = u.old.patched
	if firstChange >= newest {
		return firstChange
	}
	u.next.patched += max(len(u.fresh), len(u.outdated))
	if float64(u.next.patched) <= maxPatchedShare*float64(len(entries)) {
		return newest
	}
	u.next.patched = 0
	return 0
}

// featuresByExample reads the wanted examples' features back from the index.
func (m *Model) featuresByExample(wanted func(int) bool) [][]feature {
	features := make([][]feature, len(m.examples))
	for term, list := range m.terms.All() {
		for _, p := range list {
			if wanted(p.Doc()) {
				features[p.Doc()] = append(features[p.Doc()], feature{term, emphasis(p.Value())})
			}
		}
	}
	return features
}
