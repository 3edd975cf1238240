package history

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/triage/evidence/terms"
)

var titleParts = sync.OnceValue(func() (p struct{ value, word *regexp.Regexp }) {
	// A number that is quoted, long or an address is a value that varies between runs.
	p.value = regexp.MustCompile(`["'\[]-?\d+["'\]]|\b0x[0-9a-f]+\b|\b\d{5,}\b|[#:]\d+\b`)
	p.word = regexp.MustCompile(`\p{Han}|[\pL\d_]+(?:\.\d+)*[+#]*`)
	return p
})

// synonyms are the words of titles that say the same thing, by the one that stands for them.
var synonyms = sync.OnceValue(func() map[terms.Term]terms.Term {
	table := map[terms.Term]terms.Term{}
	for _, group := range []string{"fail failure error crash panic segfault broken break die abort exception", "hang freeze stuck frozen stall"} {
		for term := range terms.Set(group) {
			table[term] = terms.Name(group)
		}
	}
	return table
})

// titleTerms returns one term for each word or number of a title, even a single
// character, and none for a stop word.
func titleTerms(title string) (list []terms.Term) {
	title = titleParts().value.ReplaceAllString(strings.ToLower(title), " ")
	for _, word := range titleParts().word.FindAllString(title, -1) {
		term := terms.Name(word)
		if len(word) > 1 && !strings.ContainsAny(word, "0123456789_+#") {
			term = 0
			for token := range terms.Tokens(word) {
				term = token.Term
			}
		}
		if term != 0 && word != "a" {
			list = append(list, cmp.Or(synonyms()[term], term))
		}
	}
	return list
}

// hasLongTitle reports whether the query has this title, but for values that
// vary, and it says too much for two people to choose it for different problems.
func (q *query) hasLongTitle(title string) bool {
	subjects := slices.DeleteFunc(slices.Clone(q.titleTerms), isStock)
	return len(q.titleTerms) >= 5 && len(subjects) >= 2 && slices.Equal(q.titleTerms, titleTerms(title))
}

// isSibling reports whether two titles follow one pattern and fill it
// differently, as "Support Go 1.24" and "Support Go 1.25" do.
func (q *query) isSibling(doc int) bool {
	ours, theirs := q.titleTerms, titleTerms(q.title(doc))
	onlyOurs, onlyTheirs := without(ours, theirs), without(theirs, ours)
	shared, differing := len(ours)-len(onlyOurs), max(len(onlyOurs), len(onlyTheirs))
	shared = max(shared, wordsInPlace(q.issue.Title, q.title(doc)))
	if len(onlyOurs) == 0 || len(onlyTheirs) == 0 || differing > min(shared, 3) {
		return false
	}
	if !slices.Equal(without(ours, onlyOurs), without(theirs, onlyTheirs)) {
		return false // the same words in another order are a rewording
	}
	if differing == 1 && slices.Index(ours, onlyOurs[0]) == slices.Index(theirs, onlyTheirs[0]) {
		return true
	}
	// So is any other difference, unless each names something that the other's report lacks.
	newInOurs := func(term terms.Term) bool {
		c := q.clue(term)
		return !term.Everyday() && (c == nil || !q.has(c, doc))
	}
	newInTheirs := func(term terms.Term) bool { return !term.Everyday() && q.clue(term) == nil }
	return slices.ContainsFunc(onlyOurs, newInOurs) && slices.ContainsFunc(onlyTheirs, newInTheirs)
}

// wordsInPlace counts the words, however small, that two titles of one length have in the same places.
func wordsInPlace(ours, theirs string) (count int) {
	a, b := strings.Fields(ours), strings.Fields(theirs)
	for i := range a {
		if len(a) == len(b) && strings.EqualFold(a[i], b[i]) {
			count++
		}
	}
	return count
}

func without(list, others []terms.Term) []terms.Term {
	return slices.DeleteFunc(slices.Clone(list), func(term terms.Term) bool { return slices.Contains(others, term) })
}
