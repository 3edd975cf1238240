// Package specpack loads and checks a spec pack: the categories, checklists,
// validators, routes and playbooks that tell docket what a repository wants.
package specpack

import (
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/lazy"
)

// The categories that have a meaning of their own to the pipeline.
const (
	OffTopic = "off_topic"
	Security = "security"
)

// Pack is a loaded pack, fitted to one repository.
type Pack struct {
	Origin     string // where it came from, for people to read
	Hash       string // changes whenever anything that the pack says does
	Categories []Category
	Warnings   []string // the problems that did not stop it loading

	Junk           []Pattern
	Secrets        []Pattern // in addition to the built-in ones
	Formats        []Format
	Bonuses        []Bonus
	Contradictions []Contradiction

	Ask   AskPolicy
	Brief BriefPolicy

	RemindAfter int  // days that a question is open before a reminder
	CloseAfter  int  // days from the reminder until a sweep proposes to close
	BotReminds  bool // on a schedule

	EscalationMentions []string // each with its "@"
	Project            string   // "owner/name", by which its machine accounts may be named
	MachineAccounts    []string // logins that are bots, though GitHub takes them for people
	NeedsInfoLabel     string
	EscalationLabel    string
	UntriagedLabels    []string
	Learning           LabelPolicy
	SkipLabels         []string
	// Synonyms maps a label, in lower case, to the route's label that means the
	// same: "c-bug" to "bug". A label that the pack itself names has none.
	Synonyms map[string]string

	Replies []Reply

	Templates []Template // the repository's issue forms and Markdown templates
	Contacts  []Contact  // their contact links, less any for security reports
	// Support is where the contact links or the templates send usage questions, if they do.
	Support string
	// SecurityContact is the URL or e-mail address for private reports, if the repository gives one.
	SecurityContact string
	SecurityPolicy  string // the path of its SECURITY.md, if it has one
}

// Category is one kind of issue.
type Category struct {
	Name        string
	Description string
	Keywords    []string
	Checklist   Checklist
	Route       Route
	Playbook    string
}

// Is reports whether the category has this name, however it is spelled.
func (c Category) Is(name string) bool { return Key(c.Name) == Key(name) }

// Checklist is what a report of one category should hold. It has no fields
// for a category that is only routed.
type Checklist struct {
	Threshold int
	Fields    []Field
}

// Field is one item of a checklist.
type Field struct {
	Name        string // in snake case
	Label       string // for people: "Error message"
	Description string
	Question    string // the pack's own wording for asking, if any
	Weight      int
	Optional    bool
	WantsLink   bool // its form asks for a link, where words will not do
	Aliases     []string
}

// Route is where issues of one category go.
type Route struct {
	Labels    []string
	Assignees []string
}

// Format constrains the value of each field whose name contains Key.
type Format struct {
	Key     string // in snake case
	Pattern Pattern
}

// Bonus is a map-form validator: points that any report earns by matching.
type Bonus struct {
	Name    string
	Pattern Pattern // ignores case
	Points  int
}

// Contradiction warns of two fields that disagree.
type Contradiction struct {
	Name, Description string
	Field1, Field2    string // in snake case
	Condition         string // a key of conditions
}

var integer = lazy.Regexp(`\d+`)

var conditions = map[string]func(first, second string) bool{
	"version_mismatch": func(first, second string) bool {
		a, errA := strconv.Atoi(integer().FindString(first))
		b, errB := strconv.Atoi(integer().FindString(second))
		return errA == nil && errB == nil && max(a-b, b-a) > 2
	},
	"windows_with_bash_native": func(first, second string) bool {
		return strings.Contains(first, "windows") && strings.Contains(second, "bash") && !strings.Contains(second, "wsl")
	},
}

// Applies reports whether the two fields' values disagree.
func (c Contradiction) Applies(first, second string) bool {
	return conditions[c.Condition](strings.ToLower(first), strings.ToLower(second))
}

// Template is one of the repository's issue forms or Markdown templates.
type Template struct {
	Name     string
	Category string   // the pack's category for issues filed with it, if any
	Labels   []string // the labels that it applies
	Type     string   // the issue type that it sets
	Title    string   // the title that it prefills
	Headings []string // the headings that it puts in the body
	// Boilerplate is each line of its own text that can end up in a body, trimmed.
	// Headings and code fences are not among them.
	Boilerplate []string
	Inputs      []Input
}

// Input is one thing that a template asks for.
type Input struct {
	Label   string
	Help    string   // its description and placeholder
	Options []string // a dropdown's
}

// Contact is a place to send what does not belong in the tracker.
type Contact struct {
	Name, URL, About string
}

// Category finds a category by name, however it is spelled.
func (p *Pack) Category(name string) (Category, bool) {
	for _, c := range p.Categories {
		if c.Is(name) {
			return c, true
		}
	}
	return Category{}, false
}

// Implied returns labels, and the routes' labels that they are synonyms of.
func (p *Pack) Implied(labels []string) []string {
	for _, label := range labels {
		if routed, ok := p.Synonyms[strings.ToLower(label)]; ok {
			labels = append(slices.Clip(labels), routed)
		}
	}
	return labels
}

// Field finds a field by name, however it is spelled.
func (c Checklist) Field(name string) (Field, bool) {
	for _, f := range c.Fields {
		if Key(f.Name) == Key(name) {
			return f, true
		}
	}
	return Field{}, false
}
