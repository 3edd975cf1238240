package learn

import (
	_ "embed"
	"fmt"
	"slices"
	"testing"

	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/phrase/phrasetest"
	"github.com/docket/docket/triage/thread"
)

//go:embed testdata/moves.txt
var moveExamples string

func TestMovePhrases(t *testing.T) { phrasetest.Check(t, moveBook, moveExamples, phrase.Split) }

func TestFirstReply(t *testing.T) {
	for body, want := range map[string]Move{
		"Which terminal is this?":                        Ask,
		"> Which terminal is this?\n\nThat is intended.": Answer,
		"Same issue as #12.":                             Duplicate,
		"Fixed by https://example.com/o/r/pull/7":        Fixed,
		"Please ask on the forum.":                       Redirect,
		"Good catch, can you see why?":                   Accept,
	} {
		issue := opened(1, "It fails", "")
		say(&issue, thread.Author{Login: "passer-by"}, "Duplicate of #3", 1)
		say(&issue, maintainer, body, 2)
		if c, got, _ := FirstReply(issue); got != want || c.Body != body {
			t.Errorf("%q is %q, want %q", c.Body, got, want)
		}
	}
}

func similarTo(threads []thread.Thread, q Question) Neighbours {
	similar := Neighbours{}
	_, nearest := history.New(threads...).Compare(q.Issue, q.Replay, 40)
	for _, n := range nearest {
		similar[n.Number] = n.Likeness
	}
	return similar
}

func TestOwnersWorkedOnSimilarIssuesLately(t *testing.T) {
	threads := tracker(400)
	for i := range threads {
		t := &threads[i]
		switch {
		case t.HasLabel("area: sync"):
			t.Pulls = []thread.Pull{{Author: thread.Author{Login: "sam"}, MergedAt: after(t, 90), Closes: []int{t.Number}}}
		case t.HasLabel("area: paint"):
			t.Assignees = []string{"pat"}
		case i < 200:
			say(t, thread.Author{Login: "gone", Maintainer: true}, "Looking.", 5)
		default:
			say(t, maintainer, "Looking.", 5)
		}
	}
	m := New(threads...)
	for title, want := range map[string]string{aboutSync: "sam", aboutLedger: "mia", "font colour flicker": "pat"} {
		q := ask(title)
		if found := m.Owners(q, similarTo(threads, q)); !slices.Equal(names(found, false), []string{want}) {
			t.Errorf("%q: got %v", title, found)
		}
	}
	q := ask(aboutLedger)
	q.Issue.CreatedAt, q.Replay = threads[150].CreatedAt, true
	if found := m.Owners(q, similarTo(threads, q)); !slices.Equal(names(found, false), []string{"gone"}) {
		t.Errorf("the replay gives %v", found)
	}
}

func TestStockReplies(t *testing.T) {
	const shared = "this tracker is only for bugs in the program. Questions about banks are best asked at https://forum.example.com, where more people will see them."
	answered := func(copies int) []thread.Thread {
		threads := tracker(12)
		for i := range copies {
			t := &threads[2+3*i]
			say(t, maintainer, fmt.Sprintf("> %s\n\nThanks @%s, %s See also #%d.", t.Title, t.Author.Login, shared, 40+i), 30)
			give(t, "support", maintainer, 31)
			t.Closed, t.Reason, t.ClosedAt = true, thread.NotPlanned, after(t, 31)
		}
		return threads
	}
	stock := func(threads []thread.Thread, title string) []StockReply {
		q := ask(title)
		return New(threads...).StockReplies(q, similarTo(threads, q))
	}
	found := stock(answered(3), aboutLedger)
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	if r := found[0]; r.Body != "Thanks @{author}, "+shared || r.Close != "not_planned" || !slices.Equal(r.Labels, []string{"support"}) || r.Move != Redirect {
		t.Errorf("got %+v", r)
	}
	if found := slices.Concat(stock(answered(2), aboutLedger), stock(answered(3), aboutSync)); found != nil {
		t.Errorf("two copies, or another subject, give %v", found)
	}
}

func TestSharedTextLeavesOutParticulars(t *testing.T) {
	const core = "Please try the newest build first and tell us whether it still happens there."
	for name, tc := range map[string]struct{ format, want string }{
		"a version":     {core + " You have 1.%d.", core},
		"a greeting":    {"Hi @friend%d!\n\n" + core, core},
		"a shared link": {core + " See https://example.com/v2.\n\nOr #%d.", core + " See https://example.com/v2."},
		"its core":      {"This was already dealt with for good in #%d.", ""},
	} {
		copies := []string{fmt.Sprintf(tc.format, 1), fmt.Sprintf(tc.format, 2), fmt.Sprintf(tc.format, 3)}
		if got := sharedText(copies); got != tc.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
