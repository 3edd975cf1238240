package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/tableprinter"

	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/triage/compose"
)

// table is rows of cells under a header, which is its first row.
type table [][]string

// text aligns the table for a terminal.
func (t table) text() string {
	var aligned, trimmed strings.Builder
	printer := tableprinter.New(&aligned, true, math.MaxInt32) // a figure is never cut short
	for _, row := range t {
		for _, cell := range row {
			printer.AddField(termsafe.Line(cell))
		}
		printer.EndRow()
	}
	_ = printer.Render() // a builder never fails
	for line := range strings.Lines(aligned.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

func (t table) markdown() string {
	var b strings.Builder
	for i, row := range t {
		for _, cell := range row {
			b.WriteString(strings.TrimRight("| "+strings.ReplaceAll(compose.Text(cell), "|", `\|`), " ") + " ")
		}
		b.WriteString("|\n")
		if i == 0 {
			fmt.Fprintf(&b, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}
	return b.String()
}

// figures is the table of measures, with each worded by cell.
func (r Report) figures(corner string, cell func(eval.Measure) string) table {
	t := table{{corner, "n"}}
	for _, column := range r.columns {
		t[0] = append(t[0], column.Name)
	}
	for _, row := range r.rows() {
		cells := []string{row.name, row.count()}
		for _, m := range row.measures {
			if m.N == 0 {
				cells = append(cells, "")
			} else {
				cells = append(cells, cell(m))
			}
		}
		t = append(t, cells)
	}
	return t
}

// labelTable has each label that a draft added, and then the commonest others up to limit rows.
func labelTable(labels []eval.LabelResult, limit int) table {
	t := table{{"Label", "Issues", "In first 3", "In drafts", "Right"}}
	for i, l := range labels {
		if l.Applied == 0 && limit > 0 && i >= limit {
			break
		}
		offered, right := "", ""
		if l.Issues > 0 {
			offered = percent(float64(l.Offered) / float64(l.Issues))
		}
		if l.Applied > 0 {
			right = inBrackets(l.Precision())
		}
		t = append(t, []string{l.Name, strconv.Itoa(l.Issues), offered, strconv.Itoa(l.Applied), right})
	}
	return t
}

// draftTable says what the user made of docket's drafts, in all and by purpose.
func draftTable(counts []eval.DraftCount) table {
	all := eval.DraftCount{Purpose: "all"}
	for _, c := range counts {
		all.Unedited, all.Edited, all.Dropped = all.Unedited+c.Unedited, all.Edited+c.Edited, all.Dropped+c.Dropped
	}
	t := table{{"Your drafts", "n", "Sent unedited", "Edited", "Dropped"}}
	for _, c := range slices.Concat([]eval.DraftCount{all}, counts) {
		n := c.Unedited + c.Edited + c.Dropped
		of := func(count int) string { return percent(float64(count) / float64(n)) }
		if n > 0 {
			t = append(t, []string{cmp.Or(string(c.Purpose), "labels alone"), strconv.Itoa(n), of(c.Unedited), of(c.Edited), of(c.Dropped)})
		}
	}
	return t
}

func inBrackets(m eval.Measure) string {
	value, interval := figure(m)
	return fmt.Sprintf("%s (%s)", value, interval)
}
