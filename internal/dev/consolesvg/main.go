// Screenshot makes the README's picture from the real console on the demo:
//
//	go run ./internal/dev/consolesvg > docs/console.svg
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/dev/screenshot"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/ui"
)

const (
	width, height = 150, 36
	issue         = 85
	japanese      = 79 // snoozed, since a reader may have no font for its title
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	home, err := os.MkdirTemp("", "docket-screenshot-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	unset := func(string) string { return "" }
	env, err := config.ReadEnv(unset)
	if err != nil {
		return err
	}
	d, err := desk.Open(ctx, desk.Options{Demo: true, Env: env, Paths: config.Paths{Cache: home, State: home}})
	if err != nil {
		return err
	}
	defer d.Close()
	if err := d.Notes.Snooze(ctx, japanese, time.Time{}); err != nil {
		return err
	}
	term, err := screenshot.Open(width, height, screenshot.Dark)
	if err != nil {
		return err
	}
	defer term.Close()

	var console errgroup.Group
	console.Go(func() error {
		_, err := ui.Run(ctx, d.Workspace(), ui.Options{Issue: thread.Ref{Number: issue}, In: term.TTY, Out: term.TTY, Getenv: unset})
		return err
	})
	shows := func(text string) error {
		return term.Await(func(screen string) bool { return strings.Contains(screen, text) })
	}
	err = errors.Join(shows("Card:"), term.Type("\r"), shows("Drafts 1"), shows("enter triage"))
	if err == nil {
		fmt.Print(term.SVG())
	}
	return errors.Join(err, term.Type("q"), console.Wait())
}
