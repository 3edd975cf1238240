package main

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// balance weighs choices so that a project counts for the square root of its size.
func balance(choices []choice) {
	sizes, total := map[string]float64{}, 0.0
	for _, c := range choices {
		sizes[c.project]++
	}
	for _, size := range sizes {
		total += math.Sqrt(size)
	}
	for i, c := range choices {
		choices[i].weight = float64(len(choices)) / total / math.Sqrt(sizes[c.project])
	}
}

// heldOut returns, by project, the weights fitted on all the others.
func heldOut(choices []choice, start []float64) map[string][]float64 {
	weights := map[string][]float64{}
	for _, c := range choices {
		if weights[c.project] == nil {
			others := slices.DeleteFunc(slices.Clone(choices), func(other choice) bool { return other.project == c.project })
			weights[c.project] = fit(others, start)
		}
	}
	return weights
}

// table holds shares, with a row for each project and one for all.
type table struct {
	projects, columns []string
	hits, counts      map[[2]string]int
}

func newTable() *table { return &table{hits: map[[2]string]int{}, counts: map[[2]string]int{}} }

func (t *table) add(project, column string, hit bool) {
	if !slices.Contains(t.projects, project) {
		t.projects = append(t.projects, project)
	}
	if !slices.Contains(t.columns, column) {
		t.columns = append(t.columns, column)
	}
	for _, row := range []string{project, "all"} {
		t.counts[[2]string{row, column}]++
		if hit {
			t.hits[[2]string{row, column}]++
		}
	}
}

func (t *table) print(out io.Writer, title string) {
	fmt.Fprintf(out, "\n%-32s", title)
	for _, column := range t.columns {
		fmt.Fprintf(out, "%16s", column)
	}
	for _, project := range append(t.projects, "all") {
		fmt.Fprintf(out, "\n%-32s", project)
		for _, column := range t.columns {
			cell := [2]string{project, column}
			fmt.Fprintf(out, "%8.3f of %4d", float64(t.hits[cell])/float64(max(1, t.counts[cell])), t.counts[cell])
		}
	}
	fmt.Fprintln(out)
}

// refit prints how often a right candidate comes first, and how often within
// some places: with the weights in use, and with weights fitted without each
// project. It returns the weights fitted on all.
func refit(out io.Writer, title string, choices []choice, inUse []float64, places int) []float64 {
	balance(choices)
	t, without := newTable(), heldOut(choices, inUse)
	for _, c := range choices {
		t.add(c.project, "first", c.within(1, inUse))
		t.add(c.project, fmt.Sprint("top ", places), c.within(places, inUse))
		t.add(c.project, "first, held out", c.within(1, without[c.project]))
		t.add(c.project, "top, held out", c.within(places, without[c.project]))
	}
	t.print(out, title)
	return fit(choices, inUse)
}
