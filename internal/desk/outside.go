package desk

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/thread"
)

// ErrWithheld reports an issue that may describe a vulnerability.
var ErrWithheld = agent.ErrWithheld

// Outside is a desk as coding agents and the user's own commands get it. What
// it gives them is redacted, and what they write is checked. It calls no model.
type Outside struct{ desk *Desk }

// Outside returns the desk's side for coding agents and commands.
func (d *Desk) Outside() Outside { return Outside{d} }

// tools returns the tools for a case of a pipeline.
func (o Outside) tools(ctx context.Context, p triage.Pipeline, c agent.Case) (agent.Outside, error) {
	notes, err := o.desk.store.Notes(ctx)
	var vulnerabilities []int
	for _, note := range notes {
		if specpack.PurposeOf(note.Choice.Category) == specpack.Security {
			vulnerabilities = append(vulnerabilities, note.Number)
		}
	}
	return p.Team().Outside(c, vulnerabilities), err
}

// threadTools returns tools that only read threads, and so wait for no index.
func (o Outside) threadTools(ctx context.Context) (agent.Outside, error) {
	s, err := o.desk.ready(ctx)
	if err != nil {
		return agent.Outside{}, err
	}
	return o.tools(ctx, triage.Pipeline{Pack: s.pack, Threads: threadReader{o.desk, asHeld}}, agent.Case{Pack: s.pack})
}

// Listed is what an agent asked of a list or a search.
type Listed struct {
	Tool             string
	Searched, Filter string // at most one
	From, To         int    // positions among the rows that it may see
}

// Listing words a page of what a list or a search found, marked as untrusted. That an
// issue matches would tell what it says, so one that is withheld, or that may match only
// by a secret, is left out before the rows are counted. A whole list has its bare number.
func (w *Workspace) Listing(ctx context.Context, l Listed, hits []Hit) (string, error) {
	_, query, err := parseSearch(l.Searched)
	if err != nil {
		return "", err
	}
	var rows []string
	var tools agent.Outside
	var last *Desk
	desks := w.Desks()
	for _, hit := range hits {
		if len(rows) > l.To {
			break
		}
		d := desks[slices.IndexFunc(desks, func(d *Desk) bool { return d.Repo().String() == hit.Repo })]
		t, _, err := d.source.Held(ctx, hit.Number)
		if err == nil && d != last {
			tools, err = d.Outside().threadTools(ctx)
			last = d
		}
		if err != nil {
			return "", err
		}
		if !query.MatchesMasked(t, tools.Mask) || l.Filter != "" && tools.Mask(t.Title) != t.Title {
			continue
		}
		repo := ""
		if w.Several() {
			repo = hit.Repo
		}
		row := tools.Row(t, standingOf(hit.Row), hit.Text, hit.Comment)
		if row != "" {
			rows = append(rows, repo+tools.Mask(row))
		} else if l.Searched+l.Filter == "" {
			rows = append(rows, fmt.Sprintf("%s#%d %s", repo, hit.Number, agent.Withheld))
		}
	}
	if len(rows) <= l.From {
		return "No issue matches.", nil
	}
	text := tools.Mark(l.Tool, strings.Join(rows[l.From:min(l.To, len(rows))], "\n"))
	if len(rows) > l.To {
		text += fmt.Sprintf("\nThere are more, from offset %d.", l.To)
	}
	return text, nil
}

func standingOf(row queue.Row) string {
	standing := row.State
	if !row.Closed() {
		standing += ", queue: " + string(row.Place)
	}
	if row.Draft != queue.NoDraft {
		standing += ", has a draft"
	}
	return standing
}

// Reading is what an outside agent is told about an issue.
type Reading struct {
	Text string // redacted, bounded and marked as untrusted
	AsOf *thread.Snapshot
}

func readingOf(t thread.Thread, text string) Reading {
	return Reading{text, new(t.Snapshot(byAPerson))}
}

func byAPerson(c thread.Comment) bool { return !c.Author.Bot }

// Issue returns an issue with its comments, as GitHub now has it, or ErrWithheld.
func (o Outside) Issue(ctx context.Context, number int) (Reading, error) {
	t, err := threadReader{o.desk, latest}.Thread(ctx, number)
	if err != nil {
		return Reading{}, err
	}
	tools, err := o.threadTools(ctx)
	if err != nil {
		return Reading{}, err
	}
	text, err := tools.Issue(ctx, number)
	if err != nil {
		return Reading{}, err
	}
	return readingOf(t, tools.Mark("get_issue", text)), nil
}

// Evidence returns what the rules make of an issue, or ErrWithheld. It saves nothing.
func (o Outside) Evidence(ctx context.Context, number int) (Reading, error) {
	w, err := o.workUp(ctx, number)
	if err != nil {
		return Reading{}, err
	}
	return readingOf(w.thread, w.tools.Mark("triage_issue", w.tools.Evidence(ctx))), nil
}

// workedUp is an issue with a draft, and the tools for the two.
type workedUp struct {
	desk   *Desk
	thread thread.Thread
	draft  Draft
	tools  agent.Outside
}

// workUp has the rules draft for an issue as GitHub now has it.
func (o Outside) workUp(ctx context.Context, number int) (w workedUp, err error) {
	w.thread, err = (threadReader{o.desk, latest}).Thread(ctx, number)
	if err != nil {
		return w, err
	}
	p, err := o.desk.evidence.pipeline(ctx, forever, asHeld)
	if err != nil {
		return w, err
	}
	run := o.desk.runner.runOn(ctx, &p, w.thread, RunOptions{})
	if run.err != nil {
		return w, run.err
	}
	w.desk, w.draft = o.desk, run.draft
	w.tools, err = o.tools(ctx, p, p.Case(w.thread, w.draft.Card))
	if err == nil && w.tools.Withholds(w.thread.Issue) {
		err = ErrWithheld
	}
	return w, err
}
