package specpack

import (
	"slices"
	"strings"
	"sync"
)

// vocabulary is one of the lists under words/: meanings, each with the
// phrases that express it, both in order of preference.
type vocabulary []meaning

type meaning struct {
	name    string
	phrases []string
}

func loadVocabulary(file string) func() vocabulary {
	return sync.OnceValue(func() vocabulary {
		data, _ := embedded.ReadFile("words/" + file) // embedded, so it is there
		var v vocabulary
		for line := range strings.Lines(string(data)) {
			if name, list, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && line[0] != '#' {
				v = append(v, meaning{name, strings.Split(list, ", ")})
			}
		}
		return v
	})
}

func (v vocabulary) phrases(name string) []string {
	return v[slices.IndexFunc(v, func(m meaning) bool { return m.name == name })].phrases
}
