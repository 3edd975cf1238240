//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/thread"
)

// invented is how many new, thin reports join the real issues, to be answered.
const invented = 100

// users are those of one served repository.
type users struct {
	gh, warm user
	cold     func() user
	fresh    int // the first of the invented reports
}

// besideGh prints a table, with the issues served to both programs and 100 ms added to each request.
func (b *bench) besideGh(table func(users) error) (err error) {
	if b.server == "" {
		return errors.New("a comparison with gh needs -server")
	}
	first := b.issues[len(b.issues)-1].Number + 1
	issues := slices.Clone(b.issues)
	for i := range invented {
		issues = append(issues, thread.Issue{
			Number: first + i, Title: fmt.Sprintf("Invented crash %d", i), Body: "It crashes now and then.",
			Author: thread.Author{Login: "reporter"}, CreatedAt: time.Now().UTC().Truncate(time.Second).Add(-time.Hour),
		})
	}
	url, stop, err := b.serve(issues)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()

	gh := b.newUser(b.gh, "GH_HOST=github.localhost", "GH_REPO=acme/widget", "GH_TOKEN=x", "GH_TELEMETRY=0",
		"GH_NO_UPDATE_NOTIFIER=1", "HTTP_PROXY="+url, "HTTPS_PROXY="+url)
	cold := func() user {
		return b.newUser(b.docket, "GITHUB_API_URL="+url, "GH_TOKEN=x", "GH_REPO=acme/widget", "SUPPORTBOT_WRITE_MODE=true")
	}
	u := cold()
	if _, err := u.run("sync"); err != nil {
		return err
	}
	return table(users{gh, u, cold, first})
}

func threadsOf(issues []thread.Issue) iter.Seq2[thread.Thread, error] {
	return func(yield func(thread.Thread, error) bool) {
		for _, issue := range issues {
			if !yield(thread.Thread{Issue: issue}, nil) {
				return
			}
		}
	}
}

func (b *bench) serve(issues []thread.Issue) (url string, stop func() error, err error) {
	dir, err := os.MkdirTemp(b.dir, "served")
	if err != nil {
		return "", nil, err
	}
	if err := fixtures.Write(dir, fixtures.Export{Threads: threadsOf(issues)}); err != nil {
		return "", nil, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	free.Close()
	words := append(strings.Fields(b.server), filepath.Join(dir, "issues.jsonl"), "--latency", "0.1", "--port", port)
	server := exec.Command(words[0], words[1:]...)
	server.Stderr = os.Stderr
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(out).ReadString('\n') // it says when it is ready
	}
	return "http://127.0.0.1:" + port, func() error { return server.Process.Kill() }, err
}

// commands times each way in, turn about with `gh issue list`.
func (b *bench) commands(all users) error {
	gh, u, cold, fresh := all.gh, all.warm, all.cold, all.fresh
	warm, top := func() user { return u }, strconv.Itoa(newest(b.issues).Number)
	offline, _ := filepath.Abs(b.issuesFile)
	next := func() string {
		time.Sleep(3 * time.Second) // or the pace of writes, one a second, would be timed
		fresh++
		return strconv.Itoa(fresh - 1)
	}
	approve := func() (time.Duration, error) {
		number := next()
		if _, err := u.run("triage", number); err != nil {
			return 0, err
		}
		return u.timer("approve", number, "--yes")()
	}
	bot := func() (time.Duration, error) {
		event := filepath.Join(u.home, "event.json")
		if err := os.WriteFile(event, []byte(`{"action":"opened","issue":{"number":`+next()+`,"user":{"login":"reporter"}}}`), 0o600); err != nil {
			return 0, err
		}
		return u.timer("bot", "--event-file", event)()
	}
	rows := []struct {
		name string
		timer
	}{
		{"Console to a usable list, warm", starter(warm)},
		{"Console to a usable list, nothing cached", starter(cold)},
		{"Console to a usable list, demo", starter(warm, "--demo")},
		{"`sync`, nothing new", u.timer("sync")},
		{"`list`, within a minute of a sync", u.timer("list")},
		{"`list --refresh`", u.timer("list", "--refresh")},
		{"`triage N`, offline source", u.timer("triage", top, "--fixtures", offline)},
		{"`triage N`, demo", u.timer("triage", "1", "--demo")},
		{"`triage N`, live", u.timer("triage", top)},
		{"`drafts`", u.timer("drafts")},
		{"`check`, demo", u.timer("check", "--demo")},
		{"`approve N`: a label and a comment", approve},
		{"`bot`: triage, a label and a comment", bot},
	}
	fmt.Print("| Whole process | docket | `gh issue list` | Ratio |\n|---|---|---|---|\n")
	for _, row := range rows {
		if _, err := row.timer(); err != nil { // once to warm up
			return err
		}
		took, err := medians(b.runs, row.timer, gh.timer("issue", "list"))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %.2f |\n", row.name, ms(took[0]), ms(took[1]), float64(took[0])/float64(took[1]))
	}
	return nil
}

// latencies times keys in the console.
func latencies(all users) error {
	warm, cold := all.warm, all.cold()
	model := slowModel()
	defer model.Close()
	withModel := warm
	withModel.env = append(slices.Clone(warm.env), "OPENAI_BASE_URL="+model.URL+"/v1")
	fmt.Print("\n| Key to frame | Median | p99 |\n|---|---|---|\n")
	for _, row := range []struct {
		name  string
		who   user
		press func(*console) ([]time.Duration, error)
	}{
		{"Moving", warm, (*console).moving},
		{"Moving during the first sync", cold, (*console).moving},
		{"Moving while a model streams", withModel, (*console).duringStream},
		{"Filtering", warm, func(c *console) ([]time.Duration, error) { return c.typing("/") }},
		{"Typing in a draft", warm, func(c *console) ([]time.Duration, error) { return c.typing("e\r") }},
	} {
		c, err := row.who.console()
		if err != nil {
			return err
		}
		time.Sleep(time.Second) // for the first draft
		samples, err := row.press(c)
		if err := errors.Join(err, c.quit()); err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s |\n", row.name, ms(percentile(samples, 50)), ms(percentile(samples, 99)))
	}
	return nil
}
