package desk_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

func ignored(change string) string {
	return "GitHub did not apply " + change + ": it gave no reason, so check your role in the repository"
}

func withNeedsInfo(want *card.Proposal) { want.AddLabels = []string{"needs-info", "bug"} }

func TestNeedsInfoNeverStandsWithoutItsQuestion(t *testing.T) {
	t.Parallel()
	const asked = "maintainer: " + myWords + ", bug, needs-info, seen"
	for name, fault := range map[string]fakegithub.Fault{
		"forbidden": {Status: http.StatusForbidden}, "failing": {Status: http.StatusInternalServerError},
		"too quick": fakegithub.TooQuick, "no scope": {Status: http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPosting(t, func(o *desk.Options) { o.GitHub.Backoff = 1 })
			p.edit(withNeedsInfo)
			p.Fail("POST", "/comments", slices.Repeat([]fakegithub.Fault{fault}, 20)...)
			_, err := p.approve()
			if _, waits := errors.AsType[*desk.UnsentError](err); err == nil || waits == (name == "forbidden") {
				t.Errorf("got %v", err)
			}
			p.expect("bug, " + untouched)
			p.Hook(nil)
			must(p.approve())
			p.expect(asked)

			p.Fail("DELETE", "/needs-info", fakegithub.Expired)
			_, _ = p.desk.Outbox.Undo(t.Context(), 1, "") // it stops before the question goes
			p.expect(asked)
			p.undo()
			p.expect(untouched)
		})
	}
}

func TestNeedsInfoIsNotAddedOnceTheAnswerIsIn(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.AddLabels = []string{"needs-info"} })
	p.Fail("POST", "/labels", fakegithub.Expired)
	_, err := p.approve()
	failsWith[*desk.UnsentError](t, err, "token")
	p.Comment(1, "ann", "2.4")
	must(p.finish())
	p.expect("maintainer: " + myWords + ", seen")
}

func TestARefusedChangeStopsNothingElse(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.AddLabels = []string{"old", "bug"} })
	if a := must(p.approve()); len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "+old") {
		t.Errorf("warned %q", a.Warnings)
	}
	p.expect(postedOnce)

	reader := postingOn(t, newPosting(t).Server, "visitor", myWords)
	reader.edit(func(want *card.Proposal) {
		want.RemoveLabels, want.Close = []string{"seen"}, &card.Close{Reason: thread.Completed}
	})
	if a := must(reader.approve()); len(a.Warnings) != 3 || a.Summary() != "comment" {
		t.Errorf("sent %s, and warned %q", a.Summary(), a.Warnings)
	}
	reader.expect("visitor: " + myWords + ", seen")
}

func TestAnApprovalOfWhichNothingWentOutKeepsItsDraft(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { *want = card.Proposal{AddLabels: []string{"old"}} })
	if a, err := p.approve(); a.Status != store.Refused || !strings.Contains(fmt.Sprint(err), "+old") {
		t.Errorf("the approval is %s: %v", a.Status, err)
	}
	p.expect("seen, draft: ")
}

func TestA404KeepsAQueuedApproval(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.offline()
	_, _ = p.approve() // it waits
	p.Hook(nil)
	p.Fail("GET", "/issues/1", fakegithub.Fault{Status: http.StatusNotFound})
	_, err := p.desk.Outbox.Flush(t.Context())
	failsWith[*desk.UnsentError](t, err, "docket undo 1")
	must(p.desk.Outbox.Flush(t.Context()))
	p.expect(postedOnce)
}

func TestAQueuedApprovalWaitsForItsOwnAccount(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.offline()
	_, _ = p.approve() // it waits
	p.Hook(nil)
	p.opts.GitHub.Token = colleague
	other := open(t, p.opts).Outbox
	if !must(other.PreviewRequest(t.Context(), 1, desk.Request{})).Repeats {
		t.Error("the same command would do more than finish it")
	}
	_, err := other.Flush(t.Context())
	failsWith[*desk.UnsentError](t, err, "approved as maintainer, and the token is now colleague's")
	p.expect(untouched)

	again := must(other.PreviewRequest(t.Context(), 1, desk.Request{}))
	if a := must(other.Approve(t.Context(), again)); again.Repeats || !strings.Contains(fmt.Sprint(a.Warnings), "went out as colleague") {
		t.Errorf("approved anew: %t, with the warnings %q", !again.Repeats, a.Warnings)
	}
	p.expect("colleague: " + myWords + ", bug, seen")
}

func TestABatchLeavesADraftThatWasAskedFor(t *testing.T) {
	t.Parallel()
	d, ctx := newPosting(t).desk, t.Context()
	read := must(d.Triage(ctx, 2, desk.RunOptions{}))
	unseen := must(d.Triage(ctx, 2, desk.RunOptions{Batch: true}))
	if must(d.Drafts.Saved(ctx, 2)).Card.RunID != read.Card.RunID || !strings.Contains(fmt.Sprint(unseen.Card.Warnings), "is kept") {
		t.Errorf("the draft was replaced, or nothing was said: %q", unseen.Card.Warnings)
	}
	forced := must(d.Triage(ctx, 2, desk.RunOptions{Batch: true, Replace: true}))
	if must(d.Drafts.Saved(ctx, 2)).Card.RunID != forced.Card.RunID {
		t.Error("a forced batch left the draft")
	}
}

func (p *posting) request(r desk.Request) {
	must(p.desk.Outbox.Approve(p.t.Context(), must(p.desk.Outbox.PreviewRequest(p.t.Context(), 2, r))))
}

func attributes(i thread.Issue) string {
	return fmt.Sprintf("%s, %s %s, locked %t, %q %q %v", i.Title, i.State(), i.Reason, i.Locked, i.Milestone, i.Type, i.Assignees)
}

func TestEveryOrdinaryActionIsMadeAndUndone(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Edit(2, func(i *thread.Issue) { i.Milestone = "1.0" })
	before := attributes(p.Thread(2).Issue)
	p.Fail("PATCH", "/2", fakegithub.Lost) // so the next pass finds a title that the draft never saw
	p.request(desk.Request{Text: "Out of scope.", Also: card.Proposal{
		Title: "Crash on start", Milestone: "2.0", Type: "bug", Assignees: []string{"@me"},
		Close: &card.Close{Reason: thread.NotPlanned}, Lock: "resolved",
	}})
	const after = `Crash on start, closed not_planned, locked true, "2.0" "Bug" [maintainer]`
	if got := p.Thread(2); attributes(got.Issue) != after || len(got.Comments) != 1 || len(got.Labels) > 0 {
		t.Errorf("got %s with %v", attributes(got.Issue), got.Labels)
	}
	must(p.desk.Outbox.Undo(t.Context(), 2, ""))
	if got := p.Thread(2); attributes(got.Issue) != before || len(got.Comments) > 0 {
		t.Errorf("the undo left %s", attributes(got.Issue))
	}

	must(0, p.desk.Drafts.Discard(t.Context(), 2))
	p.Edit(2, func(i *thread.Issue) { i.Closed, i.Reason = true, thread.NotPlanned })
	closed := attributes(p.Thread(2).Issue)
	p.request(desk.Request{Also: card.Proposal{Reopen: true, Title: "Ours"}})
	p.Edit(2, func(i *thread.Issue) { i.Title = "Theirs" })
	wasOpen := !p.Thread(2).Closed
	must(p.desk.Outbox.Undo(t.Context(), 2, ""))
	if got := attributes(p.Thread(2).Issue); !wasOpen || got != strings.Replace(closed, "It crashes", "Theirs", 1) {
		t.Errorf("reopened: %t, and the undo left %s", wasOpen, got)
	}
}

func TestAnUnknownMilestoneIsRefusedBeforeAnythingGoesOut(t *testing.T) {
	t.Parallel()
	_, err := newPosting(t).desk.Outbox.PreviewRequest(t.Context(), 1, desk.Request{Also: card.Proposal{Milestone: "3.0"}})
	if !strings.Contains(fmt.Sprint(err), "it has 1.0, 2.0") {
		t.Errorf("got %v", err)
	}
}

func TestARequestForWhatIsNotThereSaysSo(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	for want, also := range map[string]card.Proposal{
		"nobody cannot be assigned": {Assignees: []string{"nobody"}},
		"#999: no such issue":       {Close: &card.Close{Reason: thread.Duplicate, DuplicateOf: 999}},
	} {
		_, err := p.desk.Outbox.PreviewRequest(t.Context(), 2, desk.Request{Also: also})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLabelsGoOutAsTheRepositorySpellsThem(t *testing.T) {
	t.Parallel()
	also := card.Proposal{AddLabels: []string{"BUG", "Novel"}, RemoveLabels: []string{"Question"}}
	got := must(newPosting(t).desk.Outbox.PreviewRequest(t.Context(), 2, desk.Request{Also: also})).Summary()
	if want := "+bug, +Novel, -question"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARequestIsARepeatOnlyWhileItsChangesStand(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	label := desk.Request{Also: card.Proposal{AddLabels: []string{"bug"}}}
	p.request(label)
	if !must(p.desk.Outbox.PreviewRequest(t.Context(), 2, label)).Repeats {
		t.Error("the same request is no repeat")
	}
	p.Edit(2, func(i *thread.Issue) { i.Labels = nil })
	if p.request(label); !p.Thread(2).HasLabel("bug") {
		t.Error("the label was not added again")
	}
}

func TestUndoingADuplicateSaysThatItsMarkMayStay(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.request(desk.Request{Also: card.Proposal{Close: &card.Close{Reason: thread.Duplicate, DuplicateOf: 1}}})
	if a := must(p.desk.Outbox.Undo(t.Context(), 2, "")); p.Thread(2).Closed || !strings.Contains(fmt.Sprint(a.Warnings), "duplicate of #1") {
		t.Errorf("warned %q", a.Warnings)
	}
}

func TestRequestsMadeOfflineAddUp(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	must(0, p.desk.Sync(t.Context(), desk.Everything))
	p.offline()
	for _, label := range []string{"bug", "question"} {
		preview := must(p.desk.Outbox.PreviewRequest(t.Context(), 2, desk.Request{Also: card.Proposal{AddLabels: []string{label}}}))
		must(p.desk.Outbox.Queue(t.Context(), preview))
	}
	p.Hook(nil)
	must(p.desk.Outbox.Flush(t.Context()))
	if got := fmt.Sprint(p.Thread(2).Labels); got != "[bug question]" {
		t.Errorf("got %s", got)
	}
}

func TestAHundredQueuedApprovalsOutliveTheirSender(t *testing.T) {
	t.Parallel()
	var threads []thread.Thread
	for number := range 100 {
		threads = append(threads, crash(number+1))
	}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: threads})
	opts := options(t, server, fakegithub.Token)
	first := open(t, opts)
	one := must(first.Triage(t.Context(), 1, desk.RunOptions{})).Cleared().WithOwnWords("Fixed in 2.4.").WithClose(card.Close{Reason: thread.Completed})
	for _, th := range threads {
		one.Card.Number = th.Number // the threads are all alike
		must(first.Outbox.Queue(t.Context(), must(first.Outbox.Preview(t.Context(), one))))
	}
	ctx, kill := context.WithCancel(t.Context())
	server.Hook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Writes() && strings.HasSuffix(r.Path, "/30/comments") && ctx.Err() == nil {
			kill()
			return fakegithub.Hang
		}
		return fakegithub.Fault{}
	})
	if sent, _ := first.Outbox.Flush(ctx); len(sent) != 29 {
		t.Fatalf("%d went out before the kill", len(sent))
	}
	for len(server.Thread(30).Comments) == 0 { // it is stored as the connection ends
		time.Sleep(time.Millisecond)
	}

	var wg sync.WaitGroup
	for _, next := range []*desk.Desk{open(t, opts), open(t, opts)} {
		wg.Go(func() { must(next.Outbox.Flush(t.Context())) })
	}
	wg.Wait()
	for _, th := range threads {
		if got := server.Thread(th.Number); len(got.Comments) != 1 || !got.Closed {
			t.Errorf("#%d is %s with %d comments", th.Number, got.State(), len(got.Comments))
		}
	}
	if writes := len(server.Writes()); writes != 200 {
		t.Errorf("%d writes", writes)
	}
}

func TestReviewsSayWhatBecameOfEachDraft(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{crash(1), crash(2), crash(3), crash(4), crash(5), crash(6)}, Labels: stockLabels})
	d, ctx := open(t, options(t, server, fakegithub.Token)), t.Context()
	asking := func(number int) desk.Draft { return must(d.Triage(ctx, number, desk.RunOptions{Form: card.Ask})) }
	send(t, d, asking(1))
	send(t, d, asking(2).WithText(myWords))
	send(t, d, asking(3).WithText("Nothing more is needed."))
	asking(4)
	must(0, d.Drafts.Discard(ctx, 4))
	must(d.Triage(ctx, 5, desk.RunOptions{Form: card.Ask, Batch: true}))
	for _, number := range []int{5, 6} {
		unseen := desk.Request{Unseen: true, Also: card.Proposal{AddLabels: []string{"question"}}}
		must(d.Outbox.Approve(ctx, must(d.Outbox.PreviewRequest(ctx, number, unseen))))
	}

	var verdicts []draft.Verdict
	for _, review := range must(d.Drafts.Reviews(ctx)) {
		verdicts = append(verdicts, review.Verdict)
	}
	if got := fmt.Sprint(verdicts); got != "[unedited edited dropped dropped]" {
		t.Errorf("got %s", got)
	}
	unreviewed := must(d.Past().Bot(ctx)).Labels
	if len(unreviewed) != 1 || !slices.Contains(unreviewed[5], "needs-info") || slices.Contains(unreviewed[5], "question") {
		t.Errorf("unreviewed: %v", unreviewed)
	}
}
