package suspect

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hmarr/codeowners"
)

const (
	maxOwners     = 3
	ownerCommits  = 20 // of each file, the latest count
	ownerInterval = 2 * 365 * 24 * time.Hour
)

// Owners suggests who knows these files, most relevant path first: the logins
// and teams that CODEOWNERS gives, without "@". If it gives none, they are the
// authors of the most recent changes, by login where that is known and else by name.
func (ix *Index) Owners(_ context.Context, paths []string) []string {
	var owners []string
	rules := ix.codeowners()
	for _, file := range paths {
		for _, owner := range ownersOf(rules, file) {
			if !slices.Contains(owners, owner) {
				owners = append(owners, owner)
			}
		}
	}
	if len(owners) == 0 {
		owners = ix.authors(paths)
	}
	return owners[:min(len(owners), maxOwners)]
}

// readCodeowners parses the first CODEOWNERS in the places where GitHub looks.
func readCodeowners(tree Tree) codeowners.Ruleset {
	for _, name := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		if data, err := tree.ReadFile(name); err == nil {
			return parseCodeowners(string(data))
		}
	}
	return nil
}

// parseCodeowners skips a line that is not valid, as GitHub does.
func parseCodeowners(text string) (rules codeowners.Ruleset) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		rule, _ := codeowners.ParseFile(strings.NewReader(spellOut(strings.TrimSpace(line))))
		rules = append(rules, rule...)
	}
	return rules
}

// spellOut writes in hexadecimal the characters that GitHub allows in a pattern
// and the parser refuses, such as those of "[id]" and of other alphabets.
func spellOut(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r >= utf8.RuneSelf || strings.ContainsRune("[]{}$~=,&'", r) {
			fmt.Fprintf(&out, "+%x", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ownersOf applies the last rule that matches, even if it names nobody.
func ownersOf(rules codeowners.Ruleset, file string) (logins []string) {
	rule, err := rules.Match(spellOut(file))
	if rule == nil || err != nil {
		return nil
	}
	for _, owner := range rule.Owners {
		if owner.Type != codeowners.EmailOwner {
			logins = append(logins, owner.Value)
		}
	}
	return logins
}

// authors ranks the people who changed the files lately, by how often.
func (s *Snapshot) authors(paths []string) []string {
	var authors []string
	counts := map[string]int{}
	for _, path := range paths {
		file, ok := sort.Find(len(s.files), func(i int) int { return strings.Compare(path, s.path(i)) })
		if !ok {
			continue
		}
		for _, c := range s.history.recent(file, ownerCommits, math.MaxInt64) {
			if strings.HasSuffix(c.Author, "[bot]") || time.Unix(s.history.changes[0].date, 0).Sub(c.Date) > ownerInterval {
				continue
			}
			counts[c.Author]++
			if counts[c.Author] == 1 {
				authors = append(authors, c.Author)
			}
		}
	}
	slices.SortStableFunc(authors, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return authors
}
