package triage

import (
	"cmp"
	"context"
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/thread"
)

// wantsModel reports whether a model could change anything. What may be a
// vulnerability report is never sent to one.
func (r *run) wantsModel() bool {
	switch {
	case r.Model == nil || r.verdict.Vulnerability || r.disclosure != classify.NoDisclosure:
		return false
	case r.setOffByBystander():
		// An edit, or a turn that needs no comment, leaves no marker. The run that it set off has paid for it.
		return r.card.Draft != nil && r.card.Draft.Body != ""
	}
	return r.card.Decision.Proposes() || (r.card.Decision == card.Wait && r.talk.Edited())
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

// Case is a thread with its finished card, as the agents would see them.
func (p *Pipeline) Case(t thread.Thread, c card.Card) agent.Case {
	r := &run{Pipeline: p}
	r.read(t)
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
	if category, ok := r.Pack.Category(f.Category); ok && !r.verdict.Fixed {
		r.card.Category, r.card.CategorySure = category.Name, true
		r.verdict.Vulnerability = category.Is(specpack.Security)
	}
	r.verdict.OffTopic = r.verdict.OffTopic || f.OffTopic
	if r.opts.Unattended { // Research's reasons would go out in a brief, and the Critic does not read them
		return f
	}
	if f.Similar != nil {
		r.setSimilar(f.Similar)
	}
	if f.Files != nil {
		r.card.Files = f.Files
	}
	return f
}

// respond has the Response agent word the draft and the Critic check it.
func (r *run) respond(ctx context.Context, f agent.Findings) error {
	if !r.card.Decision.Proposes() || r.verdict.Vulnerability {
		return r.draft("redraft", card.Wording{})
	}
	words, warnings, err := r.team().Respond(ctx, r.agentCase(), f, agent.Request{
		Instruction: r.opts.Instruction,
		Unattended:  r.opts.Unattended,
		Current:     r.redactor().Text(r.opts.Current),
		OnWording: func(soFar card.Wording) {
			if r.opts.OnDraft != nil && r.compose(soFar) == nil {
				r.show()
			}
		},
	})
	r.card.Warnings = append(r.card.Warnings, warnings...)
	if err != nil { // cancelled, or an instruction was not followed: any other failure is a warning
		return err
	}
	return r.draft("redraft", words)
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
