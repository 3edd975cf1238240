package desk

import (
	"context"
	"errors"

	"github.com/docket/docket/internal/code"
	"github.com/docket/docket/internal/index"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/evidence/suspect"
)

// indexedCode is code with its index.
type indexedCode struct {
	*code.Tree
	source source.Code
	index  *index.Code
}

// indexCode takes over the code, and closes it if it fails. onProgress may be nil.
func indexCode(ctx context.Context, c source.Code, cache string, onProgress func(done, total int)) (*indexedCode, error) {
	indexed, err := index.OpenCode(ctx, c.Tree, cache, onProgress)
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return &indexedCode{Tree: c.Tree, source: c, index: indexed}, nil
}

// forPipeline returns the code with a history that may ask GitHub, or one that never does.
func (c *indexedCode) forPipeline(mayAsk bool) triage.Code {
	type codeWithCommits struct {
		*indexedCode
		source.Commits
	}
	if mayAsk {
		return codeWithCommits{c, c.source.Commits}
	}
	return codeWithCommits{c, c.source.KnownCommits}
}

func (c *indexedCode) Rank(ctx context.Context, report suspect.Report) []card.SuspectedFile {
	return c.index.Rank(ctx, report)
}

func (c *indexedCode) Search(ctx context.Context, text string, docs bool, limit int) []suspect.Match {
	return c.index.Search(ctx, text, docs, limit)
}

func (c *indexedCode) Owners(ctx context.Context, paths []string) []string {
	return c.index.Owners(ctx, paths)
}

func (c *indexedCode) Close() error { return errors.Join(c.index.Close(), c.source.Close()) }

// ReadFile returns a file of the code that suspects were ranked against.
func (d *Desk) ReadFile(path string) ([]byte, error) {
	code := d.evidence.code.Load()
	if code != nil {
		return code.ReadFile(path)
	}
	return nil, source.ErrNoCode
}
