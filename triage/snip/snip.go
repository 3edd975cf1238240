// Package snip cuts text to a number of bytes, never inside a character, and tests it for any of several parts.
package snip

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Head returns at most limit bytes from the start of s.
func Head(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// Words is Head, ending between words where that loses less than half.
func Words(s string, limit int) string {
	if len(s) > limit {
		space := strings.LastIndexAny(s[:limit+1], " \n")
		if space > limit/2 {
			return s[:space]
		}
	}
	return Head(s, limit)
}

// Shorten is Words, with an ellipsis within the limit if anything was cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Words(s, max(limit-len("…"), 0)) + "…"
}

// Flat puts s on one line, with single spaces.
func Flat(s string) string { return strings.Join(strings.Fields(s), " ") }

// HasPrefix reports whether s starts with any of the prefixes.
func HasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// HasSuffix reports whether s ends with any of the suffixes.
func HasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Contains reports whether s holds any of the parts.
func Contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
