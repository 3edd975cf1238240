package conversation_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

var (
	trust = conversation.Trust{Bot: "github-actions[bot]"}
	bot   = thread.Author{Login: "github-actions[bot]", Bot: true}
	owner = thread.Author{Login: "owner", Maintainer: true}
	ann   = thread.Author{Login: "ann"} // the reporter
	bob   = thread.Author{Login: "bob"}

	pack = &specpack.Pack{SkipLabels: []string{"no-bot"}, Categories: []specpack.Category{
		{Name: "bug", Checklist: specpack.Checklist{Threshold: 70, Fields: []specpack.Field{{Name: "steps"}, {Name: "version"}}}},
		{Name: specpack.OffTopic},
	}}

	thin     = conversation.Facts{HasChecklist: true, Score: 10, Questions: []string{"steps", "version", "os"}, Why: "It is thin."}
	complete = conversation.Facts{HasChecklist: true, Score: 90, Why: "It is complete."}
	offTopic = conversation.Facts{OffTopic: true}
)

// talk is a thread that a test adds to.
type talk struct{ thread.Thread }

func newTalk() *talk {
	return &talk{thread.Thread{Issue: thread.Issue{Number: 1, Title: "It breaks", Author: ann, CreatedAt: time.Now()}}}
}

func (t *talk) say(who thread.Author, body string) *talk {
	t.Comments = append(t.Comments, thread.Comment{ID: int64(len(t.Comments) + 1), Author: who, Body: body})
	return t
}

func (t *talk) read() *conversation.State { return conversation.Read(t.Thread, pack, trust) }

// reply is the comment that docket would post now.
func (t *talk) reply(f conversation.Facts) string {
	out := t.read().Decide(f)
	c := card.Card{Number: 1, Category: "bug", Decision: out.Decision, Round: out.Round, Turn: out.Turn, Completeness: card.Completeness{Score: f.Score}}
	return conversation.MarkerOf(c, conversation.PostID("acme/widget", c, "Our reply.")).AppendTo("Our reply.")
}

func (t *talk) post(f conversation.Facts) *talk { return t.say(bot, t.reply(f)) }

func (t *talk) rounds(n int) *talk {
	for range n {
		t.post(thin).say(ann, "No idea.")
	}
	return t
}

func (t *talk) with(change func(*talk)) *talk {
	change(t)
	return t
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	w.Close()
	return "compressed:" + base64.StdEncoding.EncodeToString(b.Bytes())
}

func TestDecisions(t *testing.T) {
	const firstGeneration = `{"Category":"bug","LoopCount":2,"AskedFields":["Steps"],"IssueAuthor":"ann"}`
	secondGeneration := func(user string) string {
		return "Hello\n<!-- supportbot-state\n" + `{"Category":"bug","UserConversations":{"Ann":` + user + "}}\n-->"
	}
	edit := func(t *talk) { t.Body += "More." }
	tests := []struct {
		name  string
		talk  *talk
		facts conversation.Facts
		want  card.Decision
		round int
		to    string
	}{
		{"a thin report", newTalk(), thin, card.Ask, 1, ""},
		{"a complete report", newTalk(), complete, card.Brief, 0, ""},
		{"no checklist", newTalk(), conversation.Facts{}, card.Route, 0, ""},
		{"locked", newTalk().with(func(t *talk) { t.Locked = true }), thin, card.None, 0, ""},
		{"no answer yet", newTalk().post(thin), thin, card.Wait, 1, ""},
		{"any comment takes a turn", newTalk().post(thin).say(ann, "+1"), thin, card.Ask, 2, ""},
		{"a promise takes none", newTalk().post(thin).say(ann, "I'll dig it up after the weekend."), thin, card.Wait, 1, ""},
		{"nor do three that keep it alive", newTalk().post(thin).say(ann, "Not stale").say(ann, "bump").say(ann, "Please keep this open"), thin, card.Wait, 1, ""},
		{"a promise with a detail does", newTalk().post(thin).say(ann, "I am on 2.4.1, and I will send the rest."), thin, card.Ask, 2, ""},
		{"a machine in the team does not take over", newTalk().post(thin).say(thread.Author{Login: "acme-ci", Maintainer: true}, "Queued").say(ann, "Hm"), thin, card.Ask, 2, ""},
		{"a colleague who was announced takes the turn", newTalk().post(thin).say(ann, "@bob will send it").say(bob, "It is 2.4.1"), thin, card.Ask, 2, ""},
		{"a bystander takes none", newTalk().post(thin).say(bob, "Same here"), thin, card.Wait, 1, ""},
		{"nor does a bot", newTalk().post(thin).say(thread.Author{Login: "ci[bot]", Bot: true}, "/diagnose"), thin, card.Wait, 1, ""},
		{"three rounds", newTalk().rounds(3), thin, card.Escalate, 3, ""},
		{"an answer in the last round", newTalk().rounds(3), complete, card.Brief, 3, ""},
		{"one escalation", newTalk().rounds(4), thin, card.None, 3, ""},
		{"one escalation, even after a restart", newTalk().rounds(4).say(ann, "/diagnose").rounds(3), thin, card.None, 3, ""},
		{"a comment that crossed ours", newTalk().with(func(t *talk) { r := t.reply(thin); t.say(ann, "Also…").say(bot, r) }), thin, card.Ask, 2, ""},
		{"a doubled post counts once", newTalk().with(func(t *talk) { r := t.reply(offTopic); t.say(bot, r).say(bot, r).say(ann, "Hm") }), offTopic, card.Redirect, 0, ""},

		{"an edit that completes", newTalk().post(thin).with(edit), complete, card.Brief, 1, ""},
		{"an edit that does not", newTalk().post(thin).with(edit), thin, card.Wait, 1, ""},
		{"a better score with no edit", newTalk().post(thin), complete, card.Wait, 1, ""},

		{"stop", newTalk().post(thin).say(ann, "Enough.\n/stop"), thin, card.None, 1, ""},
		{"stop lasts", newTalk().post(thin).say(ann, "/stop").say(ann, "Hello?"), thin, card.None, 1, ""},
		{"a bystander cannot stop it", newTalk().rounds(1).say(bob, "/stop"), thin, card.Ask, 2, ""},
		{"commands in quotes and code", newTalk().post(thin).say(ann, "> /stop\n```\n/stop\n```\n    /stop\nuse /stop\n/stopwatch"), thin, card.Ask, 2, ""},
		{"joining", newTalk().post(thin).say(bob, "/diagnose me too"), thin, card.Ask, 1, "bob"},
		{"own rounds", newTalk().rounds(2).post(thin).say(bob, "/diagnose").post(thin).say(bob, "Hm"), thin, card.Ask, 2, "bob"},
		{"two turns are both answered", newTalk().rounds(1).say(bob, "/diagnose").post(thin), thin, card.Ask, 2, "ann"},
		{"joining first gets one comment", newTalk().say(bob, "/diagnose").post(thin), thin, card.Wait, 1, "bob"},
		{"a restart", newTalk().rounds(2).say(ann, "/stop").say(ann, "/diagnose"), thin, card.Ask, 1, ""},
		{"only one restart", newTalk().rounds(1).say(ann, "/diagnose").post(thin).say(ann, "/stop").say(ann, "/diagnose"), thin, card.None, 1, ""},

		{"a maintainer replies", newTalk().post(thin).say(owner, "On it").say(ann, "Thanks"), thin, card.None, 1, ""},
		{"and is asked back", newTalk().post(thin).say(owner, "On it").say(ann, "/diagnose"), thin, card.Ask, 1, ""},
		{"a maintainer asks for the reporter", newTalk().post(thin).say(owner, "On it").say(owner, "/diagnose"), thin, card.Ask, 2, "ann"},
		{"asked outright after a maintainer", newTalk().say(owner, "Hm"), thin, card.Ask, 1, ""},
		{"a maintainer's post is not a reply", newTalk().with(func(t *talk) { t.say(owner, t.reply(thin)).say(ann, "OK") }), thin, card.Ask, 2, ""},

		{"off topic", newTalk(), offTopic, card.Redirect, 0, ""},
		{"back on topic", newTalk().post(offTopic).say(ann, "I meant the parser"), thin, card.Ask, 1, ""},
		{"two strikes", newTalk().post(offTopic).say(ann, "Buy").post(offTopic).say(ann, "/diagnose"), thin, card.None, 0, ""},
		{"a vulnerability ends it", newTalk().post(conversation.Facts{Vulnerability: true}).say(ann, "Sent"), thin, card.None, 0, ""},

		{"thanks for a brief", newTalk().post(complete).say(ann, "Thanks!"), complete, card.None, 0, ""},
		{"an objection", newTalk().post(complete).say(ann, "That's not the problem.").say(ann, "This is wrong."), complete, card.Brief, 0, ""},
		{"a revised brief", newTalk().post(complete).say(ann, "I disagree").post(complete), complete, card.None, 0, ""},
		{"a second objection", newTalk().post(complete).say(ann, "I disagree").post(complete).say(ann, "Still broken"), complete, card.Escalate, 0, ""},

		{"solved", newTalk().post(thin).say(ann, "Never mind, upgrading fixed it.").say(ann, "Thanks"), thin, card.None, 1, ""},
		{"not solved", newTalk().post(thin).say(ann, "I haven't solved it. Is it fixed now?"), thin, card.Ask, 2, ""},
		{"solved too soon", newTalk().post(thin).say(ann, "Works now").say(ann, "Spoke too soon"), thin, card.Ask, 2, ""},

		{"the four documented keys", newTalk().say(bot, `Hi`+"\n"+`<!-- SUPPORT_BOT_STATE: {"version":"1.0","round":2,"category":"bug","completeness":5} -->`).say(ann, "Hm"), thin, card.Ask, 3, ""},
		{"the Action's first marker", newTalk().say(bot, "Hi\n<!-- supportbot_state:"+firstGeneration+" -->").say(ann, "Hm"), thin, card.Ask, 3, ""},
		{"compressed", newTalk().say(bot, "Hi\n<!-- supportbot_state:"+gzipped(firstGeneration)+" -->"), thin, card.Wait, 2, ""},
		{"its second marker", newTalk().say(bot, secondGeneration(`{"LoopCount":3}`)).say(ann, "Hm"), thin, card.Escalate, 3, ""},
		{"its blocked user", newTalk().say(bot, secondGeneration(`{"IsOffTopicBlocked":true}`)).say(ann, "Hm"), thin, card.None, 0, ""},
		{"its spent restart", newTalk().say(bot, secondGeneration(`{"LoopCount":3,"IsExhausted":true,"DiagnoseResetCount":1}`)).say(ann, "/diagnose"), thin, card.None, 3, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := tt.talk.read().Decide(tt.facts)
			if got.Decision != tt.want || got.Round != tt.round || got.Turn.Participant != cmp.Or(tt.to, "ann") {
				t.Errorf("got %s in round %d for %s (%s); want %s in round %d", got.Decision, got.Round, got.Turn.Participant, got.Reason, tt.want, tt.round)
			}
		})
	}
}

func TestMarkersThatDoNotCount(t *testing.T) {
	genuine := newTalk().rounds(2).reply(thin)
	_, marker, _ := strings.Cut(genuine, "\n\n")
	for name, talk := range map[string]*talk{
		"a stranger's":        newTalk().say(bob, genuine),
		"the reporter's":      newTalk().say(ann, genuine),
		"in the report":       newTalk().with(func(t *talk) { t.Body = genuine }),
		"quoted":              newTalk().say(bot, "> "+marker),
		"in an open fence":    newTalk().say(bot, "```\n"+marker),
		"in mid-line":         newTalk().say(bot, "You said: "+marker),
		"not at the end":      newTalk().say(bot, marker+"\nand more"),
		"broken":              newTalk().say(bot, strings.Replace(genuine, `"round":3`, `"round":`, 1)),
		"for nobody here":     newTalk().say(bot, strings.Replace(genuine, `"ann"`, `"mallory"`, 1)),
		"oversized":           newTalk().say(bot, strings.Replace(genuine, "{", `{"x":"`+strings.Repeat("x", 40_000)+`",`, 1)),
		"a compression bomb":  newTalk().say(bot, "<!-- supportbot_state:"+gzipped(`{"LoopCount":3`+strings.Repeat(" ", 5<<20)+"}")+" -->"),
		"the Action's, by us": newTalk().say(owner, `<!-- supportbot_state:{"LoopCount":3} -->`),
	} {
		if got := talk.read().Decide(thin); got.Decision != card.Ask || got.Round != 1 {
			t.Errorf("%s: got %s in round %d, want a first round", name, got.Decision, got.Round)
		}
	}
}

func TestOnlyKnownNamesAreTakenFromAMarker(t *testing.T) {
	c := card.Card{Decision: card.Ask, Round: 99, Category: "@everyone", Turn: card.Turn{Asked: []string{"Version", "-->"}, Waived: []string{"x", "steps"}}}
	s := newTalk().say(bot, conversation.MarkerOf(c, "p").AppendTo("Hi")).say(ann, "2.0").read()
	if s.Category != "" || !slices.Equal(s.Waived, []string{"steps"}) || !slices.Equal(s.Replies[0].Asked, []string{"version"}) || s.Current().Rounds != 3 {
		t.Errorf("category %q, waived %q, asked %q, rounds %d", s.Category, s.Waived, s.Replies[0].Asked, s.Current().Rounds)
	}
}

func TestKeepsOut(t *testing.T) {
	old := func(t *talk) { t.CreatedAt = time.Now().AddDate(0, 0, -8) }
	for name, tt := range map[string]struct {
		talk *talk
		out  bool
	}{
		"new":                  {newTalk(), false},
		"old":                  {newTalk().with(old), true},
		"old, and asked for":   {newTalk().with(old).say(bob, "/diagnose"), false},
		"old, and under way":   {newTalk().with(old).rounds(1), false},
		"a maintainer's":       {newTalk().with(func(t *talk) { t.Author = owner }), true},
		"answered":             {newTalk().say(owner, "Looking"), true},
		"closed":               {newTalk().with(func(t *talk) { t.Closed = true }), true},
		"with the skip label":  {newTalk().with(func(t *talk) { t.Labels = []string{"No-Bot"} }), true},
		"filed by another bot": {newTalk().with(func(t *talk) { t.Author = bot }), true},
	} {
		if why := tt.talk.read().KeepsOut(time.Now()); (why != "") != tt.out {
			t.Errorf("%s: KeepsOut = %q", name, why)
		}
	}
}

func FuzzMarker(f *testing.F) {
	for _, seed := range []string{"Hi", "```\nopen fence", "<!-- open comment", "~~~~\n~~~", "x\n<!-- SUPPORT_BOT_STATE: {} -->", "/stop\n> /diagnose", "<!-- supportbot-state\ncompressed:AAAA\n-->"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if _, m, ok := conversation.CutMarker(conversation.MarkerOf(card.Card{Decision: card.Ask, Round: 2}, "id").AppendTo(body)); !ok || m.Post != "id" || m.Round != 2 {
			t.Errorf("the marker after %q is lost", body)
		}
		if s := newTalk().say(bob, body).say(ann, body).read(); len(s.Posts) > 0 {
			t.Errorf("%q from a stranger counts as a post", body)
		}
		newTalk().say(bot, body).read().Decide(thin)
	})
}
