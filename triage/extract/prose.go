package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

// says reports whether a sentence has one of the cues.
func (t *text) says(c phrase.Cues) bool {
	return slices.ContainsFunc(t.prose(), func(s sentence) bool { return s.cues.Has(c) })
}

// saying returns the first sentence with one of the cues.
func (t *text) saying(c phrase.Cues) card.Field {
	return t.firstSentence(func(s sentence) bool { return s.cues.Has(c) })
}

// firstSentence returns the first sentence that fits, with the block that it leads into, if any.
func (t *text) firstSentence(fits func(sentence) bool) card.Field {
	i := slices.IndexFunc(t.prose(), fits)
	if i < 0 {
		return card.Field{}
	}
	s := t.prose()[i]
	if t.endWithBlock(s) == s.End {
		return t.span(s.Start, s.End)
	}
	return t.retell([]sentence{s})
}

// endWithBlock returns where a sentence ends, or the block that it leads into.
func (t *text) endWithBlock(s sentence) int {
	next := slices.IndexFunc(t.lines, func(l line) bool { return l.start >= s.End && l.text != "" })
	if next < 0 || strings.TrimSpace(t.source[s.End:t.lines[next].start]) != "" {
		return s.End
	}
	last := s.Words[len(s.Words)-1]
	runsIntoCode := last.End == s.End && (t.lines[next].role == fence || t.lines[next].role == pasted)
	if last.Text != ":" && !runsIntoCode {
		return s.End
	}
	return t.lines[next+paragraphLength(t.lines[next:], true)-1].end()
}

// retell makes a field of a run of sentences, with the block that the last leads into.
func (t *text) retell(sentences []sentence) card.Field {
	if len(sentences) == 0 {
		return card.Field{}
	}
	return t.excerpt(t.between(sentences[0].Start, t.endWithBlock(sentences[len(sentences)-1])))
}

// denial finds a short sentence that settles a field by saying that there is none: "It prints no error".
func (t *text) denial(c phrase.Cues) card.Field {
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

func findExpected(t *text) card.Field {
	return cmp.Or(t.saying(expects), t.saying(wishes), t.saying(contrasts))
}

func findActual(t *text) card.Field {
	return cmp.Or(t.firstSentence(sentence.tellsOfFailure), findError(t))
}

// tellsOfFailure reports whether the sentence says what goes wrong, in more than "it doesn't work".
func (s sentence) tellsOfFailure() bool {
	return s.cues.Has(fails) && !s.cues.Has(idle|unreproducible|wishes) && !s.IsQuestion() && s.isSpecific()
}

func (s sentence) isSpecific() bool {
	const fewest, fewestIfVague = 3, 9
	return len(s.Words) >= fewestIfVague || len(s.Words) >= fewest && !s.cues.Has(vague)
}

// headline takes a title that says what goes wrong, which it mostly does better than a sentence picked from the body.
func (d *document) headline(w *want) card.Field {
	if w.Kind != field.Actual || !w.first || !exists(d.firstSentence(sentence.tellsOfFailure)) {
		return card.Field{}
	}
	return d.excerpt(d.lines)
}

// summary is what is wrong when no sentence says so outright: the title, provided that the body has substance.
func summary(title, body *document, w *want) card.Field {
	const fewWords, enoughWords = 4, 7
	if w.Kind != field.Actual && w.Kind != field.Description || !w.first {
		return card.Field{}
	}
	opening := body.firstSentence(func(s sentence) bool { return len(s.Words) >= enoughWords && s.isSpecific() && !s.cues.Has(idle) })
	titleTells := len(title.prose()) > 0 && len(title.prose()[0].Words) >= fewWords && title.prose()[0].isSpecific()
	if w.Kind == field.Actual && titleTells && (exists(opening) || len(body.pastes()) > 0) {
		return title.excerpt(title.lines)
	}
	return opening
}

// findMeasurement finds "takes 40 seconds" or "grows to 2GB", or a table or paste of such figures.
func findMeasurement(t *text) card.Field {
	for s := range t.statements {
		switch {
		case !t.hasFigure(s.Words):
		case t.source[s.Start] == '|':
			return t.excerpt(slices.DeleteFunc(slices.Clone(t.lines), func(l line) bool { return !strings.HasPrefix(l.text, "|") }))
		case book.Cues(s.Words).Has(measures):
			return t.span(s.Start, s.End)
		}
	}
	return card.Field{}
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
func findStated(t *text, w *want) card.Field {
	for _, s := range t.prose() {
		for i := 1; i+1 < len(s.Words) && !s.IsQuestion(); i++ {
			verb := s.Words[i].Text
			// With no backticks it is as likely "the model is broken".
			states := (verb == "is" || verb == "was" || verb == ":") && (s.Words[i+1].Code || strings.Contains(w.Name, "_") && !s.cues.Has(fails))
			if states && snip.HasSuffix(specpack.Key(t.source[s.Start:s.Words[i].Start]), w.names...) {
				return card.Field{Value: plainText(t.span(s.Words[i].End, s.End).Value), Quote: t.quote(s.Start, s.End)}
			}
		}
	}
	return card.Field{}
}
