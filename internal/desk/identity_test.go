package desk_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/thread"
)

func named(opts desk.Options, name string) desk.Options {
	opts.GitHub.Repo.Name = name
	return opts
}

func saveEdit(t *testing.T, d *desk.Desk, number int, text string) {
	t.Helper()
	must(0, d.Drafts.Save(t.Context(), must(d.Drafts.Current(t.Context(), number)).WithText(text)))
}

func savedText(t *testing.T, d *desk.Desk, number int) string {
	t.Helper()
	must(0, d.Identify(t.Context()))
	saved, _ := d.Drafts.Saved(t.Context(), number)
	return saved.Proposal.Body
}

// queueApproval leaves an approval in the outbox.
func queueApproval(t *testing.T, d *desk.Desk, number int) {
	t.Helper()
	draft := must(d.Drafts.Current(t.Context(), number)).WithText("Queued.")
	must(d.Outbox.Queue(t.Context(), must(d.Outbox.Preview(t.Context(), draft))))
}

func TestStateFollowsARename(t *testing.T) {
	t.Parallel()
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1), crash(2), crash(3)}, Labels: stockLabels}), t.Context()
	opts := options(t, server, fakegithub.Token)
	before := open(t, opts)
	saveEdit(t, before, 1, "My words.")
	send(t, before, must(before.Drafts.Current(ctx, 2)).WithText("Sent."))
	queueApproval(t, before, 3)

	server.Rename("gadget")
	server.ClearLog()
	after := open(t, named(opts, "gadget"))
	if len(server.Log()) > 0 {
		t.Error("opening waited for the network")
	}
	if got := savedText(t, after, 1); got != "My words." {
		t.Errorf("the edit is %q", got)
	}
	must(after.Outbox.Flush(ctx))
	must(after.Outbox.Undo(ctx, 2, ""))
	if undone, queued := server.Thread(2).Comments, server.Thread(3).Comments; len(undone) != 0 || len(queued) != 1 {
		t.Errorf("#2 has %v, and #3 %v", undone, queued)
	}
}

// State format 1 knew only names, and the rename may have come before the upgrade.
func TestStateUnderAFormerNameIsFound(t *testing.T) {
	t.Parallel()
	server, ctx := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels}), t.Context()
	edit := must(open(t, options(t, server, fakegithub.Token)).Drafts.Current(ctx, 1)).WithText("My words.")
	opts := options(t, server, fakegithub.Token)
	old := must(store.Open(ctx, opts.Paths.State, strings.TrimPrefix(server.URL, "http://")+"/acme/widget"))
	must(0, errors.Join(old.SaveDraft(ctx, edit), old.Close()))

	server.Rename("gadget")
	if got := savedText(t, open(t, named(opts, "gadget")), 1); got != "My words." {
		t.Errorf("the edit is %q", got)
	}
}

func TestPostersOnTwoNamesLeaveOneComment(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1)}, Labels: stockLabels})
	server.Rename("gadget")
	var posting, done sync.WaitGroup
	posting.Add(2)
	server.Hook(func(r fakegithub.Request) (none fakegithub.Fault) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.Path, "gadget/issues/1/comments") {
			posting.Done()
			posting.Wait() // each has found the thread unanswered
		}
		return none
	})
	for _, name := range []string{"widget", "gadget"} {
		d := open(t, named(options(t, server, fakegithub.Token), name))
		preview := must(d.Outbox.Preview(t.Context(), must(d.Drafts.Current(t.Context(), 1))))
		done.Go(func() { _, _ = d.Outbox.Approve(t.Context(), preview) }) // one may be told that the other was first
	}
	done.Wait()
	if got := posts(server, 1); len(got) != 1 {
		t.Errorf("the thread has %q", got)
	}
}

func TestAReusedNameInheritsNothing(t *testing.T) {
	t.Parallel()
	const title = "Exporter deadlocks on symlinked folders"
	for name, meet := range map[string]func(*desk.Desk) error{
		"sync":   func(d *desk.Desk) error { return d.Refresh(t.Context()) },
		"triage": func(d *desk.Desk) error { return d.Prefetch(t.Context(), []int{1}) },
		"outbox": func(d *desk.Desk) error { _, err := d.Outbox.Flush(t.Context()); return err },
	} {
		private := report(7, title, "Our customer's exporter deadlocks.")
		private.Closed = true
		server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{report(1, title, title), crash(2), private}, Labels: stockLabels})
		opts := options(t, server, fakegithub.Token)
		d := open(t, opts)
		must(0, d.Sync(t.Context(), desk.Everything))
		saveEdit(t, d, 2, "My words.")
		queueApproval(t, d, 1)

		server.Reuse()
		server.Add(report(1, title, title))
		if err := meet(open(t, opts)); err != nil && !errors.Is(err, desk.ErrReplaced) {
			t.Fatalf("%s: %v", name, err)
		}
		d = open(t, opts)
		must(d.Outbox.Flush(t.Context()))
		similar := must(d.Triage(t.Context(), 1, desk.RunOptions{})).Card.Similar
		if len(similar) > 0 || savedText(t, d, 2) != "" || len(server.Writes()) > 0 {
			t.Errorf("%s: cites %v, has the edit %q, and wrote %v", name, similar, savedText(t, d, 2), server.Writes())
		}
	}
}

func TestAnOldApprovalIsNotUndoneOnAnotherIssue(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	a := must(p.approve())
	a.Account = "" // as in state format 1
	state := must(store.Open(t.Context(), p.opts.Paths.State, "github.com/acme/widget"))
	must(0, errors.Join(state.Record(t.Context(), a.Status, a), state.Close()))
	p.DeleteComment(a.Effect.CommentID)
	p.Edit(1, func(issue *thread.Issue) { issue.Title, issue.Body = "Another", "Another report." })
	if _, err := p.desk.Outbox.Undo(t.Context(), 1, ""); err == nil || !p.Thread(1).HasLabel("bug") {
		t.Errorf("undone, with error %v", err)
	}
}

func TestFixturesOfAnotherRepositoryInheritNothing(t *testing.T) {
	t.Parallel()
	issues := func(repo string, titles ...string) (lines string) {
		for i, title := range titles {
			page := ""
			if repo != "" {
				page = fmt.Sprintf("https://github.com/%s/issues/%d", repo, i+1)
			}
			lines += fmt.Sprintf(`{"number":%d,"title":%q,"html_url":%q}`+"\n", i+1, title, page)
		}
		return lines
	}
	for name, tt := range map[string]struct {
		first, second string
		kept          bool
	}{
		"another name":     {issues("a/b", "Crash", "Hang"), issues("c/other", "Crash", "Hang"), false},
		"other issues":     {issues("", "Crash", "Hang"), issues("", "Typo", "A wish"), false},
		"edited":           {issues("a/b", "Crash", "Hang"), issues("a/b", "Typo", "A wish"), true},
		"edited, unnamed":  {issues("", "Crash", "Hang"), issues("", "It crashes", "Hang"), true},
		"given its name":   {issues("", "Crash", "Hang"), issues("a/b", "Crash", "Hang"), true},
		"one issue edited": {issues("", "Crash"), issues("", "It crashes"), true},
	} {
		opts := desk.Options{Fixtures: filepath.Join(t.TempDir(), "issues.jsonl")}
		opts.Paths.Cache, opts.Paths.State = t.TempDir(), t.TempDir()
		holding := func(lines string) *desk.Desk {
			must(0, os.WriteFile(opts.Fixtures, []byte(lines), 0o600))
			return open(t, opts)
		}
		saveEdit(t, holding(tt.first), 1, "My words.")
		if kept := savedText(t, holding(tt.second), 1) != ""; kept != tt.kept {
			t.Errorf("%s: kept = %v", name, kept)
		}
		if savedText(t, holding(tt.first), 1) == "" {
			t.Errorf("%s: the edit did not come back with its issues", name)
		}
	}
}
