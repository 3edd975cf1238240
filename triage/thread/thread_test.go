package thread_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/triage/thread"
)

func TestParseRef(t *testing.T) {
	for text, want := range map[string]thread.Ref{
		"123":              {Number: 123},
		"#123":             {Number: 123},
		"acme/my.widget#7": {Repo: thread.Repo{Owner: "acme", Name: "my.widget"}, Number: 7},
		"https://GitHub.com/acme/widget/issues/7#issuecomment-1": {Repo: thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}, Number: 7},
	} {
		if got, err := thread.ParseRef(text); err != nil || got != want {
			t.Errorf("ParseRef(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "0", "-1", "#", "12a", "acme#1", "99999999999999999999", "https://github.com/acme/widget/pull/7"} {
		if got, err := thread.ParseRef(text); err == nil {
			t.Errorf("ParseRef(%q) = %v", text, got)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	f.Add("acme/widget#12")
	f.Add("https://github.com/a/b/issues/3?x")
	f.Fuzz(func(t *testing.T, text string) {
		ref, err := thread.ParseRef(text)
		if err != nil || ref.Repo.IsZero() {
			return
		}
		again, err := thread.ParseRef(ref.Repo.String() + "#" + strconv.Itoa(ref.Number))
		if err != nil || again.Number != ref.Number || !again.Repo.Is(ref.Repo) {
			t.Errorf("%q gave %v, which reads back as %v, %v", text, ref, again, err)
		}
	})
}

func TestPermalinkEscapesThePath(t *testing.T) {
	got := thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}.Permalink("abc", "app/[...slug]/a #1.tsx", 3)
	if want := "https://github.com/acme/widget/blob/abc/app/%5B...slug%5D/a%20%231.tsx#L3"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSnapshotNamesWhatChanged(t *testing.T) {
	ann, bob := thread.Author{Login: "ann"}, thread.Author{Login: "bob"}
	matters := func(c thread.Comment) bool { return c.Author == ann }
	base := thread.Thread{Issue: thread.Issue{Title: "T", Body: "B"}, Comments: []thread.Comment{{ID: 1, Author: ann}, {ID: 2, Author: bob}}}
	for want, change := range map[string]func(*thread.Thread){
		"":                         func(t *thread.Thread) { t.Labels, t.Comments = []string{"bug"}, t.Comments[:1] },
		"the title is now: U":      func(t *thread.Thread) { t.Title = "U" },
		"the report was edited":    func(t *thread.Thread) { t.Body = "C" },
		"the issue is now closed":  func(t *thread.Thread) { t.Closed = true },
		"the issue was locked":     func(t *thread.Thread) { t.Locked = true },
		"ann edited a comment: Hi": func(t *thread.Thread) { t.Comments[0].Body, t.Comments[1].Body = "Hi", "Ho" },
		"ann commented: a b": func(t *thread.Thread) {
			t.Comments = append(t.Comments, thread.Comment{ID: 3, Author: ann, Body: "a\nb"})
		},
		"a comment was deleted": func(t *thread.Thread) { t.Comments = nil },
	} {
		now := base
		now.Comments = slices.Clone(base.Comments)
		change(&now)
		if got := base.Snapshot(matters).Changes(now, matters); strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReferences(t *testing.T) {
	repo := thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}
	for text, want := range map[string]string{
		"Fixes #1, #2. See (#3).":                                                  "[1 2 3] [1]",
		"**Closes:** acme/widget#4 and other/widget#5":                             "[4] [4]",
		"resolves https://github.com/acme/widget/issues/6":                         "[6] [6]",
		"Fix:#7 GH-8 [it](https://github.com/acme/widget/issues/9#issuecomment-1)": "[7 8 9] [7]",
		"<!-- Fixes #1 --> `#2`\n```\n#3 0x0 in main\n```\nit`s #4":                "[4] []",
		`<a href="https://elsewhere.example">#1</a> #fff #1a prefixes #2`:          "[2] []",
	} {
		if got := fmt.Sprint(thread.References(text, repo)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAsOfKnowsNothingLater(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }
	now := thread.Thread{
		Issue: thread.Issue{Title: "New", Labels: []string{"bug", "ui"}, Type: "Bug", Closed: true, CreatedAt: day(1), ClosedAt: day(8)},
		Events: []thread.Event{
			{Kind: thread.Labeled, At: day(2), Name: "ui"}, {Kind: thread.Labeled, At: day(2), Name: "triage"},
			{Kind: thread.Closed, At: day(3)}, {Kind: thread.Reopened, At: day(5)},
			{Kind: thread.Unlabeled, At: day(6), Name: "triage"}, {Kind: thread.Labeled, At: day(6), Name: "bug"},
			{Kind: thread.Renamed, At: day(6), Name: "New", Was: "Old"}, {Kind: thread.Typed, At: day(6), Name: "Bug"},
			{Kind: thread.Closed, At: day(8)},
		},
		Pulls: []thread.Pull{{CreatedAt: day(3), Closed: true, ClosedAt: day(8), MergedAt: day(8)}},
	}
	for n, want := range map[int]string{
		1: "Old [] open 0", 4: "Old [ui triage] closed 3 open", 6: "Old [ui triage] open 4 open", 9: "NewBug [bug ui] closed 9 merged",
	} {
		then := now.AsOf(day(n))
		got := fmt.Sprint(then.Title+then.Type+" ", then.Labels, " "+then.State()+" ", len(then.Events))
		for _, p := range then.Pulls {
			got += " " + p.State()
		}
		if got != want {
			t.Errorf("on day %d: got %q, want %q", n, got, want)
		}
	}
	if title := now.AsOpened().Title; title != "Old" {
		t.Errorf("opened as %q", title)
	}
}
