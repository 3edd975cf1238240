package learn

import "github.com/docket/docket/specpack"

// group is a set of labels that answer one question about an issue. An issue
// with no label of a group says little about that group.
type group uint8

const (
	topics group = iota // what it is about
	kinds               // whether it is a bug, a request or a question
	types               // GitHub's issue types
	groups

	// workflow labels say where an issue stands, which its text does not. They are never proposed.
	workflow = groups
)

type groupSet uint8

func (s groupSet) has(g group) bool      { return s&(1<<g) != 0 }
func (s groupSet) with(g group) groupSet { return s | 1<<g }

// minUses is how often a label must have been given before its use says what it is.
const minUses = 6

// groupOf tells what a label is by its name or, if that does not say, by its use so far.
func (p *predictor) groupOf(id labelID) group {
	name, use := &p.names[id], &p.tally.labels[id]
	switch {
	case p.labels[id].isType:
		return types
	case name.Role == specpack.KindLabel:
		return kinds
	case name.Role == specpack.WorkflowLabel:
		return workflow
	case name.Role == specpack.TopicLabel || use.given() < minUses:
		return topics
	case use.share(removed) > 0.6 || use.share(awaited) > 0.7 || p.tally.endsIssues(use):
		return workflow
	case p.tally.replacesKinds(use) || name.MentionsKind && use.issues > p.tally.issues/5:
		return kinds
	}
	return topics
}

// given counts the issues that have or had the label.
func (u *labelTally) given() int { return u.issues + u.fates[removed] }

func (u *labelTally) share(kind fateKind) float64 {
	return float64(u.fates[kind]) / float64(max(1, u.given()))
}

// endsIssues reports whether issues with a label are dismissed far more often
// than others, of which a stale bot may dismiss most.
func (t *tally) endsIssues(use *labelTally) bool {
	others := t.all
	others.issues -= use.issues
	others.fates[dismissed] -= use.fates[dismissed]
	return 1-use.share(dismissed) < (1-others.share(dismissed))/5
}

// replacesKinds reports whether a common label stands in place of the kinds,
// where most labels stand beside them.
func (t *tally) replacesKinds(use *labelTally) bool {
	const minIssues = 20
	if use.issues < max(minIssues, t.issues/20) || t.all.withKind < t.all.issues/10 {
		return false
	}
	return use.withKind*t.all.issues*10 < t.all.withKind*use.issues
}

// Topics returns the labels that say what issues are about, and that a policy allows.
func (m *Model) Topics(policy specpack.LabelPolicy) (names []string) {
	p := m.predictorAt(present)
	for id, l := range m.labels {
		if p.groupOf(labelID(id)) == topics && policy.Allows(l.name) {
			names = append(names, l.name)
		}
	}
	return names
}

// NeedsInfoLabel returns the label that maintainers give with a question and
// take off after the answer, or "" if there is none.
func (m *Model) NeedsInfoLabel() string {
	p := m.predictorAt(present)
	best, most := "", minUses-1
	for id, use := range p.tally.labels {
		if use.fates[awaited] > most && use.share(awaited) > 0.6 && p.groupOf(labelID(id)) == workflow {
			best, most = m.labels[id].name, use.fates[awaited]
		}
	}
	return best
}

// company is how the compared issues that have a topic are labelled, seen from one label.
type company struct {
	issues               int
	with, together       []int // by label: the issues that have it, and those that also have ours
	withOne, withSeveral int   // labels of our family
}

func (p *predictor) companyOf(a labelID) company {
	c, family := company{with: make([]int, len(p.labels)), together: make([]int, len(p.labels))}, p.names[a].Family
	for i := p.tally.firstCompared; i < p.tally.examples; i++ {
		if p.examples[i].pull || !p.examples[i].groups.has(topics) {
			continue
		}
		marks, members := p.marks.At(i), 0
		_, hasA := giverOf(marks, a)
		for _, m := range marks {
			c.with[m.label]++
			c.together[m.label] += oneIf[int](hasA)
			members += oneIf[int](family != "" && p.names[m.label].Family == family)
		}
		c.issues++
		c.withOne += oneIf[int](members == 1)
		c.withSeveral += oneIf[int](members > 1)
	}
	return c
}

// exclusive reports whether people hardly ever give an issue both labels: they
// are of a family of which an issue has one, or are common and never meet.
func (s *suggester) exclusive(a, b labelID) bool {
	g := s.groupOf(a)
	if g != topics || g != s.groupOf(b) {
		return g == s.groupOf(b)
	}
	const seldom = 20 // once in so many
	c := once(s.companies, a, func() company { return s.companyOf(a) })
	oneOfFamily := s.names[a].Family == s.names[b].Family && c.withOne >= minUses && c.withSeveral*seldom <= c.withOne
	byChance := c.with[a] * c.with[b] / max(1, c.issues)
	return oneOfFamily || byChance >= 4 && c.together[b]*seldom < byChance
}
