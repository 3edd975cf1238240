package compose

import (
	"strings"
	"unicode"

	"github.com/docket/docket/triage/lazy"

	"github.com/docket/docket/triage/snip"
)

var (
	// active finds a code span, or a word that GitHub would turn into a
	// mention, a reference or a link.
	active     = lazy.Regexp("`[^`]+`|[^\\s`]*(?:@\\w|#\\d|://|(?i:www\\.|gh-\\d))[^\\s`]*")
	decoration = lazy.Regexp("``[^`]+``|`[^`]+`" + `|^\*\*[^*]+\*\*|<img [^>]*>|!?\[[^\]]*\]\(https?://[^\s)]+\)`)
	markup     = strings.NewReplacer(`\`, `\\`, "`", "'", "*", `\*`, "[", `\[`, "]", `\]`, "<", `\<`, "~", `\~`, "$", `\$`, "__", `\_\_`)
	entity     = lazy.Regexp(`&([#\w]+;)`)
	// A marker or a command is harmless to docket inside code, but other bots read raw text.
	marker  = lazy.Regexp(`(?i)<!--\s*support[_-]?bot[_-]state`)
	command = lazy.Regexp(`(?m)^/[a-zA-Z-]+(?:\s|$)`)
	ticks   = lazy.Regexp("`+")
)

// Text makes somebody else's prose safe to place in a comment. The result is
// one line that cannot mention, link, embed, hide text or give a command.
func Text(s string) string {
	s = snip.Flat(plain(s))
	var b strings.Builder
	done := 0
	for _, m := range active().FindAllStringIndex(s, -1) {
		word := s[m[0]:m[1]]
		end := m[1]
		if word == "` `" {
			continue // an empty span would vanish, and join what is on either side
		}
		if word[0] != '`' {
			word = strings.TrimRight(word, ".,;:!?")
			end = m[0] + len(word)
		}
		b.WriteString(escape(s[done:m[0]]))
		if done > 0 && done == m[0] {
			b.WriteByte(' ') // two spans that touch would read as one opening
		}
		b.WriteString(code(strings.Trim(word, "`")))
		done = end
	}
	b.WriteString(escape(s[done:]))
	if s != "" && strings.ContainsAny(s[:1], "/#>-+=|") && !strings.HasPrefix(b.String(), "`") {
		return `\` + b.String()
	}
	return b.String()
}

func escape(s string) string { return entity().ReplaceAllString(markup.Replace(s), `\&$1`) }

// code puts text in a code span that it cannot close.
func code(s string) string {
	s = snip.Flat(plain(s))
	if s == "" {
		return ""
	}
	fence := fenceFor(s, 1)
	if len(fence) > 1 {
		return fence + " " + s + " " + fence
	}
	return "`" + s + "`"
}

// block puts text in a code block that it cannot close.
func block(s string) string {
	s = command().ReplaceAllString(strings.Trim(plain(s), "\n"), " $0")
	fence := fenceFor(s, 3)
	return fence + "\n" + s + "\n" + fence
}

// quote sets prose off as a block quote, line by line.
func quote(s string) string {
	var lines []string
	for line := range strings.Lines(s) {
		line, bullet := strings.CutPrefix(strings.TrimSpace(line), "- ")
		line = Text(unmarked(line))
		if bullet {
			line = "- " + line
		}
		lines = append(lines, strings.TrimSpace("> "+line))
	}
	return strings.Join(lines, "\n")
}

// excerpt sets off the start of somebody's text.
func excerpt(s string) string { return quote(clip(strings.TrimSpace(s), 600, 8)) }

// said puts the start of somebody's words in quotation marks, on one line.
func said(s string) string { return "“" + Text(clip(unmarked(snip.Flat(s)), lineLength, 1)) + "”" }

// unmarked turns a line's links, images and bold label into words, which Text would show as their source.
func unmarked(line string) string {
	return decoration().ReplaceAllStringFunc(line, func(found string) string {
		label, address, _ := strings.Cut(found, "](")
		switch {
		case strings.HasPrefix(found, "``"):
			return found[1 : len(found)-1]
		case found[0] == '`':
			return found
		case found[0] == '*':
			return strings.Trim(found, "*")
		case found[0] == '[':
			return label[1:] + " (`" + strings.TrimSuffix(address, ")") + "`)"
		}
		return "(image)"
	})
}

func fenceFor(s string, length int) string {
	for _, run := range ticks().FindAllString(s, -1) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}

// plain drops control characters and state markers.
func plain(s string) string {
	s = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(s, "\uFFFD"))
	return marker().ReplaceAllString(s, "(state marker)")
}

// clip shortens text to a number of bytes and of lines.
func clip(s string, bytes, lines int) string {
	parts := strings.SplitAfterN(s, "\n", lines+1)
	if len(parts) > lines && parts[lines] != "" {
		s = s[:len(s)-len(parts[lines])] + "…"
	}
	return snip.Shorten(s, bytes)
}
