package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/kballard/go-shellquote"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
)

// saveDelay is the most typing that a crash can lose.
const saveDelay = 200 * time.Millisecond

// save makes a draft the item's, and stores it.
func (m *model) save(it *item, draft desk.Draft) tea.Cmd {
	it.adopt(draft)
	m.saver.put(draft)
	return m.flush()
}

func (m *model) flush() tea.Cmd {
	return m.work.do(m.saver.flush, func(err error) tea.Cmd {
		if err != nil {
			return m.fail(fmt.Errorf("your edit is not saved yet: %w", err))
		}
		return nil
	})
}

// withText returns a draft whose comment is the user's text.
func withText(draft desk.Draft, text string) desk.Draft {
	draft.Proposal.Body, draft.NoComment, draft.Edited = text, false, true
	return draft
}

// takeOver gives the user the text on screen. A model that is still writing can no longer replace it.
func (it *item) takeOver() {
	it.adopt(*it.shown())
	if it.running() {
		it.run.shutOut = true
	}
}

func (m *model) edit(it *item) tea.Cmd {
	if strings.Count(it.shown().Proposal.Body, "\n") >= maxEditorLines {
		return m.say("This draft is too long to edit in place: use %s.", m.keys.editOutside.Help().Key)
	}
	it.takeOver()
	m.editor = newEditor(it)
	return nil
}

func (m *model) pressInEditor(msg tea.KeyMsg) tea.Cmd {
	it, e := m.editor.item, m.editor
	if key.Matches(msg, m.keys.back) {
		if m.editor, it.draftEpoch = nil, 0; it.run != nil && !it.draft.Edited {
			it.run.shutOut = false // the user only looked
		}
		return m.flush()
	}
	if !e.press(msg) {
		return nil
	}
	it.adopt(withText(*it.draft, e.text()))
	m.saver.put(*it.draft)
	if e.saveDue {
		return nil
	}
	e.saveDue = true
	return after(saveDelay, func() tea.Cmd {
		e.saveDue = false
		return m.flush()
	})
}

func (m *model) editOutside(it *item) tea.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	env := m.opts.Getenv
	command, err := shellquote.Split(cmp.Or(env("GH_EDITOR"), env("VISUAL"), env("EDITOR"), fallback))
	if err != nil || len(command) == 0 {
		return m.fail(errors.New(`$EDITOR is not a command: set it to one, such as "nano" or "code --wait"`))
	}
	it.takeOver()
	it.amending = true
	session := &outsideEditor{ctx: m.work.ctx, command: command, saver: m.saver, draft: *it.draft}
	return tea.Exec(session, func(err error) tea.Msg {
		return resultMsg(func() tea.Cmd {
			if it.amending = false; session.draft.Proposal.Body != it.draft.Proposal.Body {
				it.previous = it.draft
				it.adopt(session.draft)
			}
			return tea.Batch(tea.EnableMouseCellMotion, m.flush(), m.fail(err))
		})
	})
}

// outsideEditor runs the user's editor on a draft while it has the terminal.
type outsideEditor struct {
	ctx     context.Context
	command []string
	saver   *saver
	draft   desk.Draft

	stdin          io.Reader
	stdout, stderr io.Writer
}

func (e *outsideEditor) SetStdin(r io.Reader)  { e.stdin = r }
func (e *outsideEditor) SetStdout(w io.Writer) { e.stdout = w }
func (e *outsideEditor) SetStderr(w io.Writer) { e.stderr = w }

// Run keeps whatever the editor wrote, even if it then fails or docket is told to stop.
func (e *outsideEditor) Run() error {
	file, err := os.CreateTemp("", fmt.Sprintf("docket-%d-*.md", e.draft.Card.Number))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	before := strings.TrimRight(e.draft.Proposal.Body, "\n")
	_, err = file.WriteString(before + "\n")
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	cmd := exec.CommandContext(e.ctx, e.command[0], append(e.command[1:], file.Name())...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = e.stdin, e.stdout, e.stderr
	runErr := cmd.Run()

	data, err := os.ReadFile(file.Name())
	if text := strings.TrimRight(config.Text(data), "\n"); err == nil && text != before {
		e.draft = withText(e.draft, text)
		e.saver.put(e.draft)
	}
	if runErr != nil {
		return fmt.Errorf("the editor failed (check $EDITOR): %w", runErr)
	}
	return err
}

// revert swaps the draft with the one that was last set aside.
func (m *model) revert(it *item) tea.Cmd {
	if it.previous == nil {
		return m.say("%s has no other draft.", ref(it.number))
	}
	draft := *it.previous
	draft.Single, it.previous = true, it.draft
	return tea.Batch(m.save(it, draft), m.say("Swapped. %s swaps back.", m.keys.revert.Help().Key))
}

func (m *model) discard(it *item) tea.Cmd {
	it.previous, it.amending = it.draft, true
	return m.work.do(func(ctx context.Context) error {
		if err := m.saver.flush(ctx); err != nil {
			return err
		}
		return m.desk.Drafts.Discard(ctx, it.number)
	}, func(err error) tea.Cmd {
		if it.amending = false; err != nil {
			return m.fail(err)
		}
		it.forget()
		return m.say("Discarded. %s brings it back.", m.keys.revert.Help().Key)
	})
}
