package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/docket/docket/internal/outbox"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// Draft is a proposal with its card. Change one with its methods, and Save the result.
type Draft = draft.Draft

// ErrNoDraft reports an issue with no saved draft.
var ErrNoDraft = store.ErrNotFound

// Drafts makes, finds and keeps a desk's drafts.
type Drafts struct{ desk *Desk }

// Current returns what to show for an issue: its saved draft if that is edited
// or still fits the thread, and otherwise a rules draft, made in milliseconds
// and not saved. For Wait and None the proposal is empty, and can be added to.
func (ds Drafts) Current(ctx context.Context, number int) (Draft, error) {
	saved, err := ds.Saved(ctx, number)
	switch {
	case errors.Is(err, ErrNoDraft):
	case err != nil || saved.Edited:
		return saved, err
	case saved.Single || saved.Card.Model != "":
		if changes, err := ds.staleness(ctx, saved); err == nil && len(changes) == 0 {
			return saved, nil
		}
	}
	d, err := ds.byRules(ctx, number, RunOptions{FromMirror: true})
	c := d.Card
	if d.Basis.Closed { // only Triage works up a closed issue
		c.Decision, c.Reasoning, c.Draft, c.Solved = card.None, "The issue is closed.", nil, false
		d = draft.New(c, d.Basis, d.NeedsInfo)
	}
	return d, err
}

// byRules drafts with no model, and saves nothing.
func (ds Drafts) byRules(ctx context.Context, number int, opts RunOptions) (Draft, error) {
	p, err := ds.desk.evidence.pipeline(ctx, briefly, asHeld)
	if err != nil {
		return Draft{}, err
	}
	opts.Batch, opts.selected = true, true
	run := ds.desk.runner.runOne(ctx, &p, number, opts)
	return run.draft, run.err
}

// blank returns a draft that proposes nothing, on the thread as GitHub now has it.
func (ds Drafts) blank(ctx context.Context, number int) (Draft, error) {
	d, err := ds.byRules(ctx, number, RunOptions{})
	return d.Cleared(), err
}

// staleness says how the mirror's thread differs from the one that a draft was written for.
func (ds Drafts) staleness(ctx context.Context, d Draft) ([]string, error) {
	t, _, err := ds.desk.source.Held(ctx, d.Card.Number)
	if err != nil {
		return nil, err
	}
	s := ds.desk.current()
	return outbox.Staleness(d, t, s.pack, s.trust), nil
}

// Saved returns an issue's saved draft, or ErrNoDraft.
func (ds Drafts) Saved(ctx context.Context, number int) (Draft, error) {
	d, err := ds.desk.store.Draft(ctx, number)
	d.NeedsInfo = cmp.Or(d.NeedsInfo, ds.desk.Pack().NeedsInfoLabel) // state format 1 did not store it
	return d, err
}

// SavedDraft is a saved draft or an unsent approval, as a list shows it.
type SavedDraft struct {
	Repo     string           `json:"repo"`
	Number   int              `json:"number"`
	Title    string           `json:"title"`
	State    queue.DraftState `json:"state"`
	Decision card.Decision    `json:"decision"`
	Draft    card.Proposal    `json:"draft"`
	SavedAt  time.Time        `json:"saved_at"`
	Problem  string           `json:"problem,omitempty"` // why an approval is unsent
	Origin   draft.Origin     `json:"origin,omitzero"`
}

var draftStates = map[store.Editor]queue.DraftState{store.Nobody: queue.Drafted, store.Person: queue.Edited, store.Agent: queue.Proposed}

// List returns the unsent approvals, and then the saved drafts that differ from those.
func (ds Drafts) List(ctx context.Context) (list []SavedDraft, err error) {
	unsent, unsentErr := ds.desk.store.Unsent(ctx)
	drafts, err := ds.desk.store.Drafts(ctx)
	add := func(d Draft, state queue.DraftState, at time.Time, problem string) {
		c := d.Card
		list = append(list, SavedDraft{ds.desk.Repo().String(), c.Number, c.Title, state, c.Decision, d.Outgoing(), at, problem, d.Origin})
	}
	for _, a := range unsent {
		add(a.Draft, queue.Unsent, a.ApprovedAt, a.Problem)
	}
	for _, d := range drafts {
		approved := slices.ContainsFunc(unsent, func(a Approval) bool { return a.Number() == d.Card.Number && a.Draft.SendsSameAs(d) })
		if !approved {
			add(d, draftStates[store.EditorOf(d)], d.SavedAt, "")
		}
	}
	return list, cmp.Or(unsentErr, err)
}

// CountEdited counts the edited drafts, without reading any.
func (ds Drafts) CountEdited(ctx context.Context) (edited int, err error) {
	listed, err := ds.desk.store.ListedDrafts(ctx)
	for _, d := range listed {
		if d.Edited == store.Person {
			edited++
		}
	}
	return edited, err
}

// Save stores a draft in place of any other, even if ctx has ended.
func (ds Drafts) Save(ctx context.Context, d Draft) error {
	defer ds.desk.status.touch()
	return ds.desk.store.SaveDraft(context.WithoutCancel(ctx), d)
}

// Discard forgets an issue's saved draft.
func (ds Drafts) Discard(ctx context.Context, number int) error {
	defer ds.desk.status.touch()
	return ds.desk.store.DeleteDraft(ctx, number)
}

// Reviews returns what the user made of each draft that they sent, undid or discarded.
func (ds Drafts) Reviews(ctx context.Context) ([]draft.Review, error) {
	return ds.desk.store.Reviews(ctx)
}

// Rebase moves a draft onto its thread as it now is, so that it can be
// approved. Call it only once the user has seen what changed.
func (ds Drafts) Rebase(ctx context.Context, d Draft) (Draft, error) {
	fresh, err := ds.byRules(ctx, d.Card.Number, RunOptions{FromMirror: true})
	if err != nil {
		return d, err
	}
	return d.Rebased(fresh), nil
}

// Redraft has the model rewrite a draft's comment to an instruction. The rest
// of the proposal stays. The result is marked as edited, and not saved.
func (ds Drafts) Redraft(ctx context.Context, d Draft, instruction string, opts RunOptions) (Draft, error) {
	if ds.desk.Status().Model == "" {
		return d, ErrNoModel
	}
	opts.instruction = instruction
	opts.current = d.Proposal.Body
	opts.FromMirror = true
	form := d.OfferedDecision()
	if form == card.Ask || form == card.Brief {
		opts.Form = form
	}
	fresh, err := ds.desk.Triage(ctx, d.Card.Number, opts)
	if err == nil && (fresh.Card.Model == "" || fresh.Proposal.Body == "") {
		err = errors.New("this kind of draft is not the model's to write")
	}
	if err != nil {
		return d, err
	}
	return d.WithRewrite(fresh), nil
}

// AsDuplicate returns a draft changed to close its issue as a duplicate of
// another, and to say so. It is marked as edited, and not saved.
func (ds Drafts) AsDuplicate(ctx context.Context, d Draft, of int) (Draft, error) {
	if of == d.Card.Number {
		return d, fmt.Errorf("#%d cannot be a duplicate of itself", of)
	}
	original, err := ds.desk.Thread(ctx, of)
	if err != nil {
		return d, err
	}
	body, err := compose.Duplicate(original.Issue, d.Card)
	if err != nil {
		return d, err
	}
	labels, _ := thread.Split(ds.desk.Facts().Labels, []string{"duplicate"})
	return d.WithMove(card.Move{Name: fmt.Sprintf("duplicate of #%d", of), Draft: card.Proposal{
		Body: body, Purpose: card.ToDuplicate, AddLabels: labels, RemoveLabels: d.Proposal.RemoveLabels,
		Close: &card.Close{Reason: thread.Duplicate, DuplicateOf: of},
	}}), nil
}
