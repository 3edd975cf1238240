package cli

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/thread"
)

// exportSecrets looks for secrets in an export as it is written.
type exportSecrets struct {
	redactor redact.Redactor
	mask     bool

	sure, possible []int // the numbers of the issues and pull requests that hold one
}

func (s *exportSecrets) watch(e fixtures.Export) fixtures.Export {
	e.Threads = watchEach(s, e.Threads, thread.Thread.MapText, func(t thread.Thread) int { return t.Number })
	e.Pulls = watchEach(s, e.Pulls, thread.Pull.MapText, func(p thread.Pull) int { return p.Number })
	return e
}

func watchEach[T any](s *exportSecrets, items iter.Seq2[T, error], mapText func(T, func(string) string) T, number func(T) int) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range items {
			var sure, possible bool
			masked := mapText(item, func(text string) string {
				clean, kinds := s.redactor.Scan(text)
				sure, possible = sure || len(kinds) > 0, possible || clean != text
				return clean
			})
			if sure {
				s.sure = append(s.sure, number(item))
			} else if possible {
				s.possible = append(s.possible, number(item))
			}
			if s.mask {
				item = masked
			}
			if !yield(item, err) {
				return
			}
		}
	}
}

// summary says what was found, or is empty.
func (s *exportSecrets) summary() string {
	const advice = "; before you share it, export again with --redact"
	all := slices.Concat(s.sure, s.possible)
	switch {
	case len(all) == 0:
		return ""
	case s.mask:
		return "Masked what may be a secret in " + listNumbers(all) + "."
	case len(s.sure) > 0:
		return "warning: the export holds secrets, in " + listNumbers(s.sure) + advice
	default:
		return "warning: the export holds text that may be a secret, in " + listNumbers(all) + advice
	}
}

func listNumbers(numbers []int) string {
	const shown = 5
	var names []string
	for _, number := range numbers[:min(shown, len(numbers))] {
		names = append(names, fmt.Sprint("#", number))
	}
	list := strings.Join(names, ", ")
	if len(numbers) > shown {
		list += " and " + card.Count(len(numbers)-shown, "other")
	}
	return list
}
