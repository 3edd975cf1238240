package learn

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/thread"
)

// Question asks which labels fit an issue.
type Question struct {
	Issue  thread.Issue
	Replay bool // nothing later than the issue counts
	Unsure bool // no answer may be sure
	Policy specpack.LabelPolicy
	// Labels are the repository's. If it is nil, each that people have used is taken to exist.
	Labels []thread.Label
}

// mayAdd reports whether a label that people have used still exists, and may be proposed.
func (q Question) mayAdd(name string) bool {
	exists := func(l thread.Label) bool { return !l.Archived && strings.EqualFold(l.Name, name) }
	return (q.Labels == nil || slices.ContainsFunc(q.Labels, exists)) && q.Policy.Allows(name)
}

// Labels is the labels that fit an issue, and that it lacks.
type Labels struct {
	Topics []card.Suggestion // best first
	// Kind and Type are the likeliest of each. They have no name if the issue has one already.
	Kind, Type card.Suggestion
}

// Labels answers a question.
func (m *Model) Labels(q Question) Labels {
	s := m.suggesterFor(q)
	defer suggesters.Put(s)
	for _, name := range q.Issue.Labels {
		if id, known := s.ids[label{name: name}.key()]; known {
			s.has = append(s.has, id)
		}
	}
	s.compare(featuresOf(q.Issue.Title, q.Issue.Body, q.Issue.Author.Login), int32(q.Issue.Number), false)

	found := Labels{Topics: s.suggest(topics)}
	if best := s.suggest(kinds); len(best) > 0 {
		found.Kind = best[0]
	}
	if best := s.suggest(types); len(best) > 0 && q.Issue.Type == "" {
		found.Type = best[0]
	}
	return found
}

// withLabels returns a model that also knows the labels that nobody has used
// yet, and that spells each as the repository now does.
func (m *Model) withLabels(labels []thread.Label) *Model {
	next, ids := *m, m.ids()
	next.labels = slices.Clone(m.labels)
	for _, l := range labels {
		if id, known := ids[label{name: l.Name}.key()]; known {
			next.labels[id].name = l.Name
		} else {
			next.labels = append(next.labels, label{name: l.Name})
		}
	}
	return &next
}

// ids finds labels by their keys.
func (m *Model) ids() map[label]labelID {
	ids := make(map[label]labelID, len(m.labels))
	for id, l := range m.labels {
		ids[l.key()] = labelID(id)
	}
	return ids
}

func (n *labelName) describe(description string) {
	for token := range terms.Tokens(description) {
		if !token.Term.Everyday() && !slices.Contains(n.described, token.Term) {
			n.described = append(n.described, token.Term)
		}
	}
}

// suggester turns one issue's candidates into labels for its card.
type suggester struct {
	*predictor
	Question
	has []labelID

	// What it was made for, and what it has worked out that holds for any issue.
	source     *Model
	end        place
	ids        map[label]labelID
	companies  map[labelID]company
	thresholds map[labelID]float32
}

// suggesters keeps those that are not in use. Making one costs more than several questions do.
var suggesters sync.Pool

func (m *Model) suggesterFor(q Question) *suggester {
	end := horizon(q.Issue, q.Replay)
	s, _ := suggesters.Get().(*suggester)
	if s == nil || s.source != m || s.end != end || s.Policy.Precision != q.Policy.Precision || !slices.Equal(s.Labels, q.Labels) {
		p := m.withLabels(q.Labels).predictorAt(end)
		s = &suggester{predictor: p, source: m, end: end, ids: p.ids(), companies: map[labelID]company{}, thresholds: map[labelID]float32{}}
		for _, l := range q.Labels {
			p.names[s.ids[label{name: l.Name}.key()]].describe(l.Description)
		}
	}
	s.Question, s.has = q, nil
	return s
}

// once returns what a map holds under a key, after working it out the first time.
func once[K comparable, V any](known map[K]V, key K, work func() V) V {
	value, ok := known[key]
	if !ok {
		value = work()
		known[key] = value
	}
	return value
}

func (s *suggester) suggest(g group) (found []card.Suggestion) {
	const most = 8
	var sure []labelID
	for _, k := range s.rank(&s.comparison, g) {
		family := s.names[k.label].Family
		excludes := func(other labelID) bool { return other == k.label || s.exclusive(k.label, other) }
		sameFamily := func(other labelID) bool {
			return (g != topics || other == k.label || family != "" && s.names[other].Family == family) && excludes(other)
		}
		if len(found) == most || !s.allowed(k.label) || slices.ContainsFunc(s.has, sameFamily) {
			continue
		}
		l := card.Suggestion{Name: s.labels[k.label].name, Chance: card.Chance(float64(k.chance)), Why: s.why(k, g)}
		likely := !s.Unsure && k.chance >= 0.5 && k.chance >= once(s.thresholds, k.label, func() float32 { return s.threshold(k.label, s.Policy.Precision) })
		if likely && !slices.ContainsFunc(slices.Concat(s.has, sure), excludes) {
			l.Sure, sure = true, append(sure, k.label)
		}
		found = append(found, l)
	}
	return found
}

func (s *suggester) allowed(id labelID) bool {
	l, use := s.labels[id], s.tally.labels[id]
	if use.issues+use.pulls == 0 && (l.isType || s.Labels == nil) {
		return false // a replay does not know it yet
	}
	if l.isType {
		return s.Policy.Allows(l.name)
	}
	// A label that a long history has only on pull requests is for those.
	const longHistory = 200
	forPulls := use.issues == 0 && use.pulls > 0 && s.tally.issues >= longHistory
	return !forPulls && s.mayAdd(l.name)
}

// why gives the strongest of a label's reasons.
func (s *suggester) why(k candidate, g group) string {
	var reasons []string
	switch {
	case k.signals[namedInTitle] > 0.99:
		reasons = append(reasons, "named in the title")
	case k.signals[tellingTerm] >= 0.4 && !s.comparison.features[k.term].term.Everyday():
		reasons = append(reasons, s.termReason(k, g))
	case k.signals[namedInText] > 0.99:
		reasons = append(reasons, "named in the report")
	}
	like := s.carriers(s.comparison.issues[g], k.label)
	if like != "" {
		reasons = append(reasons, "like "+like)
	} else if like := s.carriers(s.comparison.pulls[g], k.label); like != "" {
		reasons = append(reasons, "like pull request "+like)
	}
	switch {
	case len(reasons) > 0:
		return strings.Join(reasons, "; ")
	case k.signals[namedInText] > 0:
		return "its name or description shares words with the report"
	}
	return "on " + card.Count(s.tally.labels[k.label].issues, "earlier issue")
}

// termReason says how often the label went with its most telling word.
func (s *suggester) termReason(k candidate, g group) string {
	var with, all int
	list := s.comparison.matches[k.term]
	for _, posting := range list[max(0, len(list)-sharedAmong):] {
		giver, marked := giverOf(s.marks.At(posting.Doc()), k.label)
		all += oneIf[int](s.examples[posting.Doc()].groups.has(g))
		with += oneIf[int](marked && giver == byPerson)
	}
	word := ""
	for token := range terms.Tokens(s.Issue.Title + "\n" + s.Issue.Body) {
		if token.Term == s.comparison.features[k.term].term {
			word = token.Text
			break
		}
	}
	return fmt.Sprintf("on %d of %d that say %q", with, max(with, all), word)
}

// carriers lists the nearest two examples that have a label.
func (s *suggester) carriers(nearest []neighbour, id labelID) string {
	var numbers []string
	for _, n := range nearest {
		giver, marked := giverOf(s.marks.At(n.example), id)
		if marked && giver == byPerson && len(numbers) < 2 {
			numbers = append(numbers, fmt.Sprintf("#%d", s.examples[n.example].number))
		}
	}
	return strings.Join(numbers, " and ")
}
