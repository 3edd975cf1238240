package eval

import (
	"math"
	"slices"
	"testing"

	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/evidence/learn"
)

func TestLabelsOwnersAndMoves(t *testing.T) {
	rs := results{
		{
			Truth:  truth.Row{Labels: []string{"net"}, Owners: []string{"ann"}, Move: learn.Ask, Type: "Bug"},
			Answer: Answer{Labels: []string{"net"}, AppliedLabels: []string{"net"}, Owners: []string{"Ann"}, Purpose: card.ToAsk, Type: "Bug"},
		},
		{
			Truth:  truth.Row{Labels: []string{"ui"}, Owners: []string{"ann"}, Move: learn.Accept},
			Answer: Answer{Labels: []string{"net", "ui"}, AppliedLabels: []string{"net"}, Owners: []string{"bo", "ann"}, Purpose: card.ToAsk},
		},
		{
			Truth:  truth.Row{Labels: []string{"net"}, Move: learn.Duplicate, Duplicates: []int{4}},
			Answer: Answer{Labels: []string{"a", "b", "c", "net"}, Purpose: card.ToDuplicate, Issues: []int{5, 4}},
		},
		{Truth: truth.Row{Move: learn.Ask}, Answer: Answer{AppliedLabels: []string{"net"}}}, // nobody gave it a topic
	}
	ours, baseline := Arm{Measures: accuracy(rs)}, Arm{Measures: accuracy(constant(rs))}
	for name, want := range map[string][2]float64{
		"label_top3": {2. / 3, 1}, "label_applied": {1. / 3, 2. / 3}, "label_precision": {.5, 2. / 3}, "type_accuracy": {1, 1},
		"owner_top1": {.5, 1}, "owner_top3": {1, 1},
		"commented": {.75, 1}, "comment_agrees": {1. / 3, .5}, "needless_ask": {1, 1},
	} {
		got, _ := ours.Measure(name)
		base, _ := baseline.Measure(name)
		if math.Abs(got.Value-want[0])+math.Abs(base.Value-want[1]) > 1e-9 {
			t.Errorf("%s is %.2f beside %.2f, want %.2f", name, got.Value, base.Value, want)
		}
	}
	if got, want := byLabel(rs), []LabelResult{{"net", 2, 1, 2, 1}, {"ui", 1, 1, 0, 0}}; !slices.Equal(got, want) {
		t.Errorf("by label: got %v, want %v", got, want)
	}
}

func TestDraftsAreCountedByPurpose(t *testing.T) {
	got := countDrafts([]draft.Review{
		{Purpose: card.ToAsk, Verdict: draft.Edited}, {Verdict: draft.Unedited}, {Purpose: card.ToAsk, Verdict: draft.Dropped},
	})
	if want := []DraftCount{{"", 1, 0, 0}, {card.ToAsk, 0, 1, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
