package desk_test

import (
	"strings"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func TestUndoRevertsOnlyWhatDocketChanged(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Edit(1, func(i *thread.Issue) { i.Assignees = []string{colleague} })
	p.edit(func(want *card.Proposal) {
		want.AddLabels, want.RemoveLabels = []string{"bug", "seen"}, []string{"enhancement"}
		want.Assignees = []string{colleague, fakegithub.Login}
	})
	must(p.approve())
	p.Edit(1, func(i *thread.Issue) { i.Labels, i.Closed = append(i.Labels, "needs-info"), true })
	p.undo()
	p.expect("needs-info, seen, colleague, closed, draft: " + myWords)
	if _, err := p.desk.Outbox.Undo(t.Context(), 1, ""); err == nil {
		t.Error("a second undo found something")
	}
}

func TestUndoLeavesWhatARefusedWriteDidNotDo(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.edit(func(want *card.Proposal) { want.Assignees = []string{colleague} })
	p.Fail("POST", "/assignees", fakegithub.Expired)
	_, err := p.approve()
	failsWith[*desk.UnsentError](t, err, "token")
	p.Edit(1, func(i *thread.Issue) { i.Assignees = []string{colleague} })
	p.undo()
	p.expect("seen, colleague, draft: " + myWords)
}

func TestAnUndoThatFailsStillStopsThePost(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	p.Fail("POST", "/comments", fakegithub.Expired)
	_, _ = p.approve() // the label is on, and the comment waits
	p.offline()
	if _, err := p.desk.Outbox.Undo(t.Context(), 1, ""); err == nil || !strings.Contains(err.Error(), "undo it again") {
		t.Errorf("got %v", err)
	}
	p.Hook(nil)
	must(p.desk.Outbox.Flush(t.Context()))
	p.expect("bug, " + untouched)
	p.undo()
	p.expect(untouched)
}

func TestUndoKeepsAnEditMadeOnGitHub(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	a := must(p.approve())
	p.EditComment(a.Effect.CommentID, "Sorry! "+a.Comment)
	p.undo()
	p.expect("seen, draft: Sorry! " + myWords)
}

func TestLabelsAloneMarkOnlyWhatTheDraftSaw(t *testing.T) {
	t.Parallel()
	p := newPosting(t)
	expect := func(want queue.Place) {
		t.Helper()
		if got := placeOf(t, p.desk, 1); got != want {
			t.Errorf("the issue is in %s, want %s", got, want)
		}
	}
	label := func(name string) {
		p.draft = must(p.desk.Triage(t.Context(), 1, desk.RunOptions{}))
		p.draft = p.draft.Cleared().WithLabels([]string{name}, nil)
		must(p.approve())
	}
	must(p.approve())
	p.Comment(1, "ann", "No idea.")
	label("needs-info")
	expect(queue.Handled)
	p.undo()
	expect(queue.Answered)

	p.beforePost("/labels", func() fakegithub.Fault { p.Comment(1, "ann", "It is 2.4."); return fakegithub.Fault{} })
	label("needs-info")
	must(p.finish())
	expect(queue.Answered)

	must(0, p.desk.Notes.MarkHandled(t.Context(), 1, true))
	label("enhancement")
	p.undo()
	expect(queue.Handled) // that mark was the user's
	send(t, p.desk, must(p.desk.Triage(t.Context(), 1, desk.RunOptions{})))
	expect(queue.Waiting)
}
