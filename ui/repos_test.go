//go:build unix

package ui_test

import (
	"testing"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// startOnTwo opens acme/app and acme/lib, each with a #1. There is also an acme/docs.
func startOnTwo(t *testing.T) (*user, fakegithub.Host) {
	t.Helper()
	repo := func(name string) thread.Repo { return thread.Repo{Host: "github.com", Owner: "acme", Name: name} }
	const copied = "Importing an empty spreadsheet panics in ReadHeader"
	host := fakegithub.StartHost(t,
		fakegithub.Seed{Repo: repo("app"), Labels: []string{"frontend"}, Threads: []thread.Thread{report(1, "Crash on exit"), report(2, copied)}},
		fakegithub.Seed{Repo: repo("lib"), Private: true, Threads: []thread.Thread{report(1, "Panic when saving"), report(3, copied)}},
		fakegithub.Seed{Repo: repo("docs"), Threads: []thread.Thread{report(1, "A broken link")}})
	s := onGitHub(host[0].URL, fakegithub.Token)
	reach := s.desk.GitHub
	s.desk.Locate = func(r thread.Repo) (ghclient.Options, error) {
		own := reach
		own.Repo = r
		return own, nil
	}
	s.desk.Config.Replies = []specpack.Reply{{Name: "Thanks", Body: "Thanks, from {repo}."}}
	s.repos = []thread.Repo{repo("app"), repo("lib")}
	u := start(t, s)
	u.sees("2 repositories", "To triage 4", "synced just now")
	return u, host
}

func TestTheSameNumberInTwoRepositories(t *testing.T) {
	u, host := startOnTwo(t)
	u.types("1\r", "Which #1?", "acme/app", "acme/lib")
	u.types("2", "acme/lib#1 Panic when saving", "Draft")
	u.types("cthanks\r", "Thanks, from")
	u.approves("Send to acme/lib", "acme/lib#1")
	u.sees("undo acme/lib#1")

	u.types("R", "Repository")
	u.types("app\r", "docket acme/app", "To triage 2")
	u.types("1\r", "acme/app#1 Crash on exit")

	u.types(pasted("https://github.com/acme/docs/issues/1"), "acme/docs#1 A broken link", "Draft")
	u.types("cthanks\r", "Thanks, from")
	u.approves("Send to acme/docs")
	u.quits()
	for i, want := range []int{0, 1, 1} {
		if got := host[i].Thread(1).Comments; len(got) != want {
			t.Errorf("#1 of repository %d has the comments %+v", i, got)
		}
	}
}

func TestALabelIsNotCarriedToARepositoryThatLacksIt(t *testing.T) {
	u, _ := startOnTwo(t)
	u.types(pasted("acme/app#1"), "acme/app#1 Crash on exit", "Draft")
	u.types("*Lfrontend\r", `acme/lib has no label "frontend"`, "2 selected")
}

func TestASimilarIssueElsewhereCanBeOpenedButIsNoOriginal(t *testing.T) {
	u, _ := startOnTwo(t)
	u.types(pasted("acme/app#2"), "acme/lib#3 private, related")
	u.types("D", "Duplicate of")
	u.types("acme/lib#3\r", "An original must be in the same repository")
	u.types(tab+tab+"j", "enter compare")
	u.types(enter, "enter go to acme/lib#3")
	u.types(enter, "acme/app#2 related")
}
