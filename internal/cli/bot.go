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

// botRun is one run of `docket bot`.
type botRun struct {
	*app
	eventFile, eventName string
	dryRun               bool
}

func (a *app) botCommand() *cobra.Command {
	b := &botRun{app: a}
	cmd := &cobra.Command{
		Use:   "bot",
		Short: "Handle one GitHub event, unattended",
		Long: `Handles issues.opened, issues.edited and issue_comment.created, from the live
thread. On a schedule it sends reminders, if the pack turns them on. It only
says what it would do unless SUPPORTBOT_WRITE_MODE is true.
A dry run with no token works from the payload alone.`,
		Example: "  docket bot --event-file event.json --event-name issues --dry-run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return b.run(cmd.Context()) },
	}
	cmd.Flags().StringVar(&b.eventFile, "event-file", "", "the payload's `file` (default $GITHUB_EVENT_PATH)")
	cmd.Flags().StringVar(&b.eventName, "event-name", "", "the event's `name` (default $GITHUB_EVENT_NAME)")
	cmd.Flags().BoolVar(&b.dryRun, "dry-run", false, "write nothing, even in write mode")
	return cmd
}

func (b *botRun) run(ctx context.Context) error {
	b.out.runner = true
	path := cmp.Or(b.eventFile, os.Getenv("GITHUB_EVENT_PATH"))
	if path == "" {
		return errors.New("there is no event: pass --event-file, or run in GitHub Actions")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	e, err := event.Parse(cmp.Or(b.eventName, os.Getenv("GITHUB_EVENT_NAME")), config.Text(data), b.env.Bot)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if e.Ignore != "" {
		return b.nothingToDo(e.Ignore)
	}

	if len(b.source.repos) == 0 && e.Repo != "" && os.Getenv("GH_REPO")+os.Getenv("GITHUB_REPOSITORY") == "" {
		b.source.repos = []string{e.Repo}
	}
	options, err := b.options(ctx)
	if err != nil {
		return err
	}
	write, now := b.writes(), time.Now()
	options.Env.DryRun = !write
	options.RedactMirror, options.FewRequests = true, true
	switch {
	case b.source.offline():
		now = e.At
	case options.GitHub.Token == "" && write:
		return desk.ErrReadOnly
	case options.GitHub.Token == "" && e.Scheduled:
		return b.nothingToDo("the event is a schedule, and there is no token to read the issues with")
	case options.GitHub.Token == "":
		options.Fixtures, now = path, e.At
	}
	return b.open(ctx, options, func(d *desk.Desk) error {
		defer b.follow(d.Workspace())()
		if e.Scheduled {
			return b.remind(ctx, d)
		}
		for turn, err := range d.Bot.Attend(ctx, desk.Call{Number: e.Number, Comment: e.Comment, People: e.People, Now: now, Write: write}) {
			if ghclient.Gone(err) {
				return b.nothingToDo(fmt.Sprintf("#%d was deleted or transferred", e.Number))
			}
			if err != nil {
				return err
			}
			if err := b.reportTurn(turn); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *botRun) writes() bool { return b.env.WriteMode && !b.env.DryRun && !b.dryRun }

func (b *botRun) nothingToDo(why string) error {
	b.out.print("Nothing to do: %s.", why)
	return summarise("Nothing to do: " + compose.Text(why) + ".\n")
}

func (b *botRun) reportTurn(turn desk.Turn) error {
	c, outcome, body := turn.Card, "", ""
	switch {
	case c.Draft == nil:
		outcome = fmt.Sprintf("Nothing to do on #%d: %s", c.Number, c.Reasoning)
	case c.Draft.IsEmpty() || (b.writes() && !turn.Posted):
		outcome = fmt.Sprintf("Nothing to do on #%d: there is nothing new to post or change.", c.Number)
	case b.writes():
		outcome, body = fmt.Sprintf("Sent to #%d: %s.", c.Number, c.Draft.Summary()), c.Draft.Body
	default:
		outcome, body = fmt.Sprintf("[DRY-RUN] Would send to #%d: %s.", c.Number, c.Draft.Summary()), c.Draft.Body
	}
	summary := fmt.Sprintf("### #%d %s\n\n%s\n\nCategory: %s. Decision: %s. Model: %s. %s\n\n",
		c.Number, compose.Text(c.Title), compose.Text(outcome), c.Category, c.Decision, compose.Text(cmp.Or(c.Model, "none")), compose.Text(c.Reasoning))
	for _, warning := range c.Warnings {
		b.out.note("warning: %s", warning)
		summary += "- " + compose.Text(warning) + "\n"
	}
	b.out.print("%s", outcome)
	if c.Draft != nil || b.out.structured() {
		if err := b.out.printCard(c, false); err != nil {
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

// remind is the bot's work on a schedule.
func (b *botRun) remind(ctx context.Context, d *desk.Desk) error {
	due := 0
	for turn, err := range d.Bot.Remind(ctx, b.writes()) {
		if err == nil {
			err = b.reportTurn(turn)
		}
		if err != nil {
			return err
		}
		due++
	}
	switch {
	case !d.Pack().BotReminds:
		return b.nothingToDo("the event is a schedule, and the pack does not set bot_reminders")
	case due == 0:
		return b.nothingToDo("no question is due a reminder")
	}
	return nil
}
