package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// says reports whether a sentence has one of the cues.
func (t *text) says(c phrase.Cues) bool {
	return slices.ContainsFunc(t.prose(), func(s sentence) bool { return s.cues.Has(c) })
}

// saying returns the first sentence with one of the cues.
func (t *text) saying(c phrase.Cues) (card.Field, bool) {
	return t.firstSentence(func(s sentence) bool { return s.cues.Has(c) })
}

// firstSentence returns the first sentence that fits, with the block that it leads into, if any.
func (t *text) firstSentence(fits func(sentence) bool) (card.Field, bool) {
	i := slices.IndexFunc(t.prose(), fits)
	if i < 0 {
		return card.Field{}, false
	}
	if s := t.prose()[i]; t.endWithBlock(s) == s.End {
		return t.span(s.Start, s.End), true
	}
	return t.retell(t.prose()[i : i+1])
}

// endWithBlock returns where a sentence ends, or the block that it leads into.
func (t *text) endWithBlock(s sentence) int {
	next := slices.IndexFunc(t.lines, func(l line) bool { return l.start >= s.End && l.text != "" })
	last := s.Words[len(s.Words)-1]
	if next < 0 || strings.TrimSpace(t.source[s.End:t.lines[next].start]) != "" {
		return s.End
	}
	if unfinished := last.End == s.End && (t.lines[next].role == fence || t.lines[next].role == pasted); last.Text != ":" && !unfinished {
		return s.End
	}
	return t.lines[next+paragraphLength(t.lines[next:], true)-1].end()
}

// retell makes a field of a run of sentences, with the block that the last leads into.
func (t *text) retell(sentences []sentence) (card.Field, bool) {
	if len(sentences) == 0 {
		return card.Field{}, false
	}
	return t.excerpt(t.between(sentences[0].Start, t.endWithBlock(sentences[len(sentences)-1])))
}

// denial finds a short sentence that settles a field by saying that there is none: "It prints no error".
func (t *text) denial(c phrase.Cues) (card.Field, bool) {
	const fewWords = 24
	return t.firstSentence(func(s sentence) bool {
		return s.cues.Has(c) && !s.cues.Has(expects|wishes|worksFine) && len(s.Words) <= fewWords
	})
}

// Denies reports whether a field's value only says that there is none to give,
// as "there is no error message" does. That settles the field, but is not evidence.
func Denies(value string) bool {
	if Verbatim(value) || strings.Contains(value, "\n") {
		return false
	}
	cues := book.Says(value)
	return cues.Has(denies) || cues.Has(erratic) && !cues.Has(instructs)
}

// Complains reports whether a title says that something goes wrong.
func Complains(title string) bool { return book.Says(title).Has(fails | errorText) }

func findExpected(t *text) (card.Field, bool) {
	for _, c := range []phrase.Cues{expects, wishes, contrasts} {
		if found, ok := t.saying(c); ok {
			return found, true
		}
	}
	return card.Field{}, false
}

func findActual(t *text) (card.Field, bool) {
	if found, ok := t.firstSentence(sentence.tellsOfFailure); ok {
		return found, true
	}
	return findError(t)
}

// tellsOfFailure reports whether the sentence says what goes wrong, in more than "it doesn't work".
func (s sentence) tellsOfFailure() bool {
	return s.cues.Has(fails) && !s.cues.Has(idle|unreproducible|wishes) && !s.IsQuestion() && s.isSpecific()
}

func (s sentence) isSpecific() bool {
	const fewest, fewestIfVague = 3, 9
	return len(s.Words) >= fewestIfVague || len(s.Words) >= fewest && !s.cues.Has(vague)
}

// findOpening finds the first sentence of any substance.
func findOpening(t *text) (card.Field, bool) {
	const substance = 7
	return t.firstSentence(func(s sentence) bool {
		return len(s.Words) >= substance && s.isSpecific() && !s.cues.Has(idle)
	})
}

// headline takes a title that says what goes wrong, which it mostly does better than a sentence picked from the body.
func (d *document) headline(w *want) (card.Field, bool) {
	if w.Kind != Actual || !w.first || !exists(d.firstSentence(sentence.tellsOfFailure)) {
		return card.Field{}, false
	}
	return d.excerpt(d.lines)
}

// summary is what is wrong when no sentence says so outright: the title, provided that the body has substance.
func summary(title, body *document, w *want) (card.Field, bool) {
	const fewWords = 4
	if w.Kind != Actual && w.Kind != Description || !w.first {
		return card.Field{}, false
	}
	opening, ok := findOpening(body.text)
	if !ok && len(body.pastes()) == 0 {
		return card.Field{}, false
	}
	if s := title.prose(); w.Kind == Actual && len(s) > 0 && len(s[0].Words) >= fewWords && s[0].isSpecific() {
		return title.excerpt(title.lines)
	}
	return opening, ok
}

// findMeasurement finds "takes 40 seconds" or "grows to 2GB", or a table or paste of such figures.
func findMeasurement(t *text) (card.Field, bool) {
	for s, isPasted := range t.statements {
		switch {
		case !t.hasFigure(s.Words):
		case t.source[s.Start] == '|':
			return t.excerpt(slices.DeleteFunc(slices.Clone(t.lines), func(l line) bool { return !strings.HasPrefix(l.text, "|") }))
		case s.cues.Has(measures), isPasted && book.Cues(s.Words).Has(measures):
			return t.span(s.Start, s.End), true
		}
	}
	return card.Field{}, false
}

// hasFigure reports whether words hold a number with a unit.
func (t *text) hasFigure(words []phrase.Word) bool {
	for i, w := range words {
		unit := strings.TrimLeft(w.Text, "0123456789.")
		if unit != w.Text && (units.Has(unit) || unit == "" && (units.Has(wordAt(words, i+1)) || strings.HasPrefix(t.source[w.End:], "%"))) {
			return true
		}
	}
	return false
}

// findStated finds a pack's own field by its name, in "the DAG name is nightly_load".
func findStated(t *text, w *want) (card.Field, bool) {
	const longestName = 4
	for _, s := range t.prose() {
		for i := 1; i+1 < len(s.Words) && !s.IsQuestion(); i++ {
			if verb := s.Words[i].Text; verb != "is" && verb != "was" && verb != ":" {
				continue
			}
			name := ""
			for from := i - 1; from >= max(0, i-longestName); from-- {
				name = strings.ReplaceAll(s.Words[from].Text, "_", "") + name
				// One word is as likely the start of "the model is broken".
				if slices.Contains(w.names, name) && (s.Words[i+1].Code || from < i-1 && !s.cues.Has(fails)) {
					found := t.span(s.Words[i].End, s.End)
					found.Value, found.Quote = plainText(found.Value), t.quote(s.Words[from].Start, s.End)
					return found, true
				}
			}
		}
	}
	return card.Field{}, false
}
