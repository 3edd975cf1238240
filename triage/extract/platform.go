package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
)

func isPlatform(name string) bool {
	return systems.Has(name) || systemsOrWords.Has(name) || name == "os" || browsers.Has(name) || browsersOrWords.Has(name)
}

func findOS(t *text, about bool) (card.Field, bool) {
	return findPlatform(t, systems, systemsOrWords, about)
}

func findBrowser(t *text, about bool) (card.Field, bool) {
	return findPlatform(t, browsers, browsersOrWords, about)
}

// findPlatform picks the system or browser that the writer most clearly uses.
// Names of the doubtful class are also ordinary words: "windows", "edge".
func findPlatform(t *text, certain, doubtful *phrase.Class, about bool) (card.Field, bool) {
	var best card.Field
	bestRank := 0
	for s, isPasted := range t.statements {
		for i, w := range s.Words {
			sure := certain.Has(w.Text) || certain == systems && w.Text == "os" && wordAt(s.Words, i+1) == "x"
			if !sure && !doubtful.Has(w.Text) {
				continue
			}
			end := t.platformEnd(s.Words, i)
			if rank := t.platformRank(s, i, end, sure, isPasted, about); rank > bestRank && (isPasted || !excused(s.Words, i)) {
				best, bestRank = t.inContext(s, i, end), rank
			}
		}
	}
	return best, bestRank > 0
}

// platformEnd returns the end of "Windows 11 Pro", given its start.
func (t *text) platformEnd(words []phrase.Word, i int) int {
	for i++; i < len(words) && strings.Trim(t.source[words[i-1].End:words[i].Start], " -") == ""; i++ {
		w := words[i].Text
		number := startsWith(strings.TrimPrefix(w, "v"), isDigit) && !units.Has(wordAt(words, i+1))
		if !number && !systemDetails.Has(w) {
			break
		}
	}
	return i
}

// platformRank says how surely s.words[i:end] is what the writer uses; 0 is not at all.
func (t *text) platformRank(s sentence, i, end int, sure, isPasted, about bool) int {
	w, previous, next := s.Words[i], wordAt(s.Words, i-1), wordAt(s.Words, end)
	before, after := t.source[s.Start:w.Start], t.source[w.End:]
	detailed := end > i+1
	// Lower-case "windows" is a system in "on windows" and "windows 10", and not in "two windows".
	meant := sure || startsWith(t.source[w.Start:], unicode.IsUpper) && (i > 0 || len(s.Words) <= 3 || detailed) ||
		w.Text != "edge" && (previous == "on" || previous == "under" || previous == ":" || detailed && len(wordAt(s.Words, i+1)) >= 2)
	if determiners.Has(previous) {
		previous = wordAt(s.Words, i-2)
	}
	keyed := i > 0 && i < 6 && platformKeys.Has(s.Words[0].Text) && (i == 1 || strings.ContainsAny(before, ":="))
	target := hasPrefix(after, "/amd64", "/arm64")
	embedded := hasSuffix(before, "/", "-", `\`, ".", "::") || !detailed && hasPrefix(after, "-", `\`, "/", ":") && !hasPrefix(after, ": ", ":\r", ":\n")
	switch {
	case !meant && (!about || len(s.Words) > 2):
		return 0
	case keyed && detailed:
		return 5
	case keyed:
		return 4
	case target, previous == "on" && hasPrefix(after, "/"):
		return 2
	case embedded, w.Code && !about, isPasted && !about && previous != "on" && (i > 0 || !detailed):
		return 0
	case detailed:
		return 3
	case onWords.Has(previous) && !ofPlatformWords.Has(next), machineWords.Has(next), about:
		return 2
	case len(s.Words) <= 3 && (sure || w.Text == "windows"), hasSuffix(before, "[", "(") && hasPrefix(after, "]", ")"),
		sure && previous == "," && (next == "," || next == ""):
		return 1
	}
	return 0
}

// findEnvironment settles for the system or the browser.
func findEnvironment(t *text, about bool) (card.Field, bool) {
	if found, ok := findOS(t, about); ok {
		return found, true
	}
	return findBrowser(t, about)
}

func findInstall(t *text, product string) (card.Field, bool) {
	for _, s := range t.prose() {
		if s.cues.Has(installs) {
			m, _ := book.Find(installs, s.Words)
			return t.inContext(s, m.From, m.To), true
		}
	}
	for found := range t.commands {
		if containsAny(found.Value, " install ", " add ", " i ") && product != "" && strings.Contains(strings.ToLower(found.Value), strings.ToLower(product)) {
			return found, true
		}
	}
	return card.Field{}, false
}
