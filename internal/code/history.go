package code

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
)

// logFormat prints a commit as fields that end in NUL, as the paths after it
// do. The first is empty, which no path is, and so marks where a commit starts.
const (
	logFormat = "--format=%x00%H%x00%at%x00%an%x00%ae%x00%s%x00%b"
	logFields = 7
)

// History returns the latest commits that changed a file or folder, newest
// first. A tree that did not come from git has none.
func (t *Tree) History(ctx context.Context, path string, limit int) ([]card.Commit, error) {
	if _, err := t.find(path); err != nil {
		return nil, pathError("history of", path, err)
	}
	ids, err := t.revList(ctx, limit, "--no-merges", "--", path)
	if err != nil {
		return nil, err
	}
	var commits []card.Commit
	err = t.Log(ctx, ids, func(c card.Commit, _ string, _ []string) { commits = append(commits, c) })
	return commits, err
}

// Shallow reports whether the tree comes from a clone that lacks its older commits.
func (t *Tree) Shallow() bool { return t.git != nil && t.git.shallow }

// Ancestors returns the ids of the tree's commit and those before it, newest first.
func (t *Tree) Ancestors(ctx context.Context, limit int) ([]string, error) {
	return t.revList(ctx, limit, "--")
}

func (t *Tree) revList(ctx context.Context, limit int, options ...string) ([]string, error) {
	if t.git == nil || limit <= 0 {
		return nil, nil
	}
	args := []string{"rev-list", "--max-count=" + strconv.Itoa(limit), t.commit}
	if t.git.shallow {
		// The oldest commit of a shallow clone only seems to add each file.
		args = append(args, "--min-parents=1")
	}
	out, err := t.git.run(ctx, nil, append(args, options...)...)
	if err != nil {
		return nil, fmt.Errorf("read the history: %w", err)
	}
	return strings.Fields(out), nil
}

// Log calls visit for each of the commits, with the rest of its message and the
// paths that it changed; for a merge, all that it brought in. If git fails part
// way, the commits before have been visited.
func (t *Tree) Log(ctx context.Context, ids []string, visit func(c card.Commit, body string, paths []string)) error {
	if t.git == nil || len(ids) == 0 {
		return nil
	}
	out, err := t.git.run(ctx, strings.NewReader(strings.Join(ids, "\n")+"\n"),
		"diff-tree", "--stdin", "--always", "--root", "--diff-merges=first-parent",
		"-r", "-z", "--name-only", "--no-renames", "--ignore-submodules", logFormat)
	for fields := strings.Split(out, "\x00"); len(fields) > logFields; {
		head := fields[:logFields]
		var paths []string
		for fields = fields[logFields:]; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
			paths = append(paths, strings.TrimPrefix(fields[0], "\n"))
		}
		seconds, _ := strconv.ParseInt(head[2], 10, 64) // a commit can lack its date
		visit(card.Commit{SHA: head[1], Date: time.Unix(seconds, 0).UTC(), Author: author(head[3], head[4]), Subject: head[5]}, head[6], paths)
	}
	if err != nil {
		return fmt.Errorf("read the history: %w", err)
	}
	return nil
}

// author is the GitHub login where the address gives it away, and else the name.
func author(name, email string) string {
	if user, ok := strings.CutSuffix(email, "@users.noreply.github.com"); ok {
		return user[strings.IndexByte(user, '+')+1:]
	}
	return name
}
