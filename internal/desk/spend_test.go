package desk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/dev/fakemodel"
	"github.com/docket/docket/triage/thread"
)

func TestABulkRunIsCappedAndPaysOnce(t *testing.T) {
	numbers := []int{1, 2, 3, 4, 5, 6}
	var threads []thread.Thread
	for _, number := range numbers {
		threads = append(threads, crash(number))
	}
	model := fakemodel.New(t, nil)
	opts := options(t, fakegithub.Start(t, fakegithub.Seed{Threads: threads, Labels: stockLabels}), fakegithub.Token)
	opts.Getenv = func(name string) string { return model.Env()[name] }
	d := open(t, opts)
	for run, want := range []struct{ triaged, capped int }{{4, 2}, {6, 0}, {6, 0}} {
		capped := 0
		for draft, err := range d.TriageEach(t.Context(), numbers, desk.RunOptions{Batch: true, FromMirror: true, MaxCost: 1e-6}) {
			capped += strings.Count(fmt.Sprint(must(draft, err).Card.Warnings), "--max-cost")
		}
		if triaged := len(model.Requests("triage")); triaged != want.triaged || capped != want.capped {
			t.Errorf("after run %d the model has triaged %d, and %d were over the cap", run+1, triaged, capped)
		}
	}
}
