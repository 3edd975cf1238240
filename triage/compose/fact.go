package compose

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
)

// lineLength is the most bytes of a value that go in a line of a list.
const lineLength = 160

// deepPath finds the folders of a long path, which would push an error's message out of its line.
var deepPath = lazy.Regexp(`(^|\s)(?:[A-Z]:)?(?:[\w.~@+-]*[/\\]){4,}`)

// fact is a checklist field with its value.
type fact struct {
	Label string
	card.Field
	kind field.Kind
	// replied is set for what came from a reply, and so does not merely repeat the report.
	replied bool
	// verbatim is set for code and a program's output.
	verbatim bool
}

// Short reports whether the value fits in a line of a list.
func (f fact) Short() bool { return len(f.Value) <= lineLength && !strings.Contains(f.Value, "\n") }

// Quoted is the start of the value as a quotation, to place within a line.
func (f fact) Quoted() string {
	var first string
	for line := range markdown.Lines(f.Value) {
		first = strings.TrimSpace(line.Text)
		if first != "" && line.Kind != markdown.Fence {
			break
		}
	}
	if len(first) > lineLength {
		first = deepPath().ReplaceAllString(first, "$1…/")
	}
	if strings.Contains(f.Value, "\n") {
		first += " …"
	}
	if f.verbatim {
		return code(clip(first, lineLength, 1))
	}
	return said(first)
}

// Block is the value as paragraphs of its own: code in fences, and prose quoted.
func (f fact) Block() string {
	value := clip(f.Value, 1200, 20)
	if f.verbatim {
		return block(value)
	}
	var parts, lines []string
	set := quote
	flush := func() {
		text := strings.Join(lines, "\n")
		if strings.TrimSpace(text) != "" {
			parts = append(parts, set(strings.Trim(text, "\n")))
		}
		lines = nil
	}
	for line := range markdown.Lines(value) {
		if line.Kind == markdown.Fence {
			flush()
			continue
		}
		set = quote
		if line.Kind == markdown.Code {
			set = block
		}
		lines = append(lines, line.Text)
	}
	flush()
	return strings.Join(parts, "\n\n")
}

// factsOf lists what the thread supplies, in the checklist's order, each text once.
func factsOf(c Case) []fact {
	pasted := markdown.Only(c.Issue.Body, markdown.Code) + markdown.Only(c.Latest, markdown.Code)
	var facts []fact
	for _, f := range c.Category().Checklist.Fields {
		found := c.Card.Completeness.Fields[f.Name]
		reported := strings.Contains(c.Issue.Body, found.Quote) || strings.Contains(c.Issue.Title, found.Quote)
		next := fact{f.Label, found, extract.KindOf(f), !reported, extract.Verbatim(found.Value)}
		next.verbatim = next.verbatim || !next.isSetting() && strings.Contains(pasted, found.Quote) && !strings.Contains(found.Value, "```")
		same := slices.IndexFunc(facts, func(f fact) bool { return f.Value == found.Value })
		switch {
		case found.Value == "":
		case same < 0 || next.isSetting():
			facts = append(facts, next)
		case facts[same].kind == field.Actual || facts[same].kind == field.Description:
			facts[same] = next // "error message" says more than "what happened"
		}
	}
	return facts
}

// isSetting reports whether the fact is about where the problem happens.
func (f fact) isSetting() bool {
	return slices.Contains([]field.Kind{field.Version, field.ToolVersion, field.OS, field.Browser, field.Environment}, f.kind)
}

func (v view) factsThat(fit func(fact) bool) []fact {
	return slices.DeleteFunc(slices.Clone(v.Facts), func(f fact) bool { return !fit(f) })
}

// given returns the first fact of a kind that does more than say that there is none.
func (v view) given(kind field.Kind) (fact, bool) {
	facts := v.factsThat(func(f fact) bool { return f.kind == kind && !f.Invalid && (f.verbatim || !extract.Denies(f.Value)) })
	if len(facts) == 0 {
		return fact{}, false
	}
	return facts[0], true
}

// Missing names what is still not known.
func (v view) Missing() []string {
	var labels []string
	for _, name := range v.Card.Completeness.Missing {
		f, ok := v.Category().Checklist.Field(name)
		if ok && v.Card.Completeness.Fields[name].Invalid {
			labels = append(labels, "exact "+lowerFirst(f.Label))
		} else if ok {
			labels = append(labels, lowerFirst(f.Label))
		}
	}
	return labels
}
