package code

import (
	"bytes"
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
	"sync"
	"unicode"

	"github.com/docket/docket/triage/release"
)

// OpenGit returns the tree of a commit in a git directory, which may be bare,
// shallow or partial, or in the checkout that holds dir. An empty ref is HEAD.
// It lists nothing until asked, and never fetches.
func OpenGit(ctx context.Context, dir, ref string) (*Tree, error) {
	if ref == "" {
		ref = "HEAD"
	}
	if strings.ContainsFunc(ref, unicode.IsControl) || strings.Contains(ref, ":") {
		return nil, fmt.Errorf("%q is not a branch, tag or commit", ref)
	}
	g := &git{location: locate(dir)}
	shallow, err := g.run(ctx, nil, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, fmt.Errorf("read the git directory %s: %w", dir, err)
	}
	g.shallow = strings.HasPrefix(shallow, "true")

	// The ref goes to git's standard input, where it cannot be an option.
	store := &objects{git: g}
	commit, err := store.get(ref + "^{commit}")
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s has no commit %q: check the name, or fetch it", dir, ref)
		}
		return nil, errors.Join(err, store.close())
	}
	header, _, _ := strings.Cut(string(commit.data), "\n")
	tree := newTree(store, commit.id, strings.TrimPrefix(header, "tree "))
	tree.git = g
	return tree, nil
}

// missing returns the ids of the objects in the tree that are not on this machine.
func (t *Tree) missing(ctx context.Context) (map[string]bool, error) {
	if t.git == nil {
		return nil, nil
	}
	out, err := t.git.run(ctx, nil, "rev-list", "--objects", "--missing=print", "--quiet", t.root.id, "--")
	if err != nil {
		return nil, fmt.Errorf("list the files of %s: %w", t.commit, err)
	}
	ids := map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		ids[strings.TrimPrefix(id, "?")] = true
	}
	return ids, nil
}

// git runs plumbing commands in one repository.
type git struct {
	location []string // the options that choose it
	shallow  bool

	tagsOnce sync.Once
	tags     []release.Tag
}

// locate names dir's repository outright if it has one, and else leaves git to look above it.
func locate(dir string) []string {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return []string{"--git-dir", filepath.Join(dir, ".git")}
	}
	if _, err := os.Stat(filepath.Join(dir, "objects", "pack")); err == nil {
		return []string{"--git-dir", dir}
	}
	return []string{"-C", dir}
}

// command prepares a git command that the repository's own configuration
// cannot turn into another. Plumbing runs no pager, filter or external diff
// unless asked to, which leaves the file monitor and a partial clone's fetch.
func (g *git) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{"--no-replace-objects", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "i18n.logOutputEncoding=UTF-8"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.location, options, args)...)
	// Inside a hook, variables such as GIT_DIR name some other repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_") && !strings.HasPrefix(v, "GIT_CEILING_")
	})
	// A git too old for the first still finds no protocol that it may use.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	return cmd
}

// run returns what a command printed, even if it then failed.
func (g *git) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := g.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("git is not installed: %w", err)
	case stderr.Len() > 0:
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	}
	return stdout.String(), err
}
