package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// The ranks of a label, after the six levels of a Markdown heading.
const (
	boldRank   = 7 + iota // **Steps** or <summary>, on a line of its own
	loneRank              // "Steps:", on a line of its own
	inlineRank            // "OS: Linux"
	leadInRank            // "…and I get this error:"
)

const (
	longestLabel = 200 // bytes
	longestKey   = 60
)

// label is a line, or the start of one, that names what follows it.
type label struct {
	name  string
	rank  int
	value line // the rest of its line, if any
	field.Meaning
}

// newLabel reads a name. It has no kind if more than slack of its words are unexplained.
func newLabel(name string, rank, slack int, value line) label {
	name = strings.Trim(name, " \t*_#:：")
	l := label{name: name, rank: rank, value: value, Meaning: field.Read(name)}
	// A version's label says of what, and a template's question goes on at length.
	if l.Kind == field.Version {
		slack = max(slack, 2)
	}
	if l.Kind == field.Steps && snip.HasPrefix(name, "Steps to", "To reproduce", "How to reproduce") {
		slack = len(l.Rest)
	}
	asks := rank <= boldRank && (strings.Contains(name, "?") || strings.HasSuffix(name, "."))
	if len(l.Rest) > slack && !asks {
		l.Kind, l.Known = field.Other, false
	}
	return l
}

// labelAt reads the label that starts the first of lines, which is prose.
func labelAt(lines []line) (label, bool) {
	l := lines[0].from(0)
	name, rank := headingAt(lines)
	if rank > 0 {
		key, offset, ok := cutKey(l.text)
		if ok && startsWithLabel(l.text) {
			return newLabel(key, rank, 0, l.from(offset)), true
		}
		return newLabel(name, rank, 2, line{}), true
	}
	l = l.item()
	if name, offset, ok := cutBold(l.text); ok {
		if offset == len(l.text) {
			return newLabel(name, boldRank, 2, line{}), true
		}
		found := newLabel(name, inlineRank, 1, l.from(offset))
		if found.Known || strings.ContainsAny(l.text[:offset], ":?") {
			return found, true
		}
	}
	if key, offset, ok := cutKey(l.text); ok && offset < len(l.text) {
		return newLabel(key, inlineRank, 0, l.from(offset)), true
	}
	return loneLabel(l, lines[1:])
}

// loneLabel reads a label with no markup: "Steps:", "Expected result", "What did you do?".
func loneLabel(l line, following []line) (label, bool) {
	const longestBare, fewWords = 40, 3
	question := strings.IndexByte(l.text, '?') + 1
	switch {
	case snip.HasSuffix(l.text, ":", "："):
		found := newLabel(l.text[max(0, len(l.text)-longestKey):], loneRank, 1, line{})
		words := strings.Fields(found.name)
		if len(l.text) <= longestKey && (found.Known || len(words) <= fewWords+1) {
			return found, true
		}
		found = newLabel(strings.Join(words[max(0, len(words)-fewWords):], " "), leadInRank, 1, line{})
		next := trimBlank(following[:min(3, len(following))])
		isSetOff := len(next) > 0 && (next[0].role != prose || found.Kind == field.Error && snip.HasPrefix(next[0].text, `"`, "`", "_", "*", "“"))
		return found, isSetOff && (found.Kind.Pasted() || found.Kind == field.Expected)
	case question > 0 && snip.HasPrefix(l.text, "What ", "Which ", "How "):
		found := newLabel(l.text[:question], loneRank, 1, l.from(question))
		return found, found.Kind != field.Other && (found.value.text == "" || strings.Contains(found.name, " you"))
	case len(l.text) > longestBare || !startsWith(l.text, unicode.IsLetter) || strings.HasSuffix(l.text, "."):
		return label{}, false
	}
	found := newLabel(l.text, loneRank, 0, line{})
	return found, found.Kind != field.Other && len(found.Rest) == 0 && !strings.HasPrefix(l.text, "I ")
}

// headingAt returns the text and rank of a heading at the start of lines, or rank 0.
func headingAt(lines []line) (name string, rank int) {
	text := strings.TrimSpace(lines[0].text)
	hashes := len(text) - len(strings.TrimLeft(text, "#"))
	switch {
	case hashes > 1 || hashes == 1 && strings.HasPrefix(text, "# "):
		return text[hashes:], min(hashes, 6)
	case strings.Contains(text, "</summary>"), snip.HasPrefix(text, "<h1", "<h2", "<h3", "<h4", "<b>", "<strong>") && strings.HasSuffix(text, ">"):
		return withoutTags(text), boldRank
	case len(lines) > 1 && len(lines[1].text) > 1 && strings.Trim(lines[1].text, "-=_* ") == "" && len(text) <= longestKey && !strings.HasSuffix(text, "."):
		return text, 2
	}
	return "", 0
}

var htmlTag = lazy.Regexp(`<[^>]*>?`)

func withoutTags(text string) string { return strings.TrimSpace(htmlTag().ReplaceAllString(text, "")) }

// cutBold returns the emphasised words that start a line, and the offset of what follows them.
func cutBold(text string) (name string, offset int, ok bool) {
	rest := strings.TrimLeft(text, "*_")
	marks := text[:len(text)-len(rest)]
	name, after, ok := strings.Cut(rest, marks)
	if marks == "" || !ok || len(name) > longestLabel || text == noResponse {
		return "", 0, false
	}
	after = strings.TrimPrefix(strings.TrimLeft(after, ":： "), "- ")
	return name, len(text) - len(after), true
}

// cutKey returns the key of "key: value" or "key => value", and the offset of the value.
func cutKey(text string) (key string, offset int, ok bool) {
	head := text[:min(len(text), longestKey+len(" => "))]
	for _, separator := range []string{"=>", ":", "：", " = ", " - "} {
		key, after, found := strings.Cut(head, separator)
		if !found || key == "" || separator == ":" && snip.HasPrefix(after, "/", ":", `\`) {
			continue
		}
		return key, len(key) + len(separator), strings.Count(strings.TrimSpace(key), " ") < 6
	}
	return "", 0, false
}

// tableLabels reads the row that starts lines: a key beside its value, or a header above its values.
func tableLabels(lines []line) (found []label) {
	cells := cellsOf(lines[0])
	if len(lines) > 2 && markdown.IsTableRule(lines[1].text) {
		values := cellsOf(lines[2])
		for i, cell := range cells[:min(len(cells), len(values))] {
			found = append(found, newLabel(cell.text, inlineRank, 0, values[i]))
		}
		// "Software | Version" heads rows of keys and values.
		if len(cells) > 2 || !slices.ContainsFunc(found, func(l label) bool { return l.Kind == field.Other }) {
			return found
		}
		return nil
	}
	if len(cells) < 2 || markdown.IsTableRule(lines[0].text) {
		return nil
	}
	return []label{newLabel(cells[0].text, inlineRank, 0, cells[1])}
}

func cellsOf(row line) (cells []line) {
	rest := row.from(0)
	if strings.HasPrefix(rest.text, "|") {
		rest = rest.from(1)
	}
	for rest.text != "" {
		text, _, _ := strings.Cut(rest.text, "|")
		cells = append(cells, line{text: strings.TrimRight(text, " \t"), start: rest.start, role: prose})
		rest = rest.from(min(len(text)+1, len(rest.text)))
	}
	return cells
}
