package compose

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/thread"
)

var update = flag.Bool("update", false, "rewrite the expected comments in testdata")

// All reports in these tests are invented.
const (
	steps   = "steps_to_reproduce"
	version = "version"
	message = "error_message"
)

var holdLock = card.Commit{SHA: strings.Repeat("b", 40), Subject: "Hold the lock longer", Date: time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)}

// newCase is a first reply to ann's report of a bug.
func newCase(t *testing.T, decision card.Decision) *Case {
	t.Helper()
	pack, err := specpack.Load(specpack.Sources{})
	if err != nil {
		t.Fatal(err)
	}
	pack.NeedsInfoLabel, pack.EscalationLabel, pack.EscalationMentions = "needs-info", "escalated", []string{"@acme/core"}
	return &Case{
		Repo:  thread.Repo{Host: "github.com", Owner: "acme", Name: "widget"},
		Issue: thread.Issue{Number: 9, Title: "[Bug]: Sync loses rows", Author: thread.Author{Login: "ann"}},
		Pack:  pack,
		Card: card.Card{
			Category: "bug", CategorySure: true, Severity: card.SeverityMedium, Decision: decision, Round: 1,
			Turn:         card.Turn{Participant: "ann"},
			Completeness: card.Completeness{Score: 75, Fields: map[string]card.Field{}},
		},
	}
}

func (c *Case) reported(name, value string) {
	c.Card.Completeness.Fields[name] = card.Field{Value: value, Quote: value}
	c.Issue.Body += value + "\n"
	c.Latest = c.Issue.Body
}

func (c *Case) pastedError(name string) {
	c.Issue.Body += "```\n"
	c.reported(name, "sync: lock is held")
	c.Issue.Body += "```\n"
}

func (c *Case) replied(name, value string) {
	c.Card.Completeness.Fields[name] = card.Field{Value: value, Quote: value}
	c.Earlier, c.Latest = []conversation.Post{{Text: "Thanks for the report."}}, value
}

func (c *Case) lacks(names ...string) { c.Card.Turn.Asked, c.Card.Completeness.Missing = names, names }

func (c *Case) repeats(state string, reason thread.Reason) {
	c.Card.Similar = []card.SimilarIssue{
		{Number: 4, State: state, Reason: reason, Relevance: card.Duplicate, Why: "same error message"},
		{Number: 5, State: "open", Relevance: card.Related, Why: "shares Cannot, already", SharedWords: []string{"Cannot", "already"}},
		{Number: 6, State: "open", Relevance: card.Weak, Why: "shares rows"},
	}
}

// TestComments compares each comment with testdata/NAME.md. A name starts with its purpose.
func TestComments(t *testing.T) {
	for name, arrange := range map[string]func(*Case){
		"ask_one":  func(c *Case) { c.lacks(version) },
		"ask_bare": func(c *Case) { c.lacks(steps, version, "actual_behavior") },
		"ask_after_error": func(c *Case) {
			c.pastedError(message)
			c.lacks(steps, version)
		},
		"ask_after_paste": func(c *Case) {
			c.Issue.Body = "```ini\n[sync]\n```\n"
			c.reported(version, "2.4.1")
			c.lacks(steps)
		},
		"ask_after_no_error": func(c *Case) {
			c.reported(message, "There is no error message.")
			c.lacks(steps, version)
		},
		"ask_again": func(c *Case) {
			c.Card.Round, c.Earlier = 3, []conversation.Post{{Text: "What steps reproduce it? A small example that we can run is ideal."}}
			c.Card.Completeness.Fields[version] = card.Field{Value: "latest", Quote: "latest", Invalid: true}
			c.lacks(steps, version)
		},
		"ask_error_in_screenshot": func(c *Case) {
			c.reported(steps, "$ widget sync\n$ widget sync")
			c.Card.Category, c.Issue.Body = "runtime", c.Issue.Body+"![a](https://demo.example/a.png)"
			c.lacks(message)
		},
		"brief_regression": func(c *Case) {
			c.reported(version, "v2.4.1")
			c.pastedError(message)
			tags := []release.Tag{{Name: "v2.3.0"}, {Name: "v2.4.1"}, {Name: "v2.4.2"}, {Name: "v2.5.0"}}
			c.Versions = release.Versions{Releases: release.Of(tags, time.Time{}), Working: "2.3.0", Broken: "v2.4.1", Between: []card.Commit{holdLock}}
			c.Card.PullRequests = []card.PullRequest{{Number: 12, State: "open", Closes: true}}
		},
		"ask_nothing_missing": func(*Case) {},
		"ask_two_of_a_kind": func(c *Case) {
			c.Pack.Categories = []specpack.Category{{Name: "bug", Checklist: specpack.Checklist{Fields: []specpack.Field{
				{Name: steps, Label: "Steps to reproduce"}, {Name: "repro", Label: "Repro"}, {Name: "reproduction_url", Label: "Reproduction URL"},
			}}}}
			c.lacks(steps, "repro", "reproduction_url")
		},
		"ask_duplicate_with_secret": func(c *Case) {
			c.Card.Secrets = []string{"an API key"}
			c.repeats("open", "")
			c.lacks(version)
		},
		"ask_newcomer": func(c *Case) {
			c.Card.Turn.Participant = "bob"
			c.lacks(version)
		},
		"brief_with_leads": func(c *Case) {
			c.reported(steps, "1. Open [the demo](https://demo.example/a) as @root\n2. Run ``widget sync``\n**Result:** ![rows](https://demo.example/a.png)")
			c.reported(version, "2.4.1")
			c.pastedError("actual_behavior")
			c.pastedError(message)
			c.repeats("closed", thread.Completed)
			c.Card.Commit = strings.Repeat("a", 40)
			c.Card.Files = []card.SuspectedFile{
				{Path: "sync/lock.go", Line: 12, Confidence: card.High, Why: "in the stack trace", Commits: []card.Commit{holdLock}},
				{Path: "main.go", Confidence: card.Low},
			}
		},
		"escalate_long_error": func(c *Case) {
			c.replied(message, "```\n"+strings.Repeat("/a-deep-folder", 12)+"/lock.c:9:1: error: no such type\n```")
		},
		"brief_after_reply": func(c *Case) {
			c.reported("actual_behavior", c.Issue.Title)
			c.replied(steps, "Run the sync twice.")
			c.Card.Completeness.Fields[version] = card.Field{Value: "latest", Invalid: true}
			c.lacks(version)
		},
		"brief_objected": func(c *Case) {
			c.reported(version, "widget 2.4.1")
			c.Outcome.Objected, c.Latest = true, "> Summary\n\nThat's not the cause."
		},
		"escalate_after_rounds": func(c *Case) {
			c.reported("actual_behavior", "```\n3 rows\n```\nbut there were four.")
			c.lacks(steps, version)
		},
		"redirect_off_topic": func(c *Case) {
			c.Card.Turn.Strike, c.Pack.Contacts = true, []specpack.Contact{{Name: "Forum", URL: "https://forum.example/"}}
		},
		"redirect_last_call":     func(c *Case) { c.Card.Turn.Strike, c.Outcome.LastCall = true, true },
		"redirect_vulnerability": func(c *Case) { c.Pack.SecurityContact = "security@acme.example" },
		"redirect_question":      func(c *Case) { c.Card.Decision, c.Support = card.Route, "https://forum.example/" },
		"duplicate_open":         func(c *Case) { c.repeats("open", "") },
		"fixed_released": func(c *Case) {
			c.repeats("closed", thread.Completed)
			c.Card.Similar[0].Fix = card.Fix{FixedBy: 7, Release: "v2.5.0"}
		},
		"answer_from_before": func(c *Case) {
			c.repeats("closed", thread.Completed)
			c.Card.Similar[0].Ending = "@bob Set `retries = 0`."
		},
	} {
		t.Run(name, func(t *testing.T) {
			purpose, _, _ := strings.Cut(name, "_")
			c := newCase(t, card.Decision(purpose))
			arrange(c)
			original, _ := c.Card.Duplicate()
			body, err := Write(*c, Comment{Purpose: card.Purpose(purpose), Asked: c.Card.Turn.Asked, Match: original, Private: c.Pack.SecurityContact != ""})
			if err != nil {
				t.Fatal(err)
			}
			path, got := filepath.Join("testdata", name+".md"), body+"\n"
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(path); err != nil || got != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("got\n%s\nwant (%v)\n%s", got, err, want)
			}
		})
	}
}
