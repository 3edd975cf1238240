// Package classify says what kind of issue a report is and how much harm it
// describes, from rules and from the repository's labelled history.
package classify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/thread"
)

// Verdict is an issue's category, and how it was reached.
type Verdict struct {
	Category string // always the best guess
	Sure     bool   // the route's labels can be proposed
	Fixed    bool   // by a label, the issue type or the form: a model may not overrule it

	// These are set only when confident, even if the pack has no such category.
	OffTopic, Vulnerability bool

	Why string
}

// The chances from which a guess is sure, set so that six in seven or more of
// such guesses are right. The rules alone are overconfident.
const (
	sureWithHistory = 0.6
	sureByKeywords  = 0.75
	sureByRules     = 0.88
)

// Category decides an issue's category: by its labels, else by what its type or
// form declares, else by keywords, general cues and the labelled history. Under
// replay, its own labels and type do not count, nor do later issues.
func Category(issue thread.Issue, pack *specpack.Pack, ix *history.Index, replay bool) Verdict {
	if replay {
		issue = issue.AsOpened()
	}
	r := rulesOf(pack)
	g := r.read(issue.Title, issue.Body)
	v := Verdict{Vulnerability: disclosureIn(g.signs) == SureDisclosure}
	v.OffTopic = !v.Vulnerability && !issue.Author.Maintainer && r.offTopic(&g)
	if len(r.groups) == 0 {
		return v
	}
	c, ok := r.evident(&g, issue, v)
	if !ok {
		c = r.guess(&g, issue, ix, replay)
	}
	v.Category, v.Sure, v.Fixed, v.Why = pack.Categories[c.category].Name, c.sure, c.fixed, c.why
	if v.Fixed {
		// Hardening is labelled "security" too, so that still takes some sign of a flaw.
		purpose := r.purposes[c.category]
		v.Vulnerability = v.Vulnerability || purpose == security && g.shows[security]+g.shows[flawName]+g.shows[attack] > g.shows[known]
		v.OffTopic = purpose == offTopic || v.OffTopic && c.why != byItsLabel
	}
	return v
}

// choice is a category, by its position in the pack.
type choice struct {
	category    int
	sure, fixed bool
	why         string
}

const (
	byItsLabel = "by its label"
	byItsType  = "by the issue type"
)

// evident returns the category that takes no guessing, if there is one.
func (r *rules) evident(g *reading, issue thread.Issue, guards Verdict) (choice, bool) {
	stated, isStated := declared(issue, r.pack)
	labels := slices.DeleteFunc(slices.Clone(issue.Labels), func(label string) bool {
		// A form's own labels say no more than the form, and its topic does not make a request a bug.
		topicOfRequest := r.purposes[stated.category] != problem && specpack.ReadLabel(label).Role != specpack.KindLabel
		return isStated && r.pack.TemplateApplies(label) && (stated.why != byItsType || topicOfRequest)
	})
	labelled, sole := byLabels(r.pack.Implied(labels), r.pack)
	if sole && len(labelled) == 1 {
		return choice{labelled[0], true, true, byItsLabel}, true
	}
	if i := slices.Index(r.purposes, security); i >= 0 && guards.Vulnerability {
		return choice{i, true, false, "it describes a flaw that can be attacked"}, true
	}
	if i := slices.Index(r.purposes, offTopic); i >= 0 && guards.OffTopic {
		return choice{i, true, false, "it is not about the project"}, true
	}
	if i := r.plainest(question); i >= 0 && isStated && r.misfiled(g, stated) {
		return choice{i, true, false, "it asks how to do something, though filed as a bug"}, true
	}
	if isStated {
		return stated, true
	}
	if len(labelled) > 0 {
		i := g.best(labelled)
		return choice{i, true, false, "by its labels and " + g.grounds(i)}, true
	}
	return choice{}, false
}

// misfiled reports whether a report on the bug form is plainly a usage question.
// The form's own headings and title, which speak of a bug, are no evidence either way.
func (r *rules) misfiled(g *reading, stated choice) bool {
	if stated.why == byItsType || r.purposes[stated.category] != problem {
		return false
	}
	own := strengthsOf(slices.DeleteFunc(slices.Clone(g.signs), func(s sign) bool { return s.zone == inHeading || s.isTag() }))
	inTitle := slices.ContainsFunc(g.signs, func(s sign) bool { return s.group == howTo && s.zone == inTitle })
	asks := inTitle || own[howTo] > 0 && !hasSymptom(g.signs)
	return asks && own[crash] == 0 && own[question] >= max(1+1.5*max(0, own.failure()+own[build]), own[feature]/2)
}

// guess picks the likeliest group, and the best category in it. Doubt within a
// group does not count, as the labels would be the same.
func (r *rules) guess(g *reading, issue thread.Issue, ix *history.Index, replay bool) choice {
	var scores []float64
	for _, group := range r.groups {
		scores = append(scores, g.scores[g.best(group)])
	}
	// A request is no bug just because the pack has no place for requests.
	for _, purpose := range []phrase.Cues{feature, question} {
		if g.shows[purpose] > 0 && !slices.Contains(r.purposes, purpose) {
			scores = append(scores, g.shows.favour(purpose)-1)
		}
	}
	chances := softmax(scores)
	byRules := slices.Clone(chances)
	examples := r.learn(g, chances, issue, ix, replay)
	chance := slices.Max(chances[:len(r.groups)])
	best := slices.Index(chances, chance)
	group := r.groups[best]

	c := choice{category: g.best(group)}
	c.why = "by " + g.grounds(c.category)
	switch {
	case r.purposes[c.category] == security: // only the guard may be sure of that
	case examples > 0:
		// The history may overrule plain wording, but not with a label.
		contested := slices.Max(slices.Delete(byRules, best, best+1)) >= sureByKeywords
		c.sure = chance >= sureWithHistory && !contested
		c.why += fmt.Sprintf(" and %d labelled issues", examples)
	case g.keywordsAgree(group):
		c.sure = chance >= sureByKeywords
	default:
		// A text that shows no sign of anything only falls to the catch-all.
		c.sure = chance >= sureByRules && r.supported(g, c.category) && (len(g.signs) > 0 || len(r.groups) == 1)
	}
	return c
}

// keywordsAgree reports whether the pack's keywords plainly name one group: by
// one in the title, or two in the body, more than they name all the others.
func (g *reading) keywordsAgree(group []int) bool {
	lead := 0.0
	for category, weight := range g.keywords {
		if !slices.Contains(group, category) {
			weight = -weight
		}
		lead += weight
	}
	return lead >= 1
}

// grounds names the first of a category's keywords that the text has.
func (g *reading) grounds(category int) string {
	const most = 3
	var quoted []string
	for _, found := range g.found {
		if found.category == category && len(quoted) < most {
			quoted = append(quoted, fmt.Sprintf("%q", found.text))
		}
	}
	if len(quoted) == 0 {
		return "its wording"
	}
	return strings.Join(quoted, ", ")
}
