package draft

import (
	"fmt"
	"slices"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Overruled lists what people have decided about the issue since the draft was
// made, without a comment, that sending it would go against.
func (d Draft) Overruled(now thread.Thread, pack *specpack.Pack) (decisions []string) {
	if d.Basis.Labels == nil {
		return nil
	}
	p := d.Outgoing()
	_, gained := thread.Split(now.Labels, slices.Concat(d.Basis.Labels, p.AddLabels))
	_, lost := thread.Split(d.Basis.Labels, slices.Concat(now.Labels, p.RemoveLabels))
	for _, label := range gained {
		if d.goesAgainst(label, pack) {
			decisions = append(decisions, fmt.Sprintf("the issue was labelled %q", label))
		}
	}
	swept := d.Finding.Kind != ""
	if thread.Has(lost, pack.NeedsInfoLabel) && (swept || d.Asks()) {
		decisions = append(decisions, fmt.Sprintf("the label %q was removed", pack.NeedsInfoLabel))
	}
	if swept && now.Reopened && !d.Basis.Reopened && !d.Basis.Closed {
		decisions = append(decisions, "the issue was closed and reopened")
	}
	for _, pull := range now.RevertedFixes() {
		if d.RestsOnFix() && !slices.Contains(d.Basis.Reverted, pull) {
			decisions = append(decisions, fmt.Sprintf("its fix, #%d, was reverted", pull))
		}
	}
	return decisions
}

// RestsOnFix reports whether the draft says that the issue is fixed, or closes it as completed.
func (d Draft) RestsOnFix() bool {
	how := d.Outgoing().Close
	return d.purpose() == card.ToFixed || how != nil && how.Reason == thread.Completed
}

// goesAgainst reports whether a label that the draft did not allow for settles
// the issue, or sorts it otherwise than the draft does.
func (d Draft) goesAgainst(label string, pack *specpack.Pack) bool {
	p, labels := d.Outgoing(), []string{label}
	accepted, declined := pack.Verdict(labels)
	if declined != "" && p.Close != nil && p.Close.Reason != thread.Completed && !d.Generated() {
		return false // the person's own words agree with it
	}
	settles := accepted != "" || declined != "" || thread.Has(pack.SkipLabels, label) || pack.MarksVulnerability(labels)
	if settles && (p.Body != "" || p.Close != nil || declined != "" && len(p.Assignees) > 0) {
		return true
	}
	relied := p.AddLabels
	if category, ok := pack.Category(d.Card.Category); ok && d.Generated() && d.Comments() {
		relied = thread.Union(relied, category.Route.Labels...)
	}
	agrees, _ := thread.Split(pack.Implied(labels), relied)
	return len(agrees) == 0 && slices.ContainsFunc(relied, func(ours string) bool { return specpack.AreAlternatives(ours, label) })
}

// Undone returns the draft as it stands once its approval is taken back. The undo's
// own reopening, and any skip label that it added, overrule nothing.
func (d Draft) Undone(skipLabel string) Draft {
	if d.Basis.Labels != nil && skipLabel != "" {
		d.Basis.Labels = thread.Union(d.Basis.Labels, skipLabel)
	}
	d.Basis.Reopened = d.Basis.Reopened || d.Proposal.Close != nil
	return d
}
