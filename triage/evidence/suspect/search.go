package suspect

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/snip"
)

const (
	searchFiles   = 40 // the most files that one search reads
	linesPerFile  = 3
	maxSearchText = 500 // bytes
	maxMatchText  = 200
)

// Match is a line that a search found.
type Match struct {
	Path string
	Line int
	Text string
}

// Search returns the lines that best match plain text, in the documentation or
// else in the code. Definitions and exact matches come first.
func (ix *Index) Search(ctx context.Context, text string, docs bool, limit int) []Match {
	text = strings.TrimSpace(snip.Head(text, maxSearchText))
	words, files := ix.searchIndex(text, docs)
	var found []scoredMatch
	for _, file := range files {
		if ctx.Err() != nil {
			return nil
		}
		if data, err := ix.tree.ReadFile(ix.path(file)); err == nil {
			lines := ix.searchFile(file, string(data), text, words)
			found = append(found, bestMatches(lines, linesPerFile)...)
		}
	}
	var matches []Match
	for _, m := range bestMatches(found, limit) {
		matches = append(matches, m.Match)
	}
	return matches
}

type scoredMatch struct {
	Match
	score float64
}

func bestMatches(matches []scoredMatch, limit int) []scoredMatch {
	slices.SortStableFunc(matches, func(a, b scoredMatch) int { return cmp.Compare(b.score, a.score) })
	return matches[:max(0, min(len(matches), limit))]
}

// searchIndex returns each term's share of the text's meaning, and the files
// that have the most of it in one chunk.
func (s *Snapshot) searchIndex(text string, docs bool) (shares map[terms.Term]float64, files []int) {
	shares = map[terms.Term]float64{}
	chunkScores := make([]float32, len(s.chunks))
	add := func(term terms.Term) float64 {
		list := s.content.Lookup(term)
		weight := idf(len(list), len(s.chunks))
		for _, p := range list {
			chunkScores[p.Doc()] += weight
		}
		return float64(weight)
	}
	total := 0.0
	var last terms.Term
	for token := range terms.Tokens(text) {
		if _, seen := shares[token.Term]; !seen {
			shares[token.Term] = add(token.Term)
			total += shares[token.Term]
			add(definedTerm(token.Text))
		}
		if !token.Compound {
			add(terms.Pair(last, token.Term))
			last = token.Term
		}
	}
	for term := range shares {
		shares[term] /= total
	}
	fileScores := make([]float32, len(s.files))
	for i, c := range s.chunks {
		if (s.files[c.file].role == doc) == docs {
			fileScores[c.file] = max(fileScores[c.file], chunkScores[i])
		}
	}
	return shares, top(fileScores, searchFiles)
}

// searchFile returns the lines of a file that have a fair share of the text.
func (s *Snapshot) searchFile(file int, content, text string, shares map[terms.Term]float64) []scoredMatch {
	const fairShare = 0.3
	var matches []scoredMatch
	outline := newOutliner(s.path(file))
	var seen []terms.Term
	number, role := 0, s.files[file].role
	for line := range strings.Lines(content) {
		number++
		line = line[:min(len(line), maxLine)]
		defined := outline.next(line)
		score, first := 0.0, math.MaxInt
		seen = seen[:0]
		for token := range terms.Tokens(line) {
			share, ok := shares[token.Term]
			if ok && !slices.Contains(seen, token.Term) {
				score, first, seen = score+share, min(first, token.Offset), append(seen, token.Term)
			}
		}
		if score < fairShare {
			continue
		}
		if strings.Contains(line, text) {
			score++
		}
		if defined.name != "" && role == source && (defined.name == text || shares[terms.Name(defined.name)] >= fairShare) {
			score += 0.5
		}
		if role == source {
			score += 0.25
		}
		if len(line) > maxMatchText {
			line = line[max(0, first-maxMatchText/2):]
		}
		matches = append(matches, scoredMatch{Match{s.path(file), number, snip.Head(strings.TrimSpace(line), maxMatchText)}, score})
	}
	return matches
}
