package code

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// maxClosed is the most issues that one change fixes. A message that names more is a release's notes.
const maxClosed = 10

// Fixes returns, by issue, the latest commit since a time whose message says that
// it closes that issue, and that was not reverted. It also returns the commits
// that revert another. Each is dated by when it was committed.
func (t *Tree) Fixes(ctx context.Context, repo thread.Repo, since time.Time) (fixes map[int]card.Commit, reverts []thread.Landed, err error) {
	if t.git == nil {
		return nil, nil, nil
	}
	out, err := t.git.run(ctx, nil, "rev-list", "--no-commit-header", "--format=%H %ct %B%x00", fmt.Sprint("--max-age=", max(since.Unix(), 0)),
		"--extended-regexp", "--regexp-ignore-case", "--grep=(clos|fix|resolv).*(#|/issues/|gh-)[0-9]", "--grep=This reverts commit", t.commit, "--")
	if err != nil {
		return nil, nil, fmt.Errorf("read the history: %w", err)
	}
	revertsCommit := regexp.MustCompile(`This reverts commit ([0-9a-f]{40,})`)
	fixes, reverted := map[int]card.Commit{}, map[string]bool{}
	for entry := range strings.SplitSeq(out, "\x00") { // newest first
		fields := strings.SplitN(strings.TrimSpace(entry), " ", 3)
		if len(fields) < 3 || reverted[fields[0]] {
			continue
		}
		seconds, _ := strconv.ParseInt(fields[1], 10, 64)
		committed := time.Unix(seconds, 0).UTC()
		subject, _, _ := strings.Cut(fields[2], "\n")
		names, closes := thread.References(fields[2], repo)
		m := revertsCommit.FindStringSubmatch(fields[2])
		if m != nil {
			reverted[m[1]] = true
			reverts = append(reverts, thread.Landed{Title: subject, Names: names, At: committed})
			continue // its subject repeats that of the fix
		}
		if len(closes) > maxClosed {
			continue
		}
		for _, number := range closes {
			if _, later := fixes[number]; !later {
				fixes[number] = card.Commit{SHA: fields[0], Subject: subject, Date: committed}
			}
		}
	}
	return fixes, reverts, nil
}
