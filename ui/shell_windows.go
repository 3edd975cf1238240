package ui

import (
	"context"
	"os/exec"
)

// shell runs a script. Unlike cmd.exe, PowerShell does not read a variable's value as code.
func shell(ctx context.Context, script string, _ bool) *exec.Cmd {
	return exec.CommandContext(ctx, "powershell", "-NoProfile", "-Command", script)
}
