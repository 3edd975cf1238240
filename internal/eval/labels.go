package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/thread"
)

// firstOffered is how many of the offered labels, or owners, a person takes in at a glance.
const firstOffered = 3

// withTopics returns the cases that people gave a topic. The absence of one says little.
func (rs results) withTopics() results {
	return rs.where(func(t truth.Row) bool { return len(t.Labels) > 0 })
}

func anyOf(names, wanted []string) float64 {
	found, _ := thread.Split(names, wanted)
	return one(len(found) > 0)
}

func first(names []string, n int) []string { return names[:min(n, len(names))] }

func labelMeasures(rs results) []Measure {
	typed := rs.where(func(t truth.Row) bool { return t.Type != "" })
	rs = rs.withTopics()
	var applied []float64
	for _, r := range rs {
		for _, name := range r.Answer.AppliedLabels {
			applied = append(applied, one(thread.Has(r.Truth.Labels, name)))
		}
	}
	return []Measure{
		share("label_top3", rs.each(func(r Result) float64 { return anyOf(first(r.Answer.Labels, firstOffered), r.Truth.Labels) })),
		share("label_applied", rs.each(func(r Result) float64 { return anyOf(r.Answer.AppliedLabels, r.Truth.Labels) })),
		share("label_precision", applied),
		share("type_accuracy", typed.each(func(r Result) float64 { return anyOf([]string{r.Answer.Type}, []string{r.Truth.Type}) })),
	}
}

func ownerMeasures(rs results) []Measure {
	rs = rs.where(func(t truth.Row) bool { return len(t.Owners) > 0 })
	return []Measure{
		share("owner_top1", rs.each(func(r Result) float64 { return anyOf(first(r.Answer.Owners, 1), r.Truth.Owners) })),
		share("owner_top3", rs.each(func(r Result) float64 { return anyOf(first(r.Answer.Owners, firstOffered), r.Truth.Owners) })),
	}
}

// moveMeasures compares what drafts say with what maintainers first did.
func moveMeasures(rs results) []Measure {
	rs = rs.where(func(t truth.Row) bool { return t.Move != "" })
	commented := slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return r.Answer.Purpose == "" })
	accepted := rs.where(func(t truth.Row) bool { return t.Move == learn.Accept })
	return []Measure{
		share("commented", rs.each(func(r Result) float64 { return one(r.Answer.Purpose != "") })),
		share("comment_agrees", commented.each(func(r Result) float64 { return one(r.agrees()) })),
		fault("needless_ask", accepted.each(func(r Result) float64 { return one(r.Answer.Purpose == card.ToAsk || r.Error != "") })),
	}
}

// agrees reports whether the draft's comment does what the maintainers did. One that
// names a duplicate must name the original, where that is known.
func (r Result) agrees() bool {
	if r.Answer.Purpose == card.ToDuplicate && len(r.Truth.Duplicates) > 0 {
		return hit(r.Answer.Issues, r.Truth.Duplicates, 1) == 1
	}
	return r.Truth.Move.Agrees(r.Answer.Purpose)
}

// LabelResult is how one topic label fared, over the cases that have a topic.
type LabelResult struct {
	Name    string `json:"name"`
	Issues  int    `json:"issues"`  // that people gave it
	Offered int    `json:"offered"` // of those, with it among the first three
	Applied int    `json:"applied"` // drafts that add it
	Right   int    `json:"right"`   // of those
}

// Precision is the share of the drafts with the label that were right.
func (l LabelResult) Precision() Measure {
	return wilson("label_precision", float64(l.Right)/float64(max(1, l.Applied)), l.Applied)
}

// byLabel has first the labels that drafts add most, and then the commonest.
func byLabel(rs results) []LabelResult {
	labels := map[string]LabelResult{}
	for _, r := range rs.withTopics() {
		for _, name := range thread.Union(r.Truth.Labels, r.Answer.AppliedLabels...) {
			l, given := labels[name], thread.Has(r.Truth.Labels, name)
			l.Name = name
			if given {
				l.Issues++
				l.Offered += int(one(thread.Has(first(r.Answer.Labels, firstOffered), name)))
			}
			if thread.Has(r.Answer.AppliedLabels, name) {
				l.Applied++
				l.Right += int(one(given))
			}
			labels[name] = l
		}
	}
	return slices.SortedFunc(maps.Values(labels), func(a, b LabelResult) int {
		return cmp.Or(b.Applied-a.Applied, b.Issues-a.Issues, cmp.Compare(a.Name, b.Name))
	})
}

// DraftCount is what the user made of docket's drafts of one purpose.
type DraftCount struct {
	Purpose  card.Purpose `json:"purpose"` // empty for labels alone
	Unedited int          `json:"unedited"`
	Edited   int          `json:"edited"`
	Dropped  int          `json:"dropped"`
}

func countDrafts(reviews []draft.Review) []DraftCount {
	counts := map[card.Purpose]DraftCount{}
	for _, review := range reviews {
		c := counts[review.Purpose]
		c.Purpose = review.Purpose
		switch review.Verdict {
		case draft.Unedited:
			c.Unedited++
		case draft.Edited:
			c.Edited++
		case draft.Dropped:
			c.Dropped++
		}
		counts[review.Purpose] = c
	}
	return slices.SortedFunc(maps.Values(counts), func(a, b DraftCount) int { return cmp.Compare(a.Purpose, b.Purpose) })
}
