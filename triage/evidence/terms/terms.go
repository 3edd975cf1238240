// Package terms turns prose and source code into the terms that docket's
// indexes hold. It splits identifiers, stems English and drops stop words, so
// that "parsing the config" meets parseConfig and parse_config.
package terms

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// maxWord is the longest word, in bytes, that can be a name and not data.
const maxWord = 80

// Term is the hash of a stem or of a whole identifier. It is stable across
// processes, so indexes may store it, and it is never 0.
type Term uint32

// Token is one term and the text that it came from.
type Token struct {
	Term   Term
	Text   string // as written; a substring of the input
	Offset int    // of Text, in bytes
	// Compound marks a whole identifier of several parts, such as parseConfig.
	// It comes before the tokens of its parts.
	Compound bool
}

// Tokens yields the terms of text in order. It is safe for concurrent use and
// allocates only for a word that it has not seen lately.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
			if end-start <= maxWord && !split(text[start:end], start, yield) {
				return
			}
		}
	}
}

// Name is the term of a whole identifier, whatever its case and underscores.
// It equals the Term of the identifier's Compound token.
func Name(identifier string) Term { return fold(hash(identifier)) }

// Pair is the term for one term followed by another.
func Pair(a, b Term) Term { return fold((uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15) }

// Unspaced reports whether a character is of a script written without spaces.
func Unspaced(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// split yields the tokens of one word, and reports whether to go on.
func split(word string, offset int, yield func(Token) bool) bool {
	start, end := nextPart(word, 0)
	next, _ := nextPart(word, end)
	if next < len(word) && !yield(Token{Name(word), word, offset, true}) {
		return false
	}
	for ; start < end; start, end = nextPart(word, end) {
		part := word[start:end]
		if len(part) == 1 {
			continue
		}
		term := termOf(part)
		if term != 0 && !yield(Token{term, part, offset + start, false}) {
			return false
		}
	}
	return true
}

// nextWord finds the first run of letters, digits and underscores at or after
// from. In scripts written without spaces, each character is a word.
func nextWord(text string, from int) (start, end int) {
	for start, end = from, from; end < len(text); {
		size, inWord := 1, classes[text[end]] != other
		if text[end] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(text[end:])
			if Unspaced(r) {
				if start == end {
					end += size
				}
				return start, end
			}
			inWord = unicode.IsLetter(r) || unicode.IsMark(r)
		}
		if !inWord && start < end {
			break
		}
		end += size
		if !inWord {
			start = end
		}
	}
	return start, end
}

// nextPart finds the first part of an identifier at or after from. Parts end at
// underscores and changes of case: HTTPServer_v2 is HTTP, Server and v2.
func nextPart(word string, from int) (start, end int) {
	for start = from; start < len(word) && word[start] == '_'; {
		start++
	}
	for end = start; end < len(word) && word[end] != '_'; end++ {
		if end == start || classes[word[end]] != upper {
			continue
		}
		// The "s" of URLs is a plural, and starts no word.
		startsWord := end+1 < len(word) && classes[word[end+1]] == lower && word[end+1:] != "s"
		if classes[word[end-1]] == lower || startsWord {
			break
		}
	}
	return start, end
}

type class uint8

const (
	other class = iota
	lower
	upper
	caseless // digits and the underscore
)

var classes = func() (table [256]class) {
	for c := range byte(26) {
		table['a'+c], table['A'+c] = lower, upper
	}
	for _, c := range "0123456789_" {
		table[c] = caseless
	}
	return table
}()

// hash is FNV-1a, blind to ASCII case and to underscores.
func hash(word string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(word) {
		c := word[i]
		if classes[c] == upper {
			c += 'a' - 'A'
		}
		if c != '_' {
			h = (h ^ uint64(c)) * 1099511628211
		}
	}
	return h
}

func fold(h uint64) Term { return max(1, Term(h>>32^h)) }
