package mirror

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/ghclient"
	fake "github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// world is a fake GitHub and a cache folder. Of its issues, every third is
// closed, and every fifth that is open has a comment.
type world struct {
	*fake.Server
	t       *testing.T
	dir     string
	issues  int
	timeout time.Duration
}

func newWorld(t *testing.T, issues int, seed fake.Seed) *world {
	for n := 1; n <= issues; n++ {
		th := thread.Thread{Issue: issue(n)}
		if th.Closed = n%3 == 0; !th.Closed && n%5 == 0 {
			th.Comments = []thread.Comment{{ID: int64(n), Body: "Same here."}}
		}
		seed.Threads = append(seed.Threads, th)
	}
	seed.Pulls = []fake.Pull{{Number: 9000}}
	w := &world{Server: fake.Start(t, seed), t: t, dir: t.TempDir(), issues: issues}
	w.Comment(9000, "reporter", "On a pull request.")
	return w
}

// process is what a new run of docket has.
func (w *world) process(token string) *Syncer {
	client, err := ghclient.New(ghclient.Options{
		BaseURL: w.URL, Token: token, Repo: thread.Repo{Owner: "acme", Name: "widget"}, Backoff: time.Microsecond, Timeout: w.timeout,
	})
	must(w.t, err)
	return NewSyncer(open(w.t, w.dir), client, SyncOptions{Paths: []string{".supportbot"}})
}

// sync syncs in a new process, and checks that the mirror then agrees with GitHub.
func (w *world) sync() Facts {
	w.t.Helper()
	s := w.process(fake.Token)
	must(w.t, s.Sync(w.t.Context(), Everything))
	describe := func(th thread.Thread) string {
		text := fmt.Sprint(th.Number, th.Title, th.Closed, th.Labels)
		for _, c := range th.Comments {
			text += c.Body
		}
		return text
	}
	changes, err := s.mirror.Changes(w.t.Context(), 0)
	must(w.t, err)
	held := map[int]thread.Thread{}
	for th, err := range changes.Threads {
		must(w.t, err)
		held[th.Number] = th
	}
	for n := 1; n <= w.issues; n++ {
		equal(w.t, describe(held[n]), describe(w.Thread(n)))
	}
	equal(w.t, held[9000].Number, 0)
	facts, err := s.mirror.Facts(w.t.Context())
	equal(w.t, []any{facts.Complete, err}, []any{true, nil})
	return facts
}

func (w *world) count(text string) (n int) {
	for _, r := range w.Log() {
		if strings.Contains(r.Path+"?"+r.Query, text) {
			n++
		}
	}
	return n
}

func (w *world) wantFreeRefresh() {
	w.t.Helper()
	w.ClearLog()
	w.sync()
	var statuses []int
	for _, r := range w.Log() {
		statuses = append(statuses, r.Status)
	}
	equal(w.t, statuses, []int{304, 304, 304})
}

func pack(text string) fstest.MapFS {
	return fstest.MapFS{".supportbot/routing.yaml": {Data: []byte(text)}}
}

func TestRefreshWithNothingNewIsFree(t *testing.T) {
	for name, seed := range map[string]fake.Seed{"no code": {}, "code": {Code: pack("a")}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 250, seed)
			equal(t, w.sync().Viewer, fake.Login)
			equal(t, w.count("0/comments"), 0) // the repository's list was cheaper
			w.wantFreeRefresh()
			w.Comment(1, "reporter", "Still broken.")
			w.sync()
			w.wantFreeRefresh()
		})
	}
}

func TestFirstPageWaitsForNothingElse(t *testing.T) {
	w := newWorld(t, 250, fake.Seed{})
	w.Hook(func(r fake.Request) fake.Fault { return fake.Fault{Hang: !strings.Contains(r.Query, "state=open")} })
	ctx, cancel := context.WithCancel(t.Context())
	s := w.process(fake.Token)
	s.OnProgress = func(Progress) { cancel() }
	equal(t, s.Sync(ctx, Everything), context.Canceled)
	held, _, err := s.mirror.Counts(t.Context())
	equal(t, []any{held, err}, []any{99, nil}) // and the pull request
}

func TestEveryKindOfChangeArrives(t *testing.T) {
	w := newWorld(t, 400, fake.Seed{Code: pack("a")})
	w.sync()
	for _, change := range []func(){
		func() { w.EditComment(5, "Edited.") },
		func() { w.DeleteComment(10) },
		func() { w.DeleteComment(20); w.Comment(20, "reporter", "Instead.") },
		func() { w.Edit(1, func(i *thread.Issue) { i.Closed, i.Labels = true, []string{"new"} }) },
		func() { w.Delete(399) }, // closed, but recent
		func() { w.Transfer(400) },
		func() { w.Delete(2); w.Comment(4, "reporter", "Any change prompts a count.") },
		func() { w.Push(pack("b")); w.Rename("gadget") },
		func() {
			for n := 100; n < 350; n++ {
				w.Comment(n, "reporter", "More than a page of these.")
			}
		},
	} {
		change()
		w.sync()
	}
	facts := w.sync()
	equal(t, []any{facts.Labels, string(facts.Files[".supportbot/routing.yaml"])}, []any{[]string{"new"}, "b"})
}

func TestInterruptedSyncResumesAndMissesNothing(t *testing.T) {
	w := newWorld(t, 1600, fake.Seed{}) // past the depth at which the fake insists on a cursor
	for round := 1; ; round++ {
		ctx, cancel := context.WithCancel(t.Context())
		s := w.process(fake.Token)
		s.OnProgress = func(p Progress) {
			if p.Phase == PhaseClosed || p.Phase == PhaseOpen && p.Done > 100 {
				cancel()
			}
		}
		err := s.Sync(ctx, Everything)
		if cancel(); err == nil {
			break
		}
		equal(t, errors.Is(err, context.Canceled) && round < 30, true)
		w.Edit(round, func(i *thread.Issue) { i.Closed = !i.Closed && i.Replies == 0 })
	}
	w.sync()
	equal(t, w.count("state=open"), 11)
}

func TestProcessesShareTheBackfill(t *testing.T) {
	w := newWorld(t, 600, fake.Seed{})
	var wg sync.WaitGroup
	for _, s := range []*Syncer{w.process(fake.Token), w.process(fake.Token)} {
		wg.Go(func() {
			if err := s.Sync(t.Context(), Everything); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, w.count("state=closed"), 2)
	w.sync()
}

func TestBackfillLeavesAFifthOfTheQuota(t *testing.T) {
	w := newWorld(t, 400, fake.Seed{})
	w.SetRemaining(1000)
	s := w.process(fake.Token)
	var last Progress
	s.OnProgress = func(p Progress) { last = p }
	must(t, s.Sync(t.Context(), Everything))
	facts, err := s.mirror.Facts(t.Context())
	equal(t, []any{last.Phase, facts.AllOpen, facts.Complete, w.count("state=closed"), err}, []any{PhasePaused, true, false, 0, nil})
	w.SetRemaining(5000)
	w.sync()
}

func TestCommentsArriveWhenTheRepositorysListFails(t *testing.T) {
	w := newWorld(t, 150, fake.Seed{})
	w.Hook(func(r fake.Request) (f fake.Fault) {
		if strings.Contains(r.Query, "sort=created") {
			f.Status = http.StatusBadGateway
		}
		return f
	})
	w.sync()
	equal(t, w.count("/comments?per_page"), 20) // none for an issue without comments
}

func TestRecentIsBoundedAndFiltered(t *testing.T) {
	w := newWorld(t, 900, fake.Seed{Code: pack("a")})
	s := w.process(fake.BotToken)
	s.Filter = strings.ToUpper
	must(t, s.Sync(t.Context(), Recent(3)))
	th, _, err := s.mirror.Thread(t.Context(), 899)
	equal(t, []any{th.Body, w.count("state=open"), err}, []any{"IT FAILS.", 3, nil})
}

func TestViewerFollowsTheToken(t *testing.T) {
	w := newWorld(t, 1, fake.Seed{Tokens: map[string]string{"other-pass": "other"}})
	must(t, w.process("other-pass").Sync(t.Context(), OpenIssues))
	equal(t, w.sync().Viewer, fake.Login)
}

func TestUnknownRepository(t *testing.T) {
	w := newWorld(t, 1, fake.Seed{Private: true})
	equal(t, errors.Is(w.process("").Sync(t.Context(), OpenIssues), ghclient.ErrNoRepo), true)
}

func TestSyncRefillsADamagedCache(t *testing.T) {
	w := newWorld(t, 20, fake.Seed{Labels: []string{"bug"}})
	w.sync()
	_, err := open(t, w.dir).db.Exec("UPDATE memos SET value = 'garbage'")
	must(t, err)
	equal(t, w.sync().Labels, []string{"bug"})
}

func TestLongAbsenceRereadsActiveThreads(t *testing.T) {
	w := newWorld(t, 20, fake.Seed{})
	w.Delete(9000) // so that nothing is recent
	w.sync()
	w.EditComment(5, "Edited.")
	w.Edit(5, func(i *thread.Issue) { i.Title = "Renamed" })
	w.Hook(func(r fake.Request) (f fake.Fault) {
		if strings.Contains(r.Query, "since=2024") {
			f.Status = http.StatusBadGateway
		}
		return f
	})
	w.sync()
}

func TestAFullCacheIsAnErrorAndSyncResumes(t *testing.T) {
	w := newWorld(t, 250, fake.Seed{})
	s := w.process(fake.Token)
	s.mirror.db.SetMaxOpenConns(1) // the limit below holds for one connection
	_, err := s.mirror.db.ExecContext(t.Context(), "PRAGMA max_page_count = 1")
	must(t, err)
	if err := s.Sync(t.Context(), Everything); err == nil || !strings.Contains(err.Error(), "check its space") {
		t.Fatalf("got %v", err)
	}
	w.sync()
}

func TestASlowlyFailingListOfCommentsIsNotRetried(t *testing.T) {
	w := newWorld(t, 150, fake.Seed{})
	w.timeout = 2 * time.Second
	w.Hook(func(r fake.Request) (f fake.Fault) {
		if strings.Contains(r.Query, "sort=created") {
			f.Status, f.Delay = http.StatusBadGateway, w.timeout*2/3 // as GitHub's 10 s are to the usual timeout
		}
		return f
	})
	w.sync()
	equal(t, w.count("sort=created"), 1)
}

func TestAFailingFeedOfCommentsStopsNothing(t *testing.T) {
	w := newWorld(t, 250, fake.Seed{})
	w.Hook(func(r fake.Request) (f fake.Fault) {
		if strings.HasSuffix(r.Path, "/issues/comments") {
			f.Status = http.StatusBadGateway
		}
		return f
	})
	w.sync()
	w.Comment(1, "reporter", "Still broken.")
	w.sync()
}

func TestALargeRepositoryIsSyncedInOrderOfUse(t *testing.T) {
	// Its old threads lie behind many comments on a pull request.
	seed := fake.Seed{Pulls: []fake.Pull{{Number: 9000}}}
	for n := 1; n <= 900; n++ {
		th := thread.Thread{Issue: issue(n), Comments: []thread.Comment{{ID: int64(n), Body: "Same here."}}}
		th.Closed = n > 750
		seed.Threads = append(seed.Threads, th)
	}
	w := &world{Server: fake.Start(t, seed), t: t, dir: t.TempDir()}
	w.Comment(3, "reporter", "Still broken.")
	for range 1000 {
		w.Comment(9000, "reporter", "On a pull request.")
	}
	s := w.process(fake.Token)
	must(t, s.Sync(t.Context(), Everything))

	var order []string
	for _, r := range w.Log() {
		switch {
		case strings.HasSuffix(r.Path, "/3/comments"):
			order = append(order, "active")
		case strings.Contains(r.Query, "state=closed"):
			order = append(order, "closed")
		case strings.HasSuffix(r.Path, "/comments") && !strings.HasSuffix(r.Path, "/issues/comments"):
			order = append(order, "old")
		}
	}
	equal(t, slices.Compact(order), []string{"active", "closed", "old"})
	_, whole, err := s.mirror.Thread(t.Context(), 1)
	equal(t, []any{whole, len(w.Log()) < 550, err}, []any{false, true, nil})

	w.ClearLog()
	must(t, s.Sync(t.Context(), Everything))
	equal(t, w.count("/comments?per_page"), 0) // the day's budget is spent
	must(t, s.Sync(t.Context(), OpenThreads))
	_, whole, err = s.mirror.Thread(t.Context(), 1)
	equal(t, []any{whole, err}, []any{true, nil})
}

func TestClosedThreadsEventsAndPullsArrive(t *testing.T) {
	w := newWorld(t, 20, fake.Seed{})
	w.Comment(4, fake.Login, "Set the flag.")
	w.Edit(4, func(i *thread.Issue) { i.Closed, i.Labels = true, []string{"question"} })
	w.sync()
	w.Edit(4, func(i *thread.Issue) { i.Labels = nil })
	w.Edit(9000, func(i *thread.Issue) { i.Body = "Closes #4" })
	w.sync()
	s := w.process(fake.Token)
	must(t, s.FetchTimeline(t.Context(), 4)) // which has the same events
	th, _, err := s.mirror.Thread(t.Context(), 4)
	removal, _ := th.LastLabelEvent("Question")
	equal(t, []any{len(th.Events), removal.Kind, th.Closer(), th.Pulls[0].Fixes(4), err}, []any{3, thread.Unlabeled, fake.Login, true, nil})

	before, _ := s.mirror.Revision(t.Context())
	w.Edit(9000, func(i *thread.Issue) { i.Body = "" })
	w.sync()
	th, _, _ = s.mirror.Thread(t.Context(), 4)
	_, numbers := changed(t, s.mirror, before)
	equal(t, []any{len(th.Pulls), numbers}, []any{0, []int{4}})
}

func TestOnlyAFirstIssueHasANewAuthor(t *testing.T) {
	w := newWorld(t, 2, fake.Seed{})
	w.sync()
	m := open(t, w.dir)
	for number, want := range map[int]bool{1: true, 2: false} {
		th, _, err := m.Thread(t.Context(), number)
		equal(t, []any{th.NewAuthor, err}, []any{want, nil})
	}
}
