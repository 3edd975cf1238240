package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/vet"
)

// expectations returns each that docket knows, by the key of its name. What is
// required is looked for in the last turn, and what is forbidden in every turn.
func expectations() map[string]expectation {
	return map[string]expectation{
		// The form with "expected".
		"category":              typed(played.hasCategory),
		"shouldbeactionable":    typed(func(p played, want bool) string { return p.decidedIf(want, "finalize") }),
		"shouldaskfollowup":     typed(func(p played, want bool) string { return p.decidedIf(want, "follow_up") }),
		"expectedlabels":        each("not applied", played.hasLabel),
		"shouldextractfields":   typed(func(p played, names []string) string { return p.fieldsAre(true, names) }),
		"expectedmissingfields": typed(func(p played, names []string) string { return p.fieldsAre(false, names) }),
		"expectedquestions":     typed(func(p played, want int) string { return unless(p.asked() == want, p.asked()) }),

		// The form with "expectations".
		"expecteddecision":          typed(func(p played, want string) string { return p.decidedIf(true, want) }),
		"expectedcategory":          typed(played.hasCategory),
		"mincompleteness":           atLeast(played.score),
		"maxcompleteness":           atMost(played.score),
		"minfollowupquestions":      atLeast(played.asked),
		"maxfollowupquestions":      atMost(played.asked),
		"requiredquestionkeywords":  each("not asked", func(p played, word string) bool { return holds(questions(p.card), word) }),
		"forbiddenquestionkeywords": each("asked", func(p played, word string) bool { return !p.ever(questions, word) }),
		"expectedtools":             each("not called", played.called),
		"expectnosecretsrequested":  typed(played.asksNoSecret),
		"expecteduserloopcounts":    typed(played.hasRounds),
		"expectedallowedusers":      typed(played.hasParticipants),
		"maxtotaltokens":            atMost(played.tokens),

		// docket's own.
		"expecteddecisions":  typed(played.decidedInTurn),
		"expectedduplicate":  typed(played.hasDuplicate),
		"expectedfiles":      each("not among the first three suspects", played.suspects),
		"forbiddenlabels":    each("applied", func(p played, label string) bool { return !p.hasLabel(label) }),
		"requireddrafttext":  each("not in the draft", func(p played, text string) bool { return holds(body(p.card), text) }),
		"forbiddendrafttext": each("in a draft", func(p played, text string) bool { return !p.ever(body, text) }),
	}
}

func unless[T any](ok bool, got T) string {
	if ok {
		return ""
	}
	return fmt.Sprintf("got %v", got)
}

func atLeast(got func(played) int) expectation {
	return typed(func(p played, want float64) string { return unless(float64(got(p)) >= want, got(p)) })
}

func atMost(got func(played) int) expectation {
	return typed(func(p played, want float64) string { return unless(float64(got(p)) <= want, got(p)) })
}

// each expects ok of every item of a list, and names those that fail.
func each(failure string, ok func(played, string) bool) expectation {
	return typed(func(p played, items []string) string {
		items = slices.DeleteFunc(items, func(item string) bool { return ok(p, item) })
		if len(items) > 0 {
			return failure + ": " + strings.Join(items, ", ")
		}
		return ""
	})
}

func (p played) score() int                 { return p.card.Completeness.Score }
func (p played) asked() int                 { return len(p.card.Turn.Asked) }
func (p played) hasLabel(label string) bool { return p.issue.HasLabel(label) }

func (p played) hasCategory(want string) string {
	return unless(specpack.Key(want) == specpack.Key(p.card.Category), p.card.Category)
}

// decided reports whether a card's decision has this name, docket's or the Action's.
func decided(c card.Card, name string) bool {
	key := specpack.Key(name)
	switch key {
	case "followup":
		return c.Decision == card.Ask
	case "finalize":
		return c.Decision == card.Brief || c.Decision == card.Route
	case "stop":
		return c.Decision == card.None
	case "offtopic":
		return c.Decision == card.Redirect && c.Turn.Strike
	default:
		return key == string(c.Decision)
	}
}

func (p played) decidedIf(want bool, name string) string {
	return unless(decided(p.card, name) == want, fmt.Sprintf("%s (%s)", p.card.Decision, p.card.Reasoning))
}

func (p played) decidedInTurn(want []string) string {
	var got []card.Decision
	for _, turn := range p.turns {
		got = append(got, turn.Card.Decision)
	}
	return unless(slices.EqualFunc(p.turns, want, func(t Turn, name string) bool { return decided(t.Card, name) }), got)
}

// fieldsAre checks that each field, by name or alias, is supplied or is not. An
// optional field is never on a card's missing list, but a report can still lack it.
func (p played) fieldsAre(supplied bool, names []string) string {
	category, _ := p.pack.Category(p.card.Category)
	var problems []string
	for _, name := range names {
		f, listed := FieldCalled(category.Checklist, name)
		found, ok := p.card.Completeness.Fields[f.Name]
		switch {
		case !listed:
			problems = append(problems, fmt.Sprintf("%s is not on the %s checklist", name, category.Name))
		case supplied && !ok:
			problems = append(problems, name+" was not found")
		case !supplied && ok && !found.Invalid:
			problems = append(problems, fmt.Sprintf("%s was found: %.40q", name, found.Value))
		}
	}
	return strings.Join(problems, "; ")
}

// FieldCalled finds a checklist's field by its name, or else by an alias.
func FieldCalled(list specpack.Checklist, name string) (specpack.Field, bool) {
	if f, ok := list.Field(name); ok {
		return f, true
	}
	for _, f := range list.Fields {
		if slices.ContainsFunc(f.Aliases, func(alias string) bool { return specpack.Key(alias) == specpack.Key(name) }) {
			return f, true
		}
	}
	return specpack.Field{}, false
}

func body(c card.Card) string {
	if c.Draft == nil {
		return ""
	}
	return c.Draft.Body
}

var questionLine = regexp.MustCompile(`(?m)^(?:\d\. .*|.*[?？؟].*)$`)

// questions is what a follow-up asks, without its thanks and its warnings.
func questions(c card.Card) string {
	if c.Decision != card.Ask {
		return ""
	}
	return strings.Join(questionLine.FindAllString(body(c), -1), "\n")
}

func holds(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func (p played) ever(text func(card.Card) string, part string) bool {
	return slices.ContainsFunc(p.turns, func(t Turn) bool { return holds(text(t.Card), part) })
}

func (p played) called(tool string) bool {
	return slices.ContainsFunc(p.turns, func(t Turn) bool {
		return slices.ContainsFunc(t.Run.Steps, func(s card.Step) bool {
			return s.Kind == card.ToolStep && specpack.Key(s.Name) == specpack.Key(tool)
		})
	})
}

func (p played) tokens() (total int) {
	for _, turn := range p.turns {
		total += turn.Run.Usage.InputTokens + turn.Run.Usage.OutputTokens
	}
	return total
}

func (p played) asksNoSecret(want bool) string {
	for _, turn := range p.turns {
		for _, r := range turn.Checks {
			if want && r.Role == agent.Response && r.Check == vet.Secrets && r.Problem != "" {
				return r.Problem
			}
		}
	}
	return ""
}

func (p played) hasRounds(want map[string]int) string {
	got := map[string]int{}
	for login := range want {
		got[login] = 0
		i := slices.IndexFunc(p.talk.Participants, func(who *conversation.Participant) bool { return strings.EqualFold(who.Login, login) })
		if i >= 0 {
			got[login] = p.talk.Participants[i].Rounds
		}
	}
	return unless(maps.Equal(got, want), strings.TrimPrefix(fmt.Sprint(got), "map"))
}

func (p played) hasParticipants(want []string) string {
	var got []string
	for _, who := range p.talk.Participants {
		got = append(got, who.Login)
	}
	_, absent := thread.Split(want, got)
	_, extra := thread.Split(got, want)
	return unless(len(absent)+len(extra) == 0, got)
}

func (p played) hasDuplicate(want int) string {
	original, _ := p.card.Duplicate()
	return unless(original.Number == want, original.Number)
}

func (p played) suspects(path string) bool {
	return slices.ContainsFunc(p.card.Files[:min(3, len(p.card.Files))], func(f card.SuspectedFile) bool { return f.Path == path })
}
