package triage

import (
	"slices"

	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/classify"
	"github.com/docket/docket/triage/thread"
)

// withholdDisclosures judges the report and each participant's comment as they
// stand now, whatever the conversation took them for earlier. A comment that may
// describe a vulnerability is taken out, so that no later stage can quote it.
// The agents judge everyone else's text as they send it.
func (r *run) withholdDisclosures() {
	r.disclosure = classify.Discloses(r.thread.Title, r.thread.Body, r.Pack)
	for i, c := range r.thread.Comments {
		if !r.talk.FromParticipant(c) {
			continue
		}
		found := classify.Discloses("", c.Body, r.Pack)
		if found == classify.NoDisclosure {
			continue
		}
		r.thread.Comments[i].Body = agent.Withheld
		if slices.ContainsFunc(r.talk.Pending(), func(p thread.Comment) bool { return p.ID == c.ID }) {
			r.disclosure = max(r.disclosure, found)
		}
	}
}

// keepQuiet takes the comment off a card about what may be a vulnerability. Only
// the request to report it privately goes out, or what a maintainer asked for.
func (r *run) keepQuiet(c *card.Card) {
	if r.disclosure == classify.NoDisclosure || c.Draft == nil || c.Decision == card.Redirect {
		return
	}
	if r.opts.Choice.Form != "" {
		c.Warnings = append(c.Warnings, "This may describe a vulnerability, and the comment may quote it.")
		return
	}
	c.Warnings = append(c.Warnings, "This may describe a vulnerability, so no model reads it and no comment is proposed.")
	c.Draft, c.Turn.Asked = r.withoutComment(*c.Draft), nil
}

// withoutComment also drops the needs-info label, which must not stand without its question.
func (r *run) withoutComment(p card.Proposal) *card.Proposal {
	_, labels := thread.Split(p.AddLabels, []string{r.Pack.NeedsInfoLabel})
	p.Body, p.Purpose, p.AddLabels = "", "", card.List(labels)
	return &p
}
