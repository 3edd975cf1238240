package suspect

import (
	"strings"

	"github.com/docket/docket/triage/snip"
)

// A place is where a line of code stands, which decides what it can define.
type place struct {
	style      style
	topLevel   bool
	inFunction bool
	owner      string // the type that it is directly in
}

// define parses a trimmed line of code.
func (p place) define(line string) (d definition, isType bool) {
	text := withoutModifiers(line)
	word, rest := cutName(text)
	if snip.HasPrefix(rest, " ", "*", "<", "! ") {
		rest = strings.TrimLeft(rest, " *&!")
		keyword := keywordOf(word)
		switch {
		case p.style == typed:
			d, ok := defineCType(rest)
			if ok && keyword == forType {
				return d, true
			}
		case keyword == forType && (word != "mod" || strings.HasSuffix(rest, "{")):
			if _, implementer, ok := strings.Cut(rest, " for "); ok {
				rest = implementer
			}
			d, _ = cutQualified(withoutGenerics(rest))
			return d, true
		case keyword == forFunction:
			return defineFunction(rest), false
		case keyword == forValue:
			d, value := cutQualified(rest)
			if p.topLevel && !strings.Contains(value, "require(") || p.owner != "" && word == "const" || assignsFunction(value) {
				return d, false
			}
			return definition{}, false
		}
	}
	if isStatement(word) {
		return d, false
	}
	d, rest = cutQualified(text)
	if assignsFunction(rest) || p.topLevel && strings.HasPrefix(rest, " = ") {
		return d, false
	}
	if p.style == keyworded {
		return definition{}, false
	}
	end := strings.IndexAny(text, "({=;")
	if p.style == typed && strings.HasPrefix(line, "public ") && (end < 0 || text[end] != '(') {
		return defineProperty(text), false
	}
	return p.defineBySignature(text, text != line), false
}

// withoutModifiers drops the words before a line's keyword or type. The first
// of two keywords is one too, as in "const fn" and "enum class".
func withoutModifiers(text string) string {
	for {
		word, rest := cutName(text)
		if !snip.HasPrefix(rest, " ", "(crate) ", "(super) ") {
			return text
		}
		_, rest, _ = strings.Cut(rest, " ")
		if !isModifier(word) && (keywordOf(word) == 0 || !beginsDefinition(rest)) {
			return text
		}
		text = rest
	}
}

func beginsDefinition(text string) bool {
	word, rest := cutName(text)
	return keywordOf(word) != 0 && len(rest) > 1 && rest[0] == ' ' && isNameByte(rest[1])
}

// defineCType parses what follows "struct" or "class" where those also begin
// variables, parameters and forward declarations.
func defineCType(text string) (d definition, ok bool) {
	d, rest := cutQualified(withoutGenerics(text))
	rest = strings.TrimSpace(rest)
	next, _ := cutName(rest)
	switch {
	case next == "":
		return d, rest == "" || snip.HasPrefix(rest, "{", ":", "(", "//")
	case next == "extends", next == "implements", next == "permits", next == "final", next == "where":
		return d, true
	case d.name == strings.ToUpper(d.name):
		return defineCType(rest) // that was a macro which exports it
	}
	return d, false
}

// defineFunction parses what follows a keyword such as "func", with Go's receiver if there is one.
func defineFunction(text string) definition {
	receiver, after, ok := strings.Cut(text, ") ")
	if !ok || !strings.HasPrefix(text, "(") {
		d, _ := cutQualified(withoutGenerics(text))
		return d
	}
	receiver, _, _ = strings.Cut(receiver, "[")
	name, _ := cutName(after)
	return definition{owner: lastName(receiver), name: name}
}

// defineProperty parses a field, a constant or a property, after its modifiers.
func defineProperty(text string) definition {
	end := strings.IndexAny(text, "{=;")
	if end >= 0 {
		text = text[:end]
	}
	return definition{name: lastName(strings.TrimSpace(text))}
}

// defineBySignature finds a function with no keyword, as in C, Java and JavaScript's classes.
func (p place) defineBySignature(text string, modified bool) definition {
	head, parameters, ok := strings.Cut(text, "(")
	if !ok {
		return definition{}
	}
	head = withoutGenerics(head)
	spaced := strings.HasSuffix(head, " ") // as in prose
	head = strings.TrimSpace(head)
	d, _ := cutQualified(head[strings.LastIndexAny(head, " *&")+1:])
	hasType := strings.Contains(head, " ")
	switch {
	case isStatement(d.name) || strings.ContainsAny(head, `=."'`+"`") || strings.Contains(head, ": "):
	case p.style == mixed && (strings.Contains(parameters, "function") || strings.HasSuffix(text, "=> {")):
		// A call with a callback.
	case strings.HasSuffix(text, "{") && strings.Count(text, "(") == strings.Count(text, ")") && (hasType || p.style == mixed || !p.inFunction):
		return d
	case p.inFunction && !modified || strings.HasSuffix(text, ";") && !strings.Contains(text, ") => "):
		// A call, or a declaration with no body.
	case p.style == typed && (hasType || p.topLevel || d.name == p.owner):
		return d
	case !spaced && (hasType && (modified || p.topLevel) || p.owner != "" && parameters == ""):
		return d
	}
	return definition{}
}

// assignsFunction reports whether what follows a name gives it a function as its value.
func assignsFunction(rest string) bool {
	value, ok := strings.CutPrefix(rest, " = ")
	if !ok {
		value, ok = strings.CutPrefix(rest, ": ")
	}
	value = strings.TrimPrefix(value, "async ")
	_, afterName := cutName(value)
	return ok && (strings.HasPrefix(value, "function") || strings.HasPrefix(afterName, " =>") ||
		strings.HasPrefix(value, "(") && strings.Contains(value, " =>") && !strings.HasSuffix(value, ";"))
}

// A keyword says what kind of thing a line defines.
type keyword uint8

const (
	forType keyword = iota + 1
	forFunction
	forValue
)

func keywordOf(word string) keyword {
	switch word {
	case "class", "struct", "union", "interface", "enum", "trait", "impl", "type", "record", "object", "module", "mod",
		"defmodule", "protocol", "extension":
		return forType
	case "def", "defp", "cpdef", "fn", "fun", "func", "function", "sub", "macro_rules":
		return forFunction
	case "const", "let", "var", "val":
		return forValue
	}
	return 0
}

func isModifier(word string) bool {
	switch word {
	case "export", "default", "async", "pub", "public", "private", "protected", "internal", "static", "final", "readonly",
		"abstract", "override", "virtual", "sealed", "partial", "open", "data", "suspend", "unsafe", "inline",
		"actual", "expect", "inner", "value", "annotation", "operator", "infix", "implicit", "mutating",
		"declare", "cdef", "local", "typedef":
		return true
	}
	return false
}

func isStatement(word string) bool {
	switch word {
	case "", "if", "else", "elif", "for", "foreach", "while", "switch", "match", "case", "catch", "except", "try", "with",
		"using", "lock", "synchronized", "when",
		"return", "throw", "raise", "assert", "new", "await", "go", "defer", "func", "function", "import", "from":
		return true
	}
	return false
}
