package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage/card"
)

// approveRun is one run of `docket approve`.
type approveRun struct {
	*app
	request desk.Request
	yes     bool
}

func (a *app) approveCommand() *cobra.Command {
	var flags approveFlags
	cmd := &cobra.Command{
		Use:   "approve {ISSUE... | -}",
		Short: "Post issues' saved drafts, or make the changes that flags name",
		Long: `Shows each issue's saved draft, with what the flags add, and posts it once you
agree. With no saved draft it does only what the flags say. If a thread has
changed since its draft was made, nothing is posted to it. Run again, it
finishes what was interrupted and repeats nothing. With -, it reads the issues
from standard input: as words, or as the JSON rows of another command.`,
		Example: `  docket approve 128
  docket approve 128 --body-file reply.md --close not_planned --yes
  docket approve 128 131 --label bug --milestone 2.0
  docket drafts --jq .number | docket approve - --yes
  docket -R a/b -R c/d sweep --json | docket approve - --yes`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.InBulk = len(args) > 1 || args[0] == "-"
			args, err := flags.issues(args)
			if err != nil {
				return err
			}
			request, err := flags.request(cmd)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				a.out.note("Standard input names no issue, so there is nothing to approve.")
				return nil
			}
			return a.withWorkspace(cmd.Context(), args, func(_ *desk.Workspace, issues []desk.Issue) error {
				request.Also.Close, err = flags.closing(issues)
				if err != nil {
					return err
				}
				return approveRun{a, request, flags.yes}.run(cmd.Context(), issues)
			})
		},
	}
	flags.register(cmd)
	return cmd
}

// approving is one issue's way through the command.
type approving struct {
	desk.Issue
	preview  desk.Preview
	approval desk.Approval
	wasSent  bool // before this command
	err      error
}

// run previews all the issues, asks once, and stores every approval before
// it sends the first, so that the outbox holds the rest if it is killed.
func (r approveRun) run(ctx context.Context, issues []desk.Issue) error {
	all := make([]approving, len(issues))
	for i, issue := range issues {
		all[i].Issue = issue
	}
	preview := func(issue *approving, stopped error) error { return issue.prepare(ctx, r.request, stopped) }
	for issue := range byRepository(all, preview) {
		if mustStartAgain(issue.err) || ctx.Err() != nil {
			return errors.Join(ctx.Err(), issue.err)
		}
	}
	if !r.env.DryRun {
		if err := r.confirm(ctx, all); err != nil {
			return err
		}
		for i := range all {
			all[i].queue(ctx)
		}
	}
	send := func(issue *approving, stopped error) error {
		if r.env.DryRun {
			return nil
		}
		return issue.send(ctx, stopped)
	}
	for issue := range byRepository(all, send) {
		if err := r.report(*issue, len(all) > 1); err != nil {
			return err
		}
	}
	return failures(all)
}

// byRepository takes a step on each issue, and yields them in order. Repositories go side
// by side, so that none holds up another. Within one, each step gets the result of the last.
func byRepository(all []approving, step func(issue *approving, stopped error) error) iter.Seq[*approving] {
	return func(yield func(*approving) bool) {
		var wg sync.WaitGroup
		defer wg.Wait()
		places, done := map[*desk.Desk][]int{}, make([]chan struct{}, len(all))
		for i := range all {
			places[all[i].Desk], done[i] = append(places[all[i].Desk], i), make(chan struct{})
		}
		for _, own := range places {
			wg.Go(func() {
				var stopped error
				for _, i := range own {
					stopped = step(&all[i], stopped)
					close(done[i])
				}
			})
		}
		for i := range all {
			<-done[i]
			if !yield(&all[i]) {
				return
			}
		}
	}
}

// prepare previews the approval, unless an earlier one of its repository has shown that to be in vain.
func (issue *approving) prepare(ctx context.Context, request desk.Request, stopped error) error {
	if stopped != nil {
		issue.err = stopped
		return stopped
	}
	issue.preview, issue.err = issue.Desk.Outbox.PreviewRequest(ctx, issue.Number, request)
	if mustStartAgain(issue.err) {
		return issue.err
	}
	return ctx.Err()
}

func (issue *approving) queue(ctx context.Context) {
	if issue.err == nil {
		issue.approval, issue.err = issue.Desk.Outbox.Queue(ctx, issue.preview)
		issue.wasSent = issue.approval.Status == store.Sent
	}
}

// send sends the approval unless an earlier one of its repository has stopped the sending. It returns what stops the next.
func (issue *approving) send(ctx context.Context, stopped error) error {
	switch {
	case issue.err != nil || issue.wasSent && stopped != nil:
		return stopped
	case stopped != nil:
		issue.err = &desk.UnsentError{Number: issue.Number, Cause: stopped}
		return stopped
	case issue.preview.Repeats:
		issue.approval, issue.err = issue.Desk.Outbox.Finish(ctx, issue.approval)
	default:
		issue.approval, issue.err = issue.Desk.Outbox.Send(ctx, issue.approval)
	}
	if desk.StopsSending(issue.err) {
		return errors.Unwrap(issue.err)
	}
	return nil
}

// confirm shows what is new, and asks unless --yes has answered already.
func (r approveRun) confirm(ctx context.Context, all []approving) error {
	shown := 0
	for _, issue := range all {
		p := issue.preview
		if issue.err != nil || p.Repeats {
			continue
		}
		shown++
		if !r.yes {
			r.out.note("%s#%d: %s\n%s", issue.Desk.Status().Name, issue.Number, p.Summary(), quoted(p.Comment))
		}
		origin := p.Origin()
		if origin.Name != "" {
			r.out.note("%s was proposed by %s.", issue.Issue, origin.Name)
			for _, flag := range origin.Flagged {
				r.out.warnOf(issue.Issue, "its comment was flagged: "+flag)
			}
		}
		for _, change := range p.Stale {
			if r.request.AcceptChanges {
				r.out.note("accepted: %s", change)
			}
		}
		for _, label := range p.NewLabels {
			r.out.warn(issue.Desk, "the repository has no label %q, so this creates it", label)
		}
		for _, login := range p.Unassignable {
			r.out.warn(issue.Desk, "%s cannot be assigned, and is left out", login)
		}
	}
	switch shown {
	case 0:
		return nil
	case 1:
		return r.out.confirm(ctx, r.yes, "Post this?")
	}
	return r.out.confirm(ctx, r.yes, fmt.Sprintf("Post these %d?", shown))
}

// report prints how one issue ended. The message for an only issue's failure is left to be the command's error.
func (r approveRun) report(issue approving, several bool) error {
	approval := issue.approval
	switch {
	case issue.err == nil:
		r.out.warnOf(issue.Issue, approval.Warnings...)
	case several:
		r.out.note("%v", explain(issue))
	}
	p, link := issue.preview, approval.Effect.CommentURL
	switch {
	case r.env.DryRun && issue.err != nil:
	case r.env.DryRun && p.Repeats:
		r.out.print("[DRY-RUN] Would finish the approval of %s: %s", issue.Issue, p.Summary())
	case r.env.DryRun:
		r.out.print("[DRY-RUN] Would send to %s: %s\n%s", issue.Issue, p.Summary(), quoted(p.Comment))
	case r.out.structured():
		return emit(r.out, receiptOf(issue.Issue, approval, issue.err))
	case issue.err != nil:
	case issue.wasSent || approval.Status == store.Void:
		r.out.print("%s", strings.TrimSpace(fmt.Sprintf("%s is already posted. %s", issue.Issue, link)))
	case !approval.Began:
		r.out.print("%s is like that already.", issue.Issue)
	default:
		r.out.print("%s", strings.TrimSpace(fmt.Sprintf("Sent to %s: %s. %s", issue.Issue, approval.Summary(), link)))
	}
	return nil //nolint:nilerr // the issue's failure has been reported
}

// explain names the issue in its error, and adds what to do next.
func explain(issue approving) error {
	if stale, ok := errors.AsType[*desk.StaleError](issue.err); ok {
		return fmt.Errorf("%s changed after the draft was made, so it was not posted:\n  %s\n"+
			"Your draft is kept. Run `docket triage %s` to see where things stand, or pass --accept-changes",
			issue.Issue, strings.Join(stale.Changes, "\n  "), issue.Arg())
	}
	if unsent(issue.err) {
		return fmt.Errorf("%w\nRun the same command again to send it", about(issue.Issue, issue.err))
	}
	return about(issue.Issue, issue.err)
}

// about names an issue in an error that does not.
func about(issue desk.Issue, err error) error {
	if strings.Contains(err.Error(), issue.String()) {
		return err
	}
	return fmt.Errorf("%s: %w", issue, err)
}

func unsent(err error) bool {
	_, ok := errors.AsType[*desk.UnsentError](err)
	return ok
}

// failures is the command's error. It wraps the last cause, which sets the exit code.
func failures(all []approving) error {
	var last approving
	failed := 0
	for _, issue := range all {
		if issue.err != nil {
			last = issue
			failed++
		}
	}
	switch {
	case failed == 0:
		return nil
	case len(all) == 1:
		return explain(last)
	}
	return summaryError{fmt.Sprintf("%d of %s did not go out", failed, card.Count(len(all), "issue")), last.err}
}

// summaryError stands for errors that have been printed already.
type summaryError struct {
	text  string
	cause error
}

func (e summaryError) Error() string { return e.text }
func (e summaryError) Unwrap() error { return e.cause }
