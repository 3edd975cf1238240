package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/evidence/suspect"
)

const (
	snapshotSuffix = ".index"
	snapshotsKept  = 3
)

// Tree is the code at one commit.
type Tree interface {
	suspect.Tree
	// ID names the tree's content and history, and can be part of a file's name.
	ID(ctx context.Context) (string, error)
}

// Code is the index of one tree.
type Code struct {
	*suspect.Index
	ID      string // the tree's
	mapping *mapping
}

// OpenCode returns the index of a tree, which must stay open as long as it does.
// dir serves all commits of one repository, so that a new one costs only the
// files that changed; "" keeps nothing. progress, if not nil, is told of each
// file read.
func OpenCode(ctx context.Context, tree Tree, dir string, progress func(done, total int)) (*Code, error) {
	id, err := tree.ID(ctx)
	if err != nil {
		return nil, fmt.Errorf("index the code: %w", err)
	}
	stored := snapshots{dir}
	if s, mapping := stored.load(id); mapping != nil {
		return &Code{suspect.New(s, tree), id, mapping}, nil
	}
	old, mapping := stored.latest()
	s, err := suspect.Build(ctx, tree, old, progress)
	_ = mapping.close()
	if err != nil {
		return nil, fmt.Errorf("index the code: %w", err)
	}
	stored.add(id, s)
	return &Code{Index: suspect.New(s, tree), ID: id}, nil
}

// Close releases the index, which must no longer be in use.
func (c *Code) Close() error { return c.mapping.close() }

// snapshots holds the indexes of the last few trees, one to a file. Files are
// never changed, so processes share them with no lock. Any failure is a miss,
// and costs only time.
type snapshots struct {
	dir string // "" holds nothing
}

func (f snapshots) path(id string) string { return filepath.Join(f.dir, id+snapshotSuffix) }

// load returns a nil mapping for a miss.
func (f snapshots) load(id string) (*suspect.Snapshot, *mapping) {
	if f.dir == "" {
		return nil, nil
	}
	s := &suspect.Snapshot{}
	mapping, _ := mapFile(f.path(id), suspect.Version, s)
	return s, mapping
}

// latest returns the newest usable snapshot, or an empty one.
func (f snapshots) latest() (*suspect.Snapshot, *mapping) {
	for _, file := range f.files() {
		s, mapping := f.load(strings.TrimSuffix(file.Name(), snapshotSuffix))
		if mapping != nil {
			return s, mapping
		}
	}
	return &suspect.Snapshot{}, nil
}

// add saves a snapshot. It removes the oldest, and what a killed process left half written.
func (f snapshots) add(id string, s *suspect.Snapshot) {
	if f.dir == "" || save(f.path(id), suspect.Version, s) != nil {
		return
	}
	kept := 0
	for _, file := range f.files() {
		unwanted := time.Since(file.ModTime()) > time.Hour
		if strings.HasSuffix(file.Name(), snapshotSuffix) {
			kept++
			unwanted = kept > snapshotsKept
		}
		if unwanted {
			_ = os.Remove(filepath.Join(f.dir, file.Name()))
		}
	}
}

// files lists the snapshots' files, whole or not, newest first.
func (f snapshots) files() []os.FileInfo {
	entries, _ := os.ReadDir(f.dir)
	var files []os.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.Contains(info.Name(), snapshotSuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}
