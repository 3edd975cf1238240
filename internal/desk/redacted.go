package desk

import (
	"context"
	"strconv"

	"github.com/docket/docket/internal/mirror"
)

// noteRedaction keeps mirror.FilterMemo true while nothing unredacted has entered the mirror. Call it before anything is fetched.
func (d *Desk) noteRedaction(ctx context.Context) error {
	was := d.Redacted(ctx)
	is := d.opts.RedactMirror && was
	if d.opts.RedactMirror && !was {
		_, held, err := d.mirror.Counts(ctx)
		is = err == nil && held == 0
	}
	if is == was {
		return nil
	}
	return d.mirror.SetMemo(ctx, mirror.FilterMemo, strconv.AppendBool(nil, is))
}

// Redacted reports whether the mirror is free of the secrets that docket can recognise.
func (d *Desk) Redacted(ctx context.Context) bool {
	memo, err := d.mirror.Memo(ctx, mirror.FilterMemo)
	return err == nil && string(memo) == "true"
}
