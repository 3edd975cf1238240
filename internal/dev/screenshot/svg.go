package screenshot

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// The grid, in pixels.
const (
	cellWidth, cellHeight = 9, 19
	border                = 12
)

// strokes draws the box characters, which fonts leave gaps between, from the middle of a cell.
var strokes = map[string]string{
	"─": "m-4.5 0h9", "│": "m0-9.5v19", "├": "h4.5m-4.5-9.5v19", "┤": "h-4.5m4.5-9.5v19", "┼": "m-4.5 0h9m-4.5-9.5v19",
	"╭": "m4.5 0q-4.5 0-4.5 4.5v5", "╮": "m-4.5 0q4.5 0 4.5 4.5v5", "╰": "m4.5 0q-4.5 0-4.5-4.5v-5", "╯": "m-4.5 0q4.5 0 4.5-4.5v-5",
	"┃": "m-1-9.5v19m1 0v-19m1 0v19",
}

// span is neighbouring cells of one style and one kind.
type span struct {
	x, cells   int
	text       string
	ink, paper string
	bold       bool
	drawn      bool // it is strokes, not text
}

// SVG returns a picture of the screen.
func (t *Terminal) SVG() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" `+
		`font-family="'DejaVu Sans Mono',Menlo,Consolas,monospace">`+"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n",
		t.emulator.Width()*cellWidth+2*border, t.emulator.Height()*cellHeight+2*border, hex(t.look.Background))
	for y := range t.emulator.Height() {
		for _, s := range t.spans(y) {
			s.write(&b, border+y*cellHeight, hex(t.look.Background))
		}
		b.WriteByte('\n')
	}
	return b.String() + "</svg>\n"
}

func (t *Terminal) spans(y int) []span {
	var spans []span
	for x := 0; x < t.emulator.Width(); {
		cell := t.emulator.CellAt(x, y)
		s := span{
			x: x, cells: max(cell.Width, 1), text: cmp.Or(cell.Content, " "), bold: cell.Style.Attrs&uv.AttrBold != 0,
			ink: hex(cmp.Or[color.Color](cell.Style.Fg, t.look.Text)), paper: hex(cmp.Or[color.Color](cell.Style.Bg, t.look.Background)),
			drawn: strokes[cell.Content] != "",
		}
		if cell.Style.Attrs&uv.AttrReverse != 0 {
			s.ink, s.paper = s.paper, s.ink
		}
		x += s.cells
		if len(spans) > 0 && spans[len(spans)-1].continuedBy(s) {
			spans[len(spans)-1].text += s.text
			spans[len(spans)-1].cells++
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

// continuedBy is false beside a wide character, whose width depends on the font.
func (s span) continuedBy(next span) bool {
	narrow := next.cells == 1 && s.cells == len([]rune(s.text))
	return narrow && s.ink == next.ink && s.paper == next.paper && s.bold == next.bold && s.drawn == next.drawn
}

func (s span) write(b *strings.Builder, top int, background string) {
	left := border + s.x*cellWidth
	if s.paper != background {
		fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`,
			left, top, s.cells*cellWidth, cellHeight, s.paper)
	}
	if s.drawn {
		fmt.Fprintf(b, `<path fill="none" stroke="%s" d="`, s.ink)
		for i, r := range []rune(s.text) {
			fmt.Fprintf(b, "M%d.5 %d.5%s", left+i*cellWidth+cellWidth/2, top+cellHeight/2, strokes[string(r)])
		}
		b.WriteString(`"/>`)
		return
	}
	text := strings.TrimSpace(s.text)
	if text == "" {
		return
	}
	blank, weight := len(s.text)-len(text), ""
	if s.bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(b, `<text x="%d" y="%d" textLength="%d" fill="%s"%s xml:space="preserve">%s</text>`,
		left+strings.Index(s.text, text)*cellWidth, top+14, (s.cells-blank)*cellWidth, s.ink, weight, html.EscapeString(text))
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
