// Package extract finds a checklist's fields in a report, with no model, and
// scores how complete the report is.
//
// A field is looked for under its own name, then under any label that means
// the same (package field), then in what the report says and pastes (cues.txt).
package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/snip"
)

// Report is what an issue's participants wrote, already redacted.
type Report struct {
	Title, Body string
	Replies     []Reply // oldest first
	// Product is the repository's name, if known. It tells the product's version from a dependency's.
	Product string
}

// Reply is a participant's comment.
type Reply struct {
	Text  string
	Asked []string // the fields that docket had last asked this person for, in order
	// Prompt is the comment that asked, if known. It tells docket's words from an answer typed inside a quotation of them.
	Prompt string
}

// Fields finds the checklist's fields, by name. Each quote is a substring of the title, the body or a reply.
func Fields(r Report, list specpack.Checklist, pack *specpack.Pack) map[string]card.Field {
	fields := map[string]card.Field{}
	if len(list.Fields) == 0 {
		return fields
	}
	body, title := readBody(r.Body, pack), asWritten(r.Title)
	body.dropNonAnswers(r.Title, r.Product)
	body.markCalls(r.Product)
	wants := wantsOf(list, r.Product, title.text, pack)
	summarise := func(w *want) card.Field { return summary(title, body, w) }
	for _, w := range wants {
		found := w.firstOf(body.labelled, title.headline, body.inferred, title.inTitle, summarise)
		if exists(found) {
			fields[w.Name] = found
		}
	}
	topic := strings.ToLower(r.Title + " " + snip.Words(r.Body, maxValue))
	for _, reply := range r.Replies {
		if !OnlyHolds(reply.Text) {
			newReply(reply, wants).addTo(fields, topic)
		}
	}
	return fields
}

// want is a field of the checklist, ready to be looked for.
type want struct {
	specpack.Field
	field.Meaning
	names    []string
	loose    []string // its names, as Meaning.Key has them
	subject  subject  // for a version
	siblings []*want  // the earlier and later fields of its kind
	first    bool     // none of its siblings is earlier

	product string
	title   *text
	pack    *specpack.Pack
}

func wantsOf(list specpack.Checklist, product string, title *text, pack *specpack.Pack) []*want {
	wants := make([]*want, len(list.Fields))
	for i, f := range list.Fields {
		w := &want{Field: f, Meaning: meaningOf(f), names: namesOf(f), product: product, title: title, pack: pack}
		for _, name := range append([]string{f.Name, f.Label}, f.Aliases...) {
			w.loose = append(w.loose, field.Read(strings.ReplaceAll(name, "_", " ")).Key)
		}
		for _, earlier := range wants[:i] {
			if earlier.Kind == w.Kind && w.Kind != field.Other {
				earlier.siblings, w.siblings = append(earlier.siblings, w), append(w.siblings, earlier)
			}
		}
		w.first = len(w.siblings) == 0
		if w.Kind.IsVersion() {
			w.subject = subjectOf(w)
		}
		wants[i] = w
	}
	return wants
}

// namesOf returns a field's name, label and aliases, as specpack.Key has them.
func namesOf(f specpack.Field) (names []string) {
	for _, name := range append([]string{f.Name, f.Label}, f.Aliases...) {
		key := specpack.Key(name)
		if key != "" {
			names = append(names, key)
		}
	}
	return names
}

func (w *want) isNamedBy(l label) bool {
	return l.rank != leadInRank && (slices.Contains(w.names, specpack.Key(l.name)) || len(w.siblings) == 0 && l.Key != "" && slices.Contains(w.loose, l.Key))
}

// mayInfer reports whether anything of the field's kind can fill it. With two
// logs on a checklist, a log that is named as neither is the first.
func (w *want) mayInfer(d *document) bool {
	return w.Kind.IsVersion() || w.first && !slices.ContainsFunc(w.siblings, func(sibling *want) bool {
		return slices.ContainsFunc(d.passages, func(p passage) bool { return sibling.isNamedBy(p.label) })
	})
}

// accept passes what a search found through Accept.
func (w *want) accept(found card.Field) card.Field {
	if exists(found) {
		found, _ = Accept(w.Field, found, w.pack)
	}
	return found
}

// A search looks for a field in one way.
type search func(*want) card.Field

// firstOf returns the first valid value that the searches find, or else the first invalid one.
func (w *want) firstOf(searches ...search) (invalid card.Field) {
	for _, find := range searches {
		found := w.accept(find(w))
		if exists(found) && !found.Invalid {
			return found
		}
		invalid = cmp.Or(invalid, found)
	}
	return invalid
}

// KindOf says what a checklist's field means, from its name or else its label.
func KindOf(f specpack.Field) field.Kind { return meaningOf(f).Kind }

func meaningOf(f specpack.Field) field.Meaning {
	m := field.Read(strings.ReplaceAll(f.Name, "_", " "))
	if !m.Known {
		m = field.Read(f.Label)
	}
	if m.Kind == field.Version && slices.ContainsFunc(m.Rest, func(w string) bool { return tools.Has(w) || toolClasses[w] != nil }) {
		m.Kind = field.ToolVersion
	}
	return m
}
