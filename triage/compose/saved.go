package compose

import (
	"strconv"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// SavedReply fills in a reply for an issue, whose title is already redacted.
func SavedReply(r specpack.Reply, issue thread.Issue, repo string) card.Proposal {
	placeholders := strings.NewReplacer(
		"{author}", issue.Author.Login, "{number}", strconv.Itoa(issue.Number), "{title}", Text(issue.Title), "{repo}", repo)
	p := card.Proposal{
		Body: placeholders.Replace(r.Body), Purpose: card.Own,
		AddLabels: r.Labels, RemoveLabels: r.RemoveLabels, Assignees: r.Assignees,
	}
	if r.Close != "" {
		p.Close = &card.Close{Reason: thread.Reason(r.Close)}
	}
	return p
}
