package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// bareAnswer gives what is left of a reply to the only open question that it fits.
func (c *reply) bareAnswer(open []*want, given []card.Field, topic string) (*want, card.Field, bool) {
	if len(open) == 0 || len(c.answers) > 0 {
		return nil, card.Field{}, false
	}
	rest := c.withoutChatter(given)
	// Words with no cue are no answer to one question while another, as open to words, goes unanswered.
	wordy := slices.DeleteFunc(slices.Clone(open), func(w *want) bool { return w.Kind.Terse() || w.Kind.Pasted() })
	if len(rest.pastes()) == 0 && (len(wordy) > 1 || len(wordy) == len(open) && open[0].Kind != Other && rest.strays(topic)) {
		return nil, card.Field{}, false
	}
	only := len(open) == 1
	open = slices.DeleteFunc(open, func(w *want) bool { return !rest.couldAnswer(w, only) })
	if len(open) != 1 {
		return nil, card.Field{}, false
	}
	found, ok := open[0].accept(answer(rest, open[0], true))
	return open[0], found, ok
}

// strays reports whether t only makes statements about something that the
// topic, in lower case, does not name: "The weather is lovely here."
func (t *text) strays(topic string) bool {
	const stem = 4
	shared := func(w phrase.Word) bool {
		return w.Code || w.Text == "it" || len(w.Text) >= stem && !smallWords.Has(w.Text) && strings.Contains(topic, w.Text[:stem])
	}
	return !slices.ContainsFunc(t.prose(), func(s sentence) bool {
		states := slices.ContainsFunc(s.Words, func(w phrase.Word) bool { return beWords.Has(w.Text) })
		return !states || s.cues.Has(action|fails) || slices.ContainsFunc(s.Words, shared)
	})
}

// couldAnswer reports whether a text with no cue for a field may still be its value.
func (t *text) couldAnswer(w *want, onlyQuestion bool) bool {
	words := 0
	for _, s := range t.prose() {
		words += len(s.Words)
	}
	pastes := len(t.pastes()) > 0
	switch {
	case w.isVersion():
		return onlyQuestion && words > 0 && words <= 2 && (strings.ContainsFunc(t.lines[0].text, isDigit) || channels.Has(strings.ToLower(firstField(t.lines[0].text))))
	case w.Kind.Terse():
		return onlyQuestion && words > 0 && words <= 4 && (words == 1 && !t.says(fails|worksFine|corrects) || strings.ContainsFunc(t.lines[0].text, isDigit) || words > 1 && looksLikeName(t.lines[0].text))
	case w.Kind == Error:
		return pastes || onlyQuestion && words > 1 && soundsLikeError(t.lines[0].text) && !t.says(vague)
	case w.Kind == Trace:
		return pastes && onlyQuestion
	case w.Kind.Pasted():
		return pastes
	case w.Kind == Steps:
		shown := exists(t.firstSentence(func(s sentence) bool {
			return slices.ContainsFunc(s.Words, func(w phrase.Word) bool { return w.Code || w.Text == phrase.Link })
		}))
		return onlyQuestion && (shown || t.says(action) && !t.onlyGivesNews()) || pastes && !slices.ContainsFunc(t.pastes(), block.isOutput)
	case w.Kind == Expected && t.says(personal|fails):
		return false
	case t.says(vague) && !slices.ContainsFunc(t.prose(), sentence.isSpecific):
		return false
	case w.Kind == Other:
		return pastes || words > 0 && (onlyQuestion || !t.says(fails))
	}
	return words >= 3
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
	telling := s.cues.Has(unreproducible|noError|noTrace|noLog|expects) || slices.ContainsFunc(s.Words, func(w phrase.Word) bool { return isVersion(w.Text) || systems.Has(w.Text) })
	return (s.cues.Has(idle|delays|keepsAlive) && len(s.Words) <= longest || s.IsQuestion()) && !telling
}
