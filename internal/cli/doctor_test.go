package cli_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/thread"
)

func TestTheDoctorFindsWhatIsWrongAndGivesNothingAway(t *testing.T) {
	t.Parallel()
	spoil := func(suffix string, fault fakegithub.Fault) func(fakegithub.Request) fakegithub.Fault {
		return func(r fakegithub.Request) fakegithub.Fault {
			if strings.HasSuffix(r.Path, suffix) {
				return fault
			}
			return fakegithub.Fault{}
		}
	}
	header := func(name, value string) fakegithub.Fault {
		return fakegithub.Fault{Header: http.Header{http.CanonicalHeaderKey(name): {value}}}
	}
	callsATool := func(afterwards fakemodel.Reply) fakemodel.Script {
		return func(r fakemodel.Request) fakemodel.Reply {
			switch {
			case strings.Contains(r.Text(), "teal"):
				return afterwards
			case strings.Contains(r.Text(), "get_badge"):
				return fakemodel.Reply{Calls: []fakemodel.Call{{Name: "get_badge", Arguments: `{"number":7}`}}}
			}
			return fakemodel.Reply{}
		}
	}
	for name, tt := range map[string]struct {
		github func(fakegithub.Request) fakegithub.Fault
		model  fakemodel.Script
		want   string // the lines that are neither passed nor skipped
	}{
		"all is well":      {spoil("/widget", header("X-OAuth-Scopes", "gist, repo")), callsATool(fakemodel.Reply{}), ""},
		"a missing scope":  {spoil("/widget", header("X-OAuth-Scopes", "public_repo")), nil, "! scopes"},
		"no ETags":         {spoil("/issues", header("ETag", "")), nil, "! etags"},
		"a link goes back": {spoil("/issues", header("Link", `<http://x/?state=all&per_page=100>; rel="next"`)), nil, "✗ paging"},
		"no timeline":      {spoil("/timeline", fakegithub.Fault{Status: 404}), nil, "! timeline"},
		"no roles":         {spoil("/permission", fakegithub.Fault{Status: 403, Message: "At 10.1.2.3, no to " + fakegithub.Token}), nil, "! roles"},
		"no repository":    {spoil("/widget", fakegithub.Fault{Status: 404}), nil, "✗ github"},
		"no tools":         {nil, fakemodel.Always(fakemodel.Reply{}), "! tools"},
		"no tool results":  {nil, callsATool(fakemodel.Failure(400, "bad", "Invalid signature for "+fakemodel.Key)), "✗ tools"},
		"no schemas":       {nil, fakemodel.Always(fakemodel.Reply{Text: "Green."}), "✗ model"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seed := fakegithub.Seed{Private: true}
			for number := 1; number <= 101; number++ {
				seed.Threads = append(seed.Threads, thread.Thread{Issue: thread.Issue{
					Number: number, Title: "Unannounced", CreatedAt: time.Now().Add(-time.Duration(number) * time.Hour),
				}})
			}
			m := &maintainer{t: t, home: t.TempDir(), token: fakegithub.Token, Server: fakegithub.Start(t, seed)}
			m.Hook(tt.github)
			cmd := m.command(t.Context(), "doctor")
			cmd.Env = append(cmd.Env, "HOME="+m.home, "USERPROFILE="+m.home)
			if tt.model != nil {
				cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+fakemodel.New(t, tt.model).URL, "OPENAI_API_KEY="+fakemodel.Key)
			}
			out, err := cmd.CombinedOutput()
			got := strings.Join(regexp.MustCompile(`(?m)^[!✗] \w+`).FindAllString(string(out), -1), ", ")
			if got != tt.want || (err != nil) != strings.HasPrefix(tt.want, "✗") || len(m.Writes()) > 0 {
				t.Errorf("got %q and %v, and wrote %v:\n%s", got, err, m.Writes(), out)
			}
			private := []string{"acme", "widget", "Unannounced", m.home, "10.1.2.3", fakegithub.Token, fakemodel.Key}
			if slices.ContainsFunc(private, func(word string) bool { return strings.Contains(string(out), word) }) {
				t.Errorf("the report holds one of %s:\n%s", private, out)
			}
		})
	}
}
