package extract

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
)

// Score weighs the fields that Fields or Accept gave against a checklist. A
// waived field earns its weight and is not missing. The warnings are the
// pack's contradiction rules that the fields trip.
func Score(r Report, list specpack.Checklist, pack *specpack.Pack, fields map[string]card.Field, waived []string) (c card.Completeness, warnings []string) {
	c = card.Completeness{Threshold: list.Threshold, Missing: []string{}, Fields: map[string]card.Field{}}
	var earned, total int
	if len(list.Fields) > 0 {
		earned, total = bonuses(r, pack)
	}
	heaviestFirst := slices.SortedStableFunc(slices.Values(list.Fields), func(a, b specpack.Field) int {
		return cmp.Compare(b.Weight, a.Weight)
	})
	for _, f := range heaviestFirst {
		total += f.Weight
		found, present := fields[f.Name]
		if present {
			c.Fields[f.Name] = found
		}
		switch {
		case isWaived(f, waived), present && !found.Invalid:
			earned += f.Weight
		case !f.Optional:
			c.Missing = append(c.Missing, f.Name)
			if present {
				earned += f.Weight / 3
			}
		}
	}
	// A form that requires nothing does not make an empty report complete.
	for _, f := range lackingAccount(r, list, fields, waived) {
		c.Missing, total = append(c.Missing, f.Name), total+max(total, 1)
	}
	c.Score = percent(earned, total)
	for _, rule := range pack.Contradictions {
		if rule.Applies(fields[rule.Field1].Value, fields[rule.Field2].Value) {
			warnings = append(warnings, fmt.Sprintf("%s and %s disagree: %s", rule.Field1, rule.Field2, cmp.Or(rule.Description, rule.Name)))
		}
	}
	return c, warnings
}

func isWaived(f specpack.Field, waived []string) bool {
	return slices.ContainsFunc(waived, func(name string) bool { return specpack.Key(name) == specpack.Key(f.Name) })
}

// lackingAccount returns the optional fields that would say what is wrong and how to
// see it, if the checklist requires no such field and the report's body fills none.
func lackingAccount(r Report, list specpack.Checklist, fields map[string]card.Field, waived []string) (lacking []specpack.Field) {
	for _, f := range list.Fields {
		kind := KindOf(f)
		found, present := fields[f.Name]
		present = present && !strings.Contains(r.Title, found.Quote)
		switch {
		case kind.Terse() || kind == field.Environment || kind == field.Other && (!present || len(found.Value) <= maxTerse):
		case present || isWaived(f, waived) || kind.Told() && !f.Optional:
			return nil
		case kind.Told() && kind != field.Expected:
			lacking = append(lacking, f)
		}
	}
	return lacking
}

// percent rounds halves to even. With nothing to earn, nothing is lacking.
func percent(earned, total int) int {
	if total <= 0 {
		return 100
	}
	return int(math.RoundToEven(float64(100*earned) / float64(total)))
}

func bonuses(r Report, pack *specpack.Pack) (earned, total int) {
	if len(pack.Bonuses) == 0 {
		return 0, 0
	}
	texts := []string{r.Title, OwnWords(r.Body, pack)}
	for _, reply := range r.Replies {
		texts = append(texts, OwnWords(reply.Text, pack))
	}
	for _, b := range pack.Bonuses {
		total += b.Points
		if slices.ContainsFunc(texts, b.Pattern.Match) {
			earned += b.Points
		}
	}
	return earned, total
}
