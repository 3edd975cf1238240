package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// Request is an approval as a command asks for it: an issue's saved draft, with
// what the flags say. With no saved draft, it is only what they say.
type Request struct {
	Also          card.Proposal // changes to add; it has no Body
	Reply         string        // the name of a saved reply
	Text          string        // the comment, in place of the draft's
	Brief         bool          // likewise the brief
	NoComment     bool
	Question      bool // the person's own words wait for an answer
	AcceptChanges bool // the person has seen how the thread changed
	Unseen        bool // nobody is shown the preview
	InBulk        bool // the issue was piped in, or is one of several
}

// addsNothing reports whether the request makes sense only with a draft.
func (r Request) addsNothing() bool {
	return r.Also.IsEmpty() && r.Reply == "" && r.Text == "" && !r.Brief
}

// amend returns a draft as the request changes it. Doing so twice changes no more.
func (r Request) amend(draft Draft, reply card.Proposal) Draft {
	draft = draft.With(reply).With(r.Also)
	switch {
	case r.Brief:
		draft = draft.WithBrief()
	case r.Text != "":
		draft = draft.WithText(r.Text)
	case r.NoComment:
		draft = draft.WithoutComment()
	}
	if r.Question {
		draft = draft.AsQuestion(true)
	}
	return draft
}

// PreviewRequest works out what a request would do to an issue. If that is
// only what the issue's last approval did, the preview Repeats it.
// With AcceptChanges, its Stale lists the changes that are accepted.
func (o Outbox) PreviewRequest(ctx context.Context, number int, r Request) (Preview, error) {
	drafts := o.desk.Drafts
	draft, err := drafts.Saved(ctx, number)
	saved := err == nil
	if !saved && !errors.Is(err, ErrNoDraft) {
		return Preview{}, err
	}
	reply, err := drafts.namedReply(ctx, number, r.Reply)
	if err != nil {
		return Preview{}, err
	}
	how := r.Also.Close
	if how != nil && how.DuplicateOf != 0 {
		// Any other failure is left to the outbox, which reads the original again.
		if _, err := o.desk.Thread(ctx, how.DuplicateOf); errors.Is(err, thread.ErrNotFound) {
			return Preview{}, err
		}
	}
	if len(r.Also.Assignees) > 0 {
		viewer, _ := o.sender(number).Remote.Viewer(ctx)
		r.Also.Assignees = withoutAt(r.Also.Assignees, cmp.Or(viewer, o.desk.current().facts.Viewer))
	}
	approvals, err := o.desk.store.Approvals(ctx, number) // second, so that a draft which another process has just sent is here
	if err != nil {
		return Preview{}, err
	}
	var last Approval
	if len(approvals) > 0 {
		last = approvals[len(approvals)-1]
	}
	repeat := Preview{Proposal: last.Draft.Outgoing(), Comment: last.Comment, Repeats: true, approval: last}
	waits := last.Status == store.Pending && !last.Unattended
	if waits && !saved { // the request adds to it, and does not take its place
		draft = last.Draft
	}
	sameAsLast := func(d Draft) bool {
		return last.Draft.SendsSameAs(r.amend(d, reply)) && (!r.Brief || d.Card.Brief != "")
	}

	switch {
	case waits && sameAsLast(draft) && !r.AcceptChanges && !last.OtherAccount: // another account needs a new yes
		return repeat, nil
	case saved || waits:
	case last.Status == store.Sent && sameAsLast(last.Draft) && o.stillHolds(ctx, number, r.amend(last.Draft.Cleared(), reply)):
		return repeat, nil
	case r.addsNothing():
		return Preview{}, fmt.Errorf("%s has no saved draft: run `docket triage %s` first, or say with flags what to do", Issue{o.desk, number}, Issue{o.desk, number}.Arg())
	default:
		draft, err = drafts.blank(ctx, number)
		if err != nil {
			return Preview{}, err
		}
	}
	p, err := o.previewAmended(ctx, draft, r, reply)
	p.approval.NoDraft = !saved && p.approval.Draft.Proposal.Body == ""
	return p, err
}

// stillHolds reports whether sending a draft again would be a mere repeat. A
// comment would. Changes would not, if somebody has reverted one of them since.
func (o Outbox) stillHolds(ctx context.Context, number int, draft Draft) bool {
	changes := draft.Outgoing().Changes()
	if draft.Comments() || len(changes) == 0 {
		return true
	}
	t, err := threadReader{o.desk, latest}.Thread(ctx, number)
	return err == nil && !slices.ContainsFunc(changes, func(c card.Change) bool { return !c.HoldsOn(t.Issue) })
}

func (o Outbox) previewAmended(ctx context.Context, was Draft, r Request, reply card.Proposal) (Preview, error) {
	drafts, draft := o.desk.Drafts, r.amend(was, reply)
	if r.Brief && draft.Card.Brief == "" {
		return Preview{}, fmt.Errorf("#%d has no brief to post. %s", draft.Card.Number, draft.Card.Reasoning)
	}
	if r.Unseen && was.Origin.Name != "" && (r.InBulk || !r.addsNothing() && draft.Comments() && draft.Proposal.Body == was.Proposal.Body) {
		issue := Issue{o.desk, was.Card.Number}
		return Preview{}, fmt.Errorf("the draft for %s is from %s, and is not sent unseen: read it with `docket approve %s`", issue, was.Origin.Name, issue.Arg())
	}
	closesUnasked := was.Finding.Kind != "" && draft.Proposal.Close != nil && r.Also.Close == nil && reply.Close == nil
	if r.Unseen && r.InBulk && !r.addsNothing() && closesUnasked {
		issue := Issue{o.desk, was.Card.Number}
		return Preview{}, fmt.Errorf("%s has a sweep's proposal to close it, which the flags do not ask for: "+
			"read it with `docket approve %s`, or drop it with `docket drafts --discard %[2]s`", issue, issue.Arg())
	}
	// Standard input cannot be read twice, so its text is kept at once. Only approval replaces an earlier edit.
	if r.Text != "" && !was.EditedByPerson() && !o.desk.opts.Env.DryRun {
		if err := drafts.Save(ctx, was.WithText(r.Text)); err != nil {
			return Preview{}, err
		}
	}
	var accepted []string
	if r.AcceptChanges {
		accepted, _ = drafts.staleness(ctx, draft)
		var err error
		draft, err = drafts.Rebase(ctx, draft)
		if err != nil {
			return Preview{}, err
		}
	}
	p, err := o.Preview(ctx, draft)
	p.Stale = thread.Union(accepted, p.Stale...)
	p.approval.Unseen = r.Unseen && !was.Single && !was.Edited
	return p, err
}
