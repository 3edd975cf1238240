package classify

import (
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/evidence/terms"
	"github.com/docket/docket/triage/extract"
	"github.com/docket/docket/triage/thread"
)

// offTopic reports whether a text is spam, or what the pack's keywords call off topic, and
// shows no sign of being about software. That sends a reporter away, so several signs must agree.
func (r *rules) offTopic(g *reading) bool {
	s := g.shows
	spam, byPack := s[offTopic], 0.0
	for _, hit := range g.found {
		switch {
		case r.purposes[hit.category] != offTopic:
		case g.hasSign(offTopic, hit.words):
			spam += 2 * zoneWeight[hit.zone]
		default:
			byPack += 2 * zoneWeight[hit.zone]
		}
	}
	hasBugHeading := slices.ContainsFunc(g.signs, func(one sign) bool { return one.zone == inHeading && one.group == problem })
	switch {
	case s[moderation] > 0:
		spam = 0
	case hasSymptom(g.signs) || hasBugHeading: // a bug in a shop or a casino
		spam /= 3
	}
	technical := s.failure() + s[feature]/2 + s[docs]/2
	if slices.ContainsFunc(g.text, func(p passage) bool { return p.zone == inOutput }) {
		technical += 3
	}
	return spam+byPack >= max(2.5, 1.5+1.5*technical)
}

// OffTopicReply reports whether a later comment on an issue is plainly off topic.
func OffTopicReply(comment string, issue thread.Issue, pack *specpack.Pack) bool {
	// A pack's keywords describe reports. In a reply, "how do I" is a fair thing to ask.
	s := strengthsOf(read("", comment, pack).signs())
	if s[offTopic] < 1.5 || s[moderation] > 0 || s[offTopic] < 2*(s[problem]+s[crash]) {
		return false
	}
	topic := terms.Set(issue.Title + "\n" + history.Excerpt(issue.Body))
	var shared, all float64
	for token := range terms.Tokens(history.Excerpt(extract.OwnWords(comment, pack))) {
		all++
		if topic[token.Term] {
			shared++
		}
	}
	return shared < all/8
}
