package desk_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

var stockLabels = []string{"bug", "enhancement", "question", "needs-info", "needs-maintainer-review"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func report(number int, title, body string) thread.Thread {
	return thread.Thread{Issue: thread.Issue{Number: number, Title: title, Body: body, Author: thread.Author{Login: "ann"}, CreatedAt: time.Now()}}
}

func crash(number int) thread.Thread { return report(number, "It crashes", "It crashes now and then.") }

// options are those of one machine, with its own files, that reaches the server with a token.
func options(t *testing.T, server *fakegithub.Server, token string) desk.Options {
	t.Helper()
	return desk.Options{
		Paths: config.Paths{Cache: t.TempDir(), State: t.TempDir()},
		Env:   config.Env{Bot: fakegithub.BotLogin},
		GitHub: ghclient.Options{
			BaseURL: server.URL, Token: token, Repo: thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"},
			WritePace: time.Microsecond, Backoff: time.Millisecond,
		},
		Settle: time.Millisecond,
	}
}

func open(t *testing.T, opts desk.Options) *desk.Desk {
	t.Helper()
	d := must(desk.Open(t.Context(), opts))
	t.Cleanup(func() { d.Close() })
	return d
}

func send(t *testing.T, d *desk.Desk, draft desk.Draft) {
	t.Helper()
	must(d.Outbox.Approve(t.Context(), must(d.Outbox.Preview(t.Context(), draft))))
}

func placeOf(t *testing.T, d *desk.Desk, number int) queue.Place {
	t.Helper()
	must(0, d.Sync(t.Context(), desk.Everything))
	rows := must(d.Rows(t.Context(), 0))
	return rows[slices.IndexFunc(rows, func(row queue.Row) bool { return row.Number == number })].Place
}

func TestAnIssueMovesThroughTheQueues(t *testing.T) {
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels}), t.Context()
	d := open(t, options(t, server, fakegithub.Token))
	reply := func() { server.Comment(1, "ann", "No idea.") }
	ask := func() { send(t, d, must(d.Drafts.Current(ctx, 1))) }
	for i, step := range []struct {
		do   func()
		want queue.Place
	}{
		{func() {}, queue.Triage},
		{func() { must(0, d.Notes.Snooze(ctx, 1, time.Now().Add(time.Hour))) }, queue.Snoozed},
		{func() { must(0, d.Notes.Snooze(ctx, 1, time.Now().Add(-time.Hour))) }, queue.Triage},
		{ask, queue.Waiting},
		{func() { server.Comment(1, "bob", "Same here") }, queue.Waiting},
		{reply, queue.Answered},
		{func() { must(0, d.Notes.MarkHandled(ctx, 1, true)) }, queue.Handled},
		{reply, queue.Answered},
		{func() {
			ask()
			reply()
			placeOf(t, d, 1)
			ask()
			reply()
			placeOf(t, d, 1)
			ask()
		}, queue.Escalated},
		{func() { server.Comment(1, fakegithub.Login, "Looking.") }, queue.Handled},
	} {
		step.do()
		if got := placeOf(t, d, 1); got != step.want {
			t.Fatalf("after step %d the issue is in %s, want %s", i, got, step.want)
		}
	}
}

func TestABacklogIsNotNew(t *testing.T) {
	threads := []thread.Thread{crash(1), crash(2), crash(3), crash(4), crash(5)}
	threads[1].CreatedAt = time.Now().AddDate(0, 0, -100)
	threads[1].UpdatedAt = threads[1].CreatedAt
	threads[2].Labels = []string{"bug"}
	threads[3].Assignees = []string{fakegithub.Login}
	threads[4].Labels = []string{"from-form"}
	form := fstest.MapFS{".github/ISSUE_TEMPLATE/bug.md": {Data: []byte("---\nname: Bug\nlabels: from-form\n---\n### Steps\n")}}
	d := open(t, options(t, fakegithub.Start(t, fakegithub.Seed{Threads: threads, Code: form}), fakegithub.Token))
	for i, want := range []queue.Place{queue.Triage, queue.Backlog, queue.Handled, queue.Handled, queue.Triage} {
		if got := placeOf(t, d, i+1); got != want {
			t.Errorf("#%d is in %s, want %s", i+1, got, want)
		}
	}
}

func TestTheRepositorysOwnPackAndCodeAreUsed(t *testing.T) {
	server := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{report(1, "Crash in ParseHeader", "It crashes.\n```\npanic: boom\n\ngoroutine 1 [running]:\nwire.ParseHeader()\n\t/src/wire/header.go:3 +0x1\n```")},
		Code: fstest.MapFS{
			".supportbot/categories.yaml": {Data: []byte("categories: [{name: fault, keywords: [crash]}]")},
			".supportbot/checklists.yaml": {Data: []byte("checklists: {fault: [{field: Device model}]}")},
			"wire/header.go":              {Data: []byte("package wire\n\nfunc ParseHeader() { panic(\"boom\") }\n")},
			"main.go":                     {Data: []byte("package main\n\nfunc main() {}\n")},
		},
	})
	c := must(open(t, options(t, server, fakegithub.Token)).Triage(t.Context(), 1, desk.RunOptions{})).Card
	if c.Category != "fault" || !strings.Contains(c.Draft.Body, "device model") || c.Files[0].Path != "wire/header.go" || c.Commit == "" {
		t.Errorf("got %+v", c)
	}
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("triage wrote %v", writes)
	}
}

func TestRealRolesOverruleAssociations(t *testing.T) {
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	d := open(t, options(t, server, fakegithub.Token))
	send(t, d, must(d.Drafts.Current(t.Context(), 1)))
	asked := server.Thread(1).Comments[0]

	// The same comment, from a member who may only read and from a triager whose membership is private.
	for login, want := range map[string]card.Decision{"reader": card.Ask, "triager": card.Wait} {
		th := crash(1)
		th.Comments = []thread.Comment{{Author: thread.Author{Login: login, Maintainer: login == "reader"}, Body: asked.Body}}
		server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{th}, Roles: map[string]string{"reader": "read", "triager": "triage"}})
		if got := must(open(t, options(t, server, fakegithub.Token)).Triage(t.Context(), 1, desk.RunOptions{})).Card.Decision; got != want {
			t.Errorf("after the %s's marker the decision is %s, want %s", login, got, want)
		}
	}
}

func TestWithNoNetworkTheMirrorServes(t *testing.T) {
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Sync(t.Context(), desk.Everything))
	server.Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Fault{Drop: true} })
	if err := d.Refresh(t.Context()); err == nil || !d.Status().Unreachable {
		t.Errorf("refresh gave %v, status %+v", err, d.Status())
	}
	c := must(d.Triage(t.Context(), 1, desk.RunOptions{})).Card
	if c.Decision != card.Ask || !strings.Contains(strings.Join(c.Warnings, " "), "out of reach") {
		t.Errorf("got %s with %q", c.Decision, c.Warnings)
	}
}

func TestATarballsHistoryComesFromGitHub(t *testing.T) {
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Code: fstest.MapFS{"crash.go": {Data: []byte("package crash")}}})
	model := fakemodel.New(t, fakemodel.BySchema(map[string][]fakemodel.Reply{
		"research": {{Calls: []fakemodel.Call{{Name: "get_file_history", Arguments: `{"path":"crash.go"}`}}}},
	}))
	opts := options(t, server, fakegithub.Token)
	opts.Getenv = func(name string) string { return model.Env()[name] }
	must(open(t, opts).Triage(t.Context(), 1, desk.RunOptions{}))
	if sent := model.Requests("research")[1].Text(); !strings.Contains(sent, "Add the code") {
		t.Errorf("the model read:\n%s", sent)
	}
}

func TestARefNamesTheTarball(t *testing.T) {
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Code: fstest.MapFS{"crash.go": {Data: []byte("package crash")}}})
	opts := options(t, server, fakegithub.Token)
	opts.Ref = "main"
	if files := must(open(t, opts).Triage(t.Context(), 1, desk.RunOptions{})).Card.Files; len(files) != 1 {
		t.Errorf("suspects at a branch: %v", files)
	}
	opts.Ref = "release/none"
	if _, err := open(t, opts).Triage(t.Context(), 1, desk.RunOptions{}); !errors.Is(err, ghclient.ErrNoCode) {
		t.Errorf("an unknown ref gave %v", err)
	}
}

func TestACrowdCostsFewLookUps(t *testing.T) {
	th := crash(1)
	for i := range 40 {
		th.Comments = append(th.Comments, thread.Comment{Author: thread.Author{Login: fmt.Sprint("user", i)}, Body: "+1"})
	}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{th}, Labels: stockLabels})
	d := open(t, options(t, server, fakegithub.Token))
	send(t, d, must(d.Triage(t.Context(), 1, desk.RunOptions{}))) // which reads the thread three times
	lookUps := slices.DeleteFunc(server.Log(), func(r fakegithub.Request) bool { return !strings.HasSuffix(r.Path, "/permission") })
	if len(lookUps) != 8 {
		t.Errorf("%d roles were looked up", len(lookUps))
	}
}

func TestAFileNamedWithASecretIsNoSuspect(t *testing.T) {
	source := &fstest.MapFile{Data: []byte("package crash\n\nfunc Crashes() {}\n")}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Code: fstest.MapFS{
		"crash.go": source, "crash_" + "ghp_" + strings.Repeat("a1B2", 9) + ".go": source,
	}})
	files := must(open(t, options(t, server, fakegithub.Token)).Triage(t.Context(), 1, desk.RunOptions{})).Card.Files
	if len(files) != 1 || files[0].Path != "crash.go" {
		t.Errorf("suspects: %v", files)
	}
}
