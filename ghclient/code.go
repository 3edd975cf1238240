package ghclient

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/docket/docket/triage/card"
)

// Head is the commit at the tip of the default branch.
type Head struct {
	Commit, ETag string
}

// Head reads the tip of the default branch, at no cost in quota if it is still
// known. A repository with no code gives ErrNoCode.
func (c *Client) Head(ctx context.Context, known Head) (Head, error) {
	return c.tip(ctx, "HEAD", known)
}

// Resolve returns the commit that a branch, a tag or a short id names.
func (c *Client) Resolve(ctx context.Context, ref string) (commit string, err error) {
	tip, err := c.tip(ctx, ref, Head{})
	return tip.Commit, err
}

func (c *Client) tip(ctx context.Context, ref string, known Head) (Head, error) {
	r := request{etag: known.ETag, code: true}
	return read(ctx, c, r, func(ctx context.Context, owner, name string) (Head, *github.Response, error) {
		sha, resp, err := c.api.Repositories.GetCommitSHA1(ctx, owner, name, ref, "")
		if err != nil {
			return known, resp, err
		}
		return Head{Commit: strings.TrimSpace(sha), ETag: resp.Header.Get("ETag")}, resp, nil
	})
}

func readUpTo(resp *http.Response, limit int64) ([]byte, error) {
	defer resp.Body.Close()
	return io.ReadAll(io.LimitReader(resp.Body, limit))
}

// Tarball streams the gzipped archive of the code at ref; "" is the default branch.
func (c *Client) Tarball(ctx context.Context, ref string) (body io.ReadCloser, err error) {
	err = c.do(ctx, request{path: "/tarball/" + escapePath(cmp.Or(ref, "HEAD")), code: true}, func(resp *http.Response) error {
		body = resp.Body
		return nil
	})
	return body, err
}

// FileHistory lists the last commits up to ref that touched a path, at most 100.
func (c *Client) FileHistory(ctx context.Context, ref, path string, limit int) ([]card.Commit, error) {
	query := &github.CommitsListOptions{SHA: ref, Path: path, ListOptions: github.ListOptions{PerPage: min(max(limit, 1), 100)}}
	commits, err := read(ctx, c, request{code: true}, func(ctx context.Context, owner, name string) ([]*github.RepositoryCommit, *github.Response, error) {
		return c.api.Repositories.ListCommits(ctx, owner, name, query)
	})
	return convert(commits, func(commit *github.RepositoryCommit) card.Commit {
		subject, _, _ := strings.Cut(commit.GetCommit().GetMessage(), "\n")
		author := commit.GetCommit().GetAuthor()
		return card.Commit{
			SHA: commit.GetSHA(), Subject: strings.TrimSpace(subject),
			Author: cmp.Or(commit.GetAuthor().GetLogin(), author.GetName()), Date: author.GetDate().Time,
		}
	}), err
}
