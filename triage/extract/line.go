package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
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

// visibleLines returns the lines of source less its HTML comments.
func visibleLines(source string, pack *specpack.Pack) []line {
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
		case strings.HasPrefix(raw.Text, ">>> ") && (len(lines) == 0 || lines[len(lines)-1].role != quoted): // Python's prompt
			parts[0].role = pasted
		case raw.Kind == markdown.Quote && !tagged:
			parts[0].role = quoted
		case snip.Contains(raw.Text, "{code", "{noformat}", "pre>"):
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
			l.stock = l.role != fence && pack.IsBoilerplate(l.text)
			lines = append(lines, l)
		}
	}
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

// codeTag opens or closes code, unless it is itself in backticks or a variable.
var codeTag = lazy.Regexp("(?:[^`$]|^)(\\{code(?::[^}]*)?\\}|\\{noformat\\}|</?pre>)")

// splitAtCodeTags makes a fence of each tag that opens or closes code within a line.
func splitAtCodeTags(l line, inside bool) (parts []line, stillInside bool) {
	for l.text != "" {
		at := append(codeTag().FindStringSubmatchIndex(l.text), 0, 0, len(l.text), len(l.text))
		part := line{text: l.text[:at[2]], start: l.start, role: prose}
		if inside {
			part.role, part.fenced = pasted, true
		}
		if strings.TrimSpace(part.text) != "" {
			parts = append(parts, part)
		}
		if at[3] > at[2] {
			parts, inside = append(parts, line{text: l.text[at[2]:at[3]], start: l.start + at[2], role: fence}), !inside
		}
		l = l.from(at[3])
	}
	return parts, inside
}

func firstField(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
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

// OwnWords returns text less what its writer did not say: HTML comments, the
// templates' own text, quoted replies, and a mail's signature and history.
func OwnWords(text string, pack *specpack.Pack) string {
	var b strings.Builder
	for _, l := range commentLines(text, pack) {
		if l.role != quoted && !l.stock && l.text != noResponse {
			b.WriteString(l.text)
			b.WriteByte('\n')
		}
	}
	return strings.TrimSpace(b.String())
}

// commentLines returns a comment's visible lines, less its signature and what a
// mail program adds. Quoted lines stay, because people answer between them.
func commentLines(comment string, pack *specpack.Pack) (kept []line) {
	lines := visibleLines(markdown.Newest(comment), pack)
	for len(lines) > 0 {
		n := mailLines(lines)
		if n == 0 {
			kept = append(kept, lines[0])
		}
		lines = lines[max(1, n):]
	}
	return kept
}

// mailLines returns how many lines a signature, or "On 3 May, Ann wrote:", takes at the start of lines.
func mailLines(lines []line) int {
	const longestSignOff, longest = 80, 12 // bytes, and lines
	first := lines[0].text
	n := slices.IndexFunc(lines[:min(longest, len(lines))], func(l line) bool { return l.role != prose && l.role != blank })
	if n < 0 {
		n = min(longest, len(lines))
	}
	rest := trimBlank(lines[min(1, n):n])
	switch {
	case n == 0:
	case snip.HasPrefix(first, "On ", "Am ", "Le ", "El ", "Em ") && strings.ContainsFunc(first, isDigit):
		return 1 + slices.IndexFunc(lines[:min(n, 3)], func(l line) bool {
			return strings.HasSuffix(l.text, ":") && snip.Contains(l.text, "wrote:", "schrieb", "écrit", "escribió", "escreveu")
		})
	case len(first) > longestSignOff || first != "--" && !book.Says(first).Has(signsOff):
	case n < longest && len(rest) > 0 && looksLikeName(rest[0].text):
		return n
	default:
		return 1
	}
	return 0
}

func looksLikeName(text string) bool {
	first, _, _ := strings.Cut(text, ",")
	words := strings.Fields(first)
	return len(words) <= 4 && !strings.ContainsAny(first, "0123456789:") &&
		(len(words) == 1 || !slices.ContainsFunc(words, func(w string) bool { return startsWith(w, unicode.IsLower) }))
}
