package queue

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/specpack"
)

// Filter selects rows. Its zero value matches all open issues.
type Filter struct {
	terms               []term
	assessed, closedToo bool // of any term
}

type term struct {
	match     func(*Row) bool
	negated   bool
	assessed  bool // it reads Row.Assessment
	closedToo bool // it asks for the closed rows, which are otherwise left out
}

func (f *Filter) add(t term) {
	f.terms = append(f.terms, t)
	f.assessed = f.assessed || t.assessed
	f.closedToo = f.closedToo || (t.closedToo && !t.negated)
}

// ParseFilter reads terms that must all match, such as
//
//	crash -label:"needs info" author:ann,bob score:<60 is:triage
//
// A word matches part of a title, and a number also the start of an issue's.
// Commas list alternatives, "-" negates, and quotes keep text as it is.
func ParseFilter(text string) (Filter, error) {
	var f Filter
	for _, token := range splitUnquoted(text, unicode.IsSpace) {
		negated := len(token) > 1 && token[0] == '-'
		if negated {
			token = token[1:]
		}
		t, err := parseTerm(token)
		if err != nil {
			return Filter{}, err
		}
		t.negated = negated
		f.add(t)
	}
	return f, nil
}

// Matches reports whether the row passes the filter. A closed one does only if a term asks for those.
func (f Filter) Matches(row *Row) bool { return f.Keeps(row) && (f.closedToo || !row.Closed()) }

// Keeps is Matches for narrowing a queue, which has settled whether it holds closed rows.
func (f Filter) Keeps(row *Row) bool {
	return !slices.ContainsFunc(f.terms, func(t term) bool { return t.match(row) == t.negated })
}

// NeedsAssessment reports whether the result depends on the rules having run.
func (f Filter) NeedsAssessment() bool { return f.assessed }

func parseTerm(token string) (term, error) {
	name, list, found := strings.Cut(token, ":")
	parse := qualifiers[strings.ToLower(name)]
	switch {
	case parse != nil && found:
	case found && isQualifier(name, list):
		return term{}, unknownQualifier(name, token)
	default:
		return parseWord(unquote(token)), nil
	}
	var either Filter
	for _, value := range splitUnquoted(list, func(r rune) bool { return r == ',' }) {
		t, err := parse(unquote(value))
		if err != nil {
			return term{}, fmt.Errorf("%s:%s %w", name, value, err)
		}
		either.add(t)
	}
	if len(either.terms) == 0 {
		return term{}, fmt.Errorf("%s: needs a value", name)
	}
	return term{assessed: either.assessed, closedToo: either.closedToo, match: func(r *Row) bool {
		return slices.ContainsFunc(either.terms, func(t term) bool { return t.match(r) })
	}}, nil
}

// isQualifier tells "name:value" from words such as "std::vec", "error:", "main.go:12" and "https://host".
func isQualifier(name, value string) bool {
	notInName := func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '_' }
	return name != "" && !strings.ContainsFunc(name, notInName) && value != "" && value[0] != ':' && !strings.HasPrefix(value, "//")
}

func unknownQualifier(name, token string) error {
	names := slices.Sorted(maps.Keys(qualifiers))
	meant := specpack.Nearest(name, names)
	// "assigned", "update" and "reaction" start like a name. "lab" is the start of one.
	start := strings.ToLower(name[:min(len(name), 5)])
	i := slices.IndexFunc(names, func(known string) bool { return strings.HasPrefix(known, start) })
	if meant == "" && i >= 0 {
		meant = names[i]
	}
	advice := "use one of " + strings.Join(names, ", ")
	if meant != "" {
		advice = "did you mean " + meant + ":?"
	}
	return fmt.Errorf(`%s: is not a filter; %s (to search titles, write "%s")`, name, advice, unquote(token))
}

func parseWord(word string) term {
	number, err := strconv.Atoi(strings.TrimPrefix(word, "#"))
	isNumber := err == nil && number > 0
	return term{match: func(r *Row) bool {
		return (isNumber && startsWithDigits(r.Number, number)) || containsFold(r.Title, word)
	}}
}

// splitUnquoted splits text at separators outside double quotes. An open quote
// runs to the end, since the filter may still be being typed.
func splitUnquoted(text string, separator func(rune) bool) []string {
	var parts []string
	start, quoted := 0, false
	for i, r := range text + " " {
		quoted = quoted != (r == '"')
		if i == len(text) || (!quoted && separator(r)) {
			if i > start {
				parts = append(parts, text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	return parts
}

func unquote(text string) string { return strings.ReplaceAll(text, `"`, "") }

func startsWithDigits(number, prefix int) bool {
	for number > prefix {
		number /= 10
	}
	return number == prefix
}

// containsFold reports whether text holds word, in any case. It runs on every
// title at each key press, so it does not make a lower-case copy.
func containsFold(text, word string) bool {
	if word == "" {
		return true
	}
	ascii := word[0] < utf8.RuneSelf
	for i := range len(text) - len(word) + 1 {
		if (!ascii || text[i]|0x20 == word[0]|0x20) && strings.EqualFold(text[i:i+len(word)], word) {
			return true
		}
	}
	return false
}
