package ui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui/internal/paint"
)

var update = flag.Bool("update", false, "rewrite the golden screens; look at them with cat")

func demoDesk(t testing.TB) *desk.Desk {
	t.Helper()
	home := t.TempDir()
	d, err := desk.Open(t.Context(), desk.Options{Demo: true, Paths: config.Paths{Cache: home, State: home}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

// staged returns a model that holds fixed, invented data, so that its screens
// do not change with the pipeline's wording or with the date.
func staged(t testing.TB, d *desk.Desk, palette paint.Palette, width, height int) *model {
	t.Helper()
	b := newBackend(t.Context(), d.Workspace())
	t.Cleanup(b.stop)
	m, err := newModel(b, Options{Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	m.theme = paint.NewTheme(palette)
	m.resize(width, height)
	hoursAgo := func(n time.Duration) time.Time { return time.Now().Add(-n * time.Hour) }
	m.status = desk.Status{Name: "acme/widget", SyncedAt: hoursAgo(1), Model: "small-model"}
	m.status.Quota.Remaining, m.status.Quota.Limit = 4812, 5000
	setRows(m, []queue.Row{
		{Number: 128, Title: "Crash when the config has no [db] section", Place: queue.Triage, UpdatedAt: hoursAgo(2)},
		{Number: 127, Title: "設定ファイルが読めない 🎉 on Windows 11", Place: queue.Triage, UpdatedAt: hoursAgo(5), Draft: queue.Edited,
			Assessment: queue.Assessment{Decision: card.Brief, Category: "setup", Scored: true, Score: 90, Changes: "+setup"}, Labels: []string{"windows"}, Replies: 4},
		{Number: 125, Title: "[Bug]: 401 with my key", Place: queue.Triage, UpdatedAt: hoursAgo(30),
			Assessment: queue.Assessment{Decision: card.Ask, Category: "bug", Scored: true, Score: 40, Purpose: card.ToAsk, Secret: true}},
		{Number: 99, Title: "Support TOML", Place: queue.Triage, UpdatedAt: hoursAgo(200), Draft: queue.Unsent,
			Assessment: queue.Assessment{Decision: card.Route, Category: "feature", Unsure: true, Duplicate: 12}},
		{Number: 97, Title: "Panic on an empty config", Place: queue.Waiting, UpdatedAt: hoursAgo(300)},
	})
	it := m.current()
	it.thread = &thread.Thread{
		Issue: thread.Issue{
			Number: 128, Title: m.queue.current().Title, Author: thread.Author{Login: "ann"}, CreatedAt: hoursAgo(26), Replies: 1,
			Labels: []string{"pending triage"},
			Body: "It dies at once **since 2.4.1**, with `List<String>` in the config.\n\n```go\nport := cfg.DB.Port // nil\n```\n\n" +
				"| Version | Works |\n|---|---|\n| 2.4.0 | yes |\n\n<!-- a hint -->\n![trace](https://example.test/a.png)",
		},
		Comments:  []thread.Comment{{Author: thread.Author{Login: "bob"}, CreatedAt: hoursAgo(2), Body: "> since 2.4.1\n\nIt also dies on Linux."}},
		Events:    []thread.Event{{Kind: thread.Labeled, Name: "pending triage", Actor: thread.Author{Login: "cy"}, At: hoursAgo(20)}},
		Pulls:     []thread.Pull{{Number: 130, Title: "Default the database section", Closes: []int{128}}},
		NewAuthor: true,
	}
	proposal := card.Proposal{
		Body:      "Thanks for the trace. Two things would let us reproduce it:\n\n1. Which steps lead up to the crash, from a fresh install?\n2. Which operating system is this on?",
		AddLabels: []string{"bug", "needs-info"},
	}
	it.draft = &desk.Draft{Proposal: proposal, Card: card.Card{
		Number: 128, Category: "runtime", CategorySure: true, Severity: card.SeverityHigh, Decision: card.Ask, Round: 1,
		Draft: &proposal, Reasoning: "The score is below the threshold.", AreaLabels: []string{"area/config"}, Owners: []string{"cy"},
		Warnings: []string{"The history is partial."},
		Completeness: card.Completeness{Score: 55, Threshold: 80, Missing: []string{"steps_to_reproduce", "operating_system"},
			Fields: map[string]card.Field{"version": {Value: "2.4.1", Quote: "since 2.4.1"}}},
		Similar: []card.SimilarIssue{{Number: 97, Title: "Panic on an empty config", State: "open", Relevance: card.Related, Why: "same panic line"}},
		Files:   []card.SuspectedFile{{Path: "config/load.go", Line: 42, Confidence: card.High, Why: "in the stack trace"}},
	}}
	return m
}

func setRows(m *model, rows []queue.Row) {
	m.queue.shown = nil
	m.queue.all = newListing(rowsOf(thread.Repo{}, rows), m.queue.filters, m.queue.order, true)
	m.queue.setQueue(1)
}

// press sends each key as its own message, and leaves the commands undone.
func press(m *model, keys string) {
	for _, r := range keys {
		msg := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
		if r <= ' ' || r == 0x7f {
			msg = tea.KeyMsg{Type: tea.KeyType(r)}
		}
		if r == ' ' {
			msg = tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{r}}
		}
		m.receive(msg)
	}
}

// rendered runs the commands that render text, and returns the screen.
func rendered(m *model) string {
	var finish func(tea.Cmd)
	finish = func(cmd tea.Cmd) {
		if cmd == nil {
			return
		}
		switch msg := cmd().(type) {
		case tea.BatchMsg:
			for _, cmd := range msg {
				finish(cmd)
			}
		default:
			m.dispatch(msg)
		}
	}
	if it := m.current(); it != nil {
		finish(m.issue.render(it.ref, m.screen))
	}
	if p, ok := m.dialog.(*pager); ok {
		finish(p.prepare(m.backend, canvas{m.theme, m.width}))
	}
	return m.View()
}

func stageSteps(m *model) {
	m.current().run = &run{cancel: func() {}, ended: true, took: 1900 * time.Millisecond, steps: []card.Step{
		{ID: 1, Name: "score", Status: card.Done, Result: "55 of 80", Took: time.Millisecond},
		{ID: 2, Name: "research", Status: card.Done, Result: "1 file", Took: time.Second, Usage: card.Usage{ModelCalls: 2, InputTokens: 3100, Cost: 0.002}},
		{ID: 3, Parent: 2, Name: "read_file", Args: "config/load.go", Status: card.Done, Result: "80 lines"},
		{ID: 4, Name: "critic", Status: card.Warned, Result: "removed an invented link", Took: 800 * time.Millisecond},
	}}
}

func stageLabelsAlone(m *model) {
	d := m.current().draft
	ask := card.Move{Name: "ask for more", Why: "It gives no steps.", Draft: d.Proposal}
	d.Proposal = card.Proposal{AddLabels: []string{"bug"}}
	d.Card.Draft, d.Card.Decision, d.Card.Moves, d.Card.Warnings = &d.Proposal, card.Brief, []card.Move{ask}, nil
	d.Card.Brief = "Worked in 2.4.0, broken in 2.4.1.\n\n- `config/load.go:42` is in the stack trace"
	d.Card.Similar[0].State, d.Card.Similar[0].Ending = "closed", "An empty file is no longer an error."
}

func stageSheet(m *model) {
	it := m.current()
	preview := desk.Preview{Proposal: it.draft.Proposal, NewLabels: []string{"needs-info"}, Unassignable: []string{"dee"}}
	preview.Comment = preview.Body + "\n\n<!-- SUPPORT_BOT_STATE: {\"round\":1} -->"
	part := &sheetPart{ref: it.ref, title: it.thread.Title, draft: *it.draft, preview: preview}
	part.describe(nil)
	m.dialog = &sheet{title: "Send to acme/widget", visible: true, sheetContent: m.selection().reviewContent([]*sheetPart{part})}
}

var states = []struct {
	name  string
	stage func(*model)
}{
	{"arrival", func(*model) {}},
	{"triaged", stageSteps},
	{"card", func(m *model) { press(m, "\t\tjj") }},
	{"editing", func(m *model) { press(m, "e Thanks!") }},
	{"sheet", stageSheet},
	{"labels alone", stageLabelsAlone},
	{"moves", func(m *model) { stageLabelsAlone(m); press(m, "M") }},
	{"picker", func(m *model) { press(m, "x") }},
	{"filter", func(m *model) { press(m, "/config") }},
	{"help", func(m *model) { press(m, "?") }},
	{"offline, refused and selected", func(m *model) {
		press(m, "j kk")
		m.status.Unreachable, m.current().refusal = true, "#128 was not sent, and the draft is kept: ann commented"
		m.dispatch(noticeMsg{tone: bad, text: "✗ " + m.current().refusal})
	}},
	{"first sync", func(m *model) {
		setRows(m, nil)
		m.status = desk.Status{Name: "acme/widget", ReadOnly: true, Progress: desk.Progress{Phase: "open issues", Done: 1, Total: 4}}
	}},
}

func TestGoldenScreens(t *testing.T) {
	d := demoDesk(t)
	for look, palette := range map[string]paint.Palette{"dark": paint.Dark, "light": paint.Light} {
		for _, size := range [][2]int{{80, 24}, {160, 45}} {
			var got []string
			for _, state := range states {
				m := staged(t, d, palette, size[0], size[1])
				state.stage(m)
				got = slices.Concat(got, []string{"# " + state.name}, strings.Split(rendered(m), "\n"))
			}
			compareGolden(t, fmt.Sprintf("testdata/%dx%d-%s.golden", size[0], size[1], look), append(got, ""))
		}
	}
}

func compareGolden(t *testing.T, path string, got []string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(strings.Join(got, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	if len(want) != len(got) {
		t.Fatalf("%s has %d lines, not %d; `go test ./ui -update` rewrites it", path, len(want), len(got))
	}
	for i := range got {
		if got[i] != want[i] {
			t.Errorf("%s:%d differs; `go test ./ui -update` rewrites it\n got %s\nwant %s", path, i+1, got[i], want[i])
		}
	}
}

func TestEveryStateFitsEveryWindow(t *testing.T) {
	d := demoDesk(t)
	for _, state := range states {
		m := staged(t, d, paint.Dark, 80, 24)
		state.stage(m)
		for _, width := range []int{1, minWidth, 70, twoColumns, threeColumns} {
			for _, height := range []int{1, minHeight, 31} {
				m.resize(width, height)
				screen := rendered(m)
				lines := strings.Split(screen, "\n")
				wide := slices.ContainsFunc(lines, func(line string) bool { return paint.Width(line) > width })
				if wide || (len(lines) != height && !m.tooSmall()) {
					t.Fatalf("%s does not fit %d×%d:\n%s", state.name, width, height, ansi.Strip(screen))
				}
			}
		}
	}
}

func TestManualListsEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../docs/console.md")
	if err != nil {
		t.Fatal(err)
	}
	table := "| Key | Action |\n|---|---|\n"
	for _, group := range newKeymap().groups() {
		for _, k := range group.keys {
			table += "|"
			for _, name := range k.Keys() {
				table += " `" + keyName(name) + "`"
			}
			table += " | " + strings.ToUpper(k.Help().Desc[:1]) + k.Help().Desc[1:] + " |\n"
		}
	}
	if !strings.Contains(strings.ReplaceAll(string(manual), "\r\n", "\n"), table+"\n") {
		t.Errorf("docs/console.md should hold this table:\n%s", table)
	}
}
