package thread

import (
	"slices"
	"strings"
	"time"
)

// Pull is a pull request, as far as GitHub's list of issues shows it.
type Pull struct {
	Number    int
	Title     string
	Body      string // empty in a Thread's Pulls
	Author    Author
	Labels    []string
	Draft     bool
	Closed    bool   // or merged
	Commit    string // the merge commit, which only some fixtures give
	URL       string
	CreatedAt time.Time
	UpdatedAt time.Time
	ClosedAt  time.Time
	MergedAt  time.Time
	// RevertedAt is when another pull request took it back. Only a Thread's Pulls have it, and only its fixes.
	RevertedAt time.Time

	Names  []int // the numbers in this repository that its title and body refer to
	Closes []int // those of Names that follow a closing keyword, such as "fixes"
}

// Merged reports whether the pull request was merged.
func (p Pull) Merged() bool { return !p.MergedAt.IsZero() }

// State is "open", "merged" or "closed".
func (p Pull) State() string {
	switch {
	case p.Merged():
		return "merged"
	case p.Closed:
		return "closed"
	}
	return "open"
}

// Fixes reports whether the pull request says that it closes an issue, and was not reverted.
func (p Pull) Fixes(issue int) bool { return slices.Contains(p.Closes, issue) && p.RevertedAt.IsZero() }

// IsRevert reports whether the pull request's title says that it takes another change back.
func (p Pull) IsRevert() bool { return saysRevert(p.Title) }

func saysRevert(title string) bool {
	starts := func(verb string) bool { return strings.HasPrefix(strings.ToLower(title), verb) }
	return slices.ContainsFunc([]string{"revert", "back out", "roll back", "rollback"}, starts)
}

// RevertTitle is the title that git and GitHub give to the pull request's revert.
func (p Pull) RevertTitle() string { return `Revert "` + p.Title + `"` }

// Landed is a merged pull request or a commit, as far as it tells whether that reverts another change.
type Landed struct {
	Title string
	Names []int
	At    time.Time
}

// Reverts reports whether the change takes a merged pull request back. It may name that by its title alone.
func (l Landed) Reverts(p Pull) bool {
	names := slices.Contains(l.Names, p.Number) || strings.HasPrefix(l.Title, p.RevertTitle())
	return p.Merged() && l.At.After(p.MergedAt) && saysRevert(l.Title) && names
}

// RevertedFixes returns the numbers of the pull requests that fixed the issue and were taken back.
func (t Thread) RevertedFixes() (numbers []int) {
	for _, p := range t.Pulls {
		if !p.RevertedAt.IsZero() {
			numbers = append(numbers, p.Number)
		}
	}
	return numbers
}

// AsOf returns the pull request in the state that it had just before a time.
func (p Pull) AsOf(when time.Time) Pull {
	if !p.ClosedAt.Before(when) || !p.MergedAt.Before(when) {
		p.Closed, p.ClosedAt, p.MergedAt, p.Commit = false, time.Time{}, time.Time{}, ""
	}
	if !p.RevertedAt.Before(when) {
		p.RevertedAt = time.Time{}
	}
	return p
}
