package ghclient

import (
	"context"
	"slices"
	"time"

	"github.com/google/go-github/v66/github"
)

// Release is a published release that is no pre-release.
type Release struct {
	Tag       string
	Published time.Time
}

// Releases lists the latest hundred releases, oldest first.
func (c *Client) Releases(ctx context.Context) ([]Release, error) {
	wire, err := firstPages(ctx, c, request{code: true}, 1, c.api.Repositories.ListReleases)
	wire = slices.DeleteFunc(wire, func(r *github.RepositoryRelease) bool { return r.GetDraft() || r.GetPrerelease() })
	releases := convert(wire, func(r *github.RepositoryRelease) Release { return Release{r.GetTagName(), r.GetPublishedAt().Time} })
	slices.SortStableFunc(releases, func(a, b Release) int { return a.Published.Compare(b.Published) })
	return releases, err
}

// Holds reports whether a commit is in the history of a tag.
func (c *Client) Holds(ctx context.Context, tag, commit string) (bool, error) {
	// This way round there are no commits or files to list when the answer is yes.
	compared, err := read(ctx, c, request{code: true}, func(ctx context.Context, owner, name string) (*github.CommitsComparison, *github.Response, error) {
		return c.api.Repositories.CompareCommits(ctx, owner, name, tag, commit, &github.ListOptions{PerPage: 1})
	})
	return compared.GetStatus() == "behind" || compared.GetStatus() == "identical", err
}

// MergeCommit returns the commit that a pull request was merged as, or "" if it was not merged.
func (c *Client) MergeCommit(ctx context.Context, number int) (string, error) {
	pull, err := c.pull(ctx, number)
	if !pull.GetMerged() { // GitHub then names a trial merge
		return "", err
	}
	return pull.GetMergeCommitSHA(), err
}
