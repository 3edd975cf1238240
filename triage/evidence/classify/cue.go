package classify

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/phrase"
)

//go:embed cues.txt
var cueList string

var book = phrase.NewBook("classify/cues.txt", cueList)

// The groups of cues.txt. Each of the first ten speaks for the categories of one purpose.
var (
	problem     = purposeGroup(specpack.Bug)
	crash       = purposeGroup(specpack.Runtime)
	build       = purposeGroup(specpack.Build)
	setup       = purposeGroup(specpack.Setup)
	performance = purposeGroup(specpack.Performance)
	feature     = purposeGroup(specpack.Feature)
	question    = purposeGroup(specpack.Question)
	docs        = purposeGroup(specpack.Docs)
	security    = purposeGroup(specpack.Security)
	offTopic    = purposeGroup(specpack.OffTopic)

	howTo      = book.Group("howTo")
	flawName   = book.Group("flawName")
	attack     = book.Group("attack")
	intrusion  = book.Group("intrusion")
	memoryFlaw = book.Group("memoryFlaw")
	known      = book.Group("known")
	moderation = book.Group("moderation")
	grave      = book.Group("grave")
	blocking   = book.Group("blocking")
	slight     = book.Group("slight")
	kindLabel  = book.Group("kindLabel")
	eitherKind = book.Group("eitherKind")
	attests    = book.Group("attests")

	afterNoun = book.Class("$after_noun")

	// broad is the purposes that nearly any issue could have.
	broad    = problem | feature | question
	problems = problem | crash | build | setup | performance
)

// subject is the purpose of a category such as "billing": none that the cues know.
const subject phrase.Cues = 0

var byPurpose = map[string]phrase.Cues{}

func purposeGroup(name string) phrase.Cues {
	byPurpose[name] = book.Group(name)
	return byPurpose[name]
}

// purposeOf says what a category or an issue type is for.
func purposeOf(name string) phrase.Cues { return byPurpose[specpack.PurposeOf(name)] }

// sign is a wording that a text has, in the weightiest zone that has it.
type sign struct {
	*phrase.Phrase
	words []phrase.Word
	zone  zone
	group phrase.Cues // the phrase's, but security for the name of a flaw that is meant as one
}

// isTag reports whether the sign is only the word "bug", which forms put in titles.
func (s sign) isTag() bool { return s.zone == inTitle && s.words[len(s.words)-1].Text == "bug" }

// signs returns each of the text's signs once.
func (t text) signs() (found []sign) {
	for _, p := range t {
		for m := range book.Matches(p.words) {
			// Output says nothing of what its reporter wants.
			if p.zone == inHeading && m.From > 0 || p.zone == inOutput && !m.Cue.Has(problems|known) {
				continue
			}
			s := sign{m.Phrase, p.words[m.From:m.To], p.zone, m.Cue}
			if m.Cue == flawName && headsPhrase(p.words, m) {
				s.group = security
			}
			i := slices.IndexFunc(found, func(old sign) bool { return old.Phrase == s.Phrase && sameWords(old.words, s.words) })
			if i < 0 {
				found = append(found, s)
			} else if s.zone > found[i].zone {
				found[i] = s
			}
		}
	}
	return found
}

// headsPhrase tells "SQL injection in the search box" from "the SQL injection
// rule", where the words only say which rule is meant.
func headsPhrase(words []phrase.Word, m phrase.Match) bool {
	return m.To == len(words) || afterNoun.Has(words[m.To].Text) || strings.ContainsAny(words[m.To].Text, "?0123456789")
}

func sameWords(a, b []phrase.Word) bool {
	return slices.EqualFunc(a, b, func(x, y phrase.Word) bool { return x.Text == y.Text })
}

// strengths is how strongly a text shows each group.
type strengths map[phrase.Cues]float64

func strengthsOf(signs []sign) strengths {
	total := strengths{}
	for _, s := range signs {
		total[s.group] += s.Weight * zoneWeight[s.zone]
	}
	return total
}

// failure is how strongly the text says that something goes wrong.
func (s strengths) failure() float64 { return s[problem] + s[crash] + s[performance] }
