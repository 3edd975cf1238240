package classify

import (
	"cmp"
	"math"
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/phrase"
)

// rules judges a text by a pack's keywords and the general cues, with no history.
type rules struct {
	pack     *specpack.Pack
	purposes []phrase.Cues        // by category
	keywords map[string][]keyword // by their first word
	// groups are the categories that a report may be guessed into, gathered by
	// the labels of their routes. Labels cannot tell those of one group apart.
	groups   [][]int
	catchAll int // the category for a problem that shows no sign of its kind
}

type keyword struct {
	category int
	text     string
	words    []phrase.Word
}

func rulesOf(pack *specpack.Pack) *rules {
	r := &rules{pack: pack, keywords: map[string][]keyword{}, catchAll: -1}
	for i, c := range pack.Categories {
		purpose := purposeOf(c.Name)
		// A category with keywords and a name of its own is about a subject, such
		// as "billing", even if its description speaks of errors.
		if purpose == subject && len(c.Keywords) == 0 {
			purpose = purposeOf(c.Description)
		}
		r.purposes = append(r.purposes, purpose)
		for _, text := range c.Keywords {
			split := words(text)
			if len(split) > 0 {
				r.keywords[split[0].Text] = append(r.keywords[split[0].Text], keyword{i, text, split})
			}
		}
		if purpose != offTopic || len(pack.Categories) == 1 {
			r.join(i)
		}
	}
	for _, purpose := range []phrase.Cues{setup, build, subject, crash, problem} { // the last that the pack has
		i := r.plainest(purpose)
		if i >= 0 {
			r.catchAll = i
		}
	}
	return r
}

// plainest returns the category of a meaning with the shortest name, or -1:
// "bug" before "login bug".
func (r *rules) plainest(purpose phrase.Cues) int {
	best := -1
	for i, c := range r.pack.Categories {
		if r.purposes[i] == purpose && (best < 0 || len(c.Name) < len(r.pack.Categories[best].Name)) {
			best = i
		}
	}
	return best
}

func (r *rules) join(category int) {
	labels := r.pack.Categories[category].Route.Labels
	for i, group := range r.groups {
		theirs := r.pack.Categories[group[0]].Route.Labels
		if len(labels) > 0 && subset(labels, theirs) && subset(theirs, labels) {
			r.groups[i] = append(group, category)
			return
		}
	}
	r.groups = append(r.groups, []int{category})
}

// reading is what the rules make of one text.
type reading struct {
	text     text
	signs    []sign
	shows    strengths
	keywords []float64 // by category
	scores   []float64 // by category: logs of odds, up to a constant
	found    []keywordHit
}

// keywordHit is a keyword that a text has, in the weightiest zone that has it.
type keywordHit struct {
	keyword
	zone zone
}

func (r *rules) findKeywords(t text) (found []keywordHit) {
	for _, p := range t {
		for at, w := range p.words {
			for _, k := range r.keywords[w.Text] {
				if p.zone == inHeading || !sameWords(k.words, p.words[at:min(at+len(k.words), len(p.words))]) {
					continue
				}
				i := slices.IndexFunc(found, func(h keywordHit) bool { return h.category == k.category && h.text == k.text })
				if i >= 0 {
					found[i].zone = max(found[i].zone, p.zone)
				} else {
					found = append(found, keywordHit{k, p.zone})
				}
			}
		}
	}
	return found
}

// hasSign reports whether some words are one of the text's signs of these groups.
func (g *reading) hasSign(groups phrase.Cues, words []phrase.Word) bool {
	return slices.ContainsFunc(g.signs, func(s sign) bool { return s.group.Has(groups) && sameWords(s.words, words) })
}

func (r *rules) read(title, body string) reading {
	t := read(title, body, r.pack)
	g := reading{text: t, signs: t.signs(), keywords: make([]float64, len(r.purposes))}
	g.shows, g.found = strengthsOf(g.signs), r.findKeywords(t)
	extra := make([]float64, len(r.purposes))
	for _, hit := range g.found {
		c, weight := hit.category, zoneWeight[hit.zone]
		// Alarming words are for the guards to judge, even where a pack has them as keywords.
		if r.purposes[c] == security && g.hasSign(security|flawName, hit.words) {
			continue
		}
		g.keywords[c] += weight
		// A keyword that is a cue for the same thing has been counted once already.
		if g.hasSign(r.purposes[c], hit.words) {
			weight /= 3
		}
		extra[c] += weight
	}
	for i, purpose := range r.purposes {
		score := g.shows.favour(purpose) + 2.2*taper(extra[i], 1)
		switch {
		case purpose.Has(broad) && i != r.plainest(purpose):
			score -= 0.5
		case !r.supported(&g, i) && i != r.catchAll:
			score -= 3.5
		}
		g.scores = append(g.scores, score)
	}
	return g
}

// supported reports whether a category is broad, or else something in the text points to it.
func (r *rules) supported(g *reading, category int) bool {
	purpose := r.purposes[category]
	return purpose.Has(broad) || g.keywords[category] > 0 || purpose != security && g.shows[purpose] > 0
}

// best returns the first of the categories that has their highest score.
func (g *reading) best(categories []int) int {
	return slices.MaxFunc(categories, func(a, b int) int { return cmp.Compare(g.scores[a], g.scores[b]) })
}

// favour is the general cues' part of the score of a category with this meaning.
func (s strengths) favour(purpose phrase.Cues) float64 {
	// With no sign of anything, an issue is most likely a problem.
	failure := 0.4 + 0.8*taper(s[problem]+s[crash]+s[performance]/2+s[build]/3, 3)
	wish, query := 0.9*taper(s[feature], 3), 1.15*taper(s[question], 3)
	switch purpose {
	case problem:
		return failure
	case crash, build, setup, performance:
		return failure - 1 + taper(s[purpose], 2)
	case feature:
		return wish
	case question:
		return query
	case docs: // which can be wrong, or wished for
		return max(failure, wish) - 1.8 + taper(s[docs], 2)
	case security: // which the guard decides, unless its keywords insist
		return max(failure, wish) - 2
	}
	// A subject, which a report of any kind can be about.
	return max(failure, wish, query) - 0.5
}

// taper equals x at the knee, and grows ever more slowly: the tenth
// sign of something says less than the first.
func taper(x, knee float64) float64 { return knee * math.Log2(1+max(0, x)/knee) }
