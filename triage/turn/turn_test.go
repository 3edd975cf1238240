package turn_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// The viewer is kim. lee is another maintainer, ann the reporter, and bob a bystander.
var people = map[string]thread.Author{
	"kim": {Login: "kim", Maintainer: true}, "lee": {Login: "lee", Maintainer: true}, "ann": {Login: "ann"}, "bob": {Login: "bob"},
	"bot": {Login: "triager[bot]", Bot: true}, "stale": {Login: "stale[bot]", Bot: true}, "ci": {Login: "acme-ci-robot", Maintainer: true},
}

var start = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func newReader(t *testing.T) turn.Reader {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{Labels: []string{"bug", "needs-info", "confirmed"}})
	if err != nil {
		t.Fatal(err)
	}
	return turn.Reader{Pack: pack, Trust: conversation.Trust{Bot: "triager[bot]", Viewer: "kim"}, Teams: []string{"acme/core"}}
}

// play makes a thread of steps, three days apart: "ann: text", "kim +label",
// "kim -label", "kim closes", "kim reopens", "kim plans", "kim types", or "bot posts ask".
func play(steps ...string) thread.Thread {
	t := thread.Thread{Issue: thread.Issue{Number: 1, Title: "Crash", Body: "It crashes.", Author: people["ann"], CreatedAt: start}}
	for i, step := range steps {
		t.UpdatedAt = start.AddDate(0, 0, 3*(i+1))
		who, what, _ := strings.Cut(step, " ")
		who, says := strings.CutSuffix(who, ":")
		e := thread.Event{Actor: people[who], At: t.UpdatedAt, Name: what[1:]}
		purpose, posts := strings.CutPrefix(what, "posts ")
		switch {
		case says || posts:
			if posts {
				what = post(purpose)
			}
			t.Comments = append(t.Comments, thread.Comment{ID: int64(i + 1), Author: people[who], Body: what, CreatedAt: t.UpdatedAt})
			continue
		case what[0] == '+':
			e.Kind, t.Labels = thread.Labeled, thread.Union(t.Labels, e.Name)
		case what[0] == '-':
			e.Kind = thread.Unlabeled
			_, t.Labels = thread.Split(t.Labels, []string{e.Name})
		case what == "plans":
			e.Kind, t.Milestone = thread.Milestoned, "2.5"
		case what == "types":
			e.Kind, t.Type = thread.Typed, "Bug"
		case what == "closes":
			e.Kind, t.Closed, t.ClosedAt, t.ClosedBy = thread.Closed, true, e.At, e.Actor.Login
		default:
			e.Kind, t.Closed, t.ClosedAt, t.ClosedBy = thread.Reopened, false, time.Time{}, ""
		}
		t.Events = append(t.Events, e)
	}
	return t
}

func post(purpose string) string {
	m, text := conversation.Marker{Version: "1.0", Round: 1, Decision: card.Decision(purpose), Purpose: card.Purpose(purpose)}, "Here it is."
	switch purpose {
	case "question":
		m.Decision, m.Purpose, m.Question = card.None, card.Own, true
	case "remind":
		m.Decision = card.Wait
	case "fixed":
		m.Decision, text = card.Brief, "Does it still happen in 2.5?"
	}
	return m.AppendTo(text)
}

// describe is "waiting", "triage" or "handled", after the first call if there is one.
func describe(got turn.Turn) string {
	state := "triage"
	if got.Question.Open {
		state = "waiting"
	} else if got.Handled {
		state = "handled"
	}
	if len(got.Calls) > 0 {
		return got.Calls[0].Why() + ", " + state
	}
	return state
}

const (
	question = "lee: Which version is this?"
	answer   = "ann: It is 2.4.1 on Linux."
	promise  = "ann: I'll get back to you next week."
	reopen   = "ann: This is not a duplicate, please reopen."
)

func TestWhoseTurn(t *testing.T) {
	r := newReader(t)
	for _, tt := range []struct {
		want  string
		steps []string
	}{
		{"triage", nil},
		{"triage", []string{"bob: +1", "ann: It also happens on 2.3.", "ci: Thanks for the report."}},
		{"triage", []string{"bot +bug", "bot posts brief"}},
		{"triage", []string{"bot posts ask", "bot +needs-info", answer, "bot posts brief", "bot -needs-info"}},
		{"handled", []string{"bot +bug", "lee +confirmed"}},
		{"handled", []string{"kim posts brief"}},
		{"handled", []string{question}},
		{"handled", []string{"lee: Confirmed.", "ann: +1", promise}},

		{"waiting", []string{"bot posts ask"}},
		{"waiting", []string{"kim posts question"}},
		{"waiting", []string{question, "lee +needs-info"}},
		{"waiting", []string{"lee +needs-info"}},
		{"waiting", []string{"bot posts ask", "lee: Yes, please send those."}},
		{"waiting", []string{"bot posts ask", "kim posts remind", "bob: I see it on 2.5."}},
		{"waiting", []string{question, "lee +needs-info", promise, "ann: +1"}},
		{"waiting", []string{question, "lee +needs-info", "ann: @kim I'll get back to you."}},
		{"waiting", []string{question, "lee +needs-info", answer, "lee: Can you attach the log?"}},
		{"handled", []string{question, "lee +needs-info", "lee -needs-info"}},

		{"ann answered, triage", []string{"bot posts ask", answer}},
		{"ann answered, triage", []string{"bot posts fixed", "ann: Yes."}},
		{"ann answered, handled", []string{question, answer}},
		{"ann answered, handled", []string{"lee: Please try 2.5.", "ann: Same problem."}},
		{"ann answered, handled", []string{"lee: Please try 2.5.", "ann: Works now, thanks!"}},
		{"ann answered, handled", []string{"kim posts question", promise, answer}},
		{"ann answered, handled", []string{"bot posts ask", "lee: Yes, please send those.", answer}},
		{"ann answered, handled", []string{question, "lee +needs-info", answer, "stale -needs-info", "lee +bug", "ci: Build passed."}},
		{"ann answered, handled", []string{question, answer, "stale closes"}},
		{"ann answered, handled", []string{"kim posts ask", answer, "bot posts brief"}},
		{"bob answered, handled", []string{"lee: @bob could you share your config?", "bob: It has only a port."}},
		{"handled", []string{question, "lee +needs-info", answer, "lee: Thanks, I can reproduce it."}},
		{"handled", []string{question, "lee +needs-info", answer, "lee -needs-info"}},
		{"ann answered, handled", []string{question, answer, "lee +needs-info", "lee -needs-info"}}, // the label was undone
		{"handled", []string{question, answer, "lee closes"}},

		{"ann answered, handled", []string{"lee: Does it happen in 2.5?", "lee +needs-info", "ann: Yes, still happening."}},
		{"ann answered, triage", []string{"bot posts fixed", "ann: Still broken."}},
		{"waiting", []string{"bot posts ask", "ann: Still happening."}},
		{"waiting", []string{question, "lee +needs-info", "ann: Not stale. Any news?"}},
		{"ann replied, waiting", []string{question, "lee +needs-info", "ann: Still happening, I will check tomorrow."}},
		{"ann replied, waiting", []string{question, "lee +needs-info", "ann: I'll send it tomorrow, but tell me which file you need."}},
		{"ann replied, handled", []string{"lee: It should be gone in 2.5.", "ann: Still happening"}},
		{"ann replied, handled", []string{"lee +bug", "ann closes", "ann reopens", "ann: Reopening, closed too soon."}},
		{"ann replied, waiting", []string{question, "lee +needs-info", "ann: Will do. Where do I find the version?"}},
		{"ann answered, triage", []string{"bot posts ask", "ann: I'll get back to you. My token is ghp_" + strings.Repeat("a1B2", 2) + "Zq9XkT7mWv3LpR8sYd4HnC6bJf0G"}},
		{"ann answered, handled", []string{question, answer, "lee: +1"}},
		{"handled", []string{question, answer, "lee: Thanks!"}},
		{"ann answered, handled", []string{question, answer, "ann closes", "ann reopens"}},
		{"handled", []string{question, answer, "ann closes", "lee: Noted.", "ann reopens"}},
		{"ann replied, handled", []string{"lee +bug", "ann closes", "ann reopens", "ann: It is back in 2.5."}},

		{"handled", []string{"lee plans"}},
		{"handled", []string{"lee types"}},
		{"triage", []string{"stale plans", "ann types"}},

		{"ann replied, handled", []string{"lee: Confirmed.", "bob: +1", "ann: Is there a way around it?"}},
		{"ann replied, handled", []string{"lee: This looks like #2.", "ann: The fix from there does not help."}},
		{"handled", []string{"lee: Confirmed.", "ann: > Confirmed.\n\nThanks!"}},
		{"handled", []string{"lee: Confirmed.", "bob: I patched mine.", "ann: How did you do that?"}},
		{"handled", []string{"lee: Confirmed.", "ann: Is there a way around it?", "kim: Not yet."}},

		{"bob mentioned you, handled", []string{"lee +bug", "bob: @kim this blocks our release", "lee: Noted."}},
		{"lee mentioned @acme/core, handled", []string{"lee: cc @acme/core"}},
		{"handled", []string{"bob: @kim this blocks our release", "kim: On it."}},
		{"triage", []string{"bob: @kim +1", "stale: @kim this is stale", "bob: @kimberly and `@kim`"}},

		{"escalated by triager[bot], triage", []string{"bot posts escalate", "bob: Me too"}},
		{"handled", []string{"bot posts escalate", "lee: Looking."}},

		{"closed, but ann wrote, triage", []string{"lee closes", reopen}},
		{"triage", []string{"lee closes", "ann: Thank you, that works!", "bob: Please reopen."}},
		{"triage", []string{"lee closes", reopen, "lee reopens"}},
		{"handled", []string{"lee closes", reopen, "lee: It is the same crash."}},
	} {
		if got := describe(r.Read(play(tt.steps...))); got != tt.want {
			t.Errorf("%q: got %q, want %q", tt.steps, got, tt.want)
		}
	}
}

func TestAColleaguesAnswerIsForWhoeverAsked(t *testing.T) {
	for asker, want := range map[string]string{"kim": "lee answered, handled", "max": "handled"} {
		th := play(asker+": Which version is this?", "lee: It is 2.4.1.")
		th.Author = people["lee"]
		th.Comments[0].Author = thread.Author{Login: asker, Maintainer: true}
		if got := describe(newReader(t).Read(th)); got != want {
			t.Errorf("asked by %s: got %q, want %q", asker, got, want)
		}
	}
}

func TestWithoutEvents(t *testing.T) {
	r := newReader(t)
	for want, steps := range map[string][]string{
		"waiting":               {"ann: It also hangs.", "lee: Needs a reproduction.", "lee +needs-info"},
		"ann answered, handled": {"lee +needs-info", answer},
		"triage":                {"bot +bug", "bot posts brief"},
		"handled":               {"bot +bug", "bot posts brief", "lee +confirmed"},

		"closed, but ann wrote, triage": {"lee closes", reopen},
	} {
		th := play(steps...)
		th.Events = nil
		if got := describe(r.Read(th)); got != want {
			t.Errorf("%q: got %q, want %q", steps, got, want)
		}
	}
}

func TestOnlyAPersonTakesOffTheUntriagedLabel(t *testing.T) {
	r := newReader(t)
	r.Pack.UntriagedLabels = []string{"new"}
	for who, want := range map[string]bool{"bot": false, "lee": true} {
		if got := r.Read(play("ann +new", "bot +bug", who+" -new")); got.Handled != want {
			t.Errorf("taken off by %s: Handled is %v", who, got.Handled)
		}
	}
}

func TestAQuestionKnowsItsAgeAndItsReminder(t *testing.T) {
	r := newReader(t)
	got := r.Read(play(question, "lee +needs-info", "kim posts remind", promise)).Question
	want := turn.Question{Open: true, By: "lee", Comment: 1, Since: start.AddDate(0, 0, 3), Reminded: start.AddDate(0, 0, 9), Promised: start.AddDate(0, 0, 12)}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	answered := r.Read(play(question, "lee +needs-info", "bob: Me too", answer, "ann: And on 2.5."))
	if !answered.Answered || !slices.Equal(answered.Unread, []int64{3, 4, 5}) {
		t.Errorf("after the answer: %+v", answered)
	}
	if got := r.Read(play(question, "lee +needs-info", answer, "lee: That is not enough to go on.")); got.Answered {
		t.Errorf("a label that a maintainer left on may come off: %+v", got)
	}
}

func TestUrgency(t *testing.T) {
	pack := newReader(t).Pack
	for title, want := range map[string]turn.Urgency{
		"Crash corrupts the database and causes data loss": {Severity: card.SeverityCritical},
		"Export is wrong, and used to work":                {Severity: card.SeverityMedium, Regression: true},
		"Feature request: a report of each crash":          {Severity: card.SeverityLow},
	} {
		if got := turn.UrgencyOf(thread.Issue{Title: title}, pack); got != want {
			t.Errorf("%s: got %+v, want %+v", title, got, want)
		}
	}
}

// The model is blunt on purpose. Once a person has asked, an answer is owed a
// reading until a maintainer comments, closes, or takes the needs-info label off.
// Marking the issue as handled at any point before the answer changes nothing.
func TestNoOrderHidesAnUnansweredReply(t *testing.T) {
	r := newReader(t)
	asking := []string{question, "kim posts question", "kim posts ask"}
	reading := []string{"lee: Thanks, noted.", "kim posts brief", "lee closes", "lee -needs-info"}
	others := []string{
		answer, answer, answer, promise, "bob: +1", "bob: It happens on 2.5 too.", "stale: This is stale.", "ci: Build passed.",
		"lee +needs-info", "stale +needs-info", "stale -needs-info", "lee +bug", "lee -bug", "stale closes", "stale reopens", "ann reopens",
		"kim posts remind", "bot posts brief", "bot posts ask", "bot posts escalate",
	}
	all := slices.Concat(asking, reading, others)
	random, checked := rand.New(rand.NewPCG(17, 1)), 0
	for range 1500 {
		var steps []string
		asked, owed := false, 0
		for i := range 2 + random.IntN(10) {
			step := all[random.IntN(len(all))]
			steps = append(steps, step)
			switch {
			case slices.Contains(asking, step):
				asked, owed = true, 0
			case slices.Contains(reading, step):
				asked, owed = false, 0
			case step == answer && asked && owed == 0:
				owed = i + 1
			}
		}
		if owed == 0 {
			continue
		}
		checked++
		markedAfter := random.IntN(owed)
		seen := play(steps[:markedAfter]...)
		talk := conversation.Read(seen, r.Pack, r.Trust)
		mark := turn.MarkOf(seen.Snapshot(talk.Matters), talk.Digest())
		whole := r.Read(play(steps...))
		for _, got := range []turn.Turn{whole, whole.After(&mark)} {
			if !slices.ContainsFunc(got.Calls, func(c turn.Call) bool { return c.Comment == int64(owed) }) || !slices.Contains(got.Unread, int64(owed)) {
				t.Fatalf("step %d is hidden in %q, marked after step %d: %+v", owed, steps, markedAfter, got)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d threads had an unanswered reply", checked)
	}
}
