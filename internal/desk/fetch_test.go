package desk_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func TestAHiddenCommentTakesNoTurnAndIsNotQuoted(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	d := open(t, options(t, server, fakegithub.BotToken))
	attend(t, d, 1)
	asked := server.Thread(1)
	asked.Comments[0].Hidden = "outdated" // which must not get the question asked again
	asked.Comments = append(asked.Comments, thread.Comment{Author: asked.Author, Body: "Version 1.2.3 on Linux", Hidden: "abuse"})
	server.Add(asked)
	attend(t, d, 1)
	seen := must(d.Thread(t.Context(), 1))
	if len(posts(server, 1)) != 1 || len(seen.Hidden) != 1 || strings.Contains(fmt.Sprint(seen), "1.2.3") {
		t.Errorf("posted %q, and holds %+v", posts(server, 1), seen)
	}
}

func TestABatchLeavesTheReserve(t *testing.T) {
	t.Parallel()
	var seed fakegithub.Seed
	var numbers []int
	for n := 1; n <= 30; n++ {
		th := crash(n)
		th.Comments = []thread.Comment{{Author: thread.Author{Login: fmt.Sprint("user", n)}, Body: "Same here.", CreatedAt: th.CreatedAt.AddDate(0, 0, -5)}}
		seed.Threads, numbers = append(seed.Threads, th), append(numbers, n)
	}
	server := fakegithub.Start(t, seed)
	server.SetRemaining(1000) // a fifth
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Sync(t.Context(), desk.OpenThreads))
	server.ClearLog()
	for draft, err := range d.TriageEach(t.Context(), numbers, desk.RunOptions{Batch: true, FromMirror: true}) {
		if err != nil || !strings.Contains(fmt.Sprint(draft.Card.Warnings), "quota") {
			t.Fatalf("warnings %q, %v", draft.Card.Warnings, err)
		}
	}
	if log := server.Log(); len(log) > 0 {
		t.Errorf("made %d requests, such as %v", len(log), log[0])
	}
}

func TestARenamedUntriagedLabelHidesNothing(t *testing.T) {
	t.Parallel()
	var seed fakegithub.Seed
	for n := 1; n <= 300; n++ {
		th := crash(n)
		th.Labels, th.CreatedAt = []string{"needs-triage"}, th.CreatedAt.Add(time.Duration(-n)*time.Hour)
		seed.Threads = append(seed.Threads, th)
	}
	server := fakegithub.Start(t, seed)
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Refresh(t.Context()))
	server.RenameLabel("needs-triage", "pending triage")
	must(0, d.Refresh(t.Context()))
	rows := slices.DeleteFunc(must(d.Rows(t.Context(), 0)), func(row queue.Row) bool { return row.Place != queue.Triage })
	if len(rows) != 300 {
		t.Errorf("%d issues are left to triage", len(rows))
	}
}

func TestASyncInTheFutureIsNotRecent(t *testing.T) {
	for age, want := range map[time.Duration]bool{time.Second: true, time.Hour: false, -time.Hour: false} {
		if got := (desk.Status{SyncedAt: time.Now().Add(-age)}).SyncedWithin(time.Minute); got != want {
			t.Errorf("a sync %v ago: %v", age, got)
		}
	}
}

func TestAPassing404ForgetsNothing(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}})
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Refresh(t.Context()))
	server.Fail("GET", "/issues/1", fakegithub.Fault{Status: http.StatusNotFound})
	if _, err := d.Triage(t.Context(), 1, desk.RunOptions{}); err == nil || len(must(d.Rows(t.Context(), 0))) != 1 {
		t.Errorf("the issue is gone from the list, or was found: %v", err)
	}
}

func TestContextIsFetchedOnceAndOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	fixed := crash(1)
	fixed.CreatedAt = time.Now().Add(-time.Hour)
	server, ctx := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{fixed}, Pulls: []fakegithub.Pull{{Number: 2, Closes: 1}}, Code: fstest.MapFS{"a.go": {}},
		Releases: []fakegithub.Release{{Tag: "v1.0"}, {Tag: "v1.1", Pulls: []int{2}}, {Tag: "v1.2"}},
	}), t.Context()
	server.Edit(1, func(i *thread.Issue) { i.Closed = true })
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Sync(ctx, desk.Everything))
	pulls := func() []card.PullRequest {
		t.Helper()
		server.ClearLog()
		c := must(d.Drafts.Current(ctx, 1)).Card
		if log := server.Log(); len(log) > 0 {
			t.Errorf("showing an issue asked for %v", log)
		}
		return c.PullRequests
	}
	if got := pulls(); len(got) != 1 || got[0].Release != "" {
		t.Fatalf("pull requests: %+v", got)
	}
	must(0, d.FetchContext(ctx, 1))
	if got := pulls(); got[0].Release != "v1.1" || must(d.Thread(ctx, 1)).Closer() != fakegithub.Login {
		t.Errorf("pull requests: %+v", got)
	}
	must(0, d.FetchContext(ctx, 1))
	if log := server.Log(); len(log) > 0 {
		t.Errorf("asked again for %v", log)
	}
}

func TestSearchNeitherWaitsNorBringsStrays(t *testing.T) {
	t.Parallel()
	var seed fakegithub.Seed
	for n := 1; n <= 400; n++ {
		seed.Threads = append(seed.Threads, report(n, fmt.Sprint("Exporter deadlocks ", n), ""))
	}
	server, ctx := fakegithub.Start(t, seed), t.Context()
	d := open(t, options(t, server, fakegithub.Token))
	must(0, d.Prefetch(ctx, []int{400}))
	if got := must(d.Thread(ctx, 1)).Title; got != "Exporter deadlocks 1" {
		t.Errorf("#1 is %q", got)
	}
	server.Fail("GET", "/search/issues", fakegithub.Secondary(http.StatusForbidden, 600))
	d = open(t, options(t, server, fakegithub.Token))
	must(0, d.Prefetch(ctx, []int{400}))
	if d.Status().WaitReason != "" {
		t.Error("waited for a search")
	}
}

func TestTheOwnersTemplatesAndPolicyAreInherited(t *testing.T) {
	t.Parallel()
	files := func(label, address string) fstest.MapFS {
		return fstest.MapFS{
			".github/ISSUE_TEMPLATE/" + label + ".md": {Data: []byte("---\nname: Bug\nlabels: " + label + "\n---\n### Steps\n")},
			"SECURITY.md": {Data: []byte("Write to " + address)},
		}
	}
	onlyPolicy := fstest.MapFS{"SECURITY.md": {Data: []byte("Write to security@own.example")}}
	for want, own := range map[string]fstest.MapFS{
		"true security@owner.example": {"main.go": {}},
		"true security@own.example":   onlyPolicy,
		"false security@own.example":  files("own", "security@own.example"),
	} {
		server := fakegithub.Start(t, fakegithub.Seed{Code: own, Labels: []string{"own", "shared"}, Inherited: files("shared", "security@owner.example")})
		d := open(t, options(t, server, fakegithub.Token))
		must(0, d.Refresh(t.Context()))
		if got := fmt.Sprint(d.Pack().TemplateApplies("shared"), " ", d.Pack().SecurityContact); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyAPersonGoesOnWithoutTheTimeline(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	server.Hook(func(r fakegithub.Request) (f fakegithub.Fault) {
		if strings.HasSuffix(r.Path, "/timeline") {
			f.Status = http.StatusBadGateway
		}
		return f
	})
	d := open(t, options(t, server, fakegithub.BotToken))
	must(d.Triage(t.Context(), 1, desk.RunOptions{}))
	for _, err := range d.Bot.Attend(t.Context(), desk.Call{Number: 1, Now: time.Now(), Write: true}) {
		if err == nil {
			t.Error("the bot acted without knowing what people had done")
		}
	}
}
