// Package ui is docket's console. A small root model lays out the screen and
// passes each message to three sub-models: the queue, the issue and the review.
//
// A key, or a choice in a dialog, gives a request: a message that is handled at
// once, so that keys typed ahead keep their order. Reading, writing and
// rendering happen in commands, which change nothing and end in a message too.
package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/hush"
)

func init() { hush.Restore() }

const fps = 120

// Options say where the console runs. Only Issue and Keybindings may be left zero.
type Options struct {
	Issue  thread.Ref // the issue to open on
	In     io.Reader
	Out    io.Writer
	Getenv func(string) string

	Keybindings []config.Keybinding
}

// Run shows the console until the user quits, ctx ends or the process is told
// to stop. However it ends, edits are saved and approvals are in the outbox.
// The summary says in one line what was done and what is unsent.
func Run(ctx context.Context, w *desk.Workspace, opts Options) (summary string, err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	b := newBackend(ctx, w)
	defer b.stop()

	m, err := newModel(b, opts)
	if err != nil {
		return "", err
	}
	if out, ok := opts.Out.(*os.File); ok {
		if width, height, err := term.GetSize(int(out.Fd())); err == nil {
			m.resize(width, height) // so that the very first frame fits
		}
	}
	program := tea.NewProgram(m, tea.WithInput(opts.In), tea.WithOutput(opts.Out), tea.WithFPS(fps),
		tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler())
	m.issue.post = program.Send
	defer context.AfterFunc(ctx, program.Quit)()
	_, err = program.Run()
	err = cmp.Or(m.crash, ctx.Err(), err)

	b.stop()
	saveErr := b.flush(ctx)
	if saveErr != nil {
		err = errors.Join(err, fmt.Errorf("your last edit could not be saved: %w", saveErr))
	}
	status := w.Status()
	neverStarted := status.Problem != "" && status.SyncedAt.IsZero() && len(m.queue.all.rows) == 0
	if err == nil && neverStarted {
		return "", errors.New(status.Problem)
	}
	unsent, edited, guests := 0, 0, ""
	for _, d := range w.OpenDesks() {
		approvals, unsentErr := d.Outbox.Unsent(context.WithoutCancel(ctx))
		n, draftsErr := d.Drafts.CountEdited(context.WithoutCancel(ctx))
		unsent, edited = unsent+len(approvals), edited+n
		err = errors.Join(err, unsentErr, draftsErr)
		if len(approvals)+n > 0 && !slices.Contains(w.Desks(), d) { // the next console will not show them
			guests += fmt.Sprintf(" For those of %[1]s, pass -R %[1]s.", d.Repo())
		}
	}
	return m.review.tally.summary(unsent, edited) + guests, err
}
