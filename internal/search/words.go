package search

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/triage/lazy"

	"golang.org/x/text/unicode/norm"
)

// longestWord is how many bytes of a word count, so that pasted data cannot swell the index.
const longestWord = 48

// words yields each word of a text with its place, in lower case and without
// accents. A word is valid only until the next. Chinese and the like are
// written without spaces, so there each character is a word, as an emoji is.
func words(text string) iter.Seq2[Span, []byte] {
	return func(yield func(Span, []byte) bool) {
		word, start := make([]byte, 0, longestWord+utf8.UTFMax), 0
		flush := func(end int) bool {
			whole := word
			word = word[:0]
			return len(whole) == 0 || yield(Span{start, end}, whole)
		}
		for i, r := range text {
			alone := r >= utf8.RuneSelf && standsAlone(r)
			inWord := alone || unicode.IsLetter(r) || unicode.IsDigit(r) || len(word) > 0 && continues(word, r)
			if (alone || !inWord) && !flush(i) {
				return
			}
			if len(word) == 0 {
				start = i
			}
			if inWord && len(word) < longestWord && !isAccent(r) {
				word = utf8.AppendRune(word, fold(r, text[i:]))
			}
			if alone && !flush(i+utf8.RuneLen(r)) {
				return
			}
		}
		flush(len(text))
	}
}

// continues reports whether a rune that is no letter belongs to a word: a vowel sign does, and the rest of "C++" or "C#".
func continues(word []byte, r rune) bool {
	if r == '+' || r == '#' {
		return string(word) == "c" || string(word) == "c+"
	}
	return r >= utf8.RuneSelf && unicode.IsMark(r)
}

func standsAlone(r rune) bool {
	return r != utf8.RuneError && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.So)
}

func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36f }

// fold returns the first rune of a text in lower case, and a Latin letter without its accent.
func fold(r rune, text string) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r) {
		parts := norm.NFD.PropertiesString(text).Decomposition()
		if parts != nil {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	return unicode.ToLower(r)
}

// appendWords adds a text as the index takes it, and then a mark that no phrase can cross.
func appendWords(indexed []byte, text string) []byte {
	for _, word := range words(text) {
		indexed = append(append(indexed, word...), ' ')
	}
	return append(indexed, "¶ "...)
}

var camelCase = lazy.Regexp(`[A-Za-z]*[a-z][A-Z][A-Za-z]*`)

// appendParts adds the parts of each name such as "ConnectTimeout", so that "timeout" finds it too.
func appendParts(indexed []byte, text string) []byte {
	for _, name := range camelCase().FindAllString(text, -1) {
		var spaced []byte
		for i, c := range []byte(name) {
			if i > 0 && c < 'a' && name[i-1] >= 'a' {
				spaced = append(spaced, ' ')
			}
			spaced = append(spaced, c)
		}
		indexed = appendWords(indexed, string(spaced))
	}
	return indexed
}
