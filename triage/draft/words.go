package draft

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/markdown"
)

// keepsALineNaming reports whether text still has a line of the original that names one of the fields.
func keepsALineNaming(fields []string, original, text string) bool {
	for line := range strings.Lines(original) {
		length, _ := markdown.ListItem(line)
		line = strings.TrimSpace(line[length:])
		if strings.Contains(text, line) && slices.ContainsFunc(fields, func(field string) bool { return names(line, field) }) {
			return true
		}
	}
	return false
}

// names reports whether a text has a word of a field's name, such as "reproduction" for steps_to_reproduce.
func names(text, field string) bool {
	const stemLength = 5
	parts := wordsOf(field)
	return slices.ContainsFunc(wordsOf(text), func(word string) bool {
		return slices.ContainsFunc(parts, func(part string) bool {
			if len(part) <= 3 {
				return word == part && len(parts) == 1
			}
			return strings.HasPrefix(word, part[:min(len(part), stemLength)])
		})
	})
}

// mostlyShared reports whether half of the shorter text is in the other. It
// counts pairs of words, since unrelated texts share many single ones.
func mostlyShared(a, b string) bool {
	first, second := pairsOf(a), pairsOf(b)
	shared := 0
	for pair := range first {
		if second[pair] {
			shared++
		}
	}
	// A greeting or a thank-you is too little to go by.
	const least = 5
	enough := min(len(first), max(least, (min(len(first), len(second))+1)/2))
	return shared > 0 && shared >= enough
}

func pairsOf(text string) map[[2]string]bool {
	words, pairs := wordsOf(text), map[[2]string]bool{}
	for i := 1; i < len(words); i++ {
		pairs[[2]string{words[i-1], words[i]}] = true
	}
	return pairs
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// sameWords looks past space, which editors and GitHub trim.
func sameWords(a, b string) bool { return a == b || slices.Equal(strings.Fields(a), strings.Fields(b)) }
