package history

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
)

// plainWord is a word or name that is safe to repeat in public: too short, and
// too like language, to be a key or a token.
var plainWord = regexp.MustCompile(`^(?:[A-Z]{0,5}[a-z]{2,14})?(?:(?:_|_?[A-Z])[a-z]{2,10}){0,3}[A-Z]{0,5}$`)

const maxPlain = 28

// why says what a candidate has in common with the query, and gives the words
// if that is no more than a few of them.
func (q *query) why(c candidate) (reason string, words []string) {
	reason, words = q.common(c.match.doc)
	if c.match.doc != c.doc {
		reason += fmt.Sprintf(", through its duplicate #%d", q.record(c.match.doc).number)
	}
	return reason, words
}

// common names the most telling thing that a document shares with the query.
func (q *query) common(doc int) (reason string, words []string) {
	s := q.signature(doc)
	if s != nil {
		if !q.inReport(s, doc) {
			return "same " + s.noun() + " in its comments", nil
		}
		return "same " + s.noun(), nil
	}
	title := terms.Set(q.title(doc))
	if q.repeatsTitle(title) {
		return "nearly the same title", nil
	}
	var titled []*clue
	reason = "only general wording in common"
	for i := range q.clues {
		c := &q.clues[i]
		switch {
		case c.kind > numeral || !q.has(c, doc):
		case c.count[inTitle] > 0 || title[c.term] && c.usage.rare():
			titled = append(titled, c)
		case c.telling() && c.usage.rare():
			reason = "similar wording" // the body is never repeated, since people paste secrets there
		}
	}
	words = mostTelling(titled)
	if len(words) > 0 {
		reason = `shares "` + strings.Join(words, `", "`) + `"`
	}
	return reason, words
}

// signature returns the rarest error message or chain of calls that a document
// shares with the query, or nil if that is not rare.
func (q *query) signature(doc int) (best *clue) {
	fewest := 10 // issues that have it
	for i := range q.clues {
		c := &q.clues[i]
		issues := c.usage.issues
		if c.kind == callChain {
			issues *= 4 // many failures pass through the same calls
		}
		if c.kind.isSignature() && issues < fewest && q.has(c, doc) {
			best, fewest = c, issues
		}
	}
	return best
}

// noun names a signature without repeating it.
func (c *clue) noun() string {
	switch {
	case c.kind == callChain:
		return "calls in the stack trace"
	case strings.Contains(c.text, "panic"):
		return "panic line"
	}
	return "error message"
}

// repeatsTitle reports whether a title of some length and the query's have five words in six alike.
func (q *query) repeatsTitle(title map[terms.Term]bool) bool {
	own, shared := 0, 0
	for c := range q.titleWords() {
		own++
		if title[c.term] {
			shared++
		}
	}
	return shared >= 4 && 6*shared >= 5*max(own, len(title))
}

// telling reports whether a clue is a name, or a word for a subject that not
// many of the repository's issues are about.
func (c *clue) telling() bool {
	return c.kind <= identifier && len(c.text) > 2 && !c.term.Everyday() && c.usage.issues <= 3+c.usage.of/8
}

// mostTelling returns the rarest few clues that are fit to show, in their order.
func mostTelling(clues []*clue) (words []string) {
	const most = 3
	var shown []*clue
	for _, c := range clues {
		// The parts of a name say no more than it does, and those of a key give it away.
		isPart := slices.ContainsFunc(clues, func(whole *clue) bool {
			return whole != c && whole.kind != word && strings.Contains(strings.ToLower(whole.text), strings.ToLower(c.text))
		})
		if c.telling() && !isPart && len(c.text) <= maxPlain && plainWord.MatchString(c.text) {
			shown = append(shown, c)
		}
	}
	slices.SortStableFunc(shown, func(a, b *clue) int { return cmp.Compare(a.usage.issues, b.usage.issues) })
	shown = shown[:min(len(shown), most)]
	slices.SortStableFunc(shown, func(a, b *clue) int { return cmp.Compare(a.place, b.place) })
	for _, c := range shown {
		words = append(words, c.text)
	}
	return words
}
