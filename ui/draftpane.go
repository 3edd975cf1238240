package ui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

func (v issueView) draftSection() section {
	t, draft, width := v.theme, v.shown(), v.canvasOf(draftPane).width
	pane := paint.Pane{Title: "Draft"}
	var lines []string
	if v.editor != nil && !v.editor.changed {
		draft = &v.editor.start
	}
	if v.refusal != "" {
		lines = v.draftNote(bad, v.refusal)
	}
	switch {
	case draft == nil && v.draftErr != nil:
		lines = append(lines, v.draftNote(bad, v.draftErr.Error())...)
	case draft == nil:
		lines = append(lines, "")
	default:
		pane.Title, pane.Note = v.draftTitle(draft), changeList(t, draft.Outgoing())
		if paint.Width(pane.Title+pane.Note)+2 > width && pane.Note != "" {
			lines, pane.Note = append(lines, paint.Wrap(pane.Note, width, "")...), ""
		}
	}
	if v.editor != nil {
		const fewest = 5 // the rest is left to the thread that is being answered
		want := len(lines) + max(v.editor.rows(width)+1, fewest)
		if v.width >= threeColumns {
			want = unknownRows
		}
		return section{want: want, weight: 6, fill: func(height int) paint.Pane {
			lines = lines[:min(len(lines), height/3)]
			v.editor.fit(t, width, height-len(lines))
			pane.Height, pane.Lines = height, slices.Concat(lines, v.editor.lines)
			return pane
		}}
	}
	weight := 4
	if draft != nil {
		lines = slices.Concat(lines, v.flagLines(draft), v.draftLines(draft, width))
	}
	if draft != nil && draft.Comments() {
		weight = 6
	}
	return section{want: len(lines), weight: weight, fill: func(height int) paint.Pane {
		pane.Height = height
		return v.comment.show(pane, lines)
	}}
}

func (v issueView) draftNote(tone tone, text string) []string {
	return paint.WrapAll(tone.style(v.theme).Render(paint.Line(text)), v.canvasOf(draftPane).width)
}

// draftLines are the comment, then what one key would add, then the brief if that is not the comment.
func (v issueView) draftLines(d *desk.Draft, width int) []string {
	k := v.keys
	var lines []string
	switch {
	case d.Comments() && d.Finding.Kind != "":
		return slices.Concat(v.draftNote(warn, d.Finding.Why), []string{""}, v.comment.lines)
	case d.Comments():
		lines = slices.Clone(v.comment.lines)
	case d.NoComment && d.Proposal.Body != "":
		lines = v.draftNote(quiet, "No comment will be posted: "+k.silent.Help().Key+" puts it back.")
	case !v.showsBrief() && !d.Card.Decision.Proposes(): // why docket keeps out
		lines = v.draftNote(quiet, d.Card.Reasoning)
	}
	lines = slices.Concat(lines, v.offerLines(v.offers(d), width), v.noteLines(d))
	if v.showsBrief() && (v.width >= threeColumns || v.focus == draftPane || v.run != nil) { // in one column, an unread issue needs the room
		lines = append(lines, v.brief.lines...)
	}
	return lines
}

// offerLines puts the offers on one line, or in a column of their own on as many as they need.
func (v issueView) offerLines(offers []hint, width int) (lines []string) {
	line := func(n int) string { return hintLine(v.theme, offers[:n], math.MaxInt) }
	for len(offers) > 0 {
		n := len(offers)
		for v.width >= threeColumns && n > 1 && paint.Width(line(n)) > width {
			n--
		}
		lines, offers = append(lines, paint.Cut(line(n), width)), offers[n:]
	}
	return lines
}

// showsBrief reports whether there is a brief besides the comment.
func (it *item) showsBrief() bool {
	d := it.shown()
	return it.shownCard().Brief != "" && (!d.Comments() || d.Proposal.Purpose != card.ToBrief)
}

// offers are the suggestions that the draft has not taken up, each with its key.
func (v issueView) offers(d *desk.Draft) []hint {
	var offers []hint
	for _, offer := range v.jobOffers() {
		offers = append(offers, hint{v.keys.moves, paint.Line(outputName(offer))})
	}
	if d.Outgoing().Purpose == card.Own && !d.Asks() && d.Proposal.Close == nil {
		offers = append(offers, hint{v.keys.form, "wait for an answer"})
	}
	labels := v.offeredLabels()
	if len(labels) > 0 {
		offers = append(offers, hint{v.keys.nextLabel, paint.Line(labels[0])})
	}
	owners := v.offeredOwners()
	if len(owners) > 0 {
		offers = append(offers, hint{v.keys.nextOwner, paint.Line(owners[0])})
	}
	if v.showsBrief() {
		offers = append(offers, hint{v.keys.brief, "use the brief"})
	}
	moves := v.shownCard().Moves
	if len(moves) > 0 && d.Taken == nil {
		names := make([]string, len(moves))
		for i, move := range moves {
			names[i] = move.Name
		}
		offers = append(offers, hint{v.keys.moves, paint.Line(strings.Join(names, ", "))})
	}
	return offers
}

// labels returns those that the issue would have once its draft is sent.
func (v issueView) labels() []string {
	has, p := v.row.Labels, v.shown().Outgoing()
	if v.thread != nil {
		has = v.thread.Labels
	}
	return without(thread.Union(has, p.AddLabels...), p.RemoveLabels...)
}

func (v issueView) offeredLabels() []string { return without(v.shownCard().AreaLabels, v.labels()...) }

func (v issueView) offeredOwners() []string {
	return without(v.shownCard().Owners, slices.Concat(v.row.Assignees, v.shown().Proposal.Assignees)...)
}

func (v issueView) draftTitle(d *desk.Draft) string {
	out := d.Outgoing()
	what := purposeName(out.Purpose)
	switch {
	case out.Close != nil:
		what = "close"
	case out.Purpose == card.ToAsk && d.Card.Round > 1:
		what += fmt.Sprintf(", round %d", d.Card.Round)
	case out.Purpose == card.Own:
		what = ownWordsName(d)
	case out.IsEmpty():
		what = "nothing to send"
	case out.Body == "":
		what = "no comment"
	}
	state := ""
	switch {
	case v.editor != nil:
		return joined(": ", "Editing", what)
	case v.sending():
		state = "sending"
	case v.row.Draft == queue.Unsent:
		state = "in the outbox"
	case v.running() && !v.run.textLocked && v.model != "":
		state = "writing"
	case d.Origin.Untouched:
		state = "from " + paint.Line(d.Origin.Name)
	case d.Origin.Name != "":
		state = "from " + paint.Line(d.Origin.Name) + ", edited"
	case d.Edited:
		state = "edited"
	case d.Card.Model != "":
		state = "by the model"
	}
	return joined(" · ", joined(": ", "Draft", what), state)
}

// purposeName is what people call a comment with some purpose.
func purposeName(p card.Purpose) string {
	names := map[card.Purpose]string{
		card.ToAsk: "follow-up", card.ToEscalate: "escalation", card.ToRemind: "reminder", card.ToSecret: "secret warning", card.Own: "comment",
	}
	return cmp.Or(names[p], string(p))
}

// changeList is what a proposal does besides its comment, in short.
func changeList(t *paint.Theme, p card.Proposal) string {
	var parts []string
	for _, c := range p.Changes() {
		text := c.String()
		if c.Attribute == card.Assignee {
			text = "@" + c.To
		}
		parts = append(parts, changeTone(c).style(t).Render(paint.Line(text)))
	}
	return strings.Join(parts, " ")
}
