package sweep_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/sweep"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

const today = 100

func on(day int) time.Time { return time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC) }

func rules(t *testing.T) sweep.Rules {
	pack, err := specpack.Load(specpack.Sources{Labels: []string{"needs-info"}})
	if err != nil {
		t.Fatal(err)
	}
	return sweep.Rules{
		Reader: turn.Reader{Pack: pack}, Now: on(today), Labels: []string{"Duplicate"},
		Release: func(card.Fix, time.Time) string { return "v1.2" },
	}
}

// step is one thing that happens to an issue that ann filed. Kim is a maintainer.
type step func(*thread.Thread)

func issue(number int, title string, steps ...step) thread.Thread {
	t := thread.Thread{Issue: thread.Issue{Number: number, Title: title, Body: "It happens each time.", Author: thread.Author{Login: "ann"}, CreatedAt: on(0)}}
	for _, step := range steps {
		step(&t)
	}
	return t
}

func says(day int, login, body string) step {
	return func(t *thread.Thread) {
		t.Replies++
		author := thread.Author{Login: login, Maintainer: login == "kim"}
		t.Comments = append(t.Comments, thread.Comment{ID: int64(t.Replies), Author: author, Body: body, URL: "https://x.test/c", CreatedAt: on(day)})
	}
}

func event(day int, kind thread.EventKind) step {
	return func(t *thread.Thread) { t.Events = append(t.Events, thread.Event{Kind: kind, At: on(day)}) }
}

func labelled(name string) step { return func(t *thread.Thread) { t.Labels = append(t.Labels, name) } }

// pull is pull request 9, merged on a day or else open.
func pull(day int, body string) step {
	return func(t *thread.Thread) {
		p := thread.Pull{Number: 9, Closed: day > 0}
		p.Names, p.Closes = thread.References(body, thread.Repo{})
		if p.Closed {
			p.MergedAt = on(day)
		}
		t.Pulls = append(t.Pulls, p)
	}
}

func TestACommitCanRevertAPullRequest(t *testing.T) {
	fixed := issue(1, "It crashes", pull(10, "Fixes #1"))
	fixed.Pulls[0].Title = "Hold the lock"
	for _, c := range []struct {
		commit thread.Landed
		want   card.FindingKind
	}{
		{thread.Landed{Title: `Revert "Hold the lock"`, At: on(11)}, ""},
		{thread.Landed{Title: `Revert "Merge pull request #9 from ann/lock"`, Names: []int{9}, At: on(11)}, ""},
		{thread.Landed{Title: `Revert "Hold the lock"`, At: on(5)}, card.FoundFixed},
		{thread.Landed{Title: `Revert "Hold the lock for longer"`, At: on(11)}, card.FoundFixed},
	} {
		r := rules(t)
		r.Reverts = []thread.Landed{c.commit}
		if p, err := r.Of(fixed); err != nil || p.Kind != c.want {
			t.Errorf("%v: got %q (%v), want %q", c.commit, p.Kind, err, c.want)
		}
	}
}

func TestWhatAThreadSupports(t *testing.T) {
	fix, needsInfo := pull(10, "Fixes #1"), labelled("needs-info")
	asked := func(day int) step { return says(day, "kim", "Thanks.\nWhich version is this?") }
	reminded := func(day int) step { return says(day, "kim", "Could you tell us the version?") }
	for name, c := range map[string]struct {
		steps []step
		want  card.FindingKind
	}{
		"merely old": {nil, ""},

		"fixed":                      {[]step{fix}, card.FoundFixed},
		"fixed, and thanks":          {[]step{fix, says(11, "bob", "Thanks!")}, card.FoundFixed},
		"reopened before the fix":    {[]step{event(4, thread.Closed), event(5, thread.Reopened), fix}, card.FoundFixed},
		"reopened after it":          {[]step{fix, event(10, thread.Closed), event(11, thread.Reopened)}, ""},
		"reopened, who knows when":   {[]step{fix, func(t *thread.Thread) { t.Reopened = true }}, ""},
		"renamed after the fix":      {[]step{fix, event(11, thread.Renamed)}, ""},
		"still there":                {[]step{fix, says(11, "bob", "It still crashes on 1.2.")}, ""},
		"fixed, but":                 {[]step{fix, says(11, "ann", "No more crashes, but the cursor is off.")}, ""},
		"asked for news":             {[]step{fix, says(11, "ann", "Is there any news?")}, card.FoundFixed},
		"left open by a maintainer":  {[]step{fix, says(11, "kim", "The docs remain to be written.")}, ""},
		"the reporter went on":       {[]step{fix, says(11, "ann", "I get the identical trace with last night's build.")}, ""},
		"the reporter agrees":        {[]step{fix, says(11, "ann", "That fixed it.")}, card.FoundFixed},
		"the reporter confirms":      {[]step{fix, says(11, "ann", "Confirmed fixed in 1.5. Thank you very much!")}, card.FoundFixed},
		"the reporter sees the same": {[]step{fix, says(11, "ann", "Thanks, same.")}, ""},
		"the reporter will test it":  {[]step{fix, says(11, "ann", "Thanks, I will test it on staging next week")}, ""},
		"the reporter has yet to":    {[]step{fix, says(11, "ann", "Thanks, I will test it next week")}, ""},
		"reverted":                   {[]step{fix, func(t *thread.Thread) { t.Pulls[0].RevertedAt = on(11) }}, ""},
		"only named":                 {[]step{pull(10, "See #1")}, ""},
		"partly fixed":               {[]step{pull(10, "This partially resolves #1")}, ""},
		"perhaps fixed":              {[]step{pull(10, "May also fix #1")}, ""},
		"a hedge about another":      {[]step{pull(10, "It did not work\nFixes #1")}, card.FoundFixed},
		"not merged":                 {[]step{pull(0, "Fixes #1")}, ""},
		"locked":                     {[]step{fix, func(t *thread.Thread) { t.Locked = true }}, ""},

		"solved":                {[]step{says(3, "ann", "Never mind, I figured it out.")}, card.FoundFixed},
		"solved for another":    {[]step{says(3, "bob", "Never mind, I figured it out.")}, ""},
		"solved by a stopgap":   {[]step{says(3, "ann", "A temporary solution. I have resolved the issue with a hook.")}, ""},
		"solved, by the way":    {[]step{says(3, "ann", strings.Repeat("The real cause lies deeper. ", 8)+"My issue is resolved.")}, ""},
		"solved by a patch":     {[]step{says(2, "bob", "Try #9."), says(3, "ann", "That fixed it.")}, ""},
		"solved by a merge":     {[]step{pull(2, "See #1"), says(2, "bob", "Try #9."), says(3, "ann", "That fixed it.")}, card.FoundFixed},
		"solved, but not for b": {[]step{says(3, "ann", "That fixed it."), says(4, "bob", "I get this on Windows too.")}, ""},

		"asked 14 days ago":          {[]step{needsInfo, asked(today - 14)}, card.FoundRemind},
		"asked 13 days ago":          {[]step{needsInfo, asked(today - 13)}, ""},
		"a +1 is no answer":          {[]step{needsInfo, asked(1), says(2, "bob", "+1")}, card.FoundRemind},
		"answered":                   {[]step{needsInfo, asked(1), says(2, "ann", "It is 2.4.")}, ""},
		"promised lately":            {[]step{needsInfo, asked(1), says(today-5, "ann", "I'll get back to you tomorrow.")}, ""},
		"a label asks nothing":       {[]step{needsInfo}, ""},
		"nor does a pointer":         {[]step{needsInfo, says(1, "kim", "Duplicate of #7?")}, ""},
		"asked of somebody else":     {[]step{needsInfo, says(1, "kim", "@lee, is this yours?")}, ""},
		"reminded 14 days ago":       {[]step{needsInfo, asked(1), reminded(today - 14)}, card.FoundUnanswered},
		"reminded 13 days ago":       {[]step{needsInfo, asked(1), reminded(today - 13)}, ""},
		"pinged 14 days ago":         {[]step{needsInfo, asked(1), says(today-14, "kim", "Friendly ping, @Ann.")}, card.FoundUnanswered},
		"asked for the above":        {[]step{needsInfo, asked(1), says(20, "kim", "Could you answer the question above?")}, card.FoundUnanswered},
		"still waiting":              {[]step{needsInfo, asked(1), says(20, "kim", "Still waiting on the version here.")}, card.FoundUnanswered},
		"warned":                     {[]step{needsInfo, asked(1), says(20, "kim", "Without the version we will have to close this soon.")}, card.FoundUnanswered},
		"checked in":                 {[]step{needsInfo, asked(1), says(20, "kim", "Just checking in, are you still there?")}, card.FoundUnanswered},
		"nudged about another thing": {[]step{needsInfo, asked(1), says(20, "kim", "Any luck with the workaround in the FAQ?")}, ""},
		"nudged about a release":     {[]step{needsInfo, asked(1), says(20, "kim", "Have you had a chance to try 2.0?")}, ""},
		"asked something else":       {[]step{needsInfo, asked(1), says(20, "kim", "Also, which OS?")}, ""},
		"asked for a patch":          {[]step{needsInfo, asked(1), says(20, "kim", "Confirmed on this version. PRs welcome, please add a test.")}, ""},
		"accepted by label":          {[]step{needsInfo, asked(1), reminded(20), labelled("confirmed-bug")}, ""},
		"a colleague was asked":      {[]step{needsInfo, asked(1), says(20, "kim", "@lee, can you look at this?")}, ""},
		"confirmed in the end":       {[]step{needsInfo, asked(1), reminded(20), says(30, "kim", "I can reproduce it now.")}, ""},
		"others gave the details":    {[]step{needsInfo, asked(1), says(2, "bob", strings.Repeat("On 2.4 it fails like this. ", 10))}, ""},
	} {
		p, err := rules(t).Of(issue(1, "It crashes", c.steps...))
		if err != nil || p.Kind != c.want {
			t.Errorf("%s: got %q (%s, %v), want %q", name, p.Kind, p.Why, err, c.want)
		}
	}
}

func TestTheCommentsNameTheirEvidence(t *testing.T) {
	r := rules(t)
	r.Commits = map[int]card.Commit{2: {SHA: strings.Repeat("ab", 20), Date: on(10)}}
	for want, th := range map[string]thread.Thread{
		"fixed by #9 in v1.2": issue(1, "", pull(10, "Fixes #1")),
		"ababab":              issue(2, ""),
		"[this](https://x.test/c) was missed:\n\n> Can you send `@ann` these:\n> - the log\n\n": issue(1, "", labelled("needs-info"), says(1, "kim", "Odd.\n\nCan you send @ann these:\n- the log")),
		"[REDACTED": issue(1, "", labelled("needs-info"), says(1, "kim", "Is it `DB_PASSWORD=hunter2x` that you set?")),
	} {
		p, err := r.Of(th)
		if err != nil || !strings.Contains(p.Draft.Body, want) || strings.Contains(p.Draft.Body+p.Why, "hunter2x") {
			t.Errorf("want %q in %q (%v)", want, p.Draft.Body, err)
		}
	}
}

func pair(issue, other thread.Thread, why string) sweep.Pair {
	return sweep.Pair{Issue: issue, Other: other, Card: card.Card{Similar: []card.SimilarIssue{{Number: other.Number, Relevance: card.Duplicate, Why: why}}}}
}

func TestWhichDuplicateCloses(t *testing.T) {
	const title, words, sameError = "Export drops the last row", `shares "export"`, "same error message"
	first, handled := issue(1, title), labelled("area/export")
	assigned := func(t *thread.Thread) { t.Assignees = []string{"kim"} }
	for name, c := range map[string]struct {
		later     thread.Thread
		why, want string
	}{
		"the newer":               {issue(2, "Rows go missing"), words, "2 of 1"},
		"not one in hand":         {issue(2, title, assigned), words, "1 of 2"},
		"nor a much wanted one":   {issue(2, title, func(t *thread.Thread) { t.Reactions = 40 }), words, "1 of 2"},
		"only a title":            {issue(2, title, func(t *thread.Thread) { t.Body = "<!-- Describe it -->" }), words, ""},
		"known to differ":         {issue(2, title, says(1, "kim", "Like #1, but for CSV.")), words, ""},
		"handled, the same title": {issue(2, "Last row is dropped on export", handled), words, "2 of 1"},
		"handled, another title":  {issue(2, "Export is slow", handled), words, ""},
		"handled, the same error": {issue(2, "Export panics", handled), sameError, "2 of 1"},
		"handled, a stray error":  {issue(2, "Login hangs", handled), sameError, ""},
	} {
		proposals, err := rules(t).Duplicates([]sweep.Pair{pair(c.later, first, c.why)})
		got := ""
		for _, p := range proposals {
			got += fmt.Sprintf("%d of %d", p.Thread.Number, p.Draft.Close.DuplicateOf)
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestNoOriginalIsItselfClosed(t *testing.T) {
	r, random := rules(t), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		threads := make([]thread.Thread, 8)
		for i := range threads {
			threads[i] = issue(i+1, "Same")
			threads[i].Reactions, threads[i].Reopened = random.IntN(20), random.IntN(6) == 0
		}
		var pairs []sweep.Pair
		for i, th := range threads {
			pairs = append(pairs, pair(th, threads[(i+1+random.IntN(7))%8], "same"))
		}
		proposals, err := r.Duplicates(pairs)
		closes := map[int]int{}
		for _, p := range proposals {
			closes[p.Thread.Number] = p.Original
		}
		if err != nil || len(closes) != len(proposals) || len(closes) == 0 {
			t.Fatalf("%d proposals for %v (%v)", len(proposals), closes, err)
		}
		for number, original := range closes {
			if closes[original] != 0 || threads[number-1].Reopened {
				t.Fatalf("#%d must not close in %v", number, closes)
			}
		}
	}
}
