package ui

import (
	"slices"

	"github.com/docket/docket/ui/internal/paint"
)

const filterHelp = `Filters: words, 123, label:"needs info", author:, assignee:, category:, score:<60, no:label, ` +
	`is:draft, is:duplicate, is:secret, is:waiting. A "-" before any of them negates it.`

func newHelp(keys *keymap) *pager {
	return &pager{layout: func(t *paint.Theme, width int) []column {
		width -= paint.Margin
		lines := append(keyColumns(t, keys.groups(), width), paint.WrapAll(t.Muted.Render(filterHelp), min(width, 100))...)
		return []column{{title: "Keys", note: t.Muted.Render("nothing is posted until you approve it"), passages: plainPassages(lines)}}
	}}
}

// keyColumns sets the groups in as many columns as fit, each in the shortest so far.
func keyColumns(t *paint.Theme, groups []keyGroup, width int) []string {
	const columnWidth, keyWidth = 38, 10
	columns := make([][]string, min(max(width/columnWidth, 1), len(groups)))
	byLength := func(a, b []string) int { return len(a) - len(b) }
	for _, group := range groups {
		shortest := len(slices.MinFunc(columns, byLength))
		i := slices.IndexFunc(columns, func(c []string) bool { return len(c) == shortest })
		columns[i] = append(columns[i], t.Strong.Render(group.name))
		for _, k := range group.keys {
			columns[i] = append(columns[i], paint.Fit(t.Accent.Render(k.Help().Key), keyWidth)+k.Help().Desc)
		}
		columns[i] = append(columns[i], "")
	}
	lines := make([]string, len(slices.MaxFunc(columns, byLength)))
	for c, column := range columns {
		for i, line := range column {
			lines[i] = paint.Fit(lines[i], c*columnWidth) + line
		}
	}
	return lines
}
