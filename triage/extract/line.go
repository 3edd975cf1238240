package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/markdown"
)

// role is what a line is for.
type role uint8

const (
	blank   role = iota
	prose        // the writer's own sentences
	pasted       // code or output, fenced or not
	fence        // opens or closes a code block
	quoted       // starts with ">"
	heading      // a label on a line of its own
)

// line is a line of a text, or a part of one.
type line struct {
	text   string // a substring of the source
	start  int    // its offset there
	role   role
	shape  shape
	fenced bool
	stock  bool // the template's own text

	opensAnswer bool // a heading of the form that the text follows
	mayBeTask   bool // an empty check box here is an item of a task list
}

func (l line) end() int { return l.start + len(l.text) }

func (l line) says() bool { return l.text != "" && l.role != fence && l.role != heading }

// from returns the line from an offset in its text, less leading space.
func (l line) from(offset int) line {
	text := strings.TrimLeftFunc(l.text[offset:], unicode.IsSpace)
	l.start, l.text = l.end()-len(text), text
	if text == "" {
		l.role = blank
	}
	return l
}

// stockLines is the lines that a repository's templates put in a body.
type stockLines map[string]bool

func stockOf(pack *specpack.Pack) stockLines {
	stock := stockLines{}
	for _, t := range pack.Templates {
		for _, text := range t.Boilerplate {
			stock[text] = true
		}
	}
	return stock
}

// visibleLines returns the lines of source less its HTML comments.
func visibleLines(source string, stock stockLines) []line {
	lines := make([]line, 0, strings.Count(source, "\n")+1)
	comments := commentFilter{lastCloser: strings.LastIndex(source, "-->")}
	tagged := false // within <pre>, or {code} in an issue imported from Jira
	for raw := range markdown.Lines(source) {
		whole := line{text: raw.Text, start: raw.Offset, role: prose}
		parts := []line{whole}
		switch {
		case comments.open:
			parts = comments.visible(whole)
		case raw.Kind == markdown.Fence:
			parts[0].role = fence
		case raw.Kind == markdown.Code:
			parts[0].role, parts[0].fenced = pasted, true
		case raw.Kind == markdown.Quote && !tagged:
			parts[0].role = quoted
		case containsAny(raw.Text, "{code", "{noformat}", "pre>"):
			parts, tagged = splitAtCodeTags(whole, tagged)
		case tagged:
			parts[0].role, parts[0].fenced = pasted, true
		case strings.Contains(raw.Text, "<!--"):
			parts = comments.visible(whole)
		}
		for _, l := range parts {
			l.text = strings.TrimRightFunc(l.text, unicode.IsSpace)
			if l.text == "" && l.role == prose {
				l.role = blank
			}
			l.stock = l.role != fence && stock[strings.TrimSpace(l.text)]
			lines = append(lines, l)
		}
	}
	markPrompts(lines)
	return lines
}

// commentFilter removes HTML comments, which may start anywhere in a line and span many.
type commentFilter struct {
	open       bool
	lastCloser int
}

func (c *commentFilter) visible(l line) (parts []line) {
	for startsLine := true; l.text != ""; startsLine = false {
		if c.open {
			end := strings.Index(l.text, "-->")
			if end < 0 {
				break
			}
			l, c.open = l.from(end+len("-->")), false
			continue
		}
		before, _, opens := strings.Cut(l.text, "<!--")
		leads := startsLine && strings.TrimSpace(before) == ""
		if !opens || !leads && (c.lastCloser < l.start+len(before) || strings.Count(before, "`")%2 == 1) {
			return append(parts, l) // GitHub shows such a "<!--" as text
		}
		if strings.TrimSpace(before) != "" {
			parts = append(parts, line{text: before, start: l.start, role: prose})
		}
		l, c.open = l.from(len(before)+len("<!")), true
	}
	return parts
}

// splitAtCodeTags makes a fence of each tag that opens or closes code within a line.
func splitAtCodeTags(l line, inside bool) (parts []line, stillInside bool) {
	from := 0
	keep := func(to int) {
		if part := (line{text: l.text[from:to], start: l.start + from, role: prose, fenced: inside}); strings.TrimSpace(part.text) != "" {
			if inside {
				part.role = pasted
			}
			parts = append(parts, part)
		}
	}
	const longestTag = 60
	for i := 0; i < len(l.text); i++ {
		if !hasPrefix(l.text[i:], "{code}", "{code:", "{noformat}", "<pre>", "</pre>") || i > 0 && strings.ContainsRune("`$", rune(l.text[i-1])) {
			continue
		}
		if length := strings.IndexAny(l.text[i:min(i+longestTag, len(l.text))], "}>") + 1; length > 0 {
			keep(i)
			parts = append(parts, line{text: l.text[i : i+length], start: l.start + i, role: fence})
			inside, from = !inside, i+length
			i = from - 1
		}
	}
	keep(len(l.text))
	return parts, inside
}

func firstField(text string) string {
	for field := range strings.FieldsSeq(text) {
		return field
	}
	return ""
}

// item returns the line less its bullet or number.
func (l line) item() line {
	length, _ := markdown.ListItem(l.text)
	return l.from(length)
}

// trimBlank drops the empty lines at either end.
func trimBlank(lines []line) []line {
	for len(lines) > 0 && lines[0].text == "" {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].text == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
