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

// maxLookups bounds the names that one set of sources looks up. Past it, a name counts as unknown.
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

	answers map[lookup]bool
	found   map[string][]string // by the words searched for: the files that may hold them
	texts   map[string]string   // by path
}

// fromProject reports whether a maintainer or a file of the repository has these very words.
func (c *checker) fromProject(words string) bool { return c.declared("", words) }

// declared reports whether the project has a line that matches a pattern, in which NAME stands for name.
// It tries the maintainers' text, and then the files in which a search finds the name, all in lower case.
func (c *checker) declared(pattern, name string) bool {
	name = strings.ToLower(name)
	if c.answers == nil {
		c.answers, c.found, c.texts = map[lookup]bool{}, map[string][]string{}, map[string]string{"": folded(c.Maintained)}
	}
	answer, known := c.answers[lookup{pattern, name}]
	if known || len(c.answers) >= maxLookups {
		return answer
	}
	has := func(path string) bool { return containsWhole(c.texts[path], name) }
	if pattern != "" {
		line, err := regexp.Compile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
		has = func(path string) bool {
			return err == nil && strings.Contains(c.texts[path], name) && line.MatchString(c.texts[path])
		}
	}
	answer = has("") || slices.ContainsFunc(c.search(name), has)
	c.answers[lookup{pattern, name}] = answer
	return answer
}

type lookup struct{ pattern, name string }

func (c *checker) search(words string) []string {
	const matches = 24
	names, searched := c.found[words]
	if searched || c.Files == nil {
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
			c.texts[name] = folded(string(data))
		}
	}
	c.found[words] = names
	return names
}

// folded is text in lower case, with single spaces.
func folded(text string) string {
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
