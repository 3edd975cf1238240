package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

// text is a run of lines from one source, with what is read from them on demand.
type text struct {
	source string
	lines  []line

	sentences cached[[]sentence]
	blocks    cached[[]block]
	versions  cached[[]mention]
}

type cached[T any] struct {
	value T
	done  bool
}

func (c *cached[T]) get(compute func() T) T {
	if !c.done {
		c.value, c.done = compute(), true
	}
	return c.value
}

// part returns a text of some of t's lines.
func (t *text) part(lines []line) *text { return &text{source: t.source, lines: lines} }

func (t *text) pastes() []block { return t.blocks.get(func() []block { return blocksOf(t.lines) }) }

// sentence is a sentence of prose, or an item of a list.
type sentence struct {
	phrase.Sentence
	cues     phrase.Cues
	numbered bool // it starts an item of a numbered list
}

func (t *text) prose() []sentence {
	return t.sentences.get(func() (sentences []sentence) {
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
				sentences = append(sentences, sentence{s, book.Cues(s.Words), n == 0 && number > 0})
			}
		}
		return sentences
	})
}

// wraps reports whether a line's sentence may go on in the next.
func (t *text) wraps(l, next line) bool {
	const wrapWidth = 60
	if bullet, _ := markdown.ListItem(next.text); bullet > 0 || next.role != prose || strings.HasSuffix(l.text, ":") {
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
	bullet, _ := markdown.ListItem(text)
	if rest := strings.TrimSpace(text[bullet:]); bullet > 0 && hasPrefix(rest, "[ ]", "[x]", "[X]") {
		return rest[:len("[ ]")]
	}
	return ""
}
