package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/snip"
)

// exists reports whether a search found anything. Each returns the zero field if it did not.
func exists(f card.Field) bool { return f.Value != "" }

// labelled looks under the field's own names, then under labels that mean the same.
func (d *document) labelled(w *want) card.Field {
	named := d.firstPassage(w.isNamedBy, func(p passage) card.Field {
		// An alias such as "system" may head something wider than the field.
		return d.answerUnder(p, w, p.Kind == w.Kind || p.Kind == field.Other || p.Kind == field.Version)
	})
	if exists(named) || w.Kind == field.Other || !w.mayInfer(d) {
		return named
	}
	return d.firstPassage(w.isMeantBy, func(p passage) card.Field { return d.answerUnder(p, w, len(p.Rest) == 0 || w.Kind != field.OS) })
}

func (w *want) isMeantBy(l label) bool {
	return l.Kind == w.Kind && !w.Kind.IsVersion() || l.Kind == field.Version && w.Kind.IsVersion() && w.subject.isLabelledBy(l)
}

// firstPassage returns the first thing that read finds under a label that fits.
func (d *document) firstPassage(fits func(label) bool, read func(passage) card.Field) (found card.Field) {
	for _, p := range d.passages {
		if !exists(found) && fits(p.label) {
			found = read(p)
		}
	}
	return found
}

// answerUnder reads a passage as the field's value. Under a form's own heading, it need not look the part.
func (d *document) answerUnder(p passage, w *want, trusted bool) card.Field {
	t := d.content(p)
	found := w.accept(answer(t, w, trusted))
	if exists(found) || !d.lines[p.at].opensAnswer || w.subject.isProduct && exists(findOS(t, true)) { // "latest, on Windows 11"
		return found
	}
	return w.accept(t.excerpt(t.lines))
}

// answer reads a text that was given for the field. Unless it is trusted to
// be that, it must also look the part.
func answer(t *text, w *want, trusted bool) card.Field {
	whole := t.excerpt(t.lines)
	switch {
	case isJunk(whole.Value, w.pack): // for Accept to refuse, unless it is invited
	case w.Kind.Terse():
		return terseAnswer(t, w, whole, trusted)
	case w.Kind == field.Error && (snip.HasPrefix(whole.Value, "![", "<img") || slices.ContainsFunc(t.pastes(), block.isProgram)):
		return findError(t)
	case w.Kind == field.Error && strings.Contains(whole.Value, "\n"):
		return cmp.Or(findError(t), whole)
	case w.Kind == field.Error:
		whole.Value = unspan(whole.Value)
	case w.Kind == field.Command && promptLength(whole.Value) > 0:
		return findCommand(t)
	case w.Kind == field.Screenshot:
		return t.firstLink(isPicture)
	case w.Kind.Pasted() && len(t.pastes()) > 0:
		return t.excerpt(longest(t.pastes()).lines)
	}
	return whole
}

// terseAnswer takes a few plain words as they are, and looks for the value in anything more.
func terseAnswer(t *text, w *want, whole card.Field, trusted bool) card.Field {
	const fewWords = 3
	first, _, several := strings.Cut(whole.Value, "\n")
	first = line{text: first}.item().text
	whole.Value = strings.TrimLeft(plainText(strings.TrimPrefix(strings.TrimPrefix(first, "[x] "), "[X] ")), ": ")
	isShort := len(whole.Value) <= maxTerse && !readsAsSentence(first) && shapeOf(first) != command && !strings.HasSuffix(first, ":")
	inferred := infer(t, w, true)
	switch {
	case !trusted:
	case w.Kind.IsVersion():
		isBare := exists(inferred) && len(t.mentions()) == 1 && len(strings.Fields(first)) <= fewWords && !strings.ContainsAny(first, ":[")
		isUnnumbered := !exists(inferred) && len(whole.Value) <= maxTerse && !exists(findOS(t, true))
		if !several && (isBare || isUnnumbered) {
			return whole
		}
	case isShort && !several, !exists(inferred) && (isShort || w.Kind == field.Install):
		whole.Value = snip.Shorten(whole.Value, 2*maxTerse)
		return whole
	}
	return inferred
}

// inferred looks for the field in what a document says and pastes.
func (d *document) inferred(w *want) card.Field {
	if !w.mayInfer(d) {
		return card.Field{}
	}
	// Under "Environment", a bare name or number is meant as a fact.
	listsFacts := func(l label) bool {
		return w.Kind.Terse() && (l.Kind == field.Environment || l.Kind.Terse() && !w.Kind.IsVersion())
	}
	standsIn := func(l label) bool {
		// "Inspector version" may be that of a part of the product.
		isOfPart := l.Kind == field.Version && w.subject.isProduct && !slices.ContainsFunc(l.Rest, isOtherSoftware) && l.rank <= boldRank
		isTyped := l.Kind == field.Command && w.Kind == field.Steps && l.rank < boldRank
		return isOfPart || isTyped || slices.Contains(standIns[w.Kind], l.Kind)
	}
	return cmp.Or(
		d.firstPassage(listsFacts, func(p passage) card.Field { return infer(d.content(p), w, w.Kind != field.ToolVersion) }),
		infer(d.unclaimed(w), w, false),
		d.firstPassage(standsIn, func(p passage) card.Field { return w.accept(answer(d.content(p), w, true)) }),
	)
}

// unclaimed leaves out, for the product's version, the bare numbers under labels such as "Python version".
func (d *document) unclaimed(w *want) *text {
	var lines []line
	from := 0
	for _, p := range d.passages {
		claims := w.subject.isProduct && p.Kind.Terse() && !slices.ContainsFunc(p.Rest, w.subject.namesProduct)
		if claims && p.at >= from && len(trimBlank(d.lines[p.at+1:p.upTo])) == 1 {
			lines, from = append(lines, d.lines[from:p.at]...), p.upTo
		}
	}
	if from == 0 {
		return d.text
	}
	return d.part(append(lines, d.lines[from:]...))
}

// standIns are the passages that serve for a kind when nothing better does.
var standIns = map[field.Kind][]field.Kind{
	field.Actual:      {field.Description, field.Error},
	field.Expected:    {field.Proposal},
	field.Proposal:    {field.Expected},
	field.Motivation:  {field.Description},
	field.Description: {field.Actual, field.Motivation, field.Proposal},
	field.Environment: {field.OS},
}

// inTitle looks in a title, which is too short to hold steps.
func (d *document) inTitle(w *want) card.Field {
	if w.Kind == field.Steps || !w.first && !w.Kind.IsVersion() {
		return card.Field{}
	}
	return infer(d.text, w, false)
}

// finders look for the kinds that are found in the same way, whatever the field and the text.
var finders = map[field.Kind]func(*text) card.Field{
	field.Expected: findExpected, field.Actual: findActual, field.Error: findError, field.Trace: findTrace, field.Log: findLog, field.Command: findCommand,
	field.Config: findConfig, field.Sample: findSample, field.Location: findLocation, field.Measurement: findMeasurement,
}

// infer finds a field by what it means. In a text that is known to be about
// the field, less evidence will do.
func infer(t *text, w *want, about bool) card.Field {
	switch w.Kind {
	case field.OS:
		return findOS(t, about)
	case field.Browser:
		return findBrowser(t, about)
	case field.Environment:
		return cmp.Or(findOS(t, about), findBrowser(t, about))
	case field.Version, field.ToolVersion:
		return findVersion(t, w.subject, about)
	case field.Install:
		return findInstall(t, w.product)
	case field.Steps:
		return findSteps(t, w.title, about)
	case field.Screenshot:
		return t.firstLink(isPicture)
	case field.Proposal:
		return t.saying(proposes | wishes | expects)
	case field.Motivation:
		return t.saying(motivates)
	}
	if find, ok := finders[w.Kind]; ok {
		return find(t)
	}
	return findStated(t, w)
}
