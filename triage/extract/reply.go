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

// reply is a comment that is being read.
type reply struct {
	*document                 // the writer's own lines
	wants     []*want         // the whole checklist
	asked     []*want         // nil where the checklist has no such field
	answers   map[*want]*text // what was given for a question, by its number or beside its quotation
}

// addTo adds the reply's answers to fields. An answer to a question replaces
// an earlier value; a passing mention does only if it is better.
func (c *reply) addTo(fields map[string]card.Field, topic string) {
	var given []card.Field
	var open []*want
	for _, w := range c.wants {
		old, asked := fields[w.Name], slices.Contains(c.asked, w)
		lacking := !exists(old) || old.Invalid
		found := w.firstOf(c.answerTo, c.labelled)
		if !exists(found) && (lacking || asked && w.Kind.Terse() || c.improves(w, old)) {
			found = w.accept(c.mentioned(w, asked || !lacking && w.Kind == field.Steps))
		}
		if exists(found) && (lacking || !found.Invalid) {
			fields[w.Name] = found
		}
		if exists(found) {
			given = append(given, found)
		} else if asked && lacking {
			open = append(open, w)
		}
	}
	name, found := c.bareAnswer(open, given, topic)
	if exists(found) {
		fields[name] = found
	}
}

func newReply(r Reply, wants []*want) *reply {
	c := &reply{wants: wants, asked: make([]*want, len(r.Asked)), answers: map[*want]*text{}}
	for i, name := range r.Asked {
		for _, w := range wants {
			if w.names[0] == specpack.Key(name) {
				c.asked[i] = w
			}
		}
	}
	lines, questions := unquoteAnswers(splitRunOn(commentLines(r.Text, wants[0].pack)), r.Prompt, c.asked)
	for i, l := range lines {
		// "@ann 2.4.1" says "2.4.1".
		if l.role == prose && strings.HasPrefix(l.text, "@") {
			lines[i] = l.from(len(firstField(l.text)))
		}
	}
	c.document = newDocument(r.Text, lines, false)
	c.markCalls(wants[0].product)
	c.readQuoted(questions)
	if len(c.answers) == 0 {
		c.readNumbered()
	}
	return c
}

// answerTo reads what the reply gives for a question.
func (c *reply) answerTo(w *want) card.Field {
	t := c.answers[w]
	if t == nil {
		return card.Field{}
	}
	said := t.excerpt(t.lines)
	if w.Kind == field.Error && book.Says(said.Value).Has(none) {
		return said // to "Does it print an error?"
	}
	t = t.withoutChatter(nil)
	if c.misplaced(t, w) {
		return card.Field{}
	}
	return answer(t, w, true)
}

// misplaced reports whether what was given for w is plainly another field:
// people number their answers in an order of their own.
func (c *reply) misplaced(t *text, w *want) bool {
	const fewWords = 3
	if len(t.lines) != 1 || w.Kind.Terse() && exists(infer(t, w, true)) {
		return false
	}
	isBrief := w.Kind.Terse() || len(strings.Fields(t.lines[0].text)) <= fewWords
	return w.Kind == field.Steps && t.lines[0].shape == failure || isBrief && !t.says(errorText) && slices.ContainsFunc(c.wants, func(other *want) bool {
		return other.Kind.Terse() && exists(infer(t, other, true))
	})
}

// mentioned finds a field in the reply at large.
func (c *reply) mentioned(w *want, asked bool) card.Field {
	// A bare number or a paste could answer either of two questions of its kind.
	rivalled := slices.ContainsFunc(c.asked, func(other *want) bool {
		return other != nil && other != w && (other.Kind.IsVersion() && w.Kind.IsVersion() || slices.Contains(w.siblings, other))
	})
	if asked && w.Kind == field.Trace && !exists(findTrace(c.text)) {
		return c.denial(noError)
	}
	if (!asked || rivalled) && !w.mayInfer(c.document) {
		return card.Field{}
	}
	// We can't open what is attached or linked, but must not ask for it again.
	return cmp.Or(infer(c.text, w, asked && !rivalled && c.answers[w] == nil), c.firstLink(func(url string) bool {
		// An uploaded video has an address like an image's, but no markup around it.
		isImage := snip.Contains(c.source, "![", "<img") && !isRecording(url)
		showsSteps := !isLog(url) && !isImage && !isDiscussion(url)
		return asked && (w.Kind == field.Error && isLog(url) || w.Kind == field.Steps && showsSteps)
	}))
}

// improves reports whether the reply replaces a value unasked: with a correction,
// the error that there was said not to be, or steps in earnest after a few words.
func (c *reply) improves(w *want, old card.Field) bool {
	switch {
	case w.Kind.Terse():
		return c.says(corrects) && strings.Contains(c.saying(corrects).Quote, c.mentioned(w, false).Quote)
	case w.Kind == field.Steps && c.evidenceOfSteps() >= enoughToReplace:
		before := asWritten(old.Value)
		return len(before.lines) == 1 && len(before.pastes()) == 0 && before.evidenceOfSteps() < enough
	}
	return w.Kind.Pasted() && len(c.pastes()) > 0 && Denies(old.Value)
}

// bareAnswer gives what is left of a reply to the only open question that it
// fits. A reply to a question is its answer, unless it plainly is not.
func (c *reply) bareAnswer(open []*want, given []card.Field, topic string) (name string, found card.Field) {
	if len(open) == 0 || len(c.answers) > 0 {
		return "", card.Field{}
	}
	rest := c.withoutChatter(given)
	fitting := slices.DeleteFunc(slices.Clone(open), func(w *want) bool { return !rest.couldAnswer(w, len(open) == 1, topic) })
	if len(fitting) != 1 {
		return "", card.Field{}
	}
	return fitting[0].Name, fitting[0].accept(answer(rest, fitting[0], true))
}

// couldAnswer reports whether a text with no cue for a field may still be its value. The field may be the only one asked for.
func (t *text) couldAnswer(w *want, only bool, topic string) bool {
	const fewWords = 8
	var words []phrase.Word
	for _, s := range t.prose() {
		words = append(words, s.Words...)
	}
	switch {
	case w.Kind.Terse():
		named := w.Kind.IsVersion() && channels.In(words) || !w.Kind.IsVersion() && !t.says(personal)
		numbered := len(words) > 0 && strings.ContainsFunc(t.lines[0].text, isDigit)
		return only && len(words) <= fewWords && (named || numbered) && !t.says(fails|worksFine|narrates|conditional)
	case len(t.pastes()) > 0:
		return w.Kind != field.Steps || !slices.ContainsFunc(t.pastes(), block.isOutput)
	case w.Kind.Pasted():
		return w.Kind == field.Error && only && t.says(errorText)
	case len(words) == 0 || t.says(vague) && !slices.ContainsFunc(t.prose(), sentence.isSpecific):
		return false
	case w.Kind == field.Steps:
		remarks := t.onlyGivesNews() || t.says(fails|worksFine|personal|expects) && !t.says(action)
		isMenuPath := snip.Contains(t.lines[0].text, " > ", "->", "→")
		return isMenuPath || !remarks && (slices.ContainsFunc(words, mayBeAction) || touches(words, topic))
	case w.Kind == field.Other:
		return only || !t.says(fails)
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
	return slices.ContainsFunc(words, func(w phrase.Word) bool {
		return hasSubstance(w) && len(w.Text) >= stem && strings.Contains(topic, w.Text[:stem])
	})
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
		if start < end && !snip.HasPrefix(l.text, "/stop", "/diagnose", "+1") {
			lines = append(lines, t.part([]line{l}).between(start, end)...)
		}
	}
	return t.part(trimBlank(lines))
}

func (s sentence) isChatter() bool {
	const longest = 16
	telling := s.cues.Has(denies|expects) || slices.ContainsFunc(s.Words, func(w phrase.Word) bool { return isVersion(w.Text) || systems.Has(w.Text) })
	return !telling && (s.IsQuestion() || s.cues.Has(idle|delays|keepsAlive|persists) && len(s.Words) <= longest)
}
