//go:build linux

// Speed times the docket binary beside gh, through the console and each
// command, and prints the Markdown tables of docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/thread"
)

// bench is one run of the benchmark.
type bench struct {
	docket, gh  string
	issuesFile  string
	server      string // the command that serves issues to both programs
	runs, repos int
	onlySearch  bool
	dir         string
	issues      []thread.Issue
}

func main() {
	var b bench
	flag.StringVar(&b.issuesFile, "issues", "", "a fixture `file` of real issues")
	flag.StringVar(&b.server, "server", "", "a `command` that, given ISSUES --latency S --port N, serves them as acme/widget; none skips the comparison with gh")
	flag.StringVar(&b.gh, "gh", "gh", "the gh `program`")
	flag.IntVar(&b.runs, "runs", 15, "how often to time each command")
	scale := flag.Int("scale", 10, "how many copies of the issues make the large repository; 0 skips it")
	flag.IntVar(&b.repos, "repos", 20, "among how many repositories to deal the issues out; 0 skips it")
	flag.BoolVar(&b.onlySearch, "search", false, "beside gh, time only the searches")
	flag.Parse()
	if b.issuesFile == "" {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(*scale); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(scale int) (err error) {
	b.dir, err = os.MkdirTemp("", "docket-speed")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	b.docket = filepath.Join(b.dir, "docket")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", b.docket, "github.com/docket/docket")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	source, err := fixtures.Open(b.issuesFile)
	if err != nil {
		return err
	}
	defer source.Close()
	set, err := source.Read()
	if err != nil {
		return err
	}
	b.issues = set.Issues
	if b.server != "" {
		err = b.besideGh()
	}
	if err == nil && scale > 0 {
		err = b.growth(scale)
	}
	if err == nil && b.repos > 0 {
		err = b.workspace(b.repos)
	}
	return err
}

// newest is the open issue that a list shows first.
func newest(issues []thread.Issue) (top thread.Issue) {
	for _, issue := range issues {
		if !issue.Closed && !issue.UpdatedAt.Before(top.UpdatedAt) {
			top = issue
		}
	}
	return top
}

func ms(d time.Duration) string {
	if d >= 2*time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f ms", float64(d)/float64(time.Millisecond))
}
