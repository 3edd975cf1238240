package suspect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/triage/evidence/postings"
)

// A draft is a file on its way into a snapshot.
type draft struct {
	path, blob string
	old        int // its number in the old Snapshot, or -1 if it had to be read
	analysis
}

// Build indexes a tree, and reads only the files and commits that old lacks.
// progress, if not nil, is told of each file read.
func Build(ctx context.Context, tree Tree, old *Snapshot, progress func(done, total int)) (*Snapshot, error) {
	var commits []commit
	var s *Snapshot
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		commits = readCommits(ctx, tree, &old.history)
		return ctx.Err()
	})
	group.Go(func() error {
		blobs, err := tree.Blobs(ctx)
		if err != nil {
			return err
		}
		drafts, unread := plan(blobs, old)
		if err := readFiles(ctx, tree, unread, progress); err != nil {
			return err
		}
		s, err = assemble(drafts, old)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	s.history = indexHistory(commits, s)
	return s, nil
}

// plan lists the files worth indexing, and those of them that are new.
func plan(blobs map[string]string, old *Snapshot) (drafts, unread []*draft) {
	known := old.numbers()
	for _, path := range slices.Sorted(maps.Keys(blobs)) {
		d := &draft{path: path, blob: blobs[path], old: -1}
		i, ok := known[path]
		if ok && string(old.blobs.At(i)) == d.blob {
			d.old, d.role, d.lines = i, old.files[i].role, old.files[i].lines
			drafts = append(drafts, d)
		} else if d.role = roleOf(path); d.role != skip {
			drafts, unread = append(drafts, d), append(unread, d)
		}
	}
	return drafts, unread
}

func readFiles(ctx context.Context, tree Tree, unread []*draft, progress func(done, total int)) error {
	var mu sync.Mutex
	done := 0
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, 8))
	for _, d := range unread {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			data, err := tree.ReadFile(d.path)
			switch {
			case err == nil:
				d.analysis = analyse(d.path, d.role, string(data))
			case errors.Is(err, fs.ErrInvalid):
				d.role = skip
			default:
				return err // or the gap would be cached
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			if progress != nil {
				progress(done, len(unread))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func assemble(drafts []*draft, old *Snapshot) (*Snapshot, error) {
	s := &Snapshot{}
	var names, content postings.Builder
	folders, kinds := map[string]int32{}, map[string]int32{}
	moved := slices.Repeat([]int{-1}, len(old.chunks)) // each old chunk's new number
	for i, d := range drafts {
		s.files = append(s.files, file{
			role: d.role, lines: d.lines, firstChunk: int32(len(s.chunks)),
			folder: numberOf(folders, path.Dir(d.path)), kind: numberOf(kinds, fmt.Sprint(d.role, path.Ext(d.path))),
		})
		s.paths.Append([]byte(d.path))
		s.blobs.Append([]byte(d.blob))
		for term, share := range pathTerms(d.path) {
			names.Add(term, postings.NewPosting(i, share))
		}
		for _, e := range d.entries {
			content.Add(e.term, postings.NewPosting(len(s.chunks)+e.posting.Doc(), e.posting.Value()))
		}
		d.entries = nil // they are most of the memory in use
		for c, chunk := range d.chunks {
			s.addChunk(chunk, []byte(d.symbols[c]))
		}
		if d.old >= 0 {
			was := old.files[d.old]
			for c := int(was.firstChunk); c < int(was.firstChunk+was.chunks); c++ {
				moved[c] = len(s.chunks)
				s.addChunk(old.chunks[c], old.symbols.At(c))
			}
		}
	}
	if len(s.chunks) > postings.MaxDocs {
		return nil, errors.New("the tree has too many definitions")
	}
	s.names, s.content = names.Index(), content.Index()
	if len(old.chunks) > 0 {
		s.content = postings.Merge(postings.Source{Index: &old.content, Moved: moved}, postings.Source{Index: &s.content})
	}
	return s, nil
}

// numberOf numbers names in the order in which they come.
func numberOf(numbers map[string]int32, name string) int32 {
	if _, ok := numbers[name]; !ok {
		numbers[name] = int32(len(numbers))
	}
	return numbers[name]
}

// addChunk adds a chunk to the last file.
func (s *Snapshot) addChunk(c chunk, symbol []byte) {
	c.file = int32(len(s.files) - 1)
	s.files[c.file].chunks++
	s.files[c.file].words += c.words
	s.chunks = append(s.chunks, c)
	s.symbols.Append(symbol)
}
