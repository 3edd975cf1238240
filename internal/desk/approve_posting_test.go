package desk_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

const (
	myWords   = "Which version?"
	colleague = "colleague" // a second maintainer's login, and their token
)

// posting is a maintainer with an edited draft for issue 1, which has the label "seen".
type posting struct {
	*fakegithub.Server
	t     *testing.T
	opts  desk.Options
	desk  *desk.Desk
	draft desk.Draft
	last  desk.Approval
}

func newPosting(t *testing.T, tweaks ...func(*desk.Options)) *posting {
	t.Helper()
	issue := crash(1)
	issue.Labels = []string{"seen"}
	server := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{issue, crash(2)}, Labels: stockLabels, Archived: []string{"old"},
		Milestones: []string{"1.0", "2.0"}, Types: []string{"Bug", "Task"},
		Roles: map[string]string{colleague: "write"}, Tokens: map[string]string{colleague: colleague, "visitor": "visitor", "renewed": fakegithub.Login},
	})
	return postingOn(t, server, fakegithub.Token, myWords, tweaks...)
}

// postingOn is a machine of its own.
func postingOn(t *testing.T, server *fakegithub.Server, token, words string, tweaks ...func(*desk.Options)) *posting {
	t.Helper()
	p := &posting{Server: server, t: t, opts: options(t, server, token)}
	for _, tweak := range tweaks {
		tweak(&p.opts)
	}
	p.desk = open(t, p.opts)
	p.draft = must(p.desk.Triage(t.Context(), 1, desk.RunOptions{Form: card.Ask}))
	p.edit(func(want *card.Proposal) { *want = card.Proposal{Body: words, AddLabels: []string{"bug"}} })
	return p
}

func (p *posting) edit(change func(*card.Proposal)) {
	change(&p.draft.Proposal)
	p.draft.Edited = true
	must(0, p.desk.Drafts.Save(p.t.Context(), p.draft))
}

func (p *posting) approve() (desk.Approval, error) {
	a, err := p.desk.Outbox.Approve(p.t.Context(), must(p.desk.Outbox.Preview(p.t.Context(), p.draft)))
	p.last = a
	return a, err
}

func (p *posting) finish() (desk.Approval, error) { return p.desk.Outbox.Finish(p.t.Context(), p.last) }

func (p *posting) undo() { must(p.desk.Outbox.Undo(p.t.Context(), 1, "")) }

// offline makes every request fail until the hook is cleared.
func (p *posting) offline() {
	p.Hook(func(fakegithub.Request) fakegithub.Fault {
		return fakegithub.Fault{Status: http.StatusServiceUnavailable}
	})
}

// beforePost runs act once, when the first POST that matches has arrived and not yet had any effect.
func (p *posting) beforePost(suffix string, act func() fakegithub.Fault) {
	once := make(chan struct{}, 1)
	once <- struct{}{}
	p.Hook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Method == http.MethodPost && strings.HasSuffix(r.Path, suffix) {
			select {
			case <-once:
				return act()
			default:
			}
		}
		return fakegithub.Fault{}
	})
}

// expect checks docket's comments, the labels, the assignees, whether the issue is closed, and the saved draft.
func (p *posting) expect(want string) {
	p.t.Helper()
	th := p.Thread(1)
	var facts []string
	for _, c := range th.Comments {
		if text, _, marked := conversation.CutMarker(c.Body); marked {
			facts = append(facts, fmt.Sprintf("%s: %s", c.Author.Login, text))
		}
	}
	facts = slices.Concat(facts, slices.Sorted(slices.Values(th.Labels)), th.Assignees)
	if th.Closed {
		facts = append(facts, "closed")
	}
	if draft, err := p.desk.Drafts.Saved(p.t.Context(), 1); err == nil {
		facts = append(facts, "draft: "+draft.Proposal.Body)
	}
	if got := strings.Join(facts, ", "); got != want {
		p.t.Errorf("\n got %s\nwant %s", got, want)
	}
}

// The usual ends of a posting.
const (
	postedOnce = "maintainer: " + myWords + ", bug, seen"
	untouched  = "seen, draft: " + myWords
)

func failsWith[E error](t *testing.T, err error, says string) {
	t.Helper()
	if _, ok := errors.AsType[E](err); !ok || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want a %T that says %q", err, *new(E), says)
	}
}
