package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/docket/docket/triage/lazy"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// backgroundQuery asks the terminal for its background colour. Nothing waits
// for the answer: it arrives, if at all, among the key presses.
const backgroundQuery = "\x1b]11;?\x1b\\"

var backgroundAnswer = lazy.Regexp(`^\]11;rgba?:([[:xdigit:]])\w*/([[:xdigit:]])\w*/([[:xdigit:]])`)

// answerReader picks the answer to backgroundQuery out of the key presses.
type answerReader struct {
	text string // the answer so far; empty outside one
}

// read reports whether msg was part of the answer, and the palette that suits
// the background once the answer is whole.
func (a *answerReader) read(msg tea.KeyMsg) (taken bool, palette *paint.Palette) {
	runes := string(msg.Runes)
	switch {
	case msg.Alt && runes == "]",
		!msg.Paste && strings.HasPrefix(runes, "]11;rgb"): // esc was pressed just before, and has taken the answer's own
		a.text = runes
		return true, nil
	case a.text == "":
		return false, nil
	case msg.Type == tea.KeyEsc && len(a.text) > 1:
		return true, nil // the terminator, split between two reads
	case msg.Type == tea.KeyCtrlG || runes == `\`:
		palette, a.text = paletteFor(a.text), ""
		return true, palette
	case runes != "" && strings.Trim(runes, "0123456789abcdefABCDEF;:/rg") == "":
		a.text += runes
		return true, nil
	}
	a.text = ""
	return false, nil
}

func paletteFor(answer string) *paint.Palette {
	m := backgroundAnswer().FindStringSubmatch(answer)
	if m == nil {
		return nil
	}
	var brightness int64 // of 150
	for i, weight := range []int64{3, 6, 1} {
		level, _ := strconv.ParseInt(m[i+1], 16, 0) // the pattern admits only hex digits
		brightness += weight * level
	}
	if brightness > 75 {
		return &paint.Light
	}
	return &paint.Dark
}

// startingPalette is the best guess before the terminal answers, and whether
// the user has settled the matter.
func startingPalette(getenv func(string) string) (palette paint.Palette, settled bool) {
	theme := strings.ToLower(getenv("DOCKET_THEME"))
	switch {
	case getenv("NO_COLOR") != "":
		return paint.Plain, true
	case theme == "light":
		return paint.Light, true
	case theme == "dark":
		return paint.Dark, true
	}
	colours := getenv("COLORFGBG")
	if strings.HasSuffix(colours, ";15") || strings.HasSuffix(colours, ";7") {
		return paint.Light, false
	}
	return paint.Dark, false
}

// firstKey splits off the first of several keys that came in one read and were
// taken for one: letters typed fast, or esc and the key after it.
func firstKey(msg tea.KeyMsg) (first, rest tea.KeyMsg, several bool) {
	switch {
	case msg.Alt:
		rest, rest.Alt = msg, false
		return tea.KeyMsg{Type: tea.KeyEsc}, rest, true
	case len(msg.Runes) > 1:
		first, rest = msg, msg
		first.Runes, rest.Runes = msg.Runes[:1], msg.Runes[1:]
		return first, rest, true
	}
	return msg, rest, false
}

// typed prepares a key for a text field, which would double pasted line ends,
// and take the quickly typed word "end" for that key.
func typed(msg tea.KeyMsg) tea.KeyMsg {
	msg.Runes = slices.Clone(msg.Runes) // the field writes to them, and every space shares one slice
	if msg.Type == tea.KeyRunes && len(msg.Runes) > 1 {
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(msg.Runes))
		msg.Runes, msg.Paste = []rune(text), true
	}
	return msg
}
