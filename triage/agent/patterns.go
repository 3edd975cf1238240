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
	Frame, Failure, Line, Escape, Templated, Commit, Issue, Pointer *regexp.Regexp
}

var patterns = sync.OnceValue(func() (p patternSet) {
	if err := yaml.Unmarshal(patternFile, &p); err != nil {
		panic(err)
	}
	return p
})
