package ui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/docket/docket/internal/config"
)

// maxOutput is how much is kept of each of a background command's two outputs.
const maxOutput = 256 << 10

// commandFor is the user's script as they wrote it. The issue reaches it only as input and variables.
func commandFor(ctx context.Context, msg handOffMsg) *exec.Cmd {
	cmd := shell(ctx, msg.binding.Command, msg.binding.Background)
	cmd.Stdin = bytes.NewReader(msg.issue.Input)
	cmd.Env = os.Environ()
	for name, value := range msg.issue.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.WaitDelay = 2 * time.Second // for what it leaves running, or what will not stop
	return cmd
}

func runInBackground(ctx context.Context, msg handOffMsg) (stdout, stderr string, err error) {
	var out, errOut head
	cmd := commandFor(ctx, msg)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return out.text(), errOut.text(), err
}

// head keeps the first maxOutput bytes that it is given.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), maxOutput-len(*h))]...)
	return len(data), nil
}

func (h *head) text() string {
	return strings.TrimSpace(ansi.Strip(strings.ToValidUTF8(config.Text(*h), "\uFFFD")))
}

// terminalBackMsg comes when a command that had the terminal has ended.
type terminalBackMsg struct {
	name string
	err  error
}

// runInTerminal gives a command the terminal, where ctrl+c interrupts docket too. That signal may
// arrive after the command has ended, so from here on it is dropped. The console reads ctrl+c as a key.
func runInTerminal(b *backend, msg handOffMsg) tea.Cmd {
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // the command would inherit an ignored signal
	return tea.ExecProcess(commandFor(b.ctx, msg), func(err error) tea.Msg {
		if err == nil || errors.Is(err, exec.ErrWaitDelay) {
			return terminalBackMsg{name: msg.binding.Name}
		}
		return terminalBackMsg{err: fmt.Errorf("%s: %w", msg.binding.Name, err)}
	})
}
