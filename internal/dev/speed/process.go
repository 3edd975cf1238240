//go:build linux

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// user is an environment to run programs in.
type user struct {
	program string
	home    string
	env     []string
}

// newUser returns a user with nothing cached.
func (b *bench) newUser(program string, env ...string) user {
	home, _ := os.MkdirTemp(b.dir, "home") // without it the program fails, and says why
	return user{program, home, append(env, "PATH="+os.Getenv("PATH"), "HOME="+home, "DOCKET_HOME="+filepath.Join(home, "docket"), "TERM=xterm-256color")}
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(u.program, args...)
	cmd.Env, cmd.Dir = u.env, u.home
	return cmd
}

// cost is what one run of a program took.
type cost struct {
	wall, cpu time.Duration
	megabytes int
}

func (u user) run(args ...string) (cost, error) {
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var c cost
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			c.megabytes = max(c.megabytes, peakMegabytes(cmd.Process.Pid))
		case err := <-done:
			if err != nil {
				return c, fmt.Errorf("%s: %w: %s", cmd, err, stderr.String())
			}
			c.wall, c.cpu = time.Since(started), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return c, nil
		}
	}
}

// timer returns a function that times one run.
func (u user) timer(args ...string) timer {
	return func() (time.Duration, error) {
		c, err := u.run(args...)
		return c.wall, err
	}
}

type timer func() (time.Duration, error)

// medians runs the timers in turn, so that a slow moment of the machine hits them alike.
func medians(runs int, timers ...timer) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(timers))
	for range runs {
		for i, timer := range timers {
			took, err := timer()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], took)
		}
	}
	middle := make([]time.Duration, len(timers))
	for i := range samples {
		middle[i] = percentile(samples[i], 50)
	}
	return middle, nil
}

func percentile(samples []time.Duration, p int) time.Duration {
	slices.Sort(samples)
	return samples[(len(samples)-1)*p/100]
}

// peakMegabytes reads the peak resident size. The one that wait reports includes the parent's.
func peakMegabytes(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may have just exited
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(strings.TrimSpace(after), " ")
	kilobytes, _ := strconv.Atoi(number)
	return kilobytes >> 10
}

// cpuSoFar reads how long a live process has run, in the kernel's steps of 10 ms.
func cpuSoFar(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	return (user + system) * 10 * time.Millisecond, err
}
