package specpack

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

const defaultPrecision = 0.9

// LabelPolicy says which learned labels docket may propose, and when it is sure of one.
type LabelPolicy struct {
	Precision float64  // how often a sure label should be right, from 0.5 to 1
	Excluded  []string // names, in which "*" stands for any text
}

// To path.Match a slash is special, and so are more marks than the star.
var (
	plainName    = strings.NewReplacer("/", "\x00")
	plainPattern = strings.NewReplacer("/", "\x00", `\`, `\\`, "[", `\[`, "?", `\?`)
)

// Allows reports whether a label may be proposed.
func (p LabelPolicy) Allows(label string) bool {
	name := strings.ToLower(plainName.Replace(label))
	return !slices.ContainsFunc(p.Excluded, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(plainPattern.Replace(pattern)), name) // escaped, it is well formed
		return matched
	})
}

// precision reads a share, written as 0.95, 95 or 95%.
func (v value) precision() float64 {
	if v.blank() {
		return 0
	}
	share, err := strconv.ParseFloat(strings.TrimRight(v.text(), "% "), 64)
	if share > 1 {
		share /= 100
	}
	inRange := share >= 0.5 && share <= 1
	if err != nil || !inRange {
		v.fail("%s must be from 0.5 to 1, or from 50%% to 100%%", v.key)
		return 0
	}
	return share
}
