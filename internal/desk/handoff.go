package desk

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// HandOff is an issue made ready for one of the user's own commands.
type HandOff struct {
	Input         []byte            // JSON, for standard input
	Env           map[string]string // none of it is written by a reporter
	Vulnerability bool              // the report may describe one

	outside Outside
	workedUp
}

// handedIssue is an issue as a command reads it.
type handedIssue struct {
	Repo   string   `json:"repo"`
	Number int      `json:"number"`
	URL    string   `json:"url"`
	Title  string   `json:"title"`
	State  string   `json:"state"`
	Labels []string `json:"labels"`
	handedText
	Comments []handedText `json:"comments"`
}

type handedText struct {
	Author     string    `json:"author"`
	Maintainer bool      `json:"maintainer"`
	Body       string    `json:"body"`
	CreatedAt  time.Time `json:"created_at"`
}

// HandOff prepares an issue and the card of its draft, redacted.
func (o Outside) HandOff(ctx context.Context, d Draft) (HandOff, error) {
	t, err := o.desk.Thread(ctx, d.Card.Number)
	if err != nil {
		return HandOff{}, err
	}
	p, err := o.desk.evidence.pipeline(ctx, briefly, asHeld)
	if err != nil {
		return HandOff{}, err
	}
	tools, err := o.tools(ctx, p, p.Case(t, d.Card))
	if err != nil {
		return HandOff{}, err
	}
	issue := handed(o.desk.Repo().String(), tools.Thread())
	input, err := json.Marshal(struct {
		Issue handedIssue `json:"issue"`
		Card  card.Card   `json:"card"`
	}{issue, tools.Card(ctx)})
	env := map[string]string{"DOCKET_ISSUE": strconv.Itoa(t.Number), "DOCKET_URL": t.URL, "DOCKET_REPO": issue.Repo}
	return HandOff{append(input, '\n'), env, tools.Withholds(t.Issue), o, workedUp{o.desk, t, d, tools}}, err
}

func handed(repo string, t thread.Thread) handedIssue {
	issue := handedIssue{
		Repo: repo, Number: t.Number, URL: t.URL, Title: t.Title, State: t.State(), Labels: card.List(t.Labels),
		handedText: handedText{t.Author.Login, t.Author.Maintainer, t.Body, t.CreatedAt}, Comments: []handedText{},
	}
	for _, c := range t.Comments {
		issue.Comments = append(issue.Comments, handedText{c.Author.Login, c.Author.Maintainer, c.Body, c.CreatedAt})
	}
	return issue
}

// Mask returns a command's output without its secrets.
func (h HandOff) Mask(output string) string { return h.tools.Mask(output) }

// Draft checks a command's output as an agent's comment, and returns the draft
// that would post it with the labels of the one that was handed off. It saves nothing.
func (h HandOff) Draft(ctx context.Context, command, output string) (Draft, error) {
	if h.Vulnerability {
		return Draft{}, ErrWithheld
	}
	p, err := h.outside.desk.evidence.pipeline(ctx, forever, asHeld) // the checks need the code
	if err != nil {
		return Draft{}, err
	}
	h.tools, err = h.outside.tools(ctx, p, p.Case(h.thread, h.draft.Card))
	if err != nil {
		return Draft{}, err
	}
	was := h.draft.WithoutComment().Outgoing()
	proposal := card.Proposal{Body: output, AddLabels: was.AddLabels, RemoveLabels: was.RemoveLabels}
	return h.checked(ctx, Proposal{Proposal: proposal, Origin: command})
}
