package source

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/specpack"
)

// WithPackSources reads a checkout from disk, so that an edit to the pack can be tried before it is committed.
func (l *live) WithPackSources(_ context.Context, use func(specpack.Sources) error) error {
	return l.withPackSources(l.Facts(), use)
}

func (l *live) withPackSources(facts *mirror.Facts, use func(specpack.Sources) error) error {
	fetched, fetchedErr := inMemory(facts.Files)
	inherited, inheritedErr := inMemory(facts.Inherited)
	if err := errors.Join(fetchedErr, inheritedErr); err != nil {
		return err
	}
	sources := specpack.Sources{Repo: fetched, Inherited: inherited, Labels: facts.Labels}
	if l.checkout != "" {
		return WithWorkTree(l.checkout, sources, use)
	}
	return use(sources)
}

// inheritedPaths returns what the repository lacks, and so takes from its owner's ".github" repository.
func (l *live) inheritedPaths(facts mirror.Facts) (paths []string) {
	_ = l.withPackSources(&facts, func(sources specpack.Sources) error { // loading the pack reports a failure
		paths = specpack.InheritedPaths(sources.Repo)
		return nil
	})
	return paths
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
