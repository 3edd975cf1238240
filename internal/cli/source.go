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
	repo, fixtures, specDir, code, ref, model string
	demo, noModel                             bool
}

func (s *sourceFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVarP(&s.repo, "repo", "R", "", "the repository, as `[HOST/]OWNER/REPO`")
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

// issues reads ISSUE arguments. Those that name a repository must agree on it.
func issues(args []string) (named thread.Repo, numbers []int, err error) {
	seen := map[int]bool{}
	for _, arg := range args {
		ref, err := thread.ParseRef(arg)
		if err != nil {
			return named, nil, err
		}
		if !ref.Repo.IsZero() && !named.IsZero() && !ref.Repo.Is(named) {
			return named, nil, fmt.Errorf("the issues are in both %s and %s: run docket once for each", named, ref.Repo)
		}
		named = cmp.Or(named, ref.Repo)
		if !seen[ref.Number] {
			seen[ref.Number], numbers = true, append(numbers, ref.Number)
		}
	}
	return named, numbers, nil
}

// options turns the flags into a desk's options. named is a repository that an argument chose.
func (a *app) options(ctx context.Context, named thread.Repo) (desk.Options, error) {
	here := locate.New(ctx, os.Getenv)
	opts := desk.Options{
		Paths: a.paths, Config: a.config, Env: a.env, Getenv: os.Getenv,
		Demo: a.source.demo, Fixtures: a.source.fixtures,
		CodeDir: a.source.code, Ref: a.source.ref, Checkout: here.Checkout, Model: a.source.model,
	}
	opts.Env.SpecDir = cmp.Or(a.source.specDir, a.env.SpecDir)
	opts.Env.NoModel = a.source.noModel || (a.env.NoModel && a.source.model == "")
	if a.source.offline() {
		return opts, nil
	}
	var err error
	opts.GitHub, err = here.GitHub(named, a.source.repo)
	return opts, err
}

// withDesk opens the desk that the flags and ISSUE arguments choose, and lends it to use.
func (a *app) withDesk(ctx context.Context, args []string, use func(d *desk.Desk, numbers []int) error) error {
	named, numbers, err := issues(args)
	if err != nil {
		return err
	}
	opts, err := a.options(ctx, named)
	if err != nil {
		return err
	}
	return a.open(ctx, opts, func(d *desk.Desk) error {
		if err := d.Identify(ctx); err != nil {
			return err
		}
		if !named.IsZero() && !d.Repo().IsZero() && !named.Is(d.Repo()) {
			return fmt.Errorf("these fixtures are of %s, not %s", d.Repo(), named)
		}
		defer a.follow(d)()
		return use(d, numbers)
	})
}

func (a *app) open(ctx context.Context, opts desk.Options, use func(*desk.Desk) error) (err error) {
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
		d, err := desk.Open(ctx, opts)
		if err != nil {
			return err
		}
		return errors.Join(use(d), d.Close())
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

// follow shows the desk's progress and its waits for a rate limit, until the result is called.
func (a *app) follow(d *desk.Desk) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var told time.Time
		for {
			select {
			case <-done:
				a.out.status("")
				return
			case <-d.Changed():
			}
			switch s := d.Status(); {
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
	if s := d.Status(); err != nil && s.Unreachable && !s.SyncedAt.IsZero() {
		a.out.note("warning: GitHub is out of reach; this is the mirror as of %s", s.SyncedAt.Local().Format(time.DateTime))
		return nil
	}
	return err
}
