package history

import (
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/stack"
)

// How much of a thread is read. More is a log, and says nothing new.
const (
	maxBody     = 32 << 10 // bytes
	maxComment  = 2 << 10  // bytes
	maxComments = 40
)

// kind is what a term stands for.
type kind uint8

const (
	word       kind = iota
	identifier      // of several words
	numeral         // starts with a digit
	phrase          // two words in a row
	errorLine       // a whole error message, less what varies
	stockError      // one that any program might print
	callChain       // a call and its caller, near the top of a stack trace
)

func (k kind) isError() bool     { return k == errorLine || k == stockError }
func (k kind) isSignature() bool { return k >= errorLine }

// zone is a part of a report.
type zone uint8

const (
	inTitle zone = iota
	inProse
	inCode
	inError
	inTrace
	zones
)

// feature is one distinct term of a report.
type feature struct {
	term  terms.Term
	kind  kind
	count [zones]float32
	place int    // how many words came before it first did
	text  string // as first written

	weight float64 // see weigh
	stored stored
}

// reader turns reports into features. It reuses its memory, so a result lasts
// until the next call.
type reader struct {
	// boilerplate, if set, says which sentences to skip.
	boilerplate func(sentence terms.Term) bool

	calls     calls
	sentences []terms.Term // one for each whole line of prose
	features  []feature
	position  map[terms.Term]int  // in features
	lines     map[terms.Term]bool // those already read
	tokens    []terms.Token
	words     int
}

func (r *reader) read(title, body string) []feature {
	if r.position == nil || len(r.features) > 1000 { // clearing a large map is slow
		r.position, r.lines = map[terms.Term]int{}, map[terms.Term]bool{}
	}
	clear(r.position)
	clear(r.lines)
	r.features, r.sentences, r.words = r.features[:0], r.sentences[:0], 0
	r.line(snip.Head(title, maxComment), inTitle)
	r.calls = innermostCalls(r.body(snip.Head(body, maxBody)))
	for i := range r.features {
		r.features[i].weigh()
	}
	return r.features
}

func (f feature) isBeyondTitle() bool { return f.count[inTitle] == 0 }

// readMore goes on to a comment, and returns the features that it adds.
func (r *reader) readMore(comment string) []feature {
	known := len(r.features)
	r.body(snip.Head(comment, maxComment))
	return r.features[known:]
}

// body reads Markdown, and returns the stack frames in it.
func (r *reader) body(text string) []stack.Frame {
	all := stack.Frames(text)
	frames := all
	r.callChains(frames)
	for line := range markdown.Lines(text) {
		z := inProse
		if line.Kind == markdown.Code || line.Indented() {
			z = inCode
		}
		for ; len(frames) > 0 && frames[0].Offset < line.Offset+len(line.Text); frames = frames[1:] {
			z = inTrace
		}
		if line.Kind == markdown.Hidden || line.Kind == markdown.Fence || isTemplate(line) {
			continue
		}
		message := errorMessage(line.Text)
		if signature, k, ok := errorSignature(message); ok {
			z = inError
			r.count(signature, k, z, message)
		}
		r.line(line.Text, z)
	}
	return all
}

// isTemplate reports whether a line is a short heading or a check box. Those
// come from a template, which is plain before any history shows it.
func isTemplate(line markdown.Line) bool {
	if line.Kind != markdown.Prose {
		return false
	}
	text := strings.TrimSpace(line.Text)
	heading := strings.HasPrefix(text, "##") || strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
	return heading && len(text) < 80 || isCheckBox(text) || text == "_No response_"
}

func isCheckBox(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) > len("- [x]") && line[1:3] == " [" && line[4] == ']'
}

// line counts the words of a line, unless it only repeats an earlier one, as
// the lines of a log do.
func (r *reader) line(text string, z zone) {
	r.tokens = r.tokens[:0]
	hash := terms.Term(1 + z)
	for token := range terms.Tokens(text) {
		r.tokens = append(r.tokens, token)
		if kindOf(token) == word {
			hash = terms.Pair(hash, token.Term)
		}
	}
	if r.lines[hash] {
		return
	}
	r.lines[hash] = true
	if z == inProse && len(r.tokens) > 0 {
		if r.boilerplate != nil && r.boilerplate(hash) {
			return
		}
		r.sentences = append(r.sentences, hash)
	}
	var previous terms.Term
	for _, token := range r.tokens {
		k := kindOf(token)
		r.count(token.Term, k, z, token.Text)
		if k != word {
			continue
		}
		if previous != 0 {
			r.count(terms.Pair(previous, token.Term), phrase, z, "")
		}
		previous = token.Term
		r.words++
	}
}

func kindOf(token terms.Token) kind {
	switch {
	case token.Text[0] >= '0' && token.Text[0] <= '9':
		return numeral
	case token.Compound:
		return identifier
	}
	return word
}

func (r *reader) count(term terms.Term, k kind, z zone, text string) {
	at, seen := r.position[term]
	if !seen {
		at, r.position[term] = len(r.features), len(r.features)
		r.features = append(r.features, feature{term: term, kind: k, place: r.words, text: text})
	}
	r.features[at].count[z]++
}
