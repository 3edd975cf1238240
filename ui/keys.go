package ui

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/ui/internal/paint"
)

// keymap is every key of the console. The help screen, the hints in the footer
// and the test of the manual all read it.
type keymap struct {
	down, up, top, bottom, prevQueue, nextQueue, nextPane, prevPane key.Binding
	pageDown, pageUp, filter, sort, repo, jump, mark                key.Binding

	enter, back, edit, editOutside, instruct, model, revert, discard                 key.Binding
	category, waive, form, brief, moves, nextLabel, nextOwner, more, repeat, markAll key.Binding

	labels, assign, comment, silent, duplicate, close key.Binding
	send, undo, snooze, handled                       key.Binding

	refresh, browser, copy, help, quit, interrupt, suspend key.Binding

	// On a thread. From find on, they work only in a pager.
	read, nextComment, prevComment, unfold, find, nextMatch, prevMatch, nextPage, prevPage, summarise key.Binding

	// In pickers, where letters are typed.
	nextChoice, prevChoice, toggle, digit key.Binding
	// On the sheet for an undo.
	skipBot key.Binding

	handOffs []command // from the user's config
}

// bind makes a binding that is known by its first key.
func bind(does string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(keyName(keys[0]), does))
}

func keyName(k string) string {
	if k == " " {
		return "space"
	}
	return k
}

func newKeymap() *keymap {
	return &keymap{
		down:      bind("move down", "j", "down"),
		up:        bind("move up", "k", "up"),
		top:       bind("go to the top", "g", "home"),
		bottom:    bind("go to the bottom", "G", "end"),
		prevQueue: bind("previous queue", "h", "left"),
		nextQueue: bind("next queue", "l", "right"),
		nextPane:  bind("next pane", "tab"),
		prevPane:  bind("previous pane", "shift+tab"),
		pageDown:  bind("scroll down", "ctrl+d", "pgdown"),
		pageUp:    bind("scroll up", "ctrl+u", "pgup"),
		filter:    bind("filter and search", "/"),
		sort:      bind("change the order", "S"),
		repo:      bind("choose the repository", "R"),
		jump:      bind("go to a number or URL", "#"),
		mark:      bind("select several", " "),

		enter:       bind("triage, or open", "enter"),
		back:        bind("cancel or go back", "esc"),
		edit:        bind("edit in place", "e"),
		editOutside: bind("edit in $EDITOR", "E"),
		instruct:    bind("redraft with an instruction", "i"),
		model:       bind("choose the model", "m"),
		revert:      bind("bring back the last draft", "U"),
		discard:     bind("discard changes, or reopen", "X"),
		category:    bind("change the category", "C"),
		waive:       bind("waive fields", "w"),
		form:        bind("ask, or do not", "f"),

		brief:     bind("make the brief the comment", "b"),
		moves:     bind("list the other moves", "M"),
		nextLabel: bind("add the offered label", "+", "="),
		nextOwner: bind("assign the offered owner", "@"),
		more:      bind("milestone, type and more", ":"),
		repeat:    bind("repeat the last action", "."),
		markAll:   bind("select all shown", "*", "ctrl+a"),

		labels:    bind("labels", "L"),
		assign:    bind("assignees", "a"),
		comment:   bind("comment or saved reply", "c"),
		silent:    bind("no comment, or put it back", "n"),
		duplicate: bind("close as a duplicate", "D"),
		close:     bind("close with a reason", "x"),

		send:    bind("review, then enter sends", "s"),
		undo:    bind("undo the last approval", "u"),
		snooze:  bind("snooze", "H"),
		handled: bind("mark handled", "d"),

		read:        bind("read at full size", "v"),
		nextComment: bind("next comment", "]"),
		prevComment: bind("previous comment", "["),
		unfold:      bind("unfold [+], or fold again", "z"),
		find:        bind("find, in the reader", "/"),
		nextMatch:   bind("next match, in the reader", "n"),
		prevMatch:   bind("previous match", "N"),
		nextPage:    bind("next page, in the reader", " "),
		summarise:   bind("summary, in the reader", "i"),
		prevPage:    bind("previous page", "b"),

		refresh:   bind("refresh", "r"),
		browser:   bind("open in the browser", "o"),
		copy:      bind("copy the draft", "y"),
		help:      bind("help", "?"),
		quit:      bind("quit", "q"),
		interrupt: bind("quit from anywhere", "ctrl+c"),
		suspend:   bind("suspend", "ctrl+z"),

		nextChoice: bind("next", "down", "ctrl+n", "ctrl+j"),
		prevChoice: bind("previous", "up", "ctrl+p", "ctrl+k"),
		toggle:     bind("tick", "tab"),
		digit:      key.NewBinding(key.WithKeys(strings.Split("123456789", "")...), key.WithHelp("1-9", "")),
		skipBot:    bind("keep the bot away", "b"),
	}
}

type keyGroup struct {
	name string
	keys []key.Binding
}

// groups returns the keys of the main screen as the help shows them.
func (k *keymap) groups() []keyGroup {
	return append([]keyGroup{
		{"Work on the draft", []key.Binding{
			k.enter, k.back, k.edit, k.editOutside, k.instruct, k.model, k.category, k.waive, k.form, k.brief, k.moves, k.revert, k.discard,
		}},
		{"Add to the proposal", []key.Binding{k.labels, k.nextLabel, k.assign, k.nextOwner, k.comment, k.silent, k.duplicate, k.close, k.more}},
		{"Finish", []key.Binding{k.send, k.repeat, k.undo, k.snooze, k.handled}},
		{"Move", []key.Binding{
			k.down, k.up, k.top, k.bottom, k.prevQueue, k.nextQueue, k.nextPane, k.prevPane,
			k.pageDown, k.pageUp, k.filter, k.sort, k.repo, k.jump, k.mark, k.markAll,
		}},
		{"Read", []key.Binding{k.read, k.nextComment, k.prevComment, k.unfold, k.find, k.nextMatch, k.prevMatch, k.nextPage, k.prevPage, k.summarise}},
		{"Other", []key.Binding{k.refresh, k.browser, k.copy, k.help, k.quit, k.interrupt, k.suspend}},
	}, k.handOffKeys()...)
}

// motion returns how far a key moves a cursor or a text whose page is so high.
func (k *keymap) motion(msg tea.KeyMsg, page int) (by int, ok bool) {
	const all = 1 << 30
	switch {
	case key.Matches(msg, k.down):
		return 1, true
	case key.Matches(msg, k.up):
		return -1, true
	case key.Matches(msg, k.pageDown):
		return max(page/2, 1), true
	case key.Matches(msg, k.pageUp):
		return -max(page/2, 1), true
	case key.Matches(msg, k.bottom):
		return all, true
	case key.Matches(msg, k.top):
		return -all, true
	}
	return 0, false
}

// hint is a key with what it does just now.
type hint struct {
	key  key.Binding
	does string
}

// hintLine joins as many hints as fit. The last one is always kept.
func hintLine(t *paint.Theme, hints []hint, width int) string {
	parts := make([]string, len(hints))
	for i, h := range hints {
		parts[i] = t.Accent.Render(h.key.Help().Key) + " " + t.Muted.Render(h.does)
	}
	for {
		line := strings.Join(parts, t.Line.Render(" · "))
		if len(parts) <= 1 || paint.Width(line) <= width {
			return line
		}
		parts = append(parts[:len(parts)-2], parts[len(parts)-1])
	}
}
