//go:build unix

package ui_test

import (
	"fmt"
	"testing"

	"github.com/docket/docket/internal/desk"
)

func searchable(t *testing.T) desk.Options {
	return fixtures(t,
		`{"number": 1, "title": "Deadlock on start", "body": "It stops."}`,
		`{"number": 2, "title": "It hangs", "body": "At first all is well.\nThen std::vec deadlocks the pool.", "state": "closed"}`,
		`{"number": 3, "title": "Odd colours", "body": "窗口崩溃了"}`,
		`{"number": 4, "title": "It freezes", "body": "A deadlock, I think."}`,
	)
}

func TestTypingSearchesEveryIssue(t *testing.T) {
	u := start(t, setup{desk: searchable(t), width: 80})
	u.types("/deadl", "To triage: 1, search: 2", "▸1", "It hangs", "closed", "Then std::vec deadlocks the pool.")
	u.types(enter+"*", "1 selected") // and none of what was found elsewhere
	u.types(esc+"/\x15崩溃", "Search: 1", "▸3")
	u.types("\x15is:closed", "▸2")
	u.types("\x15lable:bug", "No issue matches", "did you mean label:")

	// A key that is typed ahead acts on the hit, and not on the row that was there before.
	u.types("\x15\"std::vec\""+enter+"X", "reopen")
	u.sees("▸2")
	u.types(esc, "Odd colours")
}

func TestMoreHitsComeAsTheCursorReachesThem(t *testing.T) {
	var issues []string
	for n := 1; n <= 60; n++ {
		issues = append(issues, fmt.Sprintf(`{"number": %d, "title": "Old", "body": "A deadlock.", "state": "closed"}`, n))
	}
	u := start(t, setup{desk: fixtures(t, issues...)})
	u.types("/deadlock"+enter, "Search: 25+")
	u.types("G", "Search: 60 ", "25/60")
}

func TestThePickerOfAnOriginalSearchesEveryIssue(t *testing.T) {
	u := start(t, setup{desk: searchable(t), issue: 3})
	u.types("D", "Duplicate of")
	u.types("pool", "#2 It hangs", "deadlocks the pool")
	u.types(enter, "#3 duplicates #2")
}

// backlog has some issues that a pull request fixed, and then two that repeat each other.
func backlog(t *testing.T, fixed int) desk.Options {
	const panicked = `"body": "Import a spreadsheet with no rows.\n` + "```" + `\npanic: index out of range [0] with length 0\nsheet.ReadHeader(sheet/header.go:41)\n` + "```" + `"`
	issues := []string{
		`{"number": 201, "title": "Importing an empty spreadsheet panics in ReadHeader", "user": {"login": "ed"}, "created_at": "2020-01-01T00:00:00Z", ` + panicked + `}`,
		`{"number": 202, "title": "Importing an empty spreadsheet panics in ReadHeader", "user": {"login": "flo"}, "created_at": "2020-01-02T00:00:00Z", ` + panicked + `}`,
	}
	for n := 1; n <= fixed; n++ {
		issues = append(issues,
			fmt.Sprintf(`{"number": %d, "title": "Fault %[1]d", "created_at": "2020-01-01T00:00:00Z"}`, n),
			fmt.Sprintf(`{"number": %d, "title": "Mend", "body": "Fixes #%d", "state": "closed", "pull_request": {"merged_at": "2020-02-01T00:00:00Z"}}`, 300+n, n))
	}
	return fixtures(t, issues...)
}

func (u *user) opensSweep(texts ...string) {
	u.t.Helper()
	u.sees("Sweep ?")
	u.types("hhh", append(texts, "╭ Sweep ─")...) // back from To triage, by way of Inbox and All
}

func TestSweepingOneByOne(t *testing.T) {
	u := start(t, setup{desk: backlog(t, 1)})
	u.opensSweep("Sweep 2", "▸202", "duplicate of #201", "It repeats #201")
	u.types(enter, "X drop")
	u.seesMatch(`#202 .*╮╭ #201`)
	u.types("X", "Sweep 1", "#301 says that it fixes this")
	u.approves("as completed", "fixed by #301")
	u.sees("#1 sent")
	u.types("r", "Nothing to sweep")
	if !u.thread(1).Closed || u.thread(202).Closed {
		t.Error("the wrong issue was closed")
	}
}

func TestSweepingManyOnOneSheet(t *testing.T) {
	const fixed = 29
	u := start(t, setup{desk: backlog(t, fixed), width: 80})
	u.opensSweep("Sweep 30")
	u.types("*s", "enter approve 30 issues", "1/30", "It repeats #201")
	u.types("v")
	u.seesMatch(`#202.*╮╭ #201`)
	u.types(esc, "1/30")
	u.types("  k ", "approve 29, drop 1")
	u.types("G ", "approve 28, drop 2", "#301 says that it fixes this")
	u.types(enter, "28 of 28")
	u.types(esc+"r", "Nothing to sweep")
	for number, want := range map[int]bool{1: false, 2: true, fixed: true, 202: false} {
		if u.thread(number).Closed != want {
			t.Errorf("#%d: closed is not %t", number, want)
		}
	}
}
