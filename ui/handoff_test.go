//go:build unix

package ui_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/ui"
)

const (
	f5 = "\x1b[15~"
	// trickyTitle would run two commands, were it ever read by a shell.
	trickyTitle = "--help $(touch spliced); `touch spliced` it's \"slow\""
)

func binds(command string, background bool) []config.Keybinding {
	return []config.Keybinding{{Key: "f5", Name: "probe", Command: command, Background: background}}
}

// trickyIssue opens a console, in an empty folder, on one report that can be worked on.
func trickyIssue(t *testing.T, bindings []config.Keybinding) *user {
	t.Helper()
	t.Chdir(t.TempDir())
	issue, _ := json.Marshal(map[string]any{
		"number": 7, "title": trickyTitle, "html_url": "https://github.com/acme/widget/issues/7",
		"body": "Version 2.1.0 on Ubuntu 24.04 crashes.\n\n1. Run `widget sync`\n2. Wait\n\n```\npanic: nil map\n```\n\nDB_PASSWORD=hunter2x",
	})
	return start(t, setup{desk: fixtures(t, string(issue)), issue: 7, keybindings: bindings, height: 40})
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat("spliced"); err == nil {
		t.Error("the title was run as a command")
	}
	return string(data)
}

func TestACommandGetsTheIssueAndTheTerminal(t *testing.T) {
	u := trickyIssue(t, binds(`cat >input; echo "$DOCKET_ISSUE $DOCKET_URL $DOCKET_REPO" >env; test -t 1`, false))
	u.types("?", "Your commands", "probe")
	u.types("q"+f5, "probe is done")
	var input struct {
		Issue struct{ Title, Body string }
		Card  card.Card
	}
	if err := json.Unmarshal([]byte(read(t, "input")), &input); err != nil {
		t.Fatal(err)
	}
	if input.Issue.Title != trickyTitle || input.Card.Number != 7 || !strings.HasSuffix(input.Issue.Body, "DB_PASSWORD=[REDACTED]") {
		t.Errorf("the input is %+v", input)
	}
	if got := read(t, "env"); got != "7 https://github.com/acme/widget/issues/7 acme/widget\n" {
		t.Errorf("the variables are %q", got)
	}
}

func TestAnInterruptStopsOnlyTheCommandThatHasTheTerminal(t *testing.T) {
	interrupted, stop := signal.NotifyContext(t.Context(), os.Interrupt) // as main does
	defer stop()
	u := start(t, setup{issue: vague, keybindings: binds(`kill -INT $PPID; exit 3`, false)})
	u.types(f5, "probe: exit status 3")
	if u.quits(); interrupted.Err() != nil {
		t.Error("the interrupt reached the program")
	}
}

func TestABackgroundCommandsOutputIsOfferedAsTheDraft(t *testing.T) {
	u := start(t, setup{issue: vague, keybindings: binds(`printf '\033[1mIt fails\033[0m here too.\r\n'; echo trying >&2`, true)})
	u.types("eMine."+esc, "Mine.")
	u.types(f5, "✓ probe", "M the output of probe")
	if !strings.HasSuffix(u.saved().Proposal.Body, "Mine.") {
		t.Error("the output replaced an edit")
	}
	u.types("M", "Other moves")
	u.types(enter, "from probe")
	u.approves("from      probe")
	u.sees("sent")
	if got := u.thread(vague).Comments; len(got) != 1 || !strings.HasPrefix(got[0].Body, "It fails here too.\n") {
		t.Errorf("the comments are %+v", got)
	}
}

func TestABackgroundCommandsOutputIsChecked(t *testing.T) {
	u := start(t, setup{issue: vague, keybindings: binds(`echo "Ask @someone."`, true)})
	u.types(f5, "M the output of probe")
	u.types("M", "flagged: it mentions somebody")
	u.types(enter, "Flagged: it mentions somebody", "n puts it back")
	if u.saved().Comments() {
		t.Error("the comment would be posted")
	}
}

func TestABackgroundCommandFailsOrIsStopped(t *testing.T) {
	bindings := append(binds(`tail -f /dev/null | cat`, true), config.Keybinding{Key: "J", Name: "file", Command: `echo half; echo no login >&2; exit 4`, Background: true})
	u := start(t, setup{issue: vague, keybindings: bindings})
	u.types(f5, "f5 stops it")
	u.types("J", "✗ file", "exit status 4: no login")
	u.seesNo("the output of")
	u.types("q", "Waiting for your commands")
	u.types(esc)
	u.seesNo("Waiting for your commands")
	u.types(f5, "probe is running")
	u.types(down+enter, "- probe", "stopped")
}

func TestAVulnerabilityIsHandedOffOnlyAfterAQuestion(t *testing.T) {
	report := fixtures(t, `{"number":1,"title":"Remote code execution vulnerability","body":"An attacker can exploit the loader to execute arbitrary code."}`)
	u := start(t, setup{desk: report, issue: 1, keybindings: binds(`echo "Here is how."`, true)})
	u.types(f5, "Hand #1 to probe?")
	u.types(down+enter, "! probe", "not offered")
}

func TestAKeyThatCannotBeBoundIsAnError(t *testing.T) {
	u := start(t, setup{})
	u.quits()
	for keys, want := range map[string]string{
		"s":      `"s" is already the key for "review, then enter sends"`,
		"pgdown": `"pgdown" is already the key for "scroll down"`,
		"J J":    `"J" is already the key for "probe"`,
		"5":      `"5" is not a key`,
		"Ctrl-R": `"Ctrl-R" is not a key`,
		"alt+r":  `"alt+r" is not a key`,
	} {
		opts := ui.Options{In: u.term.TTY, Out: u.term.TTY, Getenv: os.Getenv}
		for key := range strings.FieldsSeq(keys) {
			opts.Keybindings = append(opts.Keybindings, config.Keybinding{Key: key, Name: "probe", Command: "true"})
		}
		if _, err := ui.Run(t.Context(), u.desk.Workspace(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", keys, err)
		}
	}
}

func TestTheManualsRecipesWork(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("two recipes need jq")
	}
	dir := t.TempDir()
	recipes := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(read(t, "../docs/automation.md"))[1]
	const standIn = "#!/bin/sh\nname=$(basename \"$0\")\nprintf '%s\\0' \"$@\" >$name.args\ncat >$name.input\necho \"Done by $name.\"\n"
	for name, text := range map[string]string{"config.yaml": recipes, "docker": standIn, "jira": standIn, "linear": standIn} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	file, err := config.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	u := trickyIssue(t, file.Keybindings)
	u.types("\x12", "Done by docker.")
	u.types("\x14", "Done by jira.")
	u.types("\x0c", "Done by linear.")

	draft, err := u.desk.Drafts.Current(t.Context(), 7)
	if err != nil || draft.Card.Brief == "" {
		t.Fatalf("there is no brief: %v", err)
	}
	description := draft.Card.Brief + "\n\nhttps://github.com/acme/widget/issues/7"
	for tool, want := range map[string][]string{
		"docker": {"run", "-i", "claude", "-p"},
		"jira":   {"--summary=" + trickyTitle, "--template=-"},
		"linear": {"--title=" + trickyTitle, "--description=" + description},
	} {
		args := strings.Split(read(t, tool+".args"), "\x00")
		if slices.ContainsFunc(want, func(arg string) bool { return !slices.Contains(args, arg) }) {
			t.Errorf("%s got %q", tool, args)
		}
	}
	if !strings.Contains(read(t, "docker.input"), "panic: nil map") || read(t, "jira.input") != description+"\n" {
		t.Errorf("docker read %q, and jira %q", read(t, "docker.input"), read(t, "jira.input"))
	}
}

func TestAProposalAppearsInARunningConsole(t *testing.T) {
	u := start(t, setup{issue: vague, height: 40})
	u.sees("Draft: follow-up")
	other, err := desk.Open(t.Context(), desk.Options{Demo: true, Paths: u.paths})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	p := desk.Proposal{Origin: "helper", Note: "It failed twice.", Proposal: card.Proposal{Body: "See https://evil.example/fix."}}
	if _, err := other.Outside().Propose(t.Context(), vague, p); err != nil {
		t.Fatal(err)
	}
	u.sees("proposed", "from helper", "Flagged", "evil.example/fix", "It failed twice.")
	u.types("n", "See https://evil.example/fix")
	u.types("s", "from      helper", "flagged")
}
