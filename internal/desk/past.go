package desk

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"

	"github.com/docket/docket/fixtures"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/evidence/history"
	"github.com/docket/docket/triage/thread"
)

// Past is the desk as an evaluation or an export uses it: to find out what became of issues.
type Past struct{ *Desk }

// Past returns the desk as that.
func (d *Desk) Past() Past { return Past{d} }

// Pipeline returns the pipeline for an evaluation, with its rubrics and any
// model. It reads threads from the mirror alone, and its runs save nothing.
func (p Past) Pipeline(ctx context.Context) (triage.Pipeline, error) {
	pipeline, err := p.evidence.pipeline(ctx, forever, asHeld)
	if err != nil {
		return pipeline, err
	}
	pipeline.Threads = mirrored{p.Desk}
	err = p.opts.addModel(&pipeline, RunOptions{})
	return pipeline, err
}

// Trace exports a run of that pipeline, if tracing is on.
func (p Past) Trace(run card.Run) { p.opts.Tracer.Export(run) }

// WithBarePipeline lends use a pipeline that needs no source. It has the pack
// of the options or of the working tree, code only if the options name it, and
// no other issues.
func WithBarePipeline(ctx context.Context, opts Options, workTree string, use func(triage.Pipeline) error) error {
	p := triage.Pipeline{Trust: conversation.Trust{Bot: opts.Env.Bot}, History: history.New(), Threads: noThreads{}}
	err := WithLocalPackSources(opts.Env.SpecDir, workTree, func(sources specpack.Sources) (err error) {
		p.Pack, err = specpack.Load(sources)
		return err
	})
	if err != nil {
		return err
	}
	if err := opts.addModel(&p, RunOptions{}); err != nil {
		return err
	}
	if opts.CodeDir != "" {
		code, err := source.OpenGit(ctx, opts.CodeDir, opts.Ref)
		if err != nil {
			return err
		}
		indexed, err := indexCode(ctx, code, "", nil)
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
	return m.desk.source.Roles().Thread(t), err
}

type noThreads struct{}

func (noThreads) Thread(context.Context, int) (thread.Thread, error) {
	return thread.Thread{}, thread.ErrNotFound
}

// Threads yields every thread in the mirror, in order of number.
func (p Past) Threads(ctx context.Context) iter.Seq2[thread.Thread, error] {
	changes, err := p.mirror.Changes(ctx, 0)
	if err != nil {
		return func(yield func(thread.Thread, error) bool) { yield(thread.Thread{}, err) }
	}
	return changes.Threads
}

// Export returns all that the mirror holds, for fixtures.Write.
func (p Past) Export(ctx context.Context) fixtures.Export {
	return fixtures.Export{Threads: p.Threads(ctx), Pulls: p.mirror.Pulls(ctx), Labels: p.current().facts.LabelDetails}
}

// FixtureFile opens a file that lies beside the fixtures' issues. The error is
// fs.ErrNotExist if there is none, as for a live source.
func (p Past) FixtureFile(name string) (fs.File, error) { return p.source.OpenFile(name) }

// HasGit reports whether there is a local git history.
func (p Past) HasGit() bool { return p.opts.CodeDir != "" || p.source.Info().Checkout != "" }

// GitHistory opens that history, for the caller to close.
func (p Past) GitHistory(ctx context.Context) (source.Code, error) {
	return p.source.CodeAt(ctx, p.opts.Ref)
}

// HasCode reports whether CodeAt has anywhere to look.
func (p Past) HasCode() bool { return p.HasGit() || !p.source.Info().Local }

// CodeAt opens and indexes the code at a commit: from the local git history,
// or else from a tarball, which release removes.
func (p Past) CodeAt(ctx context.Context, commit string) (c triage.Code, release func(), err error) {
	var indexed *indexedCode
	code, err := p.source.CodeAt(ctx, commit)
	if err == nil { // in a cache of its own, so that old commits do not push out the current one
		indexed, err = p.evidence.index(ctx, code, filepath.Join(p.cache, "past-code"))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("open the code before the fix: %w", err)
	}
	return indexed, func() { _ = indexed.Close() }, nil
}

// Fix returns the commit before an issue's fix and the files that it changed, where GitHub knows them.
func (p Past) Fix(ctx context.Context, issue thread.Issue) (before string, files []string, err error) {
	fix, err := p.source.Fix(ctx, issue)
	return fix.Before, fix.Files, err
}
