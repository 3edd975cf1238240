package extract

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
)

// shape is what a line looks like, fenced or not.
type shape uint8

const (
	plain   shape = iota
	command       // typed at a prompt
	failure       // an error message
	frame         // of a stack trace
	logged        // starts with a time or a level
	source        // program text
)

// shapeWindow is how much of a line decides its shape.
const shapeWindow = 300

// Verbatim reports whether a field's value is code or a program's output, and
// so belongs in a code block. Any other value is Markdown, with its fences closed.
func Verbatim(value string) bool {
	lines := visibleLines(value, nil)
	for _, l := range lines {
		if l.role == fence {
			return false
		}
	}
	markPastes(value, lines)
	machine, written := 0, 0
	for _, l := range lines {
		length, _ := markdown.ListItem(l.text)
		switch {
		case l.role == pasted:
			machine++
		case length > 0, readsAsSentence(l.text), hasPrefix(l.text, "![", "<img"):
			written++
		}
	}
	return machine > written || written == 0 && len(lines) > 2
}

func shapeOf(text string) shape {
	text = strings.TrimSpace(text)
	if strings.Count(text, "`")%2 == 0 && strings.HasPrefix(text, "`") && strings.HasSuffix(text, "`") && isFailure(strings.Trim(text, "`")) {
		return failure
	}
	tail := text[max(0, len(text)-2):]
	text = text[:min(len(text), shapeWindow)]
	switch {
	case text == "":
		return plain
	case promptLength(text) > 0, isInvocation(text):
		return command
	case isFailure(text):
		return failure
	case hasPrefix(text, "Traceback (most", "stack backtrace:") || strings.HasPrefix(text, "goroutine ") && tail == "]:":
		return frame
	case isLogged(text):
		return logged
	case isSource(text, tail):
		return source
	}
	return plain
}

// promptLength returns the length of the shell's or interpreter's prompt that starts a line.
func promptLength(text string) int {
	for _, prompt := range []string{"$ ", "% ", "❯ ", "➜ ", ">>> "} {
		if strings.HasPrefix(text, prompt) {
			return len(prompt)
		}
	}
	head := text[:min(len(text), 100)]
	switch first := firstField(head); {
	case strings.HasPrefix(head, "In [") && strings.Contains(head, "]: "):
		return strings.Index(head, "]: ") + len("]: ")
	case strings.HasPrefix(head, "PS ") || len(head) > 2 && head[1:3] == `:\` && !strings.ContainsAny(head[2:max(2, strings.IndexByte(head, '>'))], "<:"):
		return strings.IndexByte(head, '>') + 1
	case strings.IndexByte(first, '@') > 0 || hasPrefix(first, "~", "/", "(") || hasSuffix(first, "$", "]#"):
		for _, end := range []string{"$ ", " % ", "# "} {
			if i := strings.Index(head, end); i >= 0 && strings.Count(head[:i], " ") <= 2 && (end != "# " || !hasPrefix(first, "/", "(")) {
				return i + len(end)
			}
		}
	}
	return 0
}

// isInvocation reports whether a line is a command without its prompt.
func isInvocation(text string) bool {
	program, arguments, _ := strings.Cut(text, " ")
	arguments = strings.TrimSpace(arguments)
	if strings.HasPrefix(program, "./") && !strings.Contains(program, ":") {
		return true
	}
	if isFlag(arguments) && !strings.ContainsFunc(program, func(r rune) bool { return !isLower(r) && r != '-' }) && startsWith(program, isLower) {
		return !readsAsSentence(text)
	}
	if !programs.Has(program) || arguments == "" || startsWith(arguments, isDigit) || hasPrefix(arguments, "version ", "to ", ":", "=") {
		return false
	}
	return strings.Contains(text, " -") || !readsAsSentence(text) && strings.Count(text, " ") < 6 &&
		(program != "make" && program != "go" || strings.Count(arguments, " ") < 2)
}

func isFlag(text string) bool {
	return hasPrefix(text, "-") && startsWith(strings.TrimPrefix(text[1:], "-"), unicode.IsLetter)
}

func isFailure(text string) bool {
	if hasPrefix(text, "Segmentation fault", "Exception in thread", "Uncaught ", "Unhandled exception", "npm ERR!", "npm error", "CMake Error", "error[", "Undefined symbols") ||
		text == "Killed" ||
		containsAny(text, "' panicked at", ": error:", ": error ", ": fatal error", ": undefined reference", ": Assertion ", "Sanitizer: ", " Uncaught ") {
		return true
	}
	if place, _, found := strings.Cut(text, " error: "); found && strings.Contains(place, ":") && isDigit(rune(place[len(place)-1])) {
		return true
	}
	head, message, found := strings.Cut(strings.TrimPrefix(text, "Caused by: "), ":")
	head = strings.TrimLeft(strings.TrimPrefix(head, "E "), " ")
	switch strings.ToLower(head) {
	case "error", "fatal", "fatal error", "panic", "exception", "runtime error", "what()":
		return strings.TrimSpace(message) != "" && !strings.HasSuffix(message, ",")
	}
	// Programs put their name first: "widget: cannot open a.db", "LLVM ERROR: out of memory".
	program, shouted := strings.CutSuffix(head, " ERROR")
	if !strings.Contains(program, " ") && (shouted && found && startsWith(program, unicode.IsLetter) || startsWith(program, isLower) && !remarkWords.Has(program) && hasPrefix(strings.ToLower(message), " cannot ", " could not ", " failed to ", " unable to ")) {
		return true
	}
	return isExceptionName(head) && (found || strings.Contains(head, "."))
}

// isDiagnostic reports whether a line is a tool's remark on a place: "load.go:6:2: no such package".
func isDiagnostic(text string) bool {
	place, remark, _ := strings.Cut(text, ": ")
	file, position, _ := strings.Cut(place, ":")
	return strings.Contains(file, ".") && position != "" && strings.Trim(position, "0123456789:") == "" && startsWith(remark, unicode.IsLetter)
}

// isExceptionName reports whether text is one word like "TypeError" or "java.io.IOException".
func isExceptionName(text string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(text, "Error"), "Exception")
	return name != text && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !phrase.InWord(r) && r != '.' && r != '_' })
}

func isLogged(text string) bool {
	text = strings.TrimLeft(text, "[")
	if hasPrefix(text, "INFO", "WARN", "DEBUG", "ERROR", "FATAL", "TRACE", "info]", "warn]", "debug]", "error]", "warning: ", "time=", "level=") {
		return true
	}
	// A date or a time of day: three runs of digits.
	stamp := text[:len(text)-len(strings.TrimLeft(text, "0123456789-/:"))]
	return len(stamp) >= len("12:34:56") && len(stamp) < len(text) &&
		(strings.Count(stamp, "-") == 2 || strings.Count(stamp, "/") == 2 || strings.Count(stamp, ":") == 2)
}

func isSource(text, tail string) bool {
	switch {
	case hasPrefix(text, "#include", "#[", "#!", "//", "/*", "<?"):
		return true
	case hasPrefix(text, "<") && hasSuffix(tail, ">") && strings.Contains(text, `="`):
		return !hasPrefix(text, "<img", "<a ", "<p ", "<video", "<div align", "<details", "<table")
	case strings.Contains(text, "`") || strings.Contains(text, "](") || readsAsSentence(text):
		return false
	case hasSuffix(tail, ";", "{", "}", "()"), hasPrefix(text, "import ", "def ", "func ", "fn ", "package ", "public ", "private "),
		tail == "):" && hasPrefix(text, "for ", "if ", "while ", "class "):
		return true
	}
	name, _, assigns := strings.Cut(text, " = ")
	call := strings.IndexByte(text, '(')
	return assigns && strings.Count(name, " ") <= 1 && !startsWith(name, unicode.IsUpper) ||
		strings.HasPrefix(text, "from ") && strings.Contains(text, " import ") ||
		call > 0 && strings.HasSuffix(tail, ")") && !strings.Contains(text[:call], " ") && !strings.Contains(text[call:], ".java:")
}

// readsAsSentence reports whether a line has the small words that code lacks.
func readsAsSentence(text string) bool {
	small := 0
	for field := range strings.FieldsSeq(text[:min(len(text), shapeWindow)]) {
		switch field {
		case "the", "The", "I", "is", "a", "an", "to", "it", "It", "that", "and", "of", "was", "but", "when", "When", "on", "be", "with", "are":
			small++
		}
	}
	return small >= 2 || small == 1 && strings.HasSuffix(text, ".")
}
