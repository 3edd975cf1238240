package thread

import (
	"slices"
	"strconv"
	"strings"
)

var closingKeywords = []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}

// hedges take the promise out of a closing keyword that follows within two words.
var hedges = []string{"not", "doesn't", "won't", "didn't", "partially", "partly", "mostly", "may", "might", "could", "possibly", "help", "helps", "todo"}

// References returns the numbers in a repository that a text refers to, and
// those of them that follow one of GitHub's closing keywords, unless it is
// hedged as in "partly fixes". As on GitHub, code and HTML comments refer to nothing.
func References(text string, repo Repo) (names, closes []int) {
	var before [3]string // the last words, latest first
	for word := range strings.FieldsSeq(withoutCodeAndComments(text)) {
		number := referenceIn(word, repo)
		if number > 0 {
			names = append(names, number)
			// "Fixes:#12" is one word.
			keyword, _, _ := strings.Cut(word, ":#")
			if promises(before[0], before[1:]) || promises(keyword, before[:2]) {
				closes = append(closes, number)
			}
		}
		before = [3]string{word, before[0], before[1]}
	}
	slices.Sort(names)
	slices.Sort(closes)
	return slices.Compact(names), slices.Compact(closes)
}

// promises reports whether a word is a closing keyword that the words before it do not hedge.
// One with a capital may start a sentence, so then only the nearest counts.
func promises(word string, before []string) bool {
	bare := func(word string) string { return strings.Trim(word, "(*_:") }
	word = bare(word)
	if !Has(closingKeywords, word) {
		return false
	}
	if word[0] < 'a' {
		before = before[:1]
	}
	return !slices.ContainsFunc(before, func(w string) bool { return Has(hedges, bare(w)) })
}

// referenceIn returns the number that a word refers to, or 0.
func referenceIn(word string, repo Repo) int {
	// The text of a link is no reference: release notes have <a href="…">#12</a> of other projects.
	if !strings.ContainsAny(word, "#/-") || strings.Contains(word, "</a>") {
		return 0
	}
	if _, address, isLink := strings.Cut(word, "]("); isLink {
		word = address
	}
	if _, number, joined := strings.Cut(word, ":#"); joined {
		word = "#" + number
	}
	word = strings.TrimRight(strings.TrimLeft(word, `([<*_"'`), `)]>*_"'.,:;!?`)
	if number, ok := strings.CutPrefix(word, "GH-"); ok {
		word = "#" + number
	}
	if digits, ok := strings.CutPrefix(word, "#"); ok {
		number, _ := strconv.ParseUint(digits, 10, 30)
		if len(digits) > 9 {
			return 0
		}
		return int(number)
	}
	if !strings.Contains(word, "#") && !strings.Contains(word, "/issues/") {
		return 0
	}
	if ref, err := ParseRef(word); err == nil && ref.Repo.Is(repo) {
		return ref.Number
	}
	return 0
}

// withoutCodeAndComments drops HTML comments, fenced blocks and code spans.
func withoutCodeAndComments(text string) string {
	for _, marks := range [][2]string{{"```", "```"}, {"<!--", "-->"}, {"`", "`"}} {
		if !strings.Contains(text, marks[0]) {
			continue
		}
		var kept strings.Builder
		for text != "" {
			before, inside, _ := strings.Cut(text, marks[0])
			_, after, closed := strings.Cut(inside, marks[1])
			if !closed && marks[0] == "`" { // a lone backtick is text
				after = inside
			}
			kept.WriteString(before)
			kept.WriteByte(' ')
			text = after
		}
		text = kept.String()
	}
	return text
}
