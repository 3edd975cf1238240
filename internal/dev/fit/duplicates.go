package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"slices"

	"github.com/docket/docket/triage/evidence/history"
)

// duplicateShare is the share of issues that the fitted chances take to be duplicates.
const duplicateShare = 0.2

// answer is what is known of one issue of a set.
type answer struct {
	Number     int
	Duplicates []int
	FirstMove  *string `json:"first_move"` // the maintainers', in answers.jsonl
}

// report is one issue, replayed.
type report struct {
	project    string
	originals  []int // none if it is no duplicate
	candidates []history.Candidate
}

// fitDuplicates takes one folder of fixtures for each project.
func fitDuplicates(out io.Writer, dirs []string) error {
	var rankings, calls []choice
	var reports []report
	for _, dir := range dirs {
		replayed, err := replay(dir)
		if err != nil {
			return err
		}
		reports = append(reports, replayed...)
	}
	for _, r := range reports {
		calls = append(calls, r.call())
		if len(r.originals) > 0 {
			rankings = append(rankings, r.ranking())
		}
	}
	var rank, call []float64
	for _, w := range history.Weights {
		rank, call = append(rank, w.Rank), append(call, w.Call)
	}
	rank = refit(out, "The original is", rankings, rank, 10)
	call = refitCalls(out, reports, calls, call)
	fmt.Fprintln(out)
	for s, w := range history.Weights {
		fmt.Fprintf(out, "%s: {%[1]q, %.2f, %.2f},\n", w.Signal, rank[s], call[s])
	}
	return nil
}

// replay ranks the issues of a set that are known to be duplicates or not.
func replay(dir string) (reports []report, err error) {
	threads, err := readThreads(dir)
	if err != nil {
		return nil, err
	}
	originals, err := readOriginals(dir)
	if err != nil {
		return nil, err
	}
	ix, earlier := history.New(threads...), map[int]bool{}
	for _, t := range threads {
		wanted, known := originals[t.Number]
		original, _ := history.Original(t)
		if len(wanted) == 0 && earlier[original] {
			wanted, known = []int{original}, true
		}
		if known {
			reports = append(reports, report{filepath.Base(dir), wanted, ix.Candidates(t.AsOpened())})
		}
		earlier[t.Number] = true
	}
	return reports, nil
}

// readOriginals returns each known issue's originals, which may be none. In
// answers.jsonl, an issue has none only if maintainers took it up as something new.
func readOriginals(dir string) (map[int][]int, error) {
	answers, err := readLines[answer](filepath.Join(dir, "truth.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		answers, err = readLines[answer](filepath.Join(dir, "answers.jsonl"))
		answers = slices.DeleteFunc(answers, func(a answer) bool {
			isNew := a.FirstMove != nil && slices.Contains([]string{"accept", "answer", "ask", "redirect"}, *a.FirstMove)
			return len(a.Duplicates) == 0 && !isNew
		})
	}
	originals := map[int][]int{}
	for _, a := range answers {
		if a.Duplicates != nil {
			originals[a.Number] = a.Duplicates
		}
	}
	return originals, err
}

func (r report) ranking() choice {
	c := choice{project: r.project}
	for _, candidate := range r.candidates {
		c.signals = append(c.signals, candidate.Signals)
		c.right = append(c.right, slices.Contains(r.originals, candidate.Number))
	}
	return c
}

// call is the choice between calling the best candidate the original and calling
// none. It is empty if no candidate can be called.
func (r report) call() choice {
	c := choice{project: r.project}
	for _, candidate := range r.candidates {
		if candidate.Callable {
			right := slices.Contains(r.originals, candidate.Number)
			c.signals = [][]float64{candidate.Signals, make([]float64, len(candidate.Signals))}
			c.right = []bool{right, !right}
		}
	}
	return c
}

// refitCalls is refit for the weights that call a duplicate. There is a call for each report.
func refitCalls(out io.Writer, reports []report, calls []choice, inUse []float64) []float64 {
	duplicates, others := map[string]float64{}, map[string]float64{}
	for _, r := range reports {
		if len(r.originals) > 0 {
			duplicates[r.project]++
		} else {
			others[r.project]++
		}
	}
	// A project counts for the square root of its duplicates, as it does in ranking.
	for i, r := range reports {
		whole := 30 * math.Sqrt(duplicates[r.project])
		calls[i].weight = whole * (1 - duplicateShare) / others[r.project]
		if len(r.originals) > 0 {
			calls[i].weight = whole * duplicateShare / duplicates[r.project]
		}
	}
	t, without := newTable(), heldOut(calls, inUse)
	for i, c := range calls {
		score := func(suffix string, weights []float64) {
			called := len(c.signals) > 0 && c.chances(weights)[0] >= history.DuplicateChance
			if len(reports[i].originals) > 0 {
				t.add(c.project, "rightly"+suffix, called && c.right[0])
			} else {
				t.add(c.project, "alarm"+suffix, called)
			}
		}
		score("", inUse)
		score(", held", without[c.project])
	}
	slices.Sort(t.columns)
	t.print(out, "A duplicate is called")
	return fit(calls, inUse)
}
