package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage/card"
)

// finding is one line of the doctor's report.
type finding struct {
	Check  string      `json:"check"`
	Status card.Status `json:"status"`
	Detail string      `json:"detail"`
}

type (
	// skipped is a check that could not be made, and that docket can work without.
	skipped string
	// lacking is a check that failed, of something that docket can work without.
	lacking string
)

func (s skipped) Error() string { return string(s) }
func (l lacking) Error() string { return string(l) }

// check returns what it found, or what is wrong.
type check struct {
	name string
	run  func(context.Context) (string, error)
}

// doctor runs checks that only read.
type doctor struct {
	*app
	private privateWords
	failed  []string
	lost    error // why a finding could not be printed
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Test what docket relies on: the folders, git, GitHub and the model",
		Long: `Makes about 25 read-only requests to GitHub, and sends the model only invented
text. The report is safe to paste into a bug: it holds no issue's text and no
key, and masks your home folder, private hosts and a private repository's name.`,
		Example: "  docket doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return (&doctor{app: a, private: privateWordsOfEnv()}).examine(cmd.Context())
		},
	}
}

func (d *doctor) examine(ctx context.Context) error {
	d.run(ctx, check{"docket", checkBuild}, check{"folders", d.checkFolders}, check{"git", checkGit})
	d.examineGitHub(ctx)
	d.run(ctx, check{"demo", func(ctx context.Context) (string, error) { return d.checkDemo(ctx, false) }})
	d.examineModel(ctx)
	if err := errors.Join(ctx.Err(), d.lost); err != nil || len(d.failed) == 0 {
		return err
	}
	return fmt.Errorf("these checks failed: %s", strings.Join(d.failed, ", "))
}

// run reports each check, and whether all of them passed.
func (d *doctor) run(ctx context.Context, checks ...check) (passed bool) {
	passed = true
	for _, c := range checks {
		detail, err := c.run(ctx)
		if ctx.Err() != nil {
			return false
		}
		f := finding{c.name, statusOf(err), detail}
		if err != nil {
			f.Detail, passed = err.Error(), false
		}
		if f.Status == card.Failed {
			d.failed = append(d.failed, c.name)
		}
		f.Detail = d.private.mask(f.Detail)
		if d.out.structured() {
			d.lost = errors.Join(d.lost, emit(d.out, f))
		} else {
			d.out.print("%s %-10s %s", f.Status.Mark(), f.Check, f.Detail)
		}
	}
	return passed
}

func statusOf(err error) card.Status {
	switch {
	case err == nil:
		return card.Done
	case errors.As(err, new(skipped)):
		return card.Skipped
	case errors.As(err, new(lacking)):
		return card.Warned
	}
	return card.Failed
}

func checkBuild(context.Context) (string, error) {
	return fmt.Sprintf("%s, %s, %s/%s", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH), nil
}

func (d *doctor) checkFolders(context.Context) (string, error) {
	for _, dir := range []string{d.paths.Cache, d.paths.State} {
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
	return fmt.Sprintf("cache %s, state %s, config %s", d.paths.Cache, d.paths.State, d.paths.Config), nil
}

func checkGit(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "git", "--version").Output()
	if err != nil {
		return "", skipped("not found, so code comes from GitHub, without its history")
	}
	return strings.TrimSpace(string(out)), nil
}

func (d *doctor) demoOptions(withModel bool) desk.Options {
	opts := desk.Options{Paths: d.paths, Config: d.config, Env: d.env, Getenv: os.Getenv, Demo: true, Model: d.source.model}
	opts.Env.SpecDir, opts.Env.NoModel = "", !withModel || d.source.noModel || d.env.NoModel
	return opts
}

// checkDemo triages the demo's first issue as it was opened, which saves no draft.
func (d *doctor) checkDemo(ctx context.Context, withModel bool) (detail string, err error) {
	err = d.open(ctx, d.demoOptions(withModel), func(demo *desk.Desk) error {
		var failure error
		draft, err := demo.Triage(ctx, 1, desk.RunOptions{Replay: true, OnStep: func(step card.Step) {
			if step.Status == card.Failed && step.Kind == card.AgentStep && failure == nil {
				failure = fmt.Errorf("%s: %s", step.Name, step.Result)
			}
		}})
		c := draft.Card
		found := fmt.Sprintf("#1 is %s, decision %s; %s", c.Category, c.Decision, modelOf(c.Model, c.Usage))
		detail = strings.Join(slices.Insert(c.Warnings, 0, found), "; ")
		return errors.Join(err, failure)
	})
	return detail, err
}

// examineModel stops at a model that does not answer, since each further check would only wait for it again.
func (d *doctor) examineModel(ctx context.Context) {
	client, err := d.demoOptions(true).Client("")
	if client == nil && err == nil {
		err = skipped("none is in use, and docket works without; set OPENAI_API_KEY or OPENAI_BASE_URL for one")
	}
	if !d.run(ctx, check{"model", func(ctx context.Context) (string, error) {
		if err != nil {
			return "", err
		}
		return checkSchema(ctx, client)
	}}) {
		return
	}
	critic := client.Critic()
	if critic != client {
		d.run(ctx, check{"critic", func(ctx context.Context) (string, error) { return checkSchema(ctx, critic) }})
	}
	d.run(ctx,
		check{"tools", func(ctx context.Context) (string, error) { return checkTools(ctx, client) }},
		check{"agents", func(ctx context.Context) (string, error) { return d.checkDemo(ctx, true) }})
}

func colourQuestion(question string) llm.Request {
	type answer struct {
		Colour string `json:"colour"`
	}
	return llm.Request{System: "Answer in JSON.", Messages: []llm.Message{{Role: llm.User, Text: question}}, Answer: llm.SchemaFor[answer]("answer")}
}

func checkSchema(ctx context.Context, client *llm.Client) (string, error) {
	_, err := client.Complete(ctx, colourQuestion("What colour is grass?"))
	return client.Name() + " streams an answer that fits a schema", err
}

// checkTools goes as far as a tool's result, which is where providers' traps lie.
func checkTools(ctx context.Context, client *llm.Client) (string, error) {
	type input struct {
		Number int `json:"number"`
	}
	request := colourQuestion("What colour is badge 7? Call get_badge to find out.")
	request.Tools = []llm.Tool{{Description: "Read a badge by its number.", Input: llm.SchemaFor[input]("get_badge")}}
	reply, err := client.Complete(ctx, request)
	if err != nil {
		return "", err
	}
	if len(reply.Calls) == 0 {
		return "", lacking("the model called none when asked to, so Research will see only the rules' evidence")
	}
	request.Messages, request.Conclude = append(request.Messages, reply.Message), true
	for _, call := range reply.Calls {
		request.Messages = append(request.Messages, llm.Message{Role: llm.ToolResult, CallID: call.ID, Text: "Badge 7 is teal."})
	}
	_, err = client.Complete(ctx, request)
	return "the model calls one, and takes its result", err
}
