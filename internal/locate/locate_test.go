package locate_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/triage/thread"
)

// clone moves into a new repository with these git settings, and no login.
func clone(t *testing.T, settings ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range []string{"GH_REPO", "GH_HOST", "GH_TOKEN", "GITHUB_TOKEN", "GITHUB_REPOSITORY", "GITHUB_API_URL", "GITHUB_SERVER_URL", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"} {
		t.Setenv(name, "")
	}
	t.Setenv("GH_CONFIG_DIR", t.TempDir())
	t.Setenv("GH_PATH", "no-gh")
	for _, command := range append([]string{"init"}, settings...) {
		if out, err := exec.Command("git", strings.Fields(command)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", command, out)
		}
	}
}

func TestTheRepositoryIsFoundAsGhFindsIt(t *testing.T) {
	const fork, upstream = "remote add origin git@github.com:me/fork.git", "remote add upstream https://github.com/acme/widget"
	for _, tt := range []struct {
		name     string
		settings []string
		env      map[string]string
		flag     string
		want     string
	}{
		{"origin", []string{fork}, nil, "", "https://api.github.com me/fork "},
		{"upstream first", []string{fork, upstream}, nil, "", "https://api.github.com acme/widget "},
		{"gh's default", []string{fork, upstream, "config remote.origin.gh-resolved base"}, nil, "", "https://api.github.com me/fork "},
		{"gh's default is no remote", []string{fork, "config remote.origin.gh-resolved acme/widget"}, nil, "", "https://api.github.com acme/widget "},
		{"another API for github.com", nil, map[string]string{"GITHUB_API_URL": "http://proxy", "GH_TOKEN": "t"}, "a/b", "http://proxy a/b t"},
		{"github.com beside GH_HOST", nil, map[string]string{"GH_HOST": "git.example", "GITHUB_API_URL": "https://git.example/api/v3", "GH_TOKEN": "t"}, "github.com/a/b", "https://api.github.com a/b t"},
		{"github.com beside GITHUB_SERVER_URL", nil, map[string]string{"GITHUB_SERVER_URL": "https://git.example", "GITHUB_API_URL": "https://git.example/api/v3", "GH_TOKEN": "t"}, "github.com/a/b", "https://api.github.com a/b t"},
		{"GH_REPO", []string{fork}, map[string]string{"GH_REPO": "a/b", "GITHUB_REPOSITORY": "c/d", "GH_TOKEN": "t"}, "", "https://api.github.com a/b t"},
		{"the flag", nil, map[string]string{"GH_REPO": "a/b"}, "e/f", "https://api.github.com e/f "},
		{"Enterprise Server", nil, map[string]string{"GH_HOST": "git.example", "GH_TOKEN": "t", "GH_ENTERPRISE_TOKEN": "e"}, "a/b", "https://git.example/api/v3 a/b e"},
		{"Actions there", nil, map[string]string{"GITHUB_SERVER_URL": "https://git.example", "GITHUB_API_URL": "https://git.example/api/v3", "GITHUB_REPOSITORY": "c/d", "GITHUB_TOKEN": "t"}, "", "https://git.example/api/v3 c/d t"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			clone(t, tt.settings...)
			for name, value := range tt.env {
				t.Setenv(name, value)
			}
			here := locate.New(t.Context(), os.Getenv)
			repos, err := here.Workspace(strings.Fields(tt.flag), nil, nil)
			if err != nil {
				t.Fatal(err)
			}
			opts, err := here.GitHub(repos[0])
			if got := opts.BaseURL + " " + opts.Repo.String() + " " + opts.Token; err != nil || got != tt.want {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestAnUnknownHostGetsNoToken(t *testing.T) {
	clone(t, "remote add origin https://elsewhere.example/acme/widget")
	t.Setenv("GH_ENTERPRISE_TOKEN", "e")
	here := locate.New(t.Context(), os.Getenv)
	if repos, err := here.Workspace(nil, nil, nil); err == nil {
		t.Errorf("%v is taken from the remote", repos)
	}
	if opts, err := here.GitHub(thread.Repo{Host: "elsewhere.example", Owner: "acme", Name: "widget"}); err == nil {
		t.Errorf("it is reached at %s", opts.BaseURL)
	}
}

func TestWhichRepositoriesAreInTheWorkspace(t *testing.T) {
	clone(t, "remote add origin git@github.com:me/here.git")
	here := locate.New(t.Context(), os.Getenv)
	for _, tt := range []struct{ flags, configured, issues, want string }{
		{"", "", "", "[me/here]"},
		{"", "a/b ME/here", "", "[me/here a/b]"},
		{"a/b c/d A/B", "e/f", "", "[a/b c/d]"},
		{"", "", "a/b#1 2", "[a/b]"},
		{"", "", "a/b#1 c/d#1", "[me/here a/b c/d]"},
		{"a/b c/d", "", "c/d#1 https://github.com/e/f/issues/1", "[a/b c/d e/f]"},
		{"a/b git.example/a/b", "", "", "on both github.com and git.example"},
		{"", "widget", "", `"widget" is not a repository`},
	} {
		var issues []thread.Ref
		for _, text := range strings.Fields(tt.issues) {
			ref, _ := thread.ParseRef(text)
			issues = append(issues, ref)
		}
		if got := fmt.Sprint(here.Workspace(strings.Fields(tt.flags), strings.Fields(tt.configured), issues)); !strings.Contains(got, tt.want) {
			t.Errorf("%+v: got %s", tt, got)
		}
	}
}

func TestCheckout(t *testing.T) {
	clone(t, "remote add origin git@github.com:Acme/Widget.git")
	here := locate.New(t.Context(), os.Getenv)
	if here.Checkout(thread.Repo{Owner: "acme", Name: "widget"}) == "" || here.Checkout(thread.Repo{Owner: "acme", Name: "other"}) != "" {
		t.Error("the clone is taken for the wrong repository")
	}
}
