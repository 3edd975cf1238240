package queue

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
)

// bound compares a row with one value: it is negative if the row's is less.
type bound func(*Row) int

// parseRange reads "5", "<5", "<=5", ">5", ">=5", "2..5", "2..*" or "*..5", with
// values that parse reads. It returns nil for anything else.
func parseRange(text string, parse func(string) bound) func(*Row) bool {
	if low, high, ok := strings.Cut(text, ".."); ok {
		switch {
		case low == "*":
			return parseRange("<="+high, parse)
		case high == "*":
			return parseRange(">="+low, parse)
		}
		from, to := parse(low), parse(high)
		if from == nil || to == nil {
			return nil
		}
		return func(r *Row) bool { return from(r) >= 0 && to(r) <= 0 }
	}
	value := strings.TrimLeft(text, "<=>")
	wanted := map[string][]int{"": {0}, "=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}[strings.TrimSuffix(text, value)]
	compare := parse(value)
	if wanted == nil || compare == nil {
		return nil
	}
	return func(r *Row) bool { return slices.Contains(wanted, compare(r)) }
}

// count is a qualifier for a number, which a row may lack.
func count(of func(*Row) (n int, ok bool)) qualifier {
	return func(value string) (term, error) {
		inRange := parseRange(value, func(text string) bound {
			limit, err := strconv.Atoi(text)
			if err != nil {
				return nil
			}
			return func(r *Row) int {
				n, _ := of(r)
				return cmp.Compare(n, limit)
			}
		})
		if inRange == nil {
			return term{}, errors.New("is not a comparison: write 10, <60, >=80 or 5..20")
		}
		return term{match: func(r *Row) bool {
			_, ok := of(r)
			return ok && inRange(r)
		}}, nil
	}
}

func severity(value string) (term, error) {
	inRange := parseRange(value, func(text string) bound {
		limit := slices.Index(severities, card.Severity(strings.ToLower(text)))
		if limit < 0 {
			return nil
		}
		return func(r *Row) int { return cmp.Compare(slices.Index(severities, r.Assessment.Severity), limit) }
	})
	if inRange == nil {
		return term{}, errors.New("is unknown: use low, medium, high or critical, or a comparison such as >=high")
	}
	return term{match: func(r *Row) bool { return r.Assessment.Severity != "" && inRange(r) }}, nil
}

// date is a qualifier for a time. As on GitHub, days are those of UTC.
func date(of func(*Row) time.Time) qualifier {
	return func(value string) (term, error) {
		inRange := parseRange(value, func(text string) bound {
			if moment, err := time.Parse(time.RFC3339, text); err == nil {
				return func(r *Row) int { return of(r).Compare(moment) }
			}
			if named, err := time.Parse(time.DateOnly, text); err == nil {
				return func(r *Row) int { return of(r).Truncate(day).Compare(named) }
			}
			if ago, ok := parseDaysAgo(text); ok {
				return func(r *Row) int { return of(r).Truncate(day).Compare(r.Now.Add(-ago).Truncate(day)) }
			}
			return nil
		})
		if inRange == nil {
			return term{}, errors.New("is not a date: write >=2026-03-01, 2026-03-01..2026-03-31 or >@today-7d")
		}
		return term{match: inRange}, nil
	}
}

const day = 24 * time.Hour

// parseDaysAgo reads "@today", "@today-3", "@today-3d" or "@today-2w".
func parseDaysAgo(text string) (time.Duration, bool) {
	offset, ok := strings.CutPrefix(strings.ToLower(text), "@today")
	if !ok || offset == "" {
		return 0, ok
	}
	unit := day
	if weeks, ok := strings.CutSuffix(offset, "w"); ok {
		offset, unit = weeks, 7*day
	}
	n, err := strconv.ParseInt(strings.TrimSuffix(offset, "d"), 10, 14)
	return -time.Duration(n) * unit, err == nil && n <= 0
}
