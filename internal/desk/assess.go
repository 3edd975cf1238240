package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// assessment is what this process last made of a row. It stands until the issue itself changes,
// or each new comment would have an open console assess every row again.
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
	value, _ := d.assessments.Load(row.Number)
	last, ok := value.(assessment)
	if !ok || last.version != versionOf(s, row) {
		return queue.Assessment{}
	}
	return last.Assessment
}

// Assess returns a copy of rows with each Assessment filled in. That takes a few milliseconds
// a row, unless any process has done it since the last change. Ask for the rows on
// screen, and for the rest only when a filter or an order needs them. It never fetches a thread.
func (d *Desk) Assess(ctx context.Context, rows []queue.Row) ([]queue.Row, error) {
	s, err := d.ready(ctx)
	if err != nil {
		return nil, err
	}
	rows = slices.Clone(rows)
	var due []*queue.Row
	for i := range rows {
		rows[i].Assessment = d.assessed(s, rows[i])
		if rows[i].Assessment.Decision == "" {
			due = append(due, &rows[i])
		}
	}
	if len(due) == 0 {
		return rows, nil
	}
	p := d.evidence.withoutCode(ctx)
	a := &assessor{desk: d, pipeline: p, inputs: d.evidence.inputsOf(ctx, p)}
	a.notes, err = d.store.Notes(ctx)
	if err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(due, assessBatch) {
		if err := a.assessAll(ctx, batch); err != nil {
			return rows, err
		}
		for _, row := range batch {
			d.assessments.Store(row.Number, assessment{versionOf(s, *row), row.Assessment})
		}
	}
	return rows, nil
}

// assessBatch is how many rows are assessed between two saves.
const assessBatch = 1000

// assessor runs the rules on rows, and keeps the results in the mirror.
type assessor struct {
	desk     *Desk
	pipeline triage.Pipeline
	inputs   inputs
	notes    map[int]store.Note
}

func (a *assessor) assessAll(ctx context.Context, rows []*queue.Row) error {
	numbers := make([]int, len(rows))
	for i, row := range rows {
		numbers[i] = row.Number
	}
	kept, err := a.desk.mirror.Derived(ctx, mirror.Assessments, numbers)
	if err != nil {
		return err
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var ran []*queue.Row
	for _, row := range rows {
		old := kept[row.Number]
		if old.Key != a.inputs.key(a.notes[row.Number]) || json.Unmarshal(old.Data, &row.Assessment) != nil {
			ran = append(ran, row)
			group.Go(func() error { return a.assess(running, row) })
		}
	}
	if err := group.Wait(); err != nil || len(ran) == 0 || a.inputs == nil {
		return err
	}
	fresh := make(map[int]mirror.Derived, len(ran))
	for _, row := range ran {
		data, _ := json.Marshal(row.Assessment) // it cannot fail on this type
		fresh[row.Number] = mirror.Derived{Key: a.inputs.key(a.notes[row.Number]), Data: data}
	}
	_ = a.desk.mirror.SetDerived(ctx, mirror.Assessments, fresh) // at worst the rules run again
	return nil
}

func (a *assessor) assess(ctx context.Context, row *queue.Row) error {
	t, _, err := a.desk.source.Held(ctx, row.Number)
	if errors.Is(err, thread.ErrNotFound) { // a sync has just removed it
		return nil
	}
	var c card.Card
	if err == nil {
		c, _, err = a.pipeline.Run(ctx, t, triage.Options{Choice: a.notes[row.Number].Choice})
	}
	if err != nil {
		return fmt.Errorf("#%d: %w", row.Number, err)
	}
	row.Assessment = queue.AssessmentOf(c, a.pipeline.Pack)
	return nil
}
