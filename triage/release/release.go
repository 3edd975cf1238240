// Package release relates reports and fixes to a repository's releases: how
// far behind a reporter is, and which release first held a fix.
package release

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/triage/card"
)

// Tag is a git tag, with the date of its commit.
type Tag struct {
	Name string
	Date time.Time
}

// History answers questions about a repository's commits. A question that it
// cannot answer, as in a shallow clone, gets the zero value.
type History interface {
	Tags(ctx context.Context) []Tag
	// Holds reports whether a commit is in a tag.
	Holds(ctx context.Context, tag, commit string) bool
	// MergeCommit finds the commit that brought in a pull request at about a time.
	MergeCommit(ctx context.Context, pull int, merged time.Time) string
	// Between returns the commits that a tag has and an earlier one lacks, and that touch any of the paths.
	Between(ctx context.Context, earlier, later string, paths []string, limit int) []card.Commit
}

// version is the numbers of "1.2.0", less any zeros at its end.
type version []int

var (
	releaseTag = regexp.MustCompile(`^(\D*)(\d+(?:\.\d+)+)$`)
	// versionWord also takes what follows the numbers, which tells a release from a build before it.
	versionWord = regexp.MustCompile(`(\d+(?:\.\d+)+)(-?(?:dev|rc|alpha|beta|pre|nightly|canary|next|SNAPSHOT))?`)
)

func parse(numbers string) (v version) {
	for part := range strings.SplitSeq(numbers, ".") {
		n, _ := strconv.Atoi(part) // too many digits give the largest int
		v = append(v, n)
	}
	for len(v) > 0 && v[len(v)-1] == 0 {
		v = v[:len(v)-1]
	}
	return v
}

// Release is a tag that names a finished version.
type Release struct {
	Tag
	version version
}

// List is a repository's releases, lowest version first.
type List []Release

// Of picks the releases among tags, leaving out any made after asOf, unless that is zero.
// Where several things are tagged in one repository, the most often tagged is the product.
func Of(tags []Tag, asOf time.Time) List {
	byPrefix := map[string]List{}
	product := ""
	for _, tag := range tags {
		m := releaseTag.FindStringSubmatch(tag.Name)
		if m == nil || !asOf.IsZero() && tag.Date.After(asOf) {
			continue
		}
		prefix := strings.TrimSuffix(m[1], "v")
		byPrefix[prefix] = append(byPrefix[prefix], Release{tag, parse(m[2])})
		if len(byPrefix[prefix]) > len(byPrefix[product]) {
			product = prefix
		}
	}
	list := byPrefix[product]
	slices.SortFunc(list, func(a, b Release) int {
		return cmp.Or(slices.Compare(a.version, b.version), strings.Compare(a.Name, b.Name))
	})
	return slices.CompactFunc(list, func(a, b Release) bool { return slices.Equal(a.version, b.version) })
}

// Named returns the name of the release that a text such as "widget 1.2.0" means. It
// is "" for a development build, and for a number that no release has: that may be a browser's.
func (l List) Named(text string) string {
	m := versionWord.FindStringSubmatch(text)
	if m == nil || m[2] != "" {
		return ""
	}
	wanted := parse(m[1])
	i := slices.IndexFunc(l, func(r Release) bool { return slices.Equal(r.version, wanted) })
	if i >= 0 {
		return l[i].Name
	}
	return ""
}

// Latest returns the name of the highest release, or "".
func (l List) Latest() string {
	if len(l) == 0 {
		return ""
	}
	return l[len(l)-1].Name
}

// Gap counts the releases from one to another. It is negative if the second
// is the earlier, and 0 if either is unknown.
func (l List) Gap(from, to string) int {
	i, j := l.index(from), l.index(to)
	if i < 0 || j < 0 {
		return 0
	}
	return j - i
}

func (l List) index(name string) int {
	return slices.IndexFunc(l, func(r Release) bool { return r.Name == name })
}

// FirstWith returns the name of the lowest release that has a fix made at about a time, or "".
func (l List) FirstWith(ctx context.Context, history History, fix card.Fix, made time.Time) string {
	if len(l) > 0 && fix.FixCommit == "" {
		fix.FixCommit = history.MergeCommit(ctx, fix.FixedBy, made)
	}
	return l.FirstHolding(ctx, history, fix.FixCommit, made)
}

// FirstHolding returns the name of the lowest release that has a commit made at about a time, or "".
func (l List) FirstHolding(ctx context.Context, history History, commit string, made time.Time) string {
	// An issue may be closed some days after its fix was released.
	since := made.AddDate(0, 0, -7)
	anySince := slices.ContainsFunc(l, func(r Release) bool { return !r.Date.Before(since) })
	if commit == "" || !anySince || !history.Holds(ctx, l.Latest(), commit) {
		return ""
	}
	for _, r := range l {
		if !r.Date.Before(since) && history.Holds(ctx, r.Name, commit) {
			return r.Name
		}
	}
	return ""
}
