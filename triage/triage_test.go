package triage_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

var (
	ann = thread.Author{Login: "ann"}
	bot = thread.Author{Login: "github-actions[bot]", Bot: true}
)

// shelf is the other issues of a repository.
type shelf map[int]thread.Thread

func (s shelf) Thread(_ context.Context, number int) (thread.Thread, error) {
	if t, ok := s[number]; ok {
		return t, nil
	}
	return thread.Thread{}, thread.ErrNotFound
}

func newPipeline(t *testing.T) *triage.Pipeline {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{Labels: []string{"bug", "needs-info", "needs-maintainer-review", "needs-triage"}})
	if err != nil {
		t.Fatal(err)
	}
	return &triage.Pipeline{Pack: pack, Trust: conversation.Trust{Bot: bot.Login}, History: history.New(), Threads: shelf{}}
}

func strict(p *triage.Pipeline) *triage.Pipeline {
	p.Pack.Ask, p.Pack.Brief = specpack.AskBelowThreshold, specpack.BriefAlways
	return p
}

func withModel(t *testing.T, script fakemodel.Script) (*triage.Pipeline, *fakemodel.Server) {
	t.Helper()
	p, server := newPipeline(t), fakemodel.New(t, script)
	client := server.Client(t, "")
	p.Model, p.Critic = client, client
	var err error
	if p.Rubrics, err = agent.LoadRubrics(nil); err != nil {
		t.Fatal(err)
	}
	return p, server
}

func crash() thread.Thread {
	return thread.Thread{Issue: thread.Issue{Number: 5, Title: "It crashes", Body: "It crashes now and then.", Author: ann, Labels: []string{"needs-triage"}}}
}

func run(t *testing.T, p *triage.Pipeline, th thread.Thread, opts triage.Options) card.Card {
	t.Helper()
	c, _, err := p.Run(t.Context(), th, opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// answer posts a card's draft, and adds the reporter's reply.
func answer(th *thread.Thread, c card.Card, reply string) {
	id := int64(len(th.Comments))
	th.Comments = append(th.Comments,
		thread.Comment{ID: id + 1, Author: bot, Body: conversation.MarkerOf(c, fmt.Sprint(id)).AppendTo(c.Draft.Body)},
		thread.Comment{ID: id + 2, Author: ann, Body: reply})
	_, th.Labels = thread.Split(append(th.Labels, c.Draft.AddLabels...), c.Draft.RemoveLabels)
}

func TestAnswersLeadToABrief(t *testing.T) {
	p, th := strict(newPipeline(t)), crash()
	first := run(t, p, th, triage.Options{})
	if got := first.Draft.Summary(); got != "comment, +bug, +needs-info, -needs-triage" || len(first.Turn.Asked) != 3 {
		t.Fatalf("the first draft is %q, asking %q", got, first.Turn.Asked)
	}
	answer(&th, first, "1. I can't reproduce it reliably\n2. `panic: nil map`\n3. 2.4.1")
	brief := run(t, p, th, triage.Options{})
	if brief.Decision != card.Brief || brief.Draft.Summary() != "comment, -needs-info" || !strings.Contains(brief.Draft.Body, "2.4.1") {
		t.Errorf("got %s, %s:\n%s", brief.Decision, brief.Draft.Summary(), brief.Draft.Body)
	}
}

func TestNoQuestionIsRepeatedWordForWord(t *testing.T) {
	p, th := strict(newPipeline(t)), crash()
	asked := map[string]bool{}
	for _, reply := range []string{"+1", "+1", "/diagnose", "+1", "+1", "+1"} {
		c := run(t, p, th, triage.Options{})
		if strings.Count(c.Draft.Body, "still missing") > 1 {
			t.Errorf("the questions start alike:\n%s", c.Draft.Body)
		}
		for line := range strings.Lines(c.Draft.Body) {
			if _, question, ok := strings.Cut(line, ". "); ok && line[0] <= '9' {
				if asked[question] {
					t.Errorf("asked again: %s", question)
				}
				asked[question] = true
			}
		}
		answer(&th, c, reply)
	}
	if c := run(t, p, th, triage.Options{}); len(asked) != 18 || c.Draft.Summary() != "comment, +needs-maintainer-review, -needs-info" {
		t.Errorf("after %d questions: %s, %s", len(asked), c.Decision, c.Draft.Summary())
	}
}

func TestAMaintainersChoiceSticks(t *testing.T) {
	p, th := newPipeline(t), crash()
	answer(&th, run(t, p, th, triage.Options{Choice: card.Choice{Category: "setup", Waived: []string{"operating_system"}}}), "Hm")
	c := run(t, p, th, triage.Options{}) // as the bot would, knowing only the thread
	if c.Category != "setup" || slices.Contains(c.Completeness.Missing, "operating_system") {
		t.Errorf("category %s, missing %q", c.Category, c.Completeness.Missing)
	}
}

func TestSecretsReachNeitherModelNorLog(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	p, server := withModel(t, fakemodel.BySchema(map[string][]fakemodel.Reply{
		"research": {{Calls: []fakemodel.Call{{Name: "get_issue", Arguments: `{"number":2}`}}}},
	}))
	p.Threads = shelf{2: {Issue: thread.Issue{Number: 2, Title: "Older " + secret, Body: secret}}}
	th := crash()
	th.Title += " " + secret
	th.Comments = []thread.Comment{{ID: 1, Author: ann, Body: "Error: bad token " + secret}}
	c, record, err := p.Run(t.Context(), th, triage.Options{Instruction: "shorter", Current: "You wrote " + secret})
	out, _ := json.Marshal([]any{c, record})
	for _, request := range server.Requests() {
		out = append(out, request.Body...)
	}
	if err != nil || strings.Contains(string(out), secret[:12]) || !strings.Contains(string(out), "Older [REDACTED]") || !strings.Contains(c.Draft.Body, "rotate") {
		t.Errorf("err %v, in:\n%s", err, out)
	}
}

func TestReplayHidesLaterIssuesFromTheTools(t *testing.T) {
	p, server := withModel(t, fakemodel.BySchema(map[string][]fakemodel.Reply{
		"research": {{Calls: []fakemodel.Call{{Name: "get_issue", Arguments: `{"number":2}`}, {Name: "get_issue", Arguments: `{"number":9}`}}}},
	}))
	th, day := crash(), 24*time.Hour
	th.CreatedAt = time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC)
	th.Comments = []thread.Comment{{ID: 1, Author: ann, Body: "FUTURE reply"}}
	p.Threads = shelf{
		2: {
			Issue:    thread.Issue{Number: 2, Title: "PAST report", CreatedAt: th.CreatedAt.Add(-day)},
			Comments: []thread.Comment{{Body: "FUTURE comment", CreatedAt: th.CreatedAt.Add(day)}},
		},
		9: {Issue: thread.Issue{Number: 9, Title: "FUTURE report", CreatedAt: th.CreatedAt.Add(day)}},
	}
	run(t, p, th, triage.Options{Replay: true})
	var sent string
	for _, request := range server.Requests() {
		sent += request.Text()
	}
	if strings.Contains(sent, "FUTURE") || !strings.Contains(sent, "PAST") {
		t.Errorf("the model read:\n%s", sent)
	}
}

func TestAFailingModelLeavesTheRulesDraft(t *testing.T) {
	p, _ := withModel(t, fakemodel.Always(fakemodel.Failure(http.StatusTooManyRequests, "insufficient_quota", "no credit")))
	var shown []card.Card
	c := run(t, p, crash(), triage.Options{OnDraft: func(c card.Card) { shown = append(shown, c) }})
	rules := run(t, newPipeline(t), crash(), triage.Options{})
	if c.Draft.Body != rules.Draft.Body || len(c.Warnings) != 1 || shown[0].Draft.Body != rules.Draft.Body {
		t.Errorf("warnings %q, draft:\n%s", c.Warnings, c.Draft.Body)
	}
}

func TestNoStepIsListedTwice(t *testing.T) {
	p, _ := withModel(t, fakemodel.Always(fakemodel.Failure(http.StatusTooManyRequests, "insufficient_quota", "no credit")))
	_, record, err := p.Run(t.Context(), crash(), triage.Options{})
	results := map[string]string{}
	for _, step := range record.Steps {
		results[step.Name] = step.Result
	}
	if err != nil || len(results) != len(record.Steps) || results["rescore"] != "no change" {
		t.Errorf("%d steps gave %q, %v", len(record.Steps), results, err)
	}
}

func TestAVulnerabilityGoesToNoModel(t *testing.T) {
	p, server := withModel(t, nil)
	th := crash()
	th.Title, th.Body = "Security vulnerability: remote code execution in upload", "An attacker can exploit /upload to run arbitrary code."
	c := run(t, p, th, triage.Options{})
	if c.Decision != card.Redirect || c.Turn.Strike || len(server.Requests()) > 0 || strings.Contains(c.Draft.Body, "upload") {
		t.Errorf("%s after %d model calls:\n%s", c.Decision, len(server.Requests()), c.Draft.Body)
	}
}

func TestAVulnerabilityInAReplyIsRedirected(t *testing.T) {
	p, server := withModel(t, nil)
	th := crash()
	answer(&th, run(t, newPipeline(t), th, triage.Options{}), "It is a buffer overflow. An attacker can exploit it for remote code execution.")
	if c := run(t, p, th, triage.Options{}); c.Decision != card.Redirect || c.Turn.Strike || len(server.Requests()) > 0 {
		t.Errorf("%s after %d model calls", c.Decision, len(server.Requests()))
	}
}

func TestCancellingEndsTheRun(t *testing.T) {
	p, _ := withModel(t, fakemodel.Always(fakemodel.Reply{Delay: time.Hour}))
	ctx, cancel := context.WithCancel(t.Context())
	_, record, err := p.Run(ctx, crash(), triage.Options{OnDraft: func(card.Card) { cancel() }})
	if !errors.Is(err, context.Canceled) || record.Error == "" {
		t.Errorf("got %v, logged as %q", err, record.Error)
	}
}
