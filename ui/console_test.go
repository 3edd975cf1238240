//go:build unix

package ui_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/screenshot"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// Issues of the demo.
const (
	vague     = 81 // gets a follow-up
	original  = 67
	duplicate = 85
)

func TestTriageEditApproveUndo(t *testing.T) {
	for _, size := range [][2]int{{80, 24}, {160, 45}} {
		u := start(t, setup{issue: vague, width: size[0], height: size[1]})
		u.types(enter, "Steps", "✓", "Card:", "Draft: follow-up")
		u.types("e", "Editing")
		u.types(" The end, sent home.", "home.")
		u.types(esc, "edited")
		u.approves("as below", "SUPPORT_BOT_STATE")
		u.sees("#81 sent")
		u.seesNo("▸81")
		posted := u.thread(vague)
		if len(posted.Comments) != 1 || !strings.Contains(posted.Comments[0].Body, " The end, sent home.\n") || len(posted.Labels) == 0 {
			t.Fatalf("posted %+v", posted)
		}

		u.types("u", "enter undo", "#81 build fails")
		u.types(enter, "#81 undone", "▸81", "edited")
		if after := u.thread(vague); len(after.Comments)+len(after.Labels) != 0 {
			t.Errorf("left after the undo: %+v", after)
		}
		if summary := u.quits(); summary != "1 sent, 1 undone. 1 edited draft kept." {
			t.Errorf("summary: %q", summary)
		}
	}
}

func TestTypeAheadAndPasteApproveNothing(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types(pasted("s\rs\r"), "is not an issue")
	u.types("s\r\rsome words\r", "now that you have seen it")
	u.types(pasted("\r"))
	if summary := u.quits(); summary != "Nothing sent." || len(u.thread(vague).Comments) > 0 {
		t.Errorf("something was approved: %s", summary)
	}
}

func TestEditTypedAheadSurvivesAnInterrupt(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types("e dsq"+pasted("\r\n\tat main.go")+" end", "main.go end")
	u.interrupt()
	if _, err := u.ended(); !errors.Is(err, context.Canceled) {
		t.Errorf("ended with %v", err)
	}
	if draft := u.saved(); !draft.Edited || !strings.HasSuffix(draft.Proposal.Body, " dsq\n\tat main.go end") {
		t.Errorf("saved %q", draft.Proposal.Body)
	}
}

func TestEditIsSavedWhileTyping(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types("eMine.", "Mine.")
	for range 1000 {
		if draft, _ := u.desk.Drafts.Saved(t.Context(), vague); strings.HasSuffix(draft.Proposal.Body, "Mine.") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the edit was not saved")
}

func TestOutsideEditorRevertAndDiscard(t *testing.T) {
	u := start(t, setup{issue: vague, env: map[string]string{"EDITOR": `sh -c 'printf "From outside.\r\n" >"$0"'`}})
	u.types("E", "From outside.", "edited")
	u.types("y")
	u.seesMatch("(copy|Copied) the draft")
	if !strings.Contains(u.term.Output(), "]52;c;"+base64.StdEncoding.EncodeToString([]byte("From outside."))) {
		t.Error("the draft was not copied")
	}
	u.types(enter, "Your edit of #81 is kept", "From outside.")
	u.types("C\r", "Replace your edited draft?")
	u.types(enter+"X", "Discarded")
	u.seesNo("From outside.")
	u.types("U", "From outside.")
	if u.quits(); u.saved().Proposal.Body != "From outside." {
		t.Errorf("saved %q", u.saved().Proposal.Body)
	}
}

func TestOneApprovalCoversTheWholeProposal(t *testing.T) {
	u := start(t, setup{issue: vague, desk: desk.Options{Config: config.File{
		Replies: []specpack.Reply{{Name: "Too old", Body: "Sorry {author}, #{number} is about an old release."}},
	}}})
	person := u.desk.Facts().Assignable[0]
	u.types("Lbrand new\r"+"ctoo\r"+"xnot\r"+"a"+person+enter, "@"+person)
	u.approves("would gain: brand new", "as not planned", "#81 is about an old release.")
	u.sees("#81 sent")
	got := u.thread(vague)
	if !got.HasLabel("brand new") || got.HasLabel(u.desk.Pack().NeedsInfoLabel) || !thread.Has(got.Assignees, person) ||
		got.Reason != thread.NotPlanned || len(got.Comments) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestSendWithoutTheComment(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types("n", "No comment will be posted")
	u.approves()
	u.sees("#81 sent")
	if got := u.thread(vague); len(got.Comments) != 0 || len(got.Labels) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestCategoryFormAndWaiving(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types("Cperformance\r", "Card: performance")
	u.types("f", "Draft: follow-up") // though work could start
	u.types("f", "Draft: brief")
	u.types("f", "Draft: follow-up")
	u.types("w", "Waive for")
	u.types(enter) // and quit without waiting for it
	if u.quits(); len(u.saved().Card.Turn.Waived) != 1 {
		t.Errorf("waived %q", u.saved().Card.Turn.Waived)
	}
}

func TestCloseASelectionAsDuplicates(t *testing.T) {
	u := start(t, setup{issue: duplicate})
	u.types(" 81\r ", "2 selected")
	u.types("D67", "Duplicate of")
	u.types(enter, "Crash when the config has no [db] section", "enter 2 issues duplicates #67")
	u.types(enter, "Changed 2 drafts")
	u.approves("as a duplicate of #67", "approve 2 issues")
	u.sees("2 of 2", "✓ #85 sent", "✓ #81 sent")
	for _, number := range []int{duplicate, vague} {
		if got := u.thread(number); got.Reason != thread.Duplicate {
			t.Errorf("#%d is %s as %q", number, got.State(), got.Reason)
		}
	}
}

func TestEachSelectedDuplicateGetsItsOwnOriginal(t *testing.T) {
	reports := []string{
		`"title": "Export to CSV drops the header row", "body": "Exporting a sheet fails with ExportError: header row missing in csvwriter.flushHeader"`,
		`"title": "Login loops forever behind a proxy", "body": "Signing in ends in RedirectLoop: too many redirects from oauth.exchangeToken"`,
		`"title": "Thumbnails are rotated on import", "body": "Photos turn sideways with OrientationWarning: unknown exif tag in thumbs.rotateImage"`,
	}
	var issues []string
	for i, report := range append(slices.Concat(reports, reports), `"title": "Add a dark theme", "body": "It would be kinder at night."`) {
		issues = append(issues, fmt.Sprintf(`{"number": %d, "created_at": "2026-01-0%[1]dT00:00:00Z", "user": {"login": "demo-%[1]d"}, %s}`, i+1, report))
	}
	u := start(t, setup{desk: fixtures(t, issues...), issue: 7})
	u.types(" 5\r 4\r 6\r", "3 selected", "▸6") // the cursor is on a duplicate that is not selected
	u.types("D", "duplicates #1", "duplicates #2", "left out")
	u.types(enter, "2 selected")
	u.approves("approve 2 issues")
	u.sees("2 of 2")
	for number, original := range map[int]string{4: "#1", 5: "#2"} {
		if got := u.thread(number); got.Reason != thread.Duplicate || !strings.Contains(got.Comments[0].Body, original) {
			t.Errorf("#%d should be closed against %s: %+v", number, original, got)
		}
	}
	for _, number := range []int{6, 7} {
		if got := u.thread(number); got.Closed || len(got.Comments) > 0 {
			t.Errorf("#%d was changed: %+v", number, got)
		}
	}
}

func TestSnoozeAndMarkHandled(t *testing.T) {
	u := start(t, setup{issue: vague})
	u.types("H10d\r", "#81 snoozed", "Snoozed 1")
	u.seesNo("build fails")
	u.types("u", "Put back #81", "▸81")
	u.seesNo("Snoozed 1")
	u.types("d", "#81 marked handled")
	u.seesNo("build fails")
	if summary := u.quits(); summary != "1 marked handled." {
		t.Errorf("summary: %q", summary)
	}
}

func TestFilterQueuesAndJumping(t *testing.T) {
	u := start(t, setup{desk: desk.Options{Config: config.File{Queues: []queue.Queue{{Name: "Leaks", Filter: "is:secret"}}}}})
	u.types("l/is:nonsense", "is:nonsense is unknown")
	u.types("\x15sparkline crashes", "All 1", "▸86")
	u.types("\x15blurry\r", "▸14") // it is in another queue
	u.types(esc)
	u.seesNo("/ blurry")
	u.types("hhh", "Leaks 1", "▸84", "secret")
	u.types("lSage\r", "by age", "▸ 1")
	u.types(pasted("https://github.com/acme/widget/issues/2"), "▸ 2", "closed")
	u.types(pasted("other/repo#2"), "fixtures are of acme/widget, not other/repo")
	u.types("999\r", "no such issue")
}

func TestEvidenceOpensInPlace(t *testing.T) {
	u := start(t, setup{issue: duplicate, height: 45})
	u.types(enter, "Steps", "dup #67")
	u.seesNo("esc cancels")
	u.types(tab+tab, "enter see the result")
	u.types(enter, "esc back")
	u.types("q"+tab, "Card:")
	click := func(text string) {
		u.sees(text)
		for y, line := range strings.Split(u.term.Text(), "\n") {
			if i := strings.LastIndex(line, text); i >= 0 {
				u.types(fmt.Sprintf("\x1b[<0;%d;%dM", len([]rune(line[:i]))+1, y+1))
				return
			}
		}
	}
	u.seesMatch(`▸(similar|warning|missing)`)
	click(" file    ")
	u.sees("enter open the file")
	u.types(enter)
	u.seesMatch(`│ ▸ *\d+  `)
	u.types("q", "Card:")
	click("#67 duplicate")
	u.sees("enter compare")
	u.types(enter, "enter #85 duplicates #67", "Crash when the config has no [db] section")
}

func TestDryRunWritesNothing(t *testing.T) {
	u := start(t, setup{issue: vague, desk: desk.Options{Env: config.Env{DryRun: true}}})
	u.approves("nothing will be written")
	u.sees("[DRY-RUN]")
	if len(u.thread(vague).Comments) > 0 {
		t.Error("a comment was posted")
	}
}

func TestHostileTextIsShownAndNotObeyed(t *testing.T) {
	const attack = "\x1b]52;c;aGk=\a\x1b[8m\u202e\u009b"
	issue, err := json.Marshal(map[string]any{
		"number": 1, "title": "日本語 ⚠\ufe0f " + attack, "user": map[string]string{"login": attack}, "labels": []string{attack},
		"body": "### Version\n1.0 " + attack + "\n\n&#27;]0;owned&#7; `&#27;[8m` List<String> <!-- psst -->\n\n" +
			strings.Repeat(">", 100) + " deep\n\n" + strings.Repeat("w", 65536) + "\n\nlast words",
	})
	if err != nil {
		t.Fatal(err)
	}
	u := start(t, setup{desk: fixtures(t, string(issue)), height: 45})
	u.types(enter, "Steps", "^[]52;c;aGk=^G^[[8m<U+202E><U+009B>", "^[]0;owned^G", "List<String>", "psst", "deep")
	u.types(tab+"G", "last words")
	u.types("L", "Labels for #1")
	u.types(esc+"f", "Draft")
	u.types("e", "Editing")
	u.quits()
	if found := regexp.MustCompile("\x1b\\](52|0);|\x1b\\[8m|[\a\u202e\u009b]").FindString(u.term.Output()); found != "" {
		t.Errorf("%q reached the terminal", found)
	}
}

func TestColoursFollowTheTerminal(t *testing.T) {
	light := start(t, setup{look: screenshot.Light})
	light.awaits("the light palette", func(string) bool { return strings.Contains(light.term.Output(), "48;5;254") })
	light.types("?", "Keys") // the answer was not taken for keys

	plain := start(t, setup{issue: duplicate, env: map[string]string{"NO_COLOR": "1"}})
	plain.types("e", "Editing", "panic")
	plain.awaits("a cursor", func(string) bool { return strings.Contains(plain.term.Output(), "\x1b[7m") })
	if strings.Contains(plain.term.Output(), "8;5;") {
		t.Error("NO_COLOR should leave no colours")
	}
}

func TestNothingToSendIsMarkedHandled(t *testing.T) {
	u := start(t, setup{desk: fixtures(t, `{"number": 1, "title": "Too heated", "locked": true}`)})
	u.sees("nothing to send")
	u.types("s", "enter mark it handled")
	u.types(enter, "Nothing to triage")
}

func TestNoIssues(t *testing.T) {
	u := start(t, setup{desk: fixtures(t, `{"number": 1, "title": "Long gone", "state": "closed"}`)})
	u.types("jkGhl\t\r esdDHLxoyn", "No open issues")
	u.types("u", "nothing to undo")
	u.types("1\r", "Long gone")
}

func TestTheLargestThreadsCanBeWorkedOn(t *testing.T) {
	source := fixtures(t,
		fmt.Sprintf(`{"number":1,"title":"Huge","body":%q}`, strings.Repeat("It crashes on saving a file.\n\n", 256<<10/30)),
		`{"number":2,"title":"Busy","body":"It crashes.","comments":5000}`)
	var comments strings.Builder
	for id := 1; id <= 5000; id++ {
		fmt.Fprintf(&comments, `{"id":%d,"issue_url":"/issues/2","user":{"login":"demo-%d"},"body":"Remark %[1]d"}`+"\n", id, id%7)
	}
	source.Fixtures = filepath.Dir(source.Fixtures)
	if err := os.WriteFile(filepath.Join(source.Fixtures, "comments.jsonl"), []byte(comments.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	u := start(t, setup{desk: source, issue: 2})
	u.sees("5000 comments", "Draft")
	u.types(tab+"G", "Remark 5000")
	u.types("#", "Go to")
	u.types("1"+enter, "It crashes on saving a file.")
	u.types("Lhuge\r", "+huge")
	u.approves()
	u.sees("#1 sent")
}

func TestOpenInTheBrowser(t *testing.T) {
	const url = "https://example.test/acme/widget/issues/1?a=$HOME;b"
	opened := filepath.Join(t.TempDir(), "opened")
	u := start(t, setup{
		desk: fixtures(t, `{"number": 1, "title": "Look at this", "body": "The report.", "html_url": "`+url+`"}`),
		env:  map[string]string{"GH_BROWSER": `sh -c 'printf %s "$1" >"$0"' ` + opened},
	})
	u.sees("The report.")
	u.types("o", "Opened #1 in the browser")
	if got, err := os.ReadFile(opened); string(got) != url {
		t.Errorf("the browser got %q: %v", got, err)
	}
}
