package code

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/release"
)

// The methods here make a Tree a release.History. They only add leads, so a
// git command that fails gives no answer rather than an error.

// Tags returns the repository's tags. It reads them once.
func (t *Tree) Tags(ctx context.Context) []release.Tag {
	if t.git == nil || t.git.shallow {
		return nil
	}
	t.git.tagsOnce.Do(func() {
		// An annotated tag has the first date, and a lightweight one the second.
		out, _ := t.git.run(context.WithoutCancel(ctx), nil, "for-each-ref", "--format=%(*committerdate:unix)%(committerdate:unix) %(refname:strip=2)", "refs/tags")
		for line := range strings.Lines(out) {
			date, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			if seconds, err := strconv.ParseInt(date, 10, 64); err == nil {
				t.git.tags = append(t.git.tags, release.Tag{Name: name, Date: time.Unix(seconds, 0).UTC()})
			}
		}
	})
	return t.git.tags
}

// Holds reports whether a commit is in a tag.
func (t *Tree) Holds(ctx context.Context, tag, commit string) bool {
	if t.git == nil {
		return false
	}
	_, err := t.git.run(ctx, nil, "merge-base", "--is-ancestor", "--end-of-options", commit, "refs/tags/"+tag)
	return err == nil
}

// MergeCommit finds the commit whose subject names a pull request, among those made within days of its merging.
func (t *Tree) MergeCommit(ctx context.Context, pull int, merged time.Time) string {
	if t.git == nil || merged.IsZero() {
		return ""
	}
	const days = 3
	out, _ := t.git.run(ctx, nil, "rev-list", "--reverse", "--no-commit-header", "--format=%H %s", "--fixed-strings", fmt.Sprintf("--grep=#%d", pull),
		fmt.Sprintf("--max-age=%d", merged.AddDate(0, 0, -days).Unix()), fmt.Sprintf("--min-age=%d", merged.AddDate(0, 0, days).Unix()), t.commit, "--")
	for line := range strings.Lines(out) {
		id, subject, _ := strings.Cut(line, " ")
		for _, rest := range strings.Split(subject, "#"+strconv.Itoa(pull))[1:] {
			if strings.TrimLeft(rest, "0123456789") == rest {
				return id
			}
		}
	}
	return ""
}

// Between returns the commits that a tag has and an earlier one lacks, and that touch any of the paths.
func (t *Tree) Between(ctx context.Context, earlier, later string, paths []string, limit int) (commits []card.Commit) {
	if t.git == nil {
		return nil
	}
	args := []string{"rev-list", "--no-merges", "--max-count=" + strconv.Itoa(limit), "refs/tags/" + later, "^refs/tags/" + earlier, "--"}
	out, _ := t.git.run(ctx, nil, append(args, paths...)...)
	_ = t.Log(ctx, strings.Fields(out), func(c card.Commit, _ string, _ []string) { commits = append(commits, c) })
	return commits
}
