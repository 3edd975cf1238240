// Package suspect ranks a repository's files by how likely the fix for an issue
// is to touch them, with no model.
//
// A snapshot indexes each definition in the code, each path, and the messages
// of past commits. An issue becomes a query, the query gives every file a few
// signals, and a weighted sum of those ranks the files. Rank is the place to start.
package suspect

import (
	"context"
	"sync"

	"github.com/hmarr/codeowners"

	"github.com/docket/docket/triage/card"
)

// Tree is the files of one commit, and the history up to it.
type Tree interface {
	// Blobs maps each file's path to an id that changes with its content.
	Blobs(ctx context.Context) (map[string]string, error)
	// ReadFile must be safe for concurrent use. A file that gives fs.ErrInvalid is left out.
	ReadFile(path string) ([]byte, error)
	// Ancestors returns the ids of the latest commits, newest first.
	Ancestors(ctx context.Context, limit int) ([]string, error)
	// Log visits commits, each with the rest of its message and the paths that it changed.
	Log(ctx context.Context, ids []string, visit func(c card.Commit, body string, paths []string)) error
}

// Index answers questions about one tree. It is safe for concurrent use.
type Index struct {
	*Snapshot
	tree       Tree
	codeowners func() codeowners.Ruleset
}

// New returns the index that a tree's snapshot gives. The tree must stay open while it is in use.
func New(s *Snapshot, tree Tree) *Index {
	return &Index{s, tree, sync.OnceValue(func() codeowners.Ruleset { return readCodeowners(tree) })}
}
