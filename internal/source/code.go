package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/release"
)

// tarballLife is how long a downloaded tree serves after the branch has moved on.
const tarballLife = 24 * time.Hour

// PhaseDownload is the phase of progress while the code is downloaded.
const PhaseDownload = "downloading code"

// ErrNoCode reports a source that has no code.
var ErrNoCode = errors.New("there is no code to read")

// Commits answers questions about the code's past.
type Commits interface {
	release.History
	History(ctx context.Context, path string, limit int) ([]card.Commit, error)
}

// Code is a repository's files at one commit, and their past.
type Code struct {
	Tree    *code.Tree
	Commits Commits // may ask GitHub
	// KnownCommits answers without a request, from git or from what GitHub has said before.
	KnownCommits Commits
	GitDir       string // empty unless the tree is read from git

	scratch string // a folder that holds only this tree
}

// Close releases the tree.
func (c Code) Close() error { return errors.Join(c.Tree.Close(), os.RemoveAll(c.scratch)) }

// OpenGit opens the code of a git directory. An empty ref is its HEAD.
func OpenGit(ctx context.Context, dir, ref string) (Code, error) {
	tree, err := code.OpenGit(ctx, dir, ref)
	return Code{Tree: tree, Commits: tree, KnownCommits: tree, GitDir: dir}, err
}

// openCheckout prefers a commit that GitHub has, since drafts link to it.
func openCheckout(ctx context.Context, dir, ref, head string) (Code, error) {
	if ref == "" {
		for _, pushed := range []string{cmp.Or(head, "origin/HEAD"), "upstream/HEAD", "origin/HEAD", "@{upstream}"} {
			if c, err := OpenGit(ctx, dir, pushed); err == nil {
				return c, nil
			}
		}
	}
	return OpenGit(ctx, dir, ref)
}

func (o *offline) Code(ctx context.Context) (Code, error) {
	switch {
	case o.opts.CodeDir != "":
		return OpenGit(ctx, o.opts.CodeDir, o.opts.Ref)
	case o.files.Code != nil && o.opts.Ref == "":
		tree, err := code.OpenFS(o.files.Code)
		return Code{Tree: tree, Commits: tree, KnownCommits: tree}, err
	case o.checkout != "":
		return openCheckout(ctx, o.checkout, o.opts.Ref, "")
	case o.opts.Ref != "":
		return Code{}, errors.New("--ref needs a git history to look in: pass --code too")
	}
	return Code{}, ErrNoCode
}

func (o *offline) CodeAt(ctx context.Context, commit string) (Code, error) {
	dir := cmp.Or(o.opts.CodeDir, o.checkout)
	if dir != "" {
		return OpenGit(ctx, dir, commit)
	}
	return Code{}, ErrNoCode
}

func (l *live) Code(ctx context.Context) (Code, error) {
	head := l.Facts().Head
	switch {
	case l.opts.CodeDir != "":
		return OpenGit(ctx, l.opts.CodeDir, l.opts.Ref)
	case l.checkout != "":
		return openCheckout(ctx, l.checkout, l.opts.Ref, head)
	case l.opts.Ref != "":
		commit, err := l.client.Resolve(ctx, l.opts.Ref)
		if err != nil {
			return Code{}, fmt.Errorf("--ref %s: %w", l.opts.Ref, err)
		}
		return l.withGitHubsCommits(l.download(ctx, commit))
	case head != "":
		return l.withGitHubsCommits(l.download(ctx, head))
	}
	return Code{}, ErrNoCode
}

// CodeAt looks in the local git history, and else downloads a tarball that Close removes.
func (l *live) CodeAt(ctx context.Context, commit string) (Code, error) {
	dir := cmp.Or(l.opts.CodeDir, l.checkout)
	if dir != "" {
		if c, err := OpenGit(ctx, dir, commit); err == nil {
			return c, nil
		}
	}
	scratch, err := os.MkdirTemp(l.storage.Dir, "past-tarball-")
	if err != nil {
		return Code{}, err
	}
	tree, err := l.unpack(ctx, commit, scratch)
	if err != nil {
		return Code{}, errors.Join(err, os.RemoveAll(scratch))
	}
	return Code{Tree: tree, Commits: tree, KnownCommits: tree, scratch: scratch}, nil
}

// withGitHubsCommits completes a downloaded tree, which has no history of its own.
func (l *live) withGitHubsCommits(tree *code.Tree, err error) (Code, error) {
	if err != nil {
		return Code{}, err
	}
	return Code{Tree: tree, Commits: githubCommits{l, tree.Commit(), true}, KnownCommits: githubCommits{l, tree.Commit(), false}}, nil
}

func (l *live) tarballDir(facts *mirror.Facts) string {
	return filepath.Join(l.storage.Dir, fmt.Sprint("tarball-", facts.RepoID))
}

// download fetches a tarball, unless the last one is of this commit or recent enough.
func (l *live) download(ctx context.Context, commit string) (*code.Tree, error) {
	dir, anyWillDo := l.tarballDir(l.Facts()), l.opts.Ref == ""
	held, heldErr := code.OpenUnpacked(dir)
	if heldErr == nil {
		info, err := os.Stat(dir)
		recent := err == nil && time.Since(info.ModTime()).Abs() < tarballLife
		if held.Commit() == commit || anyWillDo && recent {
			return held, nil
		}
		held.Close()
	}
	l.opts.OnProgress(mirror.Progress{Phase: PhaseDownload})
	tree, err := l.unpack(ctx, commit, dir)
	if err != nil && heldErr == nil && anyWillDo {
		return code.OpenUnpacked(dir) // old code is better than none
	}
	return tree, err
}

func (l *live) unpack(ctx context.Context, commit, dir string) (*code.Tree, error) {
	tarball, err := l.client.Tarball(ctx, commit)
	if err != nil {
		return nil, err
	}
	defer tarball.Close()
	return code.Unpack(ctx, tarball, dir, commit)
}
