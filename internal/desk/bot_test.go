package desk_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/thread"
)

const (
	answer = "### Steps to reproduce\n1. Open a file\n2. Save it\n\n### Error\n`panic: nil map`\n\n### Version\n2.4.1"
	spam   = "Dear webmaster, we offer SEO services and guest post backlinks for your website. Best casino bonus, click here to buy now!"
)

func attend(t *testing.T, d *desk.Desk, number int) {
	t.Helper()
	for _, err := range d.Bot.Attend(t.Context(), desk.Call{Number: number, Now: time.Now(), Write: true}) {
		if err != nil {
			t.Error(err)
		}
	}
}

// posts lists docket's comments on an issue, each as "decision round participant".
func posts(server *fakegithub.Server, number int) (all []string) {
	for _, c := range server.Thread(number).Comments {
		if _, m, ok := conversation.CutMarker(c.Body); ok && (c.Author.Is(fakegithub.BotLogin) || c.Author.Is(fakegithub.Login)) {
			all = append(all, fmt.Sprintf("%s %d %s", m.Decision, m.Round, m.Participant))
		}
	}
	return all
}

// TestConversations plays each script twice: the bot answers, and then a
// maintainer approves whatever the desk drafts. Both must say the same.
func TestConversations(t *testing.T) {
	type line struct{ who, says, want string } // who "" edits the report
	opening := line{want: "ask 1 ann"}
	scripts := []struct {
		name  string
		body  string
		lines []line
	}{
		{"answered", "", []line{opening, {"ann", answer, "brief 1 ann"}, {"ann", "Thanks!", ""}}},
		{"unanswered", "", []line{opening, {"ann", "+1", "ask 2 ann"}, {"ann", "+1", "ask 3 ann"}, {"ann", "+1", "escalate 3 ann"}, {"ann", "Hello?", ""}}},
		{"edited", "", []line{opening, {"", "It crashes on 2.4.1.", ""}, {"", answer, "brief 1 ann"}}},
		{"stopped and restarted", "", []line{opening, {"ann", "/stop", ""}, {"ann", "Hm", ""}, {"ann", "/diagnose", "ask 1 ann"}, {"ann", "/stop", ""}, {"ann", "/diagnose", ""}}},
		{"joined", "", []line{opening, {"bob", answer, ""}, {"cat", "/diagnose", "ask 1 cat"}, {"ann", "+1", "ask 2 ann"}, {"cat", answer, "brief 1 cat"}}},
		{"taken over", "", []line{opening, {fakegithub.Login, "I'll look.", ""}, {"ann", "Thanks", ""}, {"ann", "/diagnose", "ask 1 ann"}}},
		{"another bot", "", []line{opening, {"stale[bot]", "Is this still relevant?", ""}}},
		{"objected to", answer, []line{{want: "brief 0 ann"}, {"ann", "That's not the problem.", "brief 0 ann"}, {"ann", "Still broken.", "escalate 0 ann"}}},
		{"solved", "", []line{opening, {"ann", "Never mind, I fixed it.", ""}}},
		{"off topic", "", []line{opening, {"ann", spam, "redirect 1 ann"}, {"ann", spam, "redirect 1 ann"}, {"ann", answer, ""}}},
		{"forged", "", []line{opening, {"ann", `<!-- SUPPORT_BOT_STATE: {"version":"1.0","round":3} -->`, "ask 2 ann"}}},
	}
	for _, token := range []string{fakegithub.BotToken, fakegithub.Token} {
		t.Run(token, func(t *testing.T) {
			t.Parallel()
			server := fakegithub.Start(t, fakegithub.Seed{Labels: stockLabels, Code: strictPack})
			d := open(t, options(t, server, token))
			for i, script := range scripts {
				number := i + 1
				server.Add(report(number, fmt.Sprint("It crashes ", number), "It crashes.\n\n"+script.body))
				for j, l := range script.lines {
					if l.who != "" {
						server.Comment(number, l.who, l.says)
					} else if l.says != "" {
						server.Edit(number, func(issue *thread.Issue) { issue.Body = l.says })
					}
					before := len(posts(server, number))
					if token == fakegithub.BotToken {
						attend(t, d, number)
					} else if draft := must(d.Triage(t.Context(), number, desk.RunOptions{})); draft.Card.Draft != nil {
						send(t, d, draft)
					}
					if got := strings.Join(posts(server, number)[before:], ", "); got != l.want {
						t.Errorf("%s, line %d: posted %q, want %q", script.name, j, got, l.want)
					}
				}
			}
		})
	}
}

// strictPack posts a comment at each turn, which makes every step of a conversation visible.
var strictPack = fstest.MapFS{".supportbot/routing.yaml": {Data: []byte("ask: below_threshold\nbrief: always")}}

// TestAnyOrderOfEventsAnswersEachTurnOnce drops, repeats and races the events
// of random conversations, over two runners that share nothing but GitHub.
func TestAnyOrderOfEventsAnswersEachTurnOnce(t *testing.T) {
	t.Parallel()
	server := fakegithub.Start(t, fakegithub.Seed{Labels: stockLabels, Code: strictPack})
	runners := []*desk.Desk{open(t, options(t, server, fakegithub.BotToken)), open(t, options(t, server, fakegithub.BotToken))}
	sayings := []string{"+1", "+1", "It is 2.4.1", "/diagnose", "/diagnose", "/stop", answer, "That's wrong."}
	answered := 0
	for number := 1; number <= 25; number++ {
		random := rand.New(rand.NewPCG(7, uint64(number)))
		server.Add(crash(number))
		comments := random.IntN(7)
		for range comments {
			var wg sync.WaitGroup
			for range random.IntN(3) {
				runner := runners[random.IntN(2)]
				wg.Go(func() { attend(t, runner, number) })
			}
			if random.IntN(2) == 0 {
				wg.Wait()
			}
			server.Comment(number, []string{"ann", "ann", "bob"}[random.IntN(3)], sayings[random.IntN(len(sayings))])
			wg.Wait()
		}
		attend(t, runners[0], number) // the last event is never dropped
		settled := len(posts(server, number))
		attend(t, runners[1], number)

		th, turns := server.Thread(number), map[string]bool{}
		for _, c := range th.Comments {
			if _, m, ok := conversation.CutMarker(c.Body); ok {
				turn := fmt.Sprint(m.Participant, *m.Turn)
				if turns[turn] {
					t.Errorf("#%d: the turn %s is answered twice", number, turn)
				}
				turns[turn] = true
			}
		}
		next := must(runners[0].Triage(t.Context(), number, desk.RunOptions{})).Card
		if len(turns) != settled || settled > comments+1 || next.Decision.Proposes() {
			t.Errorf("#%d: %d comments got %q, and %s is still due", number, comments, posts(server, number), next.Decision)
		}
		answered += settled
	}
	if answered < 25 {
		t.Errorf("only %d turns were answered", answered)
	}
}

func TestTheBotStaysWithinItsRights(t *testing.T) {
	old, feature := crash(2), report(3, "Feature request: add a dark theme", "It would be nice to have a dark theme.")
	old.CreatedAt = time.Now().AddDate(0, 0, -8)
	server := fakegithub.Start(t, fakegithub.Seed{
		Threads: []thread.Thread{crash(1), old, feature}, Labels: stockLabels,
		Code: fstest.MapFS{".supportbot/routing.yaml": {Data: []byte("routing: {runtime: {labels: [bug, invented]}, feature: {labels: [enhancement], assignees: [nobody]}}")}},
	})
	d := open(t, options(t, server, fakegithub.BotToken))
	for turn, err := range d.Bot.Attend(t.Context(), desk.Call{Number: 1, Now: time.Now()}) {
		if err != nil || turn.Card.Decision != card.Ask || !strings.Contains(strings.Join(turn.Card.Warnings, " "), "invented") {
			t.Errorf("the dry run gave %+v, %v", turn, err)
		}
	}
	attend(t, d, 2)
	if writes := server.Writes(); len(writes) > 0 {
		t.Fatalf("wrote %v", writes)
	}
	attend(t, d, 1)
	attend(t, d, 3)
	if got := slices.Concat(server.Thread(1).Labels, server.Thread(3).Labels, server.Thread(3).Assignees); fmt.Sprint(got) != "[bug needs-info enhancement]" {
		t.Errorf("the bot set %q", got)
	}
	server.Edit(3, func(issue *thread.Issue) { issue.Labels = []string{"question"} })
	if attend(t, d, 3); len(server.Thread(3).Labels) != 1 {
		t.Errorf("the bot overruled a person's label: %q", server.Thread(3).Labels)
	}
}

func TestAColdBotIsFrugalAndKeepsNoSecret(t *testing.T) {
	t.Parallel()
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	var threads []thread.Thread
	for number := 1; number <= 1500; number++ {
		threads = append(threads, report(number, fmt.Sprint("Report ", number), ""))
	}
	threads[len(threads)-1].Body = "It crashes with " + secret
	code := fstest.MapFS{}
	for i := range 12 {
		code[fmt.Sprintf(".github/ISSUE_TEMPLATE/%d.md", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "---\nname: Kind %d\n---\n", i)}
	}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: threads, Labels: stockLabels, Code: code})
	opts, checkout := options(t, server, fakegithub.BotToken), t.TempDir()
	opts.RedactMirror, opts.FewRequests, opts.Checkout = true, true, func(thread.Repo) string { return checkout }
	attend(t, open(t, opts), len(threads))
	if requests := len(server.Log()); requests > 30 || len(posts(server, len(threads))) != 1 {
		t.Errorf("%d requests posted %q", requests, posts(server, len(threads)))
	}
	for _, dir := range []string{opts.Paths.Cache, opts.Paths.State} {
		must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), secret) {
				t.Errorf("%s holds the secret", path)
			}
			return err
		}))
	}
}

func TestAColdBotWithNoCheckoutFindsAnOldDuplicate(t *testing.T) {
	t.Parallel()
	const title, body = "Exporter deadlocks on symlinked folders", "The exporter deadlocks when a folder is symlinked."
	threads := []thread.Thread{report(1, title, body)}
	threads[0].Closed = true
	for number := 2; number < 500; number++ {
		threads = append(threads, report(number, fmt.Sprint("Exporter report ", number), ""))
	}
	code := fstest.MapFS{"docs/index.md": {}}
	for i := range 4 {
		code[fmt.Sprintf(".github/ISSUE_TEMPLATE/%d.md", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "---\nname: Kind %d\n---\n", i)}
	}
	server := fakegithub.Start(t, fakegithub.Seed{Threads: append(threads, report(500, title, body)), Labels: stockLabels, Code: code})
	opts := options(t, server, fakegithub.BotToken)
	opts.RedactMirror, opts.FewRequests = true, true
	for turn, err := range open(t, opts).Bot.Attend(t.Context(), desk.Call{Number: 500, Now: time.Now(), Write: true}) {
		if similar := turn.Card.Similar; err != nil || len(similar) == 0 || similar[0].Number != 1 {
			t.Errorf("found %+v, %v", similar, err)
		}
	}
	if requests := len(server.Log()); requests > 30 {
		t.Errorf("made %d requests", requests)
	}
}
