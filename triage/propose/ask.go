package propose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/thread"
)

// nearThreshold is the gap in points within which a strict pack asks two questions, and not three.
const nearThreshold = 20

// Questions returns the fields to ask for now, and a sentence that says why. It returns none for a workable report.
func Questions(c Case) (fields []string, why string) {
	done := c.Card.Completeness
	if c.Pack.Quiet() {
		start := c.startingPoint()
		if start != "" && c.Form != card.Ask {
			return nil, "Work can start: " + start + "."
		}
		if c.Habits.SeldomAsked && len(c.Earlier) == 0 && c.Form != card.Ask && !c.Talk.Summoned() && !c.namesFault() {
			return nil, "It names no fault, and maintainers seldom ask about issues like it."
		}
		lacking := c.lacking()
		if lacking != "" {
			return mostUseful(c), "It has no " + inWords([]string{lacking}) + ", and no example to run."
		}
		return mostUseful(c), "Nobody could start work on it: it gives no way to see the problem."
	}
	score := fmt.Sprintf("The report scores %d against a threshold of %d", done.Score, done.Threshold)
	most := 3
	switch {
	case done.Score >= done.Threshold && c.Form != card.Ask:
		return nil, score + "."
	case len(done.Missing) == 0:
		return nil, score + ", but nothing is left to ask."
	case c.fixUnderReview() != 0 && c.Form != card.Ask:
		return nil, fmt.Sprintf("%s, but #%d says that it fixes it.", score, c.fixUnderReview())
	case done.Threshold-done.Score <= nearThreshold:
		most = 2
	}
	return slices.Clone(done.Missing[:min(most, len(done.Missing))]), score + "."
}

// mostUseful returns the one or two things that would let work start: a way to reproduce the
// problem, or else the heaviest missing field; and what its kind needs, or else a version.
func mostUseful(c Case) (fields []string) {
	missing, lacking := c.Card.Completeness.Missing, c.lacking()
	recipe := slices.IndexFunc(missing, func(name string) bool { return isRecipe(c.kindOf(name)) })
	switch {
	case recipe >= 0:
		fields = append(fields, missing[recipe])
	case lacking == "" && len(missing) > 0:
		fields = append(fields, missing[0])
	}
	version := slices.IndexFunc(missing, func(name string) bool { return c.kindOf(name) == field.Version })
	switch {
	case lacking != "":
		return thread.Union(fields, lacking)
	case version >= 0 && !c.isBlank() && !versionNumber().MatchString(c.Report.Title+"\n"+proseOf(c.ownWords())):
		return thread.Union(fields, missing[version])
	}
	return fields
}

func quotes(text string, found card.Field) bool { return strings.Contains(text, found.Quote) }

func inWords(fields []string) string { return strings.ReplaceAll(strings.Join(fields, ", "), "_", " ") }
