package queue

import (
	"slices"
	"strings"
	"unicode"
)

// Search is the text of a search, divided into its filter and its other terms.
type Search struct {
	// Filter matches closed issues too, unless it says otherwise.
	Filter Filter
	Terms  []string // as typed, with their quotes
	// ReadsThreads says that the filter tells closed issues apart by what is in their threads.
	ReadsThreads bool
	// BeyondQueues says that it can find what no queue holds: it wants words, or closed issues.
	BeyondQueues bool
}

// ParseSearch reads a search. What only looks like a filter, such as "error:E42", is a term.
func ParseSearch(text string) (s Search, err error) {
	var filters []string
	for _, token := range splitUnquoted(text, unicode.IsSpace) {
		negated := isNegated(token)
		name, value, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(token, "-")), ":")
		if qualifiers[name] == nil || !isQualifier(name, value) {
			s.Terms = append(s.Terms, token)
			s.BeyondQueues = s.BeyondQueues || !negated && token != "-"
			continue
		}
		filters = append(filters, token)
		s.ReadsThreads = s.ReadsThreads || name == "mentions" || name == "linked"
		s.BeyondQueues = s.BeyondQueues || !negated && (name == "is" || name == "state") && strings.Contains(value, "closed")
	}
	s.Filter, err = ParseFilter(strings.Join(filters, " "))
	s.Filter.closedToo = true
	return s, err
}

// InTitles returns the filter with the other terms too, each matching part of a title.
func (s Search) InTitles() Filter {
	f := s.Filter
	f.terms = slices.Clone(f.terms)
	for _, token := range s.Terms {
		t := parseWord(unquote(token))
		if isNegated(token) {
			t = parseWord(unquote(token[1:]))
			t.negated = true
		}
		if !strings.EqualFold(token, "in:title") {
			f.add(t)
		}
	}
	return f
}

// isNegated tells "-word" from "--flag".
func isNegated(token string) bool { return len(token) > 1 && token[0] == '-' && token[1] != '-' }

// MayMatch reports whether the row passes those terms that need no Assessment.
func (f Filter) MayMatch(row *Row) bool {
	return !slices.ContainsFunc(f.terms, func(t term) bool { return !t.assessed && t.match(row) == t.negated })
}
