package cli_test

import (
	"testing"

	"github.com/docket/docket/internal/dev/fakegithub"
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
