package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

// mention is a version in a text.
type mention struct {
	field   card.Field
	name    string     // of what, if the text says
	family  card.Field // the same with the word before the name, which may be the product's: "Widget CLI 2.4"
	called  bool       // the text calls it a version
	used    bool       // "on 2.4", "using Widget 2.4"
	precise bool       // "v2.4" or "2.4.1", not just "2.4"
	alone   bool       // its sentence says little else
	pasted  bool
}

func (t *text) mentions() []mention {
	return t.versions.get(func() (mentions []mention) {
		for s, isPasted := range t.statements {
			// In "Node 18.1 and 20.2" or "OS: 10.0, build 19045", the bare numbers are spoken for.
			spokenFor := platformKeys.Has(wordAt(s.Words, 0)) && wordAt(s.Words, 0) != "environment"
			for i := range s.Words {
				m, ok := t.mentionAt(s, i)
				if !ok {
					continue
				}
				own := m.name != "" || !spokenFor || m.used || m.called && wordAt(s.Words, i-2) == ","
				if m.pasted = isPasted; own && (isPasted || !excused(s.Words, i)) {
					mentions = append(mentions, m)
				}
				spokenFor = spokenFor || m.name != ""
			}
		}
		return mentions
	})
}

func (t *text) mentionAt(s sentence, i int) (mention, bool) {
	words, number := s.Words, s.Words[i].Text
	if !strings.ContainsFunc(number, isDigit) || t.isQuantity(words, i) || hasSuffix(number, ".jar", ".whl", ".zip", ".gz") {
		return mention{}, false
	}
	if name := strings.TrimRight(number, "0123456789."); (runtimes.Has(name) || len(name) > 3 && strings.Count(number, ".") == 2) && isVersion(number[len(name):]) {
		field := t.inContext(s, i, i+1) // go1.22.1, widget2.4.1
		field.Value = name + " " + number[len(name):]
		return mention{field: field, name: name, precise: true}, true
	}
	m := mention{precise: number[0] == 'v' || strings.Count(number, ".") > 1, alone: len(words) <= 3}
	before := i - 1
	for ; versionLinks.Has(wordAt(words, before)); before-- {
		m.called = m.called || versionWords.Has(words[before].Text)
	}
	previous := wordAt(words, before)
	major := isMajor(number) && (wordAt(words, i-1) == "version" || wholeNumberedTools.Has(previous))
	if !isVersion(number) && !major && (!m.called || !isRevision(number)) || numberedThings.Has(previous) || previous == "from" && wordAt(words, i+1) == "to" {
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
		if before--; t.isName(words, before) {
			m.family = t.inContext(s, before, before+2)
			m.family.Value, m.family.Quote = m.family.Value+" "+number, m.field.Quote
		}
	}
	m.used = t.isUse(words, before) && (m.precise || !words[i].Code)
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
	verb := hasSuffix(name, "ed", "ing") && (i == 0 || startsWith(t.source[words[i].Start:], unicode.IsLower))
	return !verb && !strings.ContainsAny(t.source[words[i].End:words[i+1].Start], ".;\n")
}

// isUse reports whether words[i] is the "on" of "on 2.4" or the "to" of "upgraded to 2.4".
func (t *text) isUse(words []phrase.Word, i int) bool {
	if wordAt(words, i) == "to" {
		return upgradeWords.Has(wordAt(words, i-1)) || isVersion(wordAt(words, i-1))
	}
	if wordAt(words, i) == "at" {
		return versionWords.Has(wordAt(words, i+1))
	}
	return atVersionWords.Has(wordAt(words, i)) && strings.Trim(t.source[words[i].End:words[i+1].Start], " \r\n`*") == ""
}

// isQuantity reports whether a number is a measure, or in a path or a comparison: "2.4 s", "/lib/2.4", ">= 2.4".
func (t *text) isQuantity(words []phrase.Word, i int) bool {
	before := strings.TrimSuffix(t.source[:words[i].Start], " ")
	return units.Has(wordAt(words, i+1)) || hasPrefix(t.source[words[i].End:], "%", "/", `\`) ||
		hasSuffix(before, "/", `\`, ">=", "<=", "<", "$", "~=") || strings.HasSuffix(before, ">") && !strings.HasSuffix(before, "=>")
}

// isVersion reports whether a word is a dotted version, and not an address or a date.
func isVersion(w string) bool {
	w = strings.TrimPrefix(w, "v")
	digits := w[:len(w)-len(strings.TrimLeft(w, "0123456789."))]
	parts := strings.Split(digits, ".")
	switch {
	case len(parts) < 2 || parts[0] == "" || len(parts[0]) > 4 || units.Has(w[len(digits):]) && !strings.HasSuffix(digits, "."):
		return false
	case len(parts) == 2:
		return len(parts[1]) <= 2 && (parts[1] != "" || w[len(digits):] == "x")
	case len(parts) == 3:
		return len(parts[2]) != 4 || !hasPrefix(parts[2], "19", "20")
	}
	return !hasPrefix(digits, "127.", "192.", "172.", "10.0.0.", "0.0.0.", "255.", "8.8.")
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
