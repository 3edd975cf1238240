package desk

import (
	"context"
	"fmt"

	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
)

// assumedPrice is what a token counts for against a cap, in US dollars, when its price is unknown or zero.
const assumedPrice = 2.0 / 1e6

// reaches reports whether usage has reached a cap in US dollars.
func reaches(u card.Usage, limit float64) bool {
	if u.CostUnknown || u.Cost == 0 {
		return max(u.Cost, float64(u.InputTokens+u.OutputTokens)*assumedPrice) >= limit
	}
	return u.Cost >= limit
}

// runFrugally is runOne, but it pays neither past the cap, nor in a batch for a
// draft that has been made already or that would not be saved.
func (r runner) runFrugally(ctx context.Context, p triage.Pipeline, number int, opts RunOptions, spent card.Usage) finishedRun {
	if opts.inputs != nil && !opts.Replace {
		if made, ok := r.madeFrom(ctx, opts.inputs, number); ok {
			return finishedRun{draft: made}
		}
	}
	if p.Model != nil && opts.Batch && !opts.Replace && !opts.Replay {
		saved, err := r.desk.store.Draft(ctx, number)
		switch {
		case err != nil: // there is none, or saving will report the fault
		case !saved.Edited && r.isCurrentDraftBy(ctx, saved, p.Model.Name()):
			saved.Card.Usage = card.Usage{}
			return finishedRun{draft: saved}
		case saved.Edited || saved.Single:
			p.Model = nil
		}
	}
	if p.Model == nil || opts.MaxCost == 0 || !reaches(spent, opts.MaxCost) {
		return r.runOne(ctx, &p, number, opts)
	}
	p.Model = nil
	o := r.runOne(ctx, &p, number, opts)
	o.draft.Card.Warnings = append(o.draft.Card.Warnings,
		fmt.Sprintf("The cap of $%g on model calls was reached, so the rules drafted this. Run it again to go on, or raise --max-cost.", opts.MaxCost))
	return o
}

// isCurrentDraftBy reports whether a model answered for a draft, and the thread has not changed since.
func (r runner) isCurrentDraftBy(ctx context.Context, saved Draft, model string) bool {
	if saved.Card.Model != model || saved.Card.Usage.OutputTokens == 0 {
		return false
	}
	changes, err := r.desk.Drafts.staleness(ctx, saved)
	return err == nil && len(changes) == 0
}
