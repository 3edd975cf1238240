//go:build linux

package main

import (
	"errors"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/docket/docket/internal/dev/screenshot"
)

// selected finds the issue under the cursor. A list is usable once there is one.
var selected = regexp.MustCompile(`▸\s*\d+`)

// console is docket running in an emulated terminal. Its times include the emulator's own.
type console struct {
	*screenshot.Terminal
	cmd     *exec.Cmd
	toFirst time.Duration // from start to a usable list
}

func (u user) console(args ...string) (*console, error) {
	term, err := screenshot.Open(160, 45, screenshot.Dark)
	if err != nil {
		return nil, err
	}
	c := &console{Terminal: term, cmd: u.command(args...)}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = term.TTY, term.TTY, term.TTY
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	started := time.Now()
	if err := c.cmd.Start(); err != nil {
		return nil, errors.Join(err, term.Close())
	}
	if err := c.Await(selected.MatchString); err != nil {
		return nil, errors.Join(err, c.quit())
	}
	c.toFirst = time.Since(started)
	return c, nil
}

func (c *console) quit() error {
	err := c.cmd.Process.Kill()
	_ = c.cmd.Wait() // it reports the kill
	return errors.Join(err, c.Close())
}

// starter times the start of the console for whichever user it is given.
func starter(who func() user, args ...string) timer {
	return func() (time.Duration, error) {
		c, err := who().console(args...)
		if err != nil {
			return 0, err
		}
		return c.toFirst, c.quit()
	}
}

// press times a key until its effect is on the screen.
func (c *console) press(key string, shows func(screen string) bool) (time.Duration, error) {
	started := time.Now()
	if err := c.Type(key); err != nil {
		return 0, err
	}
	err := c.Await(shows)
	return time.Since(started), err
}

// keys presses 300 keys at about the pace of a key held down.
func (c *console) keys(press func(i int) (time.Duration, error)) ([]time.Duration, error) {
	var samples []time.Duration
	for i := range 300 {
		took, err := press(i)
		if err != nil {
			return nil, err
		}
		samples = append(samples, took)
		time.Sleep(time.Duration(25+i%11) * time.Millisecond) // out of step with the frame clock
	}
	return samples, nil
}

// moving walks down the list and back.
func (c *console) moving() ([]time.Duration, error) {
	return c.keys(func(i int) (time.Duration, error) { return c.move([]string{"j", "k"}[i/60%2]) })
}

func (c *console) move(key string) (time.Duration, error) {
	before := selected.FindString(c.Text())
	return c.press(key, func(screen string) bool {
		now := selected.FindString(screen)
		return now != "" && now != before
	})
}

// typing opens the filter or the editor with a key, then types a word and deletes it, over and over.
func (c *console) typing(opener string) ([]time.Duration, error) {
	const lead, word = "-qzx ", "borrowed" // the lead marks our text on the screen, and filters nothing out
	if _, err := c.press(opener+lead+"a", func(screen string) bool { return strings.Contains(screen, lead+"a") }); err != nil {
		return nil, err
	}
	typed := 0
	return c.keys(func(i int) (time.Duration, error) {
		key := "\x7f"
		typed--
		if i/len(word)%2 == 0 {
			typed += 2
			key = word[typed-1 : typed]
		}
		return c.press(key, regexp.MustCompile(lead+"a"+word[:typed]+`[^a-z]`).MatchString)
	})
}
