// Package ui is docket's console. One small model routes keys to the list, the
// editor or a dialog; all reading, writing and rendering happens in commands,
// and all of docket is reached through the desk.
package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/ui/internal/hush"
)

func init() { hush.Restore() }

const fps = 120

// Options say where the console runs. Only Issue may be left zero.
type Options struct {
	Issue  int // the issue to open on
	In     io.Reader
	Out    io.Writer
	Getenv func(string) string
}

// Run shows the console until the user quits, ctx ends or the process is told
// to stop. However it ends, edits are saved and approvals are in the outbox.
// The summary says in one line what was done and what is unsent.
func Run(ctx context.Context, d *desk.Desk, opts Options) (summary string, err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	work := newWorkers(ctx)
	defer work.stop()

	m, err := newModel(work, d, opts)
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
	m.post = program.Send
	defer context.AfterFunc(ctx, program.Quit)()
	if _, err = program.Run(); ctx.Err() != nil {
		err = ctx.Err()
	}
	err = cmp.Or(m.crash, err)

	work.stop()
	if saveErr := m.saver.flush(ctx); saveErr != nil {
		err = errors.Join(err, fmt.Errorf("your last edit could not be saved: %w", saveErr))
	}
	if s := d.Status(); err == nil && s.Problem != "" && s.SyncedAt.IsZero() && len(m.list.all.rows) == 0 {
		return "", errors.New(s.Problem) // it never got started: leave the reason on the screen
	}
	unsent, unsentErr := d.Outbox.Unsent(context.WithoutCancel(ctx))
	edited, draftsErr := d.Drafts.CountEdited(context.WithoutCancel(ctx))
	return m.tally.summary(len(unsent), edited), errors.Join(err, unsentErr, draftsErr)
}
