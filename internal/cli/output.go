package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"text/tabwriter"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/cli/go-gh/v2/pkg/jq"
	"golang.org/x/term"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/termsafe"
)

// output is the only way that commands print, and it lets no control sequence through.
type output struct {
	json bool
	jq   string

	stdout, stderr io.Writer
	width          int  // of the terminal; 0 when output is piped
	interactive    bool // standard error is a terminal
	runner         bool // the Actions runner reads the output

	mu       sync.Mutex
	progress bool  // a progress line is showing
	lost     error // why a result could not be written
}

func newOutput(stdout, stderr *os.File) *output {
	o := &output{stdout: stdout, stderr: stderr, interactive: isTerminal(stderr), runner: os.Getenv("GITHUB_ACTIONS") == "true"}
	o.width, _, _ = term.GetSize(int(stdout.Fd()))
	return o
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// structured reports whether results are wanted as JSON.
func (o *output) structured() bool { return o.json || o.jq != "" }

// print writes a line of a result for people. It gives way to JSON.
func (o *output) print(format string, args ...any) {
	if o.structured() {
		o.note(format, args...)
		return
	}
	o.write(o.stdout, termsafe.Text(fmt.Sprintf(format, args...))+"\n")
}

// note writes a line of progress, a warning or an error.
func (o *output) note(format string, args ...any) {
	o.write(o.stderr, termsafe.Text(fmt.Sprintf(format, args...))+"\n")
}

// warn notes a warning about one repository, which it names if there are several.
func (o *output) warn(d *desk.Desk, format string, args ...any) {
	o.note("warning: %s", d.About(fmt.Sprintf(format, args...)))
}

func (o *output) warnOf(issue desk.Issue, warnings ...string) {
	for _, warning := range warnings {
		o.note("warning: %s: %s", issue, warning)
	}
}

// status shows a line that the next output replaces. It shows only on a terminal.
func (o *output) status(line string) {
	if !o.interactive {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.clearStatus()
	fmt.Fprint(o.stderr, termsafe.Line(line))
	o.progress = line != ""
}

func (o *output) clearStatus() {
	if o.progress {
		fmt.Fprint(o.stderr, "\r\x1b[K")
		o.progress = false
	}
}

func (o *output) write(w io.Writer, text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.clearStatus()
	if o.runner { // which obeys this anywhere in a line; the escape keeps JSON's meaning
		text = strings.ReplaceAll(text, "##[", `##\u005b`)
	}
	if _, err := io.WriteString(w, text); err != nil && w == o.stdout && o.lost == nil {
		o.lost = fmt.Errorf("the results could not be written: %w", err)
	}
}

// emit writes one record as a line of JSON, or what --jq makes of it.
func emit[T any](o *output, record T) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	if o.jq == "" {
		o.write(o.stdout, escapeControls(line.String()))
		return nil
	}
	var filtered strings.Builder
	if err := jq.Evaluate(&line, &filtered, o.jq); err != nil {
		return fmt.Errorf("--jq: %w", err)
	}
	o.write(o.stdout, termsafe.Text(filtered.String()))
	return nil
}

// escapeControls escapes the controls that JSON allows raw and a terminal obeys.
func escapeControls(line string) string {
	obeyed := func(r rune) bool { return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !strings.ContainsFunc(line, obeyed) {
		return line
	}
	var b strings.Builder
	for _, r := range line {
		if obeyed(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// table prints records: as JSON, as columns on a terminal, or else separated by tabs.
func table[T any](o *output, records []T, header []string, cells func(T) []string) error {
	if o.structured() {
		for _, record := range records {
			if err := emit(o, record); err != nil {
				return err
			}
		}
		return nil
	}
	var text strings.Builder
	for _, record := range records {
		row := cells(record)
		for i, cell := range row {
			row[i] = termsafe.Line(cell)
			if o.width > 0 {
				row[i] = clip(cell, o.width*2/5)
			}
		}
		text.WriteString(strings.Join(row, "\t") + "\n")
	}
	if o.width == 0 || len(records) == 0 {
		o.write(o.stdout, text.String())
		return nil
	}
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, strings.Join(header, "\t"), "\n", text.String())
	err := columns.Flush()
	for line := range strings.Lines(aligned.String()) {
		o.write(o.stdout, clip(strings.TrimRight(line, " \n"), o.width)+"\n")
	}
	return err
}

// keyboard returns the terminal to read an answer from, even at the end of a pipe.
func (o *output) keyboard() (*os.File, error) {
	switch {
	case isTerminal(os.Stdin):
		return os.Stdin, nil
	case !o.interactive:
		return nil, os.ErrNotExist
	case runtime.GOOS == "windows":
		return os.Open("CONIN$")
	}
	return os.Open("/dev/tty")
}

// confirm asks a question whose answer must be yes, unless --yes has answered already.
func (o *output) confirm(ctx context.Context, yes bool, question string) error {
	if yes {
		return nil
	}
	keyboard, err := o.keyboard()
	if err != nil {
		return errors.New("there is no terminal to ask on: pass --yes")
	}
	o.write(o.stderr, termsafe.Line(question)+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(keyboard).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errCancelled
		}
		return nil
	}
}

// clip makes text safe, and cuts it to a number of columns.
func clip(text string, width int) string { return ansi.Truncate(termsafe.Line(text), width, "…") }
