package ui

import (
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// item is what the console holds about one issue. A thread or draft that it
// points to is replaced, never changed, so commands can read them freely.
type item struct {
	ref  thread.Ref
	desk *desk.Desk

	thread      *thread.Thread
	threadErr   error
	threadEpoch int // the issue model's epoch when it was read

	draft      *desk.Draft
	draftErr   error
	draftEpoch int
	version    int  // grows with each change here, which outdates a draft being loaded
	amending   bool // a change is on its way

	elsewhere      []card.SimilarIssue // only ever shown
	elsewhereEpoch int

	previous *desk.Draft // what the last redraft replaced, or what an edit kept out
	run      *run        // the latest
	jobs     []*job      // the latest of each of the user's commands
	writes   int         // approvals and undos under way
	sent     bool        // in this sitting
	refusal  string      // why the last approval was not posted

	scrolled       bool // the user has scrolled the report
	report         text[*thread.Thread]
	comment, brief text[string]
	steps, card    menu
}

func (it *item) running() bool { return it.run != nil && !it.run.ended }

func (it *item) sending() bool { return it.writes > 0 }

// worthKeeping reports whether the item holds anything that the desk cannot give again.
func (it *item) worthKeeping() bool {
	return it.run != nil || it.jobs != nil || it.previous != nil || it.amending || it.sending() || it.sent || it.refusal != ""
}

// shown returns the draft as it is on screen: while a model writes, with its text so far.
func (it *item) shown() *desk.Draft {
	if it.running() && it.run.partial != nil && !it.run.textLocked {
		return it.run.onto(it.draft, *it.run.partial)
	}
	return it.draft
}

// shownCard returns the newest card, which an edited draft may not have.
func (it *item) shownCard() *card.Card {
	if it.run != nil && it.run.textLocked && it.run.partial != nil {
		return &it.run.partial.Card
	}
	draft := it.shown()
	if draft != nil {
		return &draft.Card
	}
	return nil
}

// adopt makes a draft the item's. A model that is still writing may not replace new text.
func (it *item) adopt(draft desk.Draft) {
	if it.running() && it.draft != nil && draft.Proposal.Body != it.draft.Proposal.Body {
		it.run.textLocked = true
	}
	it.draft, it.draftErr = &draft, nil
	it.version++
}

// forget drops the draft, so that it is read from the desk again.
func (it *item) forget() {
	it.draft, it.draftErr, it.draftEpoch, it.threadEpoch = nil, nil, 0, 0
	it.version++
}

func (it *item) panes() []pane {
	if it.run != nil || it.jobs != nil {
		return []pane{issuePane, stepsPane, cardPane, draftPane}
	}
	return []pane{issuePane, cardPane, draftPane}
}

func (it *item) menuOf(p pane) *menu {
	if p == stepsPane {
		return &it.steps
	}
	return &it.card
}

// takeOver gives the user the text on screen. A model that is still writing can no longer replace it.
func (it *item) takeOver() {
	it.adopt(*it.shown())
	if it.running() {
		it.run.textLocked = true
	}
}

// editable is the draft that an editor starts from. With no comment, that is the brief,
// which becomes the comment only once the user has changed it.
func (it *item) editable() desk.Draft {
	p := it.draft.Proposal
	if p.Body == "" && p.Close == nil && it.draft.Card.Brief != "" {
		return it.draft.WithBrief()
	}
	return *it.draft
}

// stopRun cancels the run, if there is one.
func (it *item) stopRun() {
	if it.running() {
		it.run.cancel()
	}
}

func (it *item) beginWrite() {
	it.writes++
	it.refusal, it.sent = "", false
}

func (it *item) endWrite(w writtenMsg) {
	it.writes--
	it.sent = w.err == nil && w.done == sent
	outcome := w.outcome()
	switch outcome.tone {
	case good:
		it.run, it.previous = nil, nil
	case bad:
		it.refusal = subject(it.ref) + " " + outcome.text
	}
}
