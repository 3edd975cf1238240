//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/docket/docket/internal/dev/fakegithub"
	"github.com/docket/docket/triage/thread"
)

// workspace deals the issues out among several repositories, and compares all of them with the first alone.
func (b *bench) workspace(size int) error {
	seeds := make([]fakegithub.Seed, size)
	for i, issue := range b.issues {
		seeds[i%size].Threads = append(seeds[i%size].Threads, thread.Thread{Issue: issue})
	}
	var flags []string
	for i := range seeds {
		seeds[i].Repo, seeds[i].Quota = thread.Repo{Host: "github.com", Owner: "acme", Name: fmt.Sprint("part", i)}, 1<<20
		flags = append(flags, "--repo="+seeds[i].Repo.String())
	}
	server := httptest.NewUnstartedServer(nil)
	host := fakegithub.NewHost("http://"+server.Listener.Addr().String(), seeds...)
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(100 * time.Millisecond) // as in the comparison with gh
		host.ServeHTTP(w, r)
	})
	server.Start()
	defer server.Close()
	newcomer := func() user { return b.newUser(b.docket, "GITHUB_API_URL="+server.URL, "GH_TOKEN="+fakegithub.Token) }
	u := newcomer()
	if _, err := u.run(append(flags, "sync")...); err != nil {
		return err
	}

	fmt.Printf("\n| Workspace | 1 repository | %d repositories | Ratio |\n|---|---|---|---|\n", size)
	for _, row := range []struct {
		name  string
		timer func(flags ...string) timer
	}{
		{"Console to a usable list, warm", func(flags ...string) timer { return starter(func() user { return u }, flags...) }},
		{"Console to a usable list, nothing cached", func(flags ...string) timer { return starter(newcomer, flags...) }},
		{"Console until every row is listed, warm", u.untilWhole},
		{"`list`, within a minute of a sync", func(flags ...string) timer { return u.timer(append([]string{"list"}, flags...)...) }},
	} {
		if _, err := u.run(append(flags, "list", "--refresh")...); err != nil {
			return err
		}
		took, err := medians(b.runs, row.timer(flags[0]), row.timer(flags...))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %.2f |\n", row.name, ms(took[0]), ms(took[1]), float64(took[1])/float64(took[0]))
	}
	return nil
}

// untilWhole times the console until its queues' counts have lost the "+" that marks a partial one.
func (u user) untilWhole(args ...string) timer {
	return func() (time.Duration, error) {
		c, err := u.console(args...)
		if err != nil {
			return 0, err
		}
		started := time.Now()
		err = c.Await(func(screen string) bool { return !strings.Contains(strings.SplitN(screen, "\n", 3)[1], "+") })
		return c.toFirst + time.Since(started), errors.Join(err, c.quit())
	}
}
