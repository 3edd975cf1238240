package cli

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/docket/docket/specpack"
)

//go:embed workflows
var workflows embed.FS

var runsConcierge = regexp.MustCompile(`SupportConcierge|/github-issues-(bot-MAF|support-bot)\b`)

func (a *app) initCommand() *cobra.Command {
	var withWorkflow bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a spec pack from the repository's templates and labels",
		Long: `Writes .supportbot/: issue forms and templates become categories and checklists,
and labels become routes. It overwrites nothing.`,
		Example: "  docket init\n  docket init --workflow",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.init(cmd.Context(), withWorkflow) },
	}
	cmd.Flags().BoolVar(&withWorkflow, "workflow", false, "also write docket.yml and docket-schedule.yml in .github/workflows")
	return cmd
}

func (a *app) init(ctx context.Context, withWorkflow bool) error {
	top := workTree(ctx)
	dir := cmp.Or(a.source.specDir, a.env.SpecDir, filepath.Join(top, specpack.Dir))
	a.source.specDir, a.env.SpecDir = "", "" // it is where the pack goes, not where one is
	existing, _ := os.ReadDir(dir)
	if len(existing) == 0 {
		err := a.withPackSources(ctx, func(sources specpack.Sources) error {
			files, err := specpack.Scaffold(sources)
			if err != nil {
				return err
			}
			return a.writeNew(dir, files)
		})
		if err != nil {
			return err
		}
	} else if !withWorkflow {
		return fmt.Errorf("%s already holds a pack, and docket overwrites nothing: `docket check` validates it", dir)
	}
	if !withWorkflow {
		return nil
	}
	return a.writeWorkflows(filepath.Join(top, ".github"))
}

func (a *app) writeWorkflows(dir string) error {
	var files []specpack.File
	for _, path := range []string{"workflows/docket.yml", "workflows/docket-schedule.yml"} {
		data, err := workflows.ReadFile(path)
		if err != nil {
			return err
		}
		files = append(files, specpack.File{Path: path, Data: data})
	}
	others, _ := fs.Glob(os.DirFS(dir), "workflows/*.y*ml") // the pattern is sound
	for _, name := range others {
		path := filepath.Join(dir, name)
		text, _ := os.ReadFile(path) // one that cannot be read gets no advice
		if runsConcierge.Match(text) {
			a.out.note("warning: %s runs Support Concierge: delete it, or two bots will answer. "+
				"If its key is in the secret API_KEY, set the variable PRIMARY_MODEL too, or docket will use no model", path)
		}
	}
	return a.writeNew(dir, files)
}

// writeNew creates files under dir. It writes none if any of them exists.
func (a *app) writeNew(dir string, files []specpack.File) error {
	for _, f := range files {
		if _, err := os.Lstat(filepath.Join(dir, f.Path)); err == nil {
			return fmt.Errorf("%s exists, and docket overwrites nothing", filepath.Join(dir, f.Path))
		}
	}
	for _, f := range files {
		path := filepath.Join(dir, f.Path)
		if a.env.DryRun {
			a.out.print("[DRY-RUN] Would write %s", path)
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, f.Data, 0o644); err != nil {
			return err
		}
		a.out.print("Wrote %s", path)
	}
	return nil
}
