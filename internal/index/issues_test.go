package index_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// filed is the changes of a revision that adds a range of issues. Each has one word of its own.
func filed(revision int64, first, last int) mirror.Changes {
	return mirror.Changes{Revision: revision, Threads: func(yield func(thread.Thread, error) bool) {
		for number := first; number <= last; number++ {
			if !yield(thread.Thread{Issue: thread.Issue{Number: number, Title: fmt.Sprint("word", number)}}, nil) {
				return
			}
		}
	}}
}

func open(t *testing.T, dir string, changes ...mirror.Changes) *index.Issues {
	t.Helper()
	x := index.OpenIssues(dir)
	t.Cleanup(func() { _ = x.Close() })
	for _, c := range changes {
		if err := x.Apply(c); err != nil {
			t.Fatal(err)
		}
	}
	return x
}

// held returns those of the issues that a search finds.
func held(x *index.Issues, numbers ...int) []int {
	return slices.DeleteFunc(numbers, func(number int) bool {
		found := x.History.Search(fmt.Sprint("word", number), 1, nil)
		return len(found) == 0 || found[0].Number != number
	})
}

func TestIssuesOutliveTheProcess(t *testing.T) {
	dir := t.TempDir()
	bases := func() []string {
		names, _ := filepath.Glob(filepath.Join(dir, "history.base.*"))
		return names
	}
	open(t, dir, filed(1, 1, 510))
	before := bases()

	few := filed(2, 511, 512)
	few.Removed = []int{7}
	open(t, dir, few)
	x := open(t, dir)
	if got := held(x, 6, 7, 512, 600); x.Revision() != 2 || !slices.Equal(got, []int{6, 512}) {
		t.Errorf("revision %d holds %v", x.Revision(), got)
	}
	if !slices.Equal(bases(), before) {
		t.Error("a small update rewrote the base")
	}

	open(t, dir, filed(3, 513, 1100))
	if got := held(open(t, dir), 6, 7, 512, 600); !slices.Equal(got, []int{6, 512, 600}) {
		t.Errorf("after a merge it holds %v", got)
	}
	if after := bases(); runtime.GOOS != "windows" && (len(after) != 1 || after[0] == before[0]) {
		t.Errorf("after a merge the bases are %v", after)
	}

	another := filed(1, 600, 600)
	another.Reset = true
	open(t, dir, another)
	if got := held(open(t, dir), 6, 512, 600); !slices.Equal(got, []int{600}) {
		t.Errorf("after a reset it holds %v", got)
	}
}

func TestDamagedIssuesAreRebuilt(t *testing.T) {
	for _, pattern := range []string{"history.head", "history.base.*"} {
		dir := t.TempDir()
		x := open(t, dir, filed(1, 1, 510))
		names, _ := filepath.Glob(filepath.Join(dir, pattern))
		if err := errors.Join(x.Close(), os.Truncate(names[0], 100)); err != nil {
			t.Fatal(err)
		}
		if x = open(t, dir); x.Revision() != 0 || len(held(x, 9)) > 0 {
			t.Errorf("%s: the damaged index is not empty", pattern)
		}
		open(t, dir, filed(1, 1, 510))
		if len(held(open(t, dir), 9)) == 0 {
			t.Errorf("%s: the index was not rebuilt", pattern)
		}
	}
}

func TestFailedUpdateChangesNothing(t *testing.T) {
	x, broken := open(t, t.TempDir(), filed(1, 1, 1)), errors.New("broken")
	for name, threads := range map[string]func(func(thread.Thread, error) bool){
		"unreadable": func(yield func(thread.Thread, error) bool) { yield(thread.Thread{}, broken) },
		"out of order": func(yield func(thread.Thread, error) bool) {
			filed(2, 5, 5).Threads(yield)
			filed(2, 4, 4).Threads(yield)
		},
	} {
		err := x.Apply(mirror.Changes{Revision: 2, Threads: threads, Removed: []int{1}})
		if got := held(x, 1, 5); err == nil || x.Revision() != 1 || !slices.Equal(got, []int{1}) {
			t.Errorf("%s: got %v, and revision %d holds %v", name, err, x.Revision(), got)
		}
	}
}

func TestWritersAndReadersShareAFolder(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for range 2 { // as two processes would
		x := open(t, dir)
		wg.Go(func() {
			for _, changes := range []mirror.Changes{filed(1, 1, 510), filed(2, 511, 520), filed(3, 1, 520), filed(4, 1, 3)} {
				if err := x.Apply(changes); err != nil {
					t.Error(err)
				}
			}
		})
		wg.Go(func() {
			for number := range 50 {
				held(x, number)
			}
		})
	}
	wg.Wait()
	if got := held(open(t, dir), 1, 300, 520); len(got) != 3 {
		t.Errorf("it holds %v", got)
	}
}

func TestModelsAreKeptByName(t *testing.T) {
	dir, trainings := t.TempDir(), 0
	for _, step := range []struct {
		name, key string
		keep      bool
		want      string
	}{
		{"labels", "a", true, "1"}, {"owners", "a", true, "2"}, {"labels", "a", true, "1"},
		{"labels", "replay", false, "3"}, {"labels", "a", true, "1"}, {"labels", "b", true, "4"}, {"owners", "a", true, "2"},
	} {
		x := open(t, dir)
		for range 2 {
			got := history.Learned(x.History, step.name, step.key, step.keep, func() []string {
				trainings++
				return []string{fmt.Sprint(trainings)}
			})
			if got[0] != step.want {
				t.Fatalf("%+v: got training %s", step, got[0])
			}
		}
	}
}
