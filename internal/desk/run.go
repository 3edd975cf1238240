package desk

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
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
	Replace bool          // the user has agreed to lose an edited draft
	Form    card.Decision // Ask or Brief, to force that form of reply
	Replay  bool          // as the issue stood when opened; saves no draft
	// Bulk marks a run over a queue: it takes threads from the mirror, and its
	// drafts stay out of the Drafts queue.
	Bulk bool
	// Surveyed says that Survey has just read the threads, so the mirror will do.
	Surveyed bool
	// MaxCost is the most, in US dollars, that these runs may spend on a model; 0 sets no cap.
	// The batch under way is finished, and the rules draft the rest.
	MaxCost float64

	OnStep  func(card.Step) // as each starts and as it ends
	OnDraft func(Draft)     // with a model: the rules' draft at once, then the model's as it streams

	instruction, current, keptOut string
	unattended                    bool
	comment                       int64
}

// Triage runs the pipeline on an issue, logs the run and saves the draft. It
// returns the new draft even where an edited one was kept in its place.
func (d *Desk) Triage(ctx context.Context, number int, opts RunOptions) (draft Draft, err error) {
	for draft, err = range d.TriageEach(ctx, []int{number}, opts) {
		break
	}
	return draft, err
}

// TriageEach is Triage for several issues, side by side. It yields their
// drafts in order, each after it is saved, and goes on past one that fails.
func (d *Desk) TriageEach(ctx context.Context, numbers []int, opts RunOptions) iter.Seq2[Draft, error] {
	return func(yield func(Draft, error) bool) {
		p, err := d.pipelineFor(ctx, opts)
		if err != nil {
			yield(Draft{}, err)
			return
		}
		size, workers := rulesBatch, runtime.GOMAXPROCS(0)
		if p.Model != nil {
			size, workers = modelBatch, modelBatch
		}
		var spent card.Usage
		for batch := range slices.Chunk(numbers, size) {
			outcomes := make([]outcome, len(batch))
			var wg sync.WaitGroup
			slots := make(chan struct{}, workers)
			for i, number := range batch {
				slots <- struct{}{}
				wg.Go(func() {
					outcomes[i] = d.runFrugally(ctx, p, number, opts, spent)
					<-slots
				})
			}
			wg.Wait()
			if err := cmp.Or(d.save(ctx, opts, outcomes...), ctx.Err()); err != nil {
				yield(Draft{}, err)
				return
			}
			for _, o := range outcomes {
				spent = spent.Plus(o.record.Usage)
				if !yield(o.draft, o.err) {
					return
				}
			}
		}
	}
}

// outcome is one run, not yet saved. Its record has no id if it never started.
type outcome struct {
	draft  Draft
	record card.Run
	err    error
}

func (d *Desk) runOne(ctx context.Context, p *triage.Pipeline, number int, opts RunOptions) outcome {
	t, warning, err := d.read(ctx, number, !opts.Bulk && !opts.Replay && !opts.Surveyed)
	if err != nil {
		return outcome{draft: Draft{Card: card.Card{Number: number}}, err: err}
	}
	o := d.runOn(ctx, p, t, opts)
	if warning != "" {
		o.draft.Card.Warnings = append(o.draft.Card.Warnings, warning)
	}
	return o
}

func (d *Desk) runOn(ctx context.Context, p *triage.Pipeline, t thread.Thread, opts RunOptions) outcome {
	var note store.Note
	if !opts.Replay {
		var err error
		if note, err = d.store.Note(ctx, t.Number); err != nil {
			return outcome{err: err}
		}
	}
	note.Choice.Form = opts.Form
	basis := t.Snapshot(conversation.Read(t, p.Pack, p.Trust).Matters)
	draftOf := func(c card.Card) Draft {
		return Draft{Card: c, Proposal: *cmp.Or(c.Draft, &card.Proposal{}), Single: !opts.Bulk, Basis: basis}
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
	record.Source = d.current().name
	if record.Usage.ModelCalls > 0 {
		d.board.update(func(s *Status) { s.Spent = s.Spent.Plus(record.Usage) })
	}
	return outcome{draftOf(c), record, err}
}

// save logs and traces runs, cancelled ones too, and keeps the drafts of those that finished.
func (d *Desk) save(ctx context.Context, opts RunOptions, outcomes ...outcome) error {
	ctx = context.WithoutCancel(ctx)
	var results []store.Result
	for i, o := range outcomes {
		if o.record.ID == "" {
			continue
		}
		d.opts.Tracer.Export(o.record)
		result := store.Result{Run: o.record, Replace: opts.Replace}
		if o.err == nil && !opts.Replay && opts.instruction == "" {
			result.Draft = &outcomes[i].draft
			if err := d.spareEdit(ctx, &result); err != nil {
				return err
			}
		}
		results = append(results, result)
	}
	defer d.board.touch()
	return d.store.SaveResults(ctx, results...)
}

// spareEdit keeps an edited draft that a run would replace, and says so on the
// run's card. Asked for singly, the run also shows the user the thread as it
// now is, so the edit moves onto it.
func (d *Desk) spareEdit(ctx context.Context, r *store.Result) error {
	saved, err := d.store.Draft(ctx, r.Run.Number)
	if errors.Is(err, store.ErrNotFound) || r.Replace || (err == nil && !saved.Edited) {
		return nil
	}
	if err != nil {
		return err
	}
	fresh := r.Draft
	fresh.Card.Warnings = append(fresh.Card.Warnings, "Your edited draft is kept in place of this one.")
	if r.Draft = nil; fresh.Single && fresh.Card.Decision.Proposes() {
		moved := rebased(saved, *fresh)
		r.Draft, r.Replace = &moved, true
	}
	return nil
}
