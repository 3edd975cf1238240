package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/triage/card"
)

// section is a list of cases, with some lines about each.
type section struct {
	title   string
	entries []entry
}

type entry struct {
	name  string
	lines []string
}

func (s *section) add(r eval.Result, lines []string) {
	name := r.Case
	if r.Title != "" && r.Title != r.Case {
		name += ": " + r.Title
	}
	if len(lines) > 0 {
		s.entries = append(s.entries, entry{name, lines})
	}
}

func (s section) cut(limit int) section {
	more := len(s.entries) - limit
	if limit > 0 && more > 0 {
		s.entries = append(s.entries[:limit], entry{name: fmt.Sprintf("and %d more: `docket eval report --limit 0` lists all", more)})
	}
	return s
}

var marks = map[scenario.Status]string{scenario.Passed: "✓", scenario.Failed: "✗", scenario.Unknown: "?", scenario.Skipped: "·"}

// scenarios lists the result of every expectation.
func scenarios(run eval.Summary) section {
	passed, counted := scenario.Tally(run.Main().Outcomes())
	s := section{title: fmt.Sprintf("Grade %s: %d of %s passed", run.Grade, passed, card.Count(counted, "expectation"))}
	for _, r := range run.Main().Results {
		var lines []string
		for _, o := range r.Expectations {
			line := fmt.Sprintf("%s %s: %s", marks[o.Status], o.Name, o.Want)
			if o.Status != scenario.Passed {
				line += fmt.Sprintf(" — %s: %s", o.Status, o.Detail)
			}
			lines = append(lines, line)
		}
		s.add(r, lines)
	}
	return s
}

// problems lists the runs that failed, and the cards that fell short of a rubric.
func problems(arm eval.Arm) section {
	s := section{title: "Problems in " + arm.Name}
	for _, r := range arm.Results {
		var lines []string
		if r.Error != "" {
			lines = append(lines, "the run failed: "+r.Error)
		}
		lines = append(lines, r.Remarks...)
		for _, p := range r.Problems {
			lines = append(lines, fmt.Sprintf("%s check of %s: %s", p.Check, p.Role, p.Problem))
		}
		for _, q := range r.Questions {
			if q.Given {
				lines = append(lines, "asks for "+q.Field+", which has an answer under its heading")
			}
		}
		s.add(r, lines)
	}
	return s
}

// differences lists the cases that the arms all ran and answered differently.
func differences(arms []eval.Arm) section {
	s := section{title: "Where they differ"}
	byCase := map[string][]eval.Result{}
	for _, arm := range arms {
		for _, r := range arm.Results {
			byCase[r.Case] = append(byCase[r.Case], r)
		}
	}
	for _, first := range arms[0].Results {
		results := byCase[first.Case]
		if len(results) < len(arms) {
			continue
		}
		var lines []string
		for _, a := range aspects {
			line, differs := a.name+":", false
			for i, r := range results {
				line += fmt.Sprintf("  [%s] %s", arms[i].Name, a.of(r))
				differs = differs || a.of(r) != a.of(first)
			}
			if differs {
				lines = append(lines, line)
			}
			if a.name == "run" && (differs || first.Error != "") {
				break // a failed run has nothing else to compare
			}
		}
		s.add(first, lines)
	}
	return s
}

// aspects are the parts of an answer that are compared.
var aspects = []struct {
	name string
	of   func(eval.Result) string
}{
	{"run", func(r eval.Result) string {
		if r.Error != "" {
			return "failed"
		}
		return "finished"
	}},
	{"category", func(r eval.Result) string {
		return marked(r.Answer.Category, r.Truth.Category != "", r.Truth.Accepts(r.Answer.Category))
	}},
	{"decision", func(r eval.Result) string { return string(r.Answer.Decision) }},
	{"comment", func(r eval.Result) string { return cmp.Or(string(r.Answer.Purpose), "none") }},
	{"missing", func(r eval.Result) string { return fmt.Sprint(r.Answer.Missing) }},
	{"duplicate", func(r eval.Result) string {
		if r.Answer.Duplicate == 0 {
			return marked("none", r.Truth.Duplicates != nil, len(r.Truth.Duplicates) == 0)
		}
		return marked(fmt.Sprint("#", r.Answer.Duplicate), r.Truth.Duplicates != nil, slices.Contains(r.Truth.Duplicates, r.Answer.Duplicate))
	}},
	{"similar issue", func(r eval.Result) string {
		return place(r.Answer.Issues, slices.Concat(r.Truth.Duplicates, r.Truth.Similar))
	}},
	{"first file", func(r eval.Result) string {
		first := cmp.Or(r.Answer.Files...)
		return marked(cmp.Or(first, "none"), len(r.Truth.Files) > 0, slices.Contains(r.Truth.Files, first))
	}},
	{"fixed file", func(r eval.Result) string { return place(r.Answer.Files, r.Truth.Files) }},
	{"expectations", func(r eval.Result) string {
		passed, counted := scenario.Tally(r.Expectations)
		return fmt.Sprint(counted-passed, " not passed")
	}},
}

func marked(answer string, known, right bool) string {
	switch {
	case !known:
		return answer
	case right:
		return answer + " ✓"
	}
	return answer + " ✗"
}

// place says where a ranking has the first of what is wanted.
func place[T comparable](ranking, wanted []T) string {
	i := slices.IndexFunc(ranking, func(item T) bool { return slices.Contains(wanted, item) })
	if i >= 0 {
		return fmt.Sprint("at ", i+1)
	}
	return "not found"
}
