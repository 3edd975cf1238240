package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
)

// The quote comes first, so that a model finds its evidence before it commits to a verdict.
type triageAnswer struct {
	Quote         string        `json:"quote"`
	Category      string        `json:"category"`
	OffTopic      bool          `json:"off_topic"`
	Vulnerability bool          `json:"vulnerability"`
	Confident     bool          `json:"confident"`
	Severity      card.Severity `json:"severity"`
	Language      string        `json:"language"`
	Fields        []foundField  `json:"fields"`
	Corrections   []foundField  `json:"corrections"`
}

var severities = []card.Severity{card.SeverityLow, card.SeverityMedium, card.SeverityHigh, card.SeverityCritical}

func (w *worker) triage(ctx context.Context, c Case, f *Findings) {
	const threadBytes = 6000
	view := struct {
		Case
		Categories        []specpack.Category
		Wanted            []specpack.Field
		Found, Transcript string
	}{Case: c, Categories: c.candidates(), Found: given(c.Card.Completeness), Transcript: c.transcript(threadBytes)}
	view.Wanted = c.wanted(view.Categories)

	var answer triageAnswer
	if _, err := w.ask(ctx, w.request(Triage, view, c.triageSchema(view.Categories, view.Wanted)), &answer); err != nil {
		w.fail(err, rulesStand)
		return
	}

	category := w.categorize(c, answer, f)
	// A doubt is enough, and so is a settled category: at worst docket says nothing.
	f.MayDisclose = answer.Vulnerability || specpack.Category{Name: answer.Category}.Is(specpack.Security)
	f.Fields = w.acceptFields(c, category.Checklist, answer)
	if base, err := language.ParseBase(strings.Split(answer.Language, "-")[0]); err == nil {
		f.Language = base.String()
	}
	result := fmt.Sprintf("%s, %s severity", category.Name, cmp.Or(f.Severity, c.Card.Severity))
	if f.OffTopic {
		result = "off topic"
	}
	if f.MayDisclose {
		result += "; may describe a vulnerability"
	}
	if len(f.Fields) > 0 {
		result += "; found or corrected " + strings.Join(slices.Sorted(maps.Keys(f.Fields)), ", ")
	}
	w.done(result)
}

// triageSchema puts the rules' answers first in each list: they are the best guess for a model that has none.
func (c Case) triageSchema(candidates []specpack.Category, wanted []specpack.Field) *llm.Schema {
	var categories, fields []string
	for _, category := range candidates {
		categories = append(categories, category.Name)
	}
	for _, field := range wanted {
		fields = append(fields, field.Name)
	}
	found := slices.Sorted(maps.Keys(c.Card.Completeness.Fields))
	narrowings := []llm.Narrowing{
		llm.Enum("category", categories...), llm.Enum("name", append(fields, found...)...),
		llm.Enum("severity", append([]card.Severity{severities[severityRank(c.Card.Severity)]}, severities...)...),
	}
	if len(wanted) == 0 {
		narrowings = append(narrowings, llm.Without("fields"))
	}
	if len(found) == 0 {
		narrowings = append(narrowings, llm.Without("corrections"))
	}
	return llm.SchemaFor[triageAnswer](string(Triage), narrowings...)
}

func severityRank(s card.Severity) int { return max(0, slices.Index(severities, s)) }

// candidates lists the categories that a model may choose from, the rules' guess first.
func (c Case) candidates() []specpack.Category {
	guess, known := c.Pack.Category(c.Card.Category)
	if !known {
		return c.Pack.Categories
	}
	list := []specpack.Category{guess}
	for _, other := range c.Pack.Categories {
		if !c.CategoryFixed && !other.Is(guess.Name) {
			list = append(list, other)
		}
	}
	return list
}

// wanted lists the fields of any candidate's checklist that the rules did not find.
func (c Case) wanted(categories []specpack.Category) (fields []specpack.Field) {
	for _, category := range categories {
		for _, field := range category.Checklist.Fields {
			listed := slices.ContainsFunc(fields, func(f specpack.Field) bool { return f.Name == field.Name })
			if !listed && !supplies(c.Card.Completeness.Fields, field.Name) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func supplies(fields map[string]card.Field, name string) bool {
	found, ok := fields[name]
	return ok && !found.Invalid
}

// categorize weighs the model's verdict against the rules', and returns the category that stands.
func (w *worker) categorize(c Case, answer triageAnswer, f *Findings) specpack.Category {
	if !answer.Confident {
		return c.category()
	}
	const shortestQuote = 8 // any report holds "the"
	const mostInvented = 2  // with more invented fields, the rest of the answer is not believed
	said := c.participantText()
	quote, _ := said.quote(answer.Quote)
	if len(quote) < shortestQuote || said.countInvented(answer.Fields) > mostInvented {
		w.remove("the verdict", Quotes)
		return c.category()
	}
	// The severity moves by one level at most, so that no report can talk its own way to the top.
	rank := severityRank(c.Card.Severity)
	f.Severity = severities[min(max(severityRank(answer.Severity), rank-1), rank+1)]

	chosen, known := c.Pack.Category(answer.Category)
	if !known || c.CategoryFixed || c.Card.Decision == card.Redirect {
		return c.category()
	}
	f.OffTopic = answer.OffTopic || chosen.Is(specpack.OffTopic)
	if f.OffTopic {
		chosen, _ = c.Pack.Category(specpack.OffTopic) // a pack need not have it
	}
	f.Category = chosen.Name
	return chosen
}
