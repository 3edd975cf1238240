package desk

import (
	"context"
	"os"
	"path/filepath"

	"github.com/docket/docket/internal/mirror"
)

// keepRedacted keeps mirror.FilterMemo at the fingerprint of the rules that all
// the mirror's text has passed, or empty once anything unredacted may enter. If
// the rules have changed, it empties the mirror and its index, and reports that.
func (d *Desk) keepRedacted(ctx context.Context) (emptied bool, err error) {
	memo, err := d.mirror.Memo(ctx, mirror.FilterMemo)
	s := d.current()
	switch {
	case err != nil:
		return false, err
	case !d.opts.RedactMirror && len(memo) > 0:
		return false, d.mirror.SetMemo(ctx, mirror.FilterMemo, nil)
	case !d.opts.RedactMirror || string(memo) == s.redactor().Fingerprint():
		return false, nil
	}
	_, held, err := d.mirror.Counts(ctx)
	// A mirror that was never redacted is somebody's own, and a broken pack's patterns are unknown.
	if err != nil || held > 0 && (len(memo) == 0 || s.packErr != nil) {
		return false, err
	}
	if held > 0 {
		d.evidence.workers.Wait() // or the old text could be indexed again
		if err := d.mirror.Reset(ctx); err != nil {
			return false, err
		}
	}
	if err := os.RemoveAll(filepath.Join(d.cache, "history")); err != nil {
		return false, err
	}
	return held > 0, d.mirror.SetMemo(ctx, mirror.FilterMemo, []byte(s.redactor().Fingerprint()))
}

// Redacted reports whether all the mirror's text was redacted as it came in.
func (d *Desk) Redacted(ctx context.Context) bool {
	memo, err := d.mirror.Memo(ctx, mirror.FilterMemo)
	return err == nil && len(memo) > 0
}
