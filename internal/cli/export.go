package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/eval/truth"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/redact"
)

type exportOptions struct {
	lookups int
	redact  bool
}

func (a *app) exportCommand() *cobra.Command {
	var flags exportOptions
	cmd := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the mirror out as fixtures",
		Long: `Saves the issues, their comments, the repository's pack and templates, and in
truth.jsonl what became of each closed issue, for offline review and repeatable
evaluations.`,
		Example: "  docket export -R cli/cli snapshot\n  docket --fixtures snapshot\n  docket eval --fixtures snapshot",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := a.options(cmd.Context())
			if err != nil {
				return err
			}
			return a.open(cmd.Context(), opts, func(d *desk.Desk) error { return a.export(cmd.Context(), d, args[0], flags) })
		},
	}
	cmd.Flags().IntVar(&flags.lookups, "lookups", latestIssues, "ask GitHub what fixed the latest `n` closed issues")
	cmd.Flags().BoolVar(&flags.redact, "redact", false, "mask secrets, for an export that others will read")
	return cmd
}

func (a *app) export(ctx context.Context, d *desk.Desk, dir string, opts exportOptions) error {
	if err := a.orStale(d, d.Sync(ctx, desk.OpenThreads)); err != nil { // an export cannot fetch an old thread later
		return err
	}
	rows, _, err := a.syncTruth(ctx, d, max(0, opts.lookups))
	if err != nil {
		return err
	}
	secrets := exportSecrets{redactor: redact.Redactor{Extra: d.Pack().Secrets}.WithContext(ctx), mask: opts.redact}
	if err := fixtures.Write(dir, secrets.watch(d.Past().Export(ctx))); err != nil {
		return err
	}
	summary := secrets.summary()
	if summary != "" {
		a.out.note("%s", summary)
	}
	// The truth names the pack's categories, so the pack goes with it.
	err = errors.Join(truth.Write(dir, rows), d.WithPackSources(ctx, func(s specpack.Sources) error { return copySettings(dir, s.Repo) }))
	if err == nil {
		a.out.note("Wrote %s, with the truth about %s.", dir, card.Count(len(rows), "issue"))
	}
	return err
}

// copySettings copies the files that a pack is made from, and replaces none.
func copySettings(dir string, repo fs.FS) (err error) {
	if repo == nil {
		return nil
	}
	for _, top := range specpack.RepoPaths {
		err = errors.Join(err, fs.WalkDir(repo, top, func(name string, entry fs.DirEntry, absent error) error {
			path := filepath.Join(dir, name)
			if _, err := os.Lstat(path); err == nil || absent != nil || !entry.Type().IsRegular() || !filepath.IsLocal(name) {
				return nil //nolint:nilerr // a repository has few of the paths
			}
			data, err := fs.ReadFile(repo, name)
			if err != nil {
				return err
			}
			return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
		}))
	}
	return err
}

// syncTruth syncs, and returns the truth that the fixtures give, or else what
// the history says. GitHub is asked about that many of the latest closed issues.
func (a *app) syncTruth(ctx context.Context, d *desk.Desk, lookups int) (rows []truth.Row, given bool, err error) {
	stop := a.follow(d.Workspace())
	defer stop()
	if err := a.orStale(d, d.Sync(ctx, desk.Everything)); err != nil {
		return nil, false, err
	}
	if file, err := d.Past().FixtureFile(truth.File); err == nil {
		defer file.Close()
		rows, unused, err := truth.Read(file)
		if len(unused) > 0 {
			a.out.note("warning: these keys of %s were not used: %s", truth.File, strings.Join(unused, ", "))
		}
		return rows, true, err
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, false, err
	}
	bot, err := d.Past().Bot(ctx)
	if err != nil {
		return nil, false, err
	}
	history := truth.History{Source: d.Past(), Bot: bot, Lookups: lookups, OnProgress: func(done, total int) {
		a.out.status("finding fixes " + progressBar(done, total))
	}}
	s := d.Status()
	if s.Local || s.Unreachable {
		history.Lookups = 0
	} else if s.ReadOnly {
		history.Lookups = 0
		a.out.note("warning: without a token, GitHub is not asked what fixed each issue; run `gh auth login`, or set GH_TOKEN")
	}
	if d.Past().HasGit() {
		code, err := d.Past().GitHistory(ctx)
		if err != nil {
			return nil, false, err
		}
		defer code.Close()
		history.Log = code.Tree
	}
	rows, err = history.Rows(ctx)
	return rows, false, err
}
