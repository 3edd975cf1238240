//go:build unix

package ui

import (
	"context"
	"os/exec"
	"syscall"
)

// shell runs a script. In the background it has a session of its own, so that
// it cannot take the terminal, and all that it starts is stopped with it.
func shell(ctx context.Context, script string, background bool) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	if background {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	}
	return cmd
}
