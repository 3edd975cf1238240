package classify

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

const (
	// learnerVersion must change with the features and the training, so that a
	// stored model is not misread. The cues and the pack are in its key already.
	learnerVersion = 2

	minExamples = 3   // for a group to be learned at all
	maxExamples = 900 // shared evenly among the groups: the newest of each

	unusedOdds = 0.35 // a label that nobody uses makes its category this much less likely
)

// lesson is what the history has to teach about a pack's groups.
type lesson struct {
	groups   []int // those with enough examples; a class is a position here
	examples []history.Example
	key      string // stands for everything that a trained model depends on
}

// lessonFor returns the lesson of the other issues. It is the same for all but its own
// examples, and finding it takes a pass over the history, so that one is kept.
func (r *rules) lessonFor(issue thread.Issue, ix *history.Index, replay bool) lesson {
	if !replay {
		key := fmt.Sprint(r.pack.Hash, " ", ix.Generation())
		l := history.Learned(ix, "category lesson", key, false, func() lesson { return r.findLesson(thread.Issue{}, ix, false) })
		if !slices.ContainsFunc(l.examples, func(e history.Example) bool { return e.Number == issue.Number }) {
			return l
		}
	}
	return r.findLesson(issue, ix, replay)
}

func (r *rules) findLesson(issue thread.Issue, ix *history.Index, replay bool) lesson {
	labels := slices.Collect(maps.Keys(r.pack.Synonyms))
	for _, group := range r.groups {
		labels = append(labels, r.pack.Categories[group[0]].Route.Labels...)
	}
	examples := ix.Examples(issue, replay, labels, r.groupOfLabels)
	if replay {
		examples = settle(examples)
	}
	l := choose(examples, len(r.groups))
	data := []byte(cueList)
	for _, e := range l.examples {
		data = binary.BigEndian.AppendUint64(data, uint64(e.Class)<<32|uint64(e.Digest))
	}
	l.key = fmt.Sprintf("docket categories %d %s %x", learnerVersion, r.pack.Hash, sha256.Sum256(data))
	return l
}

// learn corrects the chances of the groups from the repository's labelled issues,
// and returns how many it had. The model only shares out what the rules gave to the
// groups that it knows, so it cannot hide a category that it has never seen.
func (r *rules) learn(g *reading, chances []float64, issue thread.Issue, ix *history.Index, replay bool) int {
	l := r.lessonFor(issue, ix, replay)
	if len(l.groups) < 2 {
		return 0
	}
	model := history.Learned(ix, "categories", l.key, !replay, func() regression {
		samples := make([]sample, len(l.examples))
		for i, e := range l.examples {
			example := r.read(ix.Text(e))
			samples[i] = sample{example.text.features(), l.prior(r, &example), slices.Index(l.groups, e.Class)}
		}
		return train(samples, len(l.groups))
	})

	share := 0.0
	for _, group := range l.groups {
		share += chances[group]
	}
	total := share + unusedOdds*(1-share)
	for group := range chances {
		chances[group] *= unusedOdds / total
	}
	for class, chance := range model.chances(model.vector(g.text.features()), l.prior(r, g)) {
		chances[l.groups[class]] = chance * share / total
	}
	return len(l.examples)
}

// settle leaves out the newest few examples, at most an eighth, so that replaying
// many issues in a row does not train a model for each.
func settle(examples []history.Example) []history.Example {
	stride := 1 << min(8, max(0, bits.Len(uint(len(examples)))-4))
	return examples[len(examples)%stride:]
}

func choose(examples []history.Example, groups int) (l lesson) {
	counts := make([]int, groups)
	for _, e := range examples {
		counts[e.Class]++
	}
	for group, count := range counts {
		if count >= minExamples {
			l.groups = append(l.groups, group)
		}
	}
	taken := make([]int, groups)
	for _, e := range examples {
		if counts[e.Class] >= minExamples && taken[e.Class] < maxExamples/len(l.groups) {
			taken[e.Class]++
			l.examples = append(l.examples, e)
		}
	}
	return l
}

// prior is the rules' score for each class, halved for their overconfidence.
func (l lesson) prior(r *rules, g *reading) (scores []float64) {
	for _, group := range l.groups {
		scores = append(scores, g.scores[g.best(r.groups[group])]/2)
	}
	return scores
}

// groupOfLabels is the one group that an issue's labels put it in, or -1.
func (r *rules) groupOfLabels(labels []string) int {
	labels = r.pack.Implied(labels)
	categories, sole := byLabels(labels, r.pack)
	if !sole { // a shared label stands for the routes that ask for no more
		categories = slices.DeleteFunc(categories, func(c int) bool {
			return slices.ContainsFunc(r.pack.Categories[c].Route.Labels, func(label string) bool { return !thread.Has(labels, label) })
		})
	}
	if len(categories) == 0 {
		return -1
	}
	return slices.IndexFunc(r.groups, func(group []int) bool { return subset(categories, group) })
}

func subset[T comparable](some, all []T) bool {
	return !slices.ContainsFunc(some, func(item T) bool { return !slices.Contains(all, item) })
}
