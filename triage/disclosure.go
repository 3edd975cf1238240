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
	if r.Pack.MarksVulnerability(r.thread.Labels) {
		r.disclosure = max(r.disclosure, classify.UnclearDisclosure)
	}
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

// isSensitive reports whether the thread may describe a vulnerability.
// A model's suspicion gives way to a person who has asked for a comment.
func (r *run) isSensitive() bool {
	return r.verdict.Vulnerability || r.disclosure != classify.NoDisclosure || r.modelSuspects && !r.commentWasAskedFor()
}

func (r *run) commentWasAskedFor() bool { return r.opts.Choice.Form != "" || r.opts.Instruction != "" }

// warnOfDisclosure tells the maintainer why a card about what may be a vulnerability says so little.
func (r *run) warnOfDisclosure(c *card.Card) {
	byRules := r.disclosure != classify.NoDisclosure
	switch {
	case !byRules && !r.modelSuspects || c.Draft == nil || c.Decision == card.Redirect:
	case r.opts.Choice.Form != "" || !r.isSensitive():
		c.Warnings = append(c.Warnings, "This may describe a vulnerability, and the comment may quote it.")
	case byRules:
		c.Warnings = append(c.Warnings, "This may describe a vulnerability, so no model reads it and no comment is proposed.")
		c.Turn.Asked = nil
	default:
		c.Warnings = append(c.Warnings, "The model says that this may describe a vulnerability, so no comment is proposed.")
		c.Turn.Asked = nil
	}
}
