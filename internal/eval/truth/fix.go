package truth

import (
	"context"
	"slices"
	"strconv"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/snip"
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

// changes are the commits of a git history, by each way that a fix may be known.
type changes struct {
	closing map[int]fix    // by issue: the first whose message closes it in GitHub's words
	merging map[int]fix    // by pull request: its merge, or the commit that it was squashed into
	byID    map[string]fix // by the start of its id
}

const shortID = 7

// mergeOf matches the subjects that GitHub and merge scripts give a pull request's commit.
var mergeOf = lazy.Regexp(`^Merge (?:pull request |[\w./-]*)#(\d+)|[ (]#(\d+)\)?$`)

func readChanges(ctx context.Context, log Log, repo thread.Repo) (changes, error) {
	all := changes{map[int]fix{}, map[int]fix{}, map[string]fix{}}
	if log == nil {
		return all, nil
	}
	ids, err := log.Ancestors(ctx, maxCommits+1)
	if err != nil || len(ids) == 0 {
		return all, err
	}
	// The oldest commit may have no code before it.
	err = log.Log(ctx, ids[:len(ids)-1], func(c card.Commit, body string, paths []string) {
		f := fix{c.SHA + "^", paths}
		all.byID[snip.Head(c.SHA, shortID)] = f
		_, closes := thread.References(c.Subject+"\n"+body, repo)
		for _, number := range closes {
			all.closing[number] = f
		}
		groups := mergeOf().FindStringSubmatch(c.Subject)
		if groups != nil {
			number, _ := strconv.Atoi(groups[1] + groups[2])
			all.merging[number] = f
		}
	})
	return all, err
}

// fixOf prefers the pull request that the thread names, since one commit may be only a part of it.
func (all changes) fixOf(t thread.Thread) fix {
	named := history.Fix(t)
	for _, f := range []fix{all.merging[named.FixedBy], all.closing[t.Number], all.byID[snip.Head(named.FixCommit, shortID)]} {
		if f.before != "" {
			return f
		}
	}
	return fix{}
}

// incidental matches what changes with a fix wherever the fault lies: tests and
// change logs. The ranker's own idea of a test must not decide what it is marked on.
var incidental = lazy.Regexp(`(?i:(?:^|/)(?:tests?|testing|testdata|__tests__|__snapshots__|specs?|e2e|\.changeset|changelog(?:\.d)?)/` +
	`|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+|(?:changelog|changes|history|news)(?:\.(?:md|rst|txt))?)$` +
	`|[._-](?:tests?|spec)\.\w+$)|[a-z]Tests?(?:\.\w+$|/)|\.Tests?/`)

func (r *Row) setFix(f fix) {
	files := slices.DeleteFunc(slices.Clone(f.files), incidental().MatchString)
	if len(files) > 0 {
		r.Commit, r.Files = f.before, files
	}
}
