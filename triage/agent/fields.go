package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/snip"
)

type foundField struct {
	Name  string `json:"name"`
	Quote string `json:"quote"`
	Value string `json:"value"`
}

// acceptFields returns the fields that a model found or corrected, and that pass the checks.
func (w *worker) acceptFields(c Case, list specpack.Checklist, answer triageAnswer) map[string]card.Field {
	if len(answer.Fields)+len(answer.Corrections) == 0 {
		return nil
	}
	said, known, accepted := c.participantText(), extract.Fields(c.Report, list, c.Pack), map[string]card.Field{}
	for _, f := range list.Fields {
		offers, isCorrection := answer.Fields, supplies(known, f.Name)
		if isCorrection {
			offers = answer.Corrections
		}
		i := slices.IndexFunc(offers, func(o foundField) bool { return o.Name == f.Name })
		if i < 0 || offers[i].Value == known[f.Name].Value {
			continue
		}
		found, ok := said.field(offers[i], offers)
		if isCorrection && offers[i].Value == "" { // it must quote the value that it calls no answer
			_, quotesValue := locate(known[f.Name].Value, found.Quote)
			found, ok = card.Field{}, quotesValue
		} else if ok {
			found, ok = extract.Accept(f, found, c.Pack)
			ok = ok && suits(f, found, c.Report.Title, known, accepted) && (!isCorrection || !found.Invalid)
		}
		if !ok {
			w.remove(f.Name, Quotes)
			continue
		}
		accepted[f.Name] = found
	}
	return accepted
}

// participantText is what the participants wrote, in the order in which to search it.
type participantText struct {
	texts []string
	pack  *specpack.Pack
}

func (c Case) participantText() participantText {
	const mostReplies = 50 // more than a transcript can show
	said := participantText{[]string{c.Report.Body, c.Report.Title}, c.Pack}
	for _, reply := range c.Report.Replies[max(0, len(c.Report.Replies)-mostReplies):] {
		said.texts = append(said.texts, reply.Text)
	}
	return said
}

// quote finds words that a participant said, and did not merely quote or leave in from a template.
func (said participantText) quote(quote string) (string, bool) {
	for _, text := range said.texts {
		if exact, ok := locate(quote, text); ok {
			if _, own := locate(exact, extract.OwnWords(text, said.pack)); own {
				return exact, true
			}
		}
	}
	return "", false
}

// field returns an offered field with its quote as it was written, and reports whether that supports the value.
func (said participantText) field(offer foundField, all []foundField) (card.Field, bool) {
	quote, ok := said.quote(offer.Quote)
	found := card.Field{Value: strings.TrimSpace(offer.Value), Quote: quote}
	return found, ok && supports(found) && !offeredForMany(offer.Value, all)
}

// countInvented counts, among the first few offers, those that the participants' text does not support.
func (said participantText) countInvented(offers []foundField) (count int) {
	const first = 8
	for _, offer := range offers[:min(len(offers), first)] {
		_, ok := said.field(offer, offers)
		if !ok && offer.Value != "" {
			count++
		}
	}
	return count
}

// supports reports whether a value says nothing that its quote does not.
func supports(f card.Field) bool {
	quote, value := words(f.Quote), words(f.Value)
	held := func(word string) bool {
		if unicode.IsDigit(rune(word[0])) { // "2.4" is not held by "2.4.1", nor "1" by "11"
			return slices.ContainsFunc(quote, func(q string) bool { return strings.TrimLeftFunc(q, notDigit) == word })
		}
		return strings.Contains(strings.Join(quote, " "), word)
	}
	return len(value) > 0 && len(f.Value) <= len(f.Quote)+20 && visible(f.Value) == f.Value &&
		!slices.ContainsFunc(value, func(word string) bool { return !held(word) })
}

func notDigit(r rune) bool { return !unicode.IsDigit(r) }

// suits catches a true quote that is filed under the wrong field, as a weak model's often are.
func suits(f specpack.Field, found card.Field, title string, others ...map[string]card.Field) bool {
	for _, fields := range others {
		for name, other := range fields {
			if name != f.Name && strings.EqualFold(snip.Flat(other.Value), snip.Flat(found.Value)) {
				return false
			}
		}
	}
	const longestName, shortestAccount = 80, 15
	switch extract.KindOf(f) {
	case field.Version, field.ToolVersion, field.Measurement:
		return len(found.Value) <= longestName && strings.ContainsFunc(found.Value, unicode.IsDigit)
	case field.OS, field.Browser:
		return len(words(found.Value)) <= 6 && len(found.Value) <= longestName
	case field.Error, field.Command:
		return len(words(found.Value)) <= 6 || isProgramText(found.Value)
	case field.Trace, field.Log, field.Config:
		return len(found.Value) >= shortestAccount && isProgramText(found.Value)
	case field.Steps, field.Sample:
		return len(found.Value) >= shortestAccount && !strings.Contains(title, found.Quote)
	}
	return true
}

// isProgramText reports whether a value looks like a program's output or input, and not a description of it.
func isProgramText(value string) bool {
	return extract.Verbatim(value) || strings.ContainsAny(value, ":/\\_=`\"") || strings.Contains(value, " -")
}

// offeredForMany reports whether one value is offered for three fields or more, as a weak model does.
func offeredForMany(value string, offered []foundField) bool {
	names := map[string]bool{}
	for _, o := range offered {
		if o.Value == value {
			names[o.Name] = true
		}
	}
	return len(names) > 2
}
