// Package report lays evaluation runs side by side, for a terminal or as Markdown.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/triage/card"
)

// Report is what either form shows.
type Report struct {
	runs     []string // a line about each
	notes    []string
	columns  []eval.Arm // the baselines first
	sections []section
	tables   []table // beside that of the figures
}

// New compares runs. It shows the main arm of each, after the baselines of the
// last. A list of cases is cut after limit, unless that is 0.
func New(runs []eval.Summary, limit int) Report {
	last := runs[len(runs)-1]
	r := Report{columns: slices.Clone(last.Arms[:len(last.Arms)-1])}
	for i, run := range runs {
		main, tag := run.Main(), ""
		if len(runs) > 1 {
			tag = fmt.Sprintf("%c: ", 'A'+i%26)
		}
		main.Name = tag + main.Name
		r.columns, r.runs = append(r.columns, main), append(r.runs, tag+describe(run))
		for _, note := range run.Notes {
			if !slices.Contains(r.notes, note) {
				r.notes = append(r.notes, note)
			}
		}
		if run.Source != last.Source || !slices.EqualFunc(main.Results, last.Main().Results, sameCase) {
			r.notes = append(r.notes, tag+"this run had other cases than the last, so their figures do not compare.")
		}
	}
	// Several runs are compared with each other, and one with its baseline.
	compared := r.columns[1:]
	if len(runs) > 1 {
		compared = r.columns[len(r.columns)-len(runs):]
	}
	r.sections = []section{differences(compared).cut(limit), problems(r.columns[len(r.columns)-1]).cut(limit)}
	if len(runs) == 1 && last.Kind == eval.Scenarios {
		r.sections = slices.Insert(r.sections, 0, scenarios(last))
	}
	r.sections = slices.DeleteFunc(r.sections, func(s section) bool { return len(s.entries) == 0 })
	r.tables = []table{labelTable(last.Main().Labels, limit), draftTable(last.Drafts)}
	r.tables = slices.DeleteFunc(r.tables, func(t table) bool { return len(t) == 1 })
	return r
}

func sameCase(a, b eval.Result) bool { return a.Case == b.Case }

func describe(s eval.Summary) string {
	cases := card.Count(s.Cases, "issue")
	if s.Kind == eval.Scenarios {
		cases = fmt.Sprintf("%s, grade %s", card.Count(s.Cases, "scenario"), s.Grade)
	}
	if s.Pending > 0 {
		cases += fmt.Sprintf(" (%d more not run)", s.Pending)
	}
	line := fmt.Sprintf("%s: %s; run %s, prompts %s", s.Source, cases, s.ID, s.Prompt)
	if s.Model != "" {
		line += fmt.Sprintf(", %s, %s", card.Count(s.Spent.ModelCalls, "model call"), s.Spent.Price())
	}
	return line
}

// row is one measure in each column. A column that lacks it has a count of 0.
type row struct {
	name     string
	measures []eval.Measure
}

func (r Report) rows() (rows []row) {
	for i, column := range slices.Backward(r.columns) { // the last column has the most, and sets the order
		for _, m := range column.Measures {
			at := slices.IndexFunc(rows, func(r row) bool { return r.name == m.Name })
			if at < 0 {
				at, rows = len(rows), append(rows, row{m.Name, make([]eval.Measure, len(r.columns))})
			}
			rows[at].measures[i] = m
		}
	}
	return rows
}

// count is the number of cases behind a row, or their range if the columns differ.
func (r row) count() string {
	var low, high int
	for _, m := range r.measures {
		if m.N > 0 {
			low, high = min(cmp.Or(low, m.N), m.N), max(high, m.N)
		}
	}
	if low != high {
		return fmt.Sprintf("%d–%d", low, high)
	}
	return strconv.Itoa(low)
}

// figure words a measure's value and its interval.
func figure(m eval.Measure) (value, interval string) {
	const margin = "±"
	half := m.High - m.Value
	switch m.Unit {
	case eval.Share:
		return percent(m.Value), fmt.Sprintf("%.0f–%.0f", math.Floor(100*m.Low), math.Ceil(100*m.High))
	case eval.Dollars:
		return fmt.Sprintf("$%.4f", m.Value), fmt.Sprintf("%s%.4f", margin, half)
	case eval.Seconds:
		return duration(m.Value), margin + duration(half)
	default:
		digits := 1
		if m.Value >= 100 {
			digits = 0
		}
		return fmt.Sprintf("%.*f", digits, m.Value), fmt.Sprintf("%s%.*f", margin, digits, half)
	}
}

// percent rounds a share, but never to all or nothing.
func percent(share float64) string {
	switch {
	case share > 0 && share < .01:
		return "<1%"
	case share > .99 && share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func duration(seconds float64) string {
	d := time.Duration(seconds * float64(time.Second))
	if d >= time.Second {
		return fmt.Sprintf("%.1fs", seconds)
	}
	return cmp.Or(d.Round(time.Millisecond), d.Round(10*time.Microsecond)).String()
}
