package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/learn"
)

// constant answers every case alike, without reading it: with whatever is most
// often true, every field missing, and no similar issue. It chooses from the
// truth itself, so it is hard to beat by luck.
func constant(rs results) results {
	files := commonest(rs, card.MaxRanked, func(t truth.Row) []string { return t.Files })
	labels := commonest(rs, firstOffered, func(t truth.Row) []string { return t.Labels })
	answer := Answer{
		Category: commonestOne(rs, func(t truth.Row) string { return t.Category }),
		Type:     commonestOne(rs, func(t truth.Row) string { return t.Type }),
		Purpose:  card.Purpose(commonestOne(rs, commentPurpose)),
		Owners:   commonest(rs, firstOffered, func(t truth.Row) []string { return t.Owners }),
		Missing:  markedFields(rs),
		Files:    files, ShownFiles: first(files, 1),
		Labels: labels, AppliedLabels: first(labels, 1),
	}
	answered := make(results, len(rs))
	for i, r := range rs {
		answered[i] = Result{Case: r.Case, Truth: r.Truth, Answer: answer}
	}
	return answered
}

// commentPurpose is the purpose of a comment that would have agreed with the maintainers, if any would.
func commentPurpose(t truth.Row) string {
	if t.Move == learn.Accept {
		return ""
	}
	return string(t.Move.Purpose())
}

func commonest(rs results, limit int, of func(truth.Row) []string) []string {
	counts := map[string]int{}
	for _, r := range rs {
		for _, name := range of(r.Truth) {
			counts[name]++
		}
	}
	delete(counts, "")
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return first(names, limit)
}

func commonestOne(rs results, of func(truth.Row) string) string {
	return cmp.Or(commonest(rs, 1, func(t truth.Row) []string { return []string{of(t)} })...)
}
