package suspect

import (
	"path"
	"strings"

	"github.com/docket/docket/triage/snip"
)

// An outliner reads source code line by line, in any common language, and
// finds its definitions from their look alone.
type outliner struct {
	style   style
	closer  string // what will end the docstring or comment that it is in
	inGroup bool   // of Go's: "const (" to ")"
	scopes  []scope
}

// A style is how a language begins its functions.
type style uint8

const (
	mixed     style = iota // with a keyword or without, as JavaScript does
	keyworded              // always with a keyword, so "run(x) {" is a call
	typed                  // with the type that they return
)

func newOutliner(file string) *outliner {
	switch path.Ext(file) {
	case ".go", ".py", ".rs", ".rb", ".php", ".kt", ".kts", ".scala", ".swift":
		return &outliner{style: keyworded}
	case ".c", ".h", ".cc", ".hh", ".cpp", ".hpp", ".cxx", ".hxx", ".cu", ".inl", ".ipp", ".java", ".cs":
		return &outliner{style: typed}
	}
	return &outliner{}
}

type scope struct {
	indent int
	name   string
	isType bool
}

// A definition is a line that names a function, a type or a top-level value.
type definition struct {
	owner string // the type that it is in, if any
	name  string
}

func (d definition) String() string {
	if d.owner == "" {
		return d.name
	}
	return d.owner + "." + d.name
}

// next returns what the next line defines, if anything.
func (o *outliner) next(line string) (d definition) {
	text := strings.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	text = strings.TrimRight(text, " \t\r\n")
	if o.isProse(text) || text == "" {
		return d
	}
	if macro, ok := strings.CutPrefix(text, "#define "); ok {
		name, rest := cutName(macro)
		if strings.HasPrefix(rest, "(") {
			d.name = name
		}
		return d
	}
	if text[0] == '@' {
		_, text, _ = strings.Cut(text, " ")
	}
	name, rest := cutName(text)
	if name == "" && !strings.HasPrefix(text, "}") || o.style == typed && (rest == ":" || strings.HasSuffix(text, `\`)) {
		o.inGroup = o.inGroup && text != ")"
		return d
	}
	for len(o.scopes) > 0 && o.scopes[len(o.scopes)-1].indent >= indent {
		o.scopes = o.scopes[:len(o.scopes)-1]
	}
	if text == "const (" || text == "var (" || text == "type (" {
		o.inGroup = indent == 0
		return d
	}
	if o.inGroup && indent == 1 {
		return definition{name: name}
	}
	at := place{style: o.style, topLevel: indent == 0}
	n := len(o.scopes)
	if n > 0 && o.scopes[n-1].isType {
		at.owner = o.scopes[n-1].name
	} else {
		at.inFunction = n > 0
	}
	d, isType := at.define(text)
	if d.name == "" {
		return definition{}
	}
	if d.owner == "" {
		d.owner = at.owner
	}
	o.scopes = append(o.scopes, scope{indent, d.name, isType})
	return d
}

// isProse reports whether a line is part of a docstring or of a block comment.
func (o *outliner) isProse(text string) bool {
	const quotes = `"""`
	switch {
	case o.closer != "":
		if strings.Count(text, o.closer)%2 == 1 {
			o.closer = ""
		}
	case strings.HasPrefix(text, "/*"):
		if !strings.Contains(text, "*/") {
			o.closer = "*/"
		}
	case strings.Count(text, quotes)%2 == 1:
		o.closer = quotes
	default:
		return strings.Contains(text, quotes)
	}
	return true
}

// cutQualified splits "Loader.prototype.load = …" into a definition and the rest.
func cutQualified(text string) (d definition, rest string) {
	for d.name, rest = cutName(text); snip.HasPrefix(rest, ".", "::"); d.name, rest = cutName(strings.TrimLeft(rest, ".:~")) {
		if d.name != "prototype" && d.name != "self" && d.name != "this" && d.name != "exports" {
			d.owner = d.name
		}
	}
	return d, rest
}

// cutName splits text after the identifier that it starts with.
func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// lastName returns the identifier that text ends with.
func lastName(text string) string {
	start := len(text)
	for start > 0 && isNameByte(text[start-1]) {
		start--
	}
	return text[start:]
}

// withoutGenerics drops what is in angle brackets: "Map<K, V>::get" becomes "Map::get".
func withoutGenerics(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	depth := 0
	return strings.TrimSpace(strings.Map(func(c rune) rune {
		switch {
		case c == '<':
			depth++
		case c == '>' && depth > 0:
			depth--
		case depth == 0:
			return c
		}
		return -1
	}, text))
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
