package extract

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// leadingFact is a version or a system, and the comma or dash that parts it from the next answer.
var leadingFact = regexp.MustCompile(`^((?:[^\s\x60,]+ ){0,4}?(?:v?\d+\.\d[\w.-]*|win\d+))(?:,| -) `)

// splitRunOn makes a line of each answer in "1) this 2) that" and in "2.4.1, just export".
func splitRunOn(lines []line) (out []line) {
	for _, l := range lines {
		for m := leadingFact.FindStringSubmatch(l.text); m != nil && l.role == prose; m = leadingFact.FindStringSubmatch(l.text) {
			out, l = append(out, line{text: m[1], start: l.start, role: prose}), l.from(len(m[0]))
		}
		for _, n := markdown.ListItem(l.text); n > 0 && l.role == prose; n++ {
			next := " " + strconv.Itoa(n+1)
			at := max(strings.Index(l.text, next+". "), strings.Index(l.text, next+") "))
			if at < 0 {
				break
			}
			out, l = append(out, line{text: l.text[:at], start: l.start, role: prose}), l.from(at)
		}
		out = append(out, l)
	}
	return out
}

// readNumbered takes item 1 for the answer to the first question, and so on.
func (c *reply) readNumbered() {
	var starts, numbers []int
	nested := 0 // the last number of a list within an answer
	for i, l := range c.lines {
		_, n := markdown.ListItem(l.text)
		switch {
		case n == 0 || l.fenced || l.role == quoted:
		case len(starts) > 0 && indentOf(l) > indentOf(c.lines[starts[0]])+1:
		case len(starts) > 0 && n <= numbers[len(numbers)-1], nested > 0 && n == nested+1 && c.lines[i-1].role != blank:
			nested = n
		default:
			starts, numbers, nested = append(starts, i), append(numbers, n), 0
		}
	}
	if len(starts) == 0 || numbers[len(numbers)-1] > len(c.asked) || c.listsSteps(starts, c.asked[numbers[0]-1]) {
		return
	}
	for k, from := range starts {
		to := len(c.lines)
		if k+1 < len(starts) {
			to = starts[k+1]
		}
		first := c.lines[from].item()
		if first.shape = shapeOf(first.text); first.shape != plain {
			first.role = pasted
		}
		if w := c.asked[numbers[k]-1]; w != nil {
			c.answers[w] = c.part(trimBlank(slices.Concat([]line{first}, c.lines[from+1:to])))
		}
	}
}

func indentOf(l line) int { return l.from(0).start - l.start }

// listsSteps reports whether the numbered lines are one answer, the steps, and not one a question.
func (c *reply) listsSteps(starts []int, first *want) bool {
	instruction := func(i int) bool {
		return book.Says(snip.Words(c.lines[i].item().text, shapeWindow)).Has(instructs)
	}
	if first == nil || first.Kind != Steps && first.Kind != Command {
		return instruction(starts[0])
	}
	return instruction(starts[0]) && slices.ContainsFunc(starts[1:], instruction)
}
