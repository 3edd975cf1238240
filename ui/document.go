package ui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
	"github.com/docket/docket/ui/internal/prose"
)

// passage is a part of a document.
type passage struct {
	prose.Part
	comment int   // where a comment starts, its place in the thread from 1; elsewhere 0
	id      int64 // of that comment, or of the last one that is folded with it
}

func plainPassages(lines []string) []passage { return []passage{{Part: prose.Part{Lines: lines}}} }

// window is the part of a long text that is in sight.
type window struct {
	top           int
	height, total int // as last drawn
}

func (w *window) scroll(by int) { w.top = max(min(w.top+by, w.total-w.height), 0) }

// show fills a pane with the lines that are in sight. Scrolled to its end, a
// text stays there when the panes around it grow.
func (w *window) show(pane paint.Pane, lines []string) paint.Pane {
	if w.top > 0 && w.top == w.total-w.height {
		w.top = w.total - pane.Height
	}
	w.height, w.total = pane.Height, len(lines)
	w.scroll(0)
	pane.Lines, pane.Top, pane.Total = lines[w.top:], w.top, w.total
	return pane
}

// document is a window on passages, some of which are folded.
type document struct {
	window
	passages []passage
	opened   map[int]bool // by passage
	lines    []string
	starts   []int // the line on which each passage starts
}

// set takes new passages, and keeps in sight the one that was at the top.
func (d *document) set(passages []passage) {
	top, offset := d.place()
	d.passages = passages
	d.layOut()
	d.goTo(top, offset)
}

func (d *document) layOut() {
	d.lines, d.starts = nil, nil
	for i, p := range d.passages {
		d.starts = append(d.starts, len(d.lines))
		if d.folded(i) {
			d.lines = append(d.lines, p.Folded...)
		} else {
			d.lines = append(d.lines, p.Lines...)
		}
	}
	d.total = len(d.lines)
}

func (d *document) folded(i int) bool { return d.passages[i].Folded != nil && !d.opened[i] }

// passageAt returns the passage that holds a line.
func (d *document) passageAt(line int) int {
	next, _ := slices.BinarySearch(d.starts, line+1)
	return max(next-1, 0)
}

// place returns the passage at the top of the window, and how many of its lines are above.
func (d *document) place() (passage, offset int) {
	if len(d.starts) == 0 {
		return 0, 0
	}
	i := d.passageAt(d.top)
	return i, d.top - d.starts[i]
}

func (d *document) goTo(passage, offset int) {
	if passage < len(d.starts) {
		d.top = min(d.starts[passage]+offset, append(d.starts, d.total)[passage+1])
	}
}

// foldsInSight returns the passages in the window that are folded.
func (d *document) foldsInSight() []int {
	var folds []int
	for i := d.passageAt(d.top); i < len(d.starts) && d.starts[i] < d.top+d.height; i++ {
		if d.folded(i) {
			folds = append(folds, i)
		}
	}
	return folds
}

// toggleFolds opens the folds in sight. If there are none, it folds everything again.
func (d *document) toggleFolds() {
	folds := d.foldsInSight()
	if len(folds) > 0 {
		d.open(folds...)
	} else {
		d.opened = nil
		d.set(d.passages)
	}
}

func (d *document) open(passages ...int) {
	if d.opened == nil {
		d.opened = map[int]bool{}
	}
	for _, i := range passages {
		d.opened[i] = true
	}
	d.set(d.passages)
}

// goToComment scrolls to the next comment, or with a step of -1 to the previous one or the report.
func (d *document) goToComment(step int) {
	for i := d.passageAt(d.top); i >= 0 && i < len(d.starts); i += step {
		beyond := (d.starts[i]-d.top)*step > 0
		if beyond && (d.passages[i].comment > 0 || i == 0) {
			d.goTo(i, 0)
			return
		}
	}
}

// passageOf returns where a comment starts, or the next if it was deleted, or else -1.
func (d *document) passageOf(id int64) int {
	return slices.IndexFunc(d.passages, func(p passage) bool { return p.id >= id })
}

// goToUnread scrolls to the first unread comment, or on to the one that calls
// for the user if that would be out of sight.
func (d *document) goToUnread(first, call int64, height int) {
	const firstLines = 3
	to := d.passageOf(first)
	if to < 0 {
		return
	}
	later := d.passageOf(call)
	if later > to && d.starts[later]-d.starts[to] > height-firstLines {
		to = later
	}
	d.goTo(to, 0)
}

// markUnread puts a mark on the blank line above the first unread comment, if a pane shows that line.
func (d *document) markUnread(pane *paint.Pane, first int64, mark string) {
	i := d.passageOf(first)
	if i >= 0 {
		line := d.starts[i] - 1 - d.top
		if line >= 0 && line < pane.Height {
			pane.Lines = slices.Clone(pane.Lines[:min(len(pane.Lines), pane.Height)])
			pane.Lines[line] = mark
		}
	}
}

// commentAt counts the comment that holds a passage. The report is 0.
func (d *document) commentAt(passage int) int {
	for _, p := range slices.Backward(d.passages[:min(passage+1, len(d.passages))]) {
		if p.comment > 0 {
			return p.comment
		}
	}
	return 0
}

func (d *document) comments() int { return d.commentAt(len(d.passages)) }

// position says which comment is at the top of the window, if any is.
func (d *document) position() string {
	n := d.commentAt(d.passageAt(d.top))
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("comment %d of %d", n, d.comments())
}

// press takes a key that moves in the document or unfolds it.
func (d *document) press(keys *keymap, msg tea.KeyMsg) {
	switch {
	case key.Matches(msg, keys.nextComment, keys.nextMatch):
		d.goToComment(1)
	case key.Matches(msg, keys.prevComment, keys.prevMatch):
		d.goToComment(-1)
	case key.Matches(msg, keys.unfold):
		d.toggleFolds()
	case key.Matches(msg, keys.nextPage):
		d.scroll(d.height - 1)
	case key.Matches(msg, keys.prevPage):
		d.scroll(1 - d.height)
	default:
		by, _ := keys.motion(msg, d.height)
		d.scroll(by)
	}
}
