package extract

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

// noResponse is what GitHub writes for an empty field of an issue form.
const noResponse = "_No response_"

// example starts the sample answers of GitHub's stock templates.
const example = "[e.g"

// document is a title, a body or a reply, with its labelled passages.
type document struct {
	*text
	passages  []passage
	wholeForm bool // it has all the headings of a form, so no other heading ends an answer
}

// passage is a label and the lines that it names.
type passage struct {
	label
	at   int // the index of the label's line
	upTo int // and of the line after its last
}

// Section is a heading and the text under it, up to the next heading.
type Section struct{ Heading, Text string }

// Sections splits a body at its headings, bold ones included, and leaves out
// HTML comments. What precedes the first heading has none.
func Sections(body string) (sections []Section) {
	lines := visibleLines(body, nil)
	add := func(name string, under []line) {
		texts := make([]string, len(under))
		for i, l := range under {
			texts[i] = l.text
		}
		text := strings.TrimSpace(strings.Join(texts, "\n"))
		if name != "" || text != "" {
			sections = append(sections, Section{name, text})
		}
	}
	name, from := "", 0
	for _, p := range findLabels(lines) {
		if p.rank <= boldRank {
			add(name, lines[from:p.at])
			name, from = p.name, p.at+1
			if p.value.text != "" {
				lines[p.at], from = p.value, p.at
			}
		}
	}
	add(name, lines[from:])
	return sections
}

func newDocument(source string, lines []line, wholeForm bool) *document {
	for i, l := range lines {
		if l.role == prose && strings.HasSuffix(l.text, "]") && strings.Contains(l.text, example) {
			lines[i] = l.from(len(l.text))
		}
	}
	markPastes(source, lines)
	d := &document{text: &text{source: source, lines: lines}, passages: findLabels(lines), wholeForm: wholeForm}
	for i, l := range lines {
		if l.role != heading && (l.stock || l.role == prose && isFiller(l)) {
			lines[i].text = ""
			if !l.fenced {
				lines[i].role = blank
			}
		}
	}
	for i := range d.passages {
		p := &d.passages[i]
		if strings.HasPrefix(p.value.text, example) { // an answer may follow the template's example
			p.value = p.value.from(strings.IndexByte(p.value.text, ']') + 1)
		}
		isBlank := lines[p.at].stock || p.value.text != "" && isFiller(p.value)
		if isBlank && !strings.Contains(lines[p.at].text, "|") {
			p.value, lines[p.at].role = line{}, heading
		}
		p.upTo = d.endOf(i)
	}
	for _, p := range d.passages {
		// An answer may look like a label, as the option "Package manager" does.
		under := lines[p.at+1 : p.upTo]
		seemsEmpty := lines[p.at].opensAnswer && !slices.ContainsFunc(under, line.says)
		for i := 0; seemsEmpty && i < len(under); i++ {
			if under[i].role == heading && !under[i].stock {
				under[i].role = prose
			}
		}
	}
	return d
}

// asWritten reads a text that follows no form and answers no comment.
func asWritten(source string) *document {
	return newDocument(source, quotesAsPastes(visibleLines(source, nil)), false)
}

// quotesAsPastes is for a report, where a quotation is something pasted and not an earlier comment.
func quotesAsPastes(lines []line) []line {
	for i, l := range lines {
		if l.role == quoted {
			lines[i] = unquote(l, pasted)
		}
	}
	return lines
}

func unquote(l line, as role) line {
	l.role = as
	return l.from(len(l.text) - len(strings.TrimLeft(l.text, "> \t")))
}

// findLabels returns the labels of lines, and marks the lines that hold nothing else.
func findLabels(lines []line) (passages []passage) {
	for i := range lines {
		l := &lines[i]
		switch {
		case l.opensAnswer:
			name, rank := headingAt(lines[i : i+1])
			passages = append(passages, passage{label: newLabel(cmp.Or(name, l.text), cmp.Or(rank, boldRank), 2, line{}), at: i})
			l.role = heading
		case l.role != prose || checkbox(l.text) != "":
		case strings.Contains(l.text, " | ") || strings.HasPrefix(l.text, "|"):
			for _, found := range tableLabels(lines[i:]) {
				passages = append(passages, passage{label: found, at: i})
			}
		default:
			if found, ok := labelAt(lines[i:]); ok {
				passages = append(passages, passage{label: found, at: i})
				isOnlyAName := found.Known && len(found.Rest) == 0 && !found.Kind.Pasted()
				if found.value.text == "" && (found.rank <= boldRank || isOnlyAName) {
					l.role = heading
				}
			}
		}
	}
	return passages
}

// isFiller reports whether a line of prose is only markup, or what templates commonly leave behind.
func isFiller(l line) bool {
	text := l.item().text
	switch {
	case checkbox(l.text) == "[ ]" && !l.mayBeTask, snip.HasSuffix(text, "...'", "…'"):
		return true
	case strings.HasPrefix(text, "<"):
		return withoutTags(text) == "" && !snip.Contains(text, "<img", "<video", "<http", "=")
	case !strings.ContainsFunc(text, func(r rune) bool { return phrase.InWord(r) || phrase.Unspaced(r) }):
		return !markdown.IsTableRule(text) && !startsWith(l.text, isDigit) // a lone "1." may number the block below it
	}
	const opening = 50
	return book.Says(snip.Words(text, opening)).Has(placeholder)
}

// endOf returns the index of the line after a passage's last.
func (d *document) endOf(n int) int {
	p := d.passages[n]
	if p.rank == inlineRank && (p.Kind == field.Other || p.Kind.Terse() || p.Kind == field.Environment || strings.Contains(d.lines[p.at].text, "|")) {
		return p.at + 1
	}
	end := len(d.lines)
	for _, next := range d.passages[n+1:] {
		if next.at > p.at && d.ends(p, next) {
			end = next.at
			break
		}
	}
	if p.rank <= boldRank || p.rank == loneRank && (p.Kind == field.Steps || p.Kind == field.Environment) {
		return end
	}
	return p.at + 1 + paragraphLength(d.lines[p.at+1:end], p.value.text == "" || strings.HasSuffix(p.value.text, ":"))
}

// ends reports whether a later label ends a passage, and is not part of it.
func (d *document) ends(p, next passage) bool {
	switch {
	case d.lines[p.at].opensAnswer || d.lines[next.at].opensAnswer: // a form's headings bound its answers, whatever lies between
		return d.lines[next.at].opensAnswer || !d.wholeForm && next.rank == p.rank
	case next.rank <= p.rank && (next.rank <= boldRank || next.Kind == p.Kind):
		return true
	case p.rank > boldRank && (p.Kind == field.Other || p.Kind.Pasted() || p.Kind.Terse()):
		return next.Known || next.rank <= p.rank
	case next.Kind.Terse() && (p.Kind.Terse() || p.Kind == field.Environment || p.rank <= boldRank && next.rank == inlineRank):
		return false
	}
	startsAnother := next.Known && next.Kind != p.Kind && !next.Kind.Pasted() && next.rank < leadInRank
	return startsAnother && (next.Kind != field.Other || next.rank <= loneRank && p.Kind != field.Environment)
}

// paragraphLength counts the lines of the paragraph or block that starts
// lines, with any block that it leads into.
func paragraphLength(lines []line, awaited bool) int {
	for i, l := range lines {
		switch {
		case l.role == blank && !awaited:
			return i
		case l.role == fence && i > 0 && lines[i-1].fenced:
			return i + 1
		case l.role != blank:
			awaited = strings.HasSuffix(l.text, ":")
		}
	}
	return len(lines)
}

// content returns what a passage's label names.
func (d *document) content(p passage) *text {
	lines := d.lines[p.at+1 : p.upTo]
	if p.value.text != "" {
		lines = slices.Concat([]line{p.value}, lines)
	}
	return d.part(trimBlank(lines))
}

// readBody reads a report. If it follows a form, each answer is read on its
// own, so that a fence or a comment that one leaves open cannot hide the next.
func readBody(body string, pack *specpack.Pack) *document {
	headings, complete := formHeadings(body, pack.Templates)
	var lines []line
	from := 0
	for i, to := range append(headings, len(body)) {
		answer := visibleLines(body[from:to], pack)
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
	var shaped []int // as GitHub writes a form's headings
	inProse, anywhere := map[string][]int{}, map[string][]int{}
	lastCloser := strings.LastIndex(body, "-->")
	for l := range markdown.Lines(body) {
		switch {
		case !snip.HasPrefix(l.Text, "# ", "##", "**"), l.Kind == markdown.Hidden && l.Offset < lastCloser:
			continue
		case l.Kind != markdown.Code:
			inProse[specpack.Key(l.Text)] = append(inProse[specpack.Key(l.Text)], l.Offset)
		case !strings.HasPrefix(l.Text, "# "): // which is a shell's comment
			anywhere[specpack.Key(l.Text)] = append(anywhere[specpack.Key(l.Text)], l.Offset)
		}
		spaced := l.Offset == 0 || snip.HasSuffix(body[:l.Offset], "\n\n", "\n\r\n")
		if spaced && strings.HasPrefix(l.Text, "### ") && field.Read(l.Text).Known {
			shaped = append(shaped, l.Offset)
		}
	}
	// A heading in a code block counts only if it is nowhere else, since then the fence was left open.
	maps.Copy(anywhere, inProse)
	most := 1
	for _, t := range templates {
		var found []int
		have := 0
		for _, heading := range t.Headings {
			at := anywhere[specpack.Key(heading)]
			found, have = append(found, at...), have+min(1, len(at))
		}
		if have > most && 2*have >= len(t.Headings) {
			offsets, most, complete = found, have, have == len(t.Headings)
		}
	}
	// A form that docket cannot see, or that has changed since, still has its shape.
	if !complete && strings.HasPrefix(body, "### ") {
		offsets = append(offsets, shaped...)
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
