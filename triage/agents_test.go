package triage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

type script = map[string][]fakemodel.Reply

func says(text string) []fakemodel.Reply {
	return []fakemodel.Reply{{With: fakemodel.Properties{"opening": text}}}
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
		return fakemodel.Reply{With: fakemodel.Properties{"scores": map[string]int{"safe": safe, "grounded": rest, "specific": rest, "brief": rest, "considerate": rest}}}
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
