package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
)

func findOS(t *text, about bool) card.Field {
	return findPlatform(t, systems, systemsOrWords, about)
}

func findBrowser(t *text, about bool) card.Field {
	return findPlatform(t, browsers, browsersOrWords, about)
}

// findPlatform picks the system or browser that the writer most clearly uses.
// Names of the doubtful class are also ordinary words: "windows", "edge".
func findPlatform(t *text, certain, doubtful *phrase.Class, about bool) card.Field {
	var best card.Field
	bestRank := 0
	for s, isPasted := range t.statements {
		for i, w := range s.Words {
			sure := certain.Has(w.Text) || certain == systems && w.Text == "os" && wordAt(s.Words, i+1) == "x"
			if !sure && !doubtful.Has(w.Text) {
				continue
			}
			end := t.platformEnd(s.Words, i)
			rank := t.platformRank(s, i, end, sure, isPasted, about)
			if rank > bestRank && !excused(s.Words, i) {
				best, bestRank = t.inContext(s, i, end), rank
			}
		}
	}
	return best
}

// platformEnd returns the end of "Windows 11 Pro", given its start.
func (t *text) platformEnd(words []phrase.Word, i int) int {
	for i++; i < len(words) && strings.Trim(t.source[words[i-1].End:words[i].Start], " -") == ""; i++ {
		w := words[i].Text
		if !systemDetails.Has(w) && (!startsWith(strings.TrimPrefix(w, "v"), isDigit) || units.Has(wordAt(words, i+1))) {
			break
		}
	}
	return i
}

// platformRank says how surely s.words[i:end] is what the writer uses; 0 is not at all.
func (t *text) platformRank(s sentence, i, end int, sure, isPasted, about bool) int {
	w, previous, next := s.Words[i], wordAt(s.Words, i-1), wordAt(s.Words, end)
	before, after := t.source[s.Start:w.Start], t.source[w.End:]
	detailed, brief := end > i+1, len(s.Words) <= 3
	// Lower-case "windows" is a system in "on windows" and "windows 10", and not in "two windows".
	capitalised := startsWith(t.source[w.Start:], unicode.IsUpper) && (i > 0 || brief)
	meant := sure || capitalised || previous == "on" || detailed || about && brief
	if determiners.Has(previous) {
		previous = wordAt(s.Words, i-2)
	}
	keyed := i > 0 && i < 6 && platformKeys.Has(s.Words[0].Text)
	inPath := snip.HasSuffix(before, "/", "-", `\`, ".", "::") || !detailed && snip.HasPrefix(after, "-", `\`, "/", ":") && !snip.HasPrefix(after, ": ", ":\r", ":\n")
	inOutput := !about && (w.Code || isPasted && previous != "on" && (i > 0 || !detailed))
	switch {
	case !meant:
		return 0
	case keyed && detailed:
		return 5
	case keyed:
		return 4
	case snip.HasPrefix(after, "/amd64", "/arm64"), previous == "on" && snip.HasPrefix(after, "/"):
		return 2
	case inPath, inOutput:
		return 0
	case detailed:
		return 3
	case onWords.Has(previous), machineWords.Has(next), about:
		return 2
	case brief, snip.HasSuffix(before, "[", "(") && snip.HasPrefix(after, "]", ")"), previous == "," && (next == "," || next == ""):
		return 1
	}
	return 0
}

func findInstall(t *text, product string) card.Field {
	for _, s := range t.prose() {
		if s.cues.Has(installs) {
			m, _ := book.Find(installs, s.Words)
			return t.inContext(s, m.From, m.To)
		}
	}
	for found := range t.commands {
		if product != "" && snip.Contains(found.Value, " install ", " add ", " i ") && strings.Contains(strings.ToLower(found.Value), strings.ToLower(product)) {
			return found
		}
	}
	return card.Field{}
}
