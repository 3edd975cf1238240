package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
)

// readBody reads a report. If it follows a form, each answer is read on its
// own, so that a fence or a comment that one leaves open cannot hide the next.
func readBody(body string, pack *specpack.Pack) *document {
	headings, complete := formHeadings(body, pack.Templates)
	stock := stockOf(pack)
	var lines []line
	from := 0
	for i, to := range append(headings, len(body)) {
		answer := visibleLines(body[from:to], stock)
		// Under "Platform", boxes are options. Under "Steps" they are the answer.
		told := i > 0 && field.Read(answer[0].text).Kind.Told()
		for n := range answer {
			answer[n].start += from
			answer[n].mayBeTask = told
			answer[n].opensAnswer = i > 0 && n == 0
		}
		lines, from = append(lines, answer...), to
	}
	return newDocument(body, quotesAsPastes(lines), complete)
}

// formHeadings returns the offsets of the headings of the form that a body
// follows, and whether it has all of them.
func formHeadings(body string, templates []specpack.Template) (offsets []int, complete bool) {
	type candidate struct {
		offset    int
		name, key string
		fenced    bool
	}
	var candidates []candidate
	lastCloser := strings.LastIndex(body, "-->")
	for l := range markdown.Lines(body) {
		commentedOut := l.Kind == markdown.Hidden && l.Offset < lastCloser
		if hasPrefix(l.Text, "##", "**") && !commentedOut || strings.HasPrefix(l.Text, "# ") && l.Kind == markdown.Prose {
			candidates = append(candidates, candidate{l.Offset, l.Text, specpack.Key(l.Text), l.Kind == markdown.Code})
		}
	}
	most := 1
	for _, t := range templates {
		var found []int
		have := 0
		for _, heading := range t.Headings {
			key := specpack.Key(heading)
			// A heading in a code block counts only if it is nowhere else, since then the fence was left open.
			unfenced := slices.ContainsFunc(candidates, func(c candidate) bool { return c.key == key && !c.fenced })
			before := len(found)
			for _, c := range candidates {
				if c.key == key && c.fenced != unfenced {
					found = append(found, c.offset)
				}
			}
			have += min(1, len(found)-before)
		}
		if have > most && 2*have >= len(t.Headings) {
			offsets, most, complete = found, have, have == len(t.Headings)
		}
	}
	// A form that docket cannot see, or that has changed since, still has the shape that GitHub gives it.
	if !complete && strings.HasPrefix(body, "### ") {
		for _, c := range candidates {
			spaced := c.offset == 0 || hasSuffix(body[:c.offset], "\n\n", "\n\r\n")
			if spaced && strings.HasPrefix(c.name, "### ") && field.Read(c.name).Known {
				offsets = append(offsets, c.offset)
			}
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets), complete
}

// isInvited reports whether a template offers this very answer for a field: as
// an option of a dropdown, or by saying to write "N/A" if there is none.
func isInvited(value string, f specpack.Field, pack *specpack.Pack) bool {
	isNone := book.Says(value).Has(none)
	if isNone && invitesNone(f.Description) {
		return true
	}
	for _, t := range pack.Templates {
		for _, input := range t.Inputs {
			offered := slices.Contains(input.Options, value) || isNone && invitesNone(input.Label+"\n"+input.Help)
			if offered && slices.Contains(namesOf(f), specpack.Key(input.Label)) {
				return true
			}
		}
	}
	return false
}

func invitesNone(help string) bool {
	return slices.ContainsFunc(asWritten(help).prose(), func(s sentence) bool {
		return s.cues.Has(allowsNone|none) && !s.cues.Has(forbids)
	})
}
