package learn

import (
	"net/url"
	"path"
	"strings"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/thread"
)

// oftenAsked is a share of first replies, by weight. It is a little above that of all issues in the trackers measured.
const oftenAsked = 0.3

// minReplies is how many replies it takes to show what maintainers do not do.
const minReplies = 20

// Habits is how a repository's maintainers treat issues like one.
type Habits struct {
	// Their first reply to the similar issues often asked for more, or seldom did.
	// Neither is set while the past is too short to tell.
	OftenAsked, SeldomAsked bool
	// Forum is where they keep sending people, if anywhere.
	Forum string
}

// referral is a maintainer's link to the front page of a forum.
type referral struct {
	place
	address string
}

// Habits returns what the first replies to similar issues, and the latest referrals, have in common.
func (m *Model) Habits(q Question, similar Neighbours) (h Habits) {
	weights := similar.weights()
	end := horizon(q.Issue, q.Replay)
	total, asked, askedOf := float64(remoteWeight), 0.0, 0
	replies := m.replies.list[:countBefore(m.replies.list, end)]
	for _, r := range replies {
		weight := weights.of(r.number)
		if !r.first || weight == 0 {
			continue
		}
		total += weight
		if moves[r.move] == Ask {
			asked += weight
			askedOf++
		}
	}
	h.OftenAsked = askedOf >= minCopies && asked >= oftenAsked*total
	h.SeldomAsked = !h.OftenAsked && len(replies) >= minReplies

	known := m.referrals[:countBefore(m.referrals, end)]
	var latest []string
	for _, r := range known[max(0, len(known)-maxCopies):] {
		latest = append(latest, r.address)
	}
	address, copies := commonest(latest)
	if copies >= minCopies {
		h.Forum = address
	}
	return h
}

// addReferral keeps an issue's first referral.
func (u *update) addReferral(t thread.Thread) {
	for _, c := range t.Comments {
		if !isReply(c, t.Issue) || !strings.Contains(c.Body, "https://") {
			continue
		}
		address := forumIn(withoutQuotes(c.Body, ""))
		if address != "" {
			u.referrals = append(u.referrals, referral{place{c.CreatedAt.Unix(), int32(t.Number)}, address})
			return
		}
	}
}

// forumIn returns the first link to a forum's front page. A link to one of its threads is an answer instead.
func forumIn(text string) string {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n()<>[]", r) }) {
		if !strings.HasPrefix(field, "https://") {
			continue
		}
		link, err := url.Parse(strings.TrimRight(field, "/.,;:!"))
		if err != nil || link.RawQuery+link.Fragment != "" || link.User != nil {
			continue
		}
		if specpack.NamesForum(path.Base(link.Host + link.Path)) {
			return link.String()
		}
	}
	return ""
}
