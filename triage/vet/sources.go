package vet

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/suspect"
	"github.com/docket/docket/triage/snip"
)

// maxLookups bounds the searches that one set of sources makes. Past it, a name counts as unknown.
const maxLookups = 200

// Files is the files tracked at the chosen commit.
type Files interface {
	fs.FS
	Search(ctx context.Context, text string, docs bool, limit int) []suspect.Match
}

// Sources is what words may draw on. It remembers its look-ups, so it is not safe for concurrent use.
type Sources struct {
	Program    string // the project's own command, which is taken to be the repository's name
	Files      Files  // nil if there is no code
	Maintained string // what maintainers wrote: their comments, their pack, their instruction
	Evidence   string // all that the writer was shown, strangers' text included
	Issues     map[int]bool
	Redact     func(string) string
	ToReporter bool // the words address the reporter, and not an engineer

	found map[string][]string // by the words searched for: the files that may hold them
	texts map[string]string   // by path
}

// fromProject reports whether a maintainer or a file of the repository has these very words.
func (c *checker) fromProject(words string) bool {
	words = strings.ToLower(words)
	return c.anySource(words, func(text string) bool { return containsWhole(text, words) })
}

// declared reports whether the project has a line that matches a pattern, in which NAME stands for name.
func (c *checker) declared(pattern, name string) bool {
	name = strings.ToLower(name)
	line, err := regexp.Compile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
	return err == nil && c.anySource(name, func(text string) bool { return strings.Contains(text, name) && line.MatchString(text) })
}

// anySource tries the maintainers' text, and then the files in which a search finds words. All is in lower case.
func (c *checker) anySource(words string, has func(text string) bool) bool {
	if c.found == nil {
		c.found, c.texts = map[string][]string{}, map[string]string{"": comparable(c.Maintained)}
	}
	return has(c.texts[""]) || slices.ContainsFunc(c.search(words), func(name string) bool { return has(c.texts[name]) })
}

func (c *checker) search(words string) []string {
	const matches = 24
	names, searched := c.found[words]
	if searched || c.Files == nil || len(c.found) >= maxLookups {
		return names
	}
	names = []string{"README.md"} // a search finds nothing for a name as short as -v
	for _, m := range slices.Concat(c.Files.Search(c.ctx, words, true, matches), c.Files.Search(c.ctx, words, false, matches)) {
		if !slices.Contains(names, m.Path) && !patterns().Foreign.MatchString(m.Path) {
			names = append(names, m.Path)
		}
	}
	for _, name := range names {
		if _, read := c.texts[name]; !read {
			data, _ := fs.ReadFile(c.Files, name) // a file that cannot be read supports nothing
			c.texts[name] = comparable(string(data))
		}
	}
	c.found[words] = names
	return names
}

// comparable is text in lower case, with single spaces.
func comparable(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.ToLower(text)) {
		b.WriteString(snip.Flat(line) + "\n")
	}
	return b.String()
}

func (c *checker) exists(name string) bool {
	name = path.Clean(name)
	if c.Files == nil || !fs.ValidPath(name) {
		return false
	}
	_, err := fs.Stat(c.Files, name)
	return err == nil
}

func (c *checker) inEvidence(words string) bool {
	return strings.Contains(strings.ToLower(c.Evidence), strings.ToLower(words))
}

// containsWhole reports whether text has words, and not just a longer name, path or address that contains them.
func containsWhole(text, words string) bool {
	for from := 0; words != ""; {
		at := strings.Index(text[from:], words)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(words)
		joinedBefore := patterns().Joined.MatchString(text[max(0, start-1):start])
		if !joinedBefore && !patterns().Joined.MatchString(strings.TrimLeft(snip.Head(text[end:], 4), "./:@")) {
			return true
		}
		from = start + 1
	}
	return false
}
