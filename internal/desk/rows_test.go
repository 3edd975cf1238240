package desk_test

import (
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func TestMarkingAsHandledClearsTheInboxUntilSomethingNewHappens(t *testing.T) {
	t.Parallel()
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels}), t.Context()
	d := open(t, options(t, server, fakegithub.Token))
	expect := func(why string, firstUnread int64) {
		t.Helper()
		must(0, d.Sync(ctx, desk.Everything))
		if row := must(d.Rows(ctx, 0))[0]; row.Why != why || (why != "" && row.FirstUnread != firstUnread) {
			t.Errorf("got %q from comment %d, want %q from %d", row.Why, row.FirstUnread, why, firstUnread)
		}
	}
	mark := func() {
		t.Helper()
		must(0, d.Notes.MarkHandled(ctx, 1, true))
		expect("", 0)
	}
	server.Comment(1, fakegithub.Login, "Which version is this?")
	expect("", 0)
	expect("ann answered", server.Comment(1, "ann", "It is 2.4.1.").ID)
	mark()
	expect("bob mentioned you", server.Comment(1, "bob", "@"+fakegithub.Login+" this blocks our release").ID)
	mark()
	thanks := server.Comment(1, "ann", "Thanks!")
	expect("", 0)
	server.Comment(1, "ann", "It also happens on 2.5.")
	expect("ann answered", thanks.ID)
}
