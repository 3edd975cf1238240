package suspect

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sort"
	"strings"
	"time"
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

type ownerRule struct {
	pattern []string // path elements, where "**" is any number of them
	owners  []string
}

// readCodeowners parses the first CODEOWNERS in the places where GitHub looks.
func readCodeowners(tree Tree) []ownerRule {
	for _, name := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		if data, err := tree.ReadFile(name); err == nil {
			return parseCodeowners(string(data))
		}
	}
	return nil
}

func parseCodeowners(text string) []ownerRule {
	const space = "\x00" // stands for an escaped space while the line is split
	var rules []ownerRule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(strings.ReplaceAll(line, `\ `, space))
		if len(fields) == 0 {
			continue
		}
		rule := ownerRule{pattern: parsePattern(strings.ReplaceAll(fields[0], space, " "))}
		for _, owner := range fields[1:] {
			if login, ok := strings.CutPrefix(owner, "@"); ok { // and not an e-mail address
				rule.owners = append(rule.owners, login)
			}
		}
		rules = append(rules, rule)
	}
	return rules
}

// parsePattern follows gitignore, except as GitHub does: brackets are plain
// text, and "docs/*" does not reach into the folders of docs.
func parsePattern(pattern string) []string {
	parts := strings.Split(strings.Trim(strings.ReplaceAll(pattern, "[", `\[`), "/"), "/")
	if len(parts) == 1 && !strings.HasPrefix(pattern, "/") {
		parts = slices.Insert(parts, 0, "**")
	}
	switch {
	case strings.HasSuffix(pattern, "/"):
		return append(parts, "*", "**")
	case strings.HasSuffix(pattern, "/*"):
		return parts
	}
	return append(parts, "**")
}

// ownersOf applies the last rule that matches, even if it names nobody.
func ownersOf(rules []ownerRule, file string) []string {
	parts := strings.Split(file, "/")
	for _, rule := range slices.Backward(rules) {
		if matchParts(rule.pattern, parts) {
			return rule.owners
		}
	}
	return nil
}

// matchParts returns only to the latest "**" after a mismatch, so no pattern is slow.
func matchParts(pattern, parts []string) bool {
	p, star, resume := 0, -1, 0
	for i := 0; i < len(parts); {
		matched := false
		if p < len(pattern) {
			matched, _ = path.Match(pattern[p], parts[i])
		}
		switch {
		case matched && pattern[p] == "**":
			star, resume, p = p, i, p+1
		case matched:
			p, i = p+1, i+1
		case star >= 0:
			resume++
			p, i = star+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(part string) bool { return part != "**" })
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
		for _, c := range s.history.recent(file, ownerCommits) {
			if strings.HasSuffix(c.Author, "[bot]") || time.Unix(s.history.changes[0].date, 0).Sub(c.Date) > ownerInterval {
				continue
			}
			if counts[c.Author]++; counts[c.Author] == 1 {
				authors = append(authors, c.Author)
			}
		}
	}
	slices.SortStableFunc(authors, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return authors
}
