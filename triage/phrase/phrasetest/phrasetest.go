// Package phrasetest runs a book of phrases against its examples.
package phrasetest

import (
	"strings"
	"testing"

	"github.com/docket/docket/triage/phrase"
)

// Check fails unless each example shows its group, and each phrase is the only
// one to explain some example, so that none can be deleted unnoticed. The examples
// have, a line each:
//
//	[group]               the group of the examples that follow
//	One example ; Another
//	! Not one ; Nor this  texts that must not show the group
//
// Where phrases overlap, "=" before an example asks for one that spans all of it.
func Check(t *testing.T, book *phrase.Book, examples string, split func(string) []phrase.Word) {
	t.Helper()
	needed := run(t, book, examples, split)
	for _, p := range book.Phrases() {
		if !needed[p] {
			t.Errorf("[%s] no example needs: %s", p.Group, p.Text)
		}
	}
}

// CheckGroups is Check for a large book, of which only each group needs an example.
func CheckGroups(t *testing.T, book *phrase.Book, examples string, split func(string) []phrase.Word) {
	t.Helper()
	shown := map[string]bool{}
	for p := range run(t, book, examples, split) {
		shown[p.Group] = true
	}
	for _, p := range book.Phrases() {
		if !shown[p.Group] {
			t.Errorf("[%s] has no example", p.Group)
			shown[p.Group] = true
		}
	}
}

// run tries the examples. It returns the phrases that explain any, each with whether it alone explains one.
func run(t *testing.T, book *phrase.Book, examples string, split func(string) []phrase.Word) map[*phrase.Phrase]bool {
	t.Helper()
	if err := book.Check(); err != nil {
		t.Fatal(err)
	}
	needed := map[*phrase.Phrase]bool{}
	group := ""
	for line := range strings.Lines(examples) {
		line, negative := strings.CutPrefix(strings.TrimSpace(line), "! ")
		if line == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		if line[0] == '[' {
			group = strings.Trim(line, "[]")
			continue
		}
		for example := range strings.SplitSeq(line, " ; ") {
			text, whole := strings.CutPrefix(example, "=")
			found := explaining(book, group, split(text), whole)
			if (len(found) == 0) != negative {
				t.Errorf("[%s] %q matches %d phrases", group, example, len(found))
			}
			for p := range found {
				needed[p] = needed[p] || len(found) == 1
			}
		}
	}
	return needed
}

func explaining(book *phrase.Book, group string, words []phrase.Word, whole bool) map[*phrase.Phrase]bool {
	found := map[*phrase.Phrase]bool{}
	for m := range book.Matches(words) {
		if m.Group == group && (!whole || m.To-m.From == len(words)) {
			found[m.Phrase] = true
		}
	}
	return found
}
