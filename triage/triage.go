// Package triage is the pipeline: a thread and a pack go in, steps and a card
// come out. It only reads. Rules compute the score and the decision; a model,
// if there is one, adds evidence, chooses the move and words it, under rule checks.
package triage

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/thread"
)

// Threads gives the agents other issues of the repository.
type Threads interface {
	Thread(ctx context.Context, number int) (thread.Thread, error)
}

// Code is the repository's files at one commit, indexed.
type Code interface {
	agent.Code
	release.History
	Commit() string
	Rank(ctx context.Context, report suspect.Report) []card.SuspectedFile
	Owners(ctx context.Context, paths []string) []string
}

// Pipeline is what runs over one repository need. It is safe for concurrent use.
type Pipeline struct {
	Repo     thread.Repo
	Pack     *specpack.Pack
	Trust    conversation.Trust
	History  *history.Index
	Learned  *learn.Model   // nil to do without learned labels, owners and replies
	Labels   []thread.Label // the repository's; nil if they are not known
	Types    []string       // the issue types that can be set; nil if they are not known
	NoEvents bool           // so Learned may have taken a bot's labels for people's, and is sure of none
	Threads  Threads
	Code     Code     // nil if there is none
	Warnings []string // about the evidence as a whole; each card repeats them

	Model, Critic agent.Model // nil for rules alone
	Rubrics       agent.Rubrics
}

// Options vary one run.
type Options struct {
	Replay  bool // triage the issue as it stood when it was opened
	Choice  card.Choice
	KeptOut string // why the bot may not act; it makes the decision None
	// Unattended says that nobody reads the draft before it goes out.
	Unattended bool
	Comment    int64 // the comment whose arrival set off an unattended run, if one did
	// Instruction asks the model to change Current, the draft as it stands.
	Instruction, Current string
	OnStep               func(card.Step)
	// OnDraft gets the rules' card at once, and then the model's as it is written.
	OnDraft func(card.Card)
}

// Run triages one thread. The record of the run is returned even with an error.
// A model's failure is no error: it leaves the rules' draft, with a warning.
func (p *Pipeline) Run(ctx context.Context, t thread.Thread, opts Options) (card.Card, card.Run, error) {
	if opts.Replay {
		t = thread.Thread{Issue: t.AsOpened()}
	}
	r := &run{Pipeline: p, opts: opts, started: time.Now(), steps: card.Recorder{OnStep: opts.OnStep}}
	r.card = card.Card{Repo: p.Repo.String(), Number: t.Number, RunID: newRunID()}

	r.read(ctx, t)
	if err := ctx.Err(); err != nil {
		return r.finished(), r.record(err), err
	}
	r.classify()
	r.findSimilar()
	r.findFiles(ctx)
	r.recall()
	r.findReleases(ctx)
	r.score()
	r.compareVersions(ctx)
	r.decide()
	err := r.draft("draft")
	if err == nil {
		err = r.consult(ctx)
	}
	if err == nil {
		err = ctx.Err()
	}
	return r.finished(), r.record(err), err
}

func newRunID() string {
	var id [6]byte
	rand.Read(id[:]) //nolint:errcheck // it never fails
	return hex.EncodeToString(id[:])
}
