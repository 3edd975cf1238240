package scenario

import (
	"cmp"
	"context"
	"slices"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// Turn is one pass through the pipeline.
type Turn struct {
	Thread thread.Thread // as the pipeline got it
	Card   card.Card
	Run    card.Run
	Checks []agent.Result // the rubrics' rule checks, once the caller has run them
}

// Repo returns the repository that the scenario names, which may be zero.
func (s *Scenario) Repo() thread.Repo { return s.repo }

// Play runs the pipeline once for each event, and adds each proposal to the
// thread as the bot would post it. A turn that fails is the last.
func (s *Scenario) Play(ctx context.Context, p *triage.Pipeline) (turns []Turn, err error) {
	t := s.thread
	for _, e := range s.events {
		if e.IssueBody != nil {
			t.Body = rest.Issue{Body: *e.IssueBody}.Issue().Body
		}
		if e.Body != "" {
			t = withComment(t, rest.Comment{Body: e.Body, User: rest.User{Login: cmp.Or(e.Author, t.Author.Login)}, Association: e.Association})
		}
		// A scenario happens on the day of its issue, however old the file grows.
		keptOut := conversation.Read(t, p.Pack, p.Trust).KeepsOut(t.CreatedAt)
		turn := Turn{Thread: t}
		turn.Card, turn.Run, err = p.Run(ctx, t, triage.Options{KeptOut: keptOut})
		turns = append(turns, turn)
		if err != nil {
			return turns, err
		}
		t = turn.after(p)
	}
	return turns, nil
}

// after is the thread with the turn's proposal carried out.
func (turn Turn) after(p *triage.Pipeline) thread.Thread {
	t, c := turn.Thread, turn.Card
	if c.Draft == nil {
		return t
	}
	_, t.Labels = thread.Split(slices.Concat(t.Labels, c.Draft.AddLabels), c.Draft.RemoveLabels)
	t.Assignees = slices.Concat(t.Assignees, c.Draft.Assignees)
	if c.Draft.Body == "" {
		return t
	}
	marked := conversation.MarkerOf(c, conversation.PostID(p.Repo.String(), c, c.Draft.Body)).AppendTo(c.Draft.Body)
	return withComment(t, rest.Comment{Body: marked, User: rest.User{Login: p.Trust.Bot, Type: "Bot"}})
}

func withComment(t thread.Thread, wire rest.Comment) thread.Thread {
	c := wire.Comment()
	c.ID, c.Issue, c.CreatedAt = 1, t.Number, t.CreatedAt
	if len(t.Comments) > 0 {
		c.ID = t.Comments[len(t.Comments)-1].ID + 1
	}
	t.Comments, t.Replies = append(slices.Clip(t.Comments), c), t.Replies+1
	return t
}
