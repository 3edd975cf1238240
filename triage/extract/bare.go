package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/phrase"
)

// bareAnswer gives what is left of a reply to the only open question that it
// fits. A reply to a question is its answer, unless it plainly is not.
func (c *reply) bareAnswer(open []*want, given []card.Field, topic string) (*want, card.Field, bool) {
	if len(open) == 0 || len(c.answers) > 0 {
		return nil, card.Field{}, false
	}
	rest := c.withoutChatter(given)
	fitting := slices.DeleteFunc(slices.Clone(open), func(w *want) bool { return !rest.couldAnswer(w, open, topic) })
	if len(fitting) != 1 {
		return nil, card.Field{}, false
	}
	found, ok := fitting[0].accept(answer(rest, fitting[0], true))
	return fitting[0], found, ok
}

// couldAnswer reports whether a text with no cue for a field may still be its value, given all the open questions.
func (t *text) couldAnswer(w *want, open []*want, topic string) bool {
	const fewWords = 8
	var words []phrase.Word
	for _, s := range t.prose() {
		words = append(words, s.Words...)
	}
	hasPaste, only := len(t.pastes()) > 0, len(open) == 1
	// Words with no cue are no answer to one question while another, as open to words, goes unanswered.
	rivalled := slices.ContainsFunc(open, func(other *want) bool { return other != w && !other.Kind.Terse() && !other.Kind.Pasted() })
	switch {
	case w.Kind.Terse():
		named := w.isVersion() && channels.In(words) || !w.isVersion() && len(substanceOf(words)) > 0 && !t.says(personal)
		numbered := len(words) > 0 && strings.ContainsFunc(t.lines[0].text, isDigit) && !t.hasFigure(words)
		return only && len(words) <= fewWords && (named || numbered) && !t.says(fails|worksFine|narrates|conditional)
	case w.Kind == field.Error && !hasPaste:
		return only && len(words) > 1 && t.says(errorText) && !t.says(vague)
	case w.Kind.Pasted():
		return hasPaste && (only || w.Kind != field.Trace)
	case hasPaste:
		return w.Kind != field.Steps || !slices.ContainsFunc(t.pastes(), block.isOutput)
	case rivalled || t.says(vague) && !slices.ContainsFunc(t.prose(), sentence.isSpecific):
		return false
	case w.Kind == field.Steps:
		remarks := t.onlyGivesNews() || t.says(fails|worksFine|personal|expects) && !t.says(action)
		isMenuPath := len(words) > 1 && containsAny(t.lines[0].text, " > ", "->", "→")
		return isMenuPath || !remarks && len(words) > 1 && (slices.ContainsFunc(words, mayBeAction) || touches(words, topic))
	case w.Kind == field.Other:
		return len(words) > 0 && (only || !t.says(fails))
	case w.Kind == field.Expected && t.says(personal|fails):
		return false
	}
	// "The weather is lovely here" is a statement about something else.
	return len(words) >= 3 && (!beWords.In(words) || words[0].Text == "it" || t.says(action|fails) || touches(words, topic))
}

// mayBeAction reports whether a word is code, a verb of doing, or of a script in which docket knows few verbs.
func mayBeAction(w phrase.Word) bool {
	return w.Code || hasSubstance(w) && (verbs.Has(w.Text) || startsWith(w.Text, isNonLatin))
}

// touches reports whether any of the words is about the topic, which is in lower case.
func touches(words []phrase.Word, topic string) bool {
	const stem = 4
	for w := range substanceOf(words) {
		if len(w) >= stem && strings.Contains(topic, w[:stem]) {
			return true
		}
	}
	return false
}

// withoutChatter drops greetings, promises, questions and quotations, and the sentences that gave other fields.
func (t *text) withoutChatter(given []card.Field) *text {
	var lines []line
	sentences := t.prose()
	taken := func(text string) bool {
		return slices.ContainsFunc(given, func(f card.Field) bool { return strings.Contains(text, f.Quote) || strings.Contains(f.Quote, text) })
	}
	for _, l := range t.lines {
		if l.role == quoted || l.role == pasted && l.text != "" && taken(l.text) {
			continue
		}
		if l.role != prose {
			lines = append(lines, l)
			continue
		}
		for len(sentences) > 0 && sentences[0].End <= l.start {
			sentences = sentences[1:]
		}
		start, end := l.end(), l.start
		for _, s := range sentences {
			if s.Start >= l.end() {
				break
			}
			if !s.isChatter() && !taken(strings.TrimSpace(t.source[s.Start:s.End])) {
				start, end = min(start, s.Start), max(end, s.End)
			}
		}
		if start < end && !hasPrefix(l.text, "/stop", "/diagnose", "+1") {
			lines = append(lines, t.part([]line{l}).between(start, end)...)
		}
	}
	return t.part(trimBlank(lines))
}

func (s sentence) isChatter() bool {
	const longest = 16
	telling := s.cues.Has(denies|expects) || slices.ContainsFunc(s.Words, func(w phrase.Word) bool { return isVersion(w.Text) || systems.Has(w.Text) })
	return (s.cues.Has(idle|delays|keepsAlive) && len(s.Words) <= longest || s.IsQuestion()) && !telling
}
