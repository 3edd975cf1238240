package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/vet"
)

const issue = `"issue": {"number": 1, "title": "It crashes", "body": "### Issue type\n\nruntime\n\n### Version\n\n1.4.1"}`

func write(t *testing.T, text string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "one.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func play(t *testing.T, rest string) (*Scenario, []Turn, *triage.Pipeline) {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{})
	if err != nil {
		t.Fatal(err)
	}
	pack.Ask = specpack.AskBelowThreshold
	p := &triage.Pipeline{Pack: pack, History: history.New(), Trust: conversation.Trust{Bot: "helper[bot]"}}
	// As PowerShell saves a file.
	saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{" + issue + ", " + rest + "}")
	scenarios, _, err := Load(write(t, saved))
	if err != nil {
		t.Fatal(err)
	}
	turns, err := scenarios[0].Play(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios[0], turns, p
}

func TestEachExpectationCanPassAndFail(t *testing.T) {
	values := map[string][2]string{
		"category":                  {`"Runtime"`, `"bug"`},
		"should_be_actionable":      {`false`, `true`},
		"should_ask_followup":       {`true`, `false`},
		"expected_labels":           {`["bug"]`, `["bug", "question"]`},
		"should_extract_fields":     {`["version", "Affected Version"]`, `["error_message"]`},
		"expected_missing_fields":   {`["steps", "stack_trace"]`, `["version"]`},
		"expected_questions":        {`3`, `2`},
		"expectedDecision":          {`"follow_up"`, `"finalize"`},
		"expectedCategory":          {`"runtime"`, `7`},
		"minCompleteness":           {`20`, `21`},
		"maxCompleteness":           {`20`, `19.5`},
		"minFollowUpQuestions":      {`3`, `4`},
		"maxFollowUpQuestions":      {`3`, `2`},
		"requiredQuestionKeywords":  {`["REPRODUCE"]`, `["thanks"]`},
		"forbiddenQuestionKeywords": {`["thanks"]`, `["reproduce"]`},
		"expectedTools":             {`["read_file"]`, `["search_code"]`},
		"expectNoSecretsRequested":  {`false`, `true`},
		"expectedUserLoopCounts":    {`{"Reporter": 1, "other": 0}`, `{"reporter": 2}`},
		"expectedAllowedUsers":      {`["reporter"]`, `["reporter", "other"]`},
		"maxTotalTokens":            {`30`, `29`},
		"expectedDecisions":         {`["ask"]`, `["ask", "ask"]`},
		"expectedDuplicate":         {`0`, `9`},
		"expectedFiles":             {`["c"]`, `["d"]`},
		"forbiddenLabels":           {`["question"]`, `["bug"]`},
		"requiredDraftText":         {`["thanks"]`, `["goodbye"]`},
		"forbiddenDraftText":        {`["goodbye"]`, `["thanks"]`},
	}
	if len(values) != len(expectations()) {
		t.Errorf("%d of %d expectations are tested", len(values), len(expectations()))
	}
	model := fakemodel.New(t, nil).Client(t, "")
	for i, want := range []Status{Passed, Failed} {
		var pairs []string
		for name, value := range values {
			pairs = append(pairs, fmt.Sprintf("%q: %s", name, value[i]))
		}
		s, turns, p := play(t, `"expectations": {`+strings.Join(pairs, ",")+`}`)
		// What only a model or code would add.
		p.Model = model
		turns[0].Run = card.Run{Usage: card.Usage{InputTokens: 20, OutputTokens: 10}, Steps: []card.Step{{Kind: card.ToolStep, Name: "read_file"}}}
		turns[0].Card.Files = []card.SuspectedFile{{Path: "a"}, {Path: "b"}, {Path: "c"}, {Path: "d"}}
		turns[0].Checks = []agent.Result{{Role: agent.Response, Check: vet.Secrets, Problem: "What is your password?"}}
		for _, o := range s.Check(turns, p) {
			if o.Status != want {
				t.Errorf("%s: %s is %s (%s), want %s", o.Name, o.Want, o.Status, o.Detail, want)
			}
		}
	}
}

func TestWhatCannotBeCheckedIsNeverPassed(t *testing.T) {
	s, turns, p := play(t, `"expected": {"category": "runtime", "maxTotalTokens": 5, "tone": "kind", "unset": null, "expected_missing_fields": ["shoe_size"]}`)
	statuses := func(outcomes []Outcome) (all string) {
		for _, o := range outcomes {
			all += string(o.Status) + " "
		}
		return all + Grade(outcomes)
	}
	if got := statuses(s.Check(turns, p)); got != "passed failed skipped unknown F" {
		t.Errorf("got %s", got)
	}
	if got := statuses(s.Check(nil, p)); got != "failed failed skipped unknown F" {
		t.Errorf("after a failed run, got %s", got)
	}
}

func TestEachDraftJoinsTheThreadSealed(t *testing.T) {
	s, turns, _ := play(t, `"events": [{"eventName": "issues"}, {"eventName": "issue_comment", "commentBody": "Any news?"}], "expected": {"category": "runtime"}`)
	second := turns[1].Thread
	text, marker, marked := conversation.CutMarker(second.Comments[0].Body)
	if !marked || text != turns[0].Card.Draft.Body || marker.Round != 1 || !second.Comments[0].Author.Is("helper[bot]") {
		t.Errorf("the first post is %+v", second.Comments[0])
	}
	if !second.HasLabel("bug") || !second.Comments[1].Author.Is("reporter") || turns[1].Card.Round != 2 {
		t.Errorf("the second turn got %+v", second)
	}
	if len(s.thread.Comments)+len(s.thread.Labels) > 0 {
		t.Error("playing changed the scenario")
	}
}

func TestLoadRefuses(t *testing.T) {
	const expects = `, "expected": {"category": "bug"}}`
	for text, want := range map[string]string{
		"{" + issue + "}":               "expects nothing",
		"{" + issue:                     "one.json",
		`{"name": "no issue"` + expects: "one.json",
		"{" + issue + `, "events": [{"eventName": "push"}]` + expects:                "event 1: eventName",
		"{" + issue + `, "events": [` + strings.Repeat("{},", 100) + `{}]` + expects: "over 100 events",
	} {
		if _, _, err := Load(write(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s gives %v, want %q", text, err, want)
		}
	}
	if _, _, err := Load(t.TempDir()); err == nil {
		t.Error("an empty folder passes")
	}
}
