package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

// maintainer runs docket as real processes against a fake GitHub. They have a draft for issue 1.
type maintainer struct {
	*fakegithub.Server
	t           *testing.T
	home, token string
}

func newMaintainer(t *testing.T) *maintainer {
	t.Helper()
	m := &maintainer{t: t, home: t.TempDir(), token: fakegithub.Token, Server: fakegithub.Start(t, fakegithub.Seed{
		Labels:  []string{"bug", "needs-info"},
		Threads: []thread.Thread{{Issue: thread.Issue{Number: 1, Title: "It crashes", Body: "It crashes now and then."}}},
	})}
	m.expect(0, "", "triage", "1")
	return m
}

func (m *maintainer) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "docket", args...)
	cmd.Dir = m.home
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "GORACE=atexit_sleep_ms=0",
		"DOCKET_HOME=" + m.home, "GH_CONFIG_DIR=" + m.home, "GH_PATH=" + filepath.Join(m.home, "no-gh"),
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(m.home), "GITHUB_API_URL=" + m.URL, "GH_REPO=acme/widget", "GH_TOKEN=" + m.token,
	}
	return cmd
}

// run returns what docket printed, and its exit code. Ending ctx kills it.
func (m *maintainer) run(ctx context.Context, input string, args ...string) (string, int) {
	var out bytes.Buffer
	cmd := m.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &out
	if err := cmd.Run(); cmd.ProcessState == nil {
		m.t.Errorf("docket did not start: %v", err)
	}
	return out.String(), cmd.ProcessState.ExitCode()
}

const typed = "Which version?"

var approveTyped = []string{"approve", "1", "--yes", "--body-file", "-"}

func (m *maintainer) expect(code int, says string, args ...string) {
	m.t.Helper()
	if out, got := m.run(m.t.Context(), typed, args...); got != code || !strings.Contains(out, says) {
		m.t.Errorf("%q exited %d with %q, want %d with %q", args, got, out, code, says)
	}
}

func (m *maintainer) expectPostedOnce() {
	m.t.Helper()
	var posts []string
	th := m.Thread(1)
	for _, c := range th.Comments {
		if text, _, marked := conversation.CutMarker(c.Body); marked {
			posts = append(posts, text)
		}
	}
	if !slices.Equal(posts, []string{typed}) || !slices.Equal(th.Labels, []string{"bug", "needs-info"}) {
		m.t.Errorf("GitHub has %q and %q", posts, th.Labels)
	}
}

// TestAKillAtAnyRequestIsResumed kills the process when GitHub has each request
// of an approval, and for a write both with and without its being stored.
func TestAKillAtAnyRequestIsResumed(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		request int32
		stored  bool
	}{{1, false}, {2, false}, {3, false}, {4, false}, {4, true}, {5, false}, {5, true}, {6, false}, {7, false}, {8, false}, {8, true}} {
		t.Run(fmt.Sprint(tt), func(t *testing.T) {
			t.Parallel()
			m := newMaintainer(t)
			ctx, kill := context.WithCancel(t.Context())
			var requests atomic.Int32
			m.Hook(func(r fakegithub.Request) fakegithub.Fault {
				if requests.Add(1) != tt.request {
					return fakegithub.Fault{}
				}
				if r.Writes() != (tt.request == 4 || tt.request == 5 || tt.request == 8) {
					t.Errorf("request %d is %s %s: update the table", tt.request, r.Method, r.Path)
				}
				kill()
				return fakegithub.Fault{Hang: true, Stored: tt.stored}
			})
			if out, code := m.run(ctx, typed, approveTyped...); ctx.Err() == nil || code == 0 {
				t.Fatalf("it was not killed: %s", out)
			}
			m.expect(0, "Sent to #1: comment, +bug, +needs-info", "approve", "1", "--yes")
			m.expectPostedOnce()
		})
	}
}

func TestTwoProcessesApproveOneDraft(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	// The first is held at its first write until the second is under way.
	held, release := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(held); <-release })
	m.Hook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Writes() {
			hold()
		}
		return fakegithub.Fault{}
	})
	var wg sync.WaitGroup
	approve := func() { m.expect(0, "#1", approveTyped...) }
	wg.Go(approve)
	wg.Go(approve)
	<-held
	wg.Go(approve)
	m.expect(0, "unsent", "drafts")
	close(release)
	wg.Wait()
	if m.expectPostedOnce(); len(m.Writes()) != 3 {
		t.Errorf("wrote %v", m.Writes())
	}
}

func TestApproveRunAgainInEachState(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	again := []string{"approve", "1", "--yes"}
	m.token = ""
	m.expect(4, "gh auth login", approveTyped...)
	m.token = "expired"
	m.expect(4, "waits in the outbox", again...)

	m.token = fakegithub.Token
	m.Comment(1, "reporter", "It still does.")
	m.expect(1, "reporter commented: It still does.", again...)
	m.expect(1, "Your draft is kept", again...)
	if writes := m.Writes(); len(writes) > 0 {
		t.Fatalf("wrote %v", writes)
	}
	m.Fail("POST", "/comments", fakegithub.Fault{Status: http.StatusForbidden})
	m.expect(1, "accepted: reporter commented", "approve", "1", "--yes", "--accept-changes")
	m.Fail("POST", "/comments", fakegithub.Expired)
	m.expect(4, "Run the same command again", again...)

	if err := os.RemoveAll(filepath.Join(m.home, "cache")); err != nil {
		t.Fatal(err)
	}
	m.expect(0, "Sent to #1: comment, +bug, +needs-info", again...)
	m.ClearLog()
	m.Comment(1, "reporter", "Thanks.")
	m.expect(0, "already posted", approveTyped...)
	if m.expectPostedOnce(); len(m.Log()) > 0 {
		t.Errorf("requested %v", m.Log())
	}
}

func TestAnUnapprovedFlagLeavesAnEditAlone(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	m.expect(1, "pass --yes", "approve", "1", "--body-file", "-")
	m.run(t.Context(), "Other words", "approve", "1", "--body-file", "-")
	m.expect(1, "pass --yes", "approve", "1", "--no-comment")
	m.expect(0, "Sent", "approve", "1", "--yes")
	m.expectPostedOnce()
}

func TestFilesArePrivateAndHoldNoToken(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	m.Fail("POST", "/labels", fakegithub.Fault{Status: http.StatusUnauthorized, Message: "refused: Bearer " + m.token})
	m.expect(4, "refused: Bearer [token]", approveTyped...) // a failure is stored too
	err := filepath.Walk(m.home, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == m.home {
			return err
		}
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(m.token)) { // a folder has no data
			t.Errorf("%s holds the token", path)
		}
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestResultsThatCannotBeWrittenAreAFailure(t *testing.T) {
	readOnly, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer readOnly.Close()
	var stderr bytes.Buffer
	cmd := newMaintainer(t).command(t.Context(), "drafts")
	cmd.Stdout, cmd.Stderr = readOnly, &stderr
	if err := cmd.Run(); err == nil || !strings.Contains(stderr.String(), "could not be written") {
		t.Errorf("got %v: %s", err, &stderr)
	}
}
