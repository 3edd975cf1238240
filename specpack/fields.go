package specpack

import (
	"cmp"
	"slices"
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/field"
)

// The conventional fields.
const (
	fieldSteps       = "steps_to_reproduce"
	fieldActual      = "actual_behavior"
	fieldExpected    = "expected_behavior"
	fieldVersion     = "version"
	fieldOS          = "operating_system"
	fieldEnvironment = "environment"
	fieldTrace       = "stack_trace"
	fieldError       = "error_message"
	fieldLogs        = "logs"
	fieldDescription = "description"
)

// maxNameWords is the length beyond which a label is a sentence, not a name.
const maxNameWords = 4

var conventionalNames = map[field.Kind]string{
	field.Steps: fieldSteps, field.Actual: fieldActual, field.Expected: fieldExpected, field.Version: fieldVersion,
	field.OS: fieldOS, field.Environment: fieldEnvironment, field.Trace: fieldTrace, field.Error: fieldError,
	field.Log: fieldLogs, field.Install: "installation_method", field.Description: fieldDescription,
}

// weights decide which missing field is asked for first.
var weights = map[string]int{
	fieldSteps: 30, fieldActual: 20, fieldError: 20, fieldTrace: 20, fieldLogs: 20, fieldVersion: 15, fieldEnvironment: 15,
}

// conventionalName returns the conventional field that a label asks for, or "".
func conventionalName(label string) string {
	kinds := field.Mentioned(spaced(label))
	for _, kind := range kinds {
		switch {
		case kind == field.Other:
			return ""
		case kind == field.Expected && slices.Contains(kinds, field.Actual):
			return fieldActual
		case conventionalNames[kind] != "":
			return conventionalNames[kind]
		}
	}
	return ""
}

// meaning falls back on the prompt's id only if its label says nothing. A question
// such as "Does it reproduce on main?" does say that it is no conventional field.
func (p prompt) meaning() string {
	label := withoutAsides(p.label)
	if slices.Contains(field.Mentioned(spaced(label)), field.Other) {
		return ""
	}
	return cmp.Or(conventionalName(label), conventionalName(p.id))
}

// deriveFields turns a template's prompts into fields. The standard checklist lends its questions.
func deriveFields(prompts []prompt, isForm bool, standard Checklist) []Field {
	var fields []Field
	var meanings []string
	taken, seen, uses := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, p := range prompts {
		label := withoutAsides(p.label)
		if Key(label) == "" || seen[Key(label)] && !isForm {
			continue
		}
		seen[Key(label)] = true
		meaning := p.meaning()
		uses[meaning]++
		f := Field{Label: label, Description: firstSentence(p.help), Optional: !p.required, WantsLink: p.asksForLink()}
		if isName(label) {
			f.Name = claim(taken, shortName(label), shortName(p.id))
		} else {
			f.Name = claim(taken, cmp.Or(meaning, shortName(p.id), shortName(label)), shortName(p.id), shortName(label))
			if meaning != "" || p.id != "" {
				f.Label = display(f.Name)
			}
		}
		if Key(p.label) != Key(f.Name) {
			f.Aliases = []string{p.label}
		}
		if p.required {
			f.Weight, f.Question = cmp.Or(weights[meaning], defaultWeight), p.question(standard)
		}
		if f.Question != "" && slices.ContainsFunc(fields, func(earlier Field) bool { return earlier.Question == f.Question }) {
			f.Question = fillIn(label)
		}
		fields, meanings = append(fields, f), append(meanings, meaning)
	}
	// Reports that skip the template use the conventional names. Where two
	// fields are versions, though, a plain "version" could be either.
	for i, meaning := range meanings {
		if meaning != "" && uses[meaning] == 1 && !taken[Key(meaning)] {
			fields[i].Aliases = append(fields[i].Aliases, claim(taken, meaning))
		}
	}
	return fields
}

// isName reports whether a label names its field, rather than asking or instructing.
func isName(label string) bool {
	parts := words(label)
	return len(parts) <= maxNameWords && !strings.Contains(label, "?") &&
		!slices.Contains([]string{"describe", "explain", "provide", "please", "to"}, strings.ToLower(parts[0]))
}

// shortName is the start of a text in snake case.
func shortName(text string) string {
	parts := words(text)
	name := []rune(strings.ToLower(strings.Join(parts[:min(len(parts), maxNameWords+1)], "_")))
	return strings.TrimSuffix(string(name[:min(len(name), 45)]), "_")
}

// question words a request for the field, keeping the template's own advice
// where that is concrete: a command to run or a link to follow.
func (p prompt) question(standard Checklist) string {
	label, meaning := withoutAsides(p.label), p.meaning()
	usual, _ := standard.Field(meaning)
	var ask string
	subject, isVersion := strings.CutSuffix(label, " version")
	switch {
	case meaning == fieldSteps && p.asksForLink():
		ask = "Could you share a link to a small project or repository that shows the problem?"
	case meaning == fieldSteps || meaning == fieldActual && !strings.Contains(strings.ToLower(label), "expect"):
		ask = usual.Question // a form's "What did you do?" is too curt for a reply
	case strings.HasSuffix(label, "?"):
		ask = label
	case meaning == fieldActual:
		ask = "What did you expect, and what happened instead?"
	case len(p.options) > 1 && len(p.options) <= 6:
		last := len(p.options) - 1
		ask = "For “" + label + "”, which applies: " + strings.Join(p.options[:last], ", ") + " or " + p.options[last] + "?"
	case isVersion && isName(label):
		ask = "Which " + strings.TrimSuffix(subject, "'s") + " version are you using?"
	case meaning == fieldDescription:
		ask = "Could you describe this in a little more detail?"
	case meaning == fieldEnvironment:
		ask = "What environment are you running it in?"
	case (meaning == fieldLogs || meaning == fieldTrace) && isName(label):
		ask = "Could you paste the " + strings.ToLower(label) + ", with anything private removed?"
	case usual.Question != "" && (meaning != fieldVersion || Key(label) == fieldVersion):
		ask = usual.Question
	default:
		ask = fillIn(label)
	}
	advice := firstSentence(p.help)
	if meaning == fieldDescription || !strings.Contains(advice, "`") && !strings.Contains(advice, "](http") {
		return ask
	}
	if meaning == fieldSteps && !p.asksForLink() {
		ask = "How can we reproduce it?" // the advice says what form that should take
	}
	if output, ok := strings.CutPrefix(advice, "Output of"); ok {
		advice = "Please paste the output of" + output
	}
	if !strings.HasSuffix(advice, "?") {
		advice = strings.TrimRight(advice, ".:") + "."
	}
	return ask + " " + advice
}

// asksForLink is false for "Steps or a link", which words can answer too.
func (p prompt) asksForLink() bool {
	return field.AsksForLink(withoutAsides(p.label)) && !strings.Contains(Key(p.label), "steps")
}

func fillIn(label string) string {
	return "Could you fill in “" + label + "” from the issue template?"
}

var asides = lazy.Regexp(`\s+\([^)]*\)|:[a-z_]+:`)

// withoutAsides drops a label's bracketed remarks, emoji and closing punctuation.
func withoutAsides(label string) string {
	label = strings.TrimLeftFunc(asides().ReplaceAllString(label, ""), func(r rune) bool { return !inWord(r) && r != '.' && r != '`' })
	return strings.TrimRight(label, " .:*")
}

// firstSentence returns the start of a help text, on one line.
func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	parts := strings.Fields(paragraph)
	inCode := false
	for i, part := range parts {
		inCode = inCode != (strings.Count(part, "`")%2 == 1)
		abbreviation := slices.Contains([]string{"eg", "ie", "ex", "etc", "vs", "1"}, Key(part))
		if strings.ContainsAny(part[len(part)-1:], ".?!") && !inCode && !abbreviation {
			return strings.Join(parts[:i+1], " ")
		}
	}
	return strings.Join(parts, " ")
}
