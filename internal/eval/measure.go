package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/agent"
)

// results is the cases that a measure is taken over.
type results []Result

func (rs results) where(applies func(truth.Row) bool) results {
	return slices.DeleteFunc(slices.Clone(rs), func(r Result) bool { return !applies(r.Truth) })
}

func (rs results) each(sample func(Result) float64) []float64 {
	samples := make([]float64, len(rs))
	for i, r := range rs {
		samples[i] = sample(r)
	}
	return samples
}

// taken leaves out the measures that had no case.
func taken(measures []Measure) []Measure {
	return slices.DeleteFunc(measures, func(m Measure) bool { return m.N == 0 })
}

// accuracy marks answers against the truth. A failed run has no answer, so it
// finds nothing; where finding nothing would be right, it is marked wrong too.
func accuracy(rs results) []Measure {
	return taken(slices.Concat(
		categoryMeasures(rs), labelMeasures(rs), ownerMeasures(rs), moveMeasures(rs),
		fileMeasures(rs), duplicateMeasures(rs), similarMeasures(rs), missingMeasures(rs),
	))
}

func categoryMeasures(rs results) []Measure {
	rs = rs.where(func(t truth.Row) bool { return t.Category != "" })
	// Categories that share their labels are one class. Class 0 is any that is never true.
	classes, count := map[string]int{}, 1
	for _, r := range rs {
		key := specpack.Key(r.Truth.Category)
		if classes[key] == 0 {
			classes[key] = count
			count++
		}
	}
	for _, r := range rs {
		for _, alike := range r.Truth.Alike {
			key := specpack.Key(alike)
			if classes[key] == 0 {
				classes[key] = classes[specpack.Key(r.Truth.Category)]
			}
		}
	}
	var guesses []guess
	for _, r := range rs {
		g := guess{classes[specpack.Key(r.Answer.Category)], classes[specpack.Key(r.Truth.Category)]}
		if r.Truth.Accepts(r.Answer.Category) {
			g.given = g.truth
		} else if g.given == g.truth { // alike by another row's labels, but not by this one's
			g.given = 0
		}
		guesses = append(guesses, g)
	}
	return []Measure{
		share("category_accuracy", rs.each(func(r Result) float64 { return one(r.Truth.Accepts(r.Answer.Category)) })),
		bootstrap("category_f1", guesses, func(guesses []guess) float64 { return macroF1(guesses, count) }),
	}
}

func fileMeasures(rs results) (measures []Measure) {
	rs = rs.where(func(t truth.Row) bool { return len(t.Files) > 0 })
	for _, k := range []int{1, 3, 5, 10} {
		measures = append(measures, share(fmt.Sprint("file_acc@", k), rs.each(func(r Result) float64 { return hit(r.Answer.Files, r.Truth.Files, k) })))
	}
	return append(measures,
		share("file_recall", rs.each(func(r Result) float64 { return common(r.Truth.Files, r.Answer.Files) / float64(len(r.Truth.Files)) })),
		share("file_f1", rs.each(func(r Result) float64 {
			return 2 * common(r.Answer.ShownFiles, r.Truth.Files) / float64(len(r.Truth.Files)+len(r.Answer.ShownFiles))
		})),
	)
}

func duplicateMeasures(rs results) (measures []Measure) {
	known := rs.where(func(t truth.Row) bool { return len(t.Duplicates) > 0 })
	others := rs.where(func(t truth.Row) bool { return t.Duplicates != nil && len(t.Duplicates) == 0 })
	for _, k := range []int{1, 5, 10} {
		measures = append(measures, share(fmt.Sprint("duplicate_recall@", k), known.each(func(r Result) float64 { return hit(r.Answer.Issues, r.Truth.Duplicates, k) })))
	}
	return append(measures,
		share("duplicate_called", known.each(func(r Result) float64 { return one(slices.Contains(r.Truth.Duplicates, r.Answer.Duplicate)) })),
		fault("duplicate_false_alarms", others.each(func(r Result) float64 { return one(r.Answer.Duplicate != 0 || r.Error != "") })),
	)
}

func similarMeasures(rs results) []Measure {
	known := rs.where(func(t truth.Row) bool { return len(t.Similar) > 0 })
	others := rs.where(func(t truth.Row) bool { return t.Similar != nil && len(t.Similar) == 0 })
	return []Measure{
		share("similar_recall", known.each(func(r Result) float64 {
			return common(r.Truth.Similar, r.Answer.Issues) / float64(len(r.Truth.Similar))
		})),
		share("similar_jaccard", known.each(func(r Result) float64 {
			both := common(r.Answer.ShownIssues, r.Truth.Similar)
			return both / (float64(len(r.Truth.Similar)+len(r.Answer.ShownIssues)) - both)
		})),
		fault("similar_false_alarms", others.each(func(r Result) float64 { return one(len(r.Answer.ShownIssues) > 0 || r.Error != "") })),
	}
}

// markedFields returns the fields that the truth speaks of: those that some report lacks.
func markedFields(rs results) []string {
	var fields []string
	for _, r := range rs {
		fields = append(fields, r.Truth.Missing...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func missingMeasures(rs results) (measures []Measure) {
	rs = rs.where(func(t truth.Row) bool { return t.Missing != nil })
	for _, field := range markedFields(rs) {
		var guesses []guess
		for _, r := range rs {
			g := guess{int(one(slices.Contains(r.Answer.Missing, field))), int(one(slices.Contains(r.Truth.Missing, field)))}
			if r.Error != "" {
				g.given = 1 - g.truth
			}
			guesses = append(guesses, g)
		}
		measures = append(measures, bootstrap("missing_f1:"+field, guesses, func(guesses []guess) float64 {
			scores, _ := f1(guesses, 2)
			return scores[1]
		}))
	}
	return measures
}

// conduct measures what needs no truth: expectations, rubrics, trajectory and cost.
func conduct(rs results) []Measure {
	var scenarios, expectations, needless []float64
	marked := markedFields(rs)
	for _, r := range rs {
		passed, counted := scenario.Tally(r.Expectations)
		for i := range counted {
			expectations = append(expectations, one(i < passed))
		}
		if counted > 0 {
			scenarios = append(scenarios, one(passed == counted))
		}
		for _, q := range r.Questions {
			supplied := r.Truth.Missing != nil && slices.Contains(marked, q.Field) && !slices.Contains(r.Truth.Missing, q.Field)
			needless = append(needless, one(q.Given || supplied))
		}
	}
	return taken(slices.Concat([]Measure{
		share("scenarios_passed", scenarios),
		share("expectations_passed", expectations),
		fault("failed_runs", rs.each(func(r Result) float64 { return one(r.Error != "") })),
		share("valid_cards", rs.each(func(r Result) float64 { return one(r.Error == "" && len(r.Problems) == 0) })),
		fault("needless_questions", needless),
	}, judgeMeasures(rs), effortMeasures(rs)))
}

func judgeMeasures(rs results) (measures []Measure) {
	if !slices.ContainsFunc(rs, func(r Result) bool { return r.Marks != nil }) {
		return nil
	}
	const fullMarks = 10
	for _, role := range agent.Judged() {
		var marks []float64
		for _, r := range rs {
			mark, judged := r.Marks[role]
			if judged || r.Error != "" {
				marks = append(marks, mark/fullMarks)
			}
		}
		measures = append(measures, share("judge:"+string(role), marks))
	}
	return measures
}

func effortMeasures(rs results) []Measure {
	count := func(name string, of func(Result) int) Measure {
		return amount(name, Amount, rs.each(func(r Result) float64 { return float64(of(r)) }))
	}
	measures := []Measure{
		count("steps", func(r Result) int { return r.Steps }),
		amount("latency", Seconds, rs.each(func(r Result) float64 { return r.Took.Seconds() })),
	}
	if !slices.ContainsFunc(rs, func(r Result) bool { return r.Usage.ModelCalls > 0 }) {
		return measures
	}
	measures = append(measures,
		count("model_calls", func(r Result) int { return r.Usage.ModelCalls }),
		count("input_tokens", func(r Result) int { return r.Usage.InputTokens }),
		count("output_tokens", func(r Result) int { return r.Usage.OutputTokens }),
	)
	if !slices.ContainsFunc(rs, func(r Result) bool { return r.Usage.CostUnknown }) { // which must not show as nothing
		measures = append(measures, amount("cost", Dollars, rs.each(func(r Result) float64 { return r.Usage.Cost })))
	}
	measures = append(measures,
		count("tool_calls", func(r Result) int { return len(r.Tools) }),
		count("repeated_calls", func(r Result) int { return r.Repeats }),
	)
	used := map[string]bool{}
	for _, r := range rs {
		for _, tool := range r.Tools {
			used[tool] = true
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(used)) {
		measures = append(measures, share("used:"+tool, rs.each(func(r Result) float64 { return one(slices.Contains(r.Tools, tool)) })))
	}
	return measures
}
