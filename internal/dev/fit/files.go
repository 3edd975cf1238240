package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/suspect"
)

const (
	maxFixes = 850                 // of one project: its latest
	period   = 28 * 24 * time.Hour // the issues of one share an index of the code
)

// fixed is an issue whose fix is known.
type fixed struct {
	report suspect.Report
	files  []string
}

// fitFiles takes, for each project, a folder of fixtures and then its git directory.
func fitFiles(ctx context.Context, out io.Writer, args []string) error {
	var choices []choice
	for pair := range slices.Chunk(args, 2) {
		ranked, err := rankFixes(ctx, pair[0], pair[1])
		if err != nil {
			return fmt.Errorf("%s: %w", pair[0], err)
		}
		choices = append(choices, ranked...)
	}
	var with, without []float64
	for _, w := range suspect.Weights {
		with, without = append(with, w.WithHistory), append(without, w.Without)
	}
	with = refit(out, "A fixed file is", choices, with, 5)
	without = refit(out, "With no history, it is", choices, without, 5)
	fmt.Fprintln(out)
	for s, w := range suspect.Weights {
		fmt.Fprintf(out, "%s: {%[1]q, %.2f, %.2f},\n", w.Signal, with[s], without[s])
	}
	return nil
}

func rankFixes(ctx context.Context, dir, gitDir string) (choices []choice, err error) {
	commits, byCommit, err := readFixes(ctx, dir, gitDir)
	if err != nil {
		return nil, err
	}
	cache, err := os.MkdirTemp("", "fit")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(cache)
	for _, commit := range commits {
		tree, err := code.OpenGit(ctx, gitDir, commit)
		if err != nil {
			return nil, err
		}
		ix, err := index.OpenCode(ctx, tree, cache, nil)
		if err != nil {
			return nil, errors.Join(err, tree.Close())
		}
		for _, f := range byCommit[commit] {
			if f.touches(tree) {
				choices = append(choices, f.ranking(filepath.Base(dir), ix))
			}
		}
		if err := errors.Join(ix.Close(), tree.Close()); err != nil {
			return nil, err
		}
	}
	return choices, nil
}

// readFixes groups a project's fixed issues by the code to rank them against. For a
// replayed issue that is the code as its period began, and for one without a date, the truth's.
func readFixes(ctx context.Context, dir, gitDir string) (commits []string, byCommit map[string][]fixed, err error) {
	threads, err := readThreads(dir)
	if err != nil {
		return nil, nil, err
	}
	rows, err := readLines[truth.Row](filepath.Join(dir, truth.File))
	if err != nil {
		return nil, nil, err
	}
	rows = slices.DeleteFunc(rows, func(row truth.Row) bool { return len(row.Files) == 0 })
	fixes := map[int]truth.Row{}
	for _, row := range rows[max(0, len(rows)-maxFixes):] {
		fixes[row.Number] = row
	}
	past, byCommit := history.New(threads...), map[string][]fixed{}
	for _, t := range threads {
		row, known := fixes[t.Number]
		if !known {
			continue
		}
		issue := t.AsOpened()
		report := suspect.Report{Title: issue.Title, Body: issue.Body, AsOf: issue.CreatedAt}
		if !report.AsOf.IsZero() {
			_, nearest := past.Compare(issue, true, suspect.MaxPrecedents)
			for _, n := range nearest {
				report.Precedents = append(report.Precedents, suspect.Precedent(n))
			}
			row.Commit, err = commitBefore(ctx, gitDir, report.AsOf.Truncate(period))
		}
		if err != nil {
			return nil, nil, err
		}
		if byCommit[row.Commit] == nil {
			commits = append(commits, row.Commit)
		}
		byCommit[row.Commit] = append(byCommit[row.Commit], fixed{report, row.Files})
	}
	return slices.DeleteFunc(commits, func(commit string) bool { return commit == "" }), byCommit, nil
}

// commitBefore returns "" for a time before the first commit.
func commitBefore(ctx context.Context, gitDir string, when time.Time) (string, error) {
	id, err := exec.CommandContext(ctx, "git", "-C", gitDir, "rev-list", "-1", "--first-parent", "--before", when.Format(time.RFC3339), "HEAD").Output()
	return strings.TrimSpace(string(id)), err
}

// touches reports whether the fix changed any file that the code already had.
func (f fixed) touches(tree fs.FS) bool {
	return slices.ContainsFunc(f.files, func(path string) bool {
		_, err := fs.Stat(tree, path)
		return err == nil
	})
}

func (f fixed) ranking(project string, ix *index.Code) choice {
	c := choice{project: project}
	for _, candidate := range ix.Candidates(f.report) {
		c.signals = append(c.signals, candidate.Signals)
		c.right = append(c.right, slices.Contains(f.files, candidate.Path))
	}
	return c
}
