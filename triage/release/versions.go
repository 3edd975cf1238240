package release

import (
	"context"

	"github.com/docket/docket/triage/card"
)

// maxBetween is how many commits of a regression's range are worth reading.
const maxBetween = 5

// Versions is what a report says about versions, set against the releases.
type Versions struct {
	Releases List
	// Broken and Working are the reporter's own words, if they gave any.
	Broken, Working string
	// Between is the latest commits from Working to Broken that touch a suspected file.
	Between []card.Commit
}

// Compare sets the versions that a report names against the releases.
func Compare(ctx context.Context, history History, releases List, broken, working string, suspects []string) Versions {
	v := Versions{Releases: releases, Broken: broken, Working: working}
	from, to := releases.Named(working), releases.Named(broken)
	if releases.Gap(from, to) > 0 && len(suspects) > 0 {
		v.Between = history.Between(ctx, from, to, suspects, maxBetween)
	}
	return v
}

// Behind counts the releases that came after the reporter's.
func (v Versions) Behind() int { return v.Before(v.Releases.Latest()) }

// Before counts the releases from the reporter's to another; see List.Gap.
func (v Versions) Before(release string) int {
	return v.Releases.Gap(v.Releases.Named(v.Broken), release)
}

// Has reports whether the reporter is known to run a release or a later one.
func (v Versions) Has(release string) bool {
	return release != "" && v.Releases.Named(v.Broken) != "" && v.Before(release) <= 0
}

// Regression reports whether the report names one version that worked and another that does not.
func (v Versions) Regression() bool {
	working, broken := versionWord.FindString(v.Working), versionWord.FindString(v.Broken)
	return working != "" && broken != "" && working != broken
}
