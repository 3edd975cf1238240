package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/pause"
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
	names := strings.Join(slices.Concat(p.AddLabels, p.Assignees), " ")
	if w.tools.Mask(names) != names {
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
	other := w.privateNamedIn(p.Body)
	if other != nil {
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
		last := shared.LastProposal()
		if last != seen {
			seen = last
			for _, d := range w.OpenDesks() {
				d.status.touch()
			}
		}
	}
}

// privateNamedIn returns another repository whose issue a text names, if that one is private or may be.
func (w workedUp) privateNamedIn(text string) *Desk {
	for _, other := range w.desk.workspace.Desks() {
		facts := other.Facts()
		if other == w.desk || facts.Known() && !facts.Private {
			continue
		}
		owner, name := regexp.QuoteMeta(other.id.Owner), regexp.QuoteMeta(other.id.Name)
		if regexp.MustCompile(`(?i)(^|[^\w./-]|` + owner + `/)` + name + `(#|/issues/)\d`).MatchString(text) {
			return other
		}
	}
	return nil
}
