package agent

import (
	_ "embed" // the patterns
	"regexp"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed patterns.yaml
var patternFile []byte

// patternSet is patterns.yaml, which explains each.
type patternSet struct {
	Frame, Failure, Line, Escape, Templated, File, Commit, Issue, Pointer *regexp.Regexp
}

var patterns = sync.OnceValue(func() (p patternSet) {
	if err := yaml.Unmarshal(patternFile, &p); err != nil {
		panic(err)
	}
	return p
})

// captures returns the first group of each match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}
