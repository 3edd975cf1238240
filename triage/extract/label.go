package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/markdown"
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
	if l.Kind == Version {
		slack = max(slack, 2)
	}
	if l.Kind == Steps && hasPrefix(name, "Steps to", "To reproduce", "How to reproduce") {
		slack = len(l.Rest)
	}
	if asks := rank <= boldRank && (strings.Contains(name, "?") || strings.HasSuffix(name, ".")); len(l.Rest) > slack && !asks {
		l.Kind, l.Known = Other, false
	}
	return l
}

// labelAt reads the label that starts the first of lines, which is prose.
func labelAt(lines []line) (label, bool) {
	l := lines[0].from(0)
	if name, rank := headingAt(lines); rank > 0 && len(name) <= longestLabel {
		if key, offset, ok := cutKey(l.text); ok && offset < len(l.text) && rank < boldRank && startsWithLabel(l.text) {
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
	const longestBare = 40
	if strings.HasSuffix(l.text, ":") || strings.HasSuffix(l.text, "：") {
		if len(l.text) <= longestKey {
			if found := newLabel(l.text, loneRank, 1, line{}); found.Known || strings.Count(l.text, " ") < 4 {
				return found, true
			}
		}
		words := strings.Fields(l.text[max(0, len(l.text)-longestKey):])
		found := newLabel(strings.Join(words[max(0, len(words)-3):], " "), leadInRank, 1, line{})
		next := trimBlank(following[:min(3, len(following))])
		return found, (found.Kind.Pasted() || found.Kind == Expected) && len(next) > 0 && (next[0].role != prose || found.Kind == Error && (hasPrefix(next[0].text, `"`, "`", "_", "*", "“") || soundsLikeError(next[0].text)))
	}
	if end := strings.IndexByte(l.text, '?'); end > 0 && end < longestLabel && hasPrefix(l.text, "What ", "Which ", "How ") {
		found := newLabel(l.text[:end+1], loneRank, 1, l.from(end+1))
		return found, found.Kind != Other && (found.value.text == "" || strings.Contains(l.text[:end], " you"))
	}
	if len(l.text) > longestBare || !startsWith(l.text, unicode.IsLetter) || strings.HasSuffix(l.text, ".") && !strings.Contains(l.text, "eproduce") {
		return label{}, false
	}
	found := newLabel(l.text, loneRank, 0, line{})
	return found, found.Kind != Other && len(found.Rest) == 0 && !strings.HasPrefix(l.text, "I ")
}

// headingAt returns the text and rank of a heading at the start of lines, or rank 0.
func headingAt(lines []line) (name string, rank int) {
	text := strings.TrimSpace(lines[0].text)
	hashes := len(text) - len(strings.TrimLeft(text, "#"))
	switch {
	case hashes > 1 || hashes == 1 && strings.HasPrefix(text, "# "):
		return text[hashes:], min(hashes, 6)
	case strings.Contains(text, "</summary>"), hasPrefix(text, "<h1", "<h2", "<h3", "<h4", "<b>", "<strong>") && strings.HasSuffix(text, ">"):
		return withoutTags(text), boldRank
	case len(lines) > 1 && lines[1].role == prose && isRule(lines[1].text) && len(text) <= longestKey && !strings.HasSuffix(text, "."):
		return text, 2
	}
	return "", 0
}

// isRule reports whether a line is a horizontal rule, or a heading's underline.
func isRule(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) > 1 && strings.Trim(text, "-=_*") == ""
}

func withoutTags(text string) string {
	var b strings.Builder
	for text != "" {
		before, tag, _ := strings.Cut(text, "<")
		b.WriteString(before)
		_, text, _ = strings.Cut(tag, ">")
	}
	return strings.TrimSpace(b.String())
}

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
		if !found || key == "" || separator == ":" && (hasPrefix(after, "/", ":", `\`) || isDigit(rune(key[len(key)-1]))) {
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
		if len(cells) > 2 || !slices.ContainsFunc(found, func(l label) bool { return l.Kind == Other }) {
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
	const mostCells = 12
	rest := row.from(0)
	if strings.HasPrefix(rest.text, "|") {
		rest = rest.from(1)
	}
	for rest.text != "" && len(cells) < mostCells {
		text, _, _ := strings.Cut(rest.text, "|")
		cells = append(cells, line{text: strings.TrimRight(text, " \t"), start: rest.start, role: prose})
		rest = rest.from(min(len(text)+1, len(rest.text)))
	}
	return cells
}
