package specpack

import (
	"cmp"
	"slices"
	"strconv"
)

// kindsOfBug are the default categories that a repository's own bug template covers.
var kindsOfBug = []string{Setup, Build, Runtime, Performance}

// A form requires every one of its required fields. A Markdown template only suggests.
const (
	formThreshold     = 100
	markdownThreshold = 75
)

// guessPurpose returns the default category that a template is closest to, NoProblem
// if it reports no problem, or "" if there is no telling.
func (t template) guessPurpose() string {
	named := PurposeOf(t.Name)
	if named != "" && named != NoProblem {
		return named
	}
	for _, label := range append([]string{t.Type}, t.Labels...) {
		role := senseOf(label).role
		if role != "" && !isStage(role) && role != OffTopic {
			return role
		}
	}
	return cmp.Or(named, PurposeOf(t.file))
}

func isStage(role string) bool {
	return slices.Contains([]string{roleNeedsInfo, roleEscalation, roleUntriaged, roleSkip, roleAccepted, roleDeclined}, role)
}

// routeLabels are the template's labels that exist and say what an issue is, not how far it has got.
func (t template) routeLabels(labels labelSet) []string {
	return slices.DeleteFunc(slices.Clone(t.Labels), func(label string) bool {
		return !labels.has(label) || isStage(senseOf(label).role)
	})
}

// plainness ranks the templates of one purpose: "Bug report" is plainer than "Broken plugin".
func (t template) plainness() int {
	score := -len(words(t.Name))
	if slices.ContainsFunc(t.Labels, func(label string) bool { return senseOf(label).role == t.purpose }) {
		score += 100
	}
	return score
}

// derive makes a pack from a repository's issue templates. The default
// categories fill in for what no template covers.
func derive(templates []template, defaults spec, labels labelSet) (s spec, origin string) {
	templates = slices.DeleteFunc(slices.Clone(templates), func(t template) bool { return t.Category == "" })
	if len(templates) == 0 {
		return spec{}, "the default pack"
	}
	s.checklists, s.routes = []placed[Checklist]{}, []placed[Route]{}
	s.validators = &validators{junk: defaults.validators.junk} // a form accepts any format
	add := func(c Category) {
		s.categories = append(s.categories, placed[Category]{name: c.Name, item: c})
		s.checklists = append(s.checklists, placed[Checklist]{name: c.Name, item: c.Checklist})
		s.routes = append(s.routes, placed[Route]{name: c.Name, item: c.Route})
	}
	standard := func(name string) Category {
		c := lookup(defaults.categories, name)
		c.Checklist, c.Route = lookup(defaults.checklists, name), lookup(defaults.routes, name)
		return c
	}

	var names []string
	for _, t := range templates {
		names = append(names, t.Category)
	}
	for _, t := range templates {
		base := standard(t.Category)
		c := Category{Name: t.Category, Description: cmp.Or(t.about, t.Name), Keywords: base.Keywords}
		c.Route = Route{t.routeLabels(labels), t.assignees}
		if len(c.Route.Labels) == 0 {
			c.Route.Labels = standard(t.purpose).Route.Labels
		}
		c.Checklist = t.checklist(standard(Bug).Checklist)
		if c.Checklist.Fields == nil {
			c.Checklist = base.Checklist
		}
		for _, kind := range kindsOfBug {
			if c.Name == Bug && !slices.Contains(names, kind) {
				c.Keywords = append(c.Keywords, standard(kind).Keywords...)
			}
		}
		add(c)
	}
	for _, entry := range defaults.categories {
		covered := slices.Contains(names, Bug) && slices.Contains(kindsOfBug, entry.name)
		if !covered && !slices.Contains(names, entry.name) {
			add(standard(entry.name))
		}
	}
	return s, "the repository's issue templates"
}

// nameCategories names a category for each template. The plainest template of
// each purpose takes the default category's name, and the rest keep their own.
func nameCategories(templates []template, defaults spec) {
	taken := map[string]bool{}
	for _, entry := range defaults.categories {
		taken[Key(entry.name)] = true
		var plainest *template
		for i, t := range templates {
			if t.Name != "" && t.purpose == entry.name && (plainest == nil || t.plainness() > plainest.plainness()) {
				plainest = &templates[i]
			}
		}
		if plainest != nil {
			plainest.Category = entry.name
		}
	}
	for i, t := range templates {
		if t.Category == "" && t.Name != "" {
			templates[i].Category = claim(taken, cmp.Or(shortName(t.Name), shortName(t.file), "issue"))
		}
	}
}

// claim takes the first of the names that is free, or else numbers the last.
func claim(taken map[string]bool, names ...string) string {
	for n := 2; ; n++ {
		for _, name := range names {
			key := Key(name)
			if key != "" && !taken[key] {
				taken[key] = true
				return name
			}
		}
		names = []string{names[0], names[0] + "_" + strconv.Itoa(n)}
	}
}

// checklist returns what the template asks for. Requests and questions are
// only routed, unless their form requires evidence such as a log.
func (t template) checklist(standard Checklist) Checklist {
	list := Checklist{Threshold: markdownThreshold, Fields: deriveFields(t.prompts, t.isForm, standard)}
	if t.isForm {
		list.Threshold = formThreshold
	}
	needsEvidence := slices.ContainsFunc(t.prompts, func(p prompt) bool {
		return p.required && slices.Contains([]string{fieldSteps, fieldLogs, fieldError, fieldTrace}, p.meaning())
	})
	routed := slices.Contains([]string{Feature, Question, Docs, NoProblem}, t.purpose)
	if list.Fields == nil || t.purpose == Security || routed && !needsEvidence {
		return Checklist{}
	}
	return list
}

// categoryOf finds the pack's category for the issues filed with a template:
// the one that deriving a pack would give it, else one of its name, label or purpose.
func (p *Pack) categoryOf(t template, labels labelSet) string {
	if t.Category == "" {
		return ""
	}
	for _, name := range []string{t.Category, t.Name, t.file} {
		if c, ok := p.Category(name); ok {
			return c.Name
		}
	}
	applied := labels.respell(t.routeLabels(labels))
	var routed, alike []string
	for _, c := range p.Categories {
		if slices.ContainsFunc(applied, func(label string) bool { return slices.Contains(c.Route.Labels, label) }) {
			routed = append(routed, c.Name)
		}
		if t.purpose != "" && senseOf(c.Name).role == t.purpose {
			alike = append(alike, c.Name)
		}
	}
	if len(routed) == 1 {
		return routed[0]
	}
	return cmp.Or(alike...)
}
