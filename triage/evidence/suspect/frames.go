package suspect

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/stack"
)

// followFrames sets isInTrace.
func (e *evidence) followFrames() {
	value := float32(1)
	for i, frame := range e.frames {
		files := e.filesOf(frame)
		if len(files) == 0 || e.signals[isInTrace][files[0]] > 0 {
			continue
		}
		e.raise(isInTrace, files, value)
		for _, file := range files {
			e.frameAt[file] = i
		}
		value = 0.3
	}
}

// filesOf returns the source files that a frame may be in. A file's name alone
// could be a library's, so folders or the function must agree with it.
func (s *Snapshot) filesOf(frame stack.Frame) []int {
	names := namesIn(frame.Symbol)
	if frame.Path == "" {
		// A symbol may end in what the compiler added, after the names that the code has.
		for ; len(names) > 1; names = names[:len(names)-1] {
			if files, qualified := s.filesDefining(names); qualified {
				return files
			}
		}
		return nil
	}
	isBuilt := func(file int) bool { return mayBeBuiltFrom(frame.Path, s.path(file)) }
	files, depth := s.closest(frameParts(frame), func(file int) bool {
		return s.isSource(file) && (sameName(frame.Path, s.path(file)) || isBuilt(file))
	})
	if depth > 1 {
		return files
	}
	definers, qualified := s.filesDefining(names)
	files = slices.DeleteFunc(files, func(file int) bool {
		return !slices.Contains(definers, file) && s.path(file) != strings.TrimPrefix(frame.Path, "./")
	})
	// A bundle keeps no file's name, so the function's must be beyond doubt.
	if len(files) == 0 && len(definers) == 1 && isBuilt(definers[0]) && (qualified || looksLikeCode(names[len(names)-1])) {
		return definers
	}
	return files
}

func (s *Snapshot) filesDefining(names []string) (files []int, qualified bool) {
	if len(names) == 0 {
		return nil, false
	}
	chunks, qualified := s.definers(names)
	for _, c := range chunks {
		files = append(files, int(s.chunks[c].file))
	}
	return files, qualified
}

// frameParts splits a frame's path. The JVM prints only the file's name, but its
// folders are the symbol's package.
func frameParts(frame stack.Frame) []string {
	parts := stemParts(frame.Path)
	names := strings.Split(frame.Symbol, ".")
	if len(parts) == 1 && len(names) > 2 {
		return append(names[:len(names)-2], parts[0])
	}
	return parts
}

// namesIn splits a frame's symbol, as "pkg.(*Loader).load.func1" into pkg, Loader and load.
func namesIn(symbol string) []string {
	names := strings.FieldsFunc(symbol, func(c rune) bool { return c > 127 || c == '$' || !isNameByte(byte(c)) })
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.Contains([]string{"", "func", "closure", "lambda", "MoveNext", "d__"}, strings.TrimRight(name, "0123456789"))
	})
}
