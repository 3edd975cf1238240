package suspect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/snip"
)

const (
	maxReasons   = 2
	shownWords   = 3
	maxShownWord = 30 // bytes
	quotedPairs  = 4  // in a row: five words alike are no accident
)

// A reason is a phrase about a file, and the line that it concerns, if any.
type reason struct {
	text string
	line int
}

// explain gives the most concrete reasons to suspect a file, and where in it to look.
// They hold names from the code and single words that it shares with the report, nothing else.
func (e *evidence) explain(file int) (why string, line int) {
	var texts []string
	for _, find := range []func(int) reason{e.traced, e.named, e.quoted, e.cited, e.defined, e.worded, e.related} {
		if len(texts) == maxReasons {
			break
		}
		// A second place would leave it unclear which one the line is.
		r := find(file)
		if r.text != "" && (line == 0 || r.line == 0) {
			texts, line = append(texts, r.text), cmp.Or(line, r.line)
		}
	}
	return cmp.Or(strings.Join(texts, "; "), "weak match"), line
}

func (e *evidence) traced(file int) reason {
	i, ok := e.frameAt[file]
	if !ok {
		return reason{}
	}
	frame, f := e.frames[i], e.files[file]
	if !sameName(frame.Path, e.path(file)) {
		frame.Line = 0 // it is a line of the built file
	}
	names := namesIn(frame.Symbol)
	for _, name := range slices.Backward(names) {
		found := e.locate(f, name, frame.Line)
		if found.line > 0 {
			return found
		}
	}
	if len(names) > 0 || frame.Line > int(f.lines) {
		frame.Line = 0
	}
	return reason{"in the stack trace", frame.Line}
}

// locate finds the definition that a frame names. The trace may be of another
// version, so its line counts only if it is still in there.
func (e *evidence) locate(f file, name string, line int) (found reason) {
	for c := int(f.firstChunk); c < int(f.firstChunk+f.chunks); c++ {
		d := e.symbol(c)
		if d.name != name {
			continue
		}
		here := reason{d.String() + " is in the stack trace", int(e.chunks[c].line)}
		end := int(f.lines) + 1
		if c+1 < int(f.firstChunk+f.chunks) {
			end = int(e.chunks[c+1].line)
		}
		if here.line <= line && line < end {
			return reason{here.text, line}
		}
		if found.line == 0 || distance(here.line, line) < distance(found.line, line) {
			found = here
		}
	}
	return found
}

func distance(a, b int) int { return max(a-b, b-a) }

func (e *evidence) named(file int) reason {
	value := e.signals[isNamed][file]
	switch {
	case value == 1:
		return reason{text: "named in the report"}
	case value > 0:
		return reason{text: "the report names a file of this name"}
	}
	return reason{}
}

// quoted finds a message or a line of code from the file's best chunk in the report.
func (e *evidence) quoted(file int) reason {
	c, ok := e.bestChunk(file)
	if !ok || e.signals[hasPairs][file] < 0.5 {
		return reason{}
	}
	for _, phrase := range e.phrases {
		run := 0
		for i, pair := range phrase {
			run++
			if !e.chunkHas(c, pair) || slices.Contains(phrase[i+1-run:i], pair) {
				run = 0
			}
			if run == quotedPairs {
				return e.at(c, "has wording that the report repeats")
			}
		}
	}
	return reason{}
}

func (e *evidence) cited(file int) reason {
	c, ok := e.citedAt[file]
	if !ok {
		return reason{}
	}
	sha := snip.Head(e.history.commit(c).SHA, shortSHA)
	if slices.ContainsFunc(e.citations, func(id string) bool { return strings.HasPrefix(id, sha) }) {
		return reason{text: "changed in " + sha + ", which the report cites"}
	}
	return reason{text: "changed in " + sha + ", for an issue or pull request that the report cites"}
}

func (e *evidence) defined(file int) reason {
	c, ok := e.symbolAt[file]
	if !ok || e.signals[hasSymbol][file] < 0.3 {
		return reason{}
	}
	return reason{"defines " + e.symbol(c).String() + ", which the report mentions", int(e.chunks[c].line)}
}

// worded lists the most telling words that the file's best chunk shares with the report.
func (e *evidence) worded(file int) reason {
	c, ok := e.bestChunk(file)
	if !ok || e.signals[isInTrace][file] > 0 {
		return reason{}
	}
	scores := make([]float32, len(e.words))
	d, named := e.symbol(c), false
	for i, w := range e.words {
		if strings.EqualFold(w.text, d.name) {
			named = true
		} else if w.isPresentable() && e.chunkHas(c, w.term) {
			scores[i] = w.weight * e.rarity(w.term)
		}
	}
	var words []string
	for _, i := range top(scores, shownWords) {
		word := e.words[i].text
		if !e.words[i].compound {
			word = strings.ToLower(word)
		}
		words = append(words, `"`+word+`"`)
	}
	switch {
	case len(words) > 0:
		return e.at(c, "matches "+strings.Join(words, ", "))
	case named:
		return reason{"defines " + d.String(), int(e.chunks[c].line)}
	}
	return reason{}
}

func (w *word) isPresentable() bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return len(w.text) <= maxShownWord && !unicode.IsDigit(first) && !filler()[w.term] && !w.term.Everyday()
}

// related gives the reasons that concern no one place in the file.
func (e *evidence) related(file int) reason {
	switch {
	case e.signals[isInTrace][file]+e.signals[isNamed][file] > 0:
		// That is reason enough.
	case e.signals[fixedSimilar][file] >= 0.15:
		return reason{text: "changed in " + snip.Head(e.history.commit(e.fixedAt[file]).SHA, shortSHA) + " for a similar issue"}
	case e.signals[hadCommit][file] >= 0.7:
		return reason{text: "changed by commits with similar messages"}
	case e.signals[hasName][file] >= 0.3:
		return reason{text: "its name matches the report"}
	case e.signals[isTested][file] >= 0.5:
		return reason{text: "its tests match the report"}
	case e.signals[hasPath][file] >= 0.7:
		return reason{text: "its path matches the report"}
	}
	return reason{}
}

// at says something of a chunk, by its definition's name if it has one.
func (e *evidence) at(chunk int, predicate string) reason {
	if e.chunks[chunk].line == 1 && e.symbol(chunk).name == "" {
		return reason{text: predicate}
	}
	return reason{strings.TrimSpace(e.symbol(chunk).String() + " " + predicate), int(e.chunks[chunk].line)}
}

func (e *evidence) bestChunk(file int) (chunk int, ok bool) {
	f := e.files[file]
	best := top(e.passages[f.firstChunk:f.firstChunk+f.chunks], 1)
	if len(best) == 0 {
		return 0, false
	}
	return int(f.firstChunk) + best[0], true
}

func (s *Snapshot) chunkHas(chunk int, term terms.Term) bool {
	_, ok := slices.BinarySearchFunc(s.content.Lookup(term), chunk, func(p postings.Posting, chunk int) int { return p.Doc() - chunk })
	return ok
}
