package ghclient

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/triage/thread"
)

// Fix is the change that closed an issue. It is zero if none is known.
type Fix struct {
	Before string   // a commit from just before the change
	Files  []string // the files that it touched and that existed before it, by their old names
}

// FixCommit finds the commit or the pull request that last closed an issue.
// REST does not link a closing to its pull request, so that is the one of this
// repository that mentions the issue and was merged in the minute before.
func (c *Client) FixCommit(ctx context.Context, number int) (Fix, error) {
	timeline, err := c.Timeline(ctx, number)
	closed, found := thread.Thread{Events: timeline.Events}.LastEvent(thread.Closed, thread.Reopened)
	if err != nil || !found || closed.Kind != thread.Closed {
		return Fix{}, err
	}
	if closed.Commit != "" {
		return c.commitFix(ctx, closed.Commit)
	}
	for _, pull := range slices.Backward(timeline.Pulls) {
		if closed.At.Sub(pull.MergedAt).Abs() <= time.Minute {
			return c.pullFix(ctx, pull.Number)
		}
	}
	return Fix{}, nil
}

func (c *Client) commitFix(ctx context.Context, sha string) (Fix, error) {
	commit, err := read(ctx, c, request{code: true}, func(ctx context.Context, owner, name string) (*github.RepositoryCommit, *github.Response, error) {
		return c.api.Repositories.GetCommit(ctx, owner, name, escape(sha), nil)
	})
	if err != nil || len(commit.Parents) == 0 {
		return Fix{}, err
	}
	return Fix{Before: commit.Parents[0].GetSHA(), Files: oldNames(commit.Files)}, nil
}

// pullFix uses the pull request's base. The merge commit's parent will not do:
// after a rebase, that holds part of the fix.
func (c *Client) pullFix(ctx context.Context, number int) (Fix, error) {
	pull, err := c.pull(ctx, number)
	if err != nil {
		return Fix{}, err
	}
	files, err := firstPages(ctx, c, request{code: true}, maxPages,
		func(ctx context.Context, owner, name string, at *github.ListOptions) ([]*github.CommitFile, *github.Response, error) {
			return c.api.PullRequests.ListFiles(ctx, owner, name, number, at)
		})
	return Fix{Before: pull.GetBase().GetSHA(), Files: oldNames(files)}, err
}

func (c *Client) pull(ctx context.Context, number int) (*github.PullRequest, error) {
	return read(ctx, c, request{code: true}, func(ctx context.Context, owner, name string) (*github.PullRequest, *github.Response, error) {
		return c.api.PullRequests.Get(ctx, owner, name, number)
	})
}

func oldNames(files []*github.CommitFile) (names []string) {
	for _, file := range files {
		switch file.GetStatus() {
		case "added", "copied":
		case "renamed":
			names = append(names, file.GetPreviousFilename())
		default:
			names = append(names, file.GetFilename())
		}
	}
	return names
}
