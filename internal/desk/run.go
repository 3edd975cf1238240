package desk

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/draft"
	"github.com/docket/docket/triage/thread"
)

// How many issues of a batch are triaged between two saves.
const (
	rulesBatch = 64
	modelBatch = 4
)

// RunOptions vary a run. The zero value uses the configured model, if there is one.
type RunOptions struct {
	Model   string // instead of the configured one
	NoModel bool
	Replace bool          // the user has agreed to lose a saved draft
	Form    card.Decision // Ask or Brief, to force that form of reply
	Replay  bool          // as the issue stood when opened; saves no draft
	// FromMirror takes threads from the mirror, without asking GitHub for them again.
	FromMirror bool
	// Batch says that nobody asked for these issues one by one. Their drafts
	// stay out of the Drafts queue, and replace none that is in it.
	Batch bool
	// MaxCost is the most, in US dollars, that these runs may spend on a model; 0 sets no cap.
	// The batch under way is finished, and the rules draft the rest.
	MaxCost float64
	Spent   card.Usage // counts against MaxCost from the start

	OnStep  func(card.Step) // as each starts and as it ends
	OnDraft func(Draft)     // with a model: the rules' draft at once, then the model's as it streams

	instruction, current, keptOut string
	selected                      bool // a person is looking at the issue, although this is run as a Batch
	unattended                    bool
	comment                       int64
	inputs                        inputs // set if the drafts may be reused
}

// freshness is how the issues of a run are read. A batch never spends the quota's reserve.
func (o RunOptions) freshness() freshness {
	switch {
	case !o.FromMirror && !o.Replay:
		return latest
	case o.Batch && !o.selected:
		return wholeIfAffordable
	}
	return whole
}

// Triage runs the pipeline on an issue, logs the run and saves the draft. It
// returns the new draft even where an edited one was kept in its place.
func (d *Desk) Triage(ctx context.Context, number int, opts RunOptions) (made Draft, err error) {
	for made, err = range d.TriageEach(ctx, []int{number}, opts) {
		break
	}
	return made, err
}

// TriageEach is Triage for several issues, side by side. It yields their
// drafts in order, each after it is saved, and goes on past one that fails.
func (d *Desk) TriageEach(ctx context.Context, numbers []int, opts RunOptions) iter.Seq2[Draft, error] {
	return func(yield func(Draft, error) bool) {
		p, err := d.runner.pipeline(ctx, opts)
		if err != nil {
			yield(Draft{}, err)
			return
		}
		size, workers := rulesBatch, runtime.GOMAXPROCS(0)
		if p.Model != nil {
			size, workers = modelBatch, modelBatch
		} else if opts.Batch && len(numbers) > 1 && !opts.Replay && opts.Form == "" {
			opts.inputs = d.evidence.inputsOf(ctx, p)
		}
		spent := opts.Spent
		for batch := range slices.Chunk(numbers, size) {
			runs := make([]finishedRun, len(batch))
			var group errgroup.Group
			group.SetLimit(workers)
			for i, number := range batch {
				group.Go(func() error {
					runs[i] = d.runner.runFrugally(ctx, p, number, opts, spent)
					return nil // a run's failure is yielded with it
				})
			}
			if err := cmp.Or(group.Wait(), d.runner.save(ctx, opts, runs...), ctx.Err()); err != nil {
				yield(Draft{}, err)
				return
			}
			for _, o := range runs {
				spent = spent.Plus(o.record.Usage)
				if !yield(o.draft, o.err) {
					return
				}
			}
		}
	}
}

// runner runs the pipeline, and keeps what comes of it.
type runner struct{ desk *Desk }

// pipeline returns the whole pipeline for a run, with its model. A batch with
// no model asks GitHub about no issues but its own.
func (r runner) pipeline(ctx context.Context, opts RunOptions) (triage.Pipeline, error) {
	withModel, others := !opts.NoModel && (opts.Model != "" || r.desk.Status().Model != ""), wholeIfAffordable
	if opts.Batch && !opts.unattended && !withModel {
		others = asHeld
	}
	p, err := r.desk.evidence.pipeline(ctx, forever, others)
	if err == nil && withModel {
		err = r.desk.opts.addModel(&p, opts)
	}
	return p, err
}

// finishedRun is one run, not yet saved. Its record has no id if it never started.
type finishedRun struct {
	draft  Draft
	record card.Run
	err    error
}

func (r runner) runOne(ctx context.Context, p *triage.Pipeline, number int, opts RunOptions) finishedRun {
	t, warning, err := threadReader{r.desk, opts.freshness()}.read(ctx, number)
	if err != nil {
		return finishedRun{draft: Draft{Card: card.Card{Number: number}}, err: err}
	}
	o := r.runOn(ctx, p, t, opts)
	if warning != "" {
		o.draft.Card.Warnings = append(o.draft.Card.Warnings, warning)
		o.draft.Inputs = 0 // the next run may get the whole thread
	}
	return o
}

func (r runner) runOn(ctx context.Context, p *triage.Pipeline, t thread.Thread, opts RunOptions) finishedRun {
	var note store.Note
	if !opts.Replay {
		var err error
		note, err = r.desk.store.Note(ctx, t.Number)
		if err != nil {
			return finishedRun{err: err}
		}
	}
	note.Choice.Form = opts.Form
	basis := t.Snapshot(conversation.Read(t, p.Pack, p.Trust).Matters)
	draftOf := func(c card.Card) Draft {
		made := draft.New(c, basis, p.Pack.NeedsInfoLabel)
		if opts.Batch {
			made.Inputs = opts.inputs.key(note)
			return made
		}
		return made.Kept()
	}
	run := triage.Options{
		Replay: opts.Replay, Choice: note.Choice, OnStep: opts.OnStep,
		Instruction: opts.instruction, Current: opts.current, KeptOut: opts.keptOut,
		Unattended: opts.unattended, Comment: opts.comment,
	}
	if opts.OnDraft != nil {
		run.OnDraft = func(c card.Card) { opts.OnDraft(draftOf(c)) }
	}
	c, record, err := p.Run(ctx, t, run)
	record.Source = r.desk.current().name
	if record.Usage.ModelCalls > 0 {
		r.desk.status.update(func(s *Status) { s.Spent = s.Spent.Plus(record.Usage) })
	}
	return finishedRun{draftOf(c), record, err}
}

// save logs and traces runs, cancelled ones too, and keeps the drafts of those that finished.
func (r runner) save(ctx context.Context, opts RunOptions, runs ...finishedRun) error {
	ctx = context.WithoutCancel(ctx)
	var results []store.Result
	for i, o := range runs {
		if o.record.ID == "" {
			continue
		}
		r.desk.opts.Tracer.Export(o.record)
		result := store.Result{Run: o.record, Replace: opts.Replace}
		if o.err == nil && !opts.Replay && opts.instruction == "" {
			result.Draft = &runs[i].draft
			if err := r.spareSaved(ctx, &result); err != nil {
				return err
			}
		}
		results = append(results, result)
	}
	r.keepIdleCards(ctx, results)
	defer r.desk.status.touch()
	return r.desk.store.SaveResults(ctx, results...)
}

// spareSaved keeps a draft that a run would replace and a person may rely on:
// an edit, or in a batch also one that they asked for and have read. It says so
// on the run's card. A single run shows the person the thread as it now is, so
// their edit moves onto that.
func (r runner) spareSaved(ctx context.Context, result *store.Result) error {
	saved, err := r.desk.store.Draft(ctx, result.Run.Number)
	if errors.Is(err, store.ErrNotFound) || result.Replace {
		return nil
	}
	fresh := result.Draft
	switch {
	case err != nil:
		return err
	case saved.Origin.Untouched:
		fresh.Card.Warnings = append(fresh.Card.Warnings, "The proposal from "+saved.Origin.Name+" is kept in place of this one.")
	case saved.Edited:
		fresh.Card.Warnings = append(fresh.Card.Warnings, "Your edited draft is kept in place of this one.")
	case saved.Single && !fresh.Single:
		fresh.Card.Warnings = append(fresh.Card.Warnings, "The draft that you asked for earlier is kept in place of this one.")
	default:
		return nil
	}
	result.Draft = nil
	if fresh.Single && fresh.Card.Decision.Proposes() {
		result.Draft = new(saved.Rebased(*fresh))
		result.Replace = true
	}
	return nil
}
