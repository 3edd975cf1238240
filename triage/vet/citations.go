package vet

import (
	"regexp"
	"strconv"
	"strings"
)

// citations checks the issues, folders, commits and versions that a text names.
func (c *checker) citations(doc document) {
	p := patterns()
	for _, digits := range captures(p.Issue, doc.prose) {
		number, _ := strconv.Atoi(digits) // one that overflows is unknown too
		c.flagIf(!c.Issues[number], References)
	}
	text := p.Address.ReplaceAllString(doc.all(), " ")
	for _, digits := range captures(p.Issue, text) {
		c.flagIf(!c.inEvidence(digits), References)
	}
	for _, folder := range captures(p.Folder, text) {
		folder = strings.TrimRight(folder, "./")
		c.flagIf(!c.inEvidence(folder) && !c.exists(folder), Paths)
	}
	for _, hex := range captures(p.Commit, text) {
		isCommit := strings.ContainsAny(hex, "abcdef") && strings.ContainsAny(hex, "0123456789")
		c.flagIf(isCommit && !c.inEvidence(hex), Commits)
	}
	for _, version := range captures(p.Version, text) {
		shown := regexp.MustCompile(`(?:^|\D)` + regexp.QuoteMeta(version) + `(?:\D|$)`).MatchString(c.Evidence)
		c.flagIf(!shown && !c.fromProject(version), Versions)
	}
}
