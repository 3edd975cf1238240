package queue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docket/docket/triage/thread"
)

// Filter selects rows. Its zero value matches all.
type Filter struct {
	terms []term
}

type term struct {
	match   func(*Row) bool
	negated bool
	glance  bool // it reads Row.Assessment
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
		f.terms = append(f.terms, t)
	}
	return f, nil
}

// Match reports whether the row passes the filter.
func (f Filter) Match(row Row) bool { return f.Matches(&row) }

// Matches is Match without a copy of the row, for long lists.
func (f Filter) Matches(row *Row) bool {
	for _, t := range f.terms {
		if t.match(row) == t.negated {
			return false
		}
	}
	return true
}

// NeedsAssessment reports whether the result depends on the rules having run.
func (f Filter) NeedsAssessment() bool {
	return slices.ContainsFunc(f.terms, func(t term) bool { return t.glance })
}

// qualifiers parse one value of "name:value".
var qualifiers = map[string]func(value string) (term, error){
	"label":    anyText(false, func(r *Row, v string) bool { return thread.Has(r.Labels, v) }),
	"author":   anyText(false, func(r *Row, v string) bool { return strings.EqualFold(r.Author, strings.TrimPrefix(v, "@")) }),
	"assignee": anyText(false, func(r *Row, v string) bool { return thread.Has(r.Assignees, strings.TrimPrefix(v, "@")) }),
	"category": anyText(true, func(r *Row, v string) bool { return strings.EqualFold(r.Assessment.Category, v) }),
	"score":    parseScore,
	"is":       parseIs,
	"no":       parseNo,
}

// anyText is a qualifier for which every value is valid.
func anyText(glance bool, match func(r *Row, value string) bool) func(string) (term, error) {
	return func(value string) (term, error) {
		return term{glance: glance, match: func(r *Row) bool { return match(r, value) }}, nil
	}
}

func parseTerm(token string) (term, error) {
	name, list, found := strings.Cut(token, ":")
	parse := qualifiers[strings.ToLower(name)]
	if !found || parse == nil {
		return parseWord(unquote(token)), nil // "std::vec" and "error:" are words
	}
	var alternatives []term
	for _, value := range splitUnquoted(list, func(r rune) bool { return r == ',' }) {
		t, err := parse(unquote(value))
		if err != nil {
			return term{}, err
		}
		alternatives = append(alternatives, t)
	}
	if len(alternatives) == 0 {
		return term{}, fmt.Errorf("%s: needs a value", name)
	}
	return term{glance: Filter{alternatives}.NeedsAssessment(), match: func(r *Row) bool {
		return slices.ContainsFunc(alternatives, func(t term) bool { return t.match(r) })
	}}, nil
}

func parseWord(word string) term {
	number, err := strconv.Atoi(strings.TrimPrefix(word, "#"))
	isNumber := err == nil && number > 0
	return term{match: func(r *Row) bool {
		return (isNumber && startsWithDigits(r.Number, number)) || containsFold(r.Title, word)
	}}
}

func parseScore(value string) (term, error) {
	digits := strings.TrimLeft(value, "<=>")
	comparison := strings.TrimSuffix(value, digits)
	limit, err := strconv.Atoi(digits)
	if err != nil || !slices.Contains([]string{"", "=", "<", "<=", ">", ">="}, comparison) {
		return term{}, fmt.Errorf("score:%s is not a comparison: write score:<60, score:>=80 or score:100", value)
	}
	below, above := strings.Contains(comparison, "<"), strings.Contains(comparison, ">")
	equal := comparison == "" || strings.Contains(comparison, "=")
	return term{glance: true, match: func(r *Row) bool {
		score := r.Assessment.Score
		return r.Assessment.Scored && ((below && score < limit) || (above && score > limit) || (equal && score == limit))
	}}, nil
}

func parseIs(value string) (term, error) {
	value = strings.ToLower(value)
	switch place := Place(value); place {
	case Triage, Backlog, Answered, Waiting, Escalated, Snoozed, Handled:
		return term{match: func(r *Row) bool { return r.Place == place }}, nil
	}
	switch value {
	case "draft":
		return term{match: func(r *Row) bool { return r.Draft != NoDraft }}, nil
	case string(Edited), string(Unsent):
		return term{match: func(r *Row) bool { return r.Draft == DraftState(value) }}, nil
	case "duplicate":
		return term{glance: true, match: func(r *Row) bool { return r.Assessment.Duplicate != 0 }}, nil
	case "secret":
		return term{glance: true, match: func(r *Row) bool { return r.Assessment.Secret }}, nil
	}
	return term{}, fmt.Errorf("is:%s is unknown: use triage, answered, waiting, escalated, snoozed, backlog, "+
		"handled, draft, edited, unsent, duplicate or secret", value)
}

func parseNo(value string) (term, error) {
	switch strings.ToLower(value) {
	case "label":
		return term{match: func(r *Row) bool { return len(r.Labels) == 0 }}, nil
	case "assignee":
		return term{match: func(r *Row) bool { return len(r.Assignees) == 0 }}, nil
	}
	return term{}, fmt.Errorf("no:%s is unknown: use no:label or no:assignee", value)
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
