package cli_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// TestWorkspaceScripts gives each script acme/app and acme/lib. In each, #1 has
// a question that nobody answered, and #2 is the same crash. Only acme/lib has a #3.
func TestWorkspaceScripts(t *testing.T) {
	const trace = "Import a spreadsheet with no rows.\n```\npanic: index out of range [0] with length 0\nsheet.ReadHeader(sheet/header.go:41)\n```"
	filed := time.Now().AddDate(0, -2, 0)
	report := func(number int, title, body string) thread.Thread {
		return thread.Thread{Issue: thread.Issue{Number: number, Title: title, Body: body, Author: thread.Author{Login: "ann"}, CreatedAt: filed}}
	}
	seed := func(name string, more ...thread.Thread) fakegithub.Seed {
		asked := report(1, "The "+name+" drops a row", "")
		asked.Labels = []string{"needs-info"}
		asked.Comments = []thread.Comment{{Author: thread.Author{Login: fakegithub.Login, Maintainer: true}, Body: "Which version is this?", CreatedAt: filed}}
		return fakegithub.Seed{
			Repo: thread.Repo{Host: "github.com", Owner: "acme", Name: name}, Labels: []string{"bug", "needs-info"},
			Threads: append(more, asked, report(2, "Importing an empty spreadsheet panics in ReadHeader", trace)),
		}
	}
	type hostKey struct{}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/workspace", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			host := fakegithub.StartHost(t, seed("app"), seed("lib", report(3, "Support TOML", "")))
			env.Values[hostKey{}] = host
			env.Vars = append(env.Vars, "GITHUB_API_URL="+host[0].URL, "GH_TOKEN="+fakegithub.Token)
			return isolate(env)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// comments APP LIB checks how many comments #1 has in each.
			"comments": func(ts *testscript.TestScript, _ bool, args []string) {
				for i, server := range ts.Value(hostKey{}).(fakegithub.Host) {
					if got := fmt.Sprint(len(server.Thread(1).Comments)); got != args[i] {
						ts.Fatalf("repository %d has %s comments", i, got)
					}
				}
			},
		},
	})
}
