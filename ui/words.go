package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// age is a span of time in at most four cells.
func age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 60*day:
		return fmt.Sprintf("%dd", d/day)
	case d < 730*day:
		return fmt.Sprintf("%dmo", d/(30*day))
	}
	return fmt.Sprintf("%dy", d/(365*day))
}

func when(at time.Time) string {
	since := time.Since(at)
	switch {
	case at.IsZero():
		return ""
	case since < time.Minute:
		return "just now"
	default:
		return age(since) + " ago"
	}
}

// took is how long a step ran.
func took(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1fs", d.Seconds())
}

// thousands is 950, or 12.4k.
func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%.1fk", float64(n)/1000)
}

// hash writes an issue's number as GitHub does.
func hash(number int) string { return "#" + strconv.Itoa(number) }

// subject names what an action is about: "#12", "acme/widget#12" among several repositories, or "3 issues".
func subject(refs ...thread.Ref) string {
	if len(refs) == 1 {
		return refs[0].String()
	}
	return card.Count(len(refs), "issue")
}

// spoken turns a name in snake case into words.
func spoken[Name ~string](name Name) string { return strings.ReplaceAll(string(name), "_", " ") }

// joined is strings.Join without the empty parts.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
