package suspect

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/triage/snip"
)

// A role is what a file is for. Fixes land in source far more often than in
// the tests and docs that share an issue's words.
type role uint8

const (
	skip role = iota // binary, vendored or unknown: not indexed
	source
	support // configuration, markup, declarations and generated code
	test
	example
	doc
	roles
)

//go:embed roles.txt
var roleTable string

// rules holds the values of roles.txt by role and part, as in "test folder".
var rules = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for line := range strings.Lines(roleTable) {
		words := strings.Fields(line)
		if len(words) > 2 && words[0] != "#" {
			key := words[0] + " " + words[1]
			table[key] = append(table[key], words[2:]...)
		}
	}
	return table
})

func roleOf(file string) role {
	dir, name := path.Split(strings.ToLower(file))
	// Below this, folders spell a package's name, such as com/example/test.
	dir, _, _ = strings.Cut("/"+dir, "/src/main/")
	dir = strings.TrimPrefix(dir, "/")
	folders, extension := strings.Split(dir, "/"), strings.TrimPrefix(path.Ext(name), ".")
	is := func(role string) bool {
		has := func(part string, match func(value string) bool) bool {
			return slices.ContainsFunc(rules()[role+" "+part], match)
		}
		return has("extension", func(v string) bool { return v == extension }) ||
			has("name", func(v string) bool { return v == name }) ||
			has("prefix", func(v string) bool { return strings.HasPrefix(name, v) }) ||
			has("suffix", func(v string) bool { return strings.HasSuffix(name, v) }) ||
			has("infix", func(v string) bool { return strings.Contains(name, v) }) ||
			has("folder", func(v string) bool { return slices.Contains(folders, v) })
	}
	isSource, isSupport, isDoc := is("source"), is("support"), is("doc")
	isTest := is("test") || isTestClass(file) ||
		is("maybe-test") && (!is("named-tests") || slices.Contains(rules()["maybe-test folder"], folders[0]))
	switch {
	case !isSource && !isSupport && !isDoc, is("skip"), isTest && is("test-input"):
		return skip
	case isTest:
		return test
	case isDoc && !isSupport:
		return doc
	case is("example"):
		return example
	case isSupport || is("minor"):
		return support
	}
	return source
}

// isTestClass knows LoaderTest.java, Widget.Tests/ and androidTest/, where case tells them from "latest".
func isTestClass(file string) bool {
	return !strings.Contains(file, "src/main/") && snip.Contains(file, "Test.", "Tests.", "Tests/", "Test/", "testFixtures/")
}
