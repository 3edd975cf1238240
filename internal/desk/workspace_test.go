package desk_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func acme(name string) thread.Repo { return thread.Repo{Host: "github.com", Owner: "acme", Name: name} }

func seed(name string, threads ...thread.Thread) fakegithub.Seed {
	return fakegithub.Seed{Repo: acme(name), Threads: threads, Labels: stockLabels}
}

// openAll opens the named repositories of a host. Any other of them can be visited.
func openAll(t *testing.T, opts desk.Options, names ...string) *desk.Workspace {
	t.Helper()
	opts.Locate = func(repo thread.Repo) (ghclient.Options, error) {
		reach := opts.GitHub
		reach.Repo = repo
		if repo.Name == "unknown" {
			return reach, errors.New("not logged in")
		}
		return reach, nil
	}
	var repos []thread.Repo
	for _, name := range names {
		repos = append(repos, acme(name))
	}
	w := must(desk.OpenWorkspace(t.Context(), opts, repos...))
	t.Cleanup(func() { w.Close() })
	return w
}

func refresh(ctx context.Context, d *desk.Desk) error { return d.Refresh(ctx) }

func listed(t *testing.T, w *desk.Workspace) string {
	t.Helper()
	rows, failed := w.Rows(t.Context())
	must(0, w.Join(failed))
	var names []string
	for _, row := range rows {
		names = append(names, fmt.Sprintf("%s#%d", row.Repo, row.Number))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestABareNumberIsNeverGuessed(t *testing.T) {
	t.Parallel()
	host := fakegithub.StartHost(t, seed("app", crash(1), crash(2)), seed("lib", crash(1), crash(3)))
	opts := options(t, host[0], fakegithub.Token)
	w := openAll(t, opts, "app", "lib")
	find := func(w *desk.Workspace, number int, want string) {
		t.Helper()
		issue, err := w.Find(t.Context(), thread.Ref{Number: number})
		got := fmt.Sprint(err)
		if err == nil {
			got = "is " + issue.String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("#%d: got %q, want %q", number, got, want)
		}
	}
	find(w, 1, "acme/app#1  It crashes\n  acme/lib#1  It crashes")
	find(w, 3, "is acme/lib#3")
	find(w, 4, "in none of the 2 repositories")
	synced := openAll(t, options(t, host[0], fakegithub.Token), "app", "lib")
	must(0, synced.Join(synced.Each(t.Context(), func(ctx context.Context, d *desk.Desk) error { return d.SyncHistory(ctx) })))
	host[1].Add(crash(5))
	find(synced, 5, "is acme/lib#5")
	find(openAll(t, opts, "app", "unknown"), 2, "acme/unknown#2  (could not be checked)")
	host[1].Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Fault{Status: http.StatusBadGateway} })
	find(w, 2, "acme/lib#2  (could not be checked)")
}

func TestASilentRepositoryHoldsNothingUp(t *testing.T) {
	t.Parallel()
	host := fakegithub.StartHost(t, seed("app", crash(1)), seed("lib", crash(1)))
	host[1].Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Fault{Hang: true} })
	opts := options(t, host[0], fakegithub.Token)
	opts.Patience, opts.GitHub.Timeout = time.Millisecond, time.Hour
	w := openAll(t, opts, "lib", "app")
	failed := w.Update(t.Context(), refresh)
	if len(failed) != 1 || failed[0].Repo != acme("lib") || !errors.Is(failed[0], ghclient.ErrUnreachable) {
		t.Errorf("the failures are %v", failed)
	}
	if s := w.Status(); listed(t, w) != "acme/app#1" || s.Unreachable || !slices.Equal(s.Failing, []string{"acme/lib"}) {
		t.Errorf("%s is listed, with the status %+v", listed(t, w), s)
	}
}

func TestRepositoriesOnAHostShareItsQuota(t *testing.T) {
	t.Parallel()
	host := fakegithub.StartHost(t, seed("app", crash(1)), seed("lib", crash(1)))
	opts := options(t, host[0], fakegithub.Token)
	w := openAll(t, opts, "app", "lib")
	host[0].Fail(http.MethodGet, "/issues/1", fakegithub.Primary(http.StatusForbidden, time.Now().Add(time.Hour)))
	for _, d := range w.Desks() {
		if _, err := d.Thread(t.Context(), 1); !errors.Is(err, ghclient.ErrRateLimited) {
			t.Errorf("%s: %v", d.Repo(), err)
		}
	}
	if log := host[1].Log(); len(log) > 0 {
		t.Errorf("it went on asking past the limit: %v", log)
	}
}

func TestAPrivateIssueIsShownButNeverDraftedOrSent(t *testing.T) {
	t.Parallel()
	const trace = "I imported a spreadsheet with no rows.\n```\npanic: index out of range [0] with length 0\nsheet.ReadHeader(sheet/header.go:41)\n```"
	internal := seed("internal", report(1, "Dark mode", "Please add one."), report(7731, "Panic in ReadHeader on an empty spreadsheet from Zorgcorp", trace))
	internal.Private = true
	host := fakegithub.StartHost(t, seed("app", report(7731, "Panic in ReadHeader when importing an empty spreadsheet", trace)), internal)
	model := fakemodel.New(t, fakemodel.Always(fakemodel.Reply{}))
	opts := options(t, host[0], fakegithub.Token)
	opts.Getenv = func(name string) string { return model.Env()[name] }
	w := openAll(t, opts, "app", "internal")
	must(0, w.Join(w.Each(t.Context(), refresh)))
	indexes := func() []string {
		return must(filepath.Glob(filepath.Join(opts.Paths.Cache, "internal-*", "history", "*")))
	}

	app := w.Home()
	draft := must(app.Triage(t.Context(), 7731, desk.RunOptions{}))
	if found := indexes(); len(found) > 0 {
		t.Errorf("these were built before they were needed: %v", found)
	}
	elsewhere := must(app.Elsewhere(t.Context(), draft.Card))
	if len(elsewhere) != 1 || elsewhere[0].Repo != "acme/internal" || elsewhere[0].Number != 7731 || !elsewhere[0].Private || elsewhere[0].Relevance != card.Related || len(indexes()) == 0 {
		t.Fatalf("elsewhere there is %+v", elsewhere)
	}

	draft = must(app.Triage(t.Context(), 7731, desk.RunOptions{}))
	texts := []string{string(must(json.Marshal(draft)))}
	for _, request := range model.Requests() {
		texts = append(texts, request.Body)
	}
	if all := strings.Join(texts, "\n"); len(texts) == 1 || strings.Contains(all, "Zorgcorp") || strings.Contains(all, "acme/internal") {
		t.Errorf("the model was not asked, or the private issue is named: %s", all)
	}

	for body, refused := range map[string]bool{
		"See acme/internal#7731.": true, "As in Internal#1": true, "https://github.com/acme/internal/issues/1": true,
		"See other/internal#1, or acme/app#1.": false,
	} {
		if _, err := app.Outside().Propose(t.Context(), 7731, desk.Proposal{Proposal: card.Proposal{Body: body}}); (err != nil) != refused {
			t.Errorf("an agent proposes %q: %v", body, err)
		}
	}
}

func TestAGuestAddsOnlyItsDraftsToTheQueue(t *testing.T) {
	t.Parallel()
	host := fakegithub.StartHost(t, seed("app", crash(1)), seed("lib", crash(1), crash(2)))
	w := openAll(t, options(t, host[0], fakegithub.Token), "app")
	must(0, w.Home().Refresh(t.Context()))
	if _, err := w.Find(t.Context(), thread.Ref{Repo: acme("lib"), Number: 1}); err == nil {
		t.Error("Find opened a repository")
	}
	guest := must(w.Visit(t.Context(), thread.Ref{Repo: acme("lib"), Number: 1}))
	must(guest.Desk.Triage(t.Context(), 1, desk.RunOptions{}))
	if bare := must(w.Find(t.Context(), thread.Ref{Number: 1})); bare.Desk != w.Home() || listed(t, w) != "acme/app#1 acme/lib#1" {
		t.Errorf("#1 is of %s, and %s are listed", bare.Desk.Repo(), listed(t, w))
	}
}

func TestASweepsWarningNamesItsRepository(t *testing.T) {
	t.Parallel()
	host, ctx := fakegithub.StartHost(t, seed("app", askedLongAgo(1, "It hangs")), seed("lib", askedLongAgo(1, "No sound"))), t.Context()
	w := openAll(t, options(t, host[0], fakegithub.Token), "app", "lib")
	lib := w.Desks()[1]
	must(0, lib.Drafts.Save(ctx, must(lib.Triage(ctx, 1, desk.RunOptions{})).WithText("My own words.")))
	swept, failed := w.Sweep(ctx)
	must(0, w.Join(failed))
	if len(swept.Proposals) != 1 || len(swept.Warnings) != 1 || !strings.HasPrefix(swept.Warnings[0], "acme/lib: #1 is left out") {
		t.Errorf("got %+v", swept)
	}
}
