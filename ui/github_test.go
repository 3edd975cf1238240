//go:build unix

package ui_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

func report(number int, title string) thread.Thread {
	return thread.Thread{Issue: thread.Issue{Number: number, Title: title, Body: "It crashes with an error.", Author: thread.Author{Login: "ann"}}}
}

var seed = fakegithub.Seed{Threads: []thread.Thread{report(1, "Crash on exit"), report(2, "Panic when saving")}}

func onGitHub(url, token string) setup {
	repo := thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}
	return setup{desk: desk.Options{GitHub: ghclient.Options{BaseURL: url, Token: token, Repo: repo, WritePace: time.Millisecond}}}
}

// startOn opens the console on issue 2 of the seed, once it has synced.
func startOn(t *testing.T, url, token string) *user {
	t.Helper()
	u := start(t, onGitHub(url, token))
	u.sees("To triage 2", "synced just now")
	u.types("2\r", "▸2", "Draft: follow-up")
	return u
}

func TestPostGoesOutBehindTheUserAndQuitWaitsForIt(t *testing.T) {
	hub, gate := fakegithub.Start(t, seed), make(chan struct{})
	hub.Hook(func(r fakegithub.Request) fakegithub.Fault {
		if r.Writes() {
			select {
			case <-gate:
			case <-t.Context().Done():
			}
		}
		return fakegithub.Fault{}
	})
	u := startOn(t, hub.URL, fakegithub.Token)
	u.approves()
	u.sees("▸1", "sending")
	u.types("q", "Sending 1 first")
	close(gate)
	if summary, err := u.ended(); err != nil || summary != "1 sent." || len(hub.Thread(2).Comments) != 1 {
		t.Errorf("%q, %v; comments: %+v", summary, err, hub.Thread(2).Comments)
	}
}

func TestChangedThreadIsShownAndTheEditKept(t *testing.T) {
	hub := fakegithub.Start(t, seed)
	u := startOn(t, hub.URL, fakegithub.Token)
	u.types("e\rMy edit.", "My edit.")
	u.types(esc, "edited")
	u.types("s", "enter approve")
	hub.Comment(2, "ann", "It is on Linux.")
	u.types(enter, "#2 was not sent", "not sent")
	u.types("2\r", "My edit.", "It is on Linux.")
	u.types("s", "cannot be sent as it stands", "enter keep this draft")
	if len(hub.Writes()) > 0 {
		t.Fatalf("wrote %+v", hub.Writes())
	}
	u.types(enter)
	u.approves("My edit.")
	u.sees("#2 sent")
	if comments := hub.Thread(2).Comments; len(comments) != 2 || !strings.Contains(comments[1].Body, "My edit.") {
		t.Errorf("comments: %+v", comments)
	}
}

func TestRefreshLeavesTheCursorAlone(t *testing.T) {
	hub := fakegithub.Start(t, seed)
	u := startOn(t, hub.URL, fakegithub.Token)
	hub.Add(report(3, "Brand new"))
	hub.Edit(2, func(issue *thread.Issue) { issue.Closed = true })
	u.types("r", "Brand new", "closed", "▸2")
}

func TestOfflineApprovalWaitsInTheOutbox(t *testing.T) {
	server := httptest.NewServer(fakegithub.New(seed))
	u := startOn(t, server.URL, fakegithub.Token)
	server.Close()
	u.types("r", "offline", "synced just now")
	u.approves("out of reach")
	u.sees("#2 waits in the outbox")
	if summary := u.quits(); !strings.Contains(summary, "1 approval unsent") {
		t.Errorf("summary: %q", summary)
	}
}

func TestReadOnlyOffersNoApproval(t *testing.T) {
	u := startOn(t, fakegithub.Start(t, seed).URL, "")
	u.types("s", "read-only", "gh auth login", "esc back")
	if strings.Contains(u.term.Text(), "enter approve") {
		t.Error("approval is offered without a token")
	}
}

func TestFailedFirstSyncCanBeRetried(t *testing.T) {
	hub := fakegithub.Start(t, seed)
	hub.Hook(func(fakegithub.Request) fakegithub.Fault { return fakegithub.Fault{Status: http.StatusUnauthorized} })
	u := start(t, onGitHub(hub.URL, fakegithub.Token))
	u.sees("could not be fetched", "r try again")
	hub.Hook(nil)
	u.types("r", "Panic when saving")
}

func TestAnAnswerIsNotShownAsSent(t *testing.T) {
	hub := fakegithub.Start(t, seed)
	u := startOn(t, hub.URL, fakegithub.Token)
	u.approves()
	u.sees("#2 sent")
	u.types("2\r", "▸2", "✓ sent")
	hub.Comment(2, "ann", "It is on Linux.")
	u.types("r", "ann answered", "It is on Linux.")
	u.seesNo("✓ sent")
}
