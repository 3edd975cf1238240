package specpack

import (
	_ "embed"
	"strings"

	"github.com/docket/docket/triage/phrase"
)

// The default categories, besides OffTopic and Security. They are also the purposes that PurposeOf tells apart.
const (
	Bug         = "bug"
	Runtime     = "runtime"
	Build       = "build"
	Setup       = "setup"
	Performance = "performance"
	Feature     = "feature"
	Question    = "question"
	Docs        = "docs"
	// NoProblem is the purpose of tasks, feedback and the like. No default category has it.
	NoProblem = "other"
)

//go:embed words/phrases.txt
var phraseSource string

var (
	book = phrase.NewBook("specpack/words/phrases.txt", phraseSource)

	purposes        = declare(Security, OffTopic, Docs, Performance, Bug, Runtime, Build, Setup, Feature, Question, NoProblem)
	optional        = book.Group("optional")
	takesQuestions  = book.Group("takesQuestions")
	notForQuestions = book.Group("notForQuestions")
	forum           = book.Group("forum")
)

func declare(groups ...string) (all phrase.Cues) {
	for _, name := range groups {
		all |= book.Group(name)
	}
	return all
}

// spaced rewrites a name, such as "BugReport" or "bug_report.yml", as words with spaces.
func spaced(name string) string { return strings.Join(words(name), " ") }

func says(text string, some phrase.Cues) bool { return book.Says(spaced(text)).Has(some) }

// PurposeOf returns what a template, a category or an issue type is for, by
// its name: the closest default category, NoProblem, or "" if there is no telling.
func PurposeOf(name string) (purpose string) {
	heaviest := 0.0
	for m := range book.Matches(phrase.Split(spaced(name))) {
		if purposes.Has(m.Cue) && m.Weight > heaviest {
			purpose, heaviest = m.Group, m.Weight
		}
	}
	return purpose
}
