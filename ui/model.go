package ui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/ui/internal/paint"
)

// model is the console's root. Only Update and View touch it and its sub-models.
type model struct {
	screen
	backend *backend
	status  desk.Status
	opts    Options

	queue  queueModel
	issue  issueModel
	review reviewModel
	notice notice

	// The keyboard goes to the dialog, the editor or the filter if one is open, and else to the pane in focus.
	dialog dialog
	focus  pane
	held   heldKeys

	regions      []region // as last drawn
	answers      answerReader
	themeSettled bool
	spinning     bool
	framePending bool // loading waits for it, so that the two do not compete for a core
	quitting     bool // as soon as nothing is being sent or changed
	crash        error
}

type (
	statusMsg   desk.Status
	severalMsg  []tea.Msg // requests that are made together
	listenMsg   struct{}  // it is time to wait for the next status
	frameOutMsg struct{}  // the frame after a key has been written
	minuteMsg   struct{}  // redraws the ages
	spinMsg     struct{}
)

var spinnerFrames = []string{"◐", "◓", "◑", "◒"}

func newModel(b *backend, opts Options) (*model, error) {
	palette, settled := startingPalette(opts.Getenv)
	keys := newKeymap()
	if err := keys.addHandOffs(opts.Keybindings); err != nil {
		return nil, err
	}
	m := &model{
		screen:  screen{theme: paint.NewTheme(palette), keys: keys, spinner: spinnerFrames[0], width: 80, height: 24},
		backend: b, status: b.workspace.Status(), opts: opts, themeSettled: settled,
		issue:  newIssueModel(b, keys, opts.Getenv),
		review: reviewModel{backend: b, keys: keys},
	}
	var err error
	m.queue, err = newQueueModel(b, keys)
	if err != nil || opts.Issue.Number == 0 {
		return m, err
	}
	found := find(b.ctx, b, opts.Issue)
	if ambiguous, ok := errors.AsType[*desk.AmbiguousError](found.err); ok {
		m.dialog = pickIssue(ambiguous)
		return m, nil
	}
	if found.err == nil {
		m.queue.goTo(found.row)
	}
	return m, found.err
}

// Init starts the background work. Loading waits until the list is on screen.
func (m *model) Init() tea.Cmd {
	return tea.Batch(m.awaitFrame(), m.listen(), m.askBackground(), emit(minuteMsg{}), m.backend.watch(), m.backend.awaitProposals())
}

// Update handles a message, and then asks for whatever the screen now lacks.
func (m *model) Update(msg tea.Msg) (next tea.Model, cmd tea.Cmd) {
	defer func() { // Bubble Tea's own recovery closes the terminal's reader while it is in use
		if cause := recover(); cause != nil {
			next, cmd = m, m.update(crashed(cause))
		}
	}()
	switch msg := msg.(type) {
	case tea.KeyMsg:
		cmd = tea.Batch(m.awaitFrame(), m.receive(msg))
	case tea.MouseMsg:
		cmd = m.mouse(msg)
	default:
		cmd = tea.Batch(m.dispatch(msg), m.releaseKeys())
	}
	if m.quitting && m.review.sending == 0 && !m.issue.any(func(it *item) bool { return it.amending || it.hasRunningJob() }) {
		return m, tea.Quit
	}
	if it := m.current(); it == nil || !slices.Contains(it.panes(), m.focus) {
		m.focus = queuePane
	}
	return m, tea.Batch(cmd, m.load(), m.spin())
}

// dispatch shows a message to each part of the console. Each takes what concerns it.
func (m *model) dispatch(msg tea.Msg) tea.Cmd {
	if msg == nil {
		return nil
	}
	m.queue.pinned = m.issue.editor != nil
	return tea.Batch(m.queue.update(msg), m.issue.update(msg), m.review.update(msg, m.queue.ref()), m.notice.update(msg), m.update(msg))
}

// update handles what concerns the root: dialogs, the focus, held keys and timers.
func (m *model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case *sheet:
		m.dialog = msg
		return msg.open(m.backend)
	case dialog:
		m.dialog = msg
	case severalMsg:
		var cmds []tea.Cmd
		for _, each := range msg {
			cmds = append(cmds, m.dispatch(each))
		}
		return tea.Batch(cmds...)
	case choicesMsg:
		msg.picker.take(msg)
	case pagerMsg:
		if msg.err != nil {
			return m.abandon(msg.pager, msg.pager.parent, msg.err)
		}
		msg.pager.take(msg)
	case sheetMsg:
		if msg.err != nil {
			return m.abandon(msg.sheet, nil, msg.err)
		}
		msg.sheet.take(msg.content)
	case quietMsg:
		msg.sheet.takeQuiet(msg)
	case amendMsg:
		m.held.keys = slices.Concat(msg.thenPress, m.held.keys)
	case amendedMsg:
		if len(msg.changed) == 0 {
			m.held.keys = nil // they were meant for the changed drafts
		}
	case foundMsg:
		if msg.err != nil {
			m.held.keys = nil // they were meant for an issue that is not there
		}
	case approveMsg, setAsideMsg, narrowMsg, jumpMsg:
		m.focus = queuePane
	case workMsg:
		return m.backend.start(msg)
	case commandMsg:
		return tea.Cmd(msg)
	case statusMsg:
		m.status = desk.Status(msg)
		return after(time.Second/30, listenMsg{}) // so that quick changes are merged
	case listenMsg:
		return m.listen()
	case frameOutMsg:
		m.framePending = false
	case minuteMsg:
		return after(time.Minute, msg)
	case spinMsg:
		next := slices.Index(spinnerFrames, m.spinner) + 1
		m.spinner, m.spinning = spinnerFrames[next%len(spinnerFrames)], false
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.ResumeMsg:
		return tea.EnableMouseCellMotion
	case jobEndedMsg:
		m.quitting = false // or its output would go unseen
	case crashMsg:
		m.crash = cmp.Or(m.crash, msg.err)
		return tea.Quit
	}
	return nil
}

// abandon closes a dialog whose content could not be read, unless the user already has.
func (m *model) abandon(d, parent dialog, err error) tea.Cmd {
	if m.dialog != d {
		return nil
	}
	m.dialog, m.held.keys = parent, nil // they were meant for the dialog
	return m.dispatch(failure(err))
}

// load compares the screen with what it needs. Nothing else asks for data to show.
func (m *model) load() tea.Cmd {
	around := m.queue.around()
	cmds := []tea.Cmd{m.queue.searcher.load(m.backend, &m.queue.list, m.status.Revision)}
	if p, ok := m.dialog.(*pager); ok {
		cmds = append(cmds, p.prepare(m.backend, canvas{m.theme, m.width}))
	}
	if m.queue.all.whole { // until then, syncs would compete with reading the rows
		cmds = append(cmds, m.backend.watch())
	}
	if m.framePending {
		around = around[:min(len(around), 1)]
	} else {
		m.queue.pinned = m.issue.editor != nil
		cmds = append(cmds, m.queue.load(m.status.Revision), m.issue.load(around), m.issue.draftAhead(m.queue.following(aheadIssues)))
	}
	for _, ref := range around {
		cmds = append(cmds, m.issue.render(ref, m.screen))
	}
	return tea.Batch(cmds...)
}

// current returns the issue on screen, or nil.
func (m *model) current() *item {
	if m.queue.current() == nil {
		return nil
	}
	return m.issue.item(m.queue.ref())
}

// modelName is the language model that a run would use, if any.
func (m *model) modelName() string {
	if m.issue.runs.rulesOnly {
		return ""
	}
	return cmp.Or(m.issue.runs.model, m.status.Model)
}

func (m *model) resize(width, height int) {
	if width > 0 && height > 0 { // a bare pseudo-terminal has no size
		m.width, m.height = width, height
	}
}

func (m *model) awaitFrame() tea.Cmd {
	if m.framePending {
		return nil
	}
	m.framePending = true
	return after(time.Second/fps, frameOutMsg{})
}

// listen waits for the workspace's status to change.
func (m *model) listen() tea.Cmd {
	w := m.backend.workspace
	return m.backend.start(func(ctx context.Context) tea.Msg {
		select {
		case <-w.Changed():
			return statusMsg(w.Status())
		case <-ctx.Done():
			return nil
		}
	})
}

func (m *model) askBackground() tea.Cmd {
	if m.themeSettled || runtime.GOOS == "windows" { // there, the answer would come as separate keys
		return nil
	}
	return func() tea.Msg {
		_, _ = io.WriteString(m.opts.Out, backgroundQuery) // without an answer, the guess stands
		return nil
	}
}

// spin turns the spinner while anything on screen waits for work to end.
func (m *model) spin() tea.Cmd {
	syncing := m.queue.refreshing || m.queue.sweep == sweeping || m.status.Progress.Phase != "" || time.Now().Before(m.status.WaitUntil)
	busy := syncing || m.review.sending > 0 || m.issue.any((*item).running) || m.issue.any((*item).hasRunningJob)
	if !busy || m.spinning {
		return nil
	}
	m.spinning = true
	return after(time.Second/8, spinMsg{})
}
