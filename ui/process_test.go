//go:build unix

package ui_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/docket/docket/internal/dev/screenshot"
)

// Any program that imports the console, such as this one, must start without querying the terminal.
func TestStartingAsksTheTerminalNothing(t *testing.T) {
	term, err := screenshot.Open(80, 24, screenshot.Dark)
	if err != nil {
		t.Fatal(err)
	}
	defer term.Close()
	cmd := exec.Command(os.Args[0], "-test.run=^$")
	cmd.Env = []string{"TERM=xterm-256color"}
	cmd.Stdin, cmd.Stdout = term.TTY, term.TTY
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	if err := term.Await(func(screen string) bool { return strings.Contains(screen, "PASS") }); err != nil {
		t.Fatal(err)
	}
	if output := term.Output(); strings.Contains(output, "\x1b") {
		t.Errorf("it wrote %q", output)
	}
}

func TestSignalsSaveTheEditAndRestoreTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		u := start(t, setup{issue: vague})
		u.types("eMine.", "Mine.")
		if err := syscall.Kill(os.Getpid(), signal); err != nil {
			t.Fatal(err)
		}
		u.endsWithEdit("Mine.")
	}
}

func TestPanicSavesTheEditAndRestoresTheTerminal(t *testing.T) {
	u := start(t, setup{issue: vague, getenv: func(name string) string {
		if name == "EDITOR" {
			panic("a deliberate panic")
		}
		return ""
	}})
	u.types("eMine.\x1bE")
	u.endsWithEdit("Mine.")
	if _, err := u.ended(); !strings.Contains(err.Error(), "a deliberate panic") {
		t.Errorf("the error does not give the cause: %v", err)
	}
}

func (u *user) endsWithEdit(text string) {
	u.t.Helper()
	if _, err := u.ended(); err == nil {
		u.t.Fatal("it ended as if all were well")
	}
	u.awaits("the main screen", func(string) bool { return strings.Contains(u.term.Output(), "\x1b[?1049l") })
	if body := u.saved().Proposal.Body; !strings.HasSuffix(body, text) {
		u.t.Errorf("saved %q", body)
	}
}
