package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Link stands for any URL among words.
const Link = "<url>"

// Word is a word, a version number, a URL, or one of the marks "," ":" and "?".
type Word struct {
	Text       string // in lower case, without apostrophes
	Start, End int    // in the text that was split
	Code       bool   // between backticks
}

// IsMark reports whether the word is punctuation.
func (w Word) IsMark() bool { return w.Text == "," || w.Text == ":" || w.Text == "?" }

var apostrophes = strings.NewReplacer("'", "", "’", "")

// Split cuts text into words. Chinese and Japanese, which have no spaces, give a word a character.
func Split(text string) []Word {
	words := make([]Word, 0, min(len(text)/5+1, maxSentenceWords))
	code := false
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		w := Word{Start: i, End: i + size, Code: code}
		switch {
		case r == '`':
			w.End = len(text) - len(strings.TrimLeft(text[i:], "`"))
			code = !code && strings.Contains(text[w.End:], "`")
		case r == ',' || r == ':' || r == '?' || Unspaced(r):
			w.Text = text[i:w.End]
		case strings.HasPrefix(text[i:], "https://"), strings.HasPrefix(text[i:], "http://"):
			w.Text, w.End = Link, i+urlLength(text[i:])
		case InWord(r):
			w.End = i + wordLength(text[i:])
			w.Text = Normal(text[i:w.End])
		}
		if w.Text != "" {
			words = append(words, w)
		}
		i = w.End
	}
	return words
}

// Normal spells a word as phrases do: in lower case, without apostrophes.
func Normal(word string) string {
	if strings.ContainsRune(word, '\'') || strings.Contains(word, "’") {
		word = apostrophes.Replace(word)
	}
	return strings.ToLower(word)
}

// wordLength keeps "node.js", "doesn't" and "2.4.1-rc.1" whole.
func wordLength(text string) int {
	numbered := false
	for i, r := range text {
		if InWord(r) {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[min(i+utf8.RuneLen(r), len(text)):])
		numbered = numbered || r == '.' && unicode.IsDigit(next) && unicode.IsDigit(rune(text[i-1]))
		joins := r == '.' || r == '_' || r == '\'' || r == '’' || numbered && (r == '-' || r == '+')
		if !joins || !InWord(next) {
			return i
		}
	}
	return len(text)
}

func urlLength(text string) int {
	end := strings.IndexAny(text, " \t\r\n<>\"`)]|")
	if end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRight(text, ".,;:!?*'"))
}

// InWord reports whether r is a digit, or a letter of a script that has spaces.
func InWord(r rune) bool {
	if r < utf8.RuneSelf {
		return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !Unspaced(r)
}

// Unspaced reports whether r is of a script that has no spaces.
func Unspaced(r rune) bool {
	return r >= 0x3040 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}

// maxSentenceWords bounds the work on any one sentence; a longer one is cut up.
const maxSentenceWords = 80

// Sentence is a run of words, with the marks and space around them.
type Sentence struct {
	Start, End int
	Words      []Word
}

// IsQuestion reports whether the sentence ends in a question mark.
func (s Sentence) IsQuestion() bool { return len(s.Words) > 0 && s.Words[len(s.Words)-1].Text == "?" }

// Span takes source[start:end] for one sentence, with offsets in source.
func Span(source string, start, end int) Sentence {
	words := Split(source[start:end])
	for i := range words {
		words[i].Start += start
		words[i].End += start
	}
	return Sentence{start, end, words}
}

// Sentences cuts source[start:end] into sentences, with offsets in source.
func Sentences(source string, start, end int) (sentences []Sentence) {
	words := Span(source, start, end).Words
	for from, i := 0, 0; i < len(words); i++ {
		next, last := end, i+1 == len(words)
		if !last {
			next = words[i+1].Start
		}
		between := source[words[i].End:next]
		if !last && !endsSentence(words[i], between) && i-from < maxSentenceWords {
			continue
		}
		space := strings.LastIndexAny(between, " \n")
		if space >= 0 && !last {
			next = words[i].End + space
		}
		sentences = append(sentences, Sentence{start, next, words[from : i+1]})
		from, start = i+1, next
	}
	return sentences
}

var abbreviations = []string{"e.g", "i.e", "eg", "ie", "vs", "cf", "approx", "ver", "v"}

func endsSentence(w Word, after string) bool {
	stop := w.Text == "?" || strings.ContainsAny(after, ".!") && !slices.Contains(abbreviations, w.Text)
	return stop && strings.ContainsAny(after, " \n") && (!w.Code || strings.Contains(after, "`.")) || strings.Contains(after, "。")
}
