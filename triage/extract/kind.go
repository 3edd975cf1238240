package extract

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/phrase"
)

// Kind is what a field means, whatever a pack calls it.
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

// KindOf says what a field means, from its name or else its label.
func KindOf(f specpack.Field) Kind { return meaningOf(f).kind }

// terse reports whether a kind's value is a few words.
func (k Kind) terse() bool {
	return k == OS || k == Version || k == ToolVersion || k == Browser || k == Install
}

// pasted reports whether a kind's value is something that people paste rather than write.
func (k Kind) pasted() bool {
	return slices.Contains([]Kind{Error, Trace, Log, Command, Config, Sample, Screenshot}, k)
}

//go:embed labels.txt
var labelSource string

var (
	labels      = phrase.NewBook("extract/labels.txt", labelSource)
	labelFiller = labels.Class("$filler")
)

// byPrecedence is the groups of labels.txt. Of two in one label, the earlier wins.
var byPrecedence = declare("other", Steps, Expected, Actual, Trace, Error, OS, Browser, Version, Install, Log, Command, Config,
	Screenshot, Environment, Measurement, Sample, Location, Proposal, Motivation, Description)

func declare(kinds ...Kind) []Kind {
	for _, k := range kinds {
		labels.Group(string(k))
	}
	return kinds
}

// meaning is what a label or a field's name says.
type meaning struct {
	kind  Kind
	known bool     // some phrase of labels.txt is in it, if only one for Other
	rest  []string // the words that no phrase explains: "docker" of "Docker version"
	key   string   // its words less filler, to compare labels loosely
}

func meaningOf(f specpack.Field) meaning {
	m := readLabel(strings.ReplaceAll(f.Name, "_", " "))
	if !m.known {
		m = readLabel(f.Label)
	}
	if m.kind == Version && slices.ContainsFunc(m.rest, func(w string) bool { return tools.Has(w) || toolClasses[w] != nil }) {
		m.kind = ToolVersion
	}
	return m
}

func readLabel(label string) meaning {
	words := slices.DeleteFunc(phrase.Split(strings.ReplaceAll(withoutAsides(label), "`", "")), phrase.Word.IsMark)
	explained := make([]bool, len(words))
	topic := len(byPrecedence)
	for found := range labels.Matches(words) {
		topic = min(topic, slices.Index(byPrecedence, Kind(found.Group)))
		for i := found.From; i < found.To; i++ {
			explained[i] = true
		}
	}
	var m meaning
	var key strings.Builder
	significant, headExplained := 0, true
	for i, w := range words {
		if labelFiller.Has(w.Text) {
			continue
		}
		key.WriteString(w.Text)
		significant, headExplained = significant+1, explained[i]
		if !explained[i] {
			m.rest = append(m.rest, w.Text)
		}
	}
	m.key = key.String()
	// In a compound the last word rules: "crash log" is a log, and "log rotation" is not.
	compound := significant == len(words) && !startsWith(label, phrase.Unspaced)
	if m.known = topic < len(byPrecedence) && (headExplained || !compound); m.known && byPrecedence[topic] != "other" {
		m.kind = byPrecedence[topic]
	}
	return m
}

// withoutAsides drops what a label has in brackets, and what follows its question.
func withoutAsides(label string) string {
	label, _, _ = strings.Cut(label, "?")
	label, _, _ = strings.Cut(label, example)
	before, aside, _ := strings.Cut(label, "(")
	_, after, _ := strings.Cut(aside, ")")
	return before + after
}
