//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/triage/thread"
)

// fewOpen is the size of the small backlog.
const fewOpen = 1000

// scoring times the commands that run the rules on every open issue: on a small
// backlog, on a large one, and on that again with nothing changed.
func (b *bench) scoring() error {
	many := min(fewOpen*b.scale, len(b.issues))
	fmt.Printf("\n| CPU time | %d open | %d open | Growth | Issues a second | Again | Of the first |\n|---|---|---|---|---|---|---|\n", many/b.scale, many)
	for _, row := range []struct {
		name string
		args []string
	}{
		{"`list --scores`", []string{"list", "--scores"}},
		{"`triage --all`", []string{"triage", "--all", "--json"}},
	} {
		small, _, err := b.twice(many, b.scale, row.args)
		if err != nil {
			return err
		}
		large, again, err := b.twice(many, 1, row.args)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %.1f × | %.0f | %s | %.3f |\n", row.name, ms(small.cpu), ms(large.cpu),
			float64(large.cpu)/float64(small.cpu), float64(many)/large.wall.Seconds(), ms(again.cpu), float64(again.cpu)/float64(large.cpu))
	}
	return nil
}

// twice reopens every stride-th of the newest issues, indexes them, and runs a command on them two times.
func (b *bench) twice(newest, stride int, args []string) (first, second cost, err error) {
	var open []thread.Issue
	for i := len(b.issues) - newest; i < len(b.issues); i += stride {
		issue := b.issues[i]
		issue.Closed, issue.ClosedAt, issue.Reason = false, time.Time{}, ""
		open = append(open, issue)
	}
	u := b.newUser(b.docket)
	dir := filepath.Join(u.home, "issues")
	if err := fixtures.Write(dir, fixtures.Export{Threads: threadsOf(open)}); err != nil {
		return first, second, err
	}
	if _, err := u.run("sync", "--fixtures", dir); err != nil {
		return first, second, err
	}
	args = append(args, "--fixtures", dir)
	first, err = u.run(args...)
	if err == nil {
		second, err = u.run(args...)
	}
	return first, second, err
}
