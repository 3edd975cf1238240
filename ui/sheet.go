package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui/internal/paint"
)

// quietTime is how long the keyboard must rest before a sheet appears and
// takes an approval. By then everything typed ahead or pasted has arrived, and
// has been dropped.
const quietTime = 40 * time.Millisecond

// sheet shows exactly what is about to be written, and takes the approval. It
// is the only way from the console to GitHub.
type sheet struct {
	title    string
	banner   string // holds for every part
	readOnly bool
	load     func(context.Context) (sheetContent, error)
	sheetContent

	presses  int
	quiet    bool // no key has come for quietTime
	visible  bool
	tooEarly bool // enter was pressed before the sheet showed
	approved bool

	window
	backend  *backend
	cursor   int   // in the list of several parts
	starts   []int // the line on which each part starts
	lines    []string
	drawnFor canvas
}

// sheetContent is what a sheet shows, and what approving it asks for.
type sheetContent struct {
	parts   []*sheetPart
	verb    string
	request tea.Msg       // nil if there is nothing to approve
	other   *sheetContent // what the key that keeps the bot away changes to
	// choose, if set, lets the user take parts off the sheet, and returns the content that follows.
	choose func() sheetContent
}

// sheetMsg brings a sheet its content.
type sheetMsg struct {
	sheet   *sheet
	content sheetContent
	err     error
}

// quietMsg comes quietTime after a sheet's count of key presses reached a number.
type quietMsg struct {
	sheet   *sheet
	presses int
}

// newSheet makes a sheet that takes the keyboard at once, and is filled when load has run.
func newSheet(action string, status desk.Status, load func(context.Context) (sheetContent, error)) *sheet {
	s := &sheet{title: action + " " + paint.Line(status.Name), load: load}
	if status.Local {
		s.title = action + " the local copy of " + paint.Line(status.Name)
	}
	switch {
	case status.DryRun:
		s.banner = "This is a dry run: nothing will be written."
	case status.ReadOnly:
		s.banner, s.readOnly = "Without a token nothing can be written: run `gh auth login`, or set GH_TOKEN.", true
	case status.Unreachable:
		s.banner = "GitHub is out of reach. An approval waits in the outbox, and goes out later unless the thread has changed."
	}
	return s
}

func (s *sheet) open(b *backend) tea.Cmd {
	load := s.load
	if s.backend != nil { // it is back from showing an issue
		return nil
	}
	s.backend = b
	return tea.Batch(s.restartQuiet(), b.start(func(ctx context.Context) tea.Msg {
		content, err := load(ctx)
		return sheetMsg{s, content, err}
	}))
}

func (s *sheet) take(content sheetContent) {
	s.sheetContent, s.drawnFor = content, canvas{}
	if s.readOnly {
		s.request = nil
	}
	s.reveal()
}

// restartQuiet starts the wait for a quiet keyboard anew.
func (s *sheet) restartQuiet() tea.Cmd {
	s.presses++
	s.quiet = false
	return after(quietTime, quietMsg{s, s.presses})
}

func (s *sheet) takeQuiet(msg quietMsg) {
	s.quiet = s.quiet || s.presses == msg.presses
	s.reveal()
}

func (s *sheet) reveal() { s.visible = s.visible || (s.quiet && s.parts != nil) }

func (s *sheet) press(keys *keymap, msg tea.KeyMsg) (tea.Msg, bool) {
	armed := s.visible && s.quiet
	if s.visible && len(s.parts) > 1 && !s.approved {
		if request, taken := s.pressInList(keys, msg); taken {
			return request, false
		}
	}
	by, ok := keys.motion(msg, s.height)
	if ok && armed {
		s.scroll(by)
		return nil, false
	}
	enter := key.Matches(msg, keys.enter)
	switch {
	case key.Matches(msg, keys.back), armed && key.Matches(msg, keys.quit), enter && s.approved:
		return nil, true
	case enter && armed && s.request != nil:
		s.approved, s.top = true, 0
		return s.request, len(s.parts) == 1 // a sheet of several stays, to show how each ends
	case armed && !s.approved && s.other != nil && key.Matches(msg, keys.skipBot):
		s.take(*s.other)
		return nil, false
	case enter && !armed:
		s.tooEarly = true
	}
	return commandMsg(s.restartQuiet()), false
}

// included returns the parts that an approval covers.
func (c sheetContent) included() []*sheetPart {
	return slices.DeleteFunc(slices.Clone(c.parts), func(p *sheetPart) bool { return !p.included })
}

func (s *sheet) draw(sc screen, behind func() []string) []string {
	if !s.visible {
		return behind()
	}
	t, box := sc.theme, min(sc.width, 104)
	pane := paint.Pane{Title: s.title, Focused: true}
	c := (canvas{t, box - paint.Margin})
	if s.approved {
		s.lines, pane.Note = s.results(c, sc.spinner)
	} else if s.drawnFor != c {
		s.lines, s.drawnFor = s.plans(c), c
		if s.cursor > 0 {
			s.top = s.starts[s.cursor]
		}
	}
	pane.Height = sc.height - 2
	var panes []paint.Pane
	if len(s.parts) > 1 && !s.approved {
		list := s.listPane(canvas{t, box - paint.Margin}, min(len(s.parts), max(pane.Height*2/5, 1)))
		panes, pane.Title, pane.Height = []paint.Pane{list}, "", pane.Height-list.Height-1
	}
	if box < sc.width {
		pane.Height = min(len(s.lines), pane.Height)
	}
	end := len(s.lines)
	next := s.cursor + 1
	if next < len(s.starts) { // the list shows that there are more parts
		end = s.starts[next] - 2
	}
	below := end - s.top - pane.Height
	if below > 0 && !s.approved {
		pane.Note = t.Warn.Render(card.Count(below, "more line") + " below")
	}
	return t.Over(behind(), t.Frame(box, append(panes, s.show(pane, s.lines))...), sc.width)
}

// plans lays out what each part will do.
func (s *sheet) plans(c canvas) []string {
	t := c.theme
	var lines []string
	if s.banner != "" {
		lines = append(paint.WrapAll(t.Warn.Render(paint.Line(s.banner)), c.width), "")
	}
	s.starts = nil
	for i, part := range s.parts {
		start := 0
		if i > 0 {
			lines = append(lines, "", t.Line.Render(strings.Repeat("─", c.width)))
			start = len(lines)
		}
		s.starts = append(s.starts, start)
		lines = append(lines, part.draw(c)...)
	}
	return lines
}

// results lays out how each part has ended so far.
func (s *sheet) results(c canvas, spinner string) (lines []string, progress string) {
	t, ended := c.theme, 0
	for _, part := range s.parts {
		outcome := sheetLine{plain, spinner, part.title}
		switch {
		case !part.included:
			outcome = sheetLine{quiet, "-", part.absence() + ": " + part.title}
		case part.outcome != nil:
			outcome = *part.outcome
			ended++
		}
		style := outcome.tone.style(t)
		line := style.Render(outcome.label) + " " + t.Accent.Render(subject(part.ref)) + " " + style.Render(paint.Line(outcome.text))
		lines = append(lines, paint.Wrap(line, c.width, "  ")...)
	}
	total := len(s.included())
	full, empty := paint.Bar(ended, total, 10)
	return lines, fmt.Sprintf("%d of %d ", ended, total) + t.Accent.Render(full) + t.Line.Render(empty)
}

func (s *sheet) hints(keys *keymap) []hint {
	switch {
	case s.approved:
		return []hint{{keys.back, "close"}}
	case !s.visible:
		return []hint{{keys.back, "cancel"}}
	}
	var hints []hint
	verb := s.verb
	if s.request != nil {
		if s.tooEarly {
			verb += ", now that you have seen it"
		}
		hints = append(hints, hint{keys.enter, verb})
	}
	if s.other != nil {
		hints = append(hints, hint{keys.skipBot, keys.skipBot.Help().Desc})
	}
	if len(s.parts) > 1 {
		hints = append(hints, s.listHints(keys)...)
	} else if s.total > s.height {
		hints = append(hints, hint{keys.down, "down"}, hint{keys.up, "up"})
	}
	return append(hints, hint{keys.back, "back"})
}
