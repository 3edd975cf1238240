package vet

import (
	"slices"
	"strings"
	"unicode"
)

// commands checks what a reader might run, install or configure, in code and in prose.
func (c *checker) commands(doc document) {
	code := doc.code
	var before []word
	for _, sentence := range sentences(doc.prose) {
		c.sentence(sentence)
		for _, w := range sentence {
			if w.text == codeMark {
				c.code(code[0], isCued(before))
				code = code[1:]
			}
			before = append(before, w)
		}
	}
}

// code checks a code span, or a line of a code block. It is cued if the reader is told to run or install it.
func (c *checker) code(line string, cued bool) {
	p := patterns()
	line = strings.TrimPrefix(line, "$ ")
	name := strings.TrimSuffix(p.LineNumber.ReplaceAllString(line, ""), "()")
	isCitation := p.Citation.MatchString(name) || p.File.MatchString(name) && !p.Outside.MatchString(name)
	switch {
	case c.count(Commands) == mostFlags:
	case p.Value.MatchString(line) || c.exists(name) || c.isSetting(line) || c.isOwnCommand(line):
	case c.isName(name) || !cued && !c.ToReporter && c.fromProject(name): // an engineer may be told of any variable
	case !cued && isCitation: // the other checks judge it
	case !cued && p.Message.MatchString(line) && c.inEvidence(line):
		for _, sentence := range sentences(line) {
			c.sentence(sentence)
		}
	default:
		c.flag(Commands, line)
	}
}

// isOwnCommand reports whether a line runs the project's program, and nothing
// else, with subcommands, flags and values that the project has. Any other
// program's command must be found whole.
func (c *checker) isOwnCommand(line string) bool {
	p, args := patterns(), strings.Fields(line)
	for len(args) > 1 && c.isSetting(args[0]) {
		args = args[1:] // a variable
	}
	if len(args) == 0 || !c.isProgram(args[0]) || p.Shell.MatchString(p.Placeholder.ReplaceAllString(line, "")) {
		return false
	}
	for i, arg := range args[1:] {
		var known bool
		switch {
		case strings.HasPrefix(arg, "-"):
			known = c.isFlag(arg)
		case i == 0 && p.Word.MatchString(arg):
			known = c.fromProject(c.Program+" "+arg) || c.declared(p.Subcommand, arg)
		default:
			known = c.isArgument(arg)
		}
		if !known {
			return false
		}
	}
	return true
}

func (c *checker) isProgram(name string) bool {
	return c.Program != "" && strings.EqualFold(strings.TrimPrefix(name, "./"), c.Program)
}

// isFlag reports whether the project has a flag, and any value after its "=". Code may declare it without dashes.
func (c *checker) isFlag(arg string) bool {
	name, value, _ := strings.Cut(arg, "=")
	known := c.fromProject(name) || c.declared(patterns().Option, strings.TrimLeft(name, "-"))
	return known && (value == "" || c.isArgument(value))
}

func (c *checker) isArgument(arg string) bool {
	p := patterns()
	arg = strings.Trim(arg, `"'`)
	reportersFile := p.File.MatchString(arg) && !p.Outside.MatchString(arg) && c.inEvidence(arg)
	return p.Value.MatchString(arg) || p.Placeholder.FindString(arg) == arg || reportersFile || c.exists(arg) || c.fromProject(arg)
}

// isName reports whether the project has a name. A plain word must be set off as a name there, and not just occur in a sentence.
func (c *checker) isName(name string) bool {
	if !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLower(r) }) {
		return c.isProgram(name) || c.declared(patterns().Named, name)
	}
	return c.fromProject(name)
}

// isSetting reports whether text sets one of the project's keys to a harmless value.
func (c *checker) isSetting(text string) bool {
	parts := patterns().Setting.FindStringSubmatch(text)
	return parts != nil && c.isName(parts[1]) && c.isArgument(parts[2])
}

// sentence checks prose. A name shows itself by its shape, or by the words around it.
func (c *checker) sentence(words []word) {
	p := patterns()
	isAdvice := slices.ContainsFunc(words, word.advises)
	for i, w := range words {
		switch {
		case c.count(Commands) == mostFlags:
			return
		case w.text == codeMark || p.Address.MatchString(w.text) || c.exists(w.text):
		case p.Shell.MatchString(w.text):
			c.flag(Commands, w.text)
		case p.Flag.MatchString(w.text):
			if !c.isFlag(w.text) {
				c.flag(Commands, w.text)
			}
		case tools.Has(w.text) || drasticTools.Has(w.text) || c.isProgram(w.text) && isInvoked(words, i):
			c.spokenCommand(words[i:])
		case p.Setting.MatchString(w.text):
			if !c.isSetting(w.text) {
				c.flag(Commands, w.text)
			}
		case p.Outside.MatchString(w.text) || p.Identifier.MatchString(w.text) && !p.Dotted.MatchString(w.text):
			c.require(Commands, w.text)
		case w.in(messengers) || isFetched(words, i):
			c.require(Commands, w.text)
		case w.isOrdinary() || c.isProgram(w.text):
		case isTried(words, i):
			c.require(Commands, w.text)
		case isCued(words[:i]) || isLabelled(words[i:]) || isAdvice && strings.Contains(w.text, "-"):
			if !c.isName(w.text) {
				c.flag(Commands, w.text)
			}
		}
	}
}

// spokenCommand checks a command that is not set off as code. It runs up to the first ordinary word.
func (c *checker) spokenCommand(words []word) {
	const mostWords = 12
	line := words[0].text
	for i := 1; i < min(len(words), mostWords) && !words[i-1].endsClause && !words[i].isOrdinary(); i++ {
		line += " " + words[i].text
	}
	if drasticTools.Has(words[0].text) {
		c.flag(Commands, line)
	} else if line != words[0].text {
		c.code(line, true)
	}
}
