package specpack

import (
	"fmt"
	"strings"
)

// Problem is something wrong with a pack, or with the repository's issue templates.
type Problem struct {
	File    string
	Line    int // 0 if it concerns the whole file
	Message string
	Fatal   bool // the pack would give wrong results, so it does not load
	Ignored bool // the pack loads, but something written in it has no effect
}

// Error returns the problem as "checklists.yaml:14: weight must be a number".
func (p Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Problems is the error that Load returns.
type Problems []Problem

// Error lists the first few problems, one a line.
func (ps Problems) Error() string {
	const shown = 10
	var lines []string
	for _, p := range ps[:min(len(ps), shown)] {
		lines = append(lines, p.Error())
	}
	if len(ps) > shown {
		lines = append(lines, fmt.Sprintf("and %d more; `docket check` lists them all", len(ps)-shown))
	}
	return strings.Join(lines, "\n")
}

// place is a line of a file, and where to report what is wrong with it.
type place struct {
	file     string
	line     int
	problems *Problems
}

func (at place) report(p Problem, format string, args ...any) {
	p.File, p.Line, p.Message = at.file, at.line, fmt.Sprintf(format, args...)
	*at.problems = append(*at.problems, p)
}

func (at place) fail(format string, args ...any) { at.report(Problem{Fatal: true}, format, args...) }
func (at place) warn(format string, args ...any) { at.report(Problem{}, format, args...) }
func (at place) ignore(format string, args ...any) {
	at.report(Problem{Ignored: true}, format, args...)
}

// unknown reports a name that is not among the known ones. A near miss is
// fatal: its author relies on it, and a default would silently take its place.
func (at place) unknown(kind, name string, known []string) {
	meant := Nearest(name, known)
	if meant != "" {
		at.fail("unknown %s %q; did you mean %q?", kind, name, meant)
		return
	}
	at.ignore("unknown %s %q; expected one of: %s", kind, name, strings.Join(known[:min(len(known), 20)], ", "))
}
