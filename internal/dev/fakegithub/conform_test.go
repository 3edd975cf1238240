package fakegithub

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// calls has the arguments, after the context, for each call of each method of the client.
func calls() map[string][][]any {
	var changes [][]any
	for _, c := range []card.Change{
		{Attribute: card.Label, To: "bug"}, {Attribute: card.Assignee, To: Login}, {Attribute: card.Title, From: "Old", To: "New"},
		{Attribute: card.Milestone, To: "1.0"}, {Attribute: card.Type, To: "Bug"}, {Attribute: card.Lock, To: "too heated"},
		{Attribute: card.Closing, To: "not_planned"}, {Attribute: card.Closing, To: "duplicate", DuplicateOf: 2},
	} {
		changes = append(changes, []any{1, c}, []any{1, c.Inverse()})
	}
	once := func(args ...any) [][]any { return [][]any{args} }
	return map[string][][]any{
		"Apply": changes, "Assignable": once(), "CanAssign": {{Login}, {"stranger"}}, "Comment": once(1, "Hello"), "Comments": once(1),
		"DeleteComment": {{int64(1)}, {int64(1)}}, "FileHistory": once("main", "docs/a.md", 5), "Files": once("", []string{"docs"}, ghclient.Files{}),
		"FixCommit": {{2}, {4}}, "Head": once(ghclient.Head{}), "Holds": once("v1", mergeCommit(3)), "IsMaintainer": {{Login}, {"stranger"}},
		"Issue": once(1), "IssueTypes": once(), "Labels": once(), "ListEvents": once(ghclient.AllEvents),
		"ListComments": {{ghclient.AllComments, ""}, {ghclient.CommentsSince(time.Now()), ""}},
		"ListIssues":   {{ghclient.AllIssues, ""}, {ghclient.OpenIssues, ""}, {ghclient.ClosedIssues, ""}},
		"MergeCommit":  once(3), "Milestones": once(), "Releases": once(), "Repository": once(""), "Resolve": once("main"),
		"SearchIssues": once([]string{"crash", "start"}, ghclient.AnyWord), "Tarball": once(""), "Teams": once(), "Thread": once(1),
		"Timeline": {{1}, {2}}, "Viewer": once(),
	}
}

// TestEveryRequestAndRouteIsAsGitHubDescribes calls each method of the client that can make a request, and reaches each route.
func TestEveryRequestAndRouteIsAsGitHubDescribes(t *testing.T) {
	if os.Getenv(descriptionVariable) == "" {
		t.Skipf("set %s to a copy of GitHub's OpenAPI description", descriptionVariable)
	}
	ann := thread.Author{Login: "ann"}
	s := Start(t, Seed{
		Threads: []thread.Thread{
			{Issue: thread.Issue{Number: 1, Title: "A crash", Reactions: 1}, Comments: []thread.Comment{{Author: ann, Body: "Hi"}, {Author: ann, Hidden: "spam"}}},
			{Issue: thread.Issue{Number: 2, Closed: true, ClosedAt: now(), ClosedBy: Login, Reason: thread.Completed, Type: "Bug", Milestone: "1.0"}},
			{Issue: thread.Issue{Number: 4, Closed: true}, Events: []thread.Event{{Kind: thread.Closed, Actor: ann, At: now(), Commit: "main"}}},
		},
		Pulls: []Pull{{Number: 3, Closes: 2, Files: []string{"docs/a.md"}}}, Releases: []Release{{"v1", []int{3}}},
		Labels: []string{"old"}, Archived: []string{"old"}, Milestones: []string{"1.0"}, Types: []string{"Bug"}, Teams: []string{"core"},
		Code: fstest.MapFS{"docs/a.md": {Data: []byte("Text")}},
	})
	unreached, check := (api{s}).routeTable(), s.observe
	delete(unreached, "GET /repositories/43/issues/{n}") // docket must never follow an issue there
	s.locked(func() {
		s.observe = func(r *http.Request, body []byte, answer *httptest.ResponseRecorder) {
			check(r, body, answer)
			_, pattern := s.routes.Handler(r)
			maps.DeleteFunc(unreached, func(short string, _ route) bool { return fullPattern(short) == pattern })
		}
	})
	client, err := ghclient.New(ghclient.Options{BaseURL: s.URL, Token: Token, Repo: s.seed.Repo, WritePace: time.Microsecond})
	if err != nil {
		t.Fatal(err)
	}
	for method, bound := range reflect.ValueOf(client).Methods() {
		if bound.Type().NumIn() == 0 || bound.Type().In(0) != reflect.TypeFor[context.Context]() {
			continue
		}
		if calls()[method.Name] == nil {
			t.Errorf("add a call of %s", method.Name)
		}
		for _, args := range calls()[method.Name] {
			results := bound.Call(each(append([]any{t.Context()}, args...), reflect.ValueOf))
			if err := results[len(results)-1]; !err.IsNil() {
				t.Errorf("%s%v: %v", method.Name, args, err)
			}
		}
	}
	s.locked(func() {
		if len(unreached) > 0 {
			t.Errorf("no call reached %q", slices.Sorted(maps.Keys(unreached)))
		}
	})
}
