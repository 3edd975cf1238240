package turn

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// isHandled reports whether a person has dealt with an issue. Where events do
// not say who made a change, it is the bot's if the bot has posted and makes such changes.
func (r Reader) isHandled(t thread.Thread, maintainerSpoke, botPosted bool) bool {
	if t.HasLabel(r.Pack.UntriagedLabels...) {
		return false
	}
	byPerson := func(e thread.Event, known, botWould bool) bool {
		if known {
			return !r.isBot(e.Actor) && !e.Actor.Is(t.Author.Login)
		}
		return !botPosted || !botWould
	}
	labelledByPerson := func(label string) bool {
		e, known := t.LastLabelEvent(label)
		return (known || !r.Pack.TemplateApplies(label)) && byPerson(e, known, r.isRouted(label))
	}
	assignedByPerson := func(login string) bool {
		e, known := lastAssignment(t, login)
		return byPerson(e, known, r.isRouted(login))
	}
	milestoned, known := t.LastEvent(thread.Milestoned)
	planned := t.Milestone != "" && byPerson(milestoned, known, false)
	typed, known := t.LastEvent(thread.Typed) // with no event, the type may be a template's
	planned = planned || (known && byPerson(typed, true, true))
	if t.Author.Maintainer && !r.isBot(t.Author) || maintainerSpoke || planned ||
		slices.ContainsFunc(t.Labels, labelledByPerson) || slices.ContainsFunc(t.Assignees, assignedByPerson) {
		return true
	}
	// Where there is an untriaged label, lacking it is enough, unless the bot took it off.
	takenOffByBot := func(label string) bool {
		e, known := t.LastLabelEvent(label)
		return !byPerson(e, known, true)
	}
	return len(r.Pack.UntriagedLabels) > 0 && !slices.ContainsFunc(r.Pack.UntriagedLabels, takenOffByBot)
}

func lastAssignment(t thread.Thread, login string) (thread.Event, bool) {
	for _, e := range slices.Backward(t.Events) {
		if e.Kind == thread.Assigned && strings.EqualFold(e.Name, login) {
			return e, true
		}
	}
	return thread.Event{}, false
}

// isRouted reports whether the pack has the bot apply a label or assign a login.
func (r Reader) isRouted(name string) bool {
	return thread.Has([]string{r.Pack.NeedsInfoLabel, r.Pack.EscalationLabel}, name) ||
		slices.ContainsFunc(r.Pack.Categories, func(c specpack.Category) bool {
			return thread.Has(c.Route.Labels, name) || thread.Has(c.Route.Assignees, name)
		})
}
