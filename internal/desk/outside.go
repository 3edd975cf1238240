package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/pause"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

const (
	// MaxProposal is the most bytes in the comment of an outside agent, and in its note.
	MaxProposal = 16 << 10
	// proposalPoll is how soon a console notices what another process has proposed.
	proposalPoll = 250 * time.Millisecond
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

// Listing words what a list or a search found, marked as untrusted. A withheld issue is
// left out, since its matching would tell what it says, unless its bare number is wanted.
func (w *Workspace) Listing(ctx context.Context, source string, hits []Hit, showWithheld bool) (string, error) {
	var rows []string
	var tools agent.Outside
	var last *Desk
	desks := w.Desks()
	for _, hit := range hits {
		d := desks[slices.IndexFunc(desks, func(d *Desk) bool { return d.Repo().String() == hit.Repo })]
		t, _, err := d.source.Held(ctx, hit.Number)
		if err == nil && d != last {
			tools, err = d.Outside().threadTools(ctx)
			last = d
		}
		if err != nil {
			return "", err
		}
		repo := ""
		if w.Several() {
			repo = hit.Repo
		}
		if row := tools.Row(t, standingOf(hit.Row), hit.Text, hit.Comment); row != "" {
			rows = append(rows, repo+tools.Mask(row))
		} else if showWithheld {
			rows = append(rows, fmt.Sprintf("%s#%d %s", repo, hit.Number, agent.Withheld))
		}
	}
	if len(rows) == 0 {
		return "No issue matches.", nil
	}
	return tools.Mark(source, strings.Join(rows, "\n")), nil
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

// Proposal is what an outside agent would do about an issue.
type Proposal struct {
	card.Proposal
	Origin   string           // the agent's name
	Note     string           // for the maintainer
	Question bool             // the comment waits for an answer
	AsOf     *thread.Snapshot // of the agent's last reading; nil if there was none
}

// Propose checks a proposal, and saves it as the issue's draft. It never replaces a person's edit.
func (o Outside) Propose(ctx context.Context, number int, p Proposal) (Draft, error) {
	w, err := o.workUp(ctx, number)
	if err != nil {
		return Draft{}, err
	}
	if p.AsOf != nil && len(p.AsOf.Changes(w.thread, byAPerson)) > 0 {
		return Draft{}, fmt.Errorf("#%d has changed since you read it: read it again first", number)
	}
	if err := o.checkChanges(ctx, w, p.Proposal); err != nil {
		return Draft{}, err
	}
	d, err := w.checked(ctx, p)
	if err != nil {
		return Draft{}, err
	}
	stored, err := o.desk.store.SaveProposal(ctx, d)
	if err == nil && !stored {
		err = fmt.Errorf("the maintainer has edited or approved a draft for #%d, and it is kept", number)
	}
	return d, err
}

// checkChanges refuses what the repository lacks. Only a person may create a label.
func (o Outside) checkChanges(ctx context.Context, w workedUp, p card.Proposal) error {
	const mostChanges, labelBytes = 20, 2000
	if len(p.Changes()) > mostChanges {
		return fmt.Errorf("a proposal may make at most %d changes", mostChanges)
	}
	if names := strings.Join(slices.Concat(p.AddLabels, p.Assignees), " "); w.tools.Mask(names) != names {
		return errors.New("a label or a login holds a secret or an invisible character")
	}
	newLabels, unassignable := o.desk.source.UnknownNames(ctx, p.AddLabels, p.Assignees)
	_, absent := thread.Split(p.RemoveLabels, w.thread.Labels)
	both, _ := thread.Split(p.AddLabels, p.RemoveLabels)
	switch {
	case len(newLabels) > 0:
		return fmt.Errorf("the repository has no label %.60q; it has %s", newLabels[0], snip.Shorten(strings.Join(o.desk.Facts().Labels, ", "), labelBytes))
	case len(unassignable) > 0:
		return fmt.Errorf("%.60q cannot be assigned", unassignable[0])
	case len(absent) > 0:
		return fmt.Errorf("the issue has no label %.60q to remove", absent[0])
	case len(both) > 0:
		return fmt.Errorf("the label %q is both added and removed", both[0])
	case p.Close == nil || p.Close.DuplicateOf == 0:
		return nil
	case p.Close.DuplicateOf == w.thread.Number:
		return fmt.Errorf("#%d cannot be a duplicate of itself", w.thread.Number)
	}
	_, err := o.Issue(ctx, p.Close.DuplicateOf)
	return err
}

// checked returns the draft of a proposal, masked, and with what its comment was flagged for.
func (w workedUp) checked(ctx context.Context, p Proposal) (Draft, error) {
	const nameBytes, flagBytes = 40, 160
	p.Body = strings.TrimSpace(p.Body)
	switch {
	case p.IsEmpty():
		return Draft{}, errors.New("there is no comment and no change to propose")
	case max(len(p.Body), len(p.Note)) > MaxProposal:
		return Draft{}, fmt.Errorf("a comment or a note may have at most %d KiB", MaxProposal>>10)
	}
	if other := w.desk.privateNamedIn(p.Body); other != nil {
		return Draft{}, fmt.Errorf("the comment names an issue of %s, which is private: leave it out", other.Repo())
	}
	origin := draft.Origin{Name: snip.Shorten(snip.Flat(w.tools.Mask(p.Origin)), nameBytes), Note: strings.TrimSpace(w.tools.Mask(p.Note))}
	origin.Name = cmp.Or(origin.Name, "an agent")
	for _, flag := range w.tools.Check(ctx, p.Body, origin.Note) {
		origin.Flagged = append(origin.Flagged, snip.Shorten(flag.String(), flagBytes))
	}
	p.Body = w.tools.Mask(p.Body)
	return w.draft.From(origin, p.Proposal, p.Question), ctx.Err()
}

// AwaitProposals has the desks show what other processes propose, until ctx ends.
func (w *Workspace) AwaitProposals(ctx context.Context) {
	shared := w.Home().store // all sources have one state folder
	for seen := ""; pause.For(ctx, proposalPoll) == nil; {
		if last := shared.LastProposal(); last != seen {
			seen = last
			for _, d := range w.OpenDesks() {
				d.status.touch()
			}
		}
	}
}

// Origin is the outside agent that proposed the previewed draft, if one did.
func (p Preview) Origin() draft.Origin { return p.approval.Draft.Origin }
