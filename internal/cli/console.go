package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/ui"
)

func (a *app) console(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	refs, err := parseIssues(args)
	if err != nil {
		cmd.SuggestionsMinimumDistance = 2
		similar := cmd.SuggestionsFor(args[0])
		if len(similar) > 0 {
			return fmt.Errorf("%q is neither a command nor an issue: did you mean `docket %s`?", args[0], similar[0])
		}
		return err
	}
	if len(args) > 1 {
		return errors.New("the console opens on one issue: for several, use `docket triage`")
	}
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return errors.New("the console needs a terminal: in a script, use `docket list` or `docket triage ISSUE`")
	}
	return a.openWorkspace(ctx, refs, func(w *desk.Workspace) error {
		console := ui.Options{In: os.Stdin, Out: os.Stdout, Getenv: os.Getenv, Keybindings: a.config.Keybindings}
		if len(refs) > 0 {
			console.Issue = refs[0]
		}
		summary, err := ui.Run(ctx, w, console)
		if summary != "" {
			a.out.print("%s", summary)
		}
		return err
	})
}
