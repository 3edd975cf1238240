// Package event reads the payload that GitHub Actions hands to the bot. It
// takes from it only which issue to look at, and why: the thread itself is read live.
package event

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

var handled = []string{"issues.opened", "issues.edited", "issue_comment.created"}

// Event is what woke the bot.
type Event struct {
	Repo      string // "owner/name"
	Number    int
	Comment   int64           // the new comment, or 0 if the issue was opened or edited
	People    []thread.Author // the issue's author and the comment's
	At        time.Time
	Scheduled bool   // it is about no issue, and comes by the clock
	Ignore    string // why the bot has nothing to do with it; empty if it has
}

type payload struct {
	Action     string        `json:"action"`
	Schedule   string        `json:"schedule"`
	Issue      *rest.Issue   `json:"issue"`
	Comment    *rest.Comment `json:"comment"`
	Repository struct {
		FullName string `json:"full_name"`
	} `json:"repository"`
}

// Parse reads an event's payload. An empty name is worked out from its shape.
func Parse(name, data, bot string) (Event, error) {
	var p payload
	if err := json.Unmarshal([]byte(data), &p); err != nil {
		return Event{}, fmt.Errorf("not an event payload: %w", err)
	}
	switch {
	case name != "":
	case p.Schedule != "":
		name = "schedule"
	case p.Issue == nil:
		name = "unnamed"
	case p.Comment != nil:
		name = "issue_comment"
	default:
		name = "issues"
	}
	kind := strings.TrimSuffix(name+"."+p.Action, ".")
	switch {
	case kind == "schedule":
		return Event{Repo: p.Repository.FullName, Scheduled: true}, nil
	case !slices.Contains(handled, kind):
		return Event{Ignore: fmt.Sprintf("the event is %s, and docket handles only %s", kind, strings.Join(handled, ", "))}, nil
	case p.Issue == nil || p.Issue.Number <= 0:
		return Event{}, fmt.Errorf("the payload of %s names no issue", kind)
	case p.Issue.PullRequest != nil:
		return Event{Ignore: "the comment is on a pull request"}, nil
	case p.Comment != nil && strings.EqualFold(p.Comment.User.Login, bot):
		return Event{Ignore: "the comment is docket's own"}, nil
	}
	issue := p.Issue.Issue()
	e := Event{Repo: p.Repository.FullName, Number: issue.Number, People: []thread.Author{issue.Author}, At: issue.UpdatedAt}
	if p.Comment != nil {
		e.Comment, e.People = p.Comment.ID, append(e.People, p.Comment.Comment().Author)
	}
	return e, nil
}
