package triage_test

import (
	"context"
	"testing"
	"time"

	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/release"
	"github.com/docket/docket/triage/thread"
)

// askedCode has no files, and notes what it was asked to rank.
type askedCode struct {
	triage.Code
	asked suspect.Report
}

func (*askedCode) Commit() string                     { return "" }
func (*askedCode) Tags(context.Context) []release.Tag { return nil }

func (c *askedCode) Rank(_ context.Context, report suspect.Report) []card.SuspectedFile {
	c.asked = report
	return nil
}

func TestFilesAreRankedWithOnlyTheFixesKnownThen(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }
	earlier := thread.Thread{
		Issue: thread.Issue{Number: 1, Title: "Saving crashes", CreatedAt: day(1), Closed: true, ClosedAt: day(9)},
		Pulls: []thread.Pull{{Number: 7, Closes: []int{1}, MergedAt: day(9)}},
	}
	p, th, code := newPipeline(t), crash(), &askedCode{}
	p.History, p.Code, th.CreatedAt = history.New(earlier), code, day(5)

	run(t, p, th, triage.Options{})
	if got := code.asked; len(got.Precedents) != 1 || got.Precedents[0].Fix.FixedBy != 7 || !got.AsOf.IsZero() {
		t.Errorf("today: %+v", got)
	}
	run(t, p, th, triage.Options{Replay: true})
	if got := code.asked; len(got.Precedents) != 1 || got.Precedents[0].Fix.Fixed() || !got.AsOf.Equal(day(5)) {
		t.Errorf("replayed: %+v", got)
	}
}
