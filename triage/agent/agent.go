// Package agent is the pipeline's team of model agents: Triage beside Research,
// then Response, which chooses the move, then the Critic. They start from the rules' evidence and only
// read. Nothing that a model says leaves this package without passing its rule
// checks, and whatever fails leaves the rules' result standing.
package agent

import (
	"context"
	"io/fs"
	"sync"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/thread"
)

// Model answers requests. *llm.Client is one.
type Model interface {
	Name() string
	Complete(ctx context.Context, r llm.Request) (llm.Reply, error)
}

// Issues is the repository's other issues. Their text need not be redacted.
type Issues interface {
	Thread(ctx context.Context, number int) (thread.Thread, error)
	Search(words string, limit int) []card.SimilarIssue
}

// Code is the files tracked at the chosen commit.
type Code interface {
	fs.FS
	Search(ctx context.Context, text string, docs bool, limit int) []suspect.Match
	History(ctx context.Context, path string, limit int) ([]card.Commit, error)
}

// Team does the model's part of a run.
type Team struct {
	Model   Model
	Critic  Model // nil: Model
	Issues  Issues
	Code    Code // nil: there is no code
	Redact  func(string) string
	Rubrics Rubrics
	Steps   *card.Recorder
}

// Case is an issue as the rules have worked it up.
type Case struct {
	Repo          thread.Repo
	Thread        thread.Thread       // redacted, with markers stripped
	Posts         []conversation.Post // docket's own comments in it
	Report        extract.Report
	Pack          *specpack.Pack
	Card          card.Card // so far
	CategoryFixed bool      // by a maintainer, the conversation, a label or a form
}

// category is the card's category. It is zero if the pack has none of that name.
func (c Case) category() specpack.Category {
	category, _ := c.Pack.Category(c.Card.Category)
	return category
}

// Findings is what Triage and Research add, checked. A zero part keeps the rules' result.
type Findings struct {
	Category    string // only when the model is confident, and quotes the report
	Severity    card.Severity
	OffTopic    bool                  // the report as a whole
	MayDisclose bool                  // it may describe a vulnerability, in words that the rules do not know
	Fields      map[string]card.Field // of the final category, to replace the rules'; one with no value is not given after all
	Language    string                // the reporter's, as an ISO 639 code
	Similar     []card.SimilarIssue   // the whole ranking
	Files       []card.SuspectedFile  // likewise
	Hypothesis  string                // the likely cause
	Source      Passage               // what answers the reporter's question
	Precedents  []Precedent
	Warnings    []string

	problems *problems // what has gone wrong so far, for Respond
}

// Passage is a part of a file that Research read.
type Passage struct{ Path, Text string }

// Investigate runs Triage beside Research. It cannot fail: an agent that does adds nothing but a warning.
func (t *Team) Investigate(ctx context.Context, c Case) Findings {
	f := Findings{problems: &problems{}} // each goroutine sets different parts
	repo := newReader(t, c)
	var wg sync.WaitGroup
	triage, research := t.start(Triage, t.Model, f.problems), t.start(Research, t.Model, f.problems)
	wg.Go(func() { triage.triage(ctx, c, &f) })
	wg.Go(func() { research.research(ctx, repo, &f) })
	f.Precedents = repo.precedents(ctx)
	wg.Wait()
	f.Warnings = f.problems.take()
	return f
}

// Role names an agent, its step, its prompt and its rubric.
type Role string

// The roles.
const (
	Triage   Role = "triage"
	Research Role = "research"
	Response Role = "response"
	Critic   Role = "critic"
	Summary  Role = "summary"
)

// clean makes a stranger's text fit to send or to log.
func (t *Team) clean(text string) string { return t.Redact(visible(text)) }
