package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// threadTitle is what goes in the edge of a thread's pane. A title too long for
// that is left to threadHead, until the head has scrolled away.
func threadTitle(number int, title string, width int) (edge string, whole bool) {
	edge = hash(number) + " " + paint.Line(title)
	return edge, paint.Width(edge) <= width
}

// threadHead is what stands above a report: who filed it, how it has been sorted, and the pull requests that name it.
func threadHead(c canvas, th *thread.Thread) []string {
	t := c.theme
	var lines []string
	if _, whole := threadTitle(th.Number, th.Title, c.width); !whole {
		lines = paint.Wrap(t.Strong.Render(paint.Line(th.Title)), c.width, "")
	}
	var facts []string
	add := func(when bool, style paint.Ink, text string) {
		if when && text != "" {
			facts = append(facts, style.Render(paint.Line(text)))
		}
	}
	add(th.Closed, t.Warn, joined(" by ", joined(" as ", "closed", spoken(th.Reason)), th.Closer()))
	add(th.Locked, t.Warn, joined(" as ", "locked", th.LockReason))
	add(true, t.Muted, joined(" ", th.Author.Login, when(th.CreatedAt)))
	add(th.NewAuthor, t.Good, "new here")
	add(th.Author.Maintainer, t.Muted, "maintainer")
	add(th.Author.Contributor, t.Muted, "contributor")
	add(th.Replies > 0, t.Muted, card.Count(th.Replies, "comment"))
	add(th.Reactions > 0, t.Muted, card.Count(th.Reactions, "reaction"))
	add(th.Type != "", t.Keyword, "type "+th.Type)
	add(true, t.Keyword, strings.Join(th.Labels, ", "))
	add(th.Milestone != "", t.Keyword, "milestone "+th.Milestone)
	add(len(th.Assignees) > 0, t.Keyword, "@"+strings.Join(th.Assignees, " @"))
	lines = append(lines, paint.Wrap(strings.Join(facts, t.Line.Render(" · ")), c.width, "")...)
	return append(lines, pullLines(c, th)...)
}

// pullLines lists a few pull requests, those that fix the issue first. Any others are among the events.
func pullLines(c canvas, th *thread.Thread) []string {
	const most = 3
	t := c.theme
	var fixing, naming []string
	for _, p := range slices.Backward(th.Pulls) {
		style := map[string]paint.Ink{"open": t.Warn, "merged": t.Good, "closed": t.Muted}[p.State()]
		line := func(does string) string {
			return paint.Cut(style.Render(p.State()+" PR")+" "+t.Accent.Render(hash(p.Number))+t.Muted.Render(does)+paint.Line(p.Title), c.width)
		}
		if p.Fixes(th.Number) {
			fixing = append(fixing, line(" fixes it: "))
		} else {
			naming = append(naming, line(" names it: "))
		}
	}
	lines := slices.Concat(fixing, naming)
	if len(lines) > most {
		lines = append(lines[:most], t.Muted.Render("and "+card.Count(len(lines)-most, "more pull request")))
	}
	return lines
}

// eventLines says who did what, with a line for all that one person did in one go.
func eventLines(c canvas, events []thread.Event) []string {
	var lines []string
	for len(events) > 0 {
		first := events[0]
		together := countWhile(events, func(e thread.Event) bool {
			return e.Actor.Login == first.Actor.Login && e.At.Sub(first.At) < 5*time.Minute
		})
		var deeds []string
		previous := ""
		for _, e := range events[:together] {
			verb, object := describeEvent(e)
			if verb == previous {
				verb = ""
			} else {
				previous = verb
			}
			deeds = append(deeds, joined(" ", verb, object))
		}
		line := joined(" · ", "• "+joined(" ", first.Actor.Login, joined(", ", deeds...)), when(first.At))
		lines, events = append(lines, paint.Wrap(c.theme.Muted.Render(paint.Line(line)), c.width, "  ")...), events[together:]
	}
	if lines == nil {
		return nil
	}
	return append([]string{""}, lines...)
}

func describeEvent(e thread.Event) (verb, object string) {
	switch e.Kind {
	case thread.Labeled:
		return "labelled it", e.Name
	case thread.Unlabeled:
		return "took off", e.Name
	case thread.Milestoned:
		return "set the milestone", e.Name
	case thread.Demilestoned:
		return "took off the milestone", e.Name
	case thread.Typed:
		return "set the type", cmp.Or(e.Name, "to none")
	case thread.Renamed:
		return "changed the title from", "“" + e.Was + "”"
	case thread.Referenced:
		return "named it in commit", fmt.Sprintf("%.7s", e.Commit)
	case thread.CrossReferenced:
		return "named it in", hash(e.Source)
	case thread.Closed, thread.Reopened:
		return joined(" in commit ", string(e.Kind)+" it", fmt.Sprintf("%.7s", e.Commit)), ""
	}
	return string(e.Kind), e.Name
}
