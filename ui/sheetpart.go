package ui

import (
	"slices"
	"strings"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// sheetPart is one issue's part of a sheet.
type sheetPart struct {
	ref      thread.Ref
	title    string
	lines    []sheetLine
	comment  string // exactly as it is posted
	body     string // the start of comment; the rest is docket's marker
	included bool   // the approval covers it
	declined bool   // it would, but the user took it off
	outcome  *sheetLine

	// For an approval.
	draft       desk.Draft
	preview     desk.Preview
	runStopped  <-chan struct{} // of the run that approving cancels, if there is one
	modelAtWork bool

	// For an undo.
	skipLabel string
}

// sheetLine is one thing that a sheet says about an issue.
type sheetLine struct {
	tone        tone
	label, text string
}

func refsOf(parts []*sheetPart) []thread.Ref {
	refs := make([]thread.Ref, len(parts))
	for i, p := range parts {
		refs[i] = p.ref
	}
	return refs
}

func (p *sheetPart) add(tone tone, label, text string) {
	if text != "" {
		p.lines = append(p.lines, sheetLine{tone, label, text})
	}
}

// addChanges gives changes of one kind a line together.
func (p *sheetPart) addChanges(changes []card.Change) {
	previous := ""
	for _, c := range changes {
		verb, object := c.Describe()
		if verb == previous {
			p.lines[len(p.lines)-1].text += ", " + object
		} else {
			p.add(changeTone(c), verb, object)
		}
		previous = verb
	}
}

func changeTone(c card.Change) tone {
	if c.Adds() {
		return good
	}
	return warn
}

func heading(t *paint.Theme, ref thread.Ref, title string) string {
	return t.Accent.Render(subject(ref)) + " " + t.Strong.Render(paint.Line(title))
}

func (p *sheetPart) isSwept() bool { return p.draft.Finding.Kind != "" }

// absence says what becomes of a part that the approval does not cover.
func (p *sheetPart) absence() string {
	if p.declined && p.isSwept() {
		return "dropped"
	}
	return "left out"
}

// overview is the part on one line.
func (p *sheetPart) overview(c canvas) string {
	var parts []string
	for _, line := range p.lines {
		if line.label != "note" && line.label != "why" {
			parts = append(parts, line.label+" "+line.text)
		}
	}
	gist := strings.Join(parts, " · ")
	if p.isSwept() {
		gist = findingTag(p.draft.Finding)
	}
	if !p.included {
		gist = p.absence()
	}
	return c.theme.Spread(heading(c.theme, p.ref, p.title), c.theme.Muted.Render(paint.Cut(paint.Line(gist), c.width*2/3)), c.width)
}

func (p *sheetPart) draw(c canvas) []string {
	const hang = 10
	t := c.theme
	lines := []string{paint.Cut(heading(t, p.ref, p.title), c.width)}
	for _, line := range p.lines {
		text := paint.Fit(t.Muted.Render(line.label), hang) + line.tone.style(t).Render(paint.Line(line.text))
		lines = append(lines, paint.Wrap(text, c.width, paint.Spaces(hang))...)
	}
	if p.comment == "" {
		return lines
	}
	body := strings.TrimSpace(p.body)
	marker, whole := strings.CutPrefix(strings.TrimSpace(p.comment), body)
	if !whole {
		body, marker = p.comment, ""
	}
	lines = slices.Concat(lines, []string{""}, paint.WrapAll(paint.Text(body), c.width))
	if marker != "" {
		for _, line := range paint.WrapAll(paint.Text(strings.TrimPrefix(marker, "\n")), c.width) {
			lines = append(lines, t.Muted.Render(line))
		}
	}
	return lines
}
