package history_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// answers is everything that the index can say about an issue.
func answers(ix *history.Index, issue thread.Issue, replay bool) []any {
	var asOf *thread.Issue
	if replay {
		asOf = &issue
	}
	similar, nearest := ix.Compare(issue, replay, 10)
	return []any{
		similar, ix.Search(issue.Title, 10, asOf), nearest,
		ix.Examples(issue, replay, []string{"area/0", "AREA/1"}, func(labels []string) int { return int(labels[0][len("area/")]) }),
	}
}

// asOf returns the threads as they stood when an issue was filed, without it.
func asOf(threads []thread.Thread, issue thread.Issue) (past []thread.Thread) {
	for _, t := range threads[:issue.Number-1] {
		t.Comments = slices.DeleteFunc(slices.Clone(t.Comments), func(c thread.Comment) bool { return !c.CreatedAt.Before(issue.CreatedAt) })
		if !t.ClosedAt.Before(issue.CreatedAt) {
			t.Closed, t.Reason = false, ""
		}
		past = append(past, t)
	}
	return past
}

func TestReplaySeesNothingLater(t *testing.T) {
	threads := invent(600)
	today := update(t, history.New(), threads)
	for number := 30; number < 300; number += 37 {
		issue := threads[number-1].Issue
		then := update(t, history.New(), asOf(threads, issue))
		want := answers(then, issue.AsOpened(), true)
		if live := then.Similar(issue.AsOpened(), false); !reflect.DeepEqual(live, want[0]) {
			t.Errorf("#%d: with no future to hide, a replay still differs", number)
		}
		if got := answers(today, issue, true); !reflect.DeepEqual(got, want) {
			t.Errorf("#%d: a replay gives\n%v\nbut on its day the index gave\n%v", number, got, want)
		}
		if reflect.DeepEqual(today.Similar(issue, false), want[0]) {
			t.Errorf("#%d: the future changes nothing, so this test shows nothing", number)
		}
	}
}

func TestReplayWithoutDatesGoesByNumber(t *testing.T) {
	var threads []thread.Thread
	for number := 1; number <= 3; number++ {
		threads = append(threads, thread.Thread{Issue: thread.Issue{Number: number, Title: first.Title, Body: first.Body, Closed: true}})
	}
	if got := strong(update(t, history.New(), threads).Similar(threads[1].Issue, true)); got != "duplicate #1 open" {
		t.Errorf("got %q", got)
	}
}

func TestUpdatesEqualARebuild(t *testing.T) {
	threads, ix := invent(1300), history.New()
	update(t, ix, threads[600:1200]) // open issues come first, and old ones later
	live := slices.Clone(threads[600:1200])
	check := func(step string) {
		t.Helper()
		slices.SortFunc(live, func(a, b thread.Thread) int { return a.Number - b.Number })
		rebuilt := update(t, history.New(), live)
		for _, i := range []int{3, 605, 610, 1250} {
			if got, want := answers(ix, threads[i].Issue, false), answers(rebuilt, threads[i].Issue, false); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got\n%v\nwant\n%v", step, got, want)
			}
		}
	}

	live[7].Title, live[7].Body = threads[605].Title, threads[605].Body
	update(t, ix, slices.Concat(live[7:8], threads[1200:]), 611)
	update(t, ix, nil, 1251)
	live = slices.DeleteFunc(append(live, threads[1200:]...), func(t thread.Thread) bool { return t.Number == 611 || t.Number == 1251 })
	check("a few changes")

	update(t, ix, threads[:600])
	live = append(live, threads[:600]...)
	check("a merge")
}
