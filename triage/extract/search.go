package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

// exists keeps only whether a search found anything.
func exists(_ card.Field, ok bool) bool { return ok }

// labelled looks under the field's own names, then under labels that mean the same.
func (d *document) labelled(w *want) (card.Field, bool) {
	for _, p := range d.passages {
		if w.isNamedBy(p.label) {
			// An alias such as "system" may head something wider than the field.
			trusted := p.Kind == w.Kind || p.Kind == Other || w.isVersion() && p.Kind == Version
			if found, ok := d.answerUnder(p, w, trusted); ok {
				return found, true
			}
		}
	}
	if w.Kind == Other || !w.mayInfer(d) {
		return card.Field{}, false
	}
	for _, p := range d.passages {
		if p.Kind == w.Kind && !w.isVersion() || p.Kind == Version && w.isVersion() && w.subject.isLabelledBy(p.label) {
			if found, ok := d.answerUnder(p, w, len(p.Rest) == 0 || w.Kind != OS); ok {
				return found, true
			}
		}
	}
	return card.Field{}, false
}

// answerUnder reads a passage as the field's value. Under a form's own heading, it need not look the part.
func (d *document) answerUnder(p passage, w *want, trusted bool) (card.Field, bool) {
	t := d.content(p)
	found, ok := w.accept(answer(t, w, trusted))
	onlySystem := !ok && w.subject.isProduct && exists(findOS(t, true)) // "latest, on Windows 11"
	if !ok && trusted && d.lines[p.at].opensAnswer && !onlySystem {
		return w.accept(t.excerpt(t.lines))
	}
	return found, ok
}

// answer reads a text that was given for the field. Unless it is trusted to
// be that, it must also look the part.
func answer(t *text, w *want, trusted bool) (card.Field, bool) {
	whole, ok := t.excerpt(t.lines)
	switch {
	case !ok || isJunk(whole.Value, w.pack):
		return whole, ok // for Accept to refuse, unless it is invited
	case w.Kind.Terse():
		return terseAnswer(t, w, whole, trusted)
	case w.Kind == Error && (!strings.ContainsFunc(whole.Value, unicode.IsLetter) || hasPrefix(whole.Value, "![", "<img", "- [")):
		return card.Field{}, false
	case w.Kind == Error && (strings.Contains(whole.Value, "\n") || slices.ContainsFunc(t.pastes(), func(b block) bool { return b.count[source] > 0 })):
		if found, ok := findError(t); ok || slices.ContainsFunc(t.pastes(), block.isProgram) {
			return found, ok
		}
	case w.Kind == Error:
		whole.Value = unspan(whole.Value)
	case w.Kind == Command && promptLength(whole.Value) > 0:
		return findCommand(t)
	case w.Kind == Screenshot:
		return findScreenshot(t)
	case w.Kind.Pasted() && len(t.pastes()) > 0:
		return t.excerpt(longest(t.pastes()).lines)
	case len(t.lines) == 1 && checkbox(whole.Value) != "":
		_, whole.Value, _ = strings.Cut(whole.Value, "] ")
	}
	return whole, true
}

func terseAnswer(t *text, w *want, whole card.Field, trusted bool) (card.Field, bool) {
	first, _, several := strings.Cut(whole.Value, "\n")
	first = line{text: first}.item().text
	whole.Value = strings.TrimLeft(plainText(strings.TrimPrefix(strings.TrimPrefix(first, "[x] "), "[X] ")), ": ")
	short := len(whole.Value) <= maxTerse && !readsAsSentence(first) && shapeOf(first) != command && !strings.HasSuffix(first, ":")
	if w.isVersion() {
		if found, ok := findVersion(t, w.subject, true); ok {
			if trusted && short && !several && len(t.mentions()) == 1 && len(strings.Fields(first)) <= 3 && !strings.ContainsAny(first, ":[") {
				return whole, true
			}
			return found, true
		}
		_, isSystem := findOS(t, true)
		return whole, trusted && !several && len(whole.Value) <= maxTerse && !isSystem
	}
	if trusted && short && !several {
		return whole, true
	}
	if found, ok := infer(t, w, true); ok {
		return found, true
	}
	whole.Value = snip.Shorten(whole.Value, 2*maxTerse)
	return whole, trusted && (short || w.Kind == Install)
}

// inferred looks for the field in what a document says and pastes.
func (d *document) inferred(w *want) (card.Field, bool) {
	if !w.mayInfer(d) {
		return card.Field{}, false
	}
	for _, p := range d.passages {
		// Under "Environment", a bare name or number is meant as a fact.
		if w.Kind.Terse() && (p.Kind == Environment || p.Kind.Terse() && !w.isVersion()) {
			if found, ok := infer(d.content(p), w, w.Kind != ToolVersion); ok {
				return found, true
			}
		}
	}
	if found, ok := infer(d.unclaimed(w), w, false); ok {
		return found, true
	}
	for _, p := range d.passages {
		// "Inspector version" may be that of a part of the product.
		part := p.Kind == Version && w.subject.isProduct && !slices.ContainsFunc(p.Rest, isOtherSoftware) && p.rank <= boldRank
		typed := p.Kind == Command && w.Kind == Steps && p.rank < boldRank
		if part || typed || slices.Contains(standIns[w.Kind], p.Kind) {
			if found, ok := w.accept(answer(d.content(p), w, true)); ok {
				return found, true
			}
		}
	}
	return card.Field{}, false
}

// unclaimed leaves out, for the product's version, the bare numbers under labels such as "Python version".
func (d *document) unclaimed(w *want) *text {
	const fewWords = 3
	if !w.subject.isProduct {
		return d.text
	}
	var lines []line
	from := 0
	for _, p := range d.passages {
		claims := p.Kind.Terse() && !slices.ContainsFunc(p.Rest, w.subject.namesProduct)
		if under := trimBlank(d.lines[p.at+1 : p.upTo]); claims && p.at >= from && len(under) == 1 && strings.Count(under[0].text, " ") < fewWords {
			lines, from = append(lines, d.lines[from:p.at]...), p.upTo
		}
	}
	if from == 0 {
		return d.text
	}
	return d.part(append(lines, d.lines[from:]...))
}

// standIns are the passages that serve for a kind when nothing better does.
var standIns = map[Kind][]Kind{
	Actual:      {Description, Error},
	Expected:    {Proposal},
	Proposal:    {Expected},
	Motivation:  {Description},
	Description: {Actual, Motivation, Proposal},
	Environment: {OS},
}

// inTitle looks in a title, which is too short to hold steps.
func (d *document) inTitle(w *want) (card.Field, bool) {
	if w.Kind == Steps || !w.first && !w.isVersion() {
		return card.Field{}, false
	}
	return infer(d.text, w, false)
}

// infer finds a field by what it means. In a text that is known to be about
// the field, less evidence will do.
func infer(t *text, w *want, about bool) (card.Field, bool) {
	switch w.Kind {
	case OS:
		return findOS(t, about)
	case Version, ToolVersion:
		return findVersion(t, w.subject, about)
	case Browser:
		return findBrowser(t, about)
	case Environment:
		return findEnvironment(t, about)
	case Install:
		return findInstall(t, w.product)
	case Steps:
		return findSteps(t, w.title, about)
	case Expected:
		return findExpected(t)
	case Actual:
		return findActual(t)
	case Error:
		return findError(t)
	case Trace:
		return findTrace(t, about)
	case Log:
		return findLog(t)
	case Command:
		return findCommand(t)
	case Config:
		return findConfig(t)
	case Sample:
		return findSample(t)
	case Screenshot:
		return findScreenshot(t)
	case Location:
		return findLocation(t)
	case Proposal:
		return t.saying(proposes | wishes | expects)
	case Motivation:
		return t.saying(motivates)
	case Measurement:
		return findMeasurement(t)
	}
	return findStated(t, w)
}
