package triage

import (
	"slices"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/learn"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/thread"
)

// run is the state of one pass through the pipeline.
type run struct {
	*Pipeline
	opts    Options
	started time.Time
	steps   card.Recorder

	thread   thread.Thread // redacted
	report   extract.Report
	talk     *conversation.State
	answered bool // the question that the needs-info label stands for
	fixedBy  int  // see propose.Case
	verdict  classify.Verdict
	outcome  conversation.Outcome
	card     card.Card
	versions release.Versions
	topics   []card.Suggestion
	stock    []learn.StockReply
	habits   learn.Habits
	reply    card.Reply // a model's

	disclosure    classify.Disclosure // by the report, or by a reply that is owed an answer
	modelSuspects bool                // that the thread describes a vulnerability

	neighbours     []history.Neighbour
	contradictions []string
}

func (r *run) redactor() redact.Redactor { return redact.Redactor{Extra: r.Pack.Secrets} }

func (r *run) begin(name string) card.Step {
	return r.steps.Start(card.Step{Kind: card.RuleStep, Name: name})
}

// show hands the card so far to whoever is watching.
func (r *run) show() {
	if r.opts.OnDraft != nil {
		r.opts.OnDraft(r.finished())
	}
}

// finished returns the card as the contract has it.
func (r *run) finished() card.Card {
	c := r.card
	c.Usage = r.steps.Usage()
	c.Warnings = card.List(slices.Concat(r.Warnings, r.contradictions, c.Warnings))
	if r.verdict.Vulnerability { // leads would help an attacker as much as an engineer
		c.Similar, c.Files, c.Owners, c.OwnerReasons = nil, nil, nil, nil
	}
	r.warnOfDisclosure(&c)
	c.Similar, c.Files, c.Secrets = card.List(c.Similar), card.List(c.Files), card.List(c.Secrets)
	c.Moves, c.PullRequests = card.List(c.Moves), card.List(c.PullRequests)
	c.AreaLabels, c.Owners = card.List(r.suggestedLabels(c.Draft)), card.List(c.Owners)
	c.LabelReasons, c.OwnerReasons = card.List(c.LabelReasons), card.List(c.OwnerReasons)
	c.Turn.Asked, c.Turn.Waived = card.List(c.Turn.Asked), card.List(c.Turn.Waived)
	c.Completeness.Missing = card.List(c.Completeness.Missing)
	if c.Completeness.Fields == nil {
		c.Completeness.Fields = map[string]card.Field{}
	}
	return c
}

func (r *run) record(err error) card.Run {
	record := card.Run{
		ID: r.card.RunID, Number: r.card.Number, Start: r.started, Took: time.Since(r.started),
		Model: r.card.Model, Decision: r.card.Decision, Usage: r.steps.Usage(), Steps: r.steps.Steps(),
	}
	if err != nil {
		record.Error = err.Error()
	}
	return record
}
