package ghclient

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Bounds on what Files fetches, far above any real configuration.
const (
	maxFileRequests = 250
	// MaxFileSize is where a file is cut, plus one byte so that its reader can tell.
	MaxFileSize = 1 << 20
)

// Files holds some of the repository's files, by path.
type Files struct {
	Data map[string][]byte
	// Objects has the git object id of each file and folder that was read.
	Objects map[string]string
}

// Files reads the files at or under paths, which match in any letter case. It
// lists a folder before it asks for anything in it, and takes from old, an
// earlier result for the same paths, whatever has not changed. Symbolic links
// and submodules are left out. An empty commit is the default branch.
func (c *Client) Files(ctx context.Context, commit string, paths []string, old Files) (Files, error) {
	w := &fileWalk{
		client: c, commit: commit, paths: convert(paths, strings.ToLower), old: old,
		found: Files{Data: map[string][]byte{}, Objects: map[string]string{}},
	}
	// A level at a time, so that each takes one round trip or few.
	for level, spent := []entry{{Type: "dir"}}, 0; len(level) > 0 && len(paths) > 0; level, w.next = w.next, nil {
		spent += len(level)
		if spent > maxFileRequests {
			return Files{}, failure(ErrRejected, "%s has more than %d files under %s: move some out",
				c.Repo(), maxFileRequests, strings.Join(paths, ", "))
		}
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(6)
		for _, e := range level {
			group.Go(func() error { return w.read(ctx, e) })
		}
		if err := group.Wait(); err != nil {
			return Files{}, err
		}
	}
	return w.found, nil
}

// entry is a line of a folder's listing.
type entry struct {
	Path, Type, SHA string
	Size            *int
}

type fileWalk struct {
	client *Client
	commit string
	paths  []string // in lower case
	old    Files

	mu    sync.Mutex
	found Files
	next  []entry
}

func (w *fileWalk) read(ctx context.Context, e entry) error {
	// A raw call, because go-github refuses a path that holds "..".
	r := request{path: strings.TrimSuffix("/contents/"+escapePath(e.Path), "/"), code: true}
	if w.commit != "" {
		r.path += "?ref=" + url.QueryEscape(w.commit)
	}
	if e.Type == "dir" {
		var entries []entry
		err := w.client.get(ctx, r, &entries)
		for _, child := range entries {
			w.consider(child)
		}
		return err
	}
	r.accept = "application/vnd.github.raw"
	return w.client.do(ctx, r, func(resp *http.Response) error {
		data, err := readUpTo(resp, MaxFileSize+1)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.found.Data[e.Path] = data
		return err
	})
}

// consider takes an entry from the old result, or queues it, if it is wanted.
func (w *fileWalk) consider(e entry) {
	name := strings.ToLower(e.Path)
	wanted := slices.ContainsFunc(w.paths, func(path string) bool { return within(name, path) || e.Type == "dir" && within(path, name) })
	if !wanted || e.Type != "dir" && e.Type != "file" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found.Objects[e.Path] = e.SHA
	switch {
	case e.SHA != "" && e.SHA == w.old.Objects[e.Path]:
		copyWithin(w.found.Objects, w.old.Objects, e.Path)
		copyWithin(w.found.Data, w.old.Data, e.Path)
	case e.Type == "file" && e.Size != nil && *e.Size == 0: // which is also how a submodule is listed
	default:
		w.next = append(w.next, e)
	}
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func copyWithin[V any](to, from map[string]V, folder string) {
	for path, value := range from {
		if within(path, folder) {
			to[path] = value
		}
	}
}
