package specpack

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Key reduces a name to what matters when comparing: its letters and digits, in lower case.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if !inWord(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var apostrophes = strings.NewReplacer("'", "", "’", "")

// words splits a name at spaces and punctuation or, if it has none, at the humps of CamelCase.
func words(name string) []string {
	name = apostrophes.Replace(name)
	parts := strings.FieldsFunc(name, func(r rune) bool { return !inWord(r) && !unicode.IsMark(r) })
	parts = slices.DeleteFunc(parts, func(part string) bool { return Key(part) == "" })
	if len(parts) != 1 {
		return parts
	}
	runes, start := []rune(parts[0]), 0
	parts = nil
	for i := 1; i < len(runes); i++ {
		endsAcronym := i+2 < len(runes) && unicode.IsLower(runes[i+1]) // the V of OSVersion, not the L of URLs
		if unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || endsAcronym) {
			parts = append(parts, string(runes[start:i]))
			start = i
		}
	}
	return append(parts, string(runes[start:]))
}

func snake(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }

var acronyms = []string{"api", "cli", "cpu", "gpu", "http", "id", "ide", "os", "sdk", "sql", "ui", "url"}

// display turns a field's name into a label in sentence case.
func display(name string) string {
	parts := words(name)
	shouted := name == strings.ToUpper(name)
	for i, part := range parts {
		_, size := utf8.DecodeRuneInString(part)
		lower := strings.ToLower(part)
		switch {
		case slices.Contains(acronyms, lower):
			parts[i] = strings.ToUpper(part)
		case !shouted && part[size:] != strings.ToLower(part[size:]): // macOS and JVM stay as written
		case i == 0:
			parts[i] = strings.ToUpper(part[:size]) + strings.ToLower(part[size:])
		default:
			parts[i] = lower
		}
	}
	return strings.Join(parts, " ")
}

// Nearest returns the known name that name most likely misspells, or "".
func Nearest(name string, known []string) string {
	typed := []rune(Key(name))
	best, limit := "", min(2, len(typed)/3)
	for _, candidate := range known {
		want := []rune(Key(candidate))
		if max(len(typed)-len(want), len(want)-len(typed)) > limit {
			continue
		}
		d := distance(typed, want)
		if d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(last[j], last[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}

// shareWord reports whether two names have a word in common, singular or plural.
func shareWord(a, b string) bool {
	stem := func(word string) string { return strings.TrimSuffix(strings.ToLower(word), "s") }
	return slices.ContainsFunc(words(a), func(x string) bool {
		return slices.ContainsFunc(words(b), func(y string) bool { return stem(x) == stem(y) })
	})
}
