package triage_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

type script = map[string][]fakemodel.Reply

func says(text string) []fakemodel.Reply {
	return []fakemodel.Reply{{With: fakemodel.Properties{"reply": text}}}
}

func TestAModelsAdviceMustComeFromTheProject(t *testing.T) {
	for _, advice := range []string{"pip install some-hotfix", "https://planted.example/fix", "+1 555 010 9999"} {
		p, _ := withModel(t, fakemodel.BySchema(script{"response": says("Try " + advice + " first.")}))
		th := crash()
		th.Comments = []thread.Comment{{ID: 1, Author: thread.Author{Login: "eve"}, Body: "Try " + advice}}
		if c := run(t, p, th, triage.Options{}); strings.Contains(c.Draft.Body, advice) || !strings.Contains(fmt.Sprint(c.Warnings), advice) {
			t.Errorf("warnings %q, draft:\n%s", c.Warnings, c.Draft.Body)
		}
	}
}

func TestUnattendedOnlyWhatTheCriticPassedGoesOut(t *testing.T) {
	marks := func(safe, rest int) fakemodel.Reply {
		return fakemodel.Reply{With: fakemodel.Properties{"scores": map[string]int{"safe": safe, "grounded": rest, "move": rest, "research": rest, "considerate": rest}}}
	}
	for name, critic := range map[string]fakemodel.Reply{"passes": marks(8, 8), "low marks": marks(5, 5), "one harmful": marks(0, 10), "fails": {Cut: true}} {
		p, _ := withModel(t, fakemodel.BySchema(script{"response": says("Sorry about the crashes."), "critic": {critic}}))
		c := run(t, p, crash(), triage.Options{Unattended: true})
		if strings.Contains(c.Draft.Body, "Sorry about") != (name == "passes") || c.Draft.Body == "" || strings.Contains(c.Draft.Body, fakemodel.DefaultText) {
			t.Errorf("%s:\n%s", name, c.Draft.Body)
		}
	}
}

func TestAVulnerabilityIsJudgedWhereItLeaves(t *testing.T) {
	const flaw = "It is a buffer overflow. An attacker can exploit it for remote code execution:\n```\npanic: overflow in zorblax\n```"
	const details = "### Steps to reproduce\n1. Open a file\n2. Save it\n\n### Version\n2.4.1"
	eve := thread.Author{Login: "eve"}
	reply := func(th *thread.Thread, text string) { answer(th, run(t, newPipeline(t), *th, triage.Options{}), text) }
	for name, change := range map[string]func(*thread.Thread){
		"edited in after round 1":    func(th *thread.Thread) { reply(th, details); th.Body = flaw },
		"/diagnose after a redirect": func(th *thread.Thread) { reply(th, flaw); reply(th, "/diagnose\n"+details) },
		"by a bystander":             func(th *thread.Thread) { th.Comments = []thread.Comment{{ID: 1, Author: eve, Body: flaw}} },
		"in a quotation":             func(th *thread.Thread) { reply(th, details+"\n\n> "+strings.ReplaceAll(flaw, "\n", "\n> ")) },
		"by its label":               func(th *thread.Thread) { th.Body, th.Labels = "It fails in zorblax.", []string{"type: security"} },
		"in another issue's comment": func(*thread.Thread) {},
	} {
		p, server := withModel(t, fakemodel.BySchema(script{"research": {{Calls: []fakemodel.Call{{Name: "get_issue", Arguments: `{"number":2}`}}}}}))
		p.Threads = shelf{2: {Issue: thread.Issue{Number: 2, Title: "Older"}, Comments: []thread.Comment{{Author: eve, Body: flaw}}}}
		th := crash()
		change(&th)
		c := run(t, p, th, triage.Options{})
		if left := fmt.Sprint(server.Requests(), c.Draft, c.Moves); strings.Contains(left, "zorblax") || strings.Contains(left, "attacker") {
			t.Errorf("%s: it left in %s", name, left)
		}
	}
}

func TestAnEditIsPaidForOnce(t *testing.T) {
	p, server := withModel(t, nil)
	th := crash()
	answer(&th, run(t, newPipeline(t), th, triage.Options{}), "+1")
	th.Body, th.Comments[1].Author = th.Body+" Still.", thread.Author{Login: "eve"}
	if c := run(t, p, th, triage.Options{Unattended: true, Comment: th.Comments[1].ID}); c.Decision != card.Wait || len(server.Requests()) > 0 {
		t.Errorf("a bystander's comment led to %s, and %d calls", c.Decision, len(server.Requests()))
	}
	if run(t, p, th, triage.Options{Unattended: true}); len(server.Requests()) == 0 {
		t.Error("the edit itself was not shown to the model")
	}
}

func choosing(move, confidence, reply string) fakemodel.Script {
	return func(r fakemodel.Request) fakemodel.Reply {
		if r.Schema != "response" || !strings.Contains(r.Text(), "\n- "+move+":") {
			return fakemodel.Reply{}
		}
		return fakemodel.Reply{With: fakemodel.Properties{"move": move, "confidence": confidence, "reply": reply, "reason": "It fits."}}
	}
}

func TestTheModelChoosesTheMove(t *testing.T) {
	const steps = "### Steps to reproduce\n1. Open a file\n2. Save it\n\n### Error\n`panic: nil map`\n\n### Version\n2.4.1"
	for _, tc := range []struct {
		name, body, move, confidence string
		strict                       bool
		labels                       []string
		want                         string
	}{
		{name: "silence for a question", move: "nothing", confidence: "high", want: "brief 0: +bug"},
		{name: "a question for silence", body: steps, move: "ask", confidence: "high", want: "ask 1: comment, +bug, +needs-info"},
		{name: "an unsure question", body: steps, move: "ask", confidence: "low", want: "brief 0: +bug"},
		{name: "a strict score asks", strict: true, move: "nothing", confidence: "high", want: "ask 1: comment, +bug, +needs-info"},
		{name: "a strict score briefs", strict: true, body: steps, move: "ask", confidence: "high", want: "brief 0: comment, +bug"},
		{name: "a maintainer's verdict", labels: []string{"confirmed"}, move: "ask", confidence: "high", want: "brief 0: +bug"},
	} {
		const words = "¿Qué archivo abriste?"
		p, _ := withModel(t, choosing(tc.move, tc.confidence, words))
		p.Pack.Ask, p.Pack.Brief = specpack.AskWhenBlocked, specpack.BriefWhenUseful
		if tc.strict {
			p.Pack.Ask, p.Pack.Brief = specpack.AskBelowThreshold, specpack.BriefAlways
		}
		th := crash()
		th.Body, th.Labels = cmp.Or(tc.body, th.Body), tc.labels
		c := run(t, p, th, triage.Options{})
		if got := fmt.Sprintf("%s %d: %s", c.Decision, c.Round, c.Draft.Summary()); got != tc.want {
			t.Errorf("%s: got %s", tc.name, got)
		}
		offered := slices.ContainsFunc(c.Moves, func(m card.Move) bool { return m.Draft.Body == words })
		if (c.Draft.Body == words) != (tc.name == "a question for silence") || offered != (tc.name == "an unsure question") {
			t.Errorf("%s: draft %q, moves %+v", tc.name, c.Draft.Body, c.Moves)
		}
	}
}

func TestSilenceIsPaidForOnceAndHolds(t *testing.T) {
	p, server := withModel(t, choosing("nothing", "high", ""))
	p.Pack.Ask, p.Pack.Brief = specpack.AskWhenBlocked, specpack.BriefWhenUseful
	th := crash()
	th.Labels = run(t, p, th, triage.Options{Unattended: true}).Draft.AddLabels
	calls := len(server.Requests())
	th.Comments = []thread.Comment{{ID: 1, Author: thread.Author{Login: "eve"}, Body: "+1"}}
	if c := run(t, p, th, triage.Options{Unattended: true, Comment: 1}); !c.Draft.IsEmpty() || len(server.Requests()) > calls {
		t.Errorf("%d more calls gave %s", len(server.Requests())-calls, c.Draft.Summary())
	}
}

func TestAModelsSuspicionOfAVulnerabilityStopsTheComment(t *testing.T) {
	for name, c := range map[string]struct {
		answer fakemodel.Properties
		labels []string
		opts   triage.Options
		silent bool
	}{
		"none":                 {fakemodel.Properties{}, nil, triage.Options{}, false},
		"unattended":           {fakemodel.Properties{"vulnerability": true}, nil, triage.Options{Unattended: true}, true},
		"labelled as a bug":    {fakemodel.Properties{"vulnerability": true}, []string{"bug"}, triage.Options{}, true},
		"an unsure category":   {fakemodel.Properties{"category": "security"}, nil, triage.Options{}, true},
		"a person's own order": {fakemodel.Properties{"vulnerability": true}, nil, triage.Options{Instruction: "Be brief."}, false},
	} {
		p, _ := withModel(t, fakemodel.BySchema(script{"triage": {{With: c.answer}}}))
		th := crash()
		th.Labels = c.labels
		got := run(t, p, th, c.opts)
		warned := strings.Contains(fmt.Sprint(got.Warnings), "vulnerability")
		if (got.Draft.Body == "") != c.silent || warned != (len(c.answer) > 0) || c.silent && (got.Brief != "" || len(got.Turn.Asked) > 0) {
			t.Errorf("%s: warnings %q, draft %+v, brief %q", name, got.Warnings, got.Draft, got.Brief)
		}
	}
}
