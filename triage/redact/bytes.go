package redact

import (
	"iter"
	"strings"
)

// byteSet holds the bytes that a kind of word is made of.
type byteSet [256]bool

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	spaces  = " \t\r\n"
	quotes  = "\"'`"
)

var (
	alnumByte  = setOf(letters + digits)
	nameByte   = setOf(letters + digits + "_-.")
	base64Byte = setOf(letters + digits + "_-+/")
	tokenByte  = setOf(letters + digits + "_-+/=.~")
	fieldByte  = allBut(spaces + quotes)
	blankByte  = setOf(" \t")
)

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
}

func allBut(members string) *byteSet {
	set := setOf(members)
	for c := range set {
		set[c] = !set[c]
	}
	return set
}

// skip returns the end of the run of set's bytes that starts at i.
func skip(text string, i int, set *byteSet) int {
	for i < len(text) && set[text[i]] {
		i++
	}
	return i
}

// skipBack returns the start of the run of set's bytes that ends at i.
func skipBack(text string, i int, set *byteSet) int {
	for i > 0 && set[text[i-1]] {
		i--
	}
	return i
}

// runs yields the bounds of each run of set's bytes that is at least so long.
func runs(text string, set *byteSet, shortest int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < len(text); from++ {
			to := skip(text, from, set)
			if to-from >= shortest && !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// before returns up to n bytes that lead up to i on its line.
func before(text string, i, n int) string {
	lead := text[max(0, i-n):i]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

// head returns up to n bytes from the start of text.
func head(text string, n int) string { return text[:min(n, len(text))] }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// wordSet makes a set of the words in a list.
func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
