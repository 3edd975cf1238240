package history

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// fewTerms is as much as two people may write alike by chance: "It crashes now and then".
const fewTerms = 20

// difference says why a candidate is not the original however alike the two
// are, or is empty if nothing says so.
func (q *query) difference(c candidate) string {
	doc, matched := c.match.doc, q.record(c.match.doc)
	sameCall := q.calls.overlaps(matched.calls)
	// One error of the program's own can come by many calls.
	recurs := c.sameTitle && !slices.ContainsFunc(q.errors, func(e *clue) bool { return e.kind == stockError })
	switch {
	case q.setsApart(matched.number) || q.setsApart(q.record(c.doc).number):
		return "the reporter has seen it"
	case q.refiles(c):
		return "it is the reporter's own"
	case q.record(c.doc).titleOnly && !q.answered(c.doc) && slices.ContainsFunc(q.clues, clue.isBeyondTitle):
		return "it has only a title" // closing in its favour would lose the only account of the problem
	case q.calls.known() && matched.calls.known() && !sameCall && !recurs:
		return "it fails in another function"
	case !sameCall && q.isSibling(doc):
		return "the titles name different things"
	case sameCall || c.isCopy() && len(q.clues) > fewTerms && len(q.titleTerms) > 0:
		return ""
	case q.failsOtherwise(doc):
		return "its error is another"
	case !q.sharesSubject(doc):
		return "the titles have no subject in common"
	case q.sharesOnlyATopic(doc):
		return "they say different things about one subject"
	}
	return ""
}

var citing = sync.OnceValue(func() (p struct{ inWords, same, contrast *regexp.Regexp }) {
	p.inWords = regexp.MustCompile(`(?i)\b(?:issue|ticket|report) (?:no\.? |number )?(\d{1,9})\b`)
	p.same = regexp.MustCompile(`(?i)\b(?:dup(?:e|licate)? of|duplicates|same (?:(?:issue|bug|problem) )?as) `)
	p.contrast = regexp.MustCompile(`(?i)\b(?:not?|but|(?:al)?though|however|unlike|differ\w*|except|whereas|instead|separate|only|yet)\b|n['’]t\b|\?`)
	return p
})

// citations returns the issues that a report refers to, in any words.
func citations(text string, issue thread.Issue) []int {
	numbers := references(text, issue)
	for _, groups := range citing().inWords.FindAllStringSubmatch(text, maxLinks) {
		number, _ := strconv.Atoi(groups[1])
		numbers = append(numbers, number)
	}
	return numbers
}

// setsApart reports whether the reporter cites an issue, other than to call it
// the same. Whoever has read it and files anyway holds theirs to be different.
func (q *query) setsApart(number int32) bool {
	if !slices.Contains(q.cited, int(number)) {
		return false
	}
	for paragraph := range strings.SplitSeq(q.text, "\n\n") {
		agrees := citing().same.MatchString(paragraph) && !citing().contrast.MatchString(paragraph)
		if !agrees && slices.Contains(citations(paragraph, q.issue), int(number)) {
			return true
		}
	}
	return false
}

// refiles reports whether the reporter filed or lost a document only days ago.
// They know of it, and this is their second try or their next task. Only a copy
// of one that is still open was sent twice by mistake.
func (q *query) refiles(c candidate) bool {
	r := q.record(c.doc)
	if r.author != q.author || !q.knowsAuthors() {
		return false
	}
	if q.closedFirst(c.doc) {
		return q.since(r.ending.closed) < 3*day
	}
	return q.since(r.created) < 3*day && !c.repeats() && !strings.EqualFold(q.title(c.doc), q.issue.Title)
}

// knowsAuthors is false for a deleted account, and for one that has filed all
// recent issues, as an importer does.
func (v *view) knowsAuthors() bool {
	const recent = 20
	theirs := 0
	for _, r := range v.newestFirst() {
		if r.author != v.author || theirs == recent {
			break
		}
		theirs++
	}
	return theirs < recent && v.author != uint32(terms.Name(thread.Ghost))
}

// failsOtherwise reports whether both have error messages, and the document has
// none of the query's, nor most of the words of any.
func (q *query) failsOtherwise(doc int) bool {
	return len(q.errors) > 0 && q.record(doc).failed && !slices.ContainsFunc(q.errors, func(e *clue) bool {
		words, found := 0, 0
		for token := range terms.Tokens(e.text) {
			c := q.clue(token.Term)
			if c != nil && c.kind == word {
				words++
				found += int(oneIf(q.has(c, doc)))
			}
		}
		return q.has(e, doc) || 4*found >= 3*words
	})
}

// sharesSubject reports whether either title names something that the other
// issue has. The words of stock errors name nothing.
func (q *query) sharesSubject(doc int) bool {
	for c := range q.titleWords() {
		if !isStock(c.term) && q.has(c, doc) {
			return true
		}
	}
	for token := range terms.Tokens(q.title(doc)) {
		if !isStock(token.Term) && q.clue(token.Term) != nil {
			return true
		}
	}
	return false
}

// sharesOnlyATopic reports whether two reports have nothing in common but the
// lesser part of their titles, as "parse_config is slow" and "parse_config skips
// comments" do. In short reports, one rare name outweighs all the rest.
func (q *query) sharesOnlyATopic(doc int) bool {
	ours, theirs := q.titleTerms, titleTerms(q.title(doc))
	onlyOurs, onlyTheirs := len(without(ours, theirs)), len(without(theirs, ours))
	if min(onlyOurs, onlyTheirs) == 0 || len(ours)-onlyOurs > max(onlyOurs, onlyTheirs) {
		return false
	}
	titled := terms.Set(q.title(doc))
	for i := range q.clues {
		c := &q.clues[i]
		inBothTitles := c.count[inTitle] > 0 && titled[c.term]
		if c.kind != phrase && !inBothTitles && !c.term.Everyday() && q.has(c, doc) {
			return false
		}
	}
	return true
}
