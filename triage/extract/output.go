package extract

import (
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
)

func findTrace(t *text, asked bool) (card.Field, bool) {
	for _, b := range t.pastes() {
		if b.count[frame] == 0 || b.count[frame]+b.count[failure] == 1 && !b.lines[0].fenced {
			continue
		}
		// Start at the message, when it comes just before the frames.
		first := slices.IndexFunc(b.lines, func(l line) bool { return l.shape == frame })
		lead := max(0, first-4)
		if n := slices.IndexFunc(b.lines[lead:first], func(l line) bool { return l.shape == failure }); n >= 0 {
			first = lead + n
		}
		return t.excerpt(b.lines[first:])
	}
	if asked {
		return t.denial(noTrace | noError)
	}
	return t.denial(noTrace)
}

func findLog(t *text) (card.Field, bool) {
	if found, ok := t.firstBlock(func(b block) bool {
		printed := b.isOutput() || b.count[command] > 0 && b.count[plain] > 1 || b.language == "log"
		return printed && len(b.lines) > 1 || b.count[logged] > 0
	}); ok {
		return found, true
	}
	if found, ok := t.firstLink(isLog); ok {
		return found, true
	}
	return t.denial(noLog)
}

func findCommand(t *text) (card.Field, bool) {
	var first card.Field
	for found := range t.commands {
		if !isIncidental(found.Value) && !hasPrefix(found.Value, "echo ", "wget ", "git ", "sudo apt") {
			return found, true
		}
		if first.Value == "" {
			first = found
		}
	}
	return first, first.Value != ""
}

// isIncidental reports whether a command only moves about or shows a version.
func isIncidental(typed string) bool {
	return strings.TrimSpace(typed) == "" || incidentalCommands.Has(firstField(typed)) || hasPrefix(typed, "git clone", "git diff") || strings.Contains(typed, "--version") ||
		hasSuffix(typed, "version", " -v", " -V", " -vV", " info", " env", " list", " freeze")
}

// commands yields the commands in t, without their prompts: pasted ones, then those in sentences.
func (t *text) commands(yield func(card.Field) bool) {
	for _, b := range t.pastes() {
		for i, l := range b.lines {
			if l = l.from(0); l.shape == command && !hasPrefix(l.text, ">>>", "In [") || i == 0 && shells.Has(b.language) && l.shape == plain && len(b.lines) == 1 {
				if typed := l.from(promptLength(l.text)); typed.text != "" && !yield(t.span(typed.start, typed.end())) {
					return
				}
			}
		}
	}
	for _, s := range t.prose() {
		for i, w := range s.Words {
			if !w.Code || i > 0 && s.Words[i-1].Code {
				continue
			}
			start := s.Start + strings.LastIndexByte(t.source[s.Start:w.Start], '`') + 1
			span, _, _ := strings.Cut(t.source[start:s.End], "`")
			before := wordAt(s.Words, i-1)
			ran := runWords.Has(before) && !strings.ContainsAny(span, "(@") || before == "from" && programs.Has(span)
			if (ran || isInvocation(span) || strings.Contains(span, " --")) && !yield(t.span(start, start+len(span))) {
				return
			}
		}
	}
}

func findConfig(t *text) (card.Field, bool) {
	return t.firstBlock(func(b block) bool { return configLanguages.Has(b.language) })
}

func findSample(t *text) (card.Field, bool) {
	if found, ok := findProgram(t); ok {
		return found, true
	}
	return t.firstBlock(func(b block) bool { return configLanguages.Has(b.language) || b.language == "csv" })
}

// findProgram finds code to run: a fenced block, else the longest other, else a playground.
func findProgram(t *text) (card.Field, bool) {
	if found, ok := t.firstBlock(func(b block) bool { return b.isProgram() && b.lines[0].fenced }); ok {
		return found, true
	}
	if programs := slices.DeleteFunc(slices.Clone(t.pastes()), func(b block) bool { return !b.isProgram() }); len(programs) > 0 {
		return t.excerpt(longest(programs).lines)
	}
	return findLinkedReproducer(t)
}

func longest(blocks []block) block {
	return slices.MaxFunc(blocks, func(a, b block) int { return len(a.lines) - len(b.lines) })
}

func (t *text) firstBlock(fits func(block) bool) (card.Field, bool) {
	if i := slices.IndexFunc(t.pastes(), fits); i >= 0 {
		return t.excerpt(t.pastes()[i].lines)
	}
	return card.Field{}, false
}
