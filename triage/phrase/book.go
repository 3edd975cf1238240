// Package phrase cuts prose into words and sentences, and finds in them the
// phrases that a word list describes.
package phrase

import (
	"iter"
	"slices"
	"sync"
)

// maxGap is the most words that "*" passes over.
const maxGap = 5

// A Book finds hundreds of phrases in a text with one map look-up a word,
// where regular expressions would each take a pass. Its source has, a line each:
//
//	$name = a b c   a class of words; a repeated name adds to it
//	[group]         the group of the phrases that follow
//	[group 1.5]     the same, with a weight other than 1
//	a b ; c d       phrases
//
// A phrase is a row of terms, in lower case and without apostrophes:
//
//	a|b|$name       one of these words; $name+ed and $name+ing inflect a class
//	a|b?            the same, or nothing
//	!a|b            no word, provided that the next is none of these
//	_ and _?        any one word; the same, or nothing
//	*               up to five words
//	^ and $         the start and the end of the text
//
// The phrases of the group "idiom" hide any others that start within them.
//
// A package declares the groups and classes that it uses in its variables. The
// source is read on first use, and must agree with them: see [Book.Check].
type Book struct {
	name, source string
	groups       []string // a group's position here is its bit in Cues
	classes      []*Class

	once     sync.Once
	err      error
	phrases  []*Phrase
	anchored map[string][]*Phrase // by their first word, or "" if that is not fixed
	byFirst  map[string][]*Phrase
}

// NewBook returns a book whose source is yet to be read. The name is for errors.
func NewBook(name, source string) *Book {
	return &Book{name: name, source: source, groups: []string{"idiom"}}
}

// Cues is a set of one book's groups.
type Cues uint64

// idiom is the group that every book declares.
const idiom Cues = 1

// Has reports whether c has any of some.
func (c Cues) Has(some Cues) bool { return c&some != 0 }

// Group declares a group of the book.
func (b *Book) Group(name string) Cues {
	if !slices.Contains(b.groups, name) {
		b.groups = append(b.groups, name)
	}
	return 1 << slices.Index(b.groups, name)
}

// Class is a named set of words.
type Class struct {
	book  *Book
	name  string
	words wordSet
}

// Class declares a class of the book, such as "$not".
func (b *Book) Class(name string) *Class {
	c := &Class{book: b, name: name}
	b.classes = append(b.classes, c)
	return c
}

// Has reports whether the class has a word, which is in lower case. A nil class has none.
func (c *Class) Has(word string) bool {
	if c == nil {
		return false
	}
	c.book.load()
	return c.words[word]
}

// In reports whether any of the words is in the class.
func (c *Class) In(words []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return c.Has(w.Text) })
}

// Check reads the source. It fails on a mistake in the notation, and on a name
// that only one of the source and the package has, or that nothing uses.
func (b *Book) Check() error {
	b.once.Do(func() { b.err = b.read() })
	return b.err
}

// load panics on a mistake, since sources are embedded and any test meets it.
func (b *Book) load() {
	if err := b.Check(); err != nil {
		panic(err)
	}
}

// Phrase is one phrase of a book.
type Phrase struct {
	Text   string // as the source has it
	Group  string
	Cue    Cues // the group's
	Weight float64
	terms  []term
}

// Phrases returns all the book's phrases.
func (b *Book) Phrases() []*Phrase {
	b.load()
	return b.phrases
}

// Match is a phrase found at words[From:To].
type Match struct {
	*Phrase
	From, To int
}

// Says returns the groups of the phrases in a text.
func (b *Book) Says(text string) Cues { return b.Cues(Split(text)) }

// Cues returns the groups of the phrases in words.
func (b *Book) Cues(words []Word) (found Cues) {
	for m := range b.Matches(words) {
		found |= m.Cue
	}
	return found
}

// Find returns the first phrase in words that is of one of the groups.
func (b *Book) Find(groups Cues, words []Word) (Match, bool) {
	for m := range b.Matches(words) {
		if groups.Has(m.Cue) {
			return m, true
		}
	}
	return Match{}, false
}

// Matches yields the phrases in words, by their first word. None starts within
// inline code, and none but an idiom within an idiom.
func (b *Book) Matches(words []Word) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		b.load()
		found := make([]Match, 0, 8)
		idiomEnd := 0
		for i, w := range words {
			found = found[:0]
			if i == 0 {
				found = appendMatches(found, b.anchored[""], words, i)
				found = appendMatches(found, b.anchored[w.Text], words, i)
			}
			if !w.Code {
				found = appendMatches(found, b.byFirst[w.Text], words, i)
			}
			for _, m := range found {
				if m.Cue == idiom {
					idiomEnd = max(idiomEnd, m.To)
				}
			}
			for _, m := range found {
				if (m.Cue == idiom || i >= idiomEnd) && !yield(m) {
					return
				}
			}
		}
	}
}

func appendMatches(found []Match, phrases []*Phrase, words []Word, from int) []Match {
	for _, p := range phrases {
		if to, ok := matchTerms(p.terms, words, from); ok {
			found = append(found, Match{p, from, to})
		}
	}
	return found
}

type wordSet map[string]bool

type term struct {
	op    operator
	words wordSet // nil for any
}

type operator int

const (
	one operator = iota
	optional
	unless
	gap
	atEnd
)

func matchTerms(terms []term, words []Word, at int) (end int, ok bool) {
	if len(terms) == 0 {
		return at, true
	}
	t, rest := terms[0], terms[1:]
	fits := at < len(words) && (t.words == nil || !words[at].Code && t.words[words[at].Text])
	switch t.op {
	case one, optional:
		if fits {
			end, ok = matchTerms(rest, words, at+1)
		}
		if !ok && t.op == optional {
			return matchTerms(rest, words, at)
		}
	case unless:
		if !fits {
			return matchTerms(rest, words, at)
		}
	case gap:
		for next := at; !ok && next <= min(at+maxGap, len(words)); next++ {
			end, ok = matchTerms(rest, words, next)
		}
	case atEnd:
		return at, at == len(words)
	}
	return end, ok
}
