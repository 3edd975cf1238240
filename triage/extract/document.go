package extract

import (
	"cmp"
	"slices"
	"strings"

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
		if text := strings.TrimSpace(strings.Join(texts, "\n")); name != "" || text != "" {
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
	for i := range lines {
		if l := &lines[i]; l.role != heading && (l.stock || l.role == prose && isFiller(*l)) {
			l.text = ""
			if !l.fenced {
				l.role = blank
			}
		}
	}
	for i := range d.passages {
		p := &d.passages[i]
		if end := strings.IndexByte(p.value.text, ']'); end > 0 && end+1 < len(p.value.text) && strings.HasPrefix(p.value.text, example) {
			p.value = p.value.from(end + 1) // an answer after the template's example
		}
		if l := &lines[p.at]; l.stock || p.value.text != "" && isFiller(p.value) {
			if p.value = (line{}); !strings.Contains(l.text, "|") {
				l.role = heading
			}
		}
		p.upTo = d.endOf(i)
	}
	for _, p := range d.passages {
		// An answer may look like a label, as the option "Package manager" does.
		under := lines[p.at+1 : p.upTo]
		if !lines[p.at].opensAnswer || slices.ContainsFunc(under, line.says) {
			continue
		}
		for i, l := range under {
			if l.role == heading && !l.stock {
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
			lines[i] = unquote(l)
			if lines[i].text != "" {
				lines[i].role = pasted
			}
		}
	}
	return lines
}

func unquote(l line) line {
	l.role = prose
	return l.from(len(l.text) - len(strings.TrimLeft(l.text, "> \t")))
}

// findLabels returns the labels of lines, and marks the lines that hold nothing else.
func findLabels(lines []line) (passages []passage) {
	for i := range lines {
		switch l := &lines[i]; {
		case l.opensAnswer:
			name, rank := headingAt(lines[i : i+1])
			passages = append(passages, passage{label: newLabel(cmp.Or(name, l.text), cmp.Or(rank, boldRank), 2, line{}), at: i})
			l.role = heading
		case l.role != prose || checkbox(l.text) != "":
		case isRule(l.text):
			l.text, l.role = "", blank
		case strings.Contains(l.text, " | ") || strings.HasPrefix(l.text, "|"):
			for _, found := range tableLabels(lines[i:]) {
				passages = append(passages, passage{label: found, at: i})
			}
		default:
			if found, ok := labelAt(lines[i:]); ok {
				passages = append(passages, passage{label: found, at: i})
				if found.value.text == "" && (found.rank <= boldRank || found.rank == loneRank && found.Known && len(found.Rest) == 0 && !found.Kind.Pasted()) {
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
	case text == noResponse, checkbox(l.text) == "[ ]" && !l.mayBeTask, strings.HasPrefix(text, "(e.g"):
		return true
	case strings.HasPrefix(text, "<"):
		return withoutTags(text) == "" && !containsAny(text, "<img", "<video", "<http", "=")
	case !strings.ContainsFunc(text, func(r rune) bool { return phrase.InWord(r) || phrase.Unspaced(r) }):
		return !markdown.IsTableRule(text) && !startsWith(l.text, isDigit) // a lone "1." may number the block below it
	}
	const opening = 50
	m, ok := book.Find(placeholder, phrase.Split(snip.Words(text, opening)))
	return ok && m.From == 0
}

// endOf returns the index of the line after a passage's last.
func (d *document) endOf(n int) int {
	p := d.passages[n]
	if p.rank == inlineRank && (p.Kind == Other || p.Kind.Terse() || p.Kind == Environment || strings.Contains(d.lines[p.at].text, "|")) {
		return p.at + 1
	}
	end := len(d.lines)
	for _, next := range d.passages[n+1:] {
		if next.at > p.at && d.ends(p, next) {
			end = next.at
			break
		}
	}
	if p.rank <= boldRank || p.rank == loneRank && (p.Kind == Steps || p.Kind == Environment) {
		return end
	}
	return p.at + 1 + paragraphLength(d.lines[p.at+1:end], p.value.text == "" || strings.HasSuffix(p.value.text, ":"))
}

// ends reports whether a later label ends a passage. A form's headings are the
// truth about its answers, whatever lies between them.
func (d *document) ends(p, next passage) bool {
	switch {
	case d.lines[next.at].opensAnswer:
		return true
	case d.lines[p.at].opensAnswer:
		return !d.wholeForm && next.rank == p.rank
	}
	return p.yieldsTo(next.label)
}

// yieldsTo reports whether a later label ends a passage, and is not part of it.
func (p passage) yieldsTo(next label) bool {
	switch {
	case next.rank <= p.rank && next.rank <= boldRank, next.Kind == p.Kind && next.rank <= p.rank:
		return true
	case p.rank > boldRank && (p.Kind == Other || p.Kind.Pasted() || p.Kind.Terse()):
		return next.Known || next.rank <= p.rank
	case p.rank <= boldRank && next.rank == inlineRank && next.Kind.Terse() && p.Kind != Steps:
		return false
	case p.Kind == Other, p.Kind.Terse() && next.Kind.Terse(), p.Kind == Environment && (next.Kind.Terse() || next.Kind == Other):
		return false
	}
	return next.Known && next.Kind != p.Kind && next.rank < leadInRank && !next.Kind.Pasted() && (next.Kind != Other || next.rank <= loneRank)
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
