//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

var growthRows = []string{
	"First `sync`, with the index: CPU time, peak memory",
	"`sync`, nothing new",
	"Console to a usable list, warm",
	"Console: peak memory, CPU when idle",
	"`triage N`, live",
}

// growth compares the issues with several copies of them. They are served from
// this process with no added delay, so only docket's own work shows.
func (b *bench) growth() error {
	var columns [][]string
	for _, copies := range []int{1, b.scale} {
		column, err := b.atScale(copies)
		if err != nil {
			return err
		}
		columns = append(columns, column)
	}
	fmt.Printf("\n| Growth | %d issues | %d issues |\n|---|---|---|\n", len(b.issues), len(b.issues)*b.scale)
	for i, name := range growthRows {
		fmt.Printf("| %s | %s | %s |\n", name, columns[0][i], columns[1][i])
	}
	return nil
}

func (b *bench) atScale(copies int) ([]string, error) {
	seed, span := fakegithub.Seed{Quota: 1 << 20}, b.issues[len(b.issues)-1].Number
	for n := range copies {
		for _, issue := range b.issues {
			issue.Number += n * span
			seed.Threads = append(seed.Threads, thread.Thread{Issue: issue})
		}
	}
	hub := fakegithub.New(seed)
	server := httptest.NewServer(hub)
	defer server.Close()
	u := b.newUser(b.docket, "GITHUB_API_URL="+server.URL, "GH_TOKEN="+fakegithub.Token, "GH_REPO=acme/widget")

	sync, err := u.run("sync")
	if err != nil {
		return nil, err
	}
	hub.ClearLog()
	if _, err := u.run("sync"); err != nil {
		return nil, err
	}
	refresh := hub.Log()
	unchanged := 0
	for _, request := range refresh {
		if request.Status == http.StatusNotModified {
			unchanged++
		}
	}
	took, err := medians(b.runs, starter(func() user { return u }))
	if err != nil {
		return nil, err
	}
	atRest, err := resting(u)
	if err != nil {
		return nil, err
	}
	one, err := u.run("triage", strconv.Itoa(newest(b.issues).Number))
	return []string{
		fmt.Sprintf("%s, %d MB", ms(sync.cpu), sync.megabytes),
		fmt.Sprintf("%d requests, %d of them 304", len(refresh), unchanged),
		ms(took[0]),
		atRest,
		ms(one.cpu) + " of CPU",
	}, err
}

// resting uses a console a little, and then leaves it alone until its background work has ended.
func resting(u user) (string, error) {
	const period, patience, busy = 5 * time.Second, 2 * time.Minute, 0.03
	c, err := u.console()
	if err != nil {
		return "", err
	}
	err = c.Type(strings.Repeat("j", 50) + "\r")
	share, waited := 1.0, time.Duration(0)
	for ; err == nil && share > busy && waited < patience; waited += period {
		share, err = cpuShare(c.cmd.Process.Pid, period)
	}
	result := fmt.Sprintf("%d MB, %.1f%% after %s", peakMegabytes(c.cmd.Process.Pid), 100*share, waited-period)
	return result, errors.Join(err, c.quit())
}

// cpuShare watches a process for a while, and returns the share of one core that it used.
func cpuShare(pid int, period time.Duration) (float64, error) {
	before, beforeErr := cpuSoFar(pid)
	time.Sleep(period)
	after, afterErr := cpuSoFar(pid)
	return float64(after-before) / float64(period), errors.Join(beforeErr, afterErr)
}
