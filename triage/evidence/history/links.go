package history

import (
	"iter"
	"slices"

	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// maxLinks is the most references that one text may make. More is a list of tasks.
const maxLinks = 5

// link is a thread's first reference to another issue.
type link struct {
	at moment
	to int32
}

// references returns the numbers in an issue's repository that a text refers to.
func references(text string, issue thread.Issue) []int {
	ref, _ := thread.ParseRef(issue.URL) // without it, only plain numbers count
	numbers, _ := thread.References(text, ref.Repo)
	return numbers
}

// withLinks adds the links that a text of an issue's thread makes.
func withLinks(links []link, text string, at moment, issue thread.Issue) []link {
	numbers := references(text, issue)
	if len(numbers) > maxLinks {
		return links
	}
	for _, number := range numbers {
		known := slices.ContainsFunc(links, func(l link) bool { return l.to == int32(number) })
		if !known && number != issue.Number {
			links = append(links, link{at, int32(number)})
		}
	}
	return links
}

func (v *view) links(doc int) []link {
	p, at := v.locate(doc)
	return p.links.At(at)
}

// linksFrom yields the visible documents that one had referred to.
func (v *view) linksFrom(doc int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, l := range v.links(doc) {
			to, ok := v.find(l.to)
			if ok && l.at < v.now && !yield(to) {
				return
			}
		}
	}
}

// linksTo yields the visible documents that had referred to one, and when.
func (v *view) linksTo(doc int) iter.Seq2[int, moment] {
	return func(yield func(int, moment) bool) {
		number := v.record(doc).number
		for from := range v.each(v.lookup(linkField, terms.Term(number))) {
			for _, l := range v.links(from) {
				if l.to == number && l.at < v.now && !yield(from, l.at) {
					return
				}
			}
		}
	}
}
