package ghclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/ghclient"
	fake "github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

var widget = thread.Repo{Owner: "acme", Name: "widget"}

// serve starts a fake that also has issue 1, and a client whose waits are tiny.
func serve(t *testing.T, seed fake.Seed, tune ...func(*ghclient.Options)) (*fake.Server, *ghclient.Client) {
	t.Helper()
	hub := fake.Start(t, seed)
	hub.Add(thread.Thread{Issue: thread.Issue{Number: 1, Title: "Crash on start"}})
	options := ghclient.Options{BaseURL: hub.URL, Token: fake.Token, Repo: widget, WritePace: 1, Backoff: time.Microsecond}
	for _, change := range tune {
		change(&options)
	}
	client, err := ghclient.New(options)
	wantErr(t, err, nil)
	return hub, client
}

func wantErr(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("error = %v, want %v", err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func TestThreadReadsEveryPage(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	for range 250 {
		hub.Comment(1, "reporter", "a\r\nb")
	}
	th, err := client.Thread(t.Context(), 1)
	wantErr(t, err, nil)
	equal(t, []any{len(th.Comments), th.Comments[249].Body, client.Requests()}, []any{250, "a\nb", 4})
}

func TestIssuesThatAreNotThere(t *testing.T) {
	hub, client := serve(t, fake.Seed{Pulls: []fake.Pull{{Number: 2}}})
	hub.Delete(3)
	hub.Transfer(1)
	for number, want := range map[int]error{1: ghclient.ErrMoved, 2: thread.ErrNotFound, 3: thread.ErrNotFound, 4: thread.ErrNotFound} {
		_, err := client.Thread(t.Context(), number)
		wantErr(t, err, want)
	}
	wantErr(t, apply(t.Context(), client, closing), ghclient.ErrMoved)
	if slices.ContainsFunc(hub.Log(), func(r fake.Request) bool { return strings.HasPrefix(r.Path, "/repositories/43") }) {
		t.Error("followed an issue into another repository")
	}
}

func TestRenamedRepository(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	hub.Rename("gadget")
	_, err := client.Comment(t.Context(), 1, "hello")
	wantErr(t, err, nil)
	th, err := client.Thread(t.Context(), 1)
	wantErr(t, err, nil)
	found, err := client.SearchIssues(t.Context(), []string{"crash"}, ghclient.AllWords)
	wantErr(t, err, nil)
	equal(t, []int{len(th.Comments), len(found)}, []int{1, 1})
}

func TestCommentIsSentAgainOnlyIfCertainlyNotStored(t *testing.T) {
	for name, tc := range map[string]struct {
		fault        fake.Fault
		want         error
		sent, stored int
	}{
		"lost":       {fake.Lost, ghclient.ErrUnclear, 1, 1},
		"stored 502": {fake.Stored502, ghclient.ErrUnclear, 1, 1},
		"late":       {fake.Late(time.Millisecond), ghclient.ErrUnclear, 1, 1},
		"hang":       {fake.Hang, ghclient.ErrUnclear, 1, 1},
		"expired":    {fake.Expired, ghclient.ErrUnauthorized, 1, 0},
		"forbidden":  {fake.Fault{Status: 403}, ghclient.ErrForbidden, 1, 0},
		"invalid":    {fake.Fault{Status: 422}, ghclient.ErrRejected, 1, 0},
		"429":        {fake.Secondary(429, 0), nil, 2, 1},
		"403, bare":  {fake.Secondary(403, -1), nil, 2, 1},
		"quota back": {fake.Primary(403, time.Now()), nil, 2, 1},
		"quota gone": {fake.Primary(429, time.Now().Add(time.Hour)), ghclient.ErrRateLimited, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			hub, client := serve(t, fake.Seed{}, func(o *ghclient.Options) { o.Timeout = time.Second })
			hub.Fail("POST", "/comments", tc.fault)
			_, err := client.Comment(t.Context(), 1, "hello")
			wantErr(t, err, tc.want)
			hub.Settle()
			equal(t, []int{len(hub.Writes()), len(hub.Thread(1).Comments)}, []int{tc.sent, tc.stored})
		})
	}
}

func TestCancelledWriteIsUnclear(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	ctx, cancel := context.WithCancel(t.Context())
	hub.Hook(func(fake.Request) fake.Fault { cancel(); return fake.Hang })
	_, err := client.Comment(ctx, 1, "hello")
	wantErr(t, err, ghclient.ErrUnclear)
	wantErr(t, err, context.Canceled)
}

func TestWaitIsVisibleAndCancellable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var why string
	hub, client := serve(t, fake.Seed{}, func(o *ghclient.Options) { o.OnWait = func(_ time.Time, w string) { why = w; cancel() } })
	hub.Fail("GET", "/1", fake.Secondary(403, 300))
	_, err := client.Issue(ctx, 1)
	wantErr(t, err, context.Canceled)
	equal(t, why, "GitHub's secondary rate limit")
}

func TestReadsAreRetriedWithinBounds(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	broken := fake.Fault{Status: 502}
	hub.Fail("GET", "/1", broken, broken, broken, broken)
	_, err := client.Issue(t.Context(), 1)
	wantErr(t, err, ghclient.ErrServer)
	_, err = client.Issue(t.Context(), 1)
	wantErr(t, err, nil)
	hub.Hook(func(fake.Request) fake.Fault { return fake.Secondary(429, 0) })
	_, err = client.Issue(t.Context(), 1)
	wantErr(t, err, ghclient.ErrRateLimited)
	equal(t, client.Requests(), 10)
}

func TestNetworkDown(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	_, client := serve(t, fake.Seed{}, func(o *ghclient.Options) { o.BaseURL = down.URL })
	_, err := client.Issue(t.Context(), 1)
	wantErr(t, err, ghclient.ErrUnreachable)
	_, err = client.Comment(t.Context(), 1, "hello")
	wantErr(t, err, ghclient.ErrUnreachable)
	equal(t, client.Requests(), 2)
}

var (
	closing   = card.Change{Attribute: card.Closing, To: string(thread.NotPlanned)}
	reopening = closing.Inverse()
)

func apply(ctx context.Context, client *ghclient.Client, changes ...card.Change) error {
	_, err := client.Apply(ctx, 1, changes...)
	return err
}

func TestWritesArePacedAcrossProcesses(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pace")
	slow := func(o *ghclient.Options) { o.WritePace, o.PaceFile = time.Hour, file }
	_, first := serve(t, fake.Seed{}, slow)
	hub, second := serve(t, fake.Seed{}, slow)
	for _, client := range []*ghclient.Client{first, first, second, first} {
		wantErr(t, apply(t.Context(), client, closing), nil)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantErr(t, apply(ctx, second, reopening), context.DeadlineExceeded)
	equal(t, len(hub.Writes()), 1)
}

func TestEachChangeIsWrittenAsGitHubWantsIt(t *testing.T) {
	hub, client := serve(t, fake.Seed{Milestones: []string{"1.0", "2.0"}})
	for change, want := range map[card.Change]string{
		{Attribute: card.Closing, To: "duplicate", DuplicateOf: 1}: `PATCH {"state":"closed","state_reason":"duplicate","duplicate_issue_id":7000001}`,
		reopening:                                `PATCH {"state":"open","state_reason":"reopened"}`,
		{Attribute: card.Milestone, To: "2.0"}:   `PATCH {"milestone":2}`,
		{Attribute: card.Milestone, From: "2.0"}: `PATCH {"milestone":null}`,
		{Attribute: card.Type, To: "Bug"}:        `PATCH {"type":"Bug"}`,
		{Attribute: card.Type, From: "Bug"}:      `PATCH {"type":null}`,
		{Attribute: card.Title, To: "Better"}:    `PATCH {"title":"Better"}`,
		{Attribute: card.Lock, To: "too heated"}: `PUT {"lock_reason":"too heated"}`,
		{Attribute: card.Lock, From: "spam"}:     `DELETE`,
	} {
		hub.ClearLog()
		now, err := client.Apply(t.Context(), 1, change)
		wantErr(t, err, nil)
		equal(t, strings.TrimSpace(hub.Writes()[0].Method+" "+hub.Writes()[0].Body), want)
		equal(t, change.HoldsOn(now) && change.HoldsOn(hub.Thread(1).Issue), true)
	}
}

func TestOddLabelsAndSilentDrops(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	odd := []string{"c#", "why?", "100%", "area/ui", "..", "good first"}
	for _, label := range append([]string{"c", "why"}, odd...) {
		wantErr(t, apply(t.Context(), client, card.Change{Attribute: card.Label, To: label}), nil)
	}
	for _, label := range append(odd, "absent", "") {
		wantErr(t, apply(t.Context(), client, card.Change{Attribute: card.Label, From: label}), nil)
	}
	equal(t, hub.Thread(1).Labels, []string{"c", "why"})
	assign := card.Change{Attribute: card.Assignee, To: fake.Login}
	now, err := client.Apply(t.Context(), 1, card.Change{Attribute: card.Assignee, To: "stranger"}, assign)
	wantErr(t, err, nil)
	equal(t, now.Assignees, []string{fake.Login})
	wantErr(t, apply(t.Context(), client, assign.Inverse()), nil)
	equal(t, len(hub.Thread(1).Assignees), 0)
}

func TestA404OnAWriteIsAMissingScope(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	label := card.Change{Attribute: card.Label, To: "bug"}
	wantErr(t, apply(t.Context(), client, label), nil)
	comment := hub.Comment(1, fake.Login, "Hello")
	wantErr(t, client.DeleteComment(t.Context(), comment.ID+1), nil)
	hub.Hook(func(r fake.Request) (f fake.Fault) {
		if r.Writes() {
			f.Status = http.StatusNotFound
		}
		return f
	})
	_, err := client.Comment(t.Context(), 1, "Hello")
	for _, err := range []error{err, apply(t.Context(), client, label.Inverse()), client.DeleteComment(t.Context(), comment.ID)} {
		wantErr(t, err, ghclient.ErrNoWriteAccess)
		equal(t, ghclient.Gone(err), false)
	}
}

func TestTokenStaysWithTheAPIHost(t *testing.T) {
	hub, client := serve(t, fake.Seed{Code: fstest.MapFS{"a.go": {}}})
	tarball, err := client.Tarball(t.Context(), "") // the fake's second host fails the test on a token
	wantErr(t, err, nil)
	_, err = io.ReadAll(tarball)
	wantErr(t, errors.Join(err, tarball.Close()), nil)

	other := fake.Start(t, fake.Seed{})
	hub.Fail("GET", "/labels", fake.Fault{Header: http.Header{"Link": {"<" + other.URL + `/labels?page=2>; rel="next"`}}})
	_, err = client.Labels(t.Context())
	wantErr(t, err, nil)
	equal(t, []any{len(other.Log()), hub.Log()[len(hub.Log())-1].Query}, []any{0, "page=2"})

	hub.Fail("GET", "/1", fake.Fault{Status: 400, Message: "bad header: Bearer " + fake.Token})
	if _, err := client.Issue(t.Context(), 1); err == nil || strings.Contains(err.Error(), fake.Token) {
		t.Errorf("error = %v, want one without the token", err)
	}
}

func TestSearchWordsStayWords(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	_, err := client.SearchIssues(t.Context(), []string{`repo:x/y`, `"NOT`, "-a", "b", "c"}, ghclient.AnyWord)
	wantErr(t, err, nil)
	query, _ := url.ParseQuery(hub.Log()[0].Query)
	equal(t, query.Get("q"), `repo:acme/widget is:issue ("repo" OR "x" OR "y" OR "not" OR "a" OR "b")`)
}

func TestRolesForAnApp(t *testing.T) {
	_, client := serve(t, fake.Seed{Roles: map[string]string{"helper": "triage"}}, func(o *ghclient.Options) { o.Token = fake.BotToken })
	viewer, err := client.Viewer(t.Context())
	equal(t, []any{viewer, err}, []any{"", nil})
	for login, want := range map[string]bool{"helper": true, fake.Login: true, "stranger": false} {
		maintains, err := client.IsMaintainer(t.Context(), login)
		assignable, err2 := client.CanAssign(t.Context(), login)
		equal(t, []any{maintains, assignable, err, err2}, []any{want, want, nil, nil})
	}
}

func TestFilesFetchesOnlyWhatIsWantedAndNew(t *testing.T) {
	code := fstest.MapFS{".GitHub/Forms/[...a]#.yml": {Data: []byte("a")}, ".GitHub/ci.yml": {}, "main.go": {}}
	hub, client := serve(t, fake.Seed{Code: code})
	paths := []string{".github/forms", "SECURITY.md"}
	files, err := client.Files(t.Context(), "HEAD", paths, ghclient.Files{})
	wantErr(t, err, nil)
	equal(t, files.Data, map[string][]byte{".GitHub/Forms/[...a]#.yml": []byte("a")})
	hub.ClearLog()
	same, err := client.Files(t.Context(), "HEAD", paths, files)
	equal(t, []any{same, err, len(hub.Log())}, []any{files, nil, 1})
}

func TestHistoryAndFix(t *testing.T) {
	hub, client := serve(t, fake.Seed{Code: fstest.MapFS{"a.go": {}}, Pulls: []fake.Pull{{Number: 2, Closes: 1, Base: "abc", Files: []string{"a.go"}}}})
	fix, err := client.FixCommit(t.Context(), 1)
	equal(t, []any{fix, err}, []any{ghclient.Fix{}, nil})
	hub.Edit(1, func(i *thread.Issue) { i.Closed = true })
	fix, err = client.FixCommit(t.Context(), 1)
	equal(t, []any{fix, err}, []any{ghclient.Fix{Before: "abc", Files: []string{"a.go"}}, nil})
	commits, err := client.FileHistory(t.Context(), "", "a.go", 3)
	wantErr(t, err, nil)
	equal(t, commits[0].Subject, "Add the code")
}

func TestTheViewerIsAskedForOnce(t *testing.T) {
	hub, client := serve(t, fake.Seed{})
	for range 2 {
		viewer, err := client.Viewer(t.Context())
		equal(t, []any{viewer, err, len(hub.Log())}, []any{fake.Login, nil, 1})
	}
}

func TestDeletedAccountsAreTheGhost(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/comments") {
			fmt.Fprint(w, `[{"id": 7, "user": null, "body": null}]`)
			return
		}
		fmt.Fprint(w, `{"number": 1, "title": "It crashes", "user": null, "body": null, "assignees": null}`)
	}))
	defer server.Close()
	_, client := serve(t, fake.Seed{}, func(o *ghclient.Options) { o.BaseURL = server.URL })
	th, err := client.Thread(t.Context(), 1)
	wantErr(t, err, nil)
	equal(t, []string{th.Author.Login, th.Comments[0].Author.Login}, []string{thread.Ghost, thread.Ghost})
}

func TestPagingGoesPastTenThousand(t *testing.T) {
	var seed fake.Seed
	for n := range 10_150 {
		seed.Threads = append(seed.Threads, thread.Thread{Issue: thread.Issue{Number: n + 1}})
	}
	_, client := serve(t, seed)
	seen := map[int]bool{}
	for at := ghclient.AllIssues; at != ""; {
		page, err := client.ListIssues(t.Context(), at, "")
		wantErr(t, err, nil)
		for _, issue := range page.Issues {
			seen[issue.Number] = true
		}
		at = page.Next
	}
	equal(t, []int{len(seen), client.Requests()}, []int{10_150, 102})
}
