package history

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/stack"
)

// errorMarks are what makes a line an error message, less a first letter that
// may be in either case.
var errorMarks = []string{"rror", "RROR", "xception", "anic", "PANIC", "atal", "FATAL", "ailed", "FAIL", "ssertion"}

// stockList is the words with which languages and operating systems report
// failures of any program.
//
//go:embed stock.txt
var stockList string

var stockWords = sync.OnceValue(func() map[terms.Term]bool { return terms.Set(stockList) })

func isStock(term terms.Term) bool { return stockWords()[term] || term.Everyday() }

// errorMessage returns a line from where its error message starts, or "" if it has none.
func errorMessage(line string) string {
	if len(line) > 400 || !strings.Contains(line, ":") {
		return ""
	}
	start := len(line)
	for _, mark := range errorMarks {
		at := strings.Index(line, mark)
		if at >= 0 {
			start = min(start, at)
		}
	}
	if start == len(line) {
		return ""
	}
	// What comes before is a time, a logger or the reporter's own words.
	return line[strings.LastIndexByte(line[:start], ' ')+1:]
}

// errorSignature returns a term that is the same for each printing of one error
// message, whatever its paths, addresses, numbers and names in backticks.
func errorSignature(message string) (signature terms.Term, k kind, ok bool) {
	words, quoted := 0, true
	k = stockError
	for piece := range strings.SplitSeq(message, "`") {
		quoted = !quoted
		for field := range strings.FieldsSeq(piece) {
			if quoted || strings.ContainsAny(field, `/\0123456789`) {
				continue
			}
			for token := range terms.Tokens(field) {
				signature = terms.Pair(signature, token.Term)
				words++
				if !token.Compound && !isStock(token.Term) {
					k = errorLine
				}
			}
		}
	}
	return signature, k, words >= 3
}

// callChains counts each pair of calls near the top of a stack trace.
func (r *reader) callChains(frames []stack.Frame) {
	const depth = 8
	for i := 1; i < len(frames); i++ {
		a, b := frames[i-1], frames[i]
		if max(a.Depth, b.Depth) < depth {
			r.count(terms.Pair(callOf(a), callOf(b)), callChain, inTrace, "")
		}
	}
}

// callOf is the same for a frame on any machine, and at any line.
func callOf(f stack.Frame) terms.Term { return terms.Name(cmp.Or(f.Symbol, path.Base(f.Path))) }

// calls is where a report's traces fail: the innermost call of each of the
// first few, outside the language's runtime. A call is its function's own name
// and its file's, since either may be missing or printed another way.
type calls [3]struct{ function, file terms.Term }

func innermostCalls(frames []stack.Frame) (found calls) {
	frames = slices.DeleteFunc(slices.Clone(frames), stack.Frame.InRuntime)
	n := 0
	for i, f := range frames {
		// Depths run up or down through a trace, so its innermost is lower than its neighbours.
		innermost := (i == 0 || f.Depth < frames[i-1].Depth) && (i+1 == len(frames) || f.Depth <= frames[i+1].Depth)
		if !innermost || n == len(found) {
			continue
		}
		if f.Symbol != "" {
			found[n].function = terms.Name(f.Symbol[strings.LastIndexAny(f.Symbol, ".:")+1:])
		}
		if f.Path != "" {
			found[n].file = terms.Name(path.Base(f.Path))
		}
		n++
	}
	return found
}

func (c calls) known() bool { return c != calls{} }

// overlaps reports whether two have a call in common, by all that both know of it.
func (c calls) overlaps(other calls) bool {
	agree := func(a, b terms.Term) bool { return a == b || a == 0 || b == 0 }
	for _, a := range c {
		for _, b := range other {
			compared := a.function != 0 && b.function != 0 || a.file != 0 && b.file != 0
			if compared && agree(a.function, b.function) && agree(a.file, b.file) {
				return true
			}
		}
	}
	return false
}
