//go:build unix

package ui_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/thread"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

// onLongThread opens a small console on a report with a long log, and many comments.
func onLongThread(t *testing.T, env map[string]string) *user {
	long := report(1, "Crash on exit")
	long.Body = "<!-- psst -->\nIt crashes.\n\n```\n" + numbered("log line %d.", 60) + "```"
	hub := fakegithub.Start(t, fakegithub.Seed{Threads: []thread.Thread{long}})
	hub.Comment(1, "bob", numbered("> quoted %d.", 9)+"\nThat is my case.")
	hub.Comment(1, "cy", "+1")
	hub.Comment(1, "dee", "Same here")
	for i := 4; i <= 20; i++ {
		hub.Comment(1, "eve", fmt.Sprintf("Attempt %d failed.\n\n%s", i, strings.Repeat("Nothing else was tried on the second machine. ", 6)))
	}
	s := onGitHub(hub.URL, fakegithub.Token)
	s.width, s.env = 80, env
	u := start(t, s)
	u.sees("20 comments", "It crashes.", "[+] HTML comment")
	return u
}

func TestReaderFoldsAndMovesByComment(t *testing.T) {
	u := onLongThread(t, nil)
	u.types("v", "] next comment", "log line 6.", "[+] 51 more lines", "log line 60.")
	u.types("]", "comment 1 of 20", "[+] 8 more quoted lines", "That is my case.", "[+] “+1” from cy, dee")
	u.types("z", "quoted 9.", "Same here")
	u.types("]]]", "comment 5 of 20")
	u.types("[", "comment 4 of 20")
	u.types("gz", "psst", "log line 7.")
	u.types("q", "To triage")
	u.types("]]]", "comment 4 of 20") // in the pane
	u.types("v", "] next comment", "comment 4 of 20")
}

func TestReaderFindsInFoldsAndAcrossLines(t *testing.T) {
	u := onLongThread(t, nil)
	u.types("v", "] next comment")
	u.types("/LINE 33\r", "1 of 1", "log line 34.")
	u.types("/attempt 1\r", "1 of 10", "Attempt 10 failed")
	u.types("N", "10 of 10", "Attempt 19 failed")
	u.types("/" + strings.Repeat("nothing else was tried on the second machine. ", 2) + "\r") // longer than a line
	u.seesMatch(`… +\d+ of \d+ │`)
	u.types("/zebra\r", "not found")
	u.types(esc, "] next comment")
}

func TestReaderOffersAModelsSummary(t *testing.T) {
	model := fakemodel.New(t, fakemodel.Always(fakemodel.Reply{With: fakemodel.Properties{"points": []string{"Every attempt failed."}}}))
	u := onLongThread(t, model.Env())
	u.types("v]i", "Summary of #1", "Every attempt failed.")
	u.types(esc, "comment 1 of 20")
}

func TestTimelineIsReadOnlyWhereTheCursorRests(t *testing.T) {
	hub := fakegithub.Start(t, fakegithub.Seed{Threads: slices.Concat(seed.Threads, []thread.Thread{report(3, "Hang on start")})})
	u := start(t, onGitHub(hub.URL, fakegithub.Token))
	u.sees("All 3", "synced just now", "▸3")
	hub.ClearLog()
	asked := func(path string) bool {
		return slices.ContainsFunc(hub.Log(), func(r fakegithub.Request) bool { return strings.HasSuffix(r.Path, path) })
	}
	u.types("jj", "▸1")
	for deadline := time.Now().Add(20 * time.Second); !asked("/1/timeline") && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if !asked("/1/timeline") || asked("/2/timeline") {
		t.Errorf("requests: %+v", hub.Log())
	}
}
