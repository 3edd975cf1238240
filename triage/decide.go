package triage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/propose"
)

func (r *run) checklist() specpack.Checklist {
	category, _ := r.Pack.Category(r.card.Category)
	return category.Checklist
}

// waived is the maintainer's list if they have made one here, else the conversation's.
func (r *run) waived() []string {
	if r.opts.Choice.Waived != nil {
		return r.opts.Choice.Waived
	}
	return r.talk.Waived
}

func (r *run) score() {
	step := r.begin("score")
	r.weigh(nil)
	if len(r.checklist().Fields) == 0 {
		r.steps.End(step, card.Skipped, "no checklist for "+r.card.Category)
		return
	}
	step.Detail = r.given()
	r.steps.End(step, card.Done, r.standing())
}

func (r *run) decide() {
	step := r.begin("decide")
	r.judge()
	r.steps.End(step, card.Done, r.card.Reasoning)
}

// rescore scores and decides again with what a model found, and reports only what that changed.
func (r *run) rescore(found map[string]card.Field) {
	step, standing, decision := r.begin("rescore"), r.standing(), r.card.Decision
	r.weigh(found)
	r.judge()
	var changes []string
	if r.card.Decision != decision {
		changes = append(changes, fmt.Sprintf("%s instead of %s", r.card.Decision, decision))
	}
	if r.standing() != standing && len(r.checklist().Fields) > 0 {
		changes = append(changes, "now "+r.standing())
	}
	step.Detail = r.given()
	r.steps.End(step, card.Done, cmp.Or(strings.Join(changes, "; "), "no change"))
}

// weigh extracts the checklist's fields and scores them. A model's findings
// replace the rules', and one with no value says that the field is not given.
func (r *run) weigh(found map[string]card.Field) {
	list := r.checklist()
	fields := extract.Fields(r.report, list, r.Pack)
	maps.Copy(fields, found)
	maps.DeleteFunc(fields, func(_ string, f card.Field) bool { return f == card.Field{} })
	r.card.Completeness, r.contradictions = extract.Score(r.report, list, r.Pack, fields, r.waived())
}

// standing is the score in one line.
func (r *run) standing() string {
	c := r.card.Completeness
	line := fmt.Sprintf("%d/%d", c.Score, c.Threshold)
	if len(c.Missing) > 0 {
		line += "  missing: " + strings.ReplaceAll(strings.Join(c.Missing, ", "), "_", " ")
	}
	return line
}

// given lists the fields that were found.
func (r *run) given() (lines string) {
	fields := r.card.Completeness.Fields
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		lines += fmt.Sprintf("%s: %s\n", name, fields[name].Value)
	}
	return lines
}

// judge puts the decision on the card.
func (r *run) judge() {
	c := r.proposalCase()
	facts := conversation.Facts{
		OffTopic:      r.verdict.OffTopic || r.strayed(),
		Vulnerability: r.verdict.Vulnerability,
		HasChecklist:  len(r.checklist().Fields) > 0,
		Score:         r.card.Completeness.Score,
		KeptOut:       r.opts.KeptOut,
		Form:          r.opts.Choice.Form,
		Reconsider:    r.opts.Choice.Category != "" || len(r.opts.Choice.Waived) > len(r.talk.Waived),
		People:        propose.People(c),
	}
	facts.Questions, facts.Why = propose.Questions(c)
	r.outcome = r.steered(facts)
	r.card.Decision, r.card.Reasoning, r.card.Round = r.outcome.Decision, r.outcome.Reason, r.outcome.Round
	r.card.Turn = r.outcome.Turn
	r.card.Turn.Waived = r.waived()
}

// strayed reports whether everything that we owe an answer to is off topic.
func (r *run) strayed() bool {
	pending := r.talk.Pending()
	for _, c := range pending {
		if c.ID == 0 || !classify.OffTopicReply(r.text(c), r.thread.Issue, r.Pack) {
			return false
		}
	}
	return len(pending) > 0
}

// draft writes the proposals, as a step of that name if there is a draft among them.
func (r *run) draft(name string) error {
	if !r.card.Decision.Proposes() {
		return r.compose()
	}
	step := r.begin(name)
	if err := r.compose(); err != nil {
		r.steps.End(step, card.Failed, err.Error())
		return err
	}
	step.Detail = r.card.Draft.Body
	r.steps.End(step, card.Done, r.card.Draft.Summary())
	return nil
}

func (r *run) compose() error {
	result, err := propose.For(r.proposalCase())
	r.card.Draft, r.card.Moves, r.card.Brief = result.Draft, result.Moves, result.Brief
	return err
}

func (r *run) proposalCase() propose.Case {
	c := propose.Case{
		Case: compose.Case{
			Repo: r.Repo, Issue: r.thread.Issue, Pack: r.Pack, Card: r.finished(),
			Outcome: r.outcome, Earlier: r.talk.Posts, Versions: r.versions, Reply: r.reply,
			Support: r.Pack.SupportOr(r.habits.Forum),
		},
		Thread: r.thread, Report: r.report, Talk: r.talk, Answered: r.answered, Form: r.opts.Choice.Form, Stock: r.stock,
		Habits: r.habits, FixedBy: r.fixedBy, Unattended: r.opts.Unattended,
		Sensitive: r.isSensitive(),
	}
	pending := r.talk.Pending()
	if len(pending) > 0 {
		c.Latest = r.text(pending[len(pending)-1])
	}
	return c
}
