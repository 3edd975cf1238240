package source

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/specpack"
)

// WithPackSources reads a checkout from disk, so that an edit to the pack can be tried before it is committed.
func (l *live) WithPackSources(_ context.Context, use func(specpack.Sources) error) (err error) {
	facts := l.Facts()
	sources := specpack.Sources{Labels: facts.Labels}
	if l.checkout != "" {
		return WithWorkTree(l.checkout, sources, use)
	}
	sources.Repo, err = inMemory(facts.Files)
	if err != nil {
		return err
	}
	return use(sources)
}

func (o *offline) WithPackSources(ctx context.Context, use func(specpack.Sources) error) error {
	sources := specpack.Sources{Labels: o.Facts().Labels, Repo: o.files.Code}
	switch {
	case HasSettings(o.files.Root):
		sources.Repo = o.files.Root
	case o.checkout != "":
		return WithWorkTree(o.checkout, sources, use)
	case o.opts.CodeDir != "":
		tree, err := code.OpenGit(ctx, o.opts.CodeDir, o.opts.Ref)
		if err != nil {
			return err
		}
		defer tree.Close()
		sources.Repo = tree
	}
	return use(sources)
}

// WithWorkTree lends use the sources, with a folder for the repository.
func WithWorkTree(dir string, sources specpack.Sources, use func(specpack.Sources) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	sources.Repo = root.FS()
	return use(sources)
}

func inMemory(files map[string][]byte) (fs.FS, error) {
	var archive txtar.Archive
	for name, data := range files {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: data})
	}
	return txtar.FS(&archive)
}

// HasSettings reports whether a folder holds any of the files that a pack is made from.
func HasSettings(root fs.FS) bool {
	if root == nil {
		return false
	}
	entries, _ := fs.ReadDir(root, ".") // a folder that cannot be listed has none
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return slices.ContainsFunc(specpack.RepoPaths, func(path string) bool {
			top, _, _ := strings.Cut(path, "/")
			return strings.EqualFold(top, e.Name())
		})
	})
}
