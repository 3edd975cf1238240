package desk_test

import (
	"slices"
	"testing"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func setNeedsInfo(server *fakegithub.Server, on bool) {
	server.Edit(1, func(issue *thread.Issue) {
		_, issue.Labels = thread.Split(issue.Labels, []string{"needs-info"})
		if on {
			issue.Labels = append(issue.Labels, "needs-info")
		}
	})
}

// expectAfterBot runs the bot on a new machine, and checks the label.
func expectAfterBot(t *testing.T, server *fakegithub.Server, when string, needsInfo bool) {
	t.Helper()
	attend(t, open(t, options(t, server, fakegithub.BotToken)), 1)
	if th := server.Thread(1); th.HasLabel("needs-info") != needsInfo || len(posts(server, 1)) != 1 {
		t.Errorf("%s: labels %q, posts %q", when, th.Labels, posts(server, 1))
	}
}

func TestTheNextRunAddsNeedsInfoToAQuestionThatLacksIt(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	asked := func(r fakegithub.Request) bool { return r.Path == "/repos/acme/widget/issues/1/comments" }
	server.Hook(func(fakegithub.Request) (f fakegithub.Fault) {
		if slices.ContainsFunc(server.Writes(), asked) {
			f = fakegithub.Expired
		}
		return f
	})
	for _, err := range open(t, options(t, server, fakegithub.BotToken)).Bot.Attend(t.Context(), desk.Call{Number: 1, Now: time.Now(), Write: true}) {
		failsWith[*desk.UnsentError](t, err, "token")
	}
	if server.Thread(1).HasLabel("needs-info") || len(posts(server, 1)) != 1 {
		t.Fatal("the first run did not end between its question and the label")
	}
	server.Hook(nil)
	expectAfterBot(t, server, "the next run", true)
	setNeedsInfo(server, false)
	expectAfterBot(t, server, "a person took it off", false)
}

func TestTheBotEndsTheWaitForAQuestionThatAPersonApproved(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	d := open(t, options(t, server, fakegithub.Token))
	send(t, d, must(d.Triage(t.Context(), 1, desk.RunOptions{})))
	expectAfterBot(t, server, "asked", true)
	server.Comment(1, "ann", answer)
	expectAfterBot(t, server, "answered", false)
	setNeedsInfo(server, true)
	expectAfterBot(t, server, "a person put it back", true)
}

func TestTheBotSkipsAnArchivedLabel(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels, Archived: []string{"needs-info"}})
	expectAfterBot(t, server, "asked", false)
	expectAfterBot(t, server, "again", false)
	if slices.ContainsFunc(server.Writes(), func(r fakegithub.Request) bool { return r.Status >= 400 }) {
		t.Errorf("wrote %v", server.Writes())
	}
}
