package cli_test

import (
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func TestASyncThatRunsOutOfTimeSucceedsAndIsResumed(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t)
	m.Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Hang })
	m.expect(0, "the next sync goes on", "sync", "--max-time", "50ms")
	m.Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Expired })
	m.expect(4, "refused the token", "sync", "--max-time", "1h")
	m.Hook(nil)
	m.expect(0, "1 issue", "sync", "--max-time", "1h")
}

func TestOldThreadsThatASyncLeftDrawAWarningOnlyWhereListed(t *testing.T) {
	t.Parallel()
	m, long := newMaintainer(t), time.Now().AddDate(-2, 0, 0)
	old := thread.Issue{Number: 2, Title: "An old wish", CreatedAt: long, UpdatedAt: long}
	m.Add(thread.Thread{Issue: old, Comments: []thread.Comment{{Body: "Me too.", CreatedAt: long, UpdatedAt: long}}})
	m.SetRemaining(900) // too little for old threads
	m.expect(0, "old issues' comments are not fetched", "list", "--refresh")
	if out, _ := m.run(t.Context(), "", "list", "--queue", "inbox"); strings.Contains(out, "warning") {
		t.Errorf("printed %q", out)
	}
}
