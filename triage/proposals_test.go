package triage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/thread"
)

// All reports here are invented.
const (
	recipe = "### Steps to reproduce\n\n1. Add a row\n2. Run `widget save`"
	trace  = "```\npanic: ledger is sealed for writing\n\ngoroutine 1 [running]:\nacme/widget/ledger.(*Book).append(...)\n\t/src/ledger/book.go:88\nacme/widget/cli.save(...)\n\t/src/cli/save.go:12\n```"
)

var maintainer = thread.Author{Login: "max", Maintainer: true}

func quietPipeline(t *testing.T) *triage.Pipeline {
	t.Helper()
	p := newPipeline(t)
	pack, err := specpack.Load(specpack.Sources{Labels: []string{"bug", "enhancement", "question", "needs-info", "confirmed", "wontfix"}})
	if err != nil {
		t.Fatal(err)
	}
	pack.Support = "https://forum.example"
	p.Pack = pack
	return p
}

func report(title, body string) thread.Thread {
	return thread.Thread{Issue: thread.Issue{Number: 50, Title: title, Body: body, Author: ann, CreatedAt: time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)}}
}

func say(th *thread.Thread, who thread.Author, body string) {
	th.Comments = append(th.Comments, thread.Comment{ID: int64(len(th.Comments) + 1), Author: who, Body: body})
}

// gist is a card's decision, the purpose of its comment, and its labels.
func gist(c card.Card) string {
	if c.Draft == nil {
		return string(c.Decision)
	}
	return fmt.Sprintf("%s/%s +%s -%s", c.Decision, c.Draft.Purpose, c.Draft.AddLabels, c.Draft.RemoveLabels)
}

func TestAQuietPackAsksOnlyWhenWorkIsBlocked(t *testing.T) {
	const asks, labels = "ask/ask +[bug needs-info] -[]", "brief/ +[bug] -[]"
	for name, tt := range map[string]struct {
		body, want string
	}{
		"nothing to go on":     {"It crashes.", asks},
		"steps and no version": {recipe, labels},
		"a stack trace":        {trace, labels},
		"a commit to look at":  {"It crashes since " + strings.Repeat("3f9a1c0d", 5) + ".", labels},
		"a long description":   {strings.Repeat("The rows that we keep in the second sheet are gone afterwards. ", 6), labels},
		"a long quotation":     {strings.Repeat("> The rows that we keep in the second sheet are gone afterwards.\n", 6), asks},
	} {
		c := run(t, quietPipeline(t), report("Saving crashes", tt.body), triage.Options{})
		if gist(c) != tt.want || len(c.Turn.Asked) > 2 || c.Brief == "" {
			t.Errorf("%s: %s, asking %q, with the brief %q; want %s", name, gist(c), c.Turn.Asked, c.Brief, tt.want)
		}
	}
	for _, title := range []string{"Broken link on the download page", "Link is 404", "Crash reporter should be opt-in", "Error message should be clearer"} {
		if c := run(t, quietPipeline(t), report(title, "It is not good."), triage.Options{}); c.Decision == card.Ask {
			t.Errorf("%q was questioned: %s", title, c.Draft.Body)
		}
	}
}

func TestTheBotDoesNotRepeatAQuestionThatWasTakenBack(t *testing.T) {
	bot := thread.Author{Login: "triager[bot]", Bot: true}
	for name, tt := range map[string]struct {
		labeller         thread.Author
		unattended, asks bool
	}{
		"the bot's":                   {bot, false, false},
		"a person's, for the bot":     {maintainer, true, false},
		"a person's, for that person": {maintainer, false, true},
	} {
		th := report("Saving crashes", "It crashes.")
		th.Events = []thread.Event{{Kind: thread.Labeled, Name: "needs-info", Actor: tt.labeller}, {Kind: thread.Unlabeled, Name: "needs-info", Actor: maintainer}}
		if c := run(t, quietPipeline(t), th, triage.Options{Unattended: tt.unattended}); (c.Draft.Body != "") != tt.asks {
			t.Errorf("%s: %s", name, gist(c))
		}
	}
}

func TestAFixIsOnlyAMoveOnceTheReporterHasMoreToSay(t *testing.T) {
	p, th := quietPipeline(t), report("Saving crashes", recipe)
	merged := th.CreatedAt.AddDate(0, 0, 1)
	th.Pulls = []thread.Pull{{Number: 9, Closed: true, MergedAt: merged, Closes: []int{th.Number}}}
	if c := run(t, p, th, triage.Options{}); c.Draft.Purpose != card.ToFixed {
		t.Errorf("after the merge: %s", gist(c))
	}
	th.Comments = []thread.Comment{{ID: 1, Author: ann, Body: "Last night's build does it too.", CreatedAt: merged.AddDate(0, 0, 1)}}
	if c := run(t, p, th, triage.Options{}); c.Draft.Body != "" || c.Moves[0].Draft.Purpose != card.ToFixed {
		t.Errorf("after the reply: %s, with the moves %+v", gist(c), c.Moves)
	}
}

func TestTheReportersOwnLabelIsNoVerdict(t *testing.T) {
	for labeller, want := range map[thread.Author]card.Decision{ann: card.Ask, maintainer: card.Brief} {
		th := report("Saving crashes", "It crashes.")
		th.Labels, th.Events = []string{"help wanted"}, []thread.Event{{Kind: thread.Labeled, Name: "help wanted", Actor: labeller}}
		if c := run(t, quietPipeline(t), th, triage.Options{}); c.Decision != want {
			t.Errorf("labelled by %s: %s", labeller.Login, gist(c))
		}
	}
}

func TestAnOpenIssueIsNotLabelledAsClosed(t *testing.T) {
	for label, want := range map[string]int{"question": 1, "closed:question": 0} {
		p := quietPipeline(t)
		p.Pack, _ = specpack.Load(specpack.Sources{Labels: []string{label}})
		if c := run(t, p, report("How do I export a sheet?", "Is there a way to do that?"), triage.Options{}); len(c.Draft.AddLabels) != want {
			t.Errorf("with %s: %s", label, gist(c))
		}
	}
}

func TestAStrictPackAsksByItsScore(t *testing.T) {
	for body, want := range map[string]string{
		trace: "ask/ask +[bug needs-info] -[]",
		recipe + "\n\n### Error\n\n" + trace + "\n\n### Version\n\n2.4.1": "brief/brief +[bug] -[]",
	} {
		if got := gist(run(t, strict(quietPipeline(t)), report("Saving crashes", body), triage.Options{})); got != want {
			t.Errorf("got %s, want %s for\n%s", got, want, body)
		}
	}
}

func TestAMaintainerCanAlwaysAsk(t *testing.T) {
	for title, body := range map[string]string{
		"Saving crashes":               recipe + "\n\n### Error\n\n" + trace + "\n\n### Version\n\n2.4.1\n\n### OS\n\nDebian 12",
		"Feature request: a dark mode": "Please add one.",
	} {
		c := run(t, quietPipeline(t), report(title, body), triage.Options{Choice: card.Choice{Form: card.Ask}})
		if c.Decision != card.Ask || !strings.Contains(c.Draft.Body, "?") {
			t.Errorf("%s: %s: %+v", title, c.Decision, c.Draft)
		}
	}
}

func TestABriefIsPostedOnlyToGatherAnswers(t *testing.T) {
	p, th := quietPipeline(t), report("Saving crashes", "It crashes.")
	answer(&th, run(t, p, th, triage.Options{}), recipe)
	if got := gist(run(t, p, th, triage.Options{})); got != "brief/ +[] -[needs-info]" {
		t.Errorf("after one reply: %s", got)
	}
	say(&th, ann, "Version: 2.4.1")
	c := run(t, p, th, triage.Options{})
	if gist(c) != "brief/brief +[] -[needs-info]" || c.Draft.Body != c.Brief || !strings.Contains(c.Brief, "“2.4.1”") {
		t.Errorf("after two replies: %s\n%s", gist(c), c.Draft.Body)
	}
	p.Pack.Brief = specpack.BriefNever
	if c := run(t, p, th, triage.Options{}); c.Draft.Body != "" || c.Brief == "" {
		t.Errorf("with brief: never, the draft is %q and the brief %q", c.Draft.Body, c.Brief)
	}
}

func TestTheOtherThingsThatMaintainersSay(t *testing.T) {
	p := quietPipeline(t)
	c := run(t, p, report("How do I save to another folder?", "How can I change where it saves? Is there a way to do that?"), triage.Options{})
	if gist(c) != "route/redirect +[question] -[]" || !strings.Contains(c.Draft.Body, p.Pack.Support) {
		t.Errorf("a usage question: %s: %s", gist(c), c.Draft.Body)
	}

	fixed := report("Saving crashes", "It crashes.")
	fixed.Pulls = []thread.Pull{{Number: 51, Closes: []int{50}}}
	if c := run(t, p, fixed, triage.Options{}); gist(c) != "brief/ +[bug] -[]" || !c.PullRequests[0].Closes {
		t.Errorf("a fix under review: %s, %+v", gist(c), c.PullRequests)
	}
	fixed.Pulls[0].MergedAt = time.Now()
	if c := run(t, p, fixed, triage.Options{}); c.Draft.Purpose != card.ToFixed || !strings.Contains(c.Draft.Body, "#51") {
		t.Errorf("a merged fix: %+v", c.Draft)
	}

	earlier := []thread.Thread{{Issue: thread.Issue{Number: 40, Title: "Saving a sealed ledger panics", Body: trace, Author: thread.Author{Login: "bob"}}}}
	for i, title := range []string{"Dark theme", "Typo in the guide", "Blurry icons", "Search ignores accents", "Margins are cut off"} {
		earlier = append(earlier, thread.Thread{Issue: thread.Issue{Number: i + 1, Title: title}})
	}
	p.History = history.New(earlier...)
	c = run(t, p, report("Saving a sealed ledger panics", trace), triage.Options{})
	if c.Draft.Purpose != card.ToDuplicate || !strings.Contains(c.Draft.Body, "#40") || strings.Contains(c.Draft.Body, "\n") {
		t.Errorf("a duplicate: %+v", c.Draft)
	}
	if len(c.Moves) < 2 || c.Moves[0].Draft.Purpose != card.ToAsk {
		t.Errorf("its moves: %+v", c.Moves)
	}
}

func TestPeopleOutrankDocket(t *testing.T) {
	removed := func(label string, by thread.Author) []thread.Event {
		return []thread.Event{{Kind: thread.Unlabeled, Name: label, Actor: by}}
	}
	for name, tt := range map[string]struct {
		labels []string
		events []thread.Event
		want   string
	}{
		"nobody stepped in":        {[]string{"bug", "needs-info"}, nil, "ask/ask +[] -[]"},
		"relabelled":               {[]string{"enhancement"}, nil, "route/ +[] -[]"},
		"labels gone, no timeline": {nil, nil, "ask/ask +[] -[]"},
		"a person removed bug":     {[]string{"needs-info"}, removed("bug", maintainer), "ask/ask +[] -[]"},
		"a person ended the wait":  {[]string{"bug"}, removed("needs-info", maintainer), "brief/ +[] -[]"},
		"a bot ended the wait":     {[]string{"bug"}, removed("needs-info", bot), "ask/ask +[needs-info] -[]"},
		"confirmed":                {[]string{"bug", "confirmed"}, nil, "brief/ +[] -[]"},
		"declined":                 {[]string{"bug", "wontfix"}, nil, "none"},
	} {
		for _, p := range []*triage.Pipeline{quietPipeline(t), strict(quietPipeline(t))} {
			th := report("Saving crashes", "It crashes.")
			answer(&th, run(t, p, th, triage.Options{}), "Thanks!")
			th.Labels, th.Events = tt.labels, tt.events
			if got := gist(run(t, p, th, triage.Options{})); got != tt.want {
				t.Errorf("%s (%s): got %s, want %s", name, p.Pack.Ask, got, tt.want)
			}
		}
	}
}

func TestALabelThatAPersonRemovedStaysOffWithNoComment(t *testing.T) {
	th := report("Saving crashes", recipe)
	th.Events = []thread.Event{{Kind: thread.Labeled, Name: "bug", Actor: bot}, {Kind: thread.Unlabeled, Name: "Bug", Actor: maintainer}}
	c := run(t, quietPipeline(t), th, triage.Options{})
	for _, move := range append(c.Moves, card.Move{Draft: *c.Draft}) {
		if thread.Has(move.Draft.AddLabels, "bug") {
			t.Errorf("%q puts it back", move.Name)
		}
	}
}

func TestNeedsInfoStaysUntilAMaintainersQuestionIsAnswered(t *testing.T) {
	p, th := quietPipeline(t), report("Saving crashes", recipe)
	th.Labels = []string{"bug", "needs-info"}
	say(&th, maintainer, "Could you attach the file?")
	if got := gist(run(t, p, th, triage.Options{})); got != "wait" {
		t.Errorf("while it is open: %s", got)
	}
	if got := gist(run(t, p, th, triage.Options{Choice: card.Choice{Form: card.Brief}})); got != "brief/brief +[] -[]" {
		t.Errorf("a brief while it is open: %s", got)
	}
	say(&th, ann, "Here it is: https://files.example/a.zip")
	if got := gist(run(t, p, th, triage.Options{})); got != "brief/ +[] -[needs-info]" {
		t.Errorf("once it is answered: %s", got)
	}
}

func TestABlankIssueGetsNoLabelAndCanBeClosedWithoutAWord(t *testing.T) {
	const form = "### Steps to reproduce\n\n_No response_\n\n### Version\n\n_No response_"
	c := run(t, quietPipeline(t), report("Bug", form), triage.Options{})
	if gist(c) != "ask/ask +[needs-info] -[]" || !strings.Contains(c.Draft.Body, "empty") {
		t.Errorf("%s: %s", gist(c), c.Draft.Body)
	}
	if closing := c.Moves[0].Draft; closing.Close == nil || closing.Body != "" {
		t.Errorf("the first move is %+v", c.Moves[0])
	}
	for _, title := range []string{"Saving crashes on the last row", "保存すると最後の行が消える"} {
		if c := run(t, quietPipeline(t), report(title, form), triage.Options{}); strings.Contains(c.Draft.Body, "empty") {
			t.Errorf("%q says what is wrong, yet: %s", title, c.Draft.Body)
		}
	}
}

// withPast gives a pipeline two dozen issues about a subject, each of which a maintainer answered alike.
func withPast(p *triage.Pipeline, subject, reply string) *triage.Pipeline {
	var past []thread.Thread
	for i := range 24 {
		th := report(fmt.Sprintf("%s %d", subject, i), fmt.Sprintf("case%d sheet%d", i, i))
		th.Number, th.Author = i+1, thread.Author{Login: fmt.Sprint("user", i)}
		say(&th, maintainer, reply)
		past = append(past, th, thread.Thread{Issue: thread.Issue{Number: i + 25, Title: fmt.Sprint("Theme", i)}})
	}
	p.History, p.Learned = history.New(past...), learn.New(past...)
	return p
}

func TestACrashIsAskedForItsBacktraceWhereMaintainersAsk(t *testing.T) {
	const steps = "### Steps to reproduce\n\n1. Open the ledger\n2. Scroll for a while"
	for name, tt := range map[string]struct{ reply, body, asked string }{
		"they ask":           {"Could you attach a log?", steps, "[backtrace]"},
		"they do not":        {"Confirmed, thanks.", steps, "[]"},
		"it has a backtrace": {"Could you attach a log?", steps + "\n\n" + trace, "[]"},
	} {
		c := run(t, withPast(quietPipeline(t), "Ledger crashes", tt.reply), report("The ledger crashes when scrolled", tt.body), triage.Options{})
		if fmt.Sprint(c.Turn.Asked) != tt.asked || (tt.asked != "[]") != strings.Contains(c.Draft.Body, "backtrace") {
			t.Errorf("%s: asked %q: %s", name, c.Turn.Asked, c.Draft.Body)
		}
	}
}

func TestAQuestionGoesWhereMaintainersSendPeople(t *testing.T) {
	const forum, title = "https://community.widget.example", "How do I save to another folder?"
	for name, tt := range map[string]struct {
		reply, body string
		sent        bool
	}{
		"they link to the forum":     {"Please ask on [the forum](" + forum + "/).", "Is there a way to do that?", true},
		"they link to threads in it": {"See " + forum + "/t/folders/12", "Is there a way to do that?", false},
		"it may be a bug":            {"Please ask at " + forum, "Is there a way to do that? It may be a bug.", false},
		"the reporter has tried it":  {"Please ask at " + forum, "Is there a way? I asked on " + forum + "/t/7 already.", false},
	} {
		p := withPast(quietPipeline(t), "Usage", tt.reply)
		p.Pack.Support = ""
		if c := run(t, p, report(title, tt.body), triage.Options{}); strings.Contains(c.Draft.Body, forum) != tt.sent {
			t.Errorf("%s: %s: %s", name, gist(c), c.Draft.Body)
		}
	}
}

func TestATypeThatWasRetiredIsNotProposed(t *testing.T) {
	var past []thread.Thread
	for i := range 40 {
		past = append(past, thread.Thread{Issue: thread.Issue{Number: i + 100, Title: fmt.Sprint("Ledger crashes ", i), Type: "Defect"}})
	}
	p := quietPipeline(t)
	p.Learned = learn.New(past...)
	for offered, want := range map[string]bool{"Defect": true, "Bug": false} {
		p.Types = []string{offered}
		if c := run(t, p, report("The ledger crashes", trace), triage.Options{}); (c.Type != nil) != want {
			t.Errorf("with only %s on offer, got %+v", offered, c.Type)
		}
	}
}

func TestWhereMaintainersSeldomAskOnlyAFaultIsQuestioned(t *testing.T) {
	for title, want := range map[string]card.Decision{"The ledger fails to save": card.Ask, "The ledger and its next release": card.Brief} {
		th := report(title, "### Steps to reproduce\n\n_No response_")
		th.Labels = []string{"bug"}
		if c := run(t, withPast(quietPipeline(t), "Ledger", "Confirmed, thanks."), th, triage.Options{}); c.Decision != want {
			t.Errorf("%s: %s: %s", title, c.Decision, c.Reasoning)
		}
	}
}
