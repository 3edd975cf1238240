package eval

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
)

// Budget is the most that a run may spend, over all its resumptions. The cases
// under way when it is reached are finished. Zero is no limit.
type Budget struct {
	Cost  float64 // in US dollars
	Calls int     // which also bounds a model whose price is unknown
}

func (b Budget) reached(spent card.Usage) bool {
	return (b.Cost > 0 && spent.Cost >= b.Cost) || (b.Calls > 0 && spent.ModelCalls >= b.Calls)
}

// progress collects results from the workers.
type progress struct {
	mu      sync.Mutex
	results [][]Result // by case
	done    int
	spent   card.Usage
	report  func(done, total int, spent card.Usage)
}

func (p *progress) add(i int, o outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spent = p.spent.Plus(o.Spent)
	if o.Results == nil {
		return
	}
	p.results[i] = o.Results
	p.done++
	if p.report != nil {
		p.report(p.done, len(p.results), p.spent)
	}
}

func (p *progress) spending() card.Usage {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.spent
}

// watched is a model for one case. Once it or its fellow is unavailable it
// makes no more calls, each of which could take the whole time-out.
type watched struct {
	agent.Model
	outage *atomic.Pointer[error]
}

func (w watched) Complete(ctx context.Context, r llm.Request) (llm.Reply, error) {
	if err := w.outage.Load(); err != nil {
		return llm.Reply{}, *err
	}
	reply, err := w.Model.Complete(ctx, r)
	if errors.Is(err, llm.ErrUnavailable) {
		w.outage.Store(&err)
	}
	return reply, err
}
