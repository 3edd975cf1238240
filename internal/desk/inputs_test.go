package desk_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// kept is three issues, and a machine that has worked on them. Nothing is proposed for the third.
type kept struct {
	*fakegithub.Server
	t    *testing.T
	opts desk.Options
}

func newKept(t *testing.T) kept {
	locked := crash(3)
	locked.Locked = true
	server := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{report(1, "Typo", "In the manual."), crash(2), locked}, Labels: stockLabels, Code: fstest.MapFS{"main.go": {}},
	})
	return kept{server, t, options(t, server, fakegithub.Token)}
}

// synced is a new process.
func (k kept) synced() *desk.Desk {
	d := open(k.t, k.opts)
	must(0, d.Sync(k.t.Context(), desk.Everything))
	return d
}

func (k kept) runIDs(opts desk.RunOptions) (ids []string) {
	opts.Batch, opts.FromMirror = true, true
	for made, err := range k.synced().TriageEach(k.t.Context(), []int{1, 2, 3}, opts) {
		ids = append(ids, must(made, err).Card.RunID)
	}
	return ids
}

func TestABatchRunsTheRulesAgainOnlyAfterAChange(t *testing.T) {
	t.Parallel()
	k, ctx := newKept(t), t.Context()
	last := k.runIDs(desk.RunOptions{})
	for _, step := range []struct {
		name   string
		change func()
		force  bool
		again  []int
	}{
		{name: "nothing", change: func() {}},
		{"forced", func() {}, true, []int{1, 2, 3}},
		{"a discarded draft", func() { must(0, k.synced().Drafts.Discard(ctx, 1)) }, false, []int{1}},
		{"a chosen category", func() { must(k.synced().Notes.Choose(ctx, 2, card.Choice{Category: "docs"})) }, false, []int{2}},
		{"another issue", func() { k.Add(crash(4)) }, false, []int{1, 2, 3}},
		{"the pack", func() { k.Push(strictPack) }, false, []int{1, 2, 3}},
	} {
		step.change()
		now := k.runIDs(desk.RunOptions{Replace: step.force})
		again := slices.DeleteFunc([]int{1, 2, 3}, func(n int) bool { return now[n-1] == last[n-1] })
		if !slices.Equal(again, step.again) {
			t.Errorf("after %s, the rules ran on %v, want %v", step.name, again, step.again)
		}
		last = now
	}
}

func TestAKeptAssessmentIsNeverStale(t *testing.T) {
	t.Parallel()
	const title = "Exporter crashes on symlinked folders with a trailing slash"
	retitle := func(issue *thread.Issue) { issue.Title, issue.Body = title, title }
	for name, change := range map[string]func(kept){
		"another issue": func(k kept) { k.Edit(1, retitle) },
		"a choice":      func(k kept) { must(k.synced().Notes.Choose(t.Context(), 2, card.Choice{Category: "docs"})) },
		"the pack": func(k kept) {
			k.Push(fstest.MapFS{".supportbot/routing.yaml": {Data: []byte("needs_info_label: waiting")}})
		},
	} {
		k := newKept(t)
		k.Edit(2, retitle)
		assess := func() queue.Assessment {
			d := k.synced()
			rows := slices.DeleteFunc(must(d.Rows(t.Context(), 0)), func(row queue.Row) bool { return row.Number != 2 })
			return must(d.Assess(t.Context(), rows))[0].Assessment
		}
		first, second := assess(), assess()
		change(k)
		if third := assess(); second != first || third == first {
			t.Errorf("%+v, then %+v, and after %s changed %+v", first, second, name, third)
		}
	}
}

func TestARunDoesNotWaitToLearnAFewChanges(t *testing.T) {
	t.Parallel()
	var seed fakegithub.Seed
	for n := 1; n <= 150; n++ {
		seed.Threads = append(seed.Threads, crash(n))
		seed.Threads[n-1].Labels = []string{"bug"}
	}
	server, ctx := fakegithub.Start(t, seed), t.Context()
	k := kept{server, t, options(t, server, fakegithub.Token)}
	d := k.synced()
	files := must(filepath.Glob(filepath.Join(k.opts.Paths.Cache, "*", "history", "learned")))
	relabel := func(numbers ...int) {
		for _, n := range numbers {
			k.Edit(n, func(issue *thread.Issue) { issue.Labels = []string{"docs"} })
		}
	}
	for _, step := range []struct {
		name   string
		change func()
		learns bool
	}{
		{"one label", func() { relabel(141) }, false},
		{"a sync", func() { must(0, d.Sync(ctx, desk.Everything)) }, true},
		{"several labels", func() { relabel(142, 143, 144) }, true},
		{"a deletion", func() { k.Delete(149) }, true},
	} {
		before := must(os.ReadFile(files[0]))
		step.change()
		must(0, d.Refresh(ctx))
		must(d.Triage(ctx, 150, desk.RunOptions{FromMirror: true}))
		if learned := !bytes.Equal(before, must(os.ReadFile(files[0]))); learned != step.learns {
			t.Errorf("after %s, learned is %v", step.name, learned)
		}
	}
}

func TestNoLearnedLabelIsSureBeforeItIsKnownWhoGaveIt(t *testing.T) {
	t.Parallel()
	var seed fakegithub.Seed
	seed.Labels = []string{"area: sound", "area: export"}
	for n := 1; n <= 90; n++ {
		topic := []string{"sound", "export"}[n%2]
		seed.Threads = append(seed.Threads, report(n, fmt.Sprintf("The %s stops at step%d", topic, n), "It is the "+topic+"."))
		seed.Threads[n-1].CreatedAt = daysAgo(100 - n)
		if n < 90 {
			seed.Threads[n-1].Labels = []string{"area: " + topic}
		}
	}
	d, ctx := open(t, options(t, fakegithub.Start(t, seed), fakegithub.Token)), t.Context()
	must(0, d.Prefetch(ctx, []int{90}))
	if c := must(d.Triage(ctx, 90, desk.RunOptions{})).Card; len(c.SureLabels()) > 0 || c.AreaLabels[0] != "area: sound" {
		t.Errorf("before the events: %+v", c.LabelReasons)
	}
	must(0, d.Sync(ctx, desk.Everything))
	if c := must(d.Triage(ctx, 90, desk.RunOptions{})).Card; len(c.SureLabels()) != 1 {
		t.Errorf("after them: %+v", c.LabelReasons)
	}
}
