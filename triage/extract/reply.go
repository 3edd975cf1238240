package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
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
		old, had := fields[w.Name]
		asked := slices.Contains(c.asked, w)
		found, ok := w.firstOf(c.answerTo, c.labelled)
		switch {
		case ok:
		case !had || old.Invalid || asked && w.Kind.Terse():
			found, ok = w.accept(c.mentioned(w, asked))
		default:
			found, ok = w.accept(c.improvement(w, old))
		}
		if ok && (!had || old.Invalid || !found.Invalid) {
			fields[w.Name] = found
		}
		if ok {
			given = append(given, found)
		} else if asked && (!had || old.Invalid) {
			open = append(open, w)
		}
	}
	if w, found, ok := c.bareAnswer(open, given, topic); ok {
		fields[w.Name] = found
	}
}

func newReply(r Reply, wants []*want, stock stockLines) *reply {
	c := &reply{wants: wants, asked: make([]*want, len(r.Asked)), answers: map[*want]*text{}}
	for i, name := range r.Asked {
		if n := slices.IndexFunc(wants, func(w *want) bool { return specpack.Key(w.Name) == specpack.Key(name) }); n >= 0 {
			c.asked[i] = wants[n]
		}
	}
	lines, questions := unquoteAnswers(splitRunOn(commentLines(r.Text, stock)), r.Prompt, c.asked)
	for i, l := range lines {
		// "@ann 2.4.1" says "2.4.1".
		if l.role == prose && strings.HasPrefix(l.text, "@") {
			lines[i] = l.from(len(firstField(l.text)))
		}
	}
	c.document = newDocument(r.Text, lines, false)
	c.markCalls(wants[0].product)
	for _, q := range questions {
		c.answers[q.want] = c.part(trimBlank(lines[q.from:q.to]))
	}
	if len(questions) == 0 {
		c.readNumbered()
	}
	return c
}

// answerTo reads what the reply gives for a question.
func (c *reply) answerTo(w *want) (card.Field, bool) {
	t := c.answers[w]
	if t == nil {
		return card.Field{}, false
	}
	if said, ok := t.excerpt(t.lines); ok && w.Kind == Error && hasPrefix(strings.ToLower(said.Value), "no") && len(said.Value) <= len("nope.") {
		return said, true // to "Does it print an error?"
	}
	t = t.withoutChatter(nil)
	if found, ok := infer(t, w, true); ok && w.Kind.Terse() {
		return found, true
	}
	if c.misplaced(t, w) {
		return card.Field{}, false
	}
	return answer(t, w, true)
}

// misplaced reports whether what was given for w is plainly another field:
// people number their answers in an order of their own.
func (c *reply) misplaced(t *text, w *want) bool {
	const fewWords = 3
	if len(t.lines) != 1 {
		return false
	}
	said := t.lines[0].text
	if found, ok := findError(t); ok && w.Kind == Steps && found.Value == said && !t.says(action) {
		return true
	}
	others := c.asked
	if (w.Kind == Error || w.Kind == Trace) && !soundsLikeError(said) {
		others = c.wants
	}
	return (w.Kind.Terse() || len(strings.Fields(said)) <= fewWords) && !readsAsSentence(said) && slices.ContainsFunc(others, func(other *want) bool {
		return other != nil && other != w && other.Kind.Terse() && exists(infer(t, other, true))
	})
}

// mentioned finds a field in the reply at large.
func (c *reply) mentioned(w *want, asked bool) (card.Field, bool) {
	onlyOfItsKind := asked && !slices.ContainsFunc(w.siblings, func(sibling *want) bool { return slices.Contains(c.asked, sibling) })
	if !onlyOfItsKind && !w.mayInfer(c.document) {
		return card.Field{}, false
	}
	// A bare number could answer either of two questions about versions.
	rivals := w.isVersion() && slices.ContainsFunc(c.asked, func(other *want) bool { return other != nil && other != w && other.isVersion() })
	if found, ok := infer(c.text, w, asked && !rivals && (c.answers[w] == nil || w.Kind != Steps)); ok || !asked {
		return found, ok
	}
	// We can't open what is attached or linked, but must not ask for it again.
	return c.firstLink(func(url string) bool {
		// An uploaded video has an address like an image's, but no markup around it.
		isImage := containsAny(c.source, "![", "<img") && !isRecording(url)
		return w.Kind == Error && isLog(url) || w.Kind == Steps && !isLog(url) && !isImage && !leadsNowhere(url) && !isDiscussion(url)
	})
}

// improvement finds what replaces a value unasked: a correction, the error that
// there was said not to be, or steps in earnest after a few words.
func (c *reply) improvement(w *want, old card.Field) (card.Field, bool) {
	switch {
	case w.Kind.Terse() && c.says(corrects):
		found, ok := c.mentioned(w, false)
		return found, ok && exists(c.firstSentence(func(s sentence) bool {
			return s.cues.Has(corrects) && strings.Contains(c.source[s.Start:s.End], found.Quote)
		}))
	case w.Kind.Pasted() && len(c.pastes()) > 0 && Denies(old.Value):
		return c.mentioned(w, false)
	case w.Kind == Steps && w.first && c.evidenceOfSteps() >= enoughToReplace && areWeakSteps(old.Value):
		found, ok := findSteps(c.text, w.title, true)
		return found, ok && (len(found.Value) > len(old.Value) || Denies(old.Value))
	}
	return card.Field{}, false
}

// areWeakSteps reports whether steps are a line of prose that would not have passed for steps without its label.
func areWeakSteps(value string) bool {
	t := asWritten(value)
	return len(t.lines) == 1 && len(t.pastes()) == 0 && t.evidenceOfSteps() < enough
}
