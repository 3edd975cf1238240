package code_test

import (
	"testing"
	"time"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/triage/release"
)

func TestReleasesComeFromTags(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	git(t, dir, "init", "-q")
	commit := func(file, subject string, tag ...string) string {
		write(t, dir, file, subject)
		git(t, dir, "add", ".")
		git(t, dir, "commit", "-qm", subject)
		if tag != nil {
			git(t, dir, append([]string{"tag"}, tag...)...)
		}
		return git(t, dir, "rev-parse", "HEAD")
	}
	commit("lock.go", "Start", "-am", "First", "v1.9.0")
	commit("other.go", "Tidy up (#120)", "docs-7.0")
	fix := commit("lock.go", "Hold the lock (#12)", "v1.10.0-rc1")
	commit("other.go", "Tidy up more", "v1.10.0")
	commit("other.go", "Tidy up again", "v1.10.1")
	unreleased := commit("lock.go", "Drop the lock")
	tree, err := code.OpenGit(ctx, dir, "")
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()

	releases := release.Of(tree.Tags(ctx), time.Time{})
	if got := tree.MergeCommit(ctx, 12, time.Now()); got != fix {
		t.Errorf("#12 was merged as %q, want %s", got, fix)
	}
	for commit, want := range map[string]string{fix: "v1.10.0", unreleased: "", "--help": ""} {
		if got := releases.FirstHolding(ctx, tree, commit, time.Now()); got != want {
			t.Errorf("%s was first in %q, want %q", commit, got, want)
		}
	}
	v := release.Compare(ctx, tree, releases, "widget 1.10", "1.9.0", []string{"lock.go"})
	if !v.Regression() || v.Behind() != 1 || len(v.Between) != 1 || v.Between[0].SHA != fix {
		t.Errorf("got %+v, %d behind", v, v.Behind())
	}
	for _, text := range []string{"Firefox 128.0", "1.10.0-dev", "7.0", "latest"} {
		if got := releases.Named(text); got != "" {
			t.Errorf("%q was taken for the release %s", text, got)
		}
	}
	if past := release.Of(tree.Tags(ctx), time.Now().AddDate(0, 0, -1)); len(past) > 0 {
		t.Errorf("yesterday there were releases: %v", past)
	}
}
