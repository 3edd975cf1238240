// Package field tells what a heading, a key or a checklist's field asks for,
// from its words: "What did you do?" and "复现步骤" both ask for steps.
package field

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/docket/docket/triage/phrase"
)

// Kind is what a field means, whatever it is called.
type Kind string

// The kinds.
const (
	Other       Kind = ""
	OS          Kind = "os"
	Version     Kind = "version"      // of the product
	ToolVersion Kind = "tool_version" // of a runtime, a build tool or a dependency
	Browser     Kind = "browser"
	Environment Kind = "environment"
	Install     Kind = "install" // how the product was installed
	Steps       Kind = "steps"
	Expected    Kind = "expected"
	Actual      Kind = "actual"
	Error       Kind = "error"
	Trace       Kind = "trace"
	Log         Kind = "log"
	Command     Kind = "command"
	Config      Kind = "config"
	Sample      Kind = "sample" // input, or an example
	Screenshot  Kind = "screenshot"
	Description Kind = "description"
	Location    Kind = "location" // a page or file of the documentation
	Proposal    Kind = "proposal"
	Motivation  Kind = "motivation"
	Measurement Kind = "measurement" // of time or memory
)

// IsVersion reports whether a kind's value is a version, of whatever.
func (k Kind) IsVersion() bool { return k == Version || k == ToolVersion }

// Terse reports whether a kind's value is a few words.
func (k Kind) Terse() bool { return k.IsVersion() || k == OS || k == Browser || k == Install }

// Told reports whether a kind's value is the reporter's own account of the problem.
func (k Kind) Told() bool { return k == Steps || k == Expected || k == Actual || k == Description }

// Pasted reports whether a kind's value is something that people paste rather than write.
func (k Kind) Pasted() bool {
	return slices.Contains([]Kind{Error, Trace, Log, Command, Config, Sample, Screenshot}, k)
}

//go:embed labels.txt
var source string

var (
	book         = phrase.NewBook("field/labels.txt", source)
	filler       = book.Class("$filler")
	linkWords    = book.Class("$link")
	settingWords = book.Class("$setting")
	other        = book.Group("other")
)

// byPrecedence is the kinds that labels.txt has. Of two in one label, the earlier wins.
var byPrecedence = declare(Steps, Expected, Actual, Trace, Error, OS, Browser, Version, Install, Log, Command, Config,
	Screenshot, Environment, Measurement, Sample, Location, Proposal, Motivation, Description)

func declare(kinds ...Kind) []Kind {
	for _, k := range kinds {
		book.Group(string(k))
	}
	return kinds
}

// Mentioned returns the kinds that a text speaks of, the likeliest first.
func Mentioned(text string) []Kind {
	return kindsOf(slices.Collect(book.Matches(wordsOf(text))))
}

func kindsOf(matches []phrase.Match) (kinds []Kind) {
	if slices.ContainsFunc(matches, func(m phrase.Match) bool { return m.Cue == other }) {
		kinds = append(kinds, Other)
	}
	for _, k := range byPrecedence {
		if slices.ContainsFunc(matches, func(m phrase.Match) bool { return m.Group == string(k) }) {
			kinds = append(kinds, k)
		}
	}
	return kinds
}

// AsksForLink reports whether a label asks for a link to open or for files, and not for words or a setting.
func AsksForLink(label string) bool {
	return linkWords.In(wordsOf(label)) && !settingWords.In(wordsOf(label))
}

// Meaning is what a label says.
type Meaning struct {
	Kind  Kind
	Known bool     // it has a phrase of labels.txt, if only one for Other
	Rest  []string // the words that no phrase explains: "docker" of "Docker version"
	Key   string   // its words less filler, to compare labels loosely
}

// Read reads a label, or a field's name.
func Read(label string) Meaning {
	words := wordsOf(withoutAsides(label))
	matches := slices.Collect(book.Matches(words))
	var m Meaning
	var key strings.Builder
	hasFiller, lastExplained := false, true
	for i, w := range words {
		if filler.Has(w.Text) {
			hasFiller = true
			continue
		}
		key.WriteString(w.Text)
		lastExplained = slices.ContainsFunc(matches, func(found phrase.Match) bool { return found.From <= i && i < found.To })
		if !lastExplained {
			m.Rest = append(m.Rest, w.Text)
		}
	}
	m.Key = key.String()
	// In a compound the last word rules: "crash log" is a log, and "log rotation" is not.
	// A link to something stands for the thing: "example URL".
	compound := !hasFiller && strings.IndexFunc(label, phrase.Unspaced) != 0
	if len(matches) > 0 && (lastExplained || !compound || linkWords.Has(words[len(words)-1].Text)) {
		m.Kind, m.Known = kindsOf(matches)[0], true
	}
	return m
}

func wordsOf(label string) []phrase.Word {
	return slices.DeleteFunc(phrase.Split(strings.ReplaceAll(label, "`", "")), phrase.Word.IsMark)
}

// withoutAsides drops what a label has in brackets, and what follows its question.
func withoutAsides(label string) string {
	label, _, _ = strings.Cut(label, "?")
	label, _, _ = strings.Cut(label, "[e.g")
	before, aside, _ := strings.Cut(label, "(")
	_, after, _ := strings.Cut(aside, ")")
	return before + after
}
