package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

// text is a run of lines from one source, with what is read from them on demand.
type text struct {
	source string
	lines  []line

	sentences []sentence // each is nil until it is first asked for
	blocks    []block
	versions  []mention
}

// part returns a text of some of t's lines.
func (t *text) part(lines []line) *text { return &text{source: t.source, lines: lines} }

func (t *text) pastes() []block {
	if t.blocks == nil {
		t.blocks = blocksOf(t.lines)
	}
	return t.blocks
}

// sentence is a sentence of prose, or an item of a list.
type sentence struct {
	phrase.Sentence
	cues     phrase.Cues
	numbered bool // it starts an item of a numbered list
}

func (t *text) prose() []sentence {
	if t.sentences != nil {
		return t.sentences
	}
	t.sentences = []sentence{}
	for i := 0; i < len(t.lines); i++ {
		first := t.lines[i]
		if first.role != prose || checkbox(first.text) != "" {
			continue
		}
		for i+1 < len(t.lines) && t.wraps(t.lines[i], t.lines[i+1]) {
			i++
		}
		bullet, number := markdown.ListItem(first.text)
		for n, s := range phrase.Sentences(t.source, first.start+bullet, t.lines[i].end()) {
			t.sentences = append(t.sentences, sentence{s, book.Cues(s.Words), n == 0 && number > 0})
		}
	}
	return t.sentences
}

// wraps reports whether a line's sentence may go on in the next.
func (t *text) wraps(l, next line) bool {
	const wrapWidth = 60
	bullet, _ := markdown.ListItem(next.text)
	if bullet > 0 || next.role != prose || strings.HasSuffix(l.text, ":") {
		return false
	}
	return strings.TrimSpace(t.source[l.end():next.start]) == "" &&
		(startsWith(strings.TrimSpace(next.text), unicode.IsLower) && !strings.Contains(firstField(next.text), ":") ||
			len(l.text) >= wrapWidth && unicode.IsLower(rune(l.text[len(l.text)-1])))
}

// statements returns the sentences and the short pasted lines, where tools print versions and systems.
func (t *text) statements(yield func(s sentence, isPasted bool) bool) {
	const longestFact = 120
	for _, s := range t.prose() {
		if !yield(s, false) {
			return
		}
	}
	for _, b := range t.pastes() {
		if languages.Has(b.language) && b.count[source] > 0 || configLanguages.Has(b.language) && b.language != "json" {
			continue
		}
		for i, l := range b.lines {
			if len(l.text) > longestFact || l.shape != plain && (l.shape != logged || !strings.Contains(l.text, " version")) {
				continue
			}
			start := l.start
			if i > 0 && len(b.lines[i-1].text) <= longestFact && namesNextVersion(b.lines[i-1], l) {
				start = b.lines[i-1].start
			}
			if !yield(sentence{Sentence: phrase.Span(t.source, start, l.end())}, true) {
				return
			}
		}
	}
}

// namesNextVersion reports whether a line says what the version below it is of,
// as `$ widget --version` does, or `"widget": {` in JSON.
func namesNextVersion(l, next line) bool {
	return l.shape == command && strings.HasSuffix(l.text, "version") ||
		strings.HasSuffix(l.text, `": {`) && strings.HasPrefix(next.from(0).text, `"version"`)
}

// checkbox returns the "[x]" or "[ ]" that starts a list item, if any.
func checkbox(text string) string {
	item := line{text: text}.item()
	if item.start > 0 && snip.HasPrefix(item.text, "[ ]", "[x]", "[X]") {
		return item.text[:len("[ ]")]
	}
	return ""
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
func isLower(r rune) bool { return 'a' <= r && r <= 'z' }

func isNonLatin(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }

func startsWith(text string, is func(rune) bool) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return is(r)
}

// wordAt is the text of words[i], or "" beyond either end.
func wordAt(words []phrase.Word, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].Text
}
