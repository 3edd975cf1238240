package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// Pipeline returns the pipeline for an evaluation, with its rubrics and any
// model. It reads threads from the mirror alone, and its runs save nothing.
func (d *Desk) Pipeline(ctx context.Context) (triage.Pipeline, error) {
	p, err := d.pipelineFor(ctx, RunOptions{})
	if err != nil {
		return p, err
	}
	p.Threads = mirrored{d}
	p.Rubrics, err = d.Rubrics()
	return p, err
}

// Trace exports a run of that pipeline, if tracing is on.
func (d *Desk) Trace(run card.Run) { d.opts.Tracer.Export(run) }

// WithBarePipeline lends use a pipeline that needs no source. It has the pack
// of the options or of the working tree, code only if the options name it, and
// no other issues.
func WithBarePipeline(ctx context.Context, opts Options, workTree string, use func(triage.Pipeline) error) error {
	d := &Desk{opts: opts}
	p := triage.Pipeline{Trust: conversation.Trust{Bot: opts.Env.Bot}, History: history.New(), Threads: noThreads{}}
	err := WithLocalPackSources(opts.Env.SpecDir, workTree, func(sources specpack.Sources) (err error) {
		p.Pack, err = specpack.Load(sources)
		return err
	})
	if err != nil {
		return err
	}
	if p.Rubrics, err = d.Rubrics(); err != nil {
		return err
	}
	if client, err := d.model(""); err != nil {
		return err
	} else if client != nil {
		p.Model, p.Critic = client, client.Critic()
	}
	if opts.CodeDir != "" {
		tree, err := code.OpenGit(ctx, opts.CodeDir, opts.Ref)
		if err != nil {
			return err
		}
		indexed, err := d.index(ctx, tree, "")
		if err != nil {
			return err
		}
		defer indexed.Close()
		p.Code = indexed
	}
	return use(p)
}

// mirrored reads threads as they were synced, without local approvals or GitHub.
type mirrored struct{ desk *Desk }

func (m mirrored) Thread(ctx context.Context, number int) (thread.Thread, error) {
	t, _, err := m.desk.mirror.Thread(ctx, number)
	return m.desk.current().withRoles(t), err
}

type noThreads struct{}

func (noThreads) Thread(context.Context, int) (thread.Thread, error) {
	return thread.Thread{}, thread.ErrNotFound
}

// FixtureFile opens a file that lies beside the fixtures' issues. The error is
// fs.ErrNotExist if there is none, as for a live source.
func (d *Desk) FixtureFile(name string) (fs.File, error) {
	if d.fixtures == nil || d.fixtures.Root == nil {
		return nil, fs.ErrNotExist
	}
	return d.fixtures.Root.Open(name)
}

// GitHistory opens the local git history, for the caller to close. It returns nil if there is none.
func (d *Desk) GitHistory(ctx context.Context) (*code.Tree, error) {
	if d.gitDir() == "" {
		return nil, nil
	}
	return d.openTree(ctx, d.current())
}

// HasPastCode reports whether CodeAt has anywhere to look.
func (d *Desk) HasPastCode() bool { return d.gitDir() != "" || d.client != nil }

// CodeAt opens and indexes the code at a commit: from the local git history,
// or else from a tarball, which release removes.
func (d *Desk) CodeAt(ctx context.Context, commit string) (c triage.Code, release func(), err error) {
	var tree *code.Tree
	var scratch string
	if err = errNoCode; d.gitDir() != "" {
		tree, err = code.OpenGit(ctx, d.gitDir(), commit)
	}
	if err != nil && d.client != nil {
		if scratch, err = os.MkdirTemp(d.cache, "past-tarball-"); err == nil {
			tree, err = d.unpack(ctx, commit, scratch)
		}
	}
	var indexed *indexedCode
	if err == nil { // in a cache of its own, so that old commits do not push out the current one
		indexed, err = d.index(ctx, tree, filepath.Join(d.cache, "past-code"))
	}
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("open the code before the fix: %w", err), os.RemoveAll(scratch))
	}
	return indexed, func() { _ = errors.Join(indexed.Close(), os.RemoveAll(scratch)) }, nil
}

// Fix asks GitHub, once for each closing, for the commit before an issue's fix
// and the files that it changed. It returns nothing for an offline source.
func (d *Desk) Fix(ctx context.Context, issue thread.Issue) (before string, files []string, err error) {
	if d.client == nil {
		return "", nil, nil
	}
	var fix ghclient.Fix
	key := fmt.Sprintf("fix %d %d", issue.Number, issue.ClosedAt.Unix())
	if memo, err := d.mirror.Memo(ctx, key); err == nil && json.Unmarshal(memo, &fix) == nil {
		return fix.Before, fix.Files, nil
	}
	switch fix, err = d.client.FixCommit(ctx, issue.Number); {
	case errors.Is(err, ghclient.ErrForbidden): // not remembered: another token may be allowed
		return "", nil, nil
	case ghclient.Gone(err), errors.Is(err, ghclient.ErrNoCode):
		fix = ghclient.Fix{}
	case err != nil:
		return "", nil, err
	}
	memo, _ := json.Marshal(fix) // it holds only strings
	return fix.Before, fix.Files, d.mirror.SetMemo(ctx, key, memo)
}
