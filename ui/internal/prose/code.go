package prose

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/docket/docket/ui/internal/paint"
)

// highlightTime bounds the colouring of one text: lexers backtrack.
const highlightTime = 300 * time.Millisecond

func (r *Renderer) fenced(text, info string) []string {
	var lines []string
	var lexer chroma.Lexer
	isLanguage := len(info) <= 20 && !strings.Contains(info, " ")
	if !isLanguage {
		lines = r.muted(info)
	} else if info != "" && r.afford(text) {
		lexer = lexers.Get(info)
	}
	bar := r.theme.Line.Render("│") + " "
	for _, line := range r.highlight(text, lexer) {
		for _, part := range paint.Wrap(line, r.width-2, "  ") {
			lines = append(lines, bar+part)
		}
	}
	return lines
}

// File renders source code with line numbers. It points at the line numbered
// mark, and returns where in the result that line is.
func (r *Renderer) File(path, text string, mark int) (lines []string, at int) {
	source := r.highlight(strings.TrimSuffix(paint.Text(text), "\n"), lexers.Match(path))
	digits := len(strconv.Itoa(len(source)))
	for i, line := range source {
		gutter := r.theme.Muted.Render(fmt.Sprintf(" %*d", digits, i+1))
		if i+1 == mark {
			gutter, at = r.theme.Selected.Render(fmt.Sprintf("▸%*d", digits, i+1)), len(lines)
		}
		for _, part := range paint.Wrap(line, r.width-digits-3, "    ") {
			lines = append(lines, gutter+"  "+part)
			gutter = paint.Spaces(digits + 1)
		}
	}
	return lines, at
}

// highlight returns the lines of text, coloured as far as the lexer gets in time.
func (r *Renderer) highlight(text string, lexer chroma.Lexer) []string {
	if lexer == nil || r.theme.Palette == paint.Plain {
		return strings.Split(text, "\n")
	}
	next, err := chroma.Coalesce(lexer).Tokenise(nil, text)
	if err != nil {
		return strings.Split(text, "\n")
	}
	var b strings.Builder
	for deadline := time.Now().Add(highlightTime); time.Now().Before(deadline); {
		token := next()
		if token == chroma.EOF || !strings.HasPrefix(text, token.Value) {
			break
		}
		text = text[len(token.Value):]
		style := r.tokenStyle(token.Type)
		for line := range strings.Lines(token.Value) {
			content := strings.TrimSuffix(line, "\n")
			b.WriteString(style.Render(content) + line[len(content):])
		}
	}
	return strings.Split(b.String()+text, "\n")
}

func (r *Renderer) tokenStyle(t chroma.TokenType) paint.Ink {
	switch {
	case t.InCategory(chroma.Comment):
		return r.theme.Muted
	case t.InCategory(chroma.Keyword):
		return r.theme.Keyword
	case t.InSubCategory(chroma.LiteralString), t == chroma.GenericInserted:
		return r.theme.Good
	case t.InSubCategory(chroma.LiteralNumber):
		return r.theme.Warn
	case t == chroma.NameFunction, t == chroma.NameTag:
		return r.theme.Accent
	case t == chroma.GenericDeleted:
		return r.theme.Bad
	}
	return r.theme.Text
}
