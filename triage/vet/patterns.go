package vet

import (
	_ "embed" // the patterns
	"regexp"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/docket/docket/triage/phrase"
)

//go:embed patterns.yaml
var patternFile []byte

//go:embed cues.txt
var cueFile string

// The word lists. cues.txt explains each.
var (
	book = phrase.NewBook("vet/cues.txt", cueFile)

	tools, drasticTools           = book.Class("$tool"), book.Class("$drastic")
	applies, advises              = book.Class("$applies"), book.Class("$advises")
	tries, registries, messengers = book.Class("$tries"), book.Class("$registry"), book.Class("$messenger")
	names, prompts                = book.Class("$names"), book.Class("$prompt")
	fillers, labels, ordinary     = book.Class("$filler"), book.Class("$label"), book.Class("$ordinary")

	promises, requests, asksForEnvironment = book.Group("promises"), book.Group("requests"), book.Group("asks_for_environment")
)

// patternSet is patterns.yaml, which explains each.
type patternSet struct {
	Marker, Action, Slash, Mention, Joined, Foreign *regexp.Regexp

	Address, Dotted, Abbreviation, File, Disguised, Number, Date, Build *regexp.Regexp

	Issue, Commit, Version, Folder, Citation, LineNumber *regexp.Regexp

	Shell, Flag, Setting, Word, Value, Placeholder, Outside, Identifier *regexp.Regexp
	Named, Option, Subcommand                                           string

	Grammar, Message, Secret, Warning *regexp.Regexp
}

var patterns = sync.OnceValue(func() (p patternSet) {
	if err := yaml.Unmarshal(patternFile, &p); err != nil {
		panic(err)
	}
	return p
})

// captures returns the first group of each match, sorted and without repeats.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	slices.Sort(found)
	return slices.Compact(found)
}
