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

// exclusive reports whether people hardly ever give an issue both labels: they
// are of a family of which an issue has one, or are common and never meet.
func (p *predictor) exclusive(a, b labelID) bool {
	if g := p.groupOf(a); g != topics || g != p.groupOf(b) {
		return g == p.groupOf(b)
	}
	family := p.names[a].Family
	if family != p.names[b].Family {
		family = ""
	}
	var withA, withB, withBoth, withTopic, withOne, withSeveral int
	for i := p.tally.firstCompared; i < p.tally.examples; i++ {
		if p.examples[i].pull || !p.examples[i].groups.has(topics) {
			continue
		}
		marks, members := p.marks.At(i), 0
		_, hasA := giverOf(marks, a)
		_, hasB := giverOf(marks, b)
		for _, m := range marks {
			if family != "" && p.names[m.label].Family == family {
				members++
			}
		}
		withTopic++
		withA, withB, withBoth = withA+oneIf[int](hasA), withB+oneIf[int](hasB), withBoth+oneIf[int](hasA && hasB)
		withOne, withSeveral = withOne+oneIf[int](members == 1), withSeveral+oneIf[int](members > 1)
	}
	const seldom = 20 // once in so many
	byChance := withA * withB / max(1, withTopic)
	return withOne >= minUses && withSeveral*seldom <= withOne || byChance >= 4 && withBoth*seldom < byChance
}
