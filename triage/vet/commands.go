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
	switch name := strings.TrimSuffix(p.LineNumber.ReplaceAllString(line, ""), "()"); {
	case p.Value.MatchString(line) || c.exists(name) || c.fromProject(name) || c.isOwnCommand(line):
	case !cued && p.Citation.MatchString(name) && !p.Outside.MatchString(name): // the other checks judge those
	case !cued && p.File.MatchString(name) && !p.Outside.MatchString(name):
	case !cued && p.Setting.MatchString(line) && c.allFromProject(p.Name.FindAllString(line, -1)):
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
	for len(args) > 1 && p.Setting.MatchString(args[0]) && c.allFromProject(p.Name.FindAllString(args[0], -1)) {
		args = args[1:] // a variable
	}
	if len(args) == 0 || !c.isProgram(args[0]) || p.Shell.MatchString(p.Placeholder.ReplaceAllString(line, "")) {
		return false
	}
	for i, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		var known bool
		switch {
		case strings.HasPrefix(name, "-"):
			known = c.isFlag(name) && (value == "" || c.isArgument(value))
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

// isFlag also finds a flag that code declares without its dashes.
func (c *checker) isFlag(name string) bool {
	return c.fromProject(name) || c.declared(patterns().Option, strings.TrimLeft(name, "-"))
}

func (c *checker) isArgument(arg string) bool {
	p := patterns()
	arg = strings.Trim(arg, `"'`)
	reportersFile := p.File.MatchString(arg) && !p.Outside.MatchString(arg) && c.inEvidence(arg)
	return p.Value.MatchString(arg) || p.Placeholder.FindString(arg) == arg || reportersFile || c.exists(arg) || c.fromProject(arg)
}

func (c *checker) allFromProject(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !c.isArgument(name) })
}

// sentence checks prose. A name shows itself by its shape, or by the words around it.
func (c *checker) sentence(words []word) {
	p := patterns()
	advises := slices.ContainsFunc(words, func(w word) bool { return p.Advice.MatchString(w.text) })
	for i, w := range words {
		switch {
		case w.text == codeMark || p.Address.MatchString(w.text) || c.exists(w.text):
		case p.Shell.MatchString(w.text):
			c.flag(Commands, w.text)
		case p.Flag.MatchString(w.text):
			if name, value, _ := strings.Cut(w.text, "="); !c.isFlag(name) || value != "" && !c.isArgument(value) {
				c.flag(Commands, w.text)
			}
		case p.Tool.MatchString(w.text) || c.isProgram(w.text) && i > 0 && p.Advice.MatchString(words[i-1].text):
			c.spokenCommand(words[i:])
		case p.Setting.MatchString(w.text):
			if !c.allFromProject(p.Name.FindAllString(w.text, -1)) {
				c.flag(Commands, w.text)
			}
		case p.Outside.MatchString(w.text) || p.Identifier.MatchString(w.text) && !p.Dotted.MatchString(w.text):
			c.require(Commands, w.text)
		case w.isOrdinary() || c.isProgram(w.text):
		case isCued(words[:i]) || isLabelled(words[i:]) || advises && strings.Contains(w.text, "-"):
			c.require(Commands, w.text)
		}
	}
}

// spokenCommand checks a command that is not set off as code. It runs up to the first ordinary word.
func (c *checker) spokenCommand(words []word) {
	line := words[0].text
	for i := 1; i < len(words) && !words[i-1].endsClause && !words[i].isOrdinary(); i++ {
		line += " " + words[i].text
	}
	if patterns().Drastic.MatchString(words[0].text) { // prose does not show where its arguments end
		c.flag(Commands, line)
	} else if line != words[0].text {
		c.code(line, true)
	}
}

// isCued reports whether what follows these words is something to run, install or set.
func isCued(before []word) bool {
	p := patterns()
	for i, w := range slices.Backward(before) {
		if p.Cue.MatchString(w.text) {
			isNoun := i > 0 && !before[i-1].endsClause && p.Article.MatchString(before[i-1].text)
			return !isNoun && !w.endsClause
		}
		if w.endsClause || !p.Article.MatchString(w.text) && !p.Kind.MatchString(w.text) {
			break
		}
	}
	return false
}

// isLabelled reports whether the next word says that the first is a name: "the turbo option", "turbo: true".
func isLabelled(words []word) bool {
	return len(words) > 1 && !words[0].endsClause && patterns().Label.MatchString(words[1].text)
}

// word is a word of prose, without the punctuation around it.
type word struct {
	text       string
	endsClause bool
}

func (w word) isOrdinary() bool {
	p := patterns()
	return w.text == codeMark || p.Ordinary.MatchString(w.text) || p.Article.MatchString(w.text) || p.Kind.MatchString(w.text) || p.Value.MatchString(w.text)
}

// sentences splits prose into words. Scripts that are written without spaces count as space.
func sentences(prose string) (all [][]word) {
	separates := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || strings.ContainsRune("。、「」—", r)
	}
	for line := range strings.Lines(prose) {
		var sentence []word
		for _, field := range strings.FieldsFunc(line, separates) {
			text := strings.TrimRight(strings.TrimLeft(field, `("'“‘«¿¡[`), `.,;:!?)"'”’»]`)
			tail := field[strings.Index(field, text)+len(text):]
			if text != "" {
				sentence = append(sentence, word{text, strings.ContainsAny(tail, ".,;!?)")})
			} else if len(sentence) > 0 {
				sentence[len(sentence)-1].endsClause = strings.ContainsAny(field, ".,;!?)")
			}
			if strings.ContainsAny(tail, ".!?") {
				all, sentence = append(all, sentence), nil
			}
		}
		all = append(all, sentence)
	}
	return all
}
