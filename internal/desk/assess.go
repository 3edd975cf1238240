package desk

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// assessment is a row's Assessment, and what it was computed from.
type assessment struct {
	version version
	queue.Assessment
}

type version struct {
	updated       int64
	replies       int
	pack, fixture string
	complete      bool
}

func versionOf(s *setup, row queue.Row) version {
	return version{row.UpdatedAt.Unix(), row.Replies, s.pack.Hash, s.facts.Stamp, s.facts.Complete}
}

func (d *Desk) assessed(s *setup, row queue.Row) queue.Assessment {
	if value, ok := d.assessments.Load(row.Number); ok {
		if g := value.(assessment); g.version == versionOf(s, row) {
			return g.Assessment
		}
	}
	return queue.Assessment{}
}

// Assess returns a copy of rows with each Assessment filled in, at a few
// milliseconds a row the first time. Ask for the rows on screen, and for the
// rest only when a filter or an order needs them. It never fetches a thread.
func (d *Desk) Assess(ctx context.Context, rows []queue.Row) ([]queue.Row, error) {
	s, err := d.ready(ctx)
	if err != nil {
		return nil, err
	}
	p := d.evidence.withoutCode(ctx)
	rows = slices.Clone(rows)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, row := range rows {
		rows[i].Assessment = d.assessed(s, row)
		if rows[i].Assessment.Decision != "" {
			continue
		}
		group.Go(func() error {
			c, err := d.assess(ctx, &p, row.Number)
			if err == nil {
				rows[i].Assessment = queue.AssessmentOf(c, s.pack)
				d.assessments.Store(row.Number, assessment{versionOf(s, row), rows[i].Assessment})
			} else if !errors.Is(err, thread.ErrNotFound) {
				return fmt.Errorf("#%d: %w", row.Number, err)
			}
			return nil
		})
	}
	return rows, group.Wait()
}

func (d *Desk) assess(ctx context.Context, p *triage.Pipeline, number int) (card.Card, error) {
	t, _, err := d.source.Held(ctx, number)
	if err != nil {
		return card.Card{}, err
	}
	note, err := d.store.Note(ctx, number)
	if err != nil {
		return card.Card{}, err
	}
	c, _, err := p.Run(ctx, t, triage.Options{Choice: note.Choice})
	return c, err
}
