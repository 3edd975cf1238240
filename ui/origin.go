package ui

import (
	"slices"
	"strings"

	"github.com/docket/docket/internal/desk"
)

// ownWordsName is what a comment is called that is not docket's.
func ownWordsName(d *desk.Draft) string {
	name := "comment"
	if d.Asks() {
		name = "question"
	}
	if d.Origin.Name != "" {
		return name
	}
	return "your " + name
}

// flagLines say what the checks found in an outside agent's comment.
func (v issueView) flagLines(d *desk.Draft) (lines []string) {
	for _, flag := range d.Origin.Flagged {
		lines = append(lines, v.draftNote(warn, "! Flagged: "+flag)...)
	}
	return lines
}

// noteLines are what an outside agent tells the maintainer alone.
func (v issueView) noteLines(d *desk.Draft) (lines []string) {
	if d.Origin.Note == "" {
		return nil
	}
	for line := range strings.SplitSeq(d.Origin.Note, "\n") {
		lines = append(lines, v.draftNote(quiet, line)...)
	}
	return slices.Concat([]string{""}, v.draftNote(plain, "A note from "+d.Origin.Name+", which is not posted:"), lines)
}

// addOrigin says on a sheet whose draft it is, if not docket's or the user's.
func (p *sheetPart) addOrigin() {
	p.add(warn, "from", p.draft.Origin.Name)
	for _, flag := range p.draft.Origin.Flagged {
		p.add(warn, "flagged", flag)
	}
}
