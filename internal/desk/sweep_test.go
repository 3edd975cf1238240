package desk_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/thread"
)

func daysAgo(n int) time.Time { return time.Now().AddDate(0, 0, -n) }

// askedLongAgo has waited 20 days for the answer to a maintainer's question.
func askedLongAgo(number int, title string) thread.Thread {
	t := report(number, title, "")
	t.CreatedAt, t.UpdatedAt, t.Labels = daysAgo(30), daysAgo(20), []string{"needs-info"}
	t.Comments = []thread.Comment{{Author: thread.Author{Login: fakegithub.Login, Maintainer: true}, Body: "Which version is this?"}}
	return t
}

// age moves all that happened on #1 into the past, but for a last change that makes a sync read it again.
func age(server *fakegithub.Server, days int) {
	t := server.Thread(1)
	t.CreatedAt, t.UpdatedAt = t.CreatedAt.AddDate(0, 0, -days), time.Now()
	for i := range t.Comments {
		t.Comments[i].CreatedAt, t.Comments[i].UpdatedAt = t.Comments[i].CreatedAt.AddDate(0, 0, -days), time.Now()
	}
	for i := range t.Events {
		t.Events[i].At = t.Events[i].At.AddDate(0, 0, -days)
	}
	server.Add(t)
}

func wantSwept(t *testing.T, d *desk.Desk, want string) {
	t.Helper()
	var got []string
	for _, p := range must(d.Sweep(t.Context())).Proposals {
		got = append(got, fmt.Sprintf("%d %s", p.Number, p.Kind))
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("the sweep proposes %q, want %q", got, want)
	}
}

func TestDocketsQuestionIsRepeatedOnceAndThenClosed(t *testing.T) {
	t.Parallel()
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels}), t.Context()
	later := func(days int) *desk.Desk { // on another machine, since GitHub holds the conversation
		age(server, days)
		return open(t, options(t, server, fakegithub.Token))
	}
	attend(t, open(t, options(t, server, fakegithub.BotToken)), 1)
	wantSwept(t, later(13), "")

	d := later(1)
	server.ClearLog()
	wantSwept(t, d, "1 remind")
	if writes := server.Writes(); len(writes) > 0 {
		t.Fatalf("a sweep wrote %v", writes)
	}
	send(t, d, must(d.Drafts.Saved(ctx, 1)))
	if reminder := server.Thread(1).Comments[1].Body; !strings.Contains(reminder, "reproduce") || placeOf(t, d, 1) != queue.Waiting {
		t.Fatalf("the issue is in %s after %q", placeOf(t, d, 1), reminder)
	}
	wantSwept(t, later(13), "")

	d = later(1)
	wantSwept(t, d, "1 unanswered")
	send(t, d, must(d.Drafts.Saved(ctx, 1)))
	must(d.Outbox.Undo(ctx, 1, "no-bot"))
	send(t, d, must(d.Drafts.Saved(ctx, 1))) // one's own undo overrules nothing
	if got := server.Thread(1); got.Reason != thread.NotPlanned || len(got.Comments) != 3 {
		t.Errorf("the issue ends as %q, with %d comments", got.Reason, len(got.Comments))
	}
}

func TestTheBotGoesOnAfterAReminder(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	attend(t, open(t, options(t, server, fakegithub.BotToken)), 1)
	age(server, 14)
	d := open(t, options(t, server, fakegithub.Token))
	wantSwept(t, d, "1 remind")
	send(t, d, must(d.Drafts.Saved(t.Context(), 1)))
	server.Comment(1, "ann", "No idea.")
	attend(t, open(t, options(t, server, fakegithub.BotToken)), 1)
	if got := posts(server, 1); len(got) != 3 || got[2] != "ask 2 ann" {
		t.Errorf("the posts are %q", got)
	}
}

func TestAProposalGivesWayToPeople(t *testing.T) {
	t.Parallel()
	threads := []thread.Thread{askedLongAgo(1, "It hangs"), askedLongAgo(2, "Odd colours"), askedLongAgo(3, "No sound"), askedLongAgo(4, "Slow")}
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: threads, Labels: stockLabels}), t.Context()
	d := open(t, options(t, server, fakegithub.Token))
	wantSwept(t, d, "1 remind, 2 remind, 3 remind, 4 remind")

	server.Comment(1, "bob", strings.Repeat("It happens on 2.4 for me. ", 10))
	_, err := d.Outbox.Approve(ctx, must(d.Outbox.Preview(ctx, must(d.Drafts.Saved(ctx, 1)))))
	if _, stale := errors.AsType[*desk.StaleError](err); !stale {
		t.Errorf("a bystander's comment did not stop the approval: %v", err)
	}
	must(0, d.Drafts.Discard(ctx, 2))
	must(0, d.Drafts.Save(ctx, must(d.Drafts.Saved(ctx, 3)).WithText("Any news?")))
	must(0, d.Drafts.Save(ctx, must(d.Drafts.Saved(ctx, 4)).Cleared().WithText("My own words.")))
	wantSwept(t, d, "3 remind")
	for number, want := range map[int]string{3: "Any news?", 4: "My own words."} {
		if got := must(d.Drafts.Saved(ctx, number)).Proposal.Body; got != want {
			t.Errorf("the draft of #%d became %q", number, got)
		}
	}

	server.Comment(2, "ann", "Never mind, I figured it out.")
	wantSwept(t, d, "2 fixed, 3 remind")
}

func TestTheBotRemindsOnlyIfAskedToAndNeverCloses(t *testing.T) {
	t.Parallel()
	solved := askedLongAgo(2, "Odd colours")
	solved.Comments = append(solved.Comments, thread.Comment{Author: solved.Author, Body: "Never mind, I figured it out."})
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{askedLongAgo(1, "It hangs"), solved}, Labels: stockLabels})
	run := func(write bool, wantTurns, wantWrites int) {
		t.Helper()
		server.ClearLog()
		opts, turns := options(t, server, fakegithub.BotToken), 0
		opts.RedactMirror, opts.FewRequests = true, true
		for _, err := range open(t, opts).Bot.Remind(t.Context(), write) {
			must(0, err)
			turns++
		}
		if turns != wantTurns || len(server.Writes()) != wantWrites {
			t.Fatalf("%d turns wrote %v", turns, server.Writes())
		}
	}
	run(true, 0, 0)
	server.Push(fstest.MapFS{".supportbot/routing.yaml": {Data: []byte("bot_reminders: true\nremind_after_days: 21")}})
	run(true, 0, 0)
	age(server, 1)
	run(false, 1, 0)
	run(true, 1, 1)
	run(true, 0, 0)
	age(server, 99)
	run(true, 0, 0)
	wantSwept(t, open(t, options(t, server, fakegithub.Token)), "1 unanswered, 2 fixed")
}

func TestALabelOrAReopeningOverrulesADraft(t *testing.T) {
	t.Parallel()
	labelled := func(labels ...string) func(*thread.Issue) { return func(i *thread.Issue) { i.Labels = labels } }
	for name, c := range map[string]struct {
		swept bool
		do    func(*thread.Issue)
		want  string
	}{
		"declined":        {false, labelled("wontfix"), `labelled "wontfix"`},
		"accepted":        {false, labelled("confirmed-bug"), `labelled "confirmed-bug"`},
		"another kind":    {false, labelled("enhancement"), `labelled "enhancement"`},
		"a vulnerability": {false, labelled("security"), `labelled "security"`},
		"documentation":   {false, labelled("documentation"), `labelled "documentation"`},
		"the same kind":   {false, labelled("bug"), ""},
		"a topic":         {false, labelled("area: ui"), ""},
		"no longer asked": {true, labelled(), `"needs-info" was removed`},
		"reopened":        {true, func(i *thread.Issue) { i.Reopened = true }, "closed and reopened"},
	} {
		issue := crash(1)
		if c.swept {
			issue = askedLongAgo(1, "It hangs")
		}
		server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{issue}, Labels: stockLabels}), t.Context()
		d := open(t, options(t, server, fakegithub.Token))
		if c.swept {
			wantSwept(t, d, "1 remind")
		} else {
			must(d.Triage(ctx, 1, desk.RunOptions{}))
		}
		preview := must(d.Outbox.Preview(ctx, must(d.Drafts.Saved(ctx, 1))))
		server.Edit(1, c.do)
		_, err := d.Outbox.Approve(ctx, preview)
		stale, refused := errors.AsType[*desk.StaleError](err)
		if refused != (c.want != "") || refused && (!strings.Contains(stale.Changes[0], c.want) || len(server.Writes()) > 0) {
			t.Errorf("%s: got %v, and the writes %v", name, err, server.Writes())
		}
	}
}

func TestAFixThatIsRevertedAfterTheSweepIsNotAnnounced(t *testing.T) {
	t.Parallel()
	issue, fix := report(1, "Export drops a row", ""), report(2, "Keep the last row", "Fixes #1")
	issue.CreatedAt, fix.UpdatedAt, fix.Closed = daysAgo(30), daysAgo(20), true
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{issue}, Pulls: []fakegithub.Pull{{Number: 2, Closes: 1}}}), t.Context()
	server.Add(fix)
	d := open(t, options(t, server, fakegithub.Token))
	wantSwept(t, d, "1 fixed")
	saved := must(d.Drafts.Saved(ctx, 1))

	server.AddPull(fakegithub.Pull{Number: 3, Reverts: 2})
	_, err := d.Outbox.Approve(ctx, must(d.Outbox.Preview(ctx, saved)))
	stale, refused := errors.AsType[*desk.StaleError](err)
	if !refused || stale.Changes[0] != "its fix, #2, was reverted" || len(server.Writes()) > 0 {
		t.Fatalf("got %v, and the writes %v", err, server.Writes())
	}

	send(t, d, must(d.Drafts.Rebase(ctx, saved)))
	if !server.Thread(1).Closed {
		t.Error("a person who had seen the revert could not close the issue")
	}
}
