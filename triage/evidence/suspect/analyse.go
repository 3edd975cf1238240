package suspect

import (
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/triage/snip"

	"github.com/docket/docket/triage/evidence/postings"
	"github.com/docket/docket/triage/evidence/terms"
)

// Besides words and pairs of words, the index holds other kinds of term, each
// stored as the pair of its kind and itself.
const (
	kindDefined  terms.Term = iota + 1 // the whole name of a definition
	kindNameWord                       // a word in that name, or in its type's
	kindTemplate                       // a whole line of an issue template
	kindModule                         // a file's name without its extension
	kindCited                          // a way to cite a commit
)

const (
	sourceChunkLines = 60
	maxLine          = 2000 // bytes
	maxSymbol        = 80   // bytes
)

// An analysis is what the index keeps of one file. Source is cut into chunks,
// one for each definition with the comment above it; any other file is one chunk.
type analysis struct {
	role    role
	lines   int32
	chunks  []chunk
	symbols []string // of each chunk
	entries []entry  // their documents count from the file's first chunk
}

type entry struct {
	term    terms.Term
	posting postings.Posting
}

func analyse(path string, role role, text string) analysis {
	if isData(path, role, text) {
		return analysis{role: skip}
	}
	if role == source && isGenerated(text) {
		role = support
	}
	a := analysis{role: role, lines: int32(strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1)}
	if role == source {
		a.addSource(path, text)
		return a
	}
	whole := passage{line: 1}
	whole.add(text, false)
	if isIssueTemplate(path) {
		for line := range strings.Lines(text) {
			whole.terms = append(whole.terms, templateTerm(line))
		}
	}
	a.addChunk(whole)
	return a
}

func (a *analysis) addSource(path, text string) {
	outline := newOutliner(path)
	var lead passage // comments and annotations, which belong to what follows them
	current, number := passage{line: 1}, 0
	for line := range strings.Lines(text) {
		number++
		line = line[:min(len(line), maxLine)]
		d := outline.next(line)
		switch {
		case d.name != "" && len(d.owner)+len(d.name) <= maxSymbol:
			a.addChunk(current)
			current = passage{line: number, symbol: d.String(), terms: d.appendTerms(current.terms[:0])}
		case snip.HasPrefix(strings.TrimSpace(line), "//", "/*", "*", "#", "@"):
			lead.add(line, true)
			continue
		case number-current.line >= sourceChunkLines:
			a.addChunk(current)
			current = passage{line: number, symbol: current.symbol, terms: current.terms[:0]}
		}
		current.take(&lead)
		current.add(line, true)
	}
	current.take(&lead)
	a.addChunk(current)
}

func (a *analysis) addChunk(p passage) {
	if len(p.terms) == 0 {
		return
	}
	slices.Sort(p.terms)
	count := 0
	for i, term := range p.terms {
		count++
		if i+1 == len(p.terms) || p.terms[i+1] != term {
			a.entries = append(a.entries, entry{term, postings.NewPosting(len(a.chunks), uint8(min(count, math.MaxUint8)))})
			count = 0
		}
	}
	a.chunks = append(a.chunks, chunk{line: int32(p.line), words: int32(p.words)})
	a.symbols = append(a.symbols, strings.Clone(p.symbol))
}

// A passage is a chunk in the making.
type passage struct {
	line   int
	symbol string
	words  int
	terms  []terms.Term
}

func (p *passage) add(text string, pairs bool) {
	var last terms.Term
	for token := range terms.Tokens(text) {
		p.terms = append(p.terms, token.Term)
		if token.Compound {
			continue
		}
		if pairs && last != 0 {
			p.terms = append(p.terms, terms.Pair(last, token.Term))
		}
		last = token.Term
		p.words++
	}
}

// take moves the content of another passage to this one.
func (p *passage) take(other *passage) {
	p.terms, p.words = append(p.terms, other.terms...), p.words+other.words
	other.terms, other.words = other.terms[:0], 0
}

func (d definition) appendTerms(list []terms.Term) []terms.Term {
	for token := range terms.Tokens(d.String()) {
		list = append(list, terms.Pair(kindNameWord, token.Term))
	}
	return append(list, definedTerm(d.name))
}

func definedTerm(name string) terms.Term { return terms.Pair(kindDefined, terms.Name(name)) }
func moduleTerm(name string) terms.Term  { return terms.Pair(kindModule, terms.Name(name)) }

func templateTerm(line string) terms.Term {
	return terms.Pair(kindTemplate, terms.Name(strings.TrimSpace(line)))
}

func isIssueTemplate(path string) bool {
	return strings.Contains(strings.ToLower(path), "issue_template")
}

// isData reports whether a file is binary, minified, bundled or too long for a person to have written.
func isData(path string, role role, text string) bool {
	limit := 256 << 10
	if role == source && !strings.Contains("/"+path, "/build/") {
		limit = 4 << 20
	}
	minified := role != doc && len(text) > 5000 && len(text) > 300*strings.Count(text, "\n")
	return len(text) > limit || minified || strings.Contains(text, "\x00")
}

// isGenerated knows a generator's notice, and JavaScript that a compiler or bundler wrote.
func isGenerated(text string) bool {
	head, tail := strings.ToLower(text[:min(len(text), 1500)]), text[max(0, len(text)-200):]
	return strings.Contains(head, "generated") && snip.Contains(head, "do not edit", "do not modify", "don't edit") ||
		snip.Contains(head, "@generated", "<auto-generated", "a bison parser", `defineproperty(exports, "__esmodule"`) ||
		strings.Contains(tail, "\n//# sourceMappingURL=")
}
