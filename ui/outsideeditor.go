package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/kballard/go-shellquote"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
)

// editedOutsideMsg comes when the user's own editor has ended.
type editedOutsideMsg struct {
	item  *item
	draft *desk.Draft // nil if the text was left as it was
	err   error
}

// editOutside gives the terminal to the user's editor.
func (m *issueModel) editOutside(it *item) tea.Cmd {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	command, err := shellquote.Split(cmp.Or(m.getenv("GH_EDITOR"), m.getenv("VISUAL"), m.getenv("EDITOR"), fallback))
	if err != nil || len(command) == 0 {
		return emit(failure(errors.New(`$EDITOR is not a command: set it to one, such as "nano" or "code --wait"`)))
	}
	it.takeOver()
	it.amending = true
	editor := &outsideEditor{backend: m.backend, command: command, ref: it.ref, draft: it.editable()}
	return tea.Exec(editor, func(err error) tea.Msg { return editedOutsideMsg{it, editor.edited, err} })
}

// outsideEditor runs the user's editor on a draft while it has the terminal.
type outsideEditor struct {
	backend *backend
	command []string
	ref     thread.Ref
	draft   desk.Draft
	edited  *desk.Draft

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
	cmd := exec.CommandContext(e.backend.ctx, e.command[0], append(e.command[1:], file.Name())...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = e.stdin, e.stdout, e.stderr
	runErr := cmd.Run()

	data, err := os.ReadFile(file.Name())
	text := strings.TrimRight(config.Text(data), "\n")
	if err == nil && text != before {
		e.edited = new(e.draft.WithText(text))
		e.backend.put(e.ref, *e.edited)
	}
	if runErr != nil {
		return fmt.Errorf("the editor failed (check $EDITOR): %w", runErr)
	}
	return err
}
