package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// toolClasses gives the class of cues.txt that a word in a field's name stands for.
var toolClasses = map[string]*phrase.Class{
	"runtime": runtimes, "interpreter": runtimes, "language": runtimes,
	"build": buildTools, "tool": buildTools, "compiler": buildTools, "toolchain": buildTools,
	"dependency": tools, "dependencies": tools,
}

// subject is what a field wants the version of.
type subject struct {
	names     []string      // "docker", for docker_version
	class     *phrase.Class // or any of a class of tools
	isProduct bool          // so a version with no name is its own
	takesBare bool          // a label that is only "Version" is its own
	product   string        // the repository's name
}

func subjectOf(w *want) subject {
	s := subject{product: w.product}
	for _, name := range w.Rest {
		switch {
		case toolClasses[name] != nil:
			s.class = toolClasses[name]
		case !productWords.Has(name):
			s.names = append(s.names, name)
		}
	}
	unnamed := len(s.names) == 0 && s.class == nil
	s.isProduct = unnamed || slices.ContainsFunc(s.names, s.namesProduct) || w.product == "" && w.Kind == Version && w.first
	s.takesBare = w.Kind == Version && w.first
	return s
}

// namesProduct reports whether a word is the repository's name, or a telling part of it.
func (s subject) namesProduct(name string) bool {
	if s.product == "" || name == "" {
		return false
	}
	name, whole := specpack.Key(name), specpack.Key(s.product)
	if sameName(name, whole) {
		return true
	}
	parts := strings.FieldsFunc(strings.ToLower(s.product), func(r rune) bool { return !phrase.InWord(r) })
	if len(name) < 3 || len(parts) < 2 || tools.Has(name) {
		return false
	}
	// Such as "sklearn".
	shortened := name[0] == whole[0] && strings.HasSuffix(name, parts[len(parts)-1])
	return shortened || slices.Contains(parts, name)
}

// sameName takes "node", "nodejs" and "node.js" for one name.
func sameName(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	ending, ok := strings.CutPrefix(a, b)
	return ok && slices.Contains([]string{"", "js", ".js", "ql", "lang", "c", "3"}, ending)
}

func (s subject) isNamed(name string) bool {
	return s.class.Has(name) || s.class != nil && toolClasses[name] == s.class && name != "build" || slices.ContainsFunc(s.names, func(own string) bool { return sameName(own, name) }) ||
		s.isProduct && s.namesProduct(name)
}

// isLabelledBy reports whether "… version" is about the subject.
func (s subject) isLabelledBy(l label) bool {
	// The name may stand in an aside: "Neovim version (nvim -v)".
	inAside := slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(l.name, "("+name+" ") })
	if inAside || s.takesBare && len(l.Rest) == 0 && l.rank == inlineRank || slices.ContainsFunc(l.Rest, s.isNamed) {
		return true
	}
	return s.isProduct && !slices.ContainsFunc(l.Rest, func(name string) bool {
		return !productWords.Has(name) && (s.product != "" || len(s.names) > 0 || isOtherSoftware(name))
	})
}

// isOtherSoftware reports whether a word names a tool, a class of them or a platform. A build may be the product's.
func isOtherSoftware(name string) bool {
	return tools.Has(name) || isPlatform(name) || name == "platform" || name == "vm" || toolClasses[name] != nil && name != "build"
}

// findVersion picks the mention that is most clearly the subject's.
func findVersion(t *text, s subject, about bool) (card.Field, bool) {
	const fewStatements = 4
	statements := 0
	for range t.statements {
		statements++
	}
	var best card.Field
	bestRank := 0
	for _, m := range t.mentions() {
		rank := s.rank(m, about && (statements <= fewStatements || m.name == "" && m.precise && !m.pasted))
		if words := phrase.Split(m.family.Value); rank < 5 && s.isProduct && s.namesProduct(wordAt(words, 0)) {
			rank, m.field = 5, m.family
		}
		if rank > bestRank {
			best, bestRank = m.field, rank
		}
	}
	if bestRank == 0 && about {
		if found, ok := findRevision(t); ok {
			return found, true
		}
	}
	if bestRank == 0 && s.isProduct {
		return findLoosely(t, s)
	}
	return best, bestRank > 0
}

func (s subject) rank(m mention, about bool) int {
	if m.name == "" {
		return s.rankUnnamed(m, about)
	}
	switch {
	case s.isNamed(m.name) && (m.precise || m.called):
		return 7
	case s.isNamed(m.name):
		return 6
	case !s.isProduct || len(s.names) > 0 || isOtherSoftware(m.name):
		return 0
	case about, m.called && strings.Contains(m.field.Value, "."), m.used && !m.pasted && s.product == "":
		return 1 // perhaps the product, by a name that is not the repository's
	}
	return 0
}

func (s subject) rankUnnamed(m mention, about bool) int {
	switch {
	case about:
		return 4
	case !s.isProduct:
		return 0
	case m.pasted && m.called && strings.HasPrefix(m.field.Quote, "Version"), !m.pasted && m.called:
		return 4 // a pasted "version: 3" is some file's own
	case !m.pasted && m.used:
		return 3
	case !m.pasted && m.precise && (m.alone || strings.HasPrefix(m.field.Value, "v")):
		return 2
	case !m.pasted && m.precise:
		return 1
	}
	return 0
}

// findLoosely finds the product's version in its output, as in "widget@v2.4.1",
// or else settles for "Widget 2" or a version with no number.
func findLoosely(t *text, s subject) (card.Field, bool) {
	for _, l := range t.lines {
		if l.role != pasted && l.role != prose || !strings.ContainsFunc(l.text, isDigit) {
			continue
		}
		words := phrase.Span(t.source, l.start, l.start+min(len(l.text), shapeWindow)).Words
		for i := 1; i < len(words); i++ {
			name, number := words[i-1], words[i].Text
			gap := t.source[name.End:words[i].Start]
			if i > 1 && components.Has(name.Text) && !s.namesProduct(name.Text) {
				name = words[i-2]
			}
			major := l.role == prose && gap == " " && isMajor(number) && !t.isQuantity(words, i)
			if (major || isVersion(number) && strings.Trim(gap, "(@=") == "") && s.namesProduct(name.Text) && !excused(words, i) {
				return card.Field{Value: t.source[name.Start:name.End] + " " + number, Quote: t.quote(name.Start, words[i].End)}, true
			}
		}
	}
	return findUnnumbered(t)
}

// findRevision finds a commit's hash, or else a branch, in a text that is about the version.
func findRevision(t *text) (card.Field, bool) {
	for _, fits := range []func(string) bool{isCommit, branches.Has} {
		for s := range t.statements {
			i := slices.IndexFunc(s.Words, func(w phrase.Word) bool { return fits(w.Text) })
			if i >= 0 && (isCommit(s.Words[i].Text) || wordAt(s.Words, i+1) == "branch" || len(s.Words) <= 4) {
				return t.inContext(s, i, i+1), true
			}
		}
	}
	return card.Field{}, false
}

// findUnnumbered finds "the latest release" or "on master".
func findUnnumbered(t *text) (card.Field, bool) {
	for _, s := range t.prose() {
		words := slices.Clone(s.Words)
		for i := range words {
			words[i].Code = words[i].Code && !channels.Has(words[i].Text) // on `main`
		}
		if m, ok := book.Find(unnumbered, words); ok && !excused(s.Words, m.From) {
			for smallWords.Has(s.Words[m.From].Text) || atVersionWords.Has(s.Words[m.From].Text) {
				m.From++
			}
			return t.inContext(s, m.From, m.To), true
		}
	}
	return card.Field{}, false
}

// WorksIn returns a version of the product that the report says is free of the problem, or "".
func WorksIn(r Report) string {
	t, product := asWritten(r.Body), subject{isProduct: true, product: r.Product}
	for _, s := range t.prose() {
		for i, w := range s.Words {
			if !isVersion(w.Text) || clauseAt(s.Words, i)&(worksFine|fails|vague|notHere|expects) != worksFine || s.IsQuestion() {
				continue
			}
			if m, ok := t.mentionAt(s, i); ok && m.used && (m.name == "" && m.precise || product.namesProduct(m.name)) {
				return m.field.Value
			}
		}
	}
	return ""
}
