package ui

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
	"github.com/docket/docket/ui/internal/paint"
	"github.com/docket/docket/ui/internal/prose"
)

// renderThread draws a report with its comments and events. It can take a while, so it runs outside Update.
func renderThread(c canvas, th *thread.Thread) []passage {
	t, renderer := c.theme, prose.New(c.theme, c.width)
	passages := plainPassages(threadHead(c, th))
	body := renderer.Parts(th.Body)
	if len(body) == 0 {
		body = []prose.Part{{Lines: []string{t.Muted.Render("No description.")}}}
	}
	passages = appendParts(passages, body)

	comments, events := th.AllComments(), th.Events
	for i := 0; i < len(comments); {
		// Events have a passage even when there are none, so that reading them later moves no other.
		earlier := countWhile(events, func(e thread.Event) bool { return !e.At.After(comments[i].CreatedAt) })
		passages, events = append(passages, plainPassages(eventLines(c, events[:earlier]))...), events[earlier:]
		passages = appendParts(passages, []prose.Part{{Lines: []string{""}}})

		first := len(passages)
		agreeing := countWhile(comments[i:], func(c thread.Comment) bool { return onlyAgrees(th, c) })
		if agreeing > 0 {
			passages = append(passages, agreements(c, th, comments[i:i+agreeing]))
		} else {
			passages = appendParts(passages, commentParts(c, renderer, th, comments[i]))
		}
		i += max(agreeing, 1)
		passages[first].comment, passages[first].id = i, comments[i-1].ID
	}
	return append(passages, plainPassages(eventLines(c, events))...)
}

func appendParts(passages []passage, parts []prose.Part) []passage {
	for _, part := range parts {
		passages = append(passages, passage{Part: part})
	}
	return passages
}

// countWhile counts the items at the start that pass a test.
func countWhile[T any](items []T, test func(T) bool) (n int) {
	for n < len(items) && test(items[n]) {
		n++
	}
	return n
}

func commentParts(c canvas, renderer *prose.Renderer, th *thread.Thread, comment thread.Comment) []prose.Part {
	body, marker := splitMarker(comment)
	parts := append([]prose.Part{{Lines: []string{byline(c, th, comment)}}}, renderer.Parts(body)...)
	if marker != "" {
		parts = append(parts, prose.Part{Lines: paint.WrapAll(paint.Line(marker), c.width), Folded: []string{prose.Mark(c.theme, "docket's state", c.width)}})
	}
	return parts
}

// onlyAgrees reports whether a comment is a bystander's "+1", or the like.
func onlyAgrees(th *thread.Thread, c thread.Comment) bool {
	bystander := !c.Author.Maintainer && !c.Author.Bot && !c.Author.Is(th.Author.Login)
	return bystander && c.Hidden == "" && turn.OnlyReacts(c.Body)
}

// agreements folds a run of comments such as "+1" into one line.
func agreements(c canvas, th *thread.Thread, comments []thread.Comment) passage {
	var p passage
	var logins []string
	for _, comment := range comments {
		p.Lines = slices.Concat(p.Lines, []string{byline(c, th, comment)}, paint.WrapAll(paint.Text(strings.TrimSpace(comment.Body)), c.width))
		logins = append(logins, paint.Line(comment.Author.Login))
	}
	p.Folded = []string{prose.Mark(c.theme, "“+1” from "+strings.Join(logins, ", "), c.width)}
	return p
}

// splitMarker takes docket's state marker off the end of a comment. In a stranger's comment it is text like any other.
func splitMarker(c thread.Comment) (body, marker string) {
	body, _, ok := conversation.CutMarker(c.Body)
	if ok && (c.Author.Maintainer || c.Author.Bot) {
		return body, strings.TrimSpace(c.Body[len(body):])
	}
	return c.Body, ""
}

func byline(c canvas, th *thread.Thread, comment thread.Comment) string {
	t, role, hidden := c.theme, "", ""
	author := comment.Author
	switch {
	case author.Bot:
		role = "bot"
	case author.Maintainer:
		role = "maintainer"
	case author.Is(th.Author.Login):
		role = "reporter"
	}
	if comment.Hidden != "" {
		hidden = "hidden by a moderator as " + paint.Line(strings.ToLower(spoken(comment.Hidden)))
	}
	line := t.Line.Render("── ") + t.Title.Render(paint.Line(comment.Author.Login)) + " " +
		t.Muted.Render(joined(" · ", role, hidden, when(comment.CreatedAt))) + " "
	return paint.Cut(line+t.Line.Render(strings.Repeat("─", max(c.width-paint.Width(line), 0))), c.width)
}
