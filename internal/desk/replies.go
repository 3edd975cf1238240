package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/compose"
	"github.com/docket/docket/triage/thread"
)

// Replies returns the saved replies, filled in for an issue: the user's own, and then the
// pack's of other names. Add one to a draft with Draft.With.
func (ds Drafts) Replies(issue thread.Issue) []card.Move {
	s, own := ds.desk.current(), ds.desk.opts.Config.Replies
	issue.Title = s.redactor().Text(issue.Title)
	var moves []card.Move
	for i, r := range slices.Concat(own, s.pack.Replies) {
		if i >= len(own) && slices.ContainsFunc(own, func(mine specpack.Reply) bool { return mine.Is(r.Name) }) {
			continue
		}
		p := compose.SavedReply(r, issue, s.name)
		p.Assignees = withoutAt(p.Assignees, s.facts.Viewer)
		moves = append(moves, card.Move{Name: r.Name, Why: p.Summary(), Draft: p})
	}
	return moves
}

// withoutAt returns logins as GitHub takes them: "@ann" is "ann", and "@me" the viewer.
func withoutAt(logins []string, viewer string) (plain []string) {
	for _, login := range logins {
		if login == "@me" && viewer != "" {
			login = viewer
		}
		if login != "@me" {
			login = strings.TrimPrefix(login, "@")
		}
		plain = thread.Union(plain, login)
	}
	return plain
}

// namedReply returns what a saved reply proposes for an issue, or nothing for no name.
func (ds Drafts) namedReply(ctx context.Context, number int, name string) (card.Proposal, error) {
	if name == "" {
		return card.Proposal{}, nil
	}
	_, packErr := ds.desk.ready(ctx)
	t, err := ds.desk.Thread(ctx, number)
	if err := cmp.Or(packErr, err); err != nil {
		return card.Proposal{}, err
	}
	var names []string
	for _, reply := range ds.Replies(t.Issue) {
		if specpack.Key(reply.Name) == specpack.Key(name) {
			return reply.Draft, nil
		}
		names = append(names, reply.Name)
	}
	if len(names) == 0 {
		return card.Proposal{}, fmt.Errorf("there is no saved reply %q: write one in config.yaml, or in the pack's replies.yaml", name)
	}
	return card.Proposal{}, fmt.Errorf("there is no saved reply %q; there is %s", name, strings.Join(names, ", "))
}

// SaveReply adds a reply to the pack's folder on this machine, and returns the
// file that it wrote. The team has it once that file is committed.
func (ds Drafts) SaveReply(ctx context.Context, r specpack.Reply) (path string, err error) {
	s, dir := ds.desk.current(), ds.desk.opts.Env.SpecDir
	inside := "."
	if dir == "" {
		dir, inside = ds.desk.source.Info().Checkout, specpack.Dir
	}
	switch {
	case dir == "":
		return "", errors.New("the pack is not on this machine: run docket in a clone of the repository, or pass --spec-dir")
	case s.packErr != nil:
		return "", s.packErr
	case specpack.Key(r.Name) == "":
		return "", errors.New("a saved reply needs a name")
	case slices.ContainsFunc(s.pack.Replies, func(saved specpack.Reply) bool { return saved.Is(r.Name) }):
		return "", fmt.Errorf("the pack already has a reply named %q", r.Name)
	}
	root, err := os.OpenRoot(dir) // so that a link in a clone leads nowhere else
	if err != nil {
		return "", err
	}
	defer root.Close()
	file, err := addReply(root, inside, r)
	path = filepath.Join(dir, file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return path, ds.desk.reload(ctx)
}

func addReply(root *os.Root, folder string, r specpack.Reply) (file string, err error) {
	file = filepath.Join(folder, "replies.yaml")
	entries, _ := fs.ReadDir(root.FS(), folder) // it may not exist yet
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return specpack.IsRepliesFile(e.Name()) })
	if i >= 0 {
		file = filepath.Join(folder, entries[i].Name())
	}
	old, err := root.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	text, err := specpack.AddReply(config.Text(old), r)
	if err != nil {
		return file, err
	}
	// Written aside first, so that a full disk cannot cost the replies that are there.
	if err := errors.Join(root.MkdirAll(folder, 0o755), root.WriteFile(file+".new", text, 0o644)); err != nil {
		return file, err
	}
	return file, root.Rename(file+".new", file)
}
