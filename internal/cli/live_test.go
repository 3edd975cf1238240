package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// TestLiveScripts gives each script a GitHub of its own, with one thin report on it.
func TestLiveScripts(t *testing.T) {
	type hubKey struct{}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/live", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			report := thread.Issue{Number: 1, Title: "It crashes", Body: "It crashes. DB_PASSWORD=hunter2x", Author: thread.Author{Login: "ann"}, CreatedAt: time.Now()}
			hub := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{{Issue: report}}, Labels: []string{"bug", "needs-info", "no-bot"}, Private: true})
			env.Values[hubKey{}] = hub
			env.Vars = append(env.Vars, "GITHUB_API_URL="+hub.URL, "GH_REPO=acme/widget", "GH_TOKEN="+fakegithub.Token, "BOT_TOKEN="+fakegithub.BotToken)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// comments N checks how many comments the report has.
			"comments": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := len(ts.Value(hubKey{}).(*fakegithub.Server).Thread(1).Comments); strconv.Itoa(got) != args[0] {
					ts.Fatalf("there are %d comments", got)
				}
			},
			// damage GLOB overwrites all but the start of a file.
			"damage": func(ts *testscript.TestScript, _ bool, args []string) {
				path := one(ts, args[0])
				data := []byte(ts.ReadFile(path))
				copy(data[8192:], bytes.Repeat([]byte("junk"), len(data)))
				ts.Check(os.WriteFile(path, data, 0o600))
			},
			// holds TEXT GLOB checks a file's bytes.
			"holds": func(ts *testscript.TestScript, not bool, args []string) {
				if strings.Contains(ts.ReadFile(one(ts, args[1])), args[0]) == not {
					ts.Fatalf("%s: wrong about %q", args[1], args[0])
				}
			},
		},
	})
}

func one(ts *testscript.TestScript, glob string) string {
	paths, err := filepath.Glob(ts.MkAbs(glob))
	if err != nil || len(paths) != 1 {
		ts.Fatalf("%s matches %q", glob, paths)
	}
	return paths[0]
}
