package desk

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/triage/evidence/learn"
)

// needsInfoMemo names the needs-info label that was told by its use. The mirror
// keeps it, so that the queues know it without loading the model.
const needsInfoMemo = "needs-info label"

// learner keeps what was learned from the repository up to date with the mirror.
type learner struct {
	desk    *Desk
	learned func() *index.Learned // loads it on first use
}

func newLearner(d *Desk) learner {
	return learner{d, sync.OnceValue(func() *index.Learned { return index.OpenLearned(filepath.Join(d.cache, "history")) })}
}

func (l learner) update(ctx context.Context) error {
	d, learned := l.desk, l.learned()
	changes, err := d.mirror.Changes(ctx, learned.Revision())
	if err != nil || changes.Revision == learned.Revision() {
		return err
	}
	unreviewed, err := d.Outbox.UnreviewedLabels(ctx)
	if err != nil {
		return err
	}
	if err := learned.Apply(ctx, changes, learn.Bot{Login: d.opts.Env.Bot, Labels: unreviewed}); err != nil {
		return err
	}
	label := learned.Model().NeedsInfoLabel()
	if label == d.current().usedNeedsInfo {
		return nil
	}
	if err := d.mirror.SetMemo(ctx, needsInfoMemo, []byte(label)); err != nil {
		return err
	}
	return d.reload(ctx)
}

// Bot tells the labels that docket gave with no review from those that people chose.
func (p Past) Bot(ctx context.Context) (learn.Bot, error) {
	unreviewed, err := p.Outbox.UnreviewedLabels(ctx)
	return learn.Bot{Login: p.opts.Env.Bot, Labels: unreviewed}, err
}
