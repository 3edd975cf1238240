package terms

import (
	_ "embed"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

//go:embed stopwords.txt
var stopwordList string

var stopwords = sync.OnceValue(func() map[uint64]bool {
	set := map[uint64]bool{}
	for word := range strings.FieldsSeq(stopwordList) {
		set[hash(word)] = true
	}
	return set
})

// stems remembers recent stems, since stemming costs far more than a lookup. Half
// of a word's hash picks its slot, which holds the other half and the term. A
// word takes its slot over, so the cache never grows and needs no lock.
var stems [1 << 16]atomic.Uint64

// termOf returns the term of one part of a word, or 0 for a stop word.
func termOf(part string) Term {
	word := hash(part)
	slot, tag := &stems[uint16(word^word>>16)], word>>32|1
	held := slot.Load()
	if held>>32 == tag {
		return Term(held)
	}
	var term Term
	if !stopwords()[word] {
		term = Name(stem(part))
	}
	slot.Store(tag<<32 | uint64(term))
	return term
}

func stem(part string) string {
	if strings.ContainsAny(part, "0123456789") {
		return part
	}
	env := snowballstem.NewEnv(strings.ToLower(part))
	english.Stem(env)
	return env.Current()
}
