package vet

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/phrase"
)

// word is a word of prose, without the punctuation around it. Unlike a phrase.Word, it keeps a flag or a path whole.
type word struct {
	text                 string
	endsClause, hasColon bool
}

func (w word) in(class *phrase.Class) bool { return class.Has(strings.ToLower(w.text)) }

func (w word) advises() bool { return w.in(applies) || w.in(advises) }

func (w word) isOrdinary() bool {
	p := patterns()
	return w.text == codeMark || w.in(ordinary) || w.in(fillers) || p.Grammar.MatchString(w.text) || p.Value.MatchString(w.text)
}

// sentences splits prose into words. Scripts that are written without spaces count as space.
func sentences(prose string) (all [][]word) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || strings.ContainsRune("。、「」—", r)
	}
	for line := range strings.Lines(prose) {
		var sentence []word
		for _, field := range strings.FieldsFunc(line, separates) {
			text := strings.TrimRight(strings.TrimLeft(field, `("'“‘«¿¡[`), `.,;:!?)"'”’»]`)
			tail := field[strings.Index(field, text)+len(text):]
			if text != "" {
				sentence = append(sentence, word{text, strings.ContainsAny(tail, ".,;!?)"), strings.Contains(tail, ":")})
			} else if len(sentence) > 0 {
				sentence[len(sentence)-1].endsClause = strings.ContainsAny(field, ".,;!?)")
			}
			if strings.ContainsAny(tail, ".!?") {
				all, sentence = append(all, sentence), nil
			}
		}
		all = append(all, sentence)
	}
	return all
}

// isCued reports whether what follows these words is something to run, install or set.
func isCued(before []word) bool {
	for i, w := range slices.Backward(before) {
		if w.in(names) && !w.endsClause || w.in(prompts) && w.hasColon {
			return true
		}
		if w.in(applies) {
			isNoun := i > 0 && !before[i-1].endsClause && before[i-1].in(fillers) // "the first run"
			return !isNoun && !w.endsClause
		}
		if w.endsClause || !w.in(fillers) {
			break
		}
	}
	return false
}

// isLabelled reports whether the next word says that the first is a name: "the turbo option", "turbo: true".
func isLabelled(words []word) bool {
	return len(words) > 1 && !words[0].endsClause && words[1].in(labels)
}

// isInvoked reports whether the program at words[i] starts a command, and is not just spoken of.
func isInvoked(words []word, i int) bool {
	return i > 0 && words[i-1].advises() || isLabelled(words[i+1:])
}

// isTried reports whether words[i] is what the reader is told to try, as in "try terraform destroy", and not "try clearing it".
func isTried(words []word, i int) bool {
	return i > 0 && words[i-1].in(tries) && !words[i-1].endsClause && !strings.HasSuffix(words[i].text, "ing")
}

// isFetched reports whether words[i] is something to get from a registry, or a repository to get something from.
func isFetched(words []word, i int) bool {
	isFrom := func(at int) bool { return at >= 0 && at < len(words) && strings.EqualFold(words[at].text, "from") }
	fromRegistry := isFrom(i+1) && i+2 < len(words) && (words[i+2].in(tools) || words[i+2].in(registries)) && !words[i].isOrdinary()
	return fromRegistry || isFrom(i-1) && strings.Contains(words[i].text, "/")
}
