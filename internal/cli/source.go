package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/internal/tracing"
	"github.com/docket/docket/triage/thread"
)

// sourceFlags choose the issues, the pack, the code and the model.
type sourceFlags struct {
	repos                               []string
	fixtures, specDir, code, ref, model string
	demo, noModel, redact               bool
}

func (s *sourceFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringSliceVarP(&s.repos, "repo", "R", nil, "the repository, as `[HOST/]OWNER/REPO`; repeat it for several")
	flags.StringVar(&s.fixtures, "fixtures", "", "read issues from this file or folder, not from GitHub")
	flags.BoolVar(&s.demo, "demo", false, "use the built-in, invented repository")
	flags.StringVar(&s.specDir, "spec-dir", "", "the `folder` of the spec pack")
	flags.StringVar(&s.code, "code", "", "the git `directory` to search for suspected files")
	flags.StringVar(&s.ref, "ref", "", "the `commit` of the code")
	flags.StringVar(&s.model, "model", "", "the model's `name`")
	flags.BoolVar(&s.noModel, "no-model", false, "use rules and templates alone")
	root.MarkFlagsMutuallyExclusive("demo", "fixtures")
}

func (s *sourceFlags) offline() bool { return s.demo || s.fixtures != "" }

// optionsIn turns the flags into the options of a desk, but for its repository.
func (a *app) optionsIn(here *locate.Place) desk.Options {
	opts := desk.Options{
		Paths: a.paths, Config: a.config, Env: a.env, Getenv: os.Getenv,
		Demo: a.source.demo, Fixtures: a.source.fixtures,
		CodeDir: a.source.code, Ref: a.source.ref, Locate: here.GitHub, Checkout: here.Checkout, Model: a.source.model,
		RedactMirror: a.source.redact,
	}
	opts.Env.SpecDir = cmp.Or(a.source.specDir, a.env.SpecDir)
	opts.Env.NoModel = a.source.noModel || (a.env.NoModel && a.source.model == "")
	return opts
}

// options is for a command that works on one repository, to which the config's list does not apply.
func (a *app) options(ctx context.Context) (desk.Options, error) {
	here := locate.New(ctx, os.Getenv)
	opts := a.optionsIn(here)
	if a.source.offline() {
		return opts, nil
	}
	repos, err := here.Workspace(a.source.repos, nil, nil)
	if err != nil {
		return opts, err
	}
	if len(repos) > 1 {
		return opts, errors.New("this command works on one repository: pass -R once")
	}
	opts.GitHub, err = here.GitHub(repos[0])
	return opts, err
}

// open opens the one source in opts, and lends it to use.
func (a *app) open(ctx context.Context, opts desk.Options, use func(*desk.Desk) error) error {
	return a.session(ctx, opts, nil, func(w *desk.Workspace) error { return use(w.Home()) })
}

// session opens a workspace, with tracing, and lends it to use.
func (a *app) session(ctx context.Context, opts desk.Options, repos []thread.Repo, use func(*desk.Workspace) error) (err error) {
	opts.Tracer, err = tracing.New(ctx, os.Getenv, version())
	if err != nil {
		a.out.note("warning: runs are not traced: %v", err) // the variables may be meant for another program
	}
	defer func() {
		if err := opts.Tracer.Close(); err != nil {
			a.out.note("warning: %v", err)
		}
	}()
	session := func() error {
		w, err := desk.OpenWorkspace(ctx, opts, repos...)
		if err != nil {
			return err
		}
		return errors.Join(use(w), w.Close())
	}
	switch err := session(); {
	case errors.Is(err, desk.ErrRebuilt):
		a.out.note("warning: the cache was damaged, and is being rebuilt")
	case errors.Is(err, desk.ErrReplaced):
		a.out.note("warning: %v", desk.ErrReplaced)
	default:
		return err
	}
	return session() // every command is safe to run twice
}

// follow shows the workspace's progress and its waits for a rate limit, until the result is called.
func (a *app) follow(w *desk.Workspace) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var told time.Time
		for {
			select {
			case <-done:
				a.out.status("")
				return
			case <-w.Changed():
			}
			s := w.Status()
			switch {
			case s.WaitUntil.After(told):
				told = s.WaitUntil
				a.out.note("Waiting %s: %s. Press ctrl+c to stop.", time.Until(told).Round(time.Second), s.WaitReason)
			case s.Progress.Total > 0:
				a.out.status(fmt.Sprintf("%s: %d of %d", s.Progress.Phase, s.Progress.Done, s.Progress.Total))
			case s.Progress.Done > 0:
				a.out.status(fmt.Sprintf("%s: %d", s.Progress.Phase, s.Progress.Done))
			default:
				a.out.status(s.Progress.Phase)
			}
		}
	}()
	return func() { close(done); <-stopped }
}

// orStale lets a command go on from the mirror when GitHub is out of reach.
func (a *app) orStale(d *desk.Desk, err error) error {
	s := d.Status()
	if err != nil && s.Unreachable && !s.SyncedAt.IsZero() {
		a.out.warn(d, "GitHub is out of reach; this is the mirror as of %s", s.SyncedAt.Local().Format(time.DateTime))
		return nil
	}
	return err
}
