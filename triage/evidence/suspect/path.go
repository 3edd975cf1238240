package suspect

import (
	"path"
	"slices"
	"strings"

	"github.com/docket/docket/triage/evidence/terms"
)

// pathTerms returns the terms of a path, each with the percentage of the file's
// name that it spells: 0 for a folder's word.
func pathTerms(file string) map[terms.Term]uint8 {
	parts := moduleParts(file)
	name := parts[len(parts)-1]
	found := map[terms.Term]uint8{}
	// The whole of user.service.ts counts, but for the extension.
	_, kind, _ := strings.Cut(strings.TrimSuffix(path.Base(file), path.Ext(file)), ".")
	for token := range terms.Tokens(strings.Join(parts, "/") + "/" + kind) {
		found[token.Term] = 0
	}
	for token := range terms.Tokens(name) {
		found[token.Term] = uint8(100 * len(token.Text) / len(name))
	}
	for _, whole := range []terms.Term{terms.Name(strings.ReplaceAll(name, "-", "")), moduleTerm(name), moduleTerm(stem(file))} {
		found[whole] = 100
	}
	return found
}

// stem is a file's name up to its first dot.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return name
}

// stemParts splits a path, less its extension.
func stemParts(file string) []string {
	parts := strings.Split(file, "/")
	parts[len(parts)-1] = stem(file)
	return parts
}

// moduleParts splits a path as code imports it: a/b.js, a/b/index.js and
// a/b/src/lib.rs are all a, b.
func moduleParts(file string) []string {
	parts := stemParts(file)
	for i, part := range slices.Backward(parts) {
		if !slices.Contains([]string{"index", "__init__", "mod", "lib", "src"}, part) {
			return parts[:i+1]
		}
	}
	return parts[:1]
}

func sameName(a, b string) bool { return path.Base(a) == path.Base(b) }

// mayBeBuiltFrom reports whether one file's kind is built from another's. Users
// run JavaScript as built, where a/b.ts or a/b/index.js has become a/b.js.
func mayBeBuiltFrom(built, source string) bool {
	scripts := []string{".js", ".mjs", ".cjs"}
	return slices.Contains(scripts, path.Ext(built)) &&
		slices.Contains(append(scripts, ".jsx", ".ts", ".tsx", ".mts", ".cts"), path.Ext(source))
}

// closest returns the accepted files whose paths end in the longest run of
// these parts, and the length of that run. The last part is a stem or a module's name.
func (s *Snapshot) closest(parts []string, accept func(file int) bool) (files []int, depth int) {
	last := parts[len(parts)-1]
	for _, p := range s.names.Lookup(moduleTerm(last)) {
		if !accept(p.Doc()) {
			continue
		}
		own := stemParts(s.path(p.Doc()))
		if terms.Name(own[len(own)-1]) != terms.Name(last) {
			own = moduleParts(s.path(p.Doc())) // it matched by its folder
		}
		shared := 1
		for shared < min(len(own), len(parts)) && strings.EqualFold(own[len(own)-1-shared], parts[len(parts)-1-shared]) {
			shared++
		}
		if shared > depth {
			files, depth = files[:0], shared
		}
		if shared == depth {
			files = append(files, p.Doc())
		}
	}
	return files, depth
}

// testedBy returns the source files that a test is named for.
func (s *Snapshot) testedBy(test int) []int {
	parts := moduleParts(s.path(test))
	name := parts[len(parts)-1]
	for _, prefix := range []string{"test_", "test-", "Test"} {
		name = strings.TrimPrefix(name, prefix)
	}
	for _, suffix := range []string{"_test", "_tests", "_spec", "-test", "-spec", "_unittest", "Test", "Tests", "Spec"} {
		name = strings.TrimSuffix(name, suffix)
	}
	folders := slices.DeleteFunc(parts[:len(parts)-1], func(folder string) bool { return strings.Contains(folder, "test") })
	files, _ := s.closest(append(folders, name), s.isSource)
	return files
}
