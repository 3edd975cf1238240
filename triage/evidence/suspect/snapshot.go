package suspect

import (
	"strings"

	"github.com/docket/docket/triage/evidence/postings"
)

// Version must change whenever the same tree would give a different snapshot,
// as it does after a change to package terms.
const Version = "suspect 6"

// A Snapshot is the index of one tree, as flat arrays.
type Snapshot struct {
	files []file               // in order of path
	paths postings.Lists[byte] // of each file
	blobs postings.Lists[byte] // of each file
	names postings.Index       // the words of paths, to files; see pathTerms

	chunks  []chunk              // in order of file and line
	symbols postings.Lists[byte] // of each chunk
	content postings.Index       // to chunks, with counts

	history history
}

type file struct {
	role       role
	folder     int32 // the same for neighbours
	kind       int32 // the same for files of one role and extension
	firstChunk int32
	chunks     int32
	lines      int32
	words      int32
}

type chunk struct {
	file  int32
	line  int32
	words int32
}

func (s *Snapshot) path(file int) string { return string(s.paths.At(file)) }

func (s *Snapshot) isSource(file int) bool { return s.files[file].role == source }

// symbol returns the definition that a chunk is part of, if any.
func (s *Snapshot) symbol(chunk int) definition {
	text := string(s.symbols.At(chunk))
	if owner, name, ok := strings.Cut(text, "."); ok {
		return definition{owner, name}
	}
	return definition{name: text}
}

// numbers maps each path to its file's number.
func (s *Snapshot) numbers() map[string]int {
	numbers := make(map[string]int, len(s.files))
	for i := range s.files {
		numbers[s.path(i)] = i
	}
	return numbers
}
