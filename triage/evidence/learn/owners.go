package learn

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Part is what somebody did about an issue.
type Part uint8

// The parts, from the one that says least about who looks after such issues.
const (
	Answered Part = iota
	FixedIt
	Assigned
)

var partWeights = [...]float64{Answered: 1, FixedIt: 2, Assigned: 3}

// Work is one person's part in an issue.
type Work struct {
	Login string
	Part  Part
	At    time.Time
}

// WorkOn lists who gave an issue its first answer, who fixed it and who is assigned to it.
// A reporter who fixes their own issue is passing through, unless they are a maintainer.
func WorkOn(t thread.Thread) (work []Work) {
	i := slices.IndexFunc(t.Comments, func(c thread.Comment) bool { return isReply(c, t.Issue) })
	if i >= 0 {
		work = append(work, Work{t.Comments[i].Author.Login, Answered, t.Comments[i].CreatedAt})
	}
	for _, p := range t.Pulls {
		passing := !p.Author.Maintainer && p.Author.Is(t.Author.Login)
		if p.Merged() && p.Fixes(t.Number) && !p.Author.Bot && !passing {
			work = append(work, Work{p.Author.Login, FixedIt, p.MergedAt})
		}
	}
	for _, login := range t.Assignees {
		// With no event to date it, an assignment is known only to have been made by the end.
		assignment := thread.Event{At: cmp.Or(t.ClosedAt, t.UpdatedAt, t.CreatedAt)}
		for _, e := range t.Events {
			if e.Kind == thread.Assigned && strings.EqualFold(e.Name, login) {
				assignment = e
			}
		}
		if !assignment.Actor.Bot {
			work = append(work, Work{login, Assigned, assignment.At})
		}
	}
	return slices.DeleteFunc(work, func(w Work) bool { return w.Login == thread.Ghost || strings.HasSuffix(w.Login, "[bot]") })
}

// work is Work as a model stores it.
type work struct {
	place
	person int32 // a position in Model.people
	part   Part
}

func (u *update) addWork(t thread.Thread) {
	for _, w := range WorkOn(t) {
		person, known := u.people[strings.ToLower(w.Login)]
		if !known {
			person = int32(len(u.next.people))
			u.people[strings.ToLower(w.Login)] = person
			u.next.people = append(u.next.people, w.Login)
		}
		u.work = append(u.work, work{place{w.At.Unix(), int32(t.Number)}, person, w.Part})
	}
}

const (
	day = 24 * 60 * 60 // seconds
	// Work counts half after workHalfLife, and somebody who has done none for absentAfter has left.
	workHalfLife, absentAfter = 365 * day, 180 * day
	recentWork                = 150
	maxOwners                 = 3
)

// owner is one person's work on the issues that resemble another.
type owner struct {
	score  float64
	issues map[int32]bool
	best   work // that which adds most to the score
	most   float64
}

// Owners returns who has lately been assigned, fixed or answered the issues that are like this one.
func (m *Model) Owners(q Question, similar Neighbours) (found []card.Suggestion) {
	weights := similar.weights()
	known := m.work[:countBefore(m.work, horizon(q.Issue, q.Replay))]
	if len(known) == 0 {
		return nil
	}
	now := known[len(known)-1].at
	owners, last := map[int32]*owner{}, make([]int64, len(m.people))
	total := float64(remoteWeight)
	for _, w := range known {
		last[w.person] = w.at
		if weights.of(w.number) == 0 {
			continue
		}
		o := owners[w.person]
		if o == nil {
			o = &owner{issues: map[int32]bool{}}
			owners[w.person] = o
		}
		score := weights.of(w.number) * partWeights[w.part] * math.Exp2(float64(w.at-now)/workHalfLife)
		if score > o.most {
			o.best, o.most = w, score
		}
		o.score, o.issues[w.number], total = o.score+score, true, total+score
	}

	const minShare, busyShare = 0.02, 0.4
	// Who is at work these days says nearly as much as who knows the subject.
	recent, busy := known[max(0, len(known)-recentWork):], make([]float64, len(m.people))
	for _, w := range recent {
		busy[w.person] += 1 / float64(len(recent))
	}
	for _, person := range slices.Sorted(maps.Keys(owners)) {
		o, login := owners[person], m.people[person]
		share := (1-busyShare)*o.score/total + busyShare*busy[person]
		if o.score/total >= minShare && now-last[person] < absentAfter && !q.Issue.Author.Is(login) {
			found = append(found, card.Suggestion{Name: login, Chance: card.Chance(share), Why: o.why()})
		}
	}
	slices.SortFunc(found, func(a, b card.Suggestion) int {
		return cmp.Or(cmp.Compare(b.Chance, a.Chance), strings.Compare(a.Name, b.Name))
	})
	return found[:min(len(found), maxOwners)]
}

func (o *owner) why() string {
	did := [...]string{Answered: "answered", FixedIt: "fixed", Assigned: "was assigned"}[o.best.part]
	why := fmt.Sprintf("%s #%d", did, o.best.number)
	if len(o.issues) > 1 {
		why += ", and worked on " + card.Count(len(o.issues)-1, "more similar issue")
	}
	return why
}

// remoteWeight is added to the weights of an issue's neighbours, so that remote ones decide nothing.
const remoteWeight = 0.02

// Neighbours gives the likeness of an issue to those nearest it, by number. It is about 1 for a copy.
type Neighbours map[int]float64

// weights gives each issue's weight. It is asked about every issue, so it rules most out without a look-up.
type weights struct {
	likeness Neighbours
	maybe    [1 << 12]bool // by the low bits of a number
}

func (n Neighbours) weights() *weights {
	w := &weights{likeness: n}
	for number := range n {
		w.maybe[number%len(w.maybe)] = true
	}
	return w
}

func (w *weights) of(number int32) float64 {
	if !w.maybe[uint(number)%uint(len(w.maybe))] {
		return 0
	}
	return w.likeness[int(number)] * w.likeness[int(number)]
}
