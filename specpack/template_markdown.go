package specpack

import (
	"strings"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/markdown"
)

// readMarkdown reads a Markdown template. One with no front matter has no
// name, and gives no category.
func (t *template) readMarkdown(at place, text string) bool {
	if strings.HasPrefix(text, "---") {
		front, body, _ := strings.Cut(text, "\n---")
		header, ok := parseYAML(at, front)
		if !ok {
			return false
		}
		t.readHeader(header)
		_, text, _ = strings.Cut(body, "\n")
	}
	t.noteSupport(text)
	t.addBoilerplate(text) // as reports will repeat it
	text = strings.ReplaceAll(text, "\u00a0", " ")

	var current section
	for line := range markdown.Lines(text) {
		bare := markdown.Line{Text: withoutComments(line.Text), Kind: line.Kind}
		if title, ok := heading(bare); ok {
			t.prompts = append(t.prompts, current.prompts()...)
			t.Headings = append(t.Headings, title)
			current = section{title: title}
		} else {
			current.lines = append(current.lines, line)
		}
	}
	t.prompts = append(t.prompts, current.prompts()...)
	for _, p := range t.prompts {
		t.Inputs = append(t.Inputs, Input{Label: p.label, Help: p.help})
	}
	return true
}

var htmlComment = lazy.Regexp(`(?s)<!--(.*?)-->`)

func withoutComments(text string) string { return htmlComment().ReplaceAllString(text, "") }

// section is a heading of a Markdown template and what follows it.
type section struct {
	title string // "" before the first heading
	lines []markdown.Line
}

// prompts returns what a section asks for: the blanks that it lists, such as
// "- OS:", or else what its heading says. Markdown has no way to require
// anything, so all is required but what reads as an extra.
func (s section) prompts() []prompt {
	var blanks []prompt
	var text strings.Builder
	boxes := false
	for _, line := range s.lines {
		if line.Kind == markdown.Prose || line.Kind == markdown.Hidden {
			text.WriteString(line.Text + "\n")
		}
		if line.Kind != markdown.Prose {
			continue
		}
		boxes = boxes || strings.Contains(line.Text, "[ ]")
		if label, ok := blank(line.Text); ok {
			meaning := conventionalName(label)
			blanks = append(blanks, prompt{label: label, required: (meaning == fieldVersion || meaning == fieldOS) && !says(label, optional)})
		}
	}
	help := strings.TrimSpace(htmlComment().ReplaceAllString(text.String(), "$1"))
	meaning := conventionalName(s.title)
	switch {
	case s.title == "":
		return append(hinted(text.String()), blanks...)
	case blanks != nil && (meaning == "" || meaning == fieldEnvironment || meaning == fieldVersion):
		return blanks
	case boxes || Key(s.title) == "" || help == "" && meaning == "":
		return nil
	}
	opening, _, _ := strings.Cut(help, ",")
	required := !says(s.title, optional) && !says(firstSentence(opening), optional) && meaning != fieldLogs
	return append([]prompt{{label: s.title, help: help, required: required}}, blanks...)
}

// hinted finds what the comments of a template without headings ask for.
func hinted(text string) []prompt {
	var prompts []prompt
	for _, comment := range htmlComment().FindAllStringSubmatch(text, -1) {
		meaning := conventionalName(firstSentence(comment[1]))
		if meaning == fieldSteps || meaning == fieldExpected || meaning == fieldActual {
			prompts = append(prompts, prompt{label: display(meaning), help: comment[1], required: true})
		}
	}
	return prompts
}

// blank returns the label of a line that is left to be filled in, such as "- OS: [e.g. Linux]".
func blank(line string) (string, bool) {
	item := withoutComments(line)
	bullet, _ := markdown.ListItem(item)
	label, rest, ok := strings.Cut(strings.ReplaceAll(item[bullet:], "**", ""), ":")
	rest = strings.TrimSpace(rest)
	meaning := conventionalName(label)
	unfilled := rest == "" || strings.ContainsAny(rest[:1], "[(<_") || strings.HasPrefix(rest, "e.g")
	short := Key(label) != "" && len(words(withoutAsides(label))) <= maxNameWords
	return strings.TrimSpace(label), ok && unfilled && short && !strings.Contains(line, "[ ]") &&
		(bullet > 0 || meaning == fieldVersion || meaning == fieldOS)
}
