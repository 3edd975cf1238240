package compose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/docket/docket/triage/field"

	"gopkg.in/yaml.v3"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/markdown"
)

// phrasing is how to speak of one kind of field.
type phrasing struct {
	Ask, Named, Noun, Hint string
	After                  struct{ Error, Trace, Paste, Image string }
	Again                  []string
}

var phrasings = sync.OnceValue(func() (byKind map[field.Kind]phrasing) {
	data, _ := files.ReadFile("templates/questions.yaml")
	if err := yaml.Unmarshal(data, &byKind); err != nil {
		panic(err)
	}
	return byKind
})

var (
	// again holds the ways to ask once more for a kind that has none of its own.
	again     = []string{"Could you tell us %s?", "Can you share %s?", "Would you add %s?", "Could you look up %s?"}
	aside     = regexp.MustCompile(`\s*\([^)]*\)`)
	linkField = regexp.MustCompile(`\b(?:link|url|repo|repository|sandbox|playground)\b`)
	// secretField is a field that is itself a secret; nearSecret is one that often holds some.
	secretField = regexp.MustCompile(`(?:^|_)(?:password|secret|token|credentials?|api_?key|private_key)$`)
	nearSecret  = regexp.MustCompile(`password|secret|token|credential|connection|config|env_var|header|cookie`)
)

// What may be asked for although no checklist has it.
const (
	Backtrace = "backtrace"
	Profile   = "profile"
)

// Questions words the follow-up's questions.
func (v view) Questions() []string {
	if v.Blank {
		return []string{"It seems to be empty. What goes wrong, and how can we reproduce it?"}
	}
	var questions []string
	for _, name := range v.Asked {
		f, listed := v.Category().Checklist.Field(name)
		switch {
		case listed:
			questions = append(questions, v.question(f, questions))
		case name == Backtrace || name == Profile:
			questions = append(questions, phrasings()[field.Kind(name)].Ask)
		}
	}
	if len(questions) == 0 {
		return []string{v.openQuestion()}
	}
	return questions
}

// openQuestion is what to ask when no field is missing, and a maintainer wants to ask even so.
func (v view) openQuestion() string {
	switch {
	case len(v.Category().Checklist.Fields) == 0:
		return "Could you tell us more about what you are trying to do, with an example?"
	case v.Versions.Behind() > 0:
		return fmt.Sprintf("Does it still happen on %s?", Text(v.Versions.Releases.Latest()))
	}
	return "Does it still happen on the latest version? If so, could you cut it down to the smallest example that shows it?"
}

// Stalled reports whether the reply that we are answering gave nothing that was asked for.
func (v view) Stalled() bool {
	return len(v.Earlier) > 0 && v.Card.Round > 1 && len(v.Asked) > 0 &&
		!slices.ContainsFunc(v.Facts, func(f fact) bool { return f.replied && strings.Contains(v.Latest, f.Quote) })
}

// question picks the first wording that neither this comment nor an earlier one has used.
// Each place in the list asks again in a way of its own.
func (v view) question(f specpack.Field, before []string) string {
	words, noun := phrasingOf(f), nounFor(f)
	var wordings []string
	given := v.Card.Completeness.Fields[f.Name]
	switch {
	case secretField.MatchString(f.Name):
		noun = "whether " + noun + " is set"
		wordings = append(wordings, "Could you confirm "+noun+"?")
	case given.Invalid:
		wordings = append(wordings, fmt.Sprintf("We can't tell %s from %s. Could you be more exact?", noun, code(clip(given.Value, 60, 1))))
	case f.Question == "" || f.Question == phrasings()[extract.KindOf(f)].Ask:
		wordings = append(wordings, cmp.Or(v.fitted(words), words.Ask, firstAsk(f)))
	default:
		wordings = append(wordings, f.Question)
	}
	if slices.Contains(before, wordings[0]) { // a second field of one kind goes by its own name
		wordings[0] = "Could you also fill in " + said(f.Label) + "?"
	}
	if !secretField.MatchString(f.Name) {
		wordings = append(wordings, words.Again...)
	}
	for i := range again {
		wordings = append(wordings, strings.TrimSpace(fmt.Sprintf(again[(len(before)+i)%len(again)], noun)+" "+words.Hint))
	}
	fresh := slices.IndexFunc(wordings, func(wording string) bool {
		return !slices.Contains(before, wording) && !slices.ContainsFunc(v.Earlier, func(p conversation.Post) bool { return strings.Contains(p.Text, wording) })
	})
	question := wordings[max(fresh, 0)]
	if nearSecret.MatchString(f.Name) && f.Question == "" {
		question += " Please leave out anything secret."
	}
	return question
}

// phrasingOf tells a reproduction that is wanted as a link or as a project from one that is wanted as steps.
func phrasingOf(f specpack.Field) phrasing {
	kind := extract.KindOf(f)
	name := strings.ToLower(f.Name + " " + f.Label)
	switch {
	case kind != field.Steps && kind != field.Sample:
	case linkField.MatchString(name):
		kind = "link"
	case strings.Contains(name, "project"):
		kind = "project"
	}
	return phrasings()[kind]
}

// fitted returns a wording that takes account of this report, if there is one.
func (v view) fitted(words phrasing) string {
	_, traced := v.given(field.Trace)
	f, failed := v.given(field.Error)
	switch {
	case words.Named != "" && v.Repo.Name != "":
		return fmt.Sprintf(words.Named, Text(v.Repo.Name))
	case failed && f.verbatim:
		return words.After.Error
	case traced && words.After.Trace != "":
		return words.After.Trace
	case markdown.Only(v.Issue.Body, markdown.Code) != "" && words.After.Paste != "":
		return words.After.Paste
	case strings.Contains(v.Issue.Body, "!["), strings.Contains(v.Issue.Body, "<img "):
		return words.After.Image
	}
	return ""
}

// firstAsk words a question for a field that only the pack knows.
func firstAsk(f specpack.Field) string {
	if strings.HasSuffix(f.Label, "?") {
		return f.Label
	}
	// Descriptions are often notes to the bot, or a form's whole paragraph.
	about := strings.TrimSpace(aside.ReplaceAllString(f.Description, ""))
	switch {
	case about == "" || len(about) > 100 || strings.ContainsAny(about, "\n[") || specpack.Key(about) == specpack.Key(f.Label):
		return "Could you add " + nounFor(f) + "?"
	case strings.HasSuffix(about, "?"):
		return about
	}
	return fmt.Sprintf("Could you add %s (%s)?", nounFor(f), lowerFirst(strings.TrimSuffix(about, ".")))
}

// nounFor names a field in the middle of a sentence.
func nounFor(f specpack.Field) string {
	noun := phrasingOf(f).Noun
	if noun != "" {
		return noun
	}
	if strings.HasSuffix(f.Label, "?") || len(strings.Fields(f.Label)) > 3 {
		return "your answer to “" + f.Label + "”"
	}
	words := strings.Fields(f.Label)
	for i, word := range words {
		words[i] = lowerFirst(word)
	}
	return "the " + strings.TrimPrefix(strings.Join(words, " "), "the ")
}

// lowerFirst lowers a capital that only starts a phrase, and leaves "API" and "GitHub".
func lowerFirst(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if len(word) < 2 || word[0] > unicode.MaxASCII || strings.ContainsFunc(word[1:], unicode.IsUpper) {
		return s
	}
	return strings.ToLower(s[:1]) + s[1:]
}
