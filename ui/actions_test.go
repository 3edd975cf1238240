//go:build unix

package ui_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// workable is an issue of the demo that needs no comment.
const workable = 86

func TestOfferedLabelAndOwnerTakeOneKeyEach(t *testing.T) {
	u := start(t, setup{issue: workable})
	draft, err := u.desk.Triage(t.Context(), workable, desk.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	label, owner := draft.Card.AreaLabels[0], draft.Card.Owners[0]
	u.types("r", "Up to date", "Draft: no comment", "+ "+label, "@ "+owner)
	u.types("+@")
	u.approves()
	u.sees("#86 sent")
	if got := u.thread(workable); !got.HasLabel(label) || !thread.Has(got.Assignees, owner) || len(got.Comments) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestBriefIsPostedOnlyIfTakenOrEdited(t *testing.T) {
	u := start(t, setup{issue: workable})
	u.sees("Draft: no comment", "b use the brief")
	u.types("e", "Editing: brief")
	u.types(esc, "Draft: no comment") // looking changes nothing
	u.types("b", "Draft: brief")
	u.types("U", "Draft: no comment")
	u.types("e Mine.", "Mine.")
	u.types(esc, "Draft: brief · edited")
	u.approves()
	u.sees("#86 sent")
	if got := u.thread(workable).Comments; len(got) != 1 || !strings.Contains(got[0].Body, "sparkline.go") || !strings.Contains(got[0].Body, "Mine.") {
		t.Errorf("got %+v", got)
	}
}

func TestOneKeyListsMovesAndOneMoreTakesOne(t *testing.T) {
	u := start(t, setup{issue: workable})
	u.types("M", "Other moves", "1 ask for more")
	u.types("1", "Draft: follow-up")
	u.types("U", "Draft: no comment")
}

func TestRarerActionsAreSentAndUndone(t *testing.T) {
	hub := fakegithub.Start(t, fakegithub.Seed{Threads: seed.Threads, Milestones: []string{"1.0", "2.0"}, Types: []string{"Bug", "Task"}})
	u := startOn(t, hub.URL, fakegithub.Token)
	u.types("n"+":12\r"+":2task\r"+":3 a file\r"+":4spam\r"+"x5", "Editing")
	u.types("We cannot fix this."+esc, "Draft: close")
	u.approves("as not planned", "We cannot fix this.")
	u.sees("#2 sent")
	got := hub.Thread(2)
	if got.Milestone != "2.0" || got.Type != "Task" || got.Title != "Panic when saving a file" || !got.Locked || !got.Closed || len(got.Comments) != 1 {
		t.Fatalf("got %+v", got)
	}
	u.types("u", "enter undo", "unlock", "reopen")
	u.types(enter, "#2 undone")
	if got := hub.Thread(2); got.Milestone != "" || got.Title != "Panic when saving" || got.Locked || got.Closed {
		t.Errorf("after the undo: %+v", got)
	}
}

func TestReopen(t *testing.T) {
	u := start(t, setup{issue: 1, desk: fixtures(t, `{"number": 1, "title": "Long gone", "body": "It broke.", "state": "closed"}`)})
	u.sees("It broke.")
	u.types("X")
	u.approves("reopen")
	u.sees("#1 sent")
	if u.thread(1).Closed {
		t.Error("it is still closed")
	}
}

func TestRepeatAndSelectAll(t *testing.T) {
	u := start(t, setup{issue: 1, desk: fixtures(t,
		`{"number": 1, "title": "Buy pills"}`, `{"number": 2, "title": "Buy watches"}`, `{"number": 3, "title": "Buy links"}`, `{"number": 4, "title": "A real bug"}`)})
	u.types(".", "nothing to repeat")
	u.types("Lspam\r"+"x2"+"cNo adverts."+esc, "Draft: close")
	u.approves()
	u.sees("#1 sent", "All 3")
	u.types("/buy\r*", "2 selected")
	u.types(".", "enter approve 2 issues")
	u.types(enter, "2 of 2")
	for number, spam := range map[int]bool{2: true, 3: true, 4: false} {
		got := u.thread(number)
		answered := len(got.Comments) == 1 && strings.HasPrefix(got.Comments[0].Body, "No adverts.")
		if got.Closed != spam || got.HasLabel("spam") != spam || answered != spam {
			t.Errorf("got %+v", got)
		}
	}
}

func TestADraftBecomesASavedReply(t *testing.T) {
	pack := t.TempDir()
	if err := os.WriteFile(filepath.Join(pack, "routing.yaml"), []byte("ask: when_blocked\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	source := fixtures(t, `{"number": 1, "title": "Support Windows XP"}`, `{"number": 2, "title": "Support BeOS"}`)
	source.Env = config.Env{SpecDir: pack}
	u := start(t, setup{issue: 1, desk: source})
	u.types("x2"+"cThat system is too old."+esc, "Draft: close")
	u.types(":save\rToo old\r", "Saved in replies.yaml")
	u.types("2\rctoo\r", "▸2", "Draft: close")
	u.approves("as not planned", "That system is too old.")
}
