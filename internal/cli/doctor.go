package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/locate"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// finding is one line of the doctor's report.
type finding struct {
	Check  string      `json:"check"`
	Status card.Status `json:"status"`
	Detail string      `json:"detail"`
}

// skipped is a check that could not be made, and that docket can work without.
type skipped string

func (s skipped) Error() string { return string(s) }

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Test the folders, git, the token, the model and one demo issue",
		Example: "  docket doctor",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) error {
	checks := []struct {
		name string
		run  func(context.Context) (string, error)
	}{
		{"folders", a.checkFolders},
		{"git", checkGit},
		{"github", a.checkGitHub},
		{"demo", func(ctx context.Context) (string, error) { return a.checkDemo(ctx, false) }},
		{"model", func(ctx context.Context) (string, error) { return a.checkDemo(ctx, true) }},
	}
	var failed []string
	for _, check := range checks {
		detail, err := check.run(ctx)
		f := finding{check.name, card.Done, detail}
		if _, skip := errors.AsType[skipped](err); skip {
			f.Status, f.Detail = card.Skipped, err.Error()
		} else if err != nil {
			f.Status, f.Detail, failed = card.Failed, err.Error(), append(failed, check.name)
		}
		if !a.out.structured() {
			a.out.print("%s %-8s %s", stepMarks[f.Status], f.Check, f.Detail)
		} else if err := emit(a.out, f); err != nil {
			return err
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("these checks failed: %s", strings.Join(failed, ", "))
	}
	return nil
}

func (a *app) checkFolders(context.Context) (string, error) {
	for _, dir := range []string{a.paths.Cache, a.paths.State} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", err
		}
		probe, err := os.CreateTemp(dir, "doctor")
		if err != nil {
			return "", err
		}
		if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("cache %s, state %s, config %s", a.paths.Cache, a.paths.State, a.paths.Config), nil
}

func checkGit(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return "", skipped("not found, so code comes from GitHub, without its history")
	}
	return strings.TrimSpace(string(out)), nil
}

func (a *app) checkGitHub(ctx context.Context) (detail string, err error) {
	opts, err := a.options(ctx, thread.Repo{})
	switch {
	case errors.Is(err, locate.ErrNoRepo):
		return "", skipped("no repository to test the token on: run this in a clone, or pass -R")
	case err != nil:
		return "", err
	case a.source.offline():
		return "", skipped("the source is offline")
	}
	opts.Env.NoModel = true
	err = a.open(ctx, opts, func(d *desk.Desk) error {
		if err := d.Sync(ctx, desk.RepoFacts); err != nil {
			return err
		}
		s := d.Status()
		if s.Problem != "" {
			return errors.New(s.Problem)
		}
		detail = fmt.Sprintf("%s, %s; %d requests left; %s", s.Name, d.Access(), s.Quota.Remaining, d.Pack().Origin)
		return nil
	})
	return detail, err
}

// checkDemo triages the demo's first issue as it was opened, which saves no draft.
func (a *app) checkDemo(ctx context.Context, withModel bool) (detail string, err error) {
	opts := desk.Options{Paths: a.paths, Config: a.config, Env: a.env, Getenv: os.Getenv, Demo: true, Model: a.source.model}
	opts.Env.SpecDir, opts.Env.NoModel = "", !withModel || a.source.noModel || a.env.NoModel
	err = a.open(ctx, opts, func(d *desk.Desk) error {
		if withModel && d.Status().Model == "" {
			return skipped("none is in use, and docket works without; set OPENAI_API_KEY or OPENAI_BASE_URL for one")
		}
		var failure error
		draft, err := d.Triage(ctx, 1, desk.RunOptions{Replay: true, OnStep: func(step card.Step) {
			if step.Status == card.Failed && step.Kind == card.AgentStep && failure == nil {
				failure = fmt.Errorf("%s: %s", step.Name, step.Result)
			}
		}})
		c := draft.Card
		detail = fmt.Sprintf("#1 is %s, decision %s; %s", c.Category, c.Decision, modelOf(c.Model, c.Usage))
		return errors.Join(err, failure)
	})
	return detail, err
}
