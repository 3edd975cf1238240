package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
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
	s.isProduct = unnamed || slices.ContainsFunc(s.names, s.namesProduct) || w.product == "" && w.Kind == field.Version && w.first
	s.takesBare = w.Kind == field.Version && w.first
	return s
}

// namesProduct reports whether a word is the repository's name, or a telling part of it.
func (s subject) namesProduct(name string) bool {
	name, whole := specpack.Key(name), specpack.Key(s.product)
	if name == "" || whole == "" {
		return false
	}
	parts := strings.FieldsFunc(strings.ToLower(s.product), func(r rune) bool { return !phrase.InWord(r) })
	isShortened := len(parts) > 1 && name[0] == whole[0] && strings.HasSuffix(name, parts[len(parts)-1]) // "sklearn"
	return sameName(name, whole) || len(name) >= 3 && !tools.Has(name) && (isShortened || slices.Contains(parts, name))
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
	isOwn := slices.ContainsFunc(s.names, func(own string) bool { return sameName(own, name) })
	return isOwn || s.class.Has(name) || s.class != nil && toolClasses[name] == s.class || s.isProduct && s.namesProduct(name)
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
	isPlatform := systems.Has(name) || systemsOrWords.Has(name) || browsers.Has(name) || name == "os" || name == "platform"
	return isPlatform || tools.Has(name) || toolClasses[name] != nil && name != "build"
}

// findVersion picks the mention that is most clearly the subject's.
func findVersion(t *text, s subject, about bool) (best card.Field) {
	const fewStatements, ofFamily = 4, 5
	statements := 0
	for range t.statements {
		statements++
	}
	bestRank := 0
	for _, m := range t.mentions() {
		rank := s.rank(m, about && statements <= fewStatements)
		if rank < ofFamily && s.isProduct && s.namesProduct(wordAt(phrase.Split(m.family.Value), 0)) {
			rank, m.field = ofFamily, m.family
		}
		if rank > bestRank {
			best, bestRank = m.field, rank
		}
	}
	if !exists(best) && about {
		best = findRevision(t)
	}
	if !exists(best) && s.isProduct {
		best = cmp.Or(findLoosely(t, s), findUnnumbered(t))
	}
	return best
}

// rank says how surely a mention is of the subject; 0 is not at all.
func (s subject) rank(m mention, about bool) int {
	switch {
	case m.name != "" && s.isNamed(m.name) && (m.precise || m.called):
		return 7
	case m.name != "" && s.isNamed(m.name):
		return 6
	case m.name != "": // perhaps the product, by a name that is not the repository's
		isLikely := about || m.called && strings.Contains(m.field.Value, ".") || m.used && !m.pasted && s.product == ""
		if isLikely && s.isProduct && len(s.names) == 0 && !isOtherSoftware(m.name) {
			return 1
		}
	case about:
		return 4
	case !s.isProduct, m.pasted && !strings.HasPrefix(m.field.Quote, "Version"): // a pasted "version: 3" is some file's own
	case m.called:
		return 4
	case m.used:
		return 3
	case m.precise:
		return 1
	}
	return 0
}

// findLoosely finds the product's version in its output, as in "widget@v2.4.1", or settles for "Widget 2".
func findLoosely(t *text, s subject) card.Field {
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
				return card.Field{Value: t.source[name.Start:name.End] + " " + number, Quote: t.quote(name.Start, words[i].End)}
			}
		}
	}
	return card.Field{}
}

// findRevision finds a commit's hash, or else a branch, in a text that is about the version.
func findRevision(t *text) card.Field {
	for _, fits := range []func(string) bool{isCommit, branches.Has} {
		for s := range t.statements {
			i := slices.IndexFunc(s.Words, func(w phrase.Word) bool { return fits(w.Text) })
			if i >= 0 && (isCommit(s.Words[i].Text) || wordAt(s.Words, i+1) == "branch" || len(s.Words) <= 4) {
				return t.inContext(s, i, i+1)
			}
		}
	}
	return card.Field{}
}

// findUnnumbered finds "the latest release" or "on master".
func findUnnumbered(t *text) card.Field {
	for _, s := range t.prose() {
		words := slices.Clone(s.Words)
		for i := range words {
			words[i].Code = words[i].Code && !channels.Has(words[i].Text) // on `main`
		}
		m, ok := book.Find(unnumbered, words)
		if ok && !excused(s.Words, m.From) {
			for smallWords.Has(s.Words[m.From].Text) || atVersionWords.Has(s.Words[m.From].Text) {
				m.From++
			}
			return t.inContext(s, m.From, m.To)
		}
	}
	return card.Field{}
}

// WorksIn returns a version of the product that the report says is free of the problem, or "".
func WorksIn(r Report) string {
	t, product := asWritten(r.Body), subject{isProduct: true, product: r.Product}
	for _, s := range t.prose() {
		for i, w := range s.Words {
			if !isVersion(w.Text) || clauseAt(s.Words, i)&(worksFine|fails|vague|notHere|expects) != worksFine || s.IsQuestion() {
				continue
			}
			m, ok := t.mentionAt(s, i)
			if ok && m.used && (m.name == "" && m.precise || product.namesProduct(m.name)) {
				return m.field.Value
			}
		}
	}
	return ""
}

// mention is a version in a text.
type mention struct {
	field   card.Field
	name    string     // of what, if the text says
	family  card.Field // the same with the word before the name, which may be the product's: "Widget CLI 2.4"
	called  bool       // the text calls it a version
	used    bool       // "on 2.4", "using Widget 2.4"
	precise bool       // "v2.4" or "2.4.1", not just "2.4"
	pasted  bool
}

func (t *text) mentions() []mention {
	if t.versions != nil {
		return t.versions
	}
	t.versions = []mention{}
	for s, isPasted := range t.statements {
		// In "Node 18.1 and 20.2" or "OS: 10.0, build 19045", the bare numbers are spoken for.
		spokenFor := platformKeys.Has(wordAt(s.Words, 0))
		for i := range s.Words {
			m, ok := t.mentionAt(s, i)
			m.pasted = isPasted
			own := m.name != "" || !spokenFor || m.used || m.called && wordAt(s.Words, i-2) == ","
			if ok && own && (isPasted || !excused(s.Words, i)) {
				t.versions = append(t.versions, m)
			}
			spokenFor = spokenFor || m.name != ""
		}
	}
	return t.versions
}

func (t *text) mentionAt(s sentence, i int) (mention, bool) {
	words, number := s.Words, s.Words[i].Text
	if !strings.ContainsFunc(number, isDigit) || t.isQuantity(words, i) || snip.HasSuffix(number, ".jar", ".whl", ".zip", ".gz") {
		return mention{}, false
	}
	name := strings.TrimRight(number, "0123456789.")
	if (runtimes.Has(name) || len(name) > 3 && strings.Count(number, ".") == 2) && isVersion(number[len(name):]) {
		found := t.inContext(s, i, i+1) // go1.22.1, widget2.4.1
		found.Value = name + " " + number[len(name):]
		return mention{field: found, name: name, precise: true}, true
	}
	m := mention{precise: number[0] == 'v' || strings.Count(number, ".") > 1}
	before := i - 1
	for ; versionLinks.Has(wordAt(words, before)); before-- {
		m.called = m.called || versionWords.Has(words[before].Text)
	}
	previous := wordAt(words, before)
	major := isMajor(number) && (wordAt(words, i-1) == "version" || wholeNumberedTools.Has(previous))
	isEarlier := previous == "from" && wordAt(words, i+1) == "to"
	if !isVersion(number) && !major && (!m.called || !isRevision(number)) || numberedThings.Has(previous) || isEarlier {
		return mention{}, false
	}
	m.field = t.inContext(s, i, i+1)
	if components.Has(previous) && t.isName(words, before-1) {
		before-- // "Widget CLI 2.4"
		m.name, m.field.Value = words[before].Text, t.inContext(s, before, before+2).Value+" "+m.field.Value
		before--
	} else if t.isName(words, before) {
		number := m.field.Value
		m.name, m.field.Value = previous, t.source[words[before].Start:words[before].End]+" "+number
		before--
		if t.isName(words, before) {
			m.family = t.inContext(s, before, before+2)
			m.family.Value, m.family.Quote = m.family.Value+" "+number, m.field.Quote
		}
	}
	m.used = isUse(words, before) && (m.precise || !words[i].Code)
	if isRevision(number) && !m.used && wordAt(words, i-1) != ":" && (len(words) > 4 || i+1 < len(words)) {
		return mention{}, false // "commit 1a2b3c4 broke it" is about the cause
	}
	return m, true
}

// isName reports whether words[i], which precedes a version, can say what it is the version of.
func (t *text) isName(words []phrase.Word, i int) bool {
	name := wordAt(words, i)
	if !startsWith(name, unicode.IsLetter) || productWords.Has(name) || atVersionWords.Has(name) || smallWords.Has(name) {
		return false
	}
	verb := snip.HasSuffix(name, "ed", "ing") && (i == 0 || startsWith(t.source[words[i].Start:], unicode.IsLower))
	return !verb && !strings.ContainsAny(t.source[words[i].End:words[i+1].Start], ".;\n")
}

// isUse reports whether words[i] is the "on" of "on 2.4" or the "to" of "upgraded to 2.4".
func isUse(words []phrase.Word, i int) bool {
	return atVersionWords.Has(wordAt(words, i)) && (words[i].Text != "to" || upgradeWords.Has(wordAt(words, i-1)) || isVersion(wordAt(words, i-1)))
}

// isQuantity reports whether a number is a measure, or in a path or a comparison: "2.4 s", "/lib/2.4", ">= 2.4".
func (t *text) isQuantity(words []phrase.Word, i int) bool {
	return units.Has(wordAt(words, i+1)) || snip.HasPrefix(t.source[words[i].End:], "%", "/", `\`) ||
		snip.HasSuffix(strings.TrimSuffix(t.source[:words[i].Start], " "), "/", `\`, ">=", "<=", "<", "$", "~=")
}

var (
	dotted        = lazy.Regexp(`^v?\d{1,4}\.(?:x$|\d{1,2}(?:$|[^\d.])|\d+\.)`)
	addressOrDate = lazy.Regexp(`^(?:(?:127|192|172|255)\.\d+|10\.0|0\.0|8\.8)\.\d+\.|^\d+\.\d+\.(?:19|20)\d\d$`)
)

// isVersion reports whether a word is a dotted version, and not an address, a date or a measure.
func isVersion(w string) bool {
	if !strings.Contains(w, ".") || !dotted().MatchString(w) || addressOrDate().MatchString(w) {
		return false
	}
	return strings.HasSuffix(w, ".x") || !units.Has(strings.TrimLeft(w, "0123456789."))
}

// isMajor reports whether a word can be a version with no dot: "18" or "v2".
func isMajor(w string) bool {
	w = strings.TrimPrefix(w, "v")
	return w != "" && len(w) <= 2 && strings.Trim(w, "0123456789") == ""
}

// isRevision reports whether a word can be a commit's hash or a build's number.
func isRevision(w string) bool { return len(w) >= 4 && strings.Trim(w, "0123456789abcdef") == "" }

// isCommit reports whether a word can only be a commit's hash.
func isCommit(w string) bool {
	return len(w) >= 7 && isRevision(w) && strings.ContainsFunc(w, isDigit) && strings.ContainsFunc(w, isLower)
}
