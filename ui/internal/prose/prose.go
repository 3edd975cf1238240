// Package prose renders strangers' Markdown and code for the terminal. Nothing
// in it is obeyed, nothing is left out without a mark, and no input takes long.
package prose

import (
	"html"
	"strings"
	"unicode"

	"github.com/docket/docket/triage/lazy"

	"github.com/charmbracelet/glamour"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/docket/docket/internal/termsafe"
	"github.com/docket/docket/ui/internal/paint"
)

// Text past these limits is shown as it was written, since glamour's time
// grows much faster than its input.
const (
	budget     = 48 << 10 // bytes styled by one Renderer
	maxBlock   = 8 << 10  // bytes in one paragraph, list or table
	maxNesting = 8        // quotes and lists within each other
)

// Renderer styles texts for one pane. It is not safe for concurrent use.
type Renderer struct {
	theme *paint.Theme
	width int
	spent int

	flowing, tabular *glamour.TermRenderer // made when first needed
}

// New returns a renderer for lines of at most width cells.
func New(theme *paint.Theme, width int) *Renderer { return &Renderer{theme: theme, width: width} }

// Markdown renders a text with nothing folded.
func (r *Renderer) Markdown(text string) []string {
	var lines []string
	for _, part := range r.Parts(text) {
		lines = append(lines, part.Lines...)
	}
	return lines
}

func (r *Renderer) block(b block) []string {
	text := strings.Join(b.lines, "\n")
	switch {
	case b.kind == code:
		return r.fenced(text, b.info)
	case b.kind == aside || b.kind == comment:
		return r.muted(text)
	case len(text) <= maxBlock && nesting(b.lines) <= maxNesting && r.afford(text):
		if lines, ok := r.styled(tidyHTML(text), b.kind == table); ok {
			return lines
		}
	}
	return paint.WrapAll(text, r.width)
}

func (r *Renderer) afford(text string) bool {
	const perCall = 64 // many short comments cost more than their bytes say
	r.spent += len(text) + perCall
	return r.spent <= budget
}

func (r *Renderer) muted(text string) []string {
	lines := paint.WrapAll(text, r.width)
	for i, line := range lines {
		lines[i] = r.theme.Muted.Render(line)
	}
	return lines
}

// Glamour drops what looks like HTML, and decodes entities even into control
// characters, so it sees private-use stand-ins for the marks that begin them.
var (
	mask   = strings.NewReplacer("<", "\ue03c", "&", "\ue026")
	unmask = strings.NewReplacer("\ue03c", "<", "\ue026", "&")
)

// styled renders text with glamour, unless that would leave some of it out, as
// it does with link titles, link definitions and a table's surplus cells.
func (r *Renderer) styled(text string, isTable bool) ([]string, bool) {
	renderer, err := r.glamour(isTable)
	if err != nil {
		return nil, false
	}
	out, err := renderer.Render(mask.Replace(text))
	out = termsafe.Styled(unmask.Replace(out))
	if err != nil || !holdsAll(ansi.Strip(out), text) {
		return nil, false
	}
	var lines []string
	gap := false
	for line := range strings.SplitSeq(out, "\n") {
		plain := strings.TrimRight(ansi.Strip(line), " ")
		if plain == "" {
			gap = len(lines) > 0
			continue
		}
		if gap {
			lines, gap = append(lines, ""), false
		}
		line = ansi.Truncate(line, paint.Width(plain), "")
		lines = append(lines, paint.Wrap(line, r.width, r.hang(plain))...)
	}
	return lines, true
}

// glamour wraps only tables: it pads each line it wraps, and loses the indent of lists.
func (r *Renderer) glamour(isTable bool) (*glamour.TermRenderer, error) {
	renderer, width := &r.flowing, 0
	if isTable {
		renderer, width = &r.tabular, r.width
	}
	var err error
	if *renderer == nil {
		*renderer, err = glamour.NewTermRenderer(glamour.WithStyles(styles(r.theme.Palette)), glamour.WithWordWrap(width),
			glamour.WithColorProfile(termenv.ANSI256), glamour.WithPreservedNewLines(), glamour.WithInlineTableLinks(true))
	}
	return *renderer, err
}

var marker = lazy.Regexp(`^([│ ]*)(• |\d+\. |\[[x ]\] )?`)

// hang is what continues a wrapped line: its quote bars, and room for its bullet.
func (r *Renderer) hang(plain string) string {
	m := marker().FindStringSubmatch(plain)
	return r.theme.Muted.Render(m[1]) + paint.Spaces(paint.Width(m[2]))
}

// holdsAll reports whether out has every letter of source, and as many digits.
// Which digits may differ, since lists are renumbered.
func holdsAll(out, source string) bool {
	counts := map[rune]int{}
	count := func(text string, step int) {
		for _, r := range text {
			if unicode.IsDigit(r) {
				counts['0'] += step
			} else if unicode.IsLetter(r) {
				counts[unicode.ToLower(r)] += step
			}
		}
	}
	count(out, 1)
	count(source, -1)
	for _, n := range counts {
		if n < 0 {
			return false
		}
	}
	return true
}

// inlineHTML matches a code span, or else the HTML that has a plain Markdown meaning.
var inlineHTML = lazy.Regexp("`[^`\n]*`" + `|&#?\w+;|<(https?://[^\s<>]+)>` +
	`|<img(?: +(?:width|height)="?[\d%px]*"?)*(?: +alt="([^"\[\]]*)")? +src="([^\s"()]+)"(?: +(?:width|height)="?[\d%px]*"?)* */?>`)

// tidyHTML turns pasted screenshots into links and entities into characters.
// All other HTML is shown as it was written.
func tidyHTML(text string) string {
	return inlineHTML().ReplaceAllStringFunc(text, func(match string) string {
		m := inlineHTML().FindStringSubmatch(match)
		switch {
		case match[0] == '&':
			return paint.Line(html.UnescapeString(match))
		case m[1] != "":
			return m[1]
		case m[3] != "":
			return "![" + m[2] + "](" + m[3] + ")"
		}
		return match
	})
}
