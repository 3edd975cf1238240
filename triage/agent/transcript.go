package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// commentBytes is how much of one comment is enough for docket's own agents.
const commentBytes = 1500

// condense is a thread in about limit bytes. The report gets at least three
// fifths of them if it needs them. The rest goes to comments, newest first, and
// to bystanders' only after those that matter.
func (c Case) condense(t thread.Thread, matters func(thread.Comment) bool, limit, longestComment int) string {
	const shortestComment = 200
	if c.mayDisclose(t.Title, t.Body) {
		t.Title, t.Body = Withheld, ""
	}
	room := limit - min(len(t.Body), limit*3/5)
	kept := map[int]string{}
	for _, wanted := range []bool{true, false} {
		for i, comment := range slices.Backward(t.Comments) {
			if room >= shortestComment && matters(comment) == wanted {
				kept[i] = fmt.Sprintf("\n\n[Comment by %s]\n%s", speaker(t, comment.Author), shrink(c.sendable(comment.Body), min(room, longestComment)))
				room -= len(kept[i])
			}
		}
	}
	var comments strings.Builder
	left := max(t.Replies, len(t.Comments)) - len(kept)
	if left > 0 {
		fmt.Fprintf(&comments, "\n\n[%s left out]", card.Count(left, "comment"))
	}
	for i := range t.Comments {
		comments.WriteString(kept[i])
	}
	return fmt.Sprintf("Title: %s\n\n%s%s", oneLine(t.Title, 300), shrink(t.Body, max(limit-comments.Len(), limit/2)), &comments)
}

// speaker gives a role and no login, which a model might be tempted to mention.
func speaker(t thread.Thread, a thread.Author) string {
	switch {
	case a.Is(t.Author.Login):
		return "the reporter"
	case a.Maintainer || a.Bot:
		return "the project"
	}
	return "someone else"
}

// transcript is the case's thread, where participants and the project matter most.
func (c Case) transcript(limit int) string {
	replies := map[string]bool{}
	for _, reply := range c.Report.Replies {
		replies[reply.Text] = true
	}
	return c.condense(c.Thread, func(m thread.Comment) bool { return replies[m.Body] || m.Author.Maintainer || m.Author.Bot }, limit, commentBytes)
}

// shrink fits text into about limit bytes. Hidden lines always go. Then go
// repeats and the middles of long logs, and only then the middle of the prose.
func shrink(text string, limit int) string {
	text = strings.TrimSpace(markdown.Only(text, markdown.Prose, markdown.Quote, markdown.Fence, markdown.Code))
	for _, ends := range []int{20, 6} {
		if len(text) > limit {
			text = squeeze(text, ends)
		}
	}
	if len(text) <= limit {
		return text
	}
	return snip.Shorten(text, limit*2/3) + "\n[text left out]\n" + strings.ToValidUTF8(text[len(text)-limit/3:], "")
}

// squeeze keeps so many lines at each end of a code block, where traces have
// their cause, and a few between that speak of an error.
func squeeze(text string, ends int) string {
	var out, block []string
	flush := func() {
		if len(block) > 3*ends {
			middle := block[ends : len(block)-ends]
			errors := slices.DeleteFunc(slices.Clone(middle), func(line string) bool { return !patterns().Failure.MatchString(line) })
			errors = errors[:min(len(errors), ends/2)]
			note := fmt.Sprintf("[%s left out]", card.Count(len(middle)-len(errors), "line"))
			block = slices.Concat(block[:ends], []string{note}, errors, block[len(block)-ends:])
		}
		out, block = append(out, block...), nil
	}
	previous := ""
	for line := range markdown.Lines(text) {
		switch {
		case line.Text == previous && line.Kind != markdown.Fence:
		case line.Kind == markdown.Code || line.Indented():
			block = append(block, snip.Shorten(line.Text, 240))
		default:
			flush()
			out = append(out, line.Text)
		}
		previous = line.Text
	}
	flush()
	return strings.Join(out, "\n")
}
