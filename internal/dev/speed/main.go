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
	"strings"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/thread"
)

// bench is one run of the benchmark.
type bench struct {
	docket, gh         string
	issuesFile         string
	server             string // the command that serves issues to both programs
	runs, scale, repos int
	dir                string
	issues             []thread.Issue
}

func main() {
	var b bench
	flag.StringVar(&b.issuesFile, "issues", "", "a fixture `file` of real issues")
	flag.StringVar(&b.server, "server", "", "a `command` that, given ISSUES --latency S --port N, serves them as acme/widget")
	flag.StringVar(&b.gh, "gh", "gh", "the gh `program`")
	flag.IntVar(&b.runs, "runs", 15, "how often to time each command")
	flag.IntVar(&b.scale, "scale", 10, "how many times larger the large repository is")
	flag.IntVar(&b.repos, "repos", 20, "among how many repositories to deal the issues out")
	tables := flag.String("tables", "commands,keys,search,scoring,growth,workspace", "the `names` of the tables to print; the first three need -server")
	flag.Parse()
	if b.issuesFile == "" {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(strings.Split(*tables, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(tables []string) (err error) {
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
	printers := map[string]func() error{
		"commands":  func() error { return b.besideGh(b.commands) },
		"keys":      func() error { return b.besideGh(latencies) },
		"search":    func() error { return b.besideGh(func(u users) error { return b.searches(u.gh, u.warm) }) },
		"scoring":   b.scoring,
		"growth":    b.growth,
		"workspace": func() error { return b.workspace(b.repos) },
	}
	for _, name := range tables {
		if printers[name] == nil {
			return fmt.Errorf("there is no table %q", name)
		}
		if err := printers[name](); err != nil {
			return err
		}
	}
	return nil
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
