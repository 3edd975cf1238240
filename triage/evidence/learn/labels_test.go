package learn

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/triage/thread"
)

const aboutLedger, aboutSync = "invoice rounding breaks the account balance", "socket timeout behind a proxy handshake"

func wantSure(t *testing.T, m *Model, q Question, want ...string) {
	t.Helper()
	if found := m.Labels(q).Topics; !slices.Equal(names(found, true), want) {
		t.Errorf("%q: sure of %q, want %q: %v", q.Issue.Title, names(found, true), want, found)
	}
}

func TestLabelsAreLearnedWithReasons(t *testing.T) {
	m := New(tracker(90)...)
	wantSure(t, m, ask(aboutLedger), "area: ledger")
	wantSure(t, m, ask(aboutSync), "area: sync")
	wantSure(t, m, ask("add a Portuguese translation"))
	if why := m.Labels(ask(aboutLedger)).Topics[0].Why; !strings.Contains(why, "that say") || !strings.Contains(why, "like #") {
		t.Errorf("the reason is %q", why)
	}
	if found := m.Labels(ask("add a Portuguese translation")).Topics; len(found) != len(subjects) {
		t.Errorf("however unsure, each topic is suggested; got %v", found)
	}
}

func TestASoleTopicIsNotGivenToEverything(t *testing.T) {
	threads := tracker(120)
	for i := range threads {
		if !threads[i].HasLabel("area: ledger") {
			threads[i].Labels = []string{"bug"}
		}
	}
	m := New(threads...)
	wantSure(t, m, ask(aboutLedger), "area: ledger")
	wantSure(t, m, ask(aboutSync))
}

func TestSureFollowsTheHeldOutRecord(t *testing.T) {
	threads := tracker(300)
	for i := range threads {
		if threads[i].HasLabel("area: sync") && i%4 == 0 {
			threads[i].Labels = []string{"area: paint"}
		}
	}
	m, q := New(threads...), ask(aboutSync)
	wantSure(t, m, ask(aboutLedger), "area: ledger")
	wantSure(t, m, q) // right three times in four
	q.Policy.Precision = 0.6
	wantSure(t, m, q, "area: sync")
}

func TestOnlyLabelsThatMayBeAddedAreProposed(t *testing.T) {
	m := New(tracker(90)...)
	for name, change := range map[string]func(*Question){
		"excluded": func(q *Question) { q.Policy.Excluded = []string{"AREA: l*"} },
		"deleted":  func(q *Question) { q.Labels = []thread.Label{{Name: "area: sync"}} },
		"archived": func(q *Question) { q.Labels = []thread.Label{{Name: "area: ledger", Archived: true}} },
		"given":    func(q *Question) { q.Issue.Labels = []string{"Area: Ledger"} },
		"a rival":  func(q *Question) { q.Issue.Labels = []string{"area: sync"} },
	} {
		q := ask(aboutLedger)
		change(&q)
		if found := names(m.Labels(q).Topics, false); slices.Contains(found, "area: ledger") {
			t.Errorf("%s: got %q", name, found)
		}
	}
}

func TestAnIssueGetsOneOfAFamily(t *testing.T) {
	threads, q := tracker(150), ask(aboutLedger+" "+aboutSync)
	q.Policy.Precision = 0.5
	if sure := names(New(threads...).Labels(q).Topics, true); len(sure) != 1 {
		t.Errorf("sure of %q", sure)
	}
	// Where people do combine them, so does docket.
	for i := 0; i < len(threads); i += 5 {
		threads[i].Title, threads[i].Body, threads[i].Labels = q.Issue.Title, q.Issue.Body, []string{"area: ledger", "area: sync"}
	}
	if sure := names(New(threads...).Labels(q).Topics, true); len(sure) != 2 {
		t.Errorf("sure of %q", sure)
	}
}

func TestAYoungRepositoryUsesNamesAndDescriptions(t *testing.T) {
	labels := []thread.Label{{Name: "bug"}, {Name: "wontfix"}, {Name: "printing"}, {Name: "net", Description: "Sockets, proxies and DNS"}}
	for title, want := range map[string]string{"Printing gives blank pages": "printing", aboutSync: "net"} {
		q := ask(title)
		q.Labels = labels
		if found := New().Labels(q).Topics; len(found) != 1 || found[0].Name != want || found[0].Sure {
			t.Errorf("%q: got %v", title, found)
		}
	}
}

func TestPullRequestsTeachLabels(t *testing.T) {
	var pulls []thread.Pull
	for _, issue := range tracker(30) {
		pulls = append(pulls, thread.Pull{Number: issue.Number, Title: issue.Title, Labels: issue.Labels, CreatedAt: issue.CreatedAt})
	}
	found := with(t, New(), Changes{Pulls: all(pulls...)}).Labels(ask(aboutSync)).Topics
	if len(found) == 0 || found[0].Name != "area: sync" || found[0].Sure {
		t.Errorf("got %v", found)
	}
}

func TestNothingIsLearnedFromBots(t *testing.T) {
	for name, actor := range map[string]thread.Author{"an app": {Login: "x[bot]", Bot: true}, "our login": {Login: "helper"}, "our records": maintainer} {
		threads, bot := tracker(90), Bot{Login: "helper", Labels: map[int][]string{}}
		for i := range threads {
			if threads[i].HasLabel("area: ledger") {
				give(&threads[i], "area: ledger", actor, 1)
				if actor == maintainer {
					bot.Labels[threads[i].Number] = threads[i].Labels
				}
			}
		}
		m := with(t, New(), Changes{Threads: all(threads...), Bot: bot})
		if found := names(m.Labels(ask(aboutLedger)).Topics, false); slices.Contains(found, "area: ledger") {
			t.Errorf("%s: got %q", name, found)
		}
		wantSure(t, m, ask(aboutSync), "area: sync")
	}
}

func TestUseTellsWorkflowLabels(t *testing.T) {
	threads := tracker(120)
	for i := range threads {
		t := &threads[i]
		switch {
		case t.HasLabel("area: ledger"):
			say(t, maintainer, "Which bank is this?", 60)
			give(t, "ball in your court", maintainer, 61)
			say(t, t.Author, "Mine.", 600)
			takeOff(t, "ball in your court", 700)
		case t.HasLabel("area: sync") && i%2 == 0:
			give(t, "not ours", maintainer, 60)
			t.Closed, t.ClosedAt = true, after(t, 61)
		case t.HasLabel("area: paint"):
			give(t, "status bar", maintainer, 60)
		}
	}
	m := New(threads...)
	if got := m.NeedsInfoLabel(); got != "ball in your court" {
		t.Errorf("the needs-info label is %q", got)
	}
	if found := names(m.Labels(ask(aboutSync)).Topics, false); slices.Contains(found, "not ours") || !slices.Contains(found, "status bar") {
		t.Errorf("got %q", found)
	}
	if got := New(tracker(30)...).NeedsInfoLabel(); got != "" {
		t.Errorf("the needs-info label is %q where there is none", got)
	}
}

func TestTypesAndKindsAreLearnedApartFromTopics(t *testing.T) {
	threads := tracker(120)
	for i := range threads {
		t := &threads[i]
		if i%2 == 0 {
			t.Type, t.Title, t.Labels = "Defect", t.Title+" crashes", append(t.Labels, "possible bug")
		} else {
			t.Type, t.Title, t.Labels = "Wish", t.Title+" option wanted", append(t.Labels, "enhancement")
		}
	}
	found := New(threads...).Labels(ask("invoice rounding crashes"))
	if found.Type.Name != "Defect" || !found.Type.Sure || found.Kind.Name != "possible bug" || len(found.Topics) != len(subjects) {
		t.Errorf("got %+v", found)
	}
}

func TestAReplayKnowsNothingLater(t *testing.T) {
	threads := tracker(120)
	q := ask(aboutLedger)
	q.Issue.Number, q.Issue.CreatedAt, q.Replay = 61, threads[60].CreatedAt, true
	for i := range threads[60:] {
		threads[60+i].Labels = []string{"later"}
	}
	threads[5].Labels = nil
	then := New(threads[:60]...).Labels(q)
	give(&threads[5], "later", maintainer, 100*24*60)
	if now := New(threads...).Labels(q); !reflect.DeepEqual(now, then) || len(now.Topics) == 0 {
		t.Errorf("the replay gives\n%v\nbut on its day it was\n%v", now, then)
	}
}

func TestUpdatesGiveWhatLearningAfreshDoes(t *testing.T) {
	threads := tracker(90)
	m := New(threads[:70]...)
	threads[10].Labels = []string{"area: ledger"}
	threads[20].Labels = nil
	m = with(t, m, Changes{Threads: all(slices.Concat(threads[10:11], threads[20:21], threads[70:])...), Removed: []int{31}})
	m = with(t, m, Changes{Threads: all(threads[40])}) // which has not changed
	afresh := New(slices.Delete(threads, 30, 31)...)
	if got, want := m.Labels(ask(aboutLedger)), afresh.Labels(ask(aboutLedger)); !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestAnOldChangeIsPatchedUntilThereAreMany(t *testing.T) {
	threads := tracker(2 * newestRelearned)
	m := New(threads...)
	threads[2].Labels = []string{"area: fresh"}
	m = with(t, m, Changes{Threads: all(threads[2])})
	if found := names(m.Labels(ask(threads[2].Title)).Topics, false); m.patched != 1 || !slices.Contains(found, "area: fresh") {
		t.Errorf("%d are patched, and the suggestions are %q", m.patched, found)
	}
	for i := range threads[:newestRelearned/5] {
		threads[i].Title += " again"
	}
	m = with(t, m, Changes{Threads: all(threads...)})
	if got, want := m.Labels(ask(aboutSync)), New(threads...).Labels(ask(aboutSync)); m.patched != 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d are patched; got\n%v\nwant\n%v", m.patched, got, want)
	}
}

func BenchmarkLearn(b *testing.B) {
	threads := tracker(10_000)
	for b.Loop() {
		New(threads...)
	}
}

func BenchmarkLabels(b *testing.B) {
	m := New(tracker(10_000)...)
	for b.Loop() {
		m.Labels(ask(aboutLedger))
	}
}
