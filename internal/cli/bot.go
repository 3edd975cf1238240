package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/event"
	"github.com/docket/docket/triage/compose"
)

type botOptions struct {
	eventFile, eventName string
	dryRun               bool
}

func (a *app) botCommand() *cobra.Command {
	var opts botOptions
	cmd := &cobra.Command{
		Use:   "bot",
		Short: "Handle one GitHub event, unattended",
		Long: `Handles issues.opened, issues.edited and issue_comment.created, from the live
thread. On a schedule it sends reminders, if the pack turns them on. It only
says what it would do unless SUPPORTBOT_WRITE_MODE is true.
A dry run with no token works from the payload alone.`,
		Example: "  docket bot --event-file event.json --event-name issues --dry-run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.bot(cmd.Context(), opts) },
	}
	cmd.Flags().StringVar(&opts.eventFile, "event-file", "", "the payload's `file` (default $GITHUB_EVENT_PATH)")
	cmd.Flags().StringVar(&opts.eventName, "event-name", "", "the event's `name` (default $GITHUB_EVENT_NAME)")
	cmd.Flags().BoolVar(&opts.dryRun, "dry-run", false, "write nothing, even in write mode")
	return cmd
}

func (a *app) bot(ctx context.Context, opts botOptions) error {
	a.out.runner = true
	path := cmp.Or(opts.eventFile, os.Getenv("GITHUB_EVENT_PATH"))
	if path == "" {
		return errors.New("there is no event: pass --event-file, or run in GitHub Actions")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	e, err := event.Parse(cmp.Or(opts.eventName, os.Getenv("GITHUB_EVENT_NAME")), config.Text(data), a.env.Bot)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if e.Ignore != "" {
		return a.nothingToDo(e.Ignore)
	}

	if len(a.source.repos) == 0 && e.Repo != "" && os.Getenv("GH_REPO")+os.Getenv("GITHUB_REPOSITORY") == "" {
		a.source.repos = []string{e.Repo}
	}
	options, err := a.options(ctx)
	if err != nil {
		return err
	}
	write, now := a.env.WriteMode && !a.env.DryRun && !opts.dryRun, time.Now()
	options.Env.DryRun, options.RedactMirror, options.FewRequests = !write, true, true
	switch {
	case a.source.offline():
		now = e.At
	case options.GitHub.Token == "" && write:
		return desk.ErrReadOnly
	case options.GitHub.Token == "" && e.Scheduled:
		return a.nothingToDo("the event is a schedule, and there is no token to read the issues with")
	case options.GitHub.Token == "":
		options.Fixtures, now = path, e.At
	}
	return a.open(ctx, options, func(d *desk.Desk) error {
		defer a.follow(d.Workspace())()
		if e.Scheduled {
			return a.remind(ctx, d, write)
		}
		for turn, err := range d.Bot.Attend(ctx, desk.Call{Number: e.Number, Comment: e.Comment, People: e.People, Now: now, Write: write}) {
			if ghclient.Gone(err) {
				return a.nothingToDo(fmt.Sprintf("#%d was deleted or transferred", e.Number))
			}
			if err != nil {
				return err
			}
			if err := a.reportTurn(turn, write); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *app) nothingToDo(why string) error {
	a.out.print("Nothing to do: %s.", why)
	return summarise("Nothing to do: " + compose.Text(why) + ".\n")
}

func (a *app) reportTurn(turn desk.Turn, write bool) error {
	c, outcome, body := turn.Card, "", ""
	switch {
	case c.Draft == nil:
		outcome = fmt.Sprintf("Nothing to do on #%d: %s", c.Number, c.Reasoning)
	case c.Draft.IsEmpty() || (write && !turn.Posted):
		outcome = fmt.Sprintf("Nothing to do on #%d: there is nothing new to post or change.", c.Number)
	case write:
		outcome, body = fmt.Sprintf("Sent to #%d: %s.", c.Number, c.Draft.Summary()), c.Draft.Body
	default:
		outcome, body = fmt.Sprintf("[DRY-RUN] Would send to #%d: %s.", c.Number, c.Draft.Summary()), c.Draft.Body
	}
	summary := fmt.Sprintf("### #%d %s\n\n%s\n\nCategory: %s. Decision: %s. Model: %s. %s\n\n",
		c.Number, compose.Text(c.Title), compose.Text(outcome), c.Category, c.Decision, compose.Text(cmp.Or(c.Model, "none")), compose.Text(c.Reasoning))
	for _, warning := range c.Warnings {
		a.out.note("warning: %s", warning)
		summary += "- " + compose.Text(warning) + "\n"
	}
	a.out.print("%s", outcome)
	if c.Draft != nil || a.out.structured() {
		if err := a.printCard(c, false); err != nil {
			return err
		}
	}
	return summarise(summary + "\n" + body + "\n\n")
}

// summarise adds Markdown to the job's summary, when there is one.
func summarise(markdown string) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return fmt.Errorf("writing the job summary: %w", err)
	}
	_, err = file.WriteString(markdown)
	return errors.Join(err, file.Close())
}
