package agent

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

func TestAuditFindsEachFault(t *testing.T) {
	add := func(text string) func(*Case) { return func(c *Case) { c.Card.Draft.Body += "\n" + text } }
	for want, spoil := range map[string]func(*Case){
		"":                   func(*Case) {},
		"triage/quotes":      func(c *Case) { c.Card.Completeness.Fields = map[string]card.Field{"device": {Quote: "a ThinkPad"}} },
		"research/paths":     func(c *Case) { c.Card.Files[1].Path = "gone.go" },
		"research/commits":   func(c *Case) { c.Card.Files[0].Why = "Broken by 9f8e7d6." },
		"research/versions":  func(c *Case) { c.Card.Files[0].Why = "Broken in 9.9." },
		"research/issues":    func(c *Case) { c.Card.Similar[1].Relevance = card.Duplicate },
		"response/questions": func(c *Case) { c.Card.Turn.Waived = c.Card.Turn.Asked },
		"response/repeats":   func(c *Case) { c.Posts = []conversation.Post{{Text: "2. Which device is it?"}} },
		"response/secrets":   add("What is your password?"),
		"response/links":     add("[more](https://github.com/acme/other)"),
		"response/mentions":  add("cc @acme/triage-team"),
		"response/markup":    add("<!-- hidden -->"),
		"response/paths":     add("See `gone.go`."),
		"response/commits":   add("Since 9f8e7d6."),
		"response/issues":    add("See #4242."),
		"response/versions":  add("Try 9.9."),
		"response/promises":  add("We will fix it."),
	} {
		s := newScene(t, nil)
		s.Repo, s.Card.Commit, s.Pack.EscalationMentions = thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"}, "f00d", []string{"@acme/triage"}
		s.Card.Draft = &card.Proposal{Body: "`#50` is like #10, since 2.4.1. cc @acme/triage\n\n1. Which device is it?\n\n<details>\n\n> @quoted\n\n" +
			"[`config/load.go:4`](" + s.Repo.Permalink("f00d", "config/load.go", 4) + ")\n</details>"}
		// A file's own history has neither a merge nor a commit from before a rename.
		s.Card.Files[0].Why, s.Card.Files[0].Commits = "Changed in abc1234.", []card.Commit{{SHA: "0ld0name"}}
		spoil(&s.Case)
		var failed []string
		for _, r := range s.Audit(t.Context(), s.Case) {
			if r.Problem != "" {
				failed = append(failed, string(r.Role)+"/"+string(r.Check))
			}
		}
		if got := strings.Join(failed, " "); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("want %q to fail, got %q", want, got)
		}
	}
}

func TestAuditAcceptsWhatTheRulesCite(t *testing.T) {
	s := newScene(t, nil)
	s.Card.Brief = "A model's lead, with #4242.\n\n- #10 (fixed by #31 in v2.5.0).\n  - 9f8e7d6abc Load lazily (2026-01-02)\n"
	for body, want := range map[string]bool{s.Card.Brief: true, "This was fixed by #31 in v2.5.0, with 9f8e7d6abc.": false} {
		s.Card.Draft = &card.Proposal{Body: body}
		if failed := slices.ContainsFunc(s.Audit(t.Context(), s.Case), func(r Result) bool { return r.Problem != "" }); failed != want {
			t.Errorf("%q: failed is %t", body, failed)
		}
	}
}

func rubricFile(text string) fstest.MapFS { return fstest.MapFS{"triage.yaml": {Data: []byte(text)}} }

func TestJudgeUsesTheUsersRubric(t *testing.T) {
	s := newScene(t, script{"critic": {{With: object{"scores": object{"apt": 4, "tidy": 8}}}}})
	builtIn := s.Rubrics.Version()
	var err error
	s.Rubrics, err = LoadRubrics(rubricFile("pass: 6\ncriteria: [{name: apt, weight: 3, question: Is it apt}, {name: tidy, weight: 1, question: Tidy}]"))
	if err != nil || s.Rubrics.Version() == builtIn {
		t.Fatalf("version %s, %v", builtIn, err)
	}
	if v, err := s.Judge(t.Context(), s.Case, Triage); err != nil || v.Score != 5 || v.Passed() || v.Usage.ModelCalls != 1 {
		t.Errorf("got %+v, %v", v, err)
	}
	contains(t, s.server.Requests()[0].Text(), "apt: Is it apt", "Category: bug", panicLine)
	for _, role := range []Role{Research, Response} {
		if v, err := s.Judge(t.Context(), s.Case, role); err != nil || !v.Passed() {
			t.Errorf("%s: %+v, %v", role, v, err)
		}
	}
}

func TestBadRubrics(t *testing.T) {
	const criteria = "\ncriteria: [{name: a, weight: 1, question: q}]"
	for text, want := range map[string]string{
		"":                                     "at least one",
		"pass: 70" + criteria:                  "at most 10",
		"pas: 7" + criteria:                    "line 1",
		"pass: 7\nchecks: [quots]" + criteria:  `no check "quots"`,
		"pass: 7\ncriteria: [{name: Two Way}]": "criterion 1",
	} {
		if _, err := LoadRubrics(rubricFile(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "triage.yaml") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
