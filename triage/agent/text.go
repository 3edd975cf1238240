package agent

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/vet"
)

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if vet.Invisible(r) {
			return -1
		}
		return r
	}, text)
}

// unescape reads the escapes in JSON that may be broken, since they hide secrets from the redactor.
func unescape(text string) string {
	return patterns().Escape.ReplaceAllStringFunc(text, func(escape string) string {
		_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // the pattern matches only what is valid
		return escape
	})
}

func oneLine(text string, limit int) string { return snip.Shorten(snip.Flat(text), limit) }

// asks reports whether text has a question mark.
func asks(text string) bool { return strings.ContainsAny(text, "?？؟") }

// words splits text into lower-case words and numbers. A version is one word.
func words(text string) (found []string) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '.' }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !inWord(r) }) {
		word = strings.Trim(word, ".")
		if word != "" {
			found = append(found, word)
		}
	}
	return found
}

const longestQuote = 2000

// locate finds a quote in text, forgiving case and spacing, and returns it as text has it.
func locate(quote, text string) (string, bool) {
	quote = strings.TrimSpace(quote)
	if quote == "" || len(quote) > longestQuote {
		return "", false
	}
	if strings.Contains(text, quote) {
		return quote, true
	}
	loose, err := regexp.Compile(`(?i)` + strings.Join(strings.Fields(regexp.QuoteMeta(quote)), `\s+`))
	if err != nil {
		return "", false
	}
	found := loose.FindString(text)
	return found, found != ""
}
