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
	desk     *Desk
	learned  func() *index.Learned // loads it on first use
	updating sync.Mutex
}

func newLearner(d *Desk) *learner {
	return &learner{desk: d, learned: sync.OnceValue(func() *index.Learned { return index.OpenLearned(filepath.Join(d.cache, "history")) })}
}

// lagShare is the share of its examples by which the model may be behind the mirror. So
// few hardly move it, and learning even one takes longer than the rest of a command.
const lagShare = 0.02

// updateIfFarBehind is for a run, which somebody waits for. What was deleted is forgotten at once.
func (l *learner) updateIfFarBehind(ctx context.Context) error {
	learned := l.learned()
	changes, err := l.desk.mirror.Changes(ctx, learned.Revision())
	if err != nil || !changes.Reset && len(changes.Removed) == 0 && changes.Count < int(lagShare*float64(learned.Model().Size())) {
		return err
	}
	return l.update(ctx)
}

// update learns all that has changed.
func (l *learner) update(ctx context.Context) error {
	l.updating.Lock()
	defer l.updating.Unlock()
	d, learned := l.desk, l.learned()
	changes, err := d.mirror.Changes(ctx, learned.Revision())
	if err != nil || changes.Revision == learned.Revision() {
		return err
	}
	bot, err := d.Past().Bot(ctx)
	if err != nil {
		return err
	}
	if err := learned.Apply(ctx, changes, bot); err != nil {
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
	unreviewed, err := p.store.UnreviewedLabels(ctx)
	return learn.Bot{Login: p.opts.Env.Bot, Labels: unreviewed}, err
}
