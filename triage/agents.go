package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/propose"
	"github.com/docket/docket/triage/thread"
)

// consult has the agents work on the rules' draft, where that is worth a model call.
func (r *run) consult(ctx context.Context) error {
	switch {
	case r.Model == nil || r.isSensitive():
		return nil
	case r.setOffByBystander() && r.leftSilent():
		return r.take(card.Reply{Taken: true})
	case r.setOffByBystander() && (r.card.Draft == nil || r.card.Draft.Body == ""):
		return nil // an edit, or a turn that needs no comment, was paid for by the run that it set off
	case !r.card.Decision.Proposes() && (r.card.Decision != card.Wait || !r.talk.Edited()):
		return nil
	}
	r.show()
	rules := r.card
	findings := r.investigate(ctx)
	r.rescore(findings.Fields)
	answer, err := r.respond(ctx, findings)
	if err != nil { // cancelled, or an instruction was not followed: any other failure is a warning
		return err
	}
	if r.opts.Unattended && !answer.Passed { // a brief would repeat Research's reasons
		r.card.Similar, r.card.Files = rules.Similar, rules.Files
	}
	r.reply = answer.Reply
	r.judge()
	return r.draft("redraft")
}

// leftSilent reports whether an earlier run must have chosen to say nothing where
// the rules would speak. That leaves no marker, only the labels.
func (r *run) leftSilent() bool {
	draft, needsInfo := r.card.Draft, r.Pack.NeedsInfoLabel
	if draft == nil || r.thread.HasLabel(needsInfo) || len(r.card.Secrets) > 0 {
		return false
	}
	_, unapplied := thread.Split(draft.AddLabels, []string{needsInfo})
	maySayNothing := slices.ContainsFunc(propose.Choices(r.proposalCase(), propose.Occasion{}), func(m card.Move) bool { return m.Draft.Purpose == "" })
	return maySayNothing && len(unapplied) == 0
}

// setOffByBystander reports whether the bot was woken by a comment that is owed no answer.
func (r *run) setOffByBystander() bool {
	return r.opts.Comment != 0 && !slices.ContainsFunc(r.talk.Pending(), func(c thread.Comment) bool { return c.ID == r.opts.Comment })
}

func (r *run) team() *agent.Team {
	team := &agent.Team{
		Model: r.Model, Critic: r.Critic, Issues: issues{r}, Redact: r.redactor().Text,
		Rubrics: r.Rubrics, Steps: &r.steps,
	}
	if r.Code != nil {
		team.Code = r.Code
	}
	return team
}

// Team is the agents' team, for work that is not part of a run.
func (p *Pipeline) Team() *agent.Team { return (&run{Pipeline: p}).team() }

// Case is a thread with its finished card, as the agents would see them.
func (p *Pipeline) Case(t thread.Thread, c card.Card) agent.Case {
	r := &run{Pipeline: p}
	r.read(context.Background(), t)
	return agent.Case{Repo: p.Repo, Thread: r.thread, Posts: r.talk.Posts, Report: r.report, Pack: p.Pack, Card: c}
}

func (r *run) agentCase() agent.Case {
	return agent.Case{
		Repo: r.Repo, Thread: r.thread, Posts: r.talk.Posts, Report: r.report, Pack: r.Pack,
		Card: r.finished(), CategoryFixed: r.verdict.Fixed,
	}
}

// investigate runs the Triage and Research agents, and takes what they add to the evidence.
func (r *run) investigate(ctx context.Context) agent.Findings {
	r.card.Model = r.Model.Name()
	f := r.team().Investigate(ctx, r.agentCase())
	r.card.Warnings = append(r.card.Warnings, f.Warnings...)
	r.card.Severity = cmp.Or(f.Severity, r.card.Severity)
	category, ok := r.Pack.Category(f.Category)
	if ok && !r.verdict.Fixed {
		r.card.Category, r.card.CategorySure = category.Name, true
		r.verdict.Vulnerability = category.Is(specpack.Security)
	}
	r.verdict.OffTopic = r.verdict.OffTopic || f.OffTopic
	r.modelSuspects = f.MayDisclose
	if f.Similar != nil {
		r.setSimilar(f.Similar)
	}
	if f.Files != nil {
		r.card.Files = f.Files
	}
	return f
}

// respond has the Response agent choose the move and word it, and the Critic check both.
func (r *run) respond(ctx context.Context, f agent.Findings) (agent.Answer, error) {
	if err := r.compose(); err != nil || !r.card.Decision.Proposes() || r.isSensitive() || r.outcome.LastCall {
		return agent.Answer{}, err
	}
	request := agent.Request{
		Moves:       propose.Choices(r.proposalCase(), propose.Occasion{Passage: f.Source.Path != "", Instructed: r.opts.Instruction != ""}),
		Instruction: r.opts.Instruction, Current: r.opts.Current, Unattended: r.opts.Unattended,
	}
	if r.opts.OnDraft != nil {
		request.OnReply = func(soFar card.Reply) {
			if r.take(soFar) == nil {
				r.show()
			}
		}
	}
	answer, err := r.team().Respond(ctx, r.agentCase(), f, request)
	r.card.Warnings = append(r.card.Warnings, answer.Warnings...)
	return answer, err
}

// take decides and drafts again with a model's reply.
func (r *run) take(reply card.Reply) error {
	r.reply = reply
	r.judge()
	return r.compose()
}

// steered is the rules' outcome, turned between asking and briefing by the model's move.
func (r *run) steered(facts conversation.Facts) conversation.Outcome {
	outcome := r.talk.Decide(facts)
	if !r.reply.Taken {
		return outcome
	}
	reason := outcome.Reason
	if r.reply.Confidence != "" {
		reason = fmt.Sprintf("The model chose this, with %s confidence. %s", r.reply.Confidence, r.reply.Reason)
	}
	switch {
	case r.reply.Purpose == card.ToAsk:
		facts.Form, facts.Questions = card.Ask, r.reply.Asked
	case outcome.Decision == card.Ask:
		facts.Form = card.Brief
	}
	outcome = r.talk.Decide(facts)
	outcome.Reason = strings.TrimSpace(reason)
	return outcome
}

// Summarise has the model sum up a thread for a maintainer, as Markdown. Its usage is set even beside an error.
func (p *Pipeline) Summarise(ctx context.Context, t thread.Thread) (string, card.Usage, error) {
	r := &run{Pipeline: p}
	r.read(ctx, t)
	summary, err := r.team().Summarise(ctx, r.agentCase())
	return summary, r.steps.Usage(), err
}

// issues gives the agents' tools the repository's other issues. Under replay,
// they see only what existed when this one was opened.
type issues struct{ *run }

func (i issues) Thread(ctx context.Context, number int) (thread.Thread, error) {
	t, err := i.Threads.Thread(ctx, number)
	switch {
	case err != nil || !i.opts.Replay:
		return t, err
	case number == i.thread.Number:
		return i.thread, nil
	case t.CreatedAt.After(i.thread.CreatedAt) || (t.CreatedAt.Equal(i.thread.CreatedAt) && number > i.thread.Number):
		return thread.Thread{}, thread.ErrNotFound
	}
	return t.AsOf(i.thread.CreatedAt), nil
}

func (i issues) Search(words string, limit int) []card.SimilarIssue {
	var asOf *thread.Issue
	if i.opts.Replay {
		asOf = &i.thread.Issue
	}
	return i.History.Search(words, limit, asOf)
}
