// Package extract finds a checklist's fields in a report, with no model, and
// scores how complete the report is.
//
// A field is looked for under its own name, then under any label that means
// the same (package field), then in what the report says and pastes (cues.txt).
package extract

import (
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
	wants := wantsOf(list, setting{r.Product, title.text, pack})
	searches := []search{
		body.labelled,
		title.headline,
		body.inferred,
		title.inTitle,
		func(w *want) (card.Field, bool) { return summary(title, body, w) },
	}
	for _, w := range wants {
		if found, ok := w.firstOf(searches...); ok {
			fields[w.Name] = found
		}
	}
	topic := strings.ToLower(r.Title + " " + snip.Words(r.Body, maxValue))
	stock := stockOf(pack)
	for _, reply := range r.Replies {
		newReply(reply, wants, stock).addTo(fields, topic)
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
	setting
}

// setting is what all the searches in one report share.
type setting struct {
	product string
	title   *text
	pack    *specpack.Pack
}

func wantsOf(list specpack.Checklist, in setting) []*want {
	wants := make([]*want, len(list.Fields))
	for i, f := range list.Fields {
		w := &want{Field: f, Meaning: meaningOf(f), names: namesOf(f), setting: in}
		for _, name := range append([]string{f.Name, f.Label}, f.Aliases...) {
			w.loose = append(w.loose, field.Read(strings.ReplaceAll(name, "_", " ")).Key)
		}
		for _, earlier := range wants[:i] {
			if earlier.Kind == w.Kind && w.Kind != Other {
				earlier.siblings, w.siblings = append(earlier.siblings, w), append(w.siblings, earlier)
			}
		}
		w.first = len(w.siblings) == 0
		if w.isVersion() {
			w.subject = subjectOf(w)
		}
		wants[i] = w
	}
	return wants
}

// namesOf returns a field's name, label and aliases, as specpack.Key has them.
func namesOf(f specpack.Field) (names []string) {
	for _, name := range append([]string{f.Name, f.Label}, f.Aliases...) {
		if key := specpack.Key(name); key != "" {
			names = append(names, key)
		}
	}
	return names
}

func (w *want) isVersion() bool { return isVersionKind(w.Kind) }

func isVersionKind(k field.Kind) bool { return k == field.Version || k == field.ToolVersion }

func (w *want) isNamedBy(l label) bool {
	if l.rank == leadInRank {
		return false
	}
	if slices.Contains(w.names, specpack.Key(l.name)) {
		return true
	}
	return l.Key != "" && slices.Contains(w.loose, l.Key) && len(w.siblings) == 0
}

// mayInfer reports whether anything of the field's kind can fill it. With two
// logs on a checklist, a log that is named as neither is the first.
func (w *want) mayInfer(d *document) bool {
	return w.isVersion() || w.first && !slices.ContainsFunc(w.siblings, func(sibling *want) bool {
		return slices.ContainsFunc(d.passages, func(p passage) bool { return sibling.isNamedBy(p.label) })
	})
}

// accept passes what a search found through Accept.
func (w *want) accept(found card.Field, ok bool) (card.Field, bool) {
	if !ok {
		return card.Field{}, false
	}
	return Accept(w.Field, found, w.pack)
}

// A search looks for a field in one way.
type search func(*want) (card.Field, bool)

// firstOf returns the first valid value that the searches find, or else the first invalid one.
func (w *want) firstOf(searches ...search) (best card.Field, some bool) {
	for _, find := range searches {
		found, ok := w.accept(find(w))
		if ok && !found.Invalid {
			return found, true
		}
		if ok && !some {
			best, some = found, true
		}
	}
	return best, some
}
