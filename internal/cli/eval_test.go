package cli_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/thread"
)

func TestEvalOnGitHub(t *testing.T) {
	base := strings.Repeat("b", 40)
	hub := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{
			{Issue: thread.Issue{Number: 1, Title: "Add a quota", Closed: true, Reason: thread.NotPlanned, Labels: []string{"enhancement"}}},
			{Issue: thread.Issue{Number: 2, Title: "Panic in chargeLedger", Closed: true, Reason: thread.Completed, Labels: []string{"bug"}}},
		},
		Pulls: []fakegithub.Pull{{Number: 3, Closes: 2, Base: base, Files: []string{"quota.go", "quota_test.go"}}},
		Code:  fstest.MapFS{"quota.go": {Data: []byte("package widget\n\nfunc chargeLedger() {}\n")}},
	})
	model := fakemodel.New(t, nil)
	t.Cleanup(func() { // the script runs after this function returns
		asked := map[string]int{}
		for _, r := range hub.Log() {
			if asked[r.Path]++; r.Writes() {
				t.Errorf("an evaluation wrote: %s %s", r.Method, r.Path)
			}
		}
		if asked["/repos/acme/widget/issues/2/timeline"] != 1 || asked["/repos/acme/widget/tarball/"+base] == 0 {
			t.Errorf("want one look at the timeline, and the code before the fix; got %v", asked)
		}
	})
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "eval", "github.txtar")}, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GITHUB_API_URL", hub.URL)
			env.Setenv("GH_TOKEN", fakegithub.Token)
			for name, value := range model.Env() {
				env.Setenv(name, value)
			}
			return isolate(env)
		},
	})
}
