//go:build unix

package ui_test

import (
	"cmp"
	"context"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/screenshot"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui"
)

const (
	enter = "\r"
	esc   = "\x1b"
	tab   = "\t"
	down  = "\x1b[B"
)

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// setup says what a console runs on. Its zero value is the demo at 150×24, with no model.
type setup struct {
	desk          desk.Options
	env           map[string]string
	getenv        func(string) string // for the console, instead of env
	repos         []thread.Repo       // reached through desk.Locate
	issue         int
	keybindings   []config.Keybinding
	width, height int
	look          screenshot.Look
}

// user sits at a real console, in an emulated terminal.
// Tests take turns, since consoles in one process share its signals.
type user struct {
	t     *testing.T
	desk  *desk.Desk
	paths config.Paths
	term  *screenshot.Terminal

	interrupt context.CancelFunc
	ended     func() (summary string, err error) // waits for the console to end
}

// demoCache is shared, so that the demo is imported and indexed once.
var demoCache string

func TestMain(m *testing.M) {
	var err error
	if demoCache, err = os.MkdirTemp("", "docket-ui-"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(demoCache)
	m.Run()
}

func start(t *testing.T, s setup) *user {
	t.Helper()
	home, getenv := t.TempDir(), func(name string) string { return s.env[name] }
	s.desk.Paths, s.desk.Getenv = config.Paths{Cache: home, State: home, Config: home}, getenv
	if s.desk.Demo = s.desk.Fixtures == "" && s.desk.GitHub.BaseURL == ""; s.desk.Demo {
		s.desk.Paths.Cache = demoCache
	}
	w, err := desk.OpenWorkspace(t.Context(), s.desk, s.repos...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	term, err := screenshot.Open(cmp.Or(s.width, 150), cmp.Or(s.height, 24), cmp.Or(s.look, screenshot.Dark))
	if err != nil {
		t.Fatal(err)
	}
	if s.getenv != nil {
		getenv = s.getenv
	}
	if s.look == (screenshot.Look{}) {
		getenv = withDarkTheme(getenv)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	u := &user{t: t, desk: w.Home(), paths: s.desk.Paths, term: term, interrupt: interrupt}
	u.ended = sync.OnceValues(func() (string, error) {
		return ui.Run(ctx, w, ui.Options{Issue: thread.Ref{Number: s.issue}, In: term.TTY, Out: term.TTY, Getenv: getenv, Keybindings: s.keybindings})
	})
	go u.ended() //nolint:errcheck // the tests that care call it again
	t.Cleanup(func() {
		interrupt()
		if _, err := u.ended(); t.Failed() {
			t.Logf("the console ended with: %v", err)
		}
		term.Close()
	})
	u.sees("docket")
	return u
}

// withDarkTheme keeps the console from asking for the terminal's colours, whose answer would race with the test's keys.
func withDarkTheme(getenv func(string) string) func(string) string {
	return func(name string) string {
		if name == "DOCKET_THEME" {
			return "dark"
		}
		return getenv(name)
	}
}

// fixtures writes issues, given as JSON, to a file.
func fixtures(t *testing.T, issues ...string) desk.Options {
	t.Helper()
	path := filepath.Join(t.TempDir(), "issues.jsonl")
	if err := os.WriteFile(path, []byte(strings.Join(issues, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return desk.Options{Fixtures: path}
}

// types sends keys in one burst, and waits until the screen holds each of the texts.
func (u *user) types(keys string, texts ...string) {
	u.t.Helper()
	if err := u.term.Type(keys); err != nil {
		u.t.Fatal(err)
	}
	u.sees(texts...)
}

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		u.awaits(text, func(screen string) bool { return strings.Contains(screen, text) })
	}
}

func (u *user) seesNo(text string) {
	u.t.Helper()
	u.awaits("no "+text, func(screen string) bool { return !strings.Contains(screen, text) })
}

func (u *user) seesMatch(pattern string) {
	u.t.Helper()
	u.awaits(pattern, regexp.MustCompile(pattern).MatchString)
}

func (u *user) awaits(what string, passes func(screen string) bool) {
	u.t.Helper()
	if err := u.term.Await(passes); err != nil {
		u.t.Fatalf("waiting for %q: %v", what, err)
	}
}

// approves opens the sheet, finds the texts on it, and approves it.
func (u *user) approves(texts ...string) {
	u.t.Helper()
	u.types("s", append(texts, "enter approve")...)
	u.types(enter)
	u.seesNo("enter approve")
}

func (u *user) quits() (summary string) {
	u.t.Helper()
	u.types("\x03")
	summary, err := u.ended()
	if err != nil {
		u.t.Fatal(err)
	}
	return summary
}

func (u *user) thread(number int) thread.Thread {
	u.t.Helper()
	t, err := u.desk.Thread(u.t.Context(), number)
	if err != nil {
		u.t.Fatal(err)
	}
	return t
}

// saved returns the stored draft of the vague issue.
func (u *user) saved() desk.Draft {
	u.t.Helper()
	draft, err := u.desk.Drafts.Saved(u.t.Context(), vague)
	if err != nil {
		u.t.Fatal(err)
	}
	return draft
}
