package desk_test

import (
	"testing"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func TestSearchReachesAnOldCommentAndFollowsItsFate(t *testing.T) {
	t.Parallel()
	old := crash(1)
	old.Closed, old.CreatedAt, old.ClosedAt = true, daysAgo(900), daysAgo(900)
	old.Comments = []thread.Comment{{ID: 7, Author: old.Author, Body: "It is a livelock."}}
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{old, crash(2)}}), t.Context()
	d := open(t, options(t, server, fakegithub.Token))
	finds := func(text string, want int) {
		t.Helper()
		must(0, d.SyncHistory(ctx))
		if hits := must(d.Search(ctx, text, 0)); len(hits) != want {
			t.Fatalf("%s finds %+v", text, hits)
		}
	}
	finds("livelock", 0)
	if unread := must(d.Unread(ctx)); unread != 1 {
		t.Fatalf("%d threads are unread", unread)
	}
	must(0, d.FetchMatches(ctx, "livelock is:closed"))
	finds("livelock is:closed", 1)

	server.EditComment(7, "It is a deadlock.")
	finds("livelock", 0)
	finds("deadlock", 1)
}
