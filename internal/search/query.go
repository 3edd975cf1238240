package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// MaxWords is the most words that a query may have.
const MaxWords = 100

// Query is the words of a search.
type Query struct {
	wanted, unwanted []phrase
	number           int // the issue that it names, as in "#12"
	titlesOnly       bool
	hopeless         bool // something is wanted that has no word, such as "::"
}

// phrase is words that must stand together.
type phrase struct {
	words  []string
	prefix bool     // the last may be the start of a longer word
	forms  []string // of a single word: "crash" and "crashed" for "crashes"
}

// Parse reads terms that must all match. A term matches the start of a word,
// unless it is in quotes. One such as "foo-bar" or "std::vec" is a phrase. A
// leading "-" excludes, but "--force" is a word.
func Parse(terms []string) (Query, error) {
	var q Query
	count := 0
	for i, term := range terms {
		if strings.EqualFold(term, "in:title") {
			q.titlesOnly = true
			continue
		}
		excludes := strings.HasPrefix(term, "-") && !strings.HasPrefix(term, "--")
		p := parsePhrase(term, excludes, i == len(terms)-1)
		count += len(p.words)
		switch {
		case count > MaxWords:
			return Query{}, fmt.Errorf("a search takes at most %d words", MaxWords)
		case len(p.words) == 0:
			q.hopeless = q.hopeless || strings.Trim(term, `"-*#`) != "" // or else it is still being typed
		case excludes:
			q.unwanted = append(q.unwanted, p)
		default:
			q.wanted = append(q.wanted, p)
		}
	}
	if len(q.wanted) == 1 && len(terms) == 1 {
		number, _ := strconv.ParseUint(strings.TrimPrefix(terms[0], "#"), 10, 30)
		q.number = int(number)
	}
	return q, nil
}

func parsePhrase(term string, excludes, atEnd bool) phrase {
	var p phrase
	for _, word := range words(term) {
		p.words = append(p.words, string(word))
	}
	if len(p.words) == 0 {
		return p
	}
	last := p.words[len(p.words)-1]
	exact := excludes || strings.HasSuffix(term, `"`)
	// Version 1.2 is not 1.20. A very short word is whole, unless it may still be being typed.
	isStart := strings.ContainsFunc(last, unicode.IsLetter) && (atEnd || len(last) > 2 && last != "the")
	// An excluded word is always whole, or what drops out would spell a masked secret.
	p.prefix = strings.HasSuffix(term, "*") && !excludes || isStart && !exact
	if len(p.words) == 1 && p.prefix && !exact {
		p.forms = formsOf(last)
	}
	return p
}

// formsOf returns an English word and those of its other forms that do not start with it.
func formsOf(word string) []string {
	root, forms := stem(word), []string{word}
	for _, ending := range []string{"", "e", "s", "es", "ed", "ing"} {
		form := root + ending
		if !strings.HasPrefix(form, word) && stem(form) == root {
			forms = append(forms, form)
		}
	}
	return forms
}

func stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Words returns those that an issue must hold.
func (q Query) Words() (words []string) {
	for _, p := range q.wanted {
		words = append(words, p.words...)
	}
	return words
}

// HasWords reports whether the query asks for any text, and so has an order of its own.
func (q Query) HasWords() bool { return len(q.wanted) > 0 || q.hopeless }

// expression is a phrase in FTS5's syntax. Words hold no quote, so none can
// be taken for syntax. A whole word matches twice, and so outranks a start.
func (p phrase) expression() string {
	text := `"` + strings.Join(p.words, " ") + `"`
	if p.prefix {
		text += "*"
	}
	for _, form := range p.forms {
		text += ` OR "` + form + `"`
	}
	return "(" + text + ")"
}

// expression matches the issues that hold every term. Those that hold them in a row match once more.
func (q Query) expression() string {
	all := join(q.wanted, "AND")
	if len(q.wanted) == 1 {
		return all
	}
	return all + " OR " + phrase{words: q.Words()}.expression()
}

func join(phrases []phrase, operator string) string {
	parts := make([]string, len(phrases))
	for i, p := range phrases {
		parts[i] = p.expression()
	}
	return strings.Join(parts, " "+operator+" ")
}

// startsAt reports whether a text's words begin with the phrase.
func (p phrase) startsAt(text []string) bool {
	last := len(p.words) - 1
	if len(text) <= last || !slices.Equal(text[:last], p.words[:last]) {
		return false
	}
	return text[last] == p.words[last] || p.prefix && strings.HasPrefix(text[last], p.words[last]) || slices.Contains(p.forms, text[last])
}
