//go:build unix

package ui_test

import (
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func TestTheInboxIsWorkedToEmpty(t *testing.T) {
	closed := report(3, "Export fails")
	closed.Closed, closed.ClosedBy, closed.ClosedAt = true, fakegithub.Login, time.Now().Add(-time.Hour)
	hub := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{report(1, "Crash on exit"), report(2, "Panic when saving"), closed}})
	hub.Comment(1, "bob", strings.Repeat("It happens here too.\n\n", 60))
	hub.Comment(1, "cy", "@"+fakegithub.Login+" this blocks our release")
	hub.Comment(3, "ann", "Not a duplicate, please reopen.")

	u := start(t, onGitHub(hub.URL, fakegithub.Token))
	u.sees("Inbox 2", "▸3", "closed, but ann wrote", "unread", "please reopen", "X reopen")
	u.types("X")
	u.approves("reopen")
	u.sees("Inbox 1", "▸1", "cy mentioned you", "this blocks our release")
	u.types("d", "Nothing waits for you")
}

func TestYourOwnQuestionWaitsForItsAnswer(t *testing.T) {
	hub := fakegithub.Start(t, seed)
	u := startOn(t, hub.URL, fakegithub.Token)
	u.types("cWhich shell is this?", "Editing")
	u.types(esc, "Draft: your comment", "f wait for an answer")
	u.types("f", "Draft: your question")
	u.approves()
	u.sees("Waiting 1")
	hub.Comment(2, "ann", "It is zsh.")
	u.types("r", "Inbox 1")
}

func TestToTriagePutsTheSevereFirstUnlessSorted(t *testing.T) {
	u := start(t, setup{desk: fixtures(t,
		`{"number": 1, "title": "Crash corrupts the database and causes data loss", "updated_at": "2026-03-01T00:00:00Z"}`,
		`{"number": 2, "title": "Typo in the help", "updated_at": "2026-03-02T00:00:00Z"}`)})
	u.sees("▸1", "critical", "1/2")
	u.types("Sactivity\r", "▸2", "by activity · 1/2")
}
