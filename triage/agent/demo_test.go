package agent_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/thread"
)

// demo is the real pipeline over the demo repository.
type demo struct {
	triage.Pipeline
	threads map[int]thread.Thread
	open    []thread.Thread
}

func (d *demo) Thread(_ context.Context, number int) (thread.Thread, error) {
	if t, ok := d.threads[number]; ok {
		return t, nil
	}
	return thread.Thread{}, thread.ErrNotFound
}

func (d *demo) Search(words string, limit int) []card.SimilarIssue {
	return d.History.Search(words, limit, nil)
}

type indexedCode struct {
	*code.Tree
	*suspect.Index
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openDemo(t testing.TB, model agent.Model) *demo {
	source := fixtures.Demo()
	set, tree := must(source.Read()), must(code.OpenFS(source.Code))
	d := &demo{threads: map[int]thread.Thread{}}
	d.Pipeline = triage.Pipeline{
		Repo: set.Repo, Pack: must(specpack.Load(specpack.Sources{Repo: source.Root, Labels: thread.LabelNames(set.Labels)})),
		Trust: conversation.Trust{Bot: "github-actions[bot]"}, Threads: d,
		Code: indexedCode{tree, suspect.New(must(suspect.Build(t.Context(), tree, &suspect.Snapshot{}, nil)), tree)}, Model: model, Rubrics: must(agent.LoadRubrics(nil)),
	}
	slices.SortFunc(set.Issues, func(a, b thread.Issue) int { return a.Number - b.Number })
	var threads []thread.Thread
	for _, issue := range set.Issues {
		comments := slices.DeleteFunc(slices.Clone(set.Comments), func(c thread.Comment) bool { return c.Issue != issue.Number })
		whole := thread.Thread{Issue: issue, Comments: comments}
		d.threads[issue.Number] = whole
		threads = append(threads, whole)
		if !issue.Closed {
			d.open = append(d.open, whole)
		}
	}
	d.History = history.New(threads...)
	return d
}

// run triages an issue, and fails the test if the card breaks a rule check.
func (d *demo) run(t testing.TB, issue thread.Thread) (card.Card, card.Run) {
	t.Helper()
	c, record, err := d.Run(t.Context(), issue, triage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	redactor := redact.Redactor{}
	talk := conversation.Read(issue, d.Pack, d.Trust)
	clean, _ := redactor.Thread(talk.WithoutMarkers(issue), talk.FromParticipant)
	report := extract.Report{Title: clean.Title, Body: clean.Body}
	for _, reply := range talk.Replies {
		report.Replies = append(report.Replies, extract.Reply{Text: redactor.Text(reply.Body)})
	}
	team := agent.Team{Issues: d, Code: d.Code, Redact: redactor.Text, Rubrics: d.Rubrics}
	for _, result := range team.Audit(t.Context(), agent.Case{Repo: d.Repo, Thread: clean, Report: report, Pack: d.Pack, Card: c}) {
		if result.Problem != "" {
			t.Errorf("#%d: %+v", c.Number, result)
		}
	}
	return c, record
}

// callsInARow counts the model calls that had to wait for another. Triage runs beside Research.
func callsInARow(record card.Run) int {
	beside, after := 0, 0
	for _, step := range record.Steps {
		if step.Name == string(agent.Triage) || step.Name == string(agent.Research) {
			beside = max(beside, step.Usage.ModelCalls)
		} else {
			after += step.Usage.ModelCalls
		}
	}
	return beside + after
}

// curious is a model that asks for two new things at each of its first steps.
func curious(t testing.TB, steps int) fakemodel.Script {
	var files []string
	err := fs.WalkDir(fixtures.Demo().Code, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return func(r fakemodel.Request) fakemodel.Reply {
		step := (len(r.Messages) - 2) / 3
		if len(r.Tools) == 0 || step >= steps {
			return fakemodel.Reply{}
		}
		return fakemodel.Reply{Calls: []fakemodel.Call{
			{Name: "read_file", Arguments: fmt.Sprintf(`{"path":%q,"line":0}`, files[step%len(files)])},
			{Name: "search_code", Arguments: fmt.Sprintf(`{"words":"config error %d"}`, step)},
		}}
	}
}

type budget struct{ issues, meanInARow, mostInARow, meanTokens, mostTokens float64 }

// spend measures the demo's open issues that reach a model at all.
func (d *demo) spend(t testing.TB) (b budget) {
	for _, issue := range d.open {
		if c, record := d.run(t, issue); c.Usage.ModelCalls > 0 {
			calls, tokens := float64(callsInARow(record)), float64(c.Usage.InputTokens)
			b = budget{b.issues + 1, b.meanInARow + calls, max(b.mostInARow, calls), b.meanTokens + tokens, max(b.mostTokens, tokens)}
		}
	}
	b.meanInARow, b.meanTokens = b.meanInARow/b.issues, b.meanTokens/b.issues
	return b
}

func TestBudgets(t *testing.T) {
	d := openDemo(t, fakemodel.New(t, nil).Client(t, ""))
	if b := d.spend(t); b.issues < 10 || b.mostInARow > 3 || b.mostTokens > 12000 {
		t.Errorf("with no tool: %+v", b)
	}
	long := d.threads[1]
	for i := range 400 {
		long.Body += fmt.Sprintf("\nThen, for the %dth time, I changed the config and it failed in the same way.", i)
	}
	if c, _ := d.run(t, long); c.Usage.InputTokens > 12000 {
		t.Errorf("a long report: %+v", c.Usage)
	}
	d.Model, d.open = fakemodel.New(t, curious(t, 100)).Client(t, ""), d.open[len(d.open)-8:]
	if b := d.spend(t); b.mostInARow <= 3 || b.meanTokens > 25000 {
		t.Errorf("with tools: %+v", b)
	}
}

func BenchmarkBudget(b *testing.B) {
	for _, tc := range []struct {
		name  string
		steps int
	}{{"no-tools", 0}, {"two-tool-steps", 2}, {"tools-until-stopped", 100}} {
		b.Run(tc.name, func(b *testing.B) {
			d := openDemo(b, fakemodel.New(b, curious(b, tc.steps)).Client(b, ""))
			var spent budget
			for b.Loop() {
				spent = d.spend(b)
			}
			b.ReportMetric(spent.issues, "issues")
			b.ReportMetric(spent.meanInARow, "mean-calls-in-a-row")
			b.ReportMetric(spent.mostInARow, "most-calls-in-a-row")
			b.ReportMetric(spent.meanTokens, "mean-input-tokens")
			b.ReportMetric(spent.mostTokens, "most-input-tokens")
		})
	}
}

func TestTheDemosVulnerabilityIsInNoOtherIssuesRequest(t *testing.T) {
	server := fakemodel.New(t, nil)
	d := openDemo(t, server.Client(t, ""))
	d.run(t, d.threads[61]) // about the same endpoint
	if sent := fmt.Sprint(server.Requests()); !strings.Contains(sent, "#82") || strings.Contains(sent, d.threads[82].Title) {
		t.Errorf("sent %s", sent)
	}
}

// TestRealServer needs a running model server; docs/models.md has the set-up.
// However poor the model, each card must pass the rule checks.
func TestRealServer(t *testing.T) {
	env := map[string]string{"OPENAI_BASE_URL": os.Getenv("DOCKET_TEST_MODEL_URL"), "DOCKET_MODEL_TIMEOUT": "20m"}
	client := must(llm.FromEnv(func(name string) string { return env[name] }, os.Getenv("OPENAI_MODEL"), nil))
	if client == nil {
		t.Skip("set DOCKET_TEST_MODEL_URL to run against a real server")
	}
	d := openDemo(t, nil)
	for _, decision := range []card.Decision{card.Ask, card.Brief, card.Route} {
		t.Run(string(decision), func(t *testing.T) {
			d.Model = nil
			issue := d.open[slices.IndexFunc(d.open, func(issue thread.Thread) bool {
				c, _ := d.run(t, issue)
				return c.Decision == decision
			})]
			d.Model = client
			c, record := d.run(t, issue)
			answered := false
			for _, step := range record.Steps {
				if step.Kind != card.RuleStep {
					t.Logf("%s %s: %s, %s, %s\n%s", step.Name, step.Args, step.Status, step.Took.Round(time.Second), step.Result, step.Detail)
				}
				answered = answered || step.Usage.OutputTokens > 0 && step.Status != card.Failed
			}
			if !answered || c.Draft == nil || c.Usage.CostUnknown || c.Usage.Cost > 0 {
				t.Fatalf("want a draft, at no cost, from a model that answered: %+v, %q", c.Usage, c.Warnings)
			}
			t.Logf("#%d %s: %+v %q\n%s", c.Number, c.Decision, c.Usage, c.Warnings, c.Draft.Body)
		})
	}
}
