// Package screenshot runs the console in an emulated terminal, and turns what
// is on its screen into text or a picture. Tests and the README use it.
package screenshot

import (
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// Look is a terminal's own colours.
type Look struct{ Text, Background color.RGBA }

// The looks.
var (
	Dark  = Look{color.RGBA{0xdd, 0xdd, 0xe2, 0xff}, color.RGBA{0x17, 0x18, 0x1c, 0xff}}
	Light = Look{color.RGBA{0x22, 0x24, 0x28, 0xff}, color.RGBA{0xff, 0xff, 0xff, 0xff}}
)

// Terminal is an emulator on a pseudo-terminal. It is safe for concurrent use.
type Terminal struct {
	TTY *os.File // the program's end

	look    Look
	control *os.File
	changed chan struct{}
	pumps   sync.WaitGroup

	mu       sync.Mutex
	emulator *vt.Emulator
	output   strings.Builder
}

// Open starts a terminal.
func Open(width, height int, look Look) (*Terminal, error) {
	control, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &Terminal{TTY: tty, look: look, control: control, changed: make(chan struct{}, 1), emulator: vt.NewEmulator(width, height)}
	t.emulator.SetBackgroundColor(look.Background)
	t.pumps.Go(func() { _, _ = io.Copy(control, t.emulator) }) // its answers to queries, until Close
	t.pumps.Go(t.display)
	if err := t.Resize(width, height); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Terminal) display() {
	defer t.emulator.InputPipe().(io.Closer).Close()
	buffer := make([]byte, 1<<16)
	for {
		n, err := t.control.Read(buffer)
		if err != nil {
			return
		}
		t.mu.Lock()
		t.output.Write(buffer[:n])
		_, _ = t.emulator.Write(buffer[:n]) // fails only once closed
		t.mu.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
	}
}

// Close hangs up.
func (t *Terminal) Close() error {
	err := errors.Join(t.TTY.Close(), t.control.Close())
	t.pumps.Wait()
	return err
}

// Resize changes the size. It does not signal the program.
func (t *Terminal) Resize(width, height int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(width, height)
	return pty.Setsize(t.TTY, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
}

// Type sends bytes as if they were typed at once.
func (t *Terminal) Type(keys string) error {
	_, err := t.control.WriteString(keys)
	return err
}

// Text returns the screen without its colours.
func (t *Terminal) Text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.emulator.String()
}

// Output returns every byte that the program has written.
func (t *Terminal) Output() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.output.String()
}

// Await returns once the screen's text passes a test.
func (t *Terminal) Await(passes func(screen string) bool) error {
	const patience = 90 * time.Second // only a failure waits this long, and the race detector on a busy machine is slow
	deadline := time.After(patience)
	for !passes(t.Text()) {
		select {
		case <-t.changed:
		case <-deadline:
			return fmt.Errorf("after %s the screen is still:\n%s", patience, t.Text())
		}
	}
	return nil
}
