package vet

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
	Marker, Action, Slash, Mention, Joined, Foreign *regexp.Regexp

	Address, Dotted, Abbreviation, File, Disguised, Number, Date, Build *regexp.Regexp

	Issue, Commit, Version, Folder, Citation, LineNumber *regexp.Regexp

	Shell, Flag, Setting, Name, Word, Value, Placeholder, Outside, Identifier *regexp.Regexp
	Option, Subcommand                                                        string

	Tool, Drastic, Cue, Advice, Article, Kind, Label, Ordinary, Message *regexp.Regexp

	Promise, Secret, Warning, Asking, Dump *regexp.Regexp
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
