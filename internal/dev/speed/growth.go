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

// resting uses a console a little, and then leaves it alone.
func resting(u user) (string, error) {
	const rest = 5 * time.Second
	c, err := u.console()
	if err != nil {
		return "", err
	}
	err = c.Type(strings.Repeat("j", 50) + "\r")
	time.Sleep(rest)
	before, beforeErr := cpuSoFar(c.cmd.Process.Pid)
	time.Sleep(rest)
	after, afterErr := cpuSoFar(c.cmd.Process.Pid)
	result := fmt.Sprintf("%d MB, %.1f%%", peakMegabytes(c.cmd.Process.Pid), 100*float64(after-before)/float64(rest))
	return result, errors.Join(err, beforeErr, afterErr, c.quit())
}
