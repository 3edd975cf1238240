package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

var (
	first = filed(100, "Exporting an empty playlist crashes", "Exporting a playlist with no tracks crashes the player.\n```\n"+
		"panic: cannot encode playlist header at 0xc000123 in /home/a/tune/export.go:41\n```")
	again = filed(200, "Crash when exporting an empty playlist", "The player crashes on exporting a playlist that has no tracks:\n```\n"+
		"panic: cannot encode playlist header at 0xc000999 in C:\\src\\export.go:57\n```")
)

func TestCalls(t *testing.T) {
	other := filed(50, "Rework the encoder", "It should stream.")
	labelled := func(t thread.Thread, label string) thread.Thread {
		t.Labels = []string{label}
		return t
	}
	undated := first
	undated.CreatedAt = time.Time{}
	later := filed(300, first.Title, first.Body)
	for name, tc := range map[string]struct {
		threads []thread.Thread
		want    string
	}{
		"an open original":  {[]thread.Thread{first}, "duplicate #100 open"},
		"without a date":    {[]thread.Thread{undated}, "duplicate #100 open"},
		"not itself":        {[]thread.Thread{again}, ""},
		"a newer one":       {[]thread.Thread{later}, "related #300 open"},
		"older and newer":   {[]thread.Thread{first, later}, "duplicate #100 open; related #300 open"},
		"already fixed":     {[]thread.Thread{closed(first, 150, thread.Completed)}, "duplicate #100 closed completed"},
		"labelled as stale": {[]thread.Thread{labelled(closed(first, 150, thread.Completed), "lifecycle/stale")}, "related #100 closed not_planned"},
		"closed by a stale bot": {
			[]thread.Thread{closed(first, 150, thread.Completed, comment(bot, 143, "This has been marked as stale."))},
			"related #100 closed not_planned",
		},
		"fixed after the bot's warning": {
			[]thread.Thread{closed(first, 150, thread.Completed, comment(bot, 120, "This has been marked as stale."), comment(maintainer, 150, "Fixed."))},
			"duplicate #100 closed completed",
		},
		"a chain": {
			[]thread.Thread{
				other, closed(filed(60, "Encoder", ""), 70, thread.Duplicate, comment(maintainer, 70, "Closing as a duplicate of #50.")),
				closed(first, 110, thread.Completed, comment(maintainer, 110, "Duplicate of #60")),
			},
			"duplicate #50 open",
		},
		"a loop": {
			[]thread.Thread{
				closed(other, 110, thread.Duplicate, comment(maintainer, 110, "Duplicate of #100")),
				closed(first, 110, thread.Duplicate, comment(maintainer, 110, "Duplicate of #50")),
			},
			"related #100 closed duplicate",
		},
		"closed in favour of this one": {
			[]thread.Thread{closed(first, 210, thread.Completed, comment(maintainer, 210, "Duplicate of #200")), again},
			"related #100 closed duplicate",
		},
		"doubts and denials make no chain": {
			[]thread.Thread{other, closed(first, 150, thread.Completed,
				comment(passerBy, 101, "Duplicate of #50"), comment(maintainer, 102, "Duplicate of #50?"),
				comment(maintainer, 150, "> Duplicate of #50\n\nThis is not a duplicate of #50."))},
			"duplicate #100 closed completed",
		},
	} {
		for _, background := range [][]thread.Thread{nil, invent(40)} {
			ix := update(t, history.New(), slices.Concat(background, tc.threads))
			if got := strong(ix.Similar(again.Issue, false)); got != tc.want {
				t.Errorf("%s, among %d others: got %q, want %q", name, len(background), got, tc.want)
			}
		}
	}
}

func TestTemplateMakesNothingAlike(t *testing.T) {
	form := func(number int, title, said string) thread.Thread {
		return filed(number, title, "### What happened?\nThank you for taking the time to fill out this report carefully and completely.\n"+
			"Describe the observed behaviour below, attaching screenshots wherever possible.\n"+said+
			"\n### Checks\n- [x] I searched the tracker for existing reports\n<!-- Remove any private tokens -->")
	}
	threads := []thread.Thread{
		form(1, "Volume resets", "Loudness jumps."), form(2, "Lyrics lag", "Subtitles drift."),
		form(3, "Tray icon", "Pixels blur."), form(4, "Shuffle repeats", "Songs recur."),
	}
	ix := update(t, history.New(), threads)
	if got := ix.Similar(form(5, "Podcast artwork", "Covers vanish.").Issue, false); len(got) > 0 {
		t.Errorf("only the template is shared, yet found %v", got)
	}
}

func TestManyCopiesAreNoTemplate(t *testing.T) {
	threads := invent(40)
	for number := 100; number < 106; number++ {
		threads = append(threads, filed(number, "Shuffle repeats songs", "The same three tracks come round again and again."))
	}
	copied := filed(200, threads[40].Title, threads[40].Body)
	if got := strong(update(t, history.New(), threads).Similar(copied.Issue, false)); !strings.HasPrefix(got, "duplicate #100 ") {
		t.Errorf("got %q", got)
	}
}

func TestSeriesIsNoDuplicate(t *testing.T) {
	task := func(number int, module string) thread.Thread {
		return filed(number, "Port the "+module+" decoder to the streaming interface", "The decoder still buffers whole tracks: "+module)
	}
	one, two := task(100, "vorbis"), task(101, "flac")
	two.Author, two.CreatedAt = one.Author, one.CreatedAt.Add(time.Minute)
	ix := update(t, history.New(), append(invent(40), one))
	if got := strong(ix.Similar(two.Issue, false)); got != "related #100 open" {
		t.Errorf("the next of a series: %q", got)
	}
	two.Title, two.Body = one.Title, one.Body
	if got := strong(ix.Similar(two.Issue, false)); got != "duplicate #100 open" {
		t.Errorf("sent twice: %q", got)
	}
}

func TestSharedSubjectOrLogLineIsNoDuplicate(t *testing.T) {
	const noise = "\nerror: harness cannot remove scratch folder\n```"
	for name, pair := range map[string][2]thread.Thread{
		"one name": {
			filed(100, "Gapless crossfade drains the battery", "My laptop dies within an hour."),
			filed(200, "Gapless crossfade shortcut", "I would like one key that turns it off."),
		},
		"one line of a log": {
			filed(100, "Nightly suite: shuffle is red", "```\nerror: seed gives unequal orders\nerror: queue lost its cursor"+noise),
			filed(200, "Nightly suite: lyrics are flaky", "```\nerror: caption ends before starting\nerror: font lacks glyph table"+noise),
		},
	} {
		got := strong(update(t, history.New(), append(invent(40), pair[0])).Similar(pair[1].Issue, false))
		if strings.HasPrefix(got, "duplicate") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWhoseCommentsCount(t *testing.T) {
	for name, tc := range map[string]struct {
		comment thread.Comment
		want    bool
	}{
		"a person's": {comment(passerBy, 60, first.Body), true},
		"a bot's":    {comment(bot, 60, first.Body), false},
		"docket's":   {comment(maintainer, 60, first.Body+"\n<!-- SUPPORT_BOT_STATE: {} -->"), false},
	} {
		vague := filed(50, "It stops", "Sometimes.")
		vague.Comments = []thread.Comment{tc.comment}
		got := update(t, history.New(), append(invent(40), vague)).Similar(again.Issue, false)
		if found := len(got) > 0; found != tc.want || found && got[0].Why != "same panic line in its comments" {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestWhy(t *testing.T) {
	key := "sk" + "_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
	for _, tc := range []struct {
		old, new thread.Thread
		want     string
	}{
		{first, again, "same panic line"},
		{filed(100, "parse_config drops a section", ""), filed(200, "Empty section confuses parse_config", ""), `shares "section", "parse_config"`},
		{filed(100, "Login "+key, "password hunter"), filed(200, "Token "+key+" stops login on the tray", "password hunter"), `shares "login"`},
		{filed(100, "Gapless playback", ""), filed(200, "A pause", "Is it not gapless?"), `shares "gapless"`},
		{filed(100, "Lyrics drift on long podcasts", ""), filed(200, "Lyrics drift on a long podcast", ""), "nearly the same title"},
		{filed(100, "Lyrics wrong after waking", ""), filed(200, "Wrong icon after docking", ""), "only general wording in common"},
		{filed(100, "One", "password hunter"), filed(200, "Two", "password hunter"), "similar wording"},
	} {
		got := update(t, history.New(), append(invent(40), tc.old)).Similar(tc.new.Issue, false)
		if len(got) == 0 || got[0].Why != tc.want {
			t.Errorf("%q: got %v, want %q", tc.new.Title, got, tc.want)
		}
	}
}

func TestSearch(t *testing.T) {
	ix := update(t, history.New(), append(invent(40), first, again))
	numbers := func(found []card.SimilarIssue) (list []int) {
		for _, s := range found {
			list = append(list, s.Number)
		}
		slices.Sort(list)
		return list
	}
	if got := numbers(ix.Search(`"export" AND playlists*`, 5, nil)); !slices.Equal(got, []int{100, 200}) {
		t.Errorf("got %v", got)
	}
	if got := numbers(ix.Search("playlist", 5, &again.Issue)); !slices.Equal(got, []int{100}) {
		t.Errorf("as of #200: got %v", got)
	}
	if one, none := ix.Search("playlist", 1, nil), ix.Search("playlist", -1, nil); len(one) != 1 || len(none) != 0 {
		t.Errorf("limits of 1 and -1 gave %v and %v", one, none)
	}
}

func FuzzSimilar(f *testing.F) {
	f.Add(first.Title, first.Body, "Duplicate of #1")
	f.Add("", strings.Repeat("x", 70000), "- [")
	f.Add("\xff 崩溃", "Error: `\n\tat a.b(C.java:1)\n\tat d.e(F.java:2)", "dup of #999999999")
	f.Fuzz(func(t *testing.T, title, body, reply string) {
		old := closed(filed(2, title, body), 3, thread.Completed, comment(maintainer, 3, reply))
		old.Labels = []string{reply}
		ix := update(t, history.New(), []thread.Thread{filed(1, reply, reply), old})
		for _, s := range ix.Similar(filed(9, title, body).Issue, true) {
			if len(s.Why) > 150 || strings.ContainsAny(s.Why, "@`<[\n") {
				t.Errorf("why is %q", s.Why)
			}
		}
	})
}

func TestDifferences(t *testing.T) {
	const (
		nilMap  = "\n```\npanic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nruntime.gopanic(0x1)\n\t/go/src/runtime/panic.go:9\n"
		inQueue = nilMap + "tune/queue.(*List).Push(...)\n\t/src/queue/list.go:14\n```"
		inLyric = nilMap + "tune/lyric.Parse(...)\n\t/src/lyric/parse.go:70\n```"
		reset   = "\n```\nError: connection reset by peer\n```"
	)
	for _, tc := range []struct{ oldTitle, oldBody, title, body, want string }{
		{"Queueing a podcast panics", inQueue, "Panic on adding a podcast to the queue", inQueue, ""},
		{"Queueing a podcast panics", inQueue, "Queueing a podcast panics", inLyric, "another function"},
		{"Scrobbling stops", reset, "Artwork never loads", reset, "no subject"},
		{"Sync to the phone fails", "```\nError: no space left on device\n```", "Sync to the phone fails", reset, "error is another"},
		{"Support Android 14", "Please.", "Support Android 15", "Please.", "different things"},
		{"Bump vorbis from 1.2.0 to 1.3.0", "Routine update.", "Bump flac from 4.1.0 to 4.1.1", "Routine update.", "different things"},
		{"Lyrics vanish before a pause", "Each time.", "Lyrics vanish after a pause", "Each time.", "different things"},
		{"Port the vorbis decoder", "It buffers.", "Port the apple lossless decoder", "It buffers.", "different things"},
		{"read_cue_sheet is slow", "It takes 3 s.", "read_cue_sheet skips remarks", "See above.", "one subject"},
		{"read_cue_sheet crashes", "Each time.", "Segfault in read_cue_sheet", "See above.", ""},
		{"Player hangs on gapless albums", "At the second track.", "Player freezes on gapless albums", "At the second track.", ""},
		{"Player hangs on gapless albums", "", "Player hangs on gapless albums", "At the second track.", "only a title"},
		{first.Title, first.Body, again.Title, "Unlike #100, this is on the phone.\n\n" + again.Body, "has seen it"},
		{first.Title, first.Body, again.Title, "I read issue 100.\n\n" + again.Body, "has seen it"},
		{first.Title, first.Body, again.Title, "This is not a duplicate of #100.\n\n" + again.Body, "has seen it"},
		{first.Title, first.Body, again.Title, "Probably the same problem as #100.\n\n" + again.Body, ""},
	} {
		ix := history.New(append(invent(40), filed(100, tc.oldTitle, tc.oldBody))...)
		got := ix.Similar(filed(110, tc.title, tc.body).Issue, false)[0]
		if !strings.Contains(got.Differs, tc.want) || (got.Relevance == card.Duplicate) != (tc.want == "") {
			t.Errorf("%q, %q: got %+v, want %q", tc.title, tc.body, got, tc.want)
		}
	}
}

func TestRecurringErrorIsOneProblem(t *testing.T) {
	threads := invent(40)
	report := func(number int) thread.Thread {
		message := fmt.Sprintf(`Cannot queue track "%d" because a track with that id is already in the playlist`, number*7)
		return filed(number, message, threads[number%40].Body+"\n"+message)
	}
	for number := 100; number < 126; number++ {
		threads = append(threads, report(number))
	}
	if got := strong(history.New(threads...).Similar(report(130).Issue, false)); !strings.HasPrefix(got, "duplicate #100 ") {
		t.Errorf("got %q", got)
	}
}

func TestSecondTryIsNoDuplicate(t *testing.T) {
	retry := filed(101, first.Title, first.Body)
	retry.Author = first.Author
	got := history.New(closed(first, 100, thread.NotPlanned)).Similar(retry.Issue, false)
	if strong(got) != "related #100 closed not_planned" || got[0].Chance != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestMatchSaysHowItEnded(t *testing.T) {
	ended := func(comments ...thread.Comment) thread.Thread {
		return closed(first, 150, thread.Completed, comments...)
	}
	merged := ended(comment(maintainer, 120, "I will look at this next week."))
	merged.Pulls = []thread.Pull{{Number: 140, CreatedAt: onDay(140), MergedAt: onDay(150), Closes: []int{100}}}
	committed := ended()
	committed.Events = []thread.Event{{Kind: thread.Closed, At: onDay(150), Commit: "abc1234"}}
	for name, tc := range map[string]struct {
		thread thread.Thread
		words  string
		fix    card.Fix
	}{
		"an answer": {ended(
			comment(maintainer, 101, "Thanks for the report! Add a track first: an empty list has no header."),
			comment(passerBy, 102, "That did it for me as well."), comment(maintainer, 150, "Closing this for now."),
		), "Add a track first: an empty list has no header.", card.Fix{}},
		"a question":      {ended(comment(maintainer, 101, "Which version is this? I cannot see it.")), "", card.Fix{}},
		"a fix, in words": {ended(comment(maintainer, 150, "Fixed by #141.")), "Fixed by #141.", card.Fix{FixedBy: 141}},
		"no fix":          {ended(comment(maintainer, 150, "This is not fixed by #141.")), "This is not fixed by #141.", card.Fix{}},
		"a pull request":  {merged, "", card.Fix{FixedBy: 140}},
		"a commit":        {committed, "", card.Fix{FixCommit: "abc1234"}},
	} {
		ix := history.New(tc.thread)
		got := ix.Similar(again.Issue, true)[0]
		if got.Ending != tc.words || got.Fix != tc.fix || !got.ClosedAt.Equal(onDay(150)) {
			t.Errorf("%s: got %+v", name, got)
		}
		early := ix.Similar(filed(130, again.Title, again.Body).Issue, true)[0]
		if early.Ending != "" || early.Fixed() || !early.ClosedAt.IsZero() {
			t.Errorf("%s: a replay from before the closing got %+v", name, early)
		}
	}
}

func TestAnsweredMatchComesFirst(t *testing.T) {
	answered := closed(first, 101, thread.Completed, comment(maintainer, 101, "Add a track first, and then export."))
	silent := closed(filed(190, first.Title, first.Body), 195, thread.Completed)
	if got := history.New(append(invent(40), answered, silent)...).Similar(again.Issue, false); got[0].Number != 100 {
		t.Errorf("got %+v", got)
	}
}

func TestLinksAndLabelsBreakATie(t *testing.T) {
	plain, other := filed(100, "Volume drops", "It fades."), filed(100, "Volume drops", "It fades.")
	other.Number = 101
	near := filed(102, "Volume of podcasts", "")
	near.Comments = []thread.Comment{comment(maintainer, 103, "See #100")}
	labelled := plain
	labelled.Labels = []string{"area: podcasts"}
	for name, threads := range map[string][]thread.Thread{"a link": {plain, other, near}, "a label": {labelled, other}} {
		found := history.New(threads...).Search("volume drops in podcasts", 3, nil)
		found = slices.DeleteFunc(found, func(s card.SimilarIssue) bool { return s.Number == 102 })
		if found[0].Number != 100 {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func TestATitleMayBeSpelledAnotherWay(t *testing.T) {
	const body = "Long lines in the playlist pane run off the edge."
	ix := history.New(filed(1, "Softwrap the playlist", body), filed(2, "Truncate the playlist", body))
	spelled := func(title string) (shares [3]float64) {
		s := slices.IndexFunc(history.Weights[:], func(w history.Weight) bool { return w.Signal == "titleSpelled" })
		for _, c := range ix.Candidates(filed(9, title, body).Issue) {
			shares[c.Number] = c.Signals[s]
		}
		return shares
	}
	apart, unnamed := spelled("Soft-wrapping of lines"), spelled("Hyphenation of lines")
	if apart[1] <= unnamed[1] || apart[2] != unnamed[2] {
		t.Errorf("got %v, and %v without the word", apart, unnamed)
	}
}
