package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

// question is one of docket's questions as a reply quotes it, with the lines of its answer.
type question struct {
	want     *want
	from, to int
}

// unquoteAnswers finds docket's questions among a reply's quoted lines. What
// the writer typed inside the quotation becomes lines of their own.
func unquoteAnswers(lines []line, prompt string, asked []*want) (out []line, questions []question) {
	own := quotationFilter(prompt)
	var current *question
	closeAnswer := func() {
		if current != nil && len(trimBlank(out[current.from:])) > 0 {
			current.to = len(out)
			questions = append(questions, *current)
		}
		current = nil
	}
	unanswered := 0 // the questions quoted in a row
	for i, l := range lines {
		if l.role != quoted {
			// What follows a quotation of all the questions is a reply like any other.
			if l.text != "" && unanswered > 1 {
				current = nil
			}
			if l.text != "" {
				unanswered = 0
			}
			out = append(out, l)
			continue
		}
		inner := unquote(l)
		if w, end := questionIn(inner.text, asked); w != nil {
			closeAnswer()
			out = append(out, l)
			current, unanswered = &question{want: w, from: len(out)}, unanswered+1
			inner = inner.from(end)
			out[len(out)-1].text = l.text[:inner.start-l.start]
			if inner = own(inner); inner.text != "" {
				out, unanswered = append(out, inner), 0
			}
			continue
		}
		inQuotation := current != nil && lines[i-1].role == quoted
		switch inner = own(inner); {
		case inQuotation && inner.text != "":
			out, unanswered = append(out, inner), 0
		case current != nil && current.from == len(out):
			out = append(out, l) // the question goes on
			current.from++
		default:
			closeAnswer()
			out = append(out, l)
		}
	}
	closeAnswer()
	return out, questions
}

// quotationFilter returns a function that takes docket's words off a quoted line.
func quotationFilter(prompt string) func(line) line {
	said := specpack.Key(prompt)
	return func(l line) line {
		if len(l.text) > maxValue || hasPrefix(l.text, "<", "```") {
			return line{}
		}
		// Drop the longest run of whole sentences that docket wrote.
		for end := len(l.text); end > 0 && said != ""; end = strings.LastIndexAny(l.text[:end-1], ".?:)") + 1 {
			if key := specpack.Key(l.text[:end]); (len(key) > 12 || end == len(l.text)) && strings.Contains(said, key) {
				return l.from(end)
			}
		}
		// Mail programs add lines of their own, so even a known prompt does not settle it.
		if words := phrase.Split(l.text); book.Cues(words).Has(addresses|signsOff) || said == "" && (hasPrefix(l.text, "(", "`") && len(words) > 2 || strings.HasSuffix(l.text, "?")) {
			return line{}
		}
		return l
	}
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
		func(w *want) bool { return w.Question != "" && strings.Contains(key, specpack.Key(w.Question)) },
		func(w *want) bool { return strings.Contains(key, w.names[0]) },
		func(w *want) bool {
			return w.Kind != Other && slices.Contains(kinds, w.Kind) || w.isVersion() && slices.Contains(kinds, Version)
		},
	} {
		fitting := slices.DeleteFunc(slices.Clone(asked), func(w *want) bool { return w == nil || !fits(w) })
		if len(fitting) == 1 {
			return fitting[0], end
		}
	}
	switch {
	case number > 0 && number <= len(asked):
		return asked[number-1], end
	case number == 0 && len(asked) == 1:
		return asked[0], end
	}
	return nil, 0
}
