package specpack

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed words/labels.txt
var labelSource string

// vocabulary is words/labels.txt. Unlike a book of phrases, its lists are in order of preference.
type vocabulary struct {
	lists  map[string][]string
	listed map[[2]string]bool // by a list's name and the Key of a phrase
	senses map[string]sense   // by the Key of a role's phrase
}

var labelWords = sync.OnceValue(func() vocabulary {
	v := vocabulary{map[string][]string{}, map[[2]string]bool{}, map[string]sense{}}
	for line := range strings.Lines(labelSource) {
		name, list, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || line[0] == '#' {
			continue
		}
		v.lists[name] = strings.Split(list, ", ")
		for rank, phrase := range v.lists[name] {
			v.listed[[2]string{name, Key(phrase)}] = true
			if v.lists["family"] == nil { // the lists from that one on are not roles
				v.senses[Key(phrase)] = sense{name, rank * 100}
			}
		}
	}
	return v
})

// listed reports whether one of the lists has a phrase with this Key.
func listed(list, key string) bool { return labelWords().listed[[2]string{list, key}] }
