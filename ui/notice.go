package ui

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

// tone is how much attention a piece of text deserves.
type tone int

const (
	quiet tone = iota
	plain
	good
	warn
	bad
)

func (o tone) style(t *paint.Theme) paint.Ink {
	return [...]paint.Ink{t.Muted, t.Text, t.Good, t.Warn, t.Bad}[o]
}

// noticeMsg is a line for the footer. Good news fades; bad news stays until a
// key is pressed after there has been time to read it.
type noticeMsg struct {
	text  string
	tone  tone
	issue thread.Ref // set for the outcome of a write, which comes while the user is elsewhere
}

func say(format string, args ...any) tea.Msg {
	return noticeMsg{tone: plain, text: fmt.Sprintf(format, args...)}
}

// failure reports err, if there is one.
func failure(err error) tea.Msg {
	if err == nil || errors.Is(err, context.Canceled) {
		return nil
	}
	return noticeMsg{tone: bad, text: "✗ " + strings.ReplaceAll(err.Error(), "\n", "; ")}
}

// notice is the message on show.
type notice struct {
	noticeMsg
	since time.Time
}

// noticeReadMsg comes when there has been time to read a notice.
type noticeReadMsg notice

const readingTime = 4 * time.Second

func (n noticeMsg) urgent() bool { return n.tone >= warn }

func (n *notice) update(msg tea.Msg) tea.Cmd {
	shown := time.Since(n.since)
	switch msg := msg.(type) {
	case noticeMsg:
		showsFailedWrite := n.tone == bad && n.issue.Number != 0 && shown < readingTime
		if showsFailedWrite && n.issue != msg.issue && !msg.urgent() {
			return nil
		}
		*n = notice{msg, time.Now()}
		if !n.urgent() {
			return after(readingTime, noticeReadMsg(*n))
		}
	case noticeReadMsg:
		if *n == notice(msg) {
			*n = notice{}
		}
	case tea.KeyMsg:
		if shown > readingTime || (n.issue.Number == 0 && shown > readingTime/4) {
			*n = notice{}
		}
	}
	return nil
}
