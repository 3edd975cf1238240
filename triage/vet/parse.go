package vet

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/text/unicode/norm"
)

// codeMark stands in a document's prose for each piece of code.
const codeMark = "\uFFFC"

// document is Markdown as a reader sees it, so that emphasis or an escape cannot split a name.
type document struct {
	prose     string   // a line for each paragraph
	code      []string // each code span and each line of a code block, in order
	links     []string // the destinations
	hasMarkup bool     // HTML, an image, a heading, or text that is not shown
}

// all is the prose with the code in its place.
func (d document) all() string {
	var b strings.Builder
	for i, part := range strings.Split(d.prose, codeMark) {
		b.WriteString(part)
		if i < len(d.code) {
			b.WriteString(d.code[i])
		}
	}
	return b.String()
}

func parse(markdown string) document {
	var doc document
	var prose strings.Builder
	source := []byte(strings.ReplaceAll(markdown, codeMark, " "))
	addCode := func(code []byte) {
		doc.code = append(doc.code, strings.Join(strings.Fields(normalize(string(code))), " "))
		prose.WriteString(" " + codeMark + " ")
	}
	visit := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock {
				prose.WriteByte('\n')
			}
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Text:
			prose.Write(util.UnescapePunctuations(n.Value(source)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				prose.WriteByte(' ')
			}
		case *ast.CodeSpan:
			first, last := n.FirstChild().(*ast.Text), n.LastChild().(*ast.Text)
			addCode(source[first.Segment.Start:last.Segment.Stop])
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for i := range n.Lines().Len() {
				line := n.Lines().At(i)
				addCode(line.Value(source))
			}
		case *ast.Link:
			doc.links = append(doc.links, string(n.Destination))
			doc.hasMarkup = doc.hasMarkup || len(n.Title) > 0
		case *ast.AutoLink:
			doc.links = append(doc.links, string(n.URL(source)))
		case *ast.Image, *ast.RawHTML, *ast.HTMLBlock, *ast.Heading:
			doc.hasMarkup = true
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), visit) // visit returns no error
	doc.prose = normalize(prose.String())
	return doc
}

// ignorable is what can stand inside a name without changing how it reads.
var ignorable = strings.NewReplacer("\u200c", "", "\u200d", "", "~~", "", "‐", "-", "−", "-")

// normalize turns look-alike forms, such as full-width letters and digits, into plain ones.
func normalize(s string) string { return ignorable.Replace(norm.NFKC.String(s)) }
