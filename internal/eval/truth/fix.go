package truth

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// maxCommits is how far back a git history is searched for fixes.
const maxCommits = 20_000

// Log is a git history.
type Log interface {
	// Ancestors returns the ids of the latest commits, newest first.
	Ancestors(ctx context.Context, limit int) ([]string, error)
	// Log visits commits, each with the rest of its message and the paths that it changed.
	Log(ctx context.Context, ids []string, visit func(c card.Commit, body string, paths []string)) error
}

// fix is a change that closed an issue.
type fix struct {
	before string
	files  []string
}

// closingCommits returns, by issue, the first commit whose message closes it in GitHub's words.
func closingCommits(ctx context.Context, log Log, repo thread.Repo) (map[int]fix, error) {
	if log == nil {
		return nil, nil
	}
	ids, err := log.Ancestors(ctx, maxCommits+1)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	fixes := map[int]fix{}
	// The oldest commit may have no code before it.
	err = log.Log(ctx, ids[:len(ids)-1], func(c card.Commit, body string, paths []string) {
		_, closes := thread.References(c.Subject+"\n"+body, repo)
		for _, number := range closes {
			fixes[number] = fix{c.SHA + "^", paths}
		}
	})
	return fixes, err
}

// incidental matches what changes with a fix wherever the fault lies: tests and
// change logs. The ranker's own idea of a test must not decide what it is marked on.
var incidental = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:(?:^|/)(?:tests?|testing|testdata|__tests__|__snapshots__|specs?|e2e|\.changeset|changelog(?:\.d)?)/` +
		`|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+|(?:changelog|changes|history|news)(?:\.(?:md|rst|txt))?)$` +
		`|[._-](?:tests?|spec)\.\w+$)|[a-z]Tests?(?:\.\w+$|/)|\.Tests?/`)
})

func (r *Row) setFix(f fix) {
	files := slices.DeleteFunc(slices.Clone(f.files), incidental().MatchString)
	if len(files) > 0 {
		r.Commit, r.Files = f.before, files
	}
}
