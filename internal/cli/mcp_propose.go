package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

type proposeInput struct {
	issueInput
	Body         string   `json:"body,omitempty" jsonschema:"the comment, as Markdown with no heading, HTML, image or @mention. Its links and commands must come from the repository's files or its maintainers. Leave it out to post none"`
	Question     bool     `json:"question,omitempty" jsonschema:"the comment waits for the reporter's answer"`
	Note         string   `json:"note,omitempty" jsonschema:"what you ran and saw, for the maintainer alone. The comment may cite its versions, commits and paths"`
	AddLabels    []string `json:"add_labels,omitempty" jsonschema:"labels that the repository has"`
	RemoveLabels []string `json:"remove_labels,omitempty"`
	Assignees    []string `json:"assignees,omitempty" jsonschema:"logins"`
	Close        string   `json:"close,omitempty" jsonschema:"close the issue as completed or not_planned"`
	DuplicateOf  string   `json:"duplicate_of,omitempty" jsonschema:"close it as a duplicate of this issue"`
}

func (c *mcpCall) propose(ctx context.Context, in proposeInput) (string, error) {
	issue, err := c.find(ctx, in.Issue)
	if err != nil {
		return "", err
	}
	p := desk.Proposal{Origin: c.client, Note: config.Text([]byte(in.Note)), Question: in.Question, Proposal: card.Proposal{
		Body: config.Text([]byte(in.Body)), AddLabels: trimmed(in.AddLabels), RemoveLabels: trimmed(in.RemoveLabels), Assignees: trimmed(in.Assignees),
	}}
	flags := approveFlags{closeReason: in.Close, duplicateOf: in.DuplicateOf}
	p.Close, err = flags.closing([]desk.Issue{issue})
	if err != nil {
		return "", err
	}
	if asOf, ok := c.tools.read.Load(issue.Ref()); ok {
		p.AsOf = asOf.(*thread.Snapshot)
	}
	draft, err := issue.Desk.Outside().Propose(ctx, issue.Number, p)
	if err != nil {
		return "", err
	}
	flagged := draft.Origin.Flagged
	if len(flagged) > 0 {
		return fmt.Sprintf("Saved for %s, but the comment was flagged and is held back, with any closing:\n- %s\n"+
			"Reword it and propose again. What only the maintainer needs belongs in note.", issue, strings.Join(flagged, "\n- ")), nil
	}
	return fmt.Sprintf("Saved as the draft for %s: %s. Nothing is posted until the maintainer approves it.", issue, draft.Outgoing().Summary()), nil
}
