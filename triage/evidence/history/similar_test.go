package history_test

import (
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
