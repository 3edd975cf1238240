package specpack

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/snip"
)

// template is a Template, with what it takes to derive a category from it.
type template struct {
	Template
	file      string // without its extension
	purpose   string // as guessPurpose finds it
	about     string
	assignees []string
	isForm    bool
	support   string // where its text sends usage questions
	prompts   []prompt
}

// prompt is one thing that a template asks for.
type prompt struct {
	id, label, help string
	options         []string
	required        bool
}

// pick is decode for GitHub's own files, whose other keys are GitHub's to check.
func (v value) pick(wanted keys) {
	for _, entry := range v.entries() {
		read, ok := wanted[entry.key]
		if ok && !entry.blank() {
			read(entry)
		}
	}
}

func (v value) oneLine() string { return snip.Flat(v.text()) }

// readHeader reads the keys that forms and Markdown templates share.
func (t *template) readHeader(header value) {
	header.pick(keys{
		"name":        to(&t.Name, value.oneLine),
		"about":       to(&t.about, value.oneLine),
		"description": to(&t.about, value.oneLine),
		"title":       to(&t.Title, value.text),
		"type":        to(&t.Type, value.text),
		"labels":      to(&t.Labels, value.strings),
		"assignees":   to(&t.assignees, value.logins),
	})
}

func (t *template) readForm(at place, text string) bool {
	form, ok := parseYAML(at, text)
	if !ok {
		return false
	}
	t.isForm = true
	t.readHeader(form)
	form.pick(keys{"body": func(body value) {
		for _, element := range body.items() {
			t.readElement(element)
		}
	}})
	if t.Name == "" || t.Headings == nil {
		at.fail("an issue form needs a name, and a body with an input")
		return false
	}
	return true
}

func (t *template) readElement(element value) {
	var p prompt
	var kind, placeholder, prefilled string
	element.pick(keys{
		"type":        to(&kind, value.text),
		"id":          to(&p.id, value.text),
		"validations": func(v value) { v.pick(keys{"required": to(&p.required, value.bool)}) },
		"attributes": func(v value) {
			v.pick(keys{
				"label":       to(&p.label, value.oneLine),
				"description": to(&p.help, value.text),
				"placeholder": to(&placeholder, value.text),
				"value":       to(&prefilled, value.text),
				"options":     to(&p.options, value.options),
			})
		},
	})
	if kind == "markdown" || p.label == "" {
		t.noteSupport(prefilled)
		return
	}
	t.Headings = append(t.Headings, p.label)
	if kind == "checkboxes" {
		for _, option := range p.options {
			t.Boilerplate = append(t.Boilerplate, "- [ ] "+option, "- [x] "+option, "- [X] "+option)
		}
		return
	}
	t.prompts = append(t.prompts, p)
	t.Inputs = append(t.Inputs, Input{p.label, strings.TrimSpace(p.help + "\n" + placeholder), p.options})
	if !couldBeAnswer(prefilled) {
		t.addBoilerplate(prefilled)
	}
	// A placeholder gets into a body only by being typed, and a line of it may well be meant.
	placeholder = strings.TrimSpace(placeholder)
	if placeholder != "" && !couldBeAnswer(placeholder) {
		t.Boilerplate = append(t.Boilerplate, placeholder)
	}
}

func (v value) options() []string {
	var options []string
	for _, item := range v.items() {
		if item.isMap() {
			item.pick(keys{"label": func(v value) { options = append(options, v.oneLine()) }})
		} else {
			options = append(options, snip.Flat(item.word()))
		}
	}
	return options
}

// couldBeAnswer reports whether a placeholder is a bare example, such as
// "Firefox", "Mac App Store" or "macOS 14.2", that a reporter could also give in earnest.
func couldBeAnswer(text string) bool {
	parts := strings.Fields(text)
	if len(parts) == 0 || len(parts) > 4 || slices.Contains([]string{"eg", "ex", "example"}, Key(parts[0])) {
		return false
	}
	isName := !slices.ContainsFunc(parts, func(part string) bool { return part == strings.ToLower(part) })
	return !strings.Contains(text, "\n") && (len(parts) == 1 || isName || strings.ContainsAny(text, "0123456789"))
}

func (t *template) addBoilerplate(text string) {
	for line := range markdown.Lines(text) {
		_, isHeading := heading(line)
		trimmed := strings.TrimSpace(line.Text)
		if trimmed != "" && !isHeading && line.Kind != markdown.Fence {
			t.Boilerplate = append(t.Boilerplate, trimmed)
		}
	}
}
