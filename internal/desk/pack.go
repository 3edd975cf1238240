package desk

import (
	"context"
	"fmt"
	"os"

	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/specpack"
)

// WithPackSources lends use the files that the pack is made from, as they now are.
func (d *Desk) WithPackSources(ctx context.Context, use func(specpack.Sources) error) error {
	return d.source.WithPackSources(ctx, withSpecDir(d.opts.Env.SpecDir, use))
}

// WithLocalPackSources is WithPackSources for folders alone. Either may be empty, for none.
func WithLocalPackSources(specDir, workTree string, use func(specpack.Sources) error) error {
	if workTree == "" {
		return withSpecDir(specDir, use)(specpack.Sources{})
	}
	return source.WithWorkTree(workTree, specpack.Sources{}, withSpecDir(specDir, use))
}

// withSpecDir wraps use, so that the pack is that of a folder if one is named.
func withSpecDir(dir string, use func(specpack.Sources) error) func(specpack.Sources) error {
	if dir == "" {
		return use
	}
	return func(sources specpack.Sources) error {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return fmt.Errorf("the pack folder cannot be read (check --spec-dir and SUPPORTBOT_SPEC_DIR): %w", err)
		}
		defer root.Close()
		sources.Name, sources.Pack = dir, root.FS()
		return use(sources)
	}
}
