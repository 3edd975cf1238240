package specpack

import (
	"cmp"
	"slices"
	"strings"
)

// The roles of labels that mark a stage of triage, not a category.
const (
	roleNeedsInfo  = "needs_info"
	roleEscalation = "escalation"
	roleUntriaged  = "untriaged"
	roleSkip       = "skip"
	roleAccepted   = "accepted"
	roleDeclined   = "declined"
)

// sense is what a label means. Of two labels with one role, the lower rank says it better.
type sense struct {
	role string
	rank int
}

// senseOf understands a label such as "bug", "type: bug", "C-bug" or ":bug: bug".
func senseOf(label string) sense {
	if code, ok := strings.CutPrefix(label, ":"); ok {
		_, label, _ = strings.Cut(code, ":")
	} else if code, ok := strings.CutSuffix(label, ":"); ok {
		label = code[:max(0, strings.LastIndex(code, ":"))]
	}
	if s, ok := labelWords().senses[Key(label)]; ok {
		return s
	}
	parts := words(label)
	if len(parts) < 2 {
		return sense{}
	}
	family := slices.Index(labelWords().lists["family"], strings.ToLower(parts[0]))
	if s, ok := labelWords().senses[Key(strings.Join(parts[1:], ""))]; ok && family >= 0 {
		return sense{s.role, s.rank + 1 + family}
	}
	return needsInfoSense(parts)
}

// needsInfoSense recognises the many other ways to say "needs more info". They
// rank below the listed names, and a request for anything above one for a reproduction.
func needsInfoSense(parts []string) sense {
	const unlisted = 100_000
	parts = strings.Fields(strings.ToLower(strings.Join(parts, " ")))
	first := func(list string) int {
		return slices.IndexFunc(labelWords().lists[list], func(word string) bool { return slices.Contains(parts, word) })
	}
	if first("lacking") < 0 || first("lacked") < 0 || first("not_the_reporter") >= 0 {
		return sense{}
	}
	return sense{roleNeedsInfo, unlisted + first("lacked")}
}

// labelSet is the labels that a repository has.
type labelSet struct {
	known    bool                // false if they are only a guess
	spelling map[string]string   // by lower case
	byRole   map[string][]string // best first
}

// newLabelSet takes a repository whose labels are unknown to have GitHub's
// stock ones and those that its templates apply.
func newLabelSet(labels []string, templates []template) labelSet {
	set := labelSet{known: labels != nil, spelling: map[string]string{}, byRole: map[string][]string{}}
	if !set.known {
		for _, t := range templates {
			labels = append(labels, t.Labels...)
		}
		labels = append(labels, labelWords().lists["stock"]...)
	}
	for _, label := range labels {
		if set.has(label) {
			continue
		}
		set.spelling[strings.ToLower(label)] = label
		role := senseOf(label).role
		if role != "" {
			set.byRole[role] = append(set.byRole[role], label)
		}
	}
	for _, list := range set.byRole {
		slices.SortFunc(list, func(a, b string) int {
			return cmp.Or(cmp.Compare(senseOf(a).rank, senseOf(b).rank), cmp.Compare(a, b))
		})
	}
	return set
}

func (s labelSet) has(label string) bool { return s.spelling[strings.ToLower(label)] != "" }

// prefer makes a label the best for a role, if the repository has it.
func (s labelSet) prefer(role, label string) {
	if s.has(label) {
		s.byRole[role] = slices.Insert(s.byRole[role], 0, label)
	}
}

// equivalents returns the repository's best label for the role of each of labels.
func (s labelSet) equivalents(labels []string) []string {
	var own []string
	for _, label := range labels {
		found := s.byRole[senseOf(label).role]
		if len(found) > 0 {
			own = append(own, found[0])
		}
	}
	return own
}

// respell writes labels as the repository does, each once.
func (s labelSet) respell(labels []string) []string {
	var own []string
	seen := map[string]bool{}
	for _, label := range labels {
		lower := strings.ToLower(label)
		if !seen[lower] {
			seen[lower] = true
			own = append(own, cmp.Or(s.spelling[lower], label))
		}
	}
	return own
}

// setLabels fits the pack's labels to the repository's. Those that the pack
// names itself are kept even if the repository lacks them.
func (p *Pack) setLabels(own spec, labels labelSet) {
	for _, label := range own.labels {
		if labels.known && !labels.has(label.name) {
			label.at.warn("the repository has no label %q", label.name)
		}
	}
	routed := map[string]bool{}
	for i := range p.Categories {
		c := &p.Categories[i]
		c.Route.Labels = labels.respell(c.Route.Labels)
		for _, label := range c.Route.Labels {
			routed[label] = true
		}
	}
	p.setSynonyms(own, labels, routed)
	special := func(set []string, role string) []string {
		if set == nil {
			// A label that a route adds can't also be one that docket takes off.
			set = slices.DeleteFunc(slices.Clone(labels.byRole[role]), func(label string) bool { return routed[label] })
		}
		return labels.respell(set)
	}
	p.NeedsInfoLabel = cmp.Or(special(own.needsInfo, roleNeedsInfo)...)
	p.EscalationLabel = cmp.Or(special(own.escalation, roleEscalation)...)
	p.UntriagedLabels = special(own.untriaged, roleUntriaged)
	p.SkipLabels = special(own.skip, roleSkip)
	p.Learning = LabelPolicy{Precision: cmp.Or(own.precision, defaultPrecision), Excluded: own.excluded}
	for _, label := range slices.Concat(p.UntriagedLabels, p.SkipLabels, []string{p.NeedsInfoLabel, p.EscalationLabel}) {
		if label != "" {
			p.Learning.Excluded = append(slices.Clip(p.Learning.Excluded), label)
		}
	}
}

// setSynonyms covers repositories that keep GitHub's "bug" beside a "C-bug" of their own.
func (p *Pack) setSynonyms(own spec, labels labelSet, routed map[string]bool) {
	p.Synonyms = map[string]string{}
	for _, alike := range labels.byRole {
		named := slices.ContainsFunc(own.labels, func(l placed[struct{}]) bool { return strings.EqualFold(l.name, alike[0]) })
		for _, label := range alike[1:] {
			if routed[alike[0]] && !routed[label] && !named {
				p.Synonyms[strings.ToLower(label)] = alike[0]
			}
		}
	}
}
