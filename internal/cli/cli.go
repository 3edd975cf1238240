// Package cli is docket's command line. Each command parses its flags, opens a
// desk, and prints: results to standard output, the rest to standard error.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
)

// The exit codes, as gh has them.
const (
	exitOK        = 0
	exitFailed    = 1
	exitCancelled = 2
	exitLogin     = 4
)

// errCancelled is the answer "no" to a question.
var errCancelled = errors.New("cancelled")

// release is set by the linker in a release build.
var release string

// app is what every command shares.
type app struct {
	source  sourceFlags
	envFile string
	out     *output

	env    config.Env
	paths  config.Paths
	config config.File

	leftOut []desk.Failure // the repositories that the command has gone on without
}

// Main runs a command line and returns its exit code.
func Main(ctx context.Context, args []string) int {
	a := &app{out: newOutput(os.Stdout, os.Stderr)}
	root := a.root()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	err = cmp.Or(err, a.out.lost)
	if err == nil {
		return exitOK
	}
	if errors.Is(err, context.Canceled) && !unsent(err) {
		err = errCancelled
	}
	a.out.note("docket: %v", err)
	switch {
	case errors.Is(err, errCancelled) || ctx.Err() != nil:
		return exitCancelled
	case errors.Is(err, ghclient.ErrUnauthorized):
		return exitLogin
	}
	return exitFailed
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "docket [ISSUE]",
		Short: "Triage GitHub issues from the terminal",
		Long: `docket shows which of a repository's issues wait for you, and proposes labels or
a short comment for each. Nothing is posted until you approve it.

ISSUE is 123, #123, owner/repo#123 or a URL.`,
		Example: `  docket --demo          try it on an invented repository
  docket                 open the console on the repository you are in
  docket -R cli/cli 405  open it on one issue
  docket -R a/b -R c/d   work several repositories as one queue`,
		Version:           version(),
		Args:              cobra.ArbitraryArgs, // the console checks them, so that a mistyped command gets a suggestion
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.configure() },
		RunE:              a.console,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath())
	})
	a.source.register(root)
	flags := root.PersistentFlags()
	flags.StringVar(&a.envFile, "env-file", "", "read variables from this .env `file`")
	flags.BoolVar(&a.out.json, "json", false, "print one JSON object a line")
	flags.StringVar(&a.out.jq, "jq", "", "filter the JSON with a jq `expression`")
	root.AddCommand(
		a.listCommand(), a.searchCommand(), a.sweepCommand(), a.triageCommand(), a.draftsCommand(), a.approveCommand(), a.undoCommand(),
		a.botCommand(), a.syncCommand(), a.exportCommand(), a.initCommand(), a.checkCommand(),
		a.doctorCommand(), a.evalCommand(), a.traceCommand(), a.mcpCommand(),
	)
	return root
}

// configure reads the environment and the config file.
func (a *app) configure() (err error) {
	own, _ := config.FindPaths(os.Getenv) // the .env file may be what gives them
	if a.envFile != "" {
		if err := config.LoadEnvFile(a.envFile); err != nil {
			return err
		}
	}
	a.env, err = config.ReadEnv(os.Getenv)
	if err != nil {
		return err
	}
	if a.env.Debug {
		slog.SetLogLoggerLevel(slog.LevelDebug)
	}
	a.paths, err = config.FindPaths(os.Getenv)
	if err != nil {
		return err
	}
	a.config, err = config.Load(a.paths.Config)
	if err == nil && len(a.config.Keybindings) > 0 && a.paths.Config != own.Config { // a repository's .env could lead to its own
		return fmt.Errorf("%s leads to %s, but only your own config folder may have keybindings", a.envFile, a.paths.Config)
	}
	return err
}

func version() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
