package desk_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// expectRounds answers no request until all of its round have come. So they
// must be made side by side, and a request that is not listed fails the test.
func expectRounds(t *testing.T, server *fakegithub.Server, rounds [][]string) {
	var mu sync.Mutex
	whole := make(chan struct{})
	patience, giveUp := context.WithTimeout(t.Context(), 10*time.Second)
	server.Hook(func(r fakegithub.Request) fakegithub.Fault {
		name := r.Method + " " + strings.TrimPrefix(r.Path, "/repos/acme/widget")
		mu.Lock()
		mine := whole
		if len(rounds) == 0 || !slices.Contains(rounds[0], name) {
			t.Errorf("got %q while waiting for %q", name, rounds)
			giveUp()
		} else {
			rounds[0] = slices.DeleteFunc(rounds[0], func(other string) bool { return other == name })
		}
		if len(rounds) > 0 && len(rounds[0]) == 0 {
			close(whole)
			rounds, whole = rounds[1:], make(chan struct{})
		}
		mu.Unlock()
		select {
		case <-mine:
		case <-patience.Done():
		}
		return fakegithub.Fault{}
	})
	t.Cleanup(func() {
		if len(rounds) > 0 || patience.Err() == context.DeadlineExceeded { //nolint:errorlint // a context's own error
			t.Errorf("a round was not made side by side, or these never came: %q", rounds)
		}
		giveUp()
	})
}

// clone returns a checkout of a repository with two commits.
func clone(t *testing.T, options ...string) string {
	t.Helper()
	origin, checkout := t.TempDir(), t.TempDir()
	must(0, os.WriteFile(filepath.Join(origin, "main.go"), []byte("package main"), 0o600))
	for _, args := range [][]string{
		{"init"}, {"add", "."}, {"commit", "-m", "One"}, {"commit", "--allow-empty", "-m", "Two"},
		slices.Concat([]string{"clone"}, options, []string{"file://" + origin, checkout}),
	} {
		git := []string{"-C", origin, "-c", "user.name=Ann", "-c", "user.email=ann@example.com", "-c", "commit.gpgsign=false"}
		must(exec.CommandContext(t.Context(), "git", append(git, args...)...).Output())
	}
	return checkout
}

// TestAnEventTakesFiveRoundTrips gives a job what it has in Actions: a
// checkout, a cache from days ago, no state, and a reporter who is new to it.
func TestAnEventTakesFiveRoundTrips(t *testing.T) {
	t.Parallel()
	old := report(1, "Add a dark theme", "")
	old.CreatedAt = time.Now().AddDate(0, 0, -3)
	server := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{old}, Labels: stockLabels, Code: fstest.MapFS{"main.go": {}},
		Tokens: map[string]string{"next-job": fakegithub.BotLogin},
	})
	opts, checkout := options(t, server, fakegithub.BotToken), clone(t)
	opts.RedactMirror, opts.Checkout = true, func(thread.Repo) string { return checkout }
	must(0, open(t, opts).Sync(t.Context(), desk.Everything))

	issue := crash(2)
	server.Add(issue)
	server.Comment(1, "bob", "Yes, please.")
	server.Push(fstest.MapFS{"main.go": {Data: []byte("package main")}})
	opts.FewRequests, opts.Paths.State, opts.GitHub.Token = true, t.TempDir(), "next-job"
	expectRounds(t, server, [][]string{
		{
			"GET /issues/2", "GET /issues/2/comments", "GET /issues/2/timeline", "GET /collaborators/ann/permission",
			"GET ", "GET /user", "GET /labels", "GET /commits/HEAD", "GET /issues", "GET /issues/comments",
		},
		{"GET /issues/2", "GET /issues/2/comments"},
		{"POST /issues/2/comments"},
		{"GET /issues/2", "GET /issues/2/comments"},
		{"POST /issues/2/labels"},
	})
	call := desk.Call{Number: 2, People: []thread.Author{issue.Author}, Now: time.Now(), Write: true}
	for turn, err := range open(t, opts).Bot.Attend(t.Context(), call) {
		if err != nil || len(turn.Card.Warnings) > 0 || !slices.Equal(server.Thread(2).Labels, []string{"bug", "needs-info"}) {
			t.Errorf("got %v and %q, and the labels are %q", err, turn.Card.Warnings, server.Thread(2).Labels)
		}
	}
}

func TestAShallowCloneIsWarnedOf(t *testing.T) {
	t.Parallel()
	opts := options(t, fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}}), fakegithub.Token)
	opts.CodeDir = clone(t, "--depth=1")
	c := must(open(t, opts).Triage(t.Context(), 1, desk.RunOptions{})).Card
	if !strings.Contains(strings.Join(c.Warnings, " "), "fetch-depth: 0") {
		t.Errorf("the warnings are %q", c.Warnings)
	}
}
