package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// leadingFact is a version or a system, and the comma or dash that parts it from the next answer.
var leadingFact = lazy.Regexp(`^((?:[^\s\x60,]+ ){0,4}?(?:v?\d+\.\d[\w.-]*|win\d+))(?:[,;]| -| —| and) `)

// splitRunOn makes a line of each answer in "1) this 2) that" and in "2.4.1, just export".
func splitRunOn(lines []line) (out []line) {
	for _, l := range lines {
		for m := leadingFact().FindStringSubmatch(l.text); m != nil && l.role == prose; m = leadingFact().FindStringSubmatch(l.text) {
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
		case len(starts) > 0 && strings.HasPrefix(l.text, "  "):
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
		first.shape = shapeOf(first.text)
		if first.shape != plain {
			first.role = pasted
		}
		c.answers[c.asked[numbers[k]-1]] = c.part(trimBlank(slices.Concat([]line{first}, c.lines[from+1:to])))
	}
}

// listsSteps reports whether the numbered lines are one answer, the steps, and not one a question.
func (c *reply) listsSteps(starts []int, first *want) bool {
	instruction := func(i int) bool { return book.Says(snip.Words(c.lines[i].item().text, shapeWindow)).Has(instructs) }
	stepsComeFirst := first != nil && first.Kind == field.Steps
	return instruction(starts[0]) && (!stepsComeFirst || slices.ContainsFunc(starts[1:], instruction))
}

// unquoteAnswers finds docket's questions among a reply's quoted lines, by index. What
// the writer typed inside the quotation becomes lines of their own.
func unquoteAnswers(lines []line, prompt string, asked []*want) (out []line, questions map[int]*want) {
	questions = map[int]*want{}
	promptKey, afterQuestion := specpack.Key(prompt), false
	for _, l := range lines {
		if l.role != quoted {
			out, afterQuestion = append(out, l), false
			continue
		}
		inner := unquote(l, prose)
		w, end := questionIn(inner.text, asked)
		if w != nil {
			questions[len(out)], afterQuestion, l.text = w, true, l.text[:inner.start+end-l.start]
			out, inner = append(out, l), inner.from(end)
		}
		inner = withoutPrompt(inner, promptKey)
		if afterQuestion && inner.text != "" {
			out = append(out, inner)
		} else if w == nil {
			out = append(out, l)
		}
	}
	return out, questions
}

// readQuoted takes what follows each quoted question, up to the next quotation, for its answer.
func (c *reply) readQuoted(questions map[int]*want) {
	var open []*want // the questions quoted since the last answer
	for i := 0; i < len(c.lines); i++ {
		from := i
		for i < len(c.lines) && c.lines[i].role != quoted {
			i++
		}
		given := trimBlank(c.lines[from:i])
		// What follows a quotation of several questions is a reply like any other.
		if len(given) > 0 && len(open) == 1 {
			c.answers[open[0]] = c.part(given)
		}
		if len(given) > 0 {
			open = nil
		}
		if questions[i] != nil {
			open = append(open, questions[i])
		}
	}
}

// withoutPrompt takes docket's words off a quoted line. The prompt is as specpack.Key has it.
func withoutPrompt(l line, prompt string) line {
	const shortestSentence = 12 // letters
	if len(l.text) > maxValue || snip.HasPrefix(l.text, "<", "```") {
		return line{}
	}
	// Drop the longest run of whole sentences that docket wrote.
	for end := len(l.text); end > 0 && prompt != ""; end = strings.LastIndexAny(l.text[:end-1], ".?:)") + 1 {
		key := specpack.Key(l.text[:end])
		if (len(key) > shortestSentence || end == len(l.text)) && strings.Contains(prompt, key) {
			return l.from(end)
		}
	}
	// Mail programs add lines of their own, so even a known prompt does not settle it.
	if book.Says(l.text).Has(addresses | signsOff) {
		return line{}
	}
	return l
}

// questionIn returns the field that a quoted line asks about, and where the question ends.
func questionIn(text string, asked []*want) (w *want, end int) {
	text = text[:min(len(text), maxValue)]
	bullet, number := markdown.ListItem(text)
	end = strings.LastIndexByte(text, '?') + 1
	if end == 0 {
		if number == 0 || book.Says(text[bullet:]).Has(instructs) && !strings.Contains(text, " you") {
			return nil, 0
		}
		end = len(text)
	}
	// Quoting a part of a list numbers it afresh, so the wording comes first.
	key, kinds := specpack.Key(text[:end]), field.Mentioned(text[:end])
	for _, fits := range []func(*want) bool{
		func(w *want) bool { return strings.Contains(key, cmp.Or(specpack.Key(w.Question), w.names[0])) },
		func(w *want) bool { return slices.Contains(kinds, w.Kind) },
	} {
		fitting := slices.DeleteFunc(slices.Clone(asked), func(w *want) bool { return w == nil || !fits(w) })
		if len(fitting) == 1 {
			return fitting[0], end
		}
	}
	if number > 0 && number <= len(asked) || len(asked) == 1 {
		return asked[min(max(number, 1), len(asked))-1], end
	}
	return nil, 0
}
