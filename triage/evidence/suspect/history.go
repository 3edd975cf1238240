package suspect

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/snip"
)

const (
	maxCommits     = 15_000
	maxCommitFiles = 30  // more is a sweep, which says nothing about any one file
	maxMessage     = 500 // bytes
	shortSHA       = 7
)

// history is the commits up to a snapshot's own, newest first.
type history struct {
	changes  []change
	records  postings.Lists[byte]  // of each commit, for the next Snapshot and for people
	touched  postings.Lists[int32] // the files that each commit changed
	edits    postings.Lists[int32] // the commits that changed each file
	activity []float32             // of each file: the sum of its commits' shares
	messages postings.Index        // to commits
}

// Where in a commit's message a word is, and so what it counts for.
const (
	inBody    = 1
	inSubject = 2
)

// A change is what ranking needs to know of a commit.
type change struct {
	date  int64
	words int16   // distinct, in its message
	files int16   // the source files that it changed, or if none, the others but for tests
	share float32 // how much its message says about each of them
}

func (s *Snapshot) newChange(c commit, words int, touched []int32) change {
	var byRole [roles]int16
	for _, file := range touched {
		byRole[s.files[file].role]++
	}
	files, trust := byRole[source], float32(0.4)
	if files == 0 {
		files = int16(len(touched)) - byRole[test]
	} else if byRole[test] > 0 {
		trust = 1 // fixes and features come with tests; tidying does not
	}
	change := change{date: c.Date.Unix(), words: int16(words), files: files}
	if files > 0 {
		change.share = trust / sqrt(float32(files))
	}
	return change
}

type commit struct {
	card.Commit
	body  string
	paths []string
}

func (c commit) record() []byte {
	return []byte(strings.Join(append([]string{c.SHA, c.Author, c.Subject, c.body}, c.paths...), "\x00"))
}

func (h *history) commit(i int) commit {
	fields := strings.Split(string(h.records.At(i)), "\x00")
	date := time.Unix(h.changes[i].date, 0).UTC()
	return commit{card.Commit{SHA: fields[0], Author: fields[1], Subject: fields[2], Date: date}, fields[3], fields[4:]}
}

// recent returns the latest commits to a file up to a time, without merges.
func (h *history) recent(file, limit int, asOf int64) []card.Commit {
	var commits []card.Commit
	for _, i := range h.edits.At(file) {
		if len(commits) == limit {
			break
		}
		c := h.commit(int(i))
		if c.Date.Unix() <= asOf && !strings.HasPrefix(strings.ToLower(c.Subject), "merge ") {
			commits = append(commits, c.Commit)
		}
	}
	return commits
}

// readCommits asks the tree only for the commits that old lacks. History is a
// bonus: when git cannot give it all, as in a treeless clone, the rest will do.
func readCommits(ctx context.Context, tree Tree, old *history) []commit {
	ids, _ := tree.Ancestors(ctx, maxCommits)
	known := make(map[string]commit, len(ids))
	for i := range old.changes {
		c := old.commit(i)
		known[c.SHA] = c
	}
	unread := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return known[id].SHA != "" })
	_ = tree.Log(ctx, unread, func(c card.Commit, body string, paths []string) {
		if len(paths) > maxCommitFiles {
			body, paths = "", nil
		}
		c.Subject = snip.Head(c.Subject, maxMessage)
		known[c.SHA] = commit{c, snip.Head(body, maxMessage), paths}
	})
	var commits []commit
	for _, id := range ids {
		if c, ok := known[id]; ok {
			commits = append(commits, c)
		}
	}
	return commits
}

func indexHistory(commits []commit, s *Snapshot) history {
	h := history{activity: make([]float32, len(s.files))}
	var messages postings.Builder
	edits := make([][]int32, len(s.files))
	numbers := s.numbers()
	for i, c := range commits {
		touched := s.filesNow(c.paths, numbers)
		words := c.terms()
		change := s.newChange(c, len(words), touched)
		for _, file := range touched {
			edits[file] = append(edits[file], int32(i))
			h.activity[file] += change.share
		}
		if len(touched) > 0 {
			for term, place := range words {
				messages.Add(term, postings.NewPosting(i, place))
			}
		}
		h.changes = append(h.changes, change)
		h.records.Append(c.record())
		h.touched.Append(touched)
	}
	for _, list := range edits {
		h.edits.Append(list)
	}
	h.messages = messages.Index()
	return h
}

// terms returns the words of a commit's message, and the ways to cite it.
func (c commit) terms() map[terms.Term]uint8 {
	found := map[terms.Term]uint8{citedTerm(c.SHA): inBody}
	for place, text := range []string{inBody: c.body, inSubject: c.Subject} {
		for token := range terms.Tokens(text) {
			found[token.Term] = uint8(place)
			if strings.HasSuffix(text[:token.Offset], "#") {
				found[citedTerm(token.Text)] = inBody
			}
		}
	}
	return found
}

// citedTerm is the term for a commit's id, or for an issue's number in its message.
func citedTerm(id string) terms.Term {
	return terms.Pair(kindCited, terms.Name(id[:min(len(id), shortSHA)]))
}

// filesNow returns the files that an old commit's paths have become. It adds
// to numbers what it works out about paths that are gone.
func (s *Snapshot) filesNow(paths []string, numbers map[string]int) []int32 {
	var files []int32
	for _, path := range paths {
		file, ok := numbers[path]
		if !ok {
			file = s.movedTo(path)
			numbers[path] = file
		}
		if file >= 0 && !slices.Contains(files, int32(file)) {
			files = append(files, int32(file))
		}
	}
	return files
}

// movedTo guesses where a file went: to the only one of its name and role that
// shares the most folders with it. It returns -1 if there is none.
func (s *Snapshot) movedTo(gone string) int {
	role := roleOf(gone)
	files, _ := s.closest(stemParts(gone), func(file int) bool { return s.files[file].role == role })
	if len(files) != 1 {
		return -1
	}
	return files[0]
}
