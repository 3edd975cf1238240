package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/suspect"
)

// tarballLife is how long a downloaded tree serves after the branch has moved on.
const tarballLife = 24 * time.Hour

var errNoCode = errors.New("there is no code to read")

// indexedCode is a tree with its index.
type indexedCode struct {
	*code.Tree
	index  *index.Code
	github *ghclient.Client // set for a tarball, which has no history of its own
}

func (c *indexedCode) History(ctx context.Context, path string, limit int) ([]card.Commit, error) {
	if c.github != nil {
		return c.github.FileHistory(ctx, c.Commit(), path, limit)
	}
	return c.Tree.History(ctx, path, limit)
}

func (c *indexedCode) Rank(ctx context.Context, title, body string) []card.SuspectedFile {
	return c.index.Rank(ctx, title, body)
}

func (c *indexedCode) Search(ctx context.Context, text string, docs bool, limit int) []suspect.Match {
	return c.index.Search(ctx, text, docs, limit)
}

func (c *indexedCode) Owners(ctx context.Context, paths []string) []string {
	return c.index.Owners(ctx, paths)
}

func (c *indexedCode) Close() error { return errors.Join(c.index.Close(), c.Tree.Close()) }

func (d *Desk) loadCode(ctx context.Context, s *setup) error {
	tree, err := d.openTree(ctx, s)
	if err != nil {
		return err
	}
	// One git directory has one index, whichever issues it is searched for.
	cache := filepath.Join(d.cache, "code")
	if dir := d.gitDir(); dir != "" {
		if dir, err = filepath.Abs(dir); err == nil {
			cache = filepath.Join(d.opts.Paths.Cache, "code", folderFor(dir))
		}
	}
	code, err := d.index(ctx, tree, cache)
	if err != nil {
		return err
	}
	if d.gitDir() == "" {
		code.github = d.client
	}
	d.evidence.code.Store(code)
	return nil
}

// index takes over the tree, and closes it if it fails.
func (d *Desk) index(ctx context.Context, tree *code.Tree, cache string) (*indexedCode, error) {
	const phase = "indexing code"
	defer d.board.finish(phase)
	indexed, err := index.OpenCode(ctx, tree, cache, func(done, total int) { d.board.progress(phase, done, total) })
	if err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	return &indexedCode{Tree: tree, index: indexed}, nil
}

func (d *Desk) openTree(ctx context.Context, s *setup) (*code.Tree, error) {
	switch {
	case d.opts.CodeDir != "":
		return code.OpenGit(ctx, d.opts.CodeDir, d.opts.Ref)
	case d.fixtures != nil && s.checkout == "" && d.opts.Ref != "":
		return nil, errors.New("--ref needs a git history to look in: pass --code too")
	case d.fixtures != nil && d.fixtures.Code != nil && d.opts.Ref == "":
		return code.OpenFS(d.fixtures.Code)
	case s.checkout != "" && d.opts.Ref != "":
		return code.OpenGit(ctx, s.checkout, d.opts.Ref)
	case s.checkout != "":
		// Drafts link to the commit, so it should be one that GitHub has.
		for _, pushed := range []string{cmp.Or(s.facts.Head, "origin/HEAD"), "upstream/HEAD", "origin/HEAD", "@{upstream}"} {
			if tree, err := code.OpenGit(ctx, s.checkout, pushed); err == nil {
				return tree, nil
			}
		}
		return code.OpenGit(ctx, s.checkout, "")
	case d.client != nil && d.opts.Ref != "":
		commit, err := d.client.Resolve(ctx, d.opts.Ref)
		if err != nil {
			return nil, fmt.Errorf("--ref %s: %w", d.opts.Ref, err)
		}
		return d.download(ctx, commit)
	case d.client != nil && s.facts.Head != "":
		return d.download(ctx, s.facts.Head)
	}
	return nil, errNoCode
}

// download fetches a tarball, unless the last one is of this commit or recent enough.
func (d *Desk) download(ctx context.Context, commit string) (*code.Tree, error) {
	dir := filepath.Join(d.cache, "tarball")
	held, heldErr := code.OpenUnpacked(dir)
	if heldErr == nil {
		info, err := os.Stat(dir)
		if held.Commit() == commit || (d.opts.Ref == "" && err == nil && time.Since(info.ModTime()) < tarballLife) {
			return held, nil
		}
		held.Close()
	}
	const phase = "downloading code"
	d.board.progress(phase, 0, 0)
	defer d.board.finish(phase)
	tree, err := d.unpack(ctx, commit, dir)
	if err != nil && heldErr == nil && d.opts.Ref == "" {
		return code.OpenUnpacked(dir) // old code is better than none
	}
	return tree, err
}

func (d *Desk) unpack(ctx context.Context, commit, dir string) (*code.Tree, error) {
	tarball, err := d.client.Tarball(ctx, commit)
	if err != nil {
		return nil, err
	}
	defer tarball.Close()
	return code.Unpack(ctx, tarball, dir, commit)
}

func (d *Desk) gitDir() string { return cmp.Or(d.opts.CodeDir, d.current().checkout) }

// ReadFile returns a file of the code that suspects were ranked against.
func (d *Desk) ReadFile(path string) ([]byte, error) {
	if code := d.evidence.code.Load(); code != nil {
		return code.ReadFile(path)
	}
	return nil, errNoCode
}
