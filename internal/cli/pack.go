package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check [DIR]",
		Short:   "Validate a spec pack",
		Long:    "Names the file, line and cause of each problem in the pack, and exits 1 if any is an error.",
		Example: "  docket check\n  docket check path/to/pack",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				a.source.specDir = args[0]
			}
			return a.withPackSources(cmd.Context(), a.check)
		},
	}
}

// packProblem is a line of `docket check --json`.
type packProblem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fatal   bool   `json:"fatal"`
	Ignored bool   `json:"ignored"`
}

func (a *app) check(sources specpack.Sources) error {
	errs := 0
	for _, problem := range specpack.Check(sources) {
		if problem.Fatal || problem.Ignored {
			errs++
		}
		if !a.out.structured() {
			a.out.print("%s", problem)
		} else if err := emit(a.out, packProblem(problem)); err != nil {
			return err
		}
	}
	if errs > 0 {
		return fmt.Errorf("the pack has %s", card.Count(errs, "error"))
	}
	pack, err := specpack.Load(sources)
	if err == nil {
		a.out.print("OK: %s, with %d categories.", pack.Origin, len(pack.Categories))
	}
	return err
}

// workTree is the clone that the user is in, or else the current folder.
func workTree(ctx context.Context) string { return cmp.Or(locate.New(ctx, os.Getenv).Top(), ".") }

// withPackSources lends use what a pack is made from. A pack can be written
// and checked with no repository or network; only the labels are then unknown.
func (a *app) withPackSources(ctx context.Context, use func(specpack.Sources) error) error {
	opts, err := a.options(ctx)
	if errors.Is(err, locate.ErrNoRepo) {
		return desk.WithLocalPackSources(opts.Env.SpecDir, workTree(ctx), use)
	}
	if err != nil {
		return err
	}
	opts.BrokenPackOK = true
	dir := workTree(ctx)
	if len(a.source.repos) == 0 && !a.source.offline() && source.HasSettings(os.DirFS(dir)) {
		opts.Checkout = func(thread.Repo) string { return dir }
	}
	return a.open(ctx, opts, func(d *desk.Desk) error {
		if err := d.Sync(ctx, desk.RepoFacts); err != nil {
			if d.FetchesPack() {
				return err
			}
			a.out.note("warning: the repository's labels may be unknown: %v", err)
		}
		return d.WithPackSources(ctx, use)
	})
}
