package search

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

// A snippet's length, and how much of it may come before the first match, in bytes.
const (
	snippetLength = 200
	snippetLead   = 24
)

// Snippet shows why an issue matches.
type Snippet struct {
	Text    string `json:"snippet"`
	Comment int64  `json:"comment_id,omitempty"` // that it is from
	Matches []Span `json:"-"`                    // in order, and apart
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Snippet cuts one from the first of the lines that hold the most terms. The
// title serves only if no other line holds any. mask is given the whole report
// or comment, since a secret may take several lines.
func (q Query) Snippet(t thread.Thread, mask func(string) string) Snippet {
	var s Snippet
	best, most := t.Title, 0
	for comment, text := range texts(t) {
		if most == len(q.wanted) || q.titlesOnly {
			break
		}
		_, held := q.bestLine(text)
		if held > most {
			best, most, s.Comment = text, held, comment
		}
	}
	line, held := q.bestLine(mask(best))
	if held == 0 {
		line, s.Comment = mask(t.Title), 0
	}
	line = snip.Flat(line)
	spans, _ := q.find(line)
	if len(spans) > 0 && spans[0].Start > snippetLead {
		start := spans[0].Start - snippetLead
		start += strings.IndexByte(line[start:spans[0].Start], ' ') + 1
		for !utf8.RuneStart(line[start]) {
			start++
		}
		line = "…" + line[start:]
	}
	s.Text = snip.Shorten(line, snippetLength)
	s.Matches, _ = q.find(s.Text)
	return s
}

// MatchesMasked reports whether a thread that the query found still holds every term once it is masked.
func (q Query) MatchesMasked(t thread.Thread, mask func(string) string) bool {
	if len(q.wanted) == 0 || t.Number == q.number {
		return true
	}
	searched := []string{t.Title}
	for _, text := range texts(t) {
		if !q.titlesOnly {
			searched = append(searched, text)
		}
	}
	changed := false
	for i, text := range searched {
		searched[i] = mask(text)
		changed = changed || searched[i] != text
	}
	if !changed { // the index also knows the parts of a title's names
		return true
	}
	_, held := q.find(strings.Join(searched, "\n"))
	return held == len(q.wanted)
}

// texts yields the report, and by id the comments that are not hidden, without docket's markers.
func texts(t thread.Thread) iter.Seq2[int64, string] {
	return func(yield func(int64, string) bool) {
		if !yield(0, t.Body) {
			return
		}
		for _, c := range t.Comments {
			text, _, _ := conversation.CutMarker(c.Body)
			if !yield(c.ID, text) {
				return
			}
		}
	}
}

// bestLine returns the first of the lines that hold the most terms, and how many it holds.
func (q Query) bestLine(text string) (best string, most int) {
	for line := range strings.Lines(text) {
		if most == len(q.wanted) {
			break
		}
		if !q.mayHold(line) {
			continue
		}
		_, held := q.find(line)
		if held > most {
			best, most = line, held
		}
	}
	return best, most
}

// mayHold rules out most lines without copying their words.
func (q Query) mayHold(line string) bool {
	for _, word := range words(line) {
		for _, p := range q.wanted {
			n := min(3, len(p.words[0]))
			if len(word) >= n && string(word[:n]) == p.words[0][:n] {
				return true
			}
		}
	}
	return false
}

// find returns where a line holds terms, and how many different ones it holds.
func (q Query) find(line string) (matches []Span, held int) {
	var text []string
	var spans []Span
	for span, word := range words(line) {
		text, spans = append(text, string(word)), append(spans, span)
	}
	found := make([]bool, len(q.wanted))
	for i := range text {
		for j, p := range q.wanted {
			if !p.startsAt(text[i:]) {
				continue
			}
			found[j] = true
			match := Span{spans[i].Start, spans[i+len(p.words)-1].End}
			last := len(matches) - 1
			if last >= 0 && match.Start <= matches[last].End {
				matches[last].End = max(matches[last].End, match.End)
			} else {
				matches = append(matches, match)
			}
		}
	}
	return matches, len(slices.DeleteFunc(found, func(f bool) bool { return !f }))
}
