package desk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docket/docket/llm"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/agent"
	"github.com/docket/docket/triage/card"
)

// ErrNoModel reports work that needs a model when none is configured.
var ErrNoModel = errors.New("no model is configured: set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server")

// Client returns the client for a model, or for the configured one if name is
// empty. It returns nil if no model is to be used.
func (o Options) Client(name string) (*llm.Client, error) {
	if o.Env.NoModel || o.Getenv == nil {
		return nil, nil
	}
	named := cmp.Or(name, o.Model)
	name = named
	if name == "" && o.Getenv("OPENAI_MODEL") == "" {
		name = o.Config.Model
	}
	client, err := llm.FromEnv(o.Getenv, name, o.Config.Prices)
	if client == nil && err == nil && named != "" {
		return nil, ErrNoModel
	}
	return client, err
}

// Models returns the models to choose from, the configured one first. It is empty with no model.
func (d *Desk) Models() []string {
	configured := d.Status().Model
	if configured == "" {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(d.opts.Config.Models), func(name string) bool { return name == configured })
	return append([]string{configured}, others...)
}

// addModel gives a pipeline its rubrics and, if there is one, its model. The
// rubrics are the built-in ones, or the user's from the config folder.
func (o Options) addModel(p *triage.Pipeline, run RunOptions) error {
	client, err := o.Client(run.Model)
	if err != nil {
		return err
	}
	if client != nil {
		if run.Batch {
			client = client.Unattended()
		}
		p.Model, p.Critic = client, client.Critic()
	}
	var override fs.FS
	dir := filepath.Join(o.Paths.Config, "rubrics")
	if _, err := os.Stat(dir); err == nil {
		override = os.DirFS(dir)
		unused := agent.UnusedRubrics(override)
		if len(unused) > 0 {
			p.Warnings = append(p.Warnings, "These rubrics were not used: "+strings.Join(unused, ", ")+". docket reads triage.yaml, research.yaml and response.yaml.")
		}
	}
	p.Rubrics, err = agent.LoadRubrics(override)
	return err
}

// Summarise has a model sum up an issue's thread, as Markdown. An empty model is the configured one.
func (d *Desk) Summarise(ctx context.Context, number int, model string) (string, error) {
	p, err := d.runner.pipeline(ctx, RunOptions{Model: model})
	if err != nil {
		return "", err
	}
	if p.Model == nil {
		return "", ErrNoModel
	}
	t, err := d.Thread(ctx, number)
	if err != nil {
		return "", err
	}
	summary, usage, err := p.Summarise(ctx, t)
	d.status.update(func(s *Status) { s.Spent = s.Spent.Plus(usage) })
	return summary, err
}

// Ahead has the model draft these issues, in order, so that Drafts.Current finds them
// ready. It skips those that have such a draft, and stops at the spending cap.
func (d *Desk) Ahead(ctx context.Context, numbers []int, model string) error {
	for _, number := range numbers {
		s := d.workspace.Status() // the cap is for all repositories together
		if s.Model == "" || reaches(s.SpentAhead, s.AheadCap) {
			return nil
		}
		draft, err := d.Drafts.Current(ctx, number)
		if err != nil {
			return err
		}
		if draft.Edited || draft.Single || draft.Card.Model != "" || !draft.Card.Decision.Proposes() {
			continue
		}
		_, err = d.Triage(ctx, number, RunOptions{Model: model, Batch: true, FromMirror: true, OnStep: func(step card.Step) {
			d.status.update(func(s *Status) { s.SpentAhead = s.SpentAhead.Plus(step.Usage) })
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
