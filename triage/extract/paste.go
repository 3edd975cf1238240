package extract

import (
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/field"
	"github.com/docket/docket/triage/lazy"
	"github.com/docket/docket/triage/markdown"
	"github.com/docket/docket/triage/phrase"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/stack"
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
	markPastes(value, lines)
	machine, written := 0, 0
	for _, l := range lines {
		bullet, _ := markdown.ListItem(l.text)
		switch {
		case l.role == fence:
			return false
		case l.role == pasted:
			machine++
		case bullet > 0, readsAsSentence(l.text), snip.HasPrefix(l.text, "![", "<img"):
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
	case snip.HasPrefix(text, "Traceback (most", "stack backtrace:") || strings.HasPrefix(text, "goroutine ") && tail == "]:":
		return frame
	case isLogged(text):
		return logged
	case isSource(text, tail):
		return source
	}
	return plain
}

// shellPrompt is that of a shell or an interpreter: "$ ", "In [2]: ", `C:\>` or "ann@box:~$ ".
var shellPrompt = lazy.Regexp(`^(?:(?:[$%❯➜]|>>>|In \[\d*\]:) |(?:PS |[A-Za-z]:\\)[^<>]*>|(?:\S+@|[~/(])(?:\S* ){0,2}?\S*?(?:\$| %) |(?:\S+@|~)(?:\S* ){0,2}?\S*?# |\S+\$ )`)

// promptLength returns the length of the prompt that starts a line.
func promptLength(text string) int {
	head := text[:min(len(text), 100)]
	if !strings.ContainsAny(head, "$%❯➜>#]") {
		return 0
	}
	return len(shellPrompt().FindString(head))
}

// isInvocation reports whether a line is a command without its prompt.
func isInvocation(text string) bool {
	program, arguments, _ := strings.Cut(text, " ")
	arguments = strings.TrimSpace(arguments)
	if strings.HasPrefix(program, "./") && !strings.Contains(program, ":") {
		return true
	}
	hasFlag := strings.HasPrefix(arguments, "-") && startsWith(strings.TrimPrefix(arguments[1:], "-"), unicode.IsLetter)
	if hasFlag && startsWith(program, isLower) && !strings.ContainsFunc(program, func(r rune) bool { return !isLower(r) && r != '-' }) {
		return !readsAsSentence(text)
	}
	if !programs.Has(program) || arguments == "" || startsWith(arguments, isDigit) || snip.HasPrefix(arguments, "version ", "to ", ":", "=") {
		return false
	}
	return strings.Contains(text, " -") || !readsAsSentence(text) && strings.Count(text, " ") < 6 &&
		(program != "make" && program != "go" || strings.Count(arguments, " ") < 2)
}

func isFailure(text string) bool {
	if snip.HasPrefix(text, "Segmentation fault", "Exception in thread", "Uncaught ", "Unhandled exception", "npm ERR!", "npm error", "CMake Error", "error[", "Undefined symbols") ||
		snip.Contains(text, "' panicked at", ": error:", ": error ", ": fatal error", ": undefined reference", ": Assertion ", "Sanitizer: ", " Uncaught ") {
		return true
	}
	place, _, located := strings.Cut(text, " error: ")
	head, message, found := strings.Cut(strings.TrimPrefix(text, "Caused by: "), ":")
	head = strings.TrimLeft(strings.TrimPrefix(head, "E "), " ")
	switch strings.ToLower(head) {
	case "error", "fatal", "fatal error", "panic", "exception", "runtime error", "what()":
		return strings.TrimSpace(message) != "" && !strings.HasSuffix(message, ",")
	}
	// Programs put their name first: "widget: cannot open a.db", "LLVM ERROR: out of memory".
	program, shouted := strings.CutSuffix(head, " ERROR")
	gaveUp := startsWith(program, isLower) && !remarkWords.Has(program) && snip.HasPrefix(strings.ToLower(message), " cannot ", " could not ", " failed to ", " unable to ")
	return found && !strings.Contains(program, " ") && (shouted && startsWith(program, unicode.IsLetter) || gaveUp) ||
		located && place != "" && isDigit(rune(place[len(place)-1])) ||
		isExceptionName(head) && (found || strings.Contains(head, "."))
}

// isExceptionName reports whether text is one word like "TypeError" or "java.io.IOException".
func isExceptionName(text string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(text, "Error"), "Exception")
	return name != text && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !phrase.InWord(r) && r != '.' && r != '_' })
}

func isLogged(text string) bool {
	text = strings.TrimLeft(text, "[")
	if snip.HasPrefix(text, "INFO", "WARN", "DEBUG", "ERROR", "FATAL", "TRACE", "info]", "warn]", "debug]", "error]", "warning: ", "time=", "level=") {
		return true
	}
	// A date or a time of day: three runs of digits.
	stamp := text[:len(text)-len(strings.TrimLeft(text, "0123456789-/:"))]
	return len(stamp) >= len("12:34:56") && len(stamp) < len(text) &&
		(strings.Count(stamp, "-") == 2 || strings.Count(stamp, "/") == 2 || strings.Count(stamp, ":") == 2)
}

func isSource(text, tail string) bool {
	switch {
	case snip.HasPrefix(text, "#include", "#[", "#!", "//", "/*", "<?"):
		return true
	case snip.HasPrefix(text, "<") && snip.HasSuffix(tail, ">") && strings.Contains(text, `="`):
		return !snip.HasPrefix(text, "<img", "<a ", "<p ", "<video", "<div align", "<details", "<table")
	case strings.Contains(text, "`") || strings.Contains(text, "](") || readsAsSentence(text):
		return false
	case snip.HasSuffix(tail, ";", "{", "}", "()"), snip.HasPrefix(text, "import ", "def ", "func ", "fn ", "package ", "public ", "private "),
		tail == "):" && snip.HasPrefix(text, "for ", "if ", "while ", "class "):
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
	for word := range strings.FieldsSeq(text[:min(len(text), shapeWindow)]) {
		switch word {
		case "the", "The", "I", "is", "a", "an", "to", "it", "It", "that", "and", "of", "was", "but", "when", "When", "on", "be", "with", "are":
			small++
		}
	}
	return small >= 2 || small == 1 && strings.HasSuffix(text, ".")
}

// markPastes gives each line its shape, and finds the code and output that nobody fenced.
func markPastes(text string, lines []line) {
	for i := range lines {
		if lines[i].role == prose || lines[i].role == pasted {
			lines[i].shape = shapeOf(lines[i].text)
		}
	}
	markFrames(text, lines)
	inPaste, inList := false, false
	for i := range lines {
		l := &lines[i]
		if l.role != prose {
			inPaste = l.role == pasted && !l.fenced
			continue
		}
		bullet, _ := markdown.ListItem(l.text)
		indented := snip.HasPrefix(l.text, "    ", "\t")
		inList = bullet > 0 || inList && indented
		switch {
		case l.shape != plain && (bullet == 0 || l.shape == frame):
			inPaste = true
		case bullet > 0 || readsAsSentence(l.text) || snip.HasPrefix(l.text, "#", "**", "|", "<") || inPaste && startsWithLabel(l.text):
			inPaste = false
		case indented && !inList && i > 0 && lines[i-1].role == blank:
			inPaste = true
		}
		if inPaste {
			l.role = pasted
		}
	}
}

func startsWithLabel(text string) bool {
	key, _, ok := cutKey(text)
	m := field.Read(key)
	return ok && m.Kind != field.Other && len(m.Rest) == 0
}

// markCalls finds where the product is run with no prompt before it: "widget sync a.db".
func (t *text) markCalls(product string) {
	for i, l := range t.lines {
		program, arguments, _ := strings.Cut(l.text, " ")
		name, _, _ := strings.Cut(program, "-")
		isCall := (name == product || program == product) && startsWith(arguments, isLower) && !snip.HasPrefix(arguments, "version") && !isVersion(firstField(arguments))
		if isCall && l.role == pasted && l.shape == plain && name != "" {
			t.lines[i].shape = command
		}
	}
}

func markFrames(text string, lines []line) {
	for _, f := range stack.Frames(text) {
		i, _ := slices.BinarySearchFunc(lines, f.Offset, func(l line, offset int) int { return l.end() - offset - 1 })
		if i < len(lines) && lines[i].shape != failure && (lines[i].role == pasted || lines[i].role == prose && !readsAsSentence(lines[i].text)) {
			lines[i].shape = frame
		}
	}
}

// block is a run of pasted lines, without its fences.
type block struct {
	lines    []line
	language string // as its fence names it
	count    [source + 1]int
}

func blocksOf(lines []line) []block {
	blocks := []block{}
	for from := 0; from < len(lines); from++ {
		if lines[from].role != pasted {
			continue
		}
		var b block
		if from > 0 && lines[from].fenced && lines[from-1].role == fence {
			b.language = strings.ToLower(firstField(strings.TrimLeft(lines[from-1].text, "`~ ")))
		}
		to := from
		// Unfenced code goes on across a blank line.
		for to < len(lines) && (lines[to].role == pasted || lines[to].role == blank && to+1 < len(lines) && lines[to+1].role == pasted) {
			b.count[lines[to].shape]++
			to++
		}
		b.lines = trimBlank(lines[from:to])
		if len(b.lines) > 0 {
			blocks = append(blocks, b)
		}
		from = to
	}
	return blocks
}

// isOutput reports whether a program printed the block.
func (b block) isOutput() bool { return b.count[failure]+b.count[frame]+b.count[logged] > 0 }

func (b block) isFencedProgram() bool { return b.isProgram() && b.lines[0].fenced }

// isProgram reports whether the block is code that someone could run.
func (b block) isProgram() bool {
	if b.count[frame] > 0 && b.lines[0].shape != source && b.lines[0].shape != command || b.language == "diff" || b.language == "patch" {
		return false
	}
	return b.count[source] >= 2 && b.count[source] > b.count[logged] && b.lines[0].shape != failure || languages.Has(b.language) && !b.isOutput()
}
