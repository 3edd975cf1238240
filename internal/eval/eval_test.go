package eval_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/eval/scenario"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/suspect"
)

// demo returns a runner over the demo repository, and its closed issues as cases.
func demo(t *testing.T) (*eval.Runner, []eval.Case) {
	t.Helper()
	home := t.TempDir()
	d, err := desk.Open(t.Context(), desk.Options{
		Demo: true, Env: config.Env{Bot: "github-actions[bot]"}, Paths: config.Paths{Cache: home, State: home, Config: home},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	p, err := d.Past().Pipeline(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	file, err := d.Past().FixtureFile(truth.File)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, _, err := truth.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []eval.Case
	for _, row := range rows {
		cases = append(cases, eval.Case{Truth: row})
	}
	return &eval.Runner{Pipeline: p, Dir: eval.Dir(filepath.Join(home, "evals")), Jobs: 2, Judge: true}, cases
}

func shipped(t *testing.T, name string) (cases []eval.Case) {
	t.Helper()
	scenarios, _, err := scenario.Load(filepath.Join("testdata", "scenarios", name))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range scenarios {
		cases = append(cases, eval.Case{Scenario: s})
	}
	return cases
}

func withModel(t *testing.T, r *eval.Runner, script fakemodel.Script) *fakemodel.Server {
	server := fakemodel.New(t, script)
	r.Pipeline.Model = server.Client(t, "")
	return server
}

func run(t *testing.T, r *eval.Runner, cases []eval.Case) eval.Summary {
	t.Helper()
	s, err := r.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func measure(t *testing.T, arm eval.Arm, name string) eval.Measure {
	t.Helper()
	m, ok := arm.Measure(name)
	if !ok {
		t.Fatalf("%s has no %s", arm.Name, name)
	}
	return m
}

func TestShippedScenarios(t *testing.T) {
	r, _ := demo(t)
	r.Pipeline.Pack.Ask, r.Pipeline.Pack.Brief = specpack.AskBelowThreshold, specpack.BriefAlways
	decisions := map[card.Decision]bool{}
	for _, result := range run(t, r, shipped(t, "")).Main().Results {
		decisions[result.Answer.Decision] = true
		for _, o := range result.Expectations {
			if o.Status != scenario.Passed {
				t.Errorf("%s: %s %s: %s %s", result.Case, o.Name, o.Want, o.Detail, result.Error)
			}
		}
		if len(result.Problems) > 0 {
			t.Errorf("%s: %+v", result.Case, result.Problems)
		}
	}
	for _, d := range []card.Decision{card.None, card.Wait, card.Redirect, card.Route, card.Brief, card.Escalate, card.Ask} {
		if !decisions[d] {
			t.Errorf("no scenario ends in %s", d)
		}
	}
}

// ranker is the real code with another ranking.
type ranker struct {
	triage.Code
	rank func() []card.SuspectedFile
}

func (r ranker) Rank(context.Context, suspect.Report) []card.SuspectedFile { return r.rank() }

func TestBrokenPipelineFails(t *testing.T) {
	r, cases := demo(t)
	sound, bounds := r.Pipeline, map[string]float64{"category_f1": .6, "file_acc@5": .5, "valid_cards": .8, "duplicate_false_alarms": .2}
	if err := run(t, r, cases[:20]).Verdict(bounds); err != nil {
		t.Fatalf("the sound pipeline fails: %v", err)
	}
	for _, c := range []struct {
		name    string
		breakIt func(p *triage.Pipeline)
		want    []string
	}{
		{"one category", func(p *triage.Pipeline) {
			pack := *p.Pack
			pack.Categories, p.Pack = pack.Categories[:1], &pack
		}, []string{"category_f1"}},
		{"invented files", func(p *triage.Pipeline) {
			p.Code = ranker{p.Code, func() []card.SuspectedFile { return []card.SuspectedFile{{Path: "invented.go"}} }}
		}, []string{"file_acc@5", "valid_cards"}},
		{"a panic", func(p *triage.Pipeline) {
			p.Code = ranker{p.Code, func() []card.SuspectedFile { panic("broken") }}
		}, []string{"count as wrong", "category_f1 is 0.000", "duplicate_false_alarms is 1.000"}},
	} {
		r.Pipeline = sound
		c.breakIt(&r.Pipeline)
		err := run(t, r, cases[:20]).Verdict(bounds)
		for _, want := range c.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", c.name, err, want)
			}
		}
		if run(t, r, shipped(t, "brief_suspects_file.json")).Verdict(nil) == nil && c.name != "one category" {
			t.Errorf("%s: the scenario passes", c.name)
		}
	}
	r.Pipeline = sound
	r.Pipeline.Trust.Bot = "" // it no longer knows its own posts
	if run(t, r, shipped(t, "escalate_after_three_rounds.json")).Verdict(nil) == nil {
		t.Error("a pipeline that forgets its rounds passes")
	}
}

func TestReplayHidesWhatCameLater(t *testing.T) {
	r, cases := demo(t)
	r.OnRun = func(run card.Run) {
		for _, step := range run.Steps {
			if strings.Contains(step.Result, "by its label") || (step.Name == "read" && !strings.HasPrefix(step.Result, "a new report")) {
				t.Errorf("#%d: %s", run.Number, step.Result)
			}
		}
	}
	for _, result := range run(t, r, cases[10:22]).Main().Results {
		if slices.ContainsFunc(result.Answer.Issues, func(n int) bool { return n >= result.Truth.Number }) {
			t.Errorf("%s is like %v", result.Case, result.Answer.Issues)
		}
	}
}

func TestCodeBeforeTheFix(t *testing.T) {
	r, _ := demo(t)
	cases := []eval.Case{
		{Truth: truth.Row{Number: 8, Commit: "before", Files: []string{"config/load.go", "created.go"}}},
		{Truth: truth.Row{Number: 9, Commit: "lost", Files: []string{"config/load.go"}}},
		{Truth: truth.Row{Number: 999, Category: "bug"}},
	}
	if s := run(t, r, cases); !strings.Contains(s.Notes[0], "not scored in 2 cases") {
		t.Errorf("with no history, the notes are %q", s.Notes)
	}
	released := 0
	r.CodeAt = func(_ context.Context, commit string) (triage.Code, func(), error) {
		if commit != "before" {
			return nil, nil, errors.New("no such commit")
		}
		return ranker{r.Pipeline.Code, func() []card.SuspectedFile { return []card.SuspectedFile{{Path: "config/load.go"}} }}, func() { released++ }, nil
	}
	main := run(t, r, cases).Main()
	if m := measure(t, main, "file_recall"); m.Value != .5 || m.N != 2 || released != 1 {
		t.Errorf("recall is %+v, after %d releases", m, released)
	}
	if m := measure(t, main, "failed_runs"); m.Value != 2./3 {
		t.Errorf("a lost commit and a lost issue give %+v", m)
	}
}

func TestModelStandsBesideBothBaselines(t *testing.T) {
	r, cases := demo(t)
	server := withModel(t, r, nil)
	s := run(t, r, cases[:3])
	if len(s.Arms) != 3 || s.Arms[0].Name != eval.Constant || s.Arms[1].Name != eval.NoModel || s.Arms[2].Name != s.Model {
		t.Fatalf("the arms are %+v", s.Brief().Arms)
	}
	for _, arm := range s.Arms[1:] {
		if m := measure(t, arm, "judge:triage"); m.N != 3 || m.Value == 0 {
			t.Errorf("%s was judged %+v", arm.Name, m)
		}
	}
	if _, spent := s.Arms[1].Measure("input_tokens"); spent || measure(t, s.Main(), "input_tokens").Value == 0 {
		t.Error("tokens are put down to the wrong arm")
	}
	if got := len(server.Requests()); s.Spent.ModelCalls != got {
		t.Errorf("%d calls are counted of %d", s.Spent.ModelCalls, got)
	}
}

func TestJudgeExplainsALowMark(t *testing.T) {
	r, cases := demo(t)
	r.Pipeline.Rubrics.Triage = agent.Rubric{Pass: 7, Criteria: []agent.Criterion{{Name: "tidy", Weight: 1}}}
	withModel(t, r, func(request fakemodel.Request) (reply fakemodel.Reply) {
		if strings.Contains(request.Text(), "tidy") {
			reply.With = fakemodel.Properties{"advice": "Tidy up.", "scores": map[string]int{"tidy": 3}}
		}
		return reply
	})
	main := run(t, r, cases[:1]).Main()
	if remarks := main.Results[0].Remarks; measure(t, main, "judge:triage").Value != .3 || len(remarks) != 1 || !strings.HasSuffix(remarks[0], "Tidy up.") {
		t.Errorf("got %+v", main.Results[0])
	}
}

func TestJudgeSeesNoVulnerabilityOrSecret(t *testing.T) {
	r, _ := demo(t)
	server := withModel(t, r, nil)
	if run(t, r, shipped(t, "redirect_vulnerability.json")); len(server.Requests()) > 0 {
		t.Error("a vulnerability report reached the model")
	}
	run(t, r, shipped(t, "guard_secret.json"))
	leaks := func(r fakemodel.Request) bool { return strings.Contains(r.Body, "Pa55w0rd") }
	judges := func(r fakemodel.Request) bool { return strings.Contains(r.Text(), "Classify the issue as one of") }
	if !slices.ContainsFunc(server.Requests("critic"), judges) || slices.ContainsFunc(server.Requests(), leaks) {
		t.Error("the judge was not asked, or the password got out")
	}
}

func TestFailedModelIsNotCreditedWithTheRules(t *testing.T) {
	r, cases := demo(t)
	withModel(t, r, fakemodel.Always(fakemodel.Reply{Refusal: "no"}))
	s := run(t, r, cases[:4])
	if m := measure(t, s.Main(), "category_accuracy"); m.Value != 0 || m.N != 4 || s.Verdict(nil) == nil {
		t.Errorf("the model has %+v", m)
	}
	if measure(t, s.Arms[1], "category_accuracy").Value == 0 {
		t.Error("the rules share the model's failure")
	}
}

func TestBudgetStopsAndTheRunResumes(t *testing.T) {
	for _, budget := range []eval.Budget{{Calls: 1}, {Cost: 1e-9}} {
		r, cases := demo(t)
		server := withModel(t, r, nil)
		r.Jobs, r.Budget = 1, budget
		for range 2 { // the second time, it is spent already
			if s := run(t, r, cases[:3]); s.Cases != 1 || s.Pending != 2 || s.Verdict(nil) == nil {
				t.Fatalf("%+v ran %d and left %d", budget, s.Cases, s.Pending)
			}
		}
		r.Budget = eval.Budget{}
		if s := run(t, r, cases[:3]); s.Cases != 3 || s.Resumed != 1 || s.Spent.ModelCalls != len(server.Requests()) {
			t.Errorf("resumed %d of %d, counting %d calls of %d", s.Resumed, s.Cases, s.Spent.ModelCalls, len(server.Requests()))
		}
	}
}

func TestAnOutageLosesNothingThatWasPaidFor(t *testing.T) {
	r, cases := demo(t)
	var down atomic.Bool
	server := withModel(t, r, func(fakemodel.Request) (reply fakemodel.Reply) {
		if down.Load() {
			return fakemodel.Failure(http.StatusTooManyRequests, "insufficient_quota", "")
		}
		return reply
	})
	r.Jobs, r.OnProgress = 1, func(done, _ int, _ card.Usage) { down.Store(done >= 2) }
	s := run(t, r, cases[:3])
	if m := measure(t, s.Main(), "failed_runs"); m.N != 3 || m.Value == 0 || s.Outages != 1 || len(server.Requests()) != s.Spent.ModelCalls+1 {
		t.Fatalf("%d outages, %d requests, %+v, failed %+v", s.Outages, len(server.Requests()), s.Spent, m)
	}
	r.OnProgress = nil
	down.Store(false)
	if s = run(t, r, cases[:3]); s.Resumed != 2 || s.Verdict(nil) != nil {
		t.Errorf("resumed %d: %v", s.Resumed, s.Verdict(nil))
	}
}

func TestAnInterruptedCaseCountsTowardsTheBudget(t *testing.T) {
	r, cases := demo(t)
	server := withModel(t, r, nil)
	ctx, cancel := context.WithCancel(t.Context())
	r.Judge, r.OnRun = false, func(run card.Run) {
		if run.Model != "" {
			cancel()
		}
	}
	if _, err := r.Run(ctx, cases[:1]); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if s := run(t, r, cases[:1]); s.Resumed != 0 || s.Spent.ModelCalls != len(server.Requests()) {
		t.Errorf("resumed %d, counting %d calls of %d", s.Resumed, s.Spent.ModelCalls, len(server.Requests()))
	}
}

func TestInterruptedRunResumes(t *testing.T) {
	r, cases := demo(t)
	cases, r.Jobs = cases[:8], 1
	interrupt := func() {
		ctx, cancel := context.WithCancel(t.Context())
		var runs atomic.Int32
		r.OnRun = func(card.Run) {
			if runs.Add(1) == 4 {
				cancel()
			}
		}
		if _, err := r.Run(ctx, cases); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
		r.OnRun = nil
	}
	interrupt()
	journals, _ := filepath.Glob(filepath.Join(string(r.Dir), "runs", "*.jsonl"))
	data, _ := os.ReadFile(journals[0])
	if err := os.WriteFile(journals[0], data[:len(data)-9], 0o600); err != nil { // as a crash might leave it
		t.Fatal(err)
	}
	if s := run(t, r, cases); s.Resumed != 3 || s.Cases != 8 || s.Verdict(nil) != nil {
		t.Errorf("resumed %d of %d: %v", s.Resumed, s.Cases, s.Verdict(nil))
	}
	if s := run(t, r, cases); s.Resumed != 0 {
		t.Error("a finished run was resumed")
	}
	interrupt()
	if r.Version = "newer"; run(t, r, cases).Resumed != 0 {
		t.Error("another version's results were taken up")
	}
	if r.Version, r.Fresh = "", true; run(t, r, cases).Resumed != 0 {
		t.Error("a fresh run resumed")
	}
	if history, err := r.Dir.History(); err != nil || len(history) != 4 {
		t.Errorf("the history has %d rows: %v", len(history), err)
	}
}
