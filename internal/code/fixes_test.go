package code_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/triage/thread"
)

func TestCommitsThatFixIssues(t *testing.T) {
	dir := t.TempDir()
	git(t, dir, "init", "-q")
	commit := func(message string) string {
		write(t, dir, "main.go", message)
		git(t, dir, "add", ".")
		git(t, dir, "commit", "-qm", message)
		return git(t, dir, "rev-parse", "HEAD")
	}
	commit("A first try\n\nFixes #1")
	fix := commit("Hold the lock\n\nFixes #1, and closes https://github.com/acme/widget/issues/2.\nSee #3. Fixes other/repo#4")
	reverted := commit("Fix #5")
	commit("Revert \"Fix #5\"\n\nThis reverts commit " + reverted + ".")
	notes := "Release 2.0\n"
	for n := 10; n < 30; n++ {
		notes += fmt.Sprint("\n* A change, closes #", n)
	}
	commit(notes)
	tree, err := code.OpenGit(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()

	fixes, reverts, err := tree.Fixes(t.Context(), thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}, time.Time{})
	if err != nil || len(fixes) != 2 || fixes[1].SHA != fix || fixes[2].SHA != fix {
		t.Errorf("got %v (%v), want #1 and #2 fixed by %s", fixes, err, fix)
	}
	if len(reverts) != 1 || !reverts[0].Reverts(thread.Pull{Title: "Fix #5", MergedAt: time.Unix(1, 0)}) {
		t.Errorf("the reverts are %v", reverts)
	}
}
