// Package stack finds the frames of stack traces in free text. It knows the
// traces of Go, Python, JavaScript, the JVM, .NET, Rust, Ruby, PHP, gdb, lldb,
// Valgrind and the sanitizers.
package stack

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxLine is the longest line that can be a frame, in bytes.
const maxLine = 1000

// Frame is one call in a stack trace. It has a Path, a Symbol or both.
type Frame struct {
	Path   string // as printed, but with forward slashes
	Line   int    // 0 when unknown
	Symbol string // as qualified as the trace has it, without arguments
	Offset int    // in bytes, of the frame's first line in the text
	End    int    // just past its last line
	// Depth is the number of calls between this frame and the failure. The
	// innermost frame of each trace has 0, whichever way round it is printed.
	Depth int
}

// A form is one way to print a frame. Its pattern may have the groups path,
// line and symbol, and is tried only on lines that contain its hint, or
// that start with it if the hint starts with "^".
type form struct {
	hint    string
	pattern *regexp.Regexp
	// above finds the symbol in the line before, for frames that take two lines.
	above          *regexp.Regexp
	outermostFirst bool
}

var forms = sync.OnceValue(func() []form {
	const (
		path  = `(?P<path>(?:[^\s():]+:)*[^\s():]+\.\w+)`
		loose = `(?P<path>.+?)` // may hold spaces, so something must delimit it
		line  = `(?P<line>\d+)`
	)
	re := regexp.MustCompile
	jvm := re(`(?:^|\s)at (?:\S*/)?(?P<symbol>[\w$.<>-]+)\((?:(?P<path>[\w$.-]+\.\w+)(?::` + line + `)?|Native Method|Unknown Source.*)\)`)
	return []form{
		// Python, IPython 8, older IPython and pytest.
		{hint: `File "`, pattern: re(`File "` + loose + `", line ` + line + `(?:,? in (?P<symbol>\S+))?`), outermostFirst: true},
		{hint: "^File ", pattern: re(`^File (?P<path>.+\.pyx?):` + line + `(?:, in (?P<symbol>[\w.<>]+)|$)`), outermostFirst: true},
		{hint: ".py in ", pattern: re(`^(?P<path>\S+\.py) in (?P<symbol>[\w.<>]+)`), outermostFirst: true},
		{hint: ".py:", pattern: re(`^(?P<path>\S+\.py):` + line + `: in (?P<symbol>\S+)$`), outermostFirst: true},
		// Go.
		{hint: ".go:", pattern: re(`^(?P<path>.+\.go):` + line + `(?: \+0x[0-9a-f]+.*| \(0x[0-9a-f]+\))?$`),
			above: re(`^(?:created by (?P<symbol>\S+).*|(?P<symbol>\S+)\([^()]*\))$`)},
		// .NET, the JVM, and JavaScript in V8 and in the other engines.
		{hint: "^at ", pattern: re(`^at (?P<symbol>[^\s(]+) ?\(.*\) in ` + loose + `:line ` + line)},
		{hint: "^at ", pattern: jvm},
		{hint: ".java:", pattern: jvm}, // after a log's prefix
		{hint: ".kt:", pattern: jvm},
		{hint: "^at ", pattern: re(`^at (?:async |new )?(?P<symbol>[^\s(]+)(?: \[as \S+\])? \(` + loose + `(?:\?\S*?)?:` + line + `(?::\d+)?\)`)},
		{hint: "@", pattern: re(`^(?P<symbol>[\w$.<>/*]*)@` + path + `(?:\?\S*?)?:` + line + `:\d+$`)},
		// Rust, and V8 where the function has no name.
		{hint: "^at ", pattern: re(`^at (?:async )?` + path + `(?:\?\S*?)?:` + line + `(?::\d+)?$`),
			above: re(`^\d+: +(?:0x[0-9a-f]+ - )?(?P<symbol>.+?)(?:::h[0-9a-f]{16})?$`)},
		{hint: "panicked at ", pattern: re(`panicked at (?:.*', )?(?P<path>\S+\.rs):` + line)},
		{hint: "::", pattern: re(`^\d+: +(?:0x[0-9a-f]+ - )?(?P<symbol><.+>::\S+?|\w+::\S+?)(?:::h[0-9a-f]{16})?$`)},
		// .NET without line numbers.
		{hint: "^at ", pattern: re(`^at (?P<symbol>\w+\.[^\s(]+) ?\([^():]*\)$`)},
		// PHP, whose message has the innermost frame.
		{hint: ".php", pattern: re(` in (?P<path>\S+\.php)(?::| on line )` + line)},
		{hint: "^#", pattern: re(`^#\d+ (?P<path>.+\.php)\(` + line + `\): (?P<symbol>[^\s(]+)`)},
		// lldb, Valgrind, gdb and the sanitizers.
		{hint: "frame #", pattern: re("frame #\\d+: [^`]+`" + `(?P<symbol>[^\s(]+)(?:.* at ` + path + `:` + line + `)?`)},
		{hint: "^==", pattern: re(`^==\d+== +(?:at|by) 0x\w+: (?P<symbol>[^\s(?]+)(?:.*\(` + path + `:` + line + `\)$)?`)},
		{hint: "^#", pattern: re(`^#\d+ +(?:0x[0-9a-f]+ in )?(?P<symbol>[^\s(]+).* ` + path + `:` + line + `(?::\d+)?$`)},
		{hint: "^#", pattern: re(`^#\d+ +0x[0-9a-f]+ in (?P<symbol>[^\s(?]+)`)},
		// Ruby.
		{hint: ".rb:", pattern: re(`(?P<path>\S+\.rb):` + line + ":in [`'](?:.* in )?(?P<symbol>[^']+)'")},
	}
})

// Frames returns the frames of each stack trace in text, in the order printed.
func Frames(text string) []Frame {
	var (
		frames []Frame
		trace  trace
		before string // the previous line
		start  int    // its offset
		offset int
	)
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(strings.TrimLeft(raw, "> \t"))
		if opensTrace(line) {
			frames = trace.flush(frames)
		}
		if frame, form, ok := parse(line); ok {
			frame.Offset, frame.End = offset, offset+len(raw)
			if form.above != nil && frame.fill(form.above, before) {
				frame.Offset = start
			}
			trace.add(frame, form.outermostFirst)
		}
		before, start = line, offset
		offset += len(raw)
	}
	return trace.flush(frames)
}

// opensTrace reports whether a line ends any trace before it.
func opensTrace(line string) bool {
	for _, prefix := range []string{"```", "goroutine ", "Caused by", "stack backtrace:", "#0 "} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return strings.Contains(line, "Traceback")
}

func parse(line string) (Frame, form, bool) {
	if len(line) <= maxLine {
		for _, form := range forms() {
			var frame Frame
			if form.mayBe(line) && frame.fill(form.pattern, line) {
				return frame, form, true
			}
		}
	}
	return Frame{}, form{}, false
}

func (f *form) mayBe(line string) bool {
	if f.hint[0] == '^' {
		return strings.HasPrefix(line, f.hint[1:])
	}
	return strings.Contains(line, f.hint)
}

// fill sets the parts of f that pattern finds in line, and reports whether it matched.
func (f *Frame) fill(pattern *regexp.Regexp, line string) bool {
	groups := pattern.FindStringSubmatch(line)
	for i, value := range groups {
		if value == "" {
			continue
		}
		switch pattern.SubexpNames()[i] {
		case "path":
			f.Path = strings.ReplaceAll(value, `\`, "/")
		case "symbol":
			f.Symbol = value
		case "line":
			if n, err := strconv.Atoi(value); err == nil {
				f.Line = n
			}
		}
	}
	return groups != nil
}

// A trace gathers frames until their depths are known.
type trace struct {
	frames         []Frame
	outermostFirst bool
}

func (t *trace) add(f Frame, outermostFirst bool) {
	t.outermostFirst = outermostFirst
	// Rust's symbol line is a frame by itself until a location follows it.
	last := len(t.frames) - 1
	if last >= 0 && t.frames[last].Offset == f.Offset {
		t.frames = t.frames[:last]
	}
	t.frames = append(t.frames, f)
}

// flush appends the trace's frames to all, and starts a new trace.
func (t *trace) flush(all []Frame) []Frame {
	for i, f := range t.frames {
		f.Depth = i
		if t.outermostFirst {
			f.Depth = len(t.frames) - 1 - i
		}
		all = append(all, f)
	}
	t.frames = t.frames[:0]
	return all
}
